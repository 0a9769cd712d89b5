"""Trusting a private certificate authority."""

import ssl


def load_ca(path: str) -> ssl.SSLContext:
    """The system's authorities and the one in this PEM file. Raises OSError if it holds none."""
    context = ssl.create_default_context()
    context.load_verify_locations(path)
    # Python 3.13 demands extensions, such as key usage, that `openssl req -x509` does not write.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
