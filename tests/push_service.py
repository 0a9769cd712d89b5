"""A push service on loopback, and the browsers that subscribe to it. It decrypts what it gets.

The decryption is written from RFC 8291, and shares no code with the library that encrypts.
"""

import asyncio
import json
import re
import secrets
import ssl
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import asynccontextmanager
from dataclasses import dataclass

import trustme
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from server.notices import web_push


@dataclass
class Push:
    notice: dict
    request: web.BaseRequest
    body: bytes
    key: str  # the one that signed it, as `hello.push_key` gives it
    claims: dict


class Browser:
    """`subscription` has the fields of a `subscribe`. What is sent to it arrives in `pushes`."""

    def __init__(self, endpoint):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": _encode(self._point), "auth": _encode(self._auth)}
        self.subscription = {"endpoint": endpoint, **keys}
        self.pushes = asyncio.Queue()
        self.answers = []  # the service's next ones, each a Response or a future of one; then 201

    async def notice(self):
        return (await self.pushes.get()).notice

    def decrypt(self, body):
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), _public_key(sender))
        secret = _derive(shared, self._auth, b"WebPush: info\0" + self._point + sender, 32)
        key = _derive(secret, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _derive(secret, salt, b"Content-Encoding: nonce\0", 12)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded[-1] == 2
        return json.loads(padded[:-1])


class PushService:
    def __init__(self):
        self.origin, self.paths, self._browsers = None, [], {}

    def browser(self):
        path = f"/w/?token={secrets.token_hex(8)}%2b%3d"  # escaped as Microsoft's are
        self._browsers[path] = Browser(self.origin + path)
        return self._browsers[path]

    async def handle(self, request):
        self.paths.append(request.raw_path)
        browser, body = self._browsers[request.raw_path], await request.read()
        token, key = re.fullmatch(
            r"vapid t=(.+), ?k=(.+)", request.headers["Authorization"]
        ).groups()
        signed, _, signature = token.rpartition(".")
        halves = (int.from_bytes(_decode(signature)[start : start + 32]) for start in (0, 32))
        _public_key(_decode(key)).verify(
            encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256())
        )
        claims = json.loads(_decode(signed.partition(".")[2]))
        answer = browser.answers.pop(0) if browser.answers else web.Response(status=201)
        browser.pushes.put_nowait(Push(browser.decrypt(body), request, body, key, claims))
        return await answer if asyncio.isfuture(answer) else answer


@asynccontextmanager
async def push_service(monkeypatch):
    """While it runs, the servers in this process accept its endpoints, and no others.

    It replaces their list of services and their trust store, which no setting can do.
    """
    service, authority = PushService(), trustme.CA()
    serving, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting)
    runner = web.ServerRunner(web.Server(service.handle), shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=serving).start()
    service.origin = f"https://127.0.0.1:{runner.addresses[0][1]}"
    only_this = re.compile(f"(?P<origin>{re.escape(service.origin)})/.*")
    monkeypatch.setattr(web_push, "_ENDPOINT", only_this)
    monkeypatch.setattr(web_push, "_trusted", lambda: trusting)
    try:
        yield service
    finally:
        await runner.cleanup()


def _derive(secret, salt, info, length):
    return HKDF(SHA256(), length, salt, info).derive(secret)


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _encode(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def _decode(text):
    return urlsafe_b64decode(text + "==")
