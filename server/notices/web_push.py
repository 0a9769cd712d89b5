"""One message to one browser: encrypted (RFC 8291), signed (RFC 8292) and posted (RFC 8030)."""

import asyncio
import re
import ssl
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from hashlib import sha256
from importlib import import_module
from typing import TYPE_CHECKING

import certifi
import http_ece  # type: ignore[import-untyped]
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02  # type: ignore[import-untyped]

from protocol.errors import refusal
from server.clock import Clock
from server.store.subscriptions import Subscription

if TYPE_CHECKING:
    import aiohttp

# Only the browsers' own push services are allowed. An endpoint comes from a stranger, who could
# otherwise make the server post to any host.
_ENDPOINT = re.compile(
    r"""(?P<origin> https:// (
        fcm\.googleapis\.com
        | ([a-z0-9-]+\.)+ (push\.services\.mozilla\.com | push\.apple\.com | notify\.windows\.com)
    )) / [!-~]*""",
    re.VERBOSE,
)

_HOUR = 3600
# How long a push service keeps a notice for a device that is off. Microsoft's refuses 0.
_TTL = 7 * 24 * _HOUR
# Apple asks for a new signature no more than once an hour. None may last more than a day.
_SIGNED_FOR = 6 * _HOUR
_TIMEOUT = 20.0
_AT_ONCE, _AT_ONCE_PER_SERVICE = 32, 8
_TRIES, _PAUSE, _LONGEST_PAUSE = 3, 30, 600


def new_key() -> bytes:
    vapid = Vapid02()
    vapid.generate_keys()
    return bytes(vapid.private_pem())


def check(subscription: Subscription) -> None:
    """Raises Refused unless messages can be sent to it."""
    if not _ENDPOINT.fullmatch(subscription.endpoint):
        refused = refusal("not_allowed", "that endpoint is not on a browser's own push service")
        refused.error["field"] = "endpoint"
        raise refused
    try:
        if len(_decode(subscription.auth)) != 16:
            raise ValueError
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decode(subscription.p256dh))
    except ValueError:
        raise refusal("bad_message", "`p256dh` and `auth` are not a subscription's keys") from None


class WebPush:
    def __init__(self, key: bytes, clock: Clock) -> None:
        self._clock = clock
        self._vapid = Vapid02(Vapid02.from_pem(key).private_key, {"no-strict": True})
        point = self._vapid.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public_key = urlsafe_b64encode(point).decode().rstrip("=")
        self._signed = lru_cache(256)(self._sign)
        self._http: aiohttp.ClientSession | None = None
        self._loading = asyncio.Lock()

    async def post(self, to: Subscription, topic: str, message: bytes) -> int | None:
        """The service's HTTP status; None if it did not answer.

        A message replaces any with the same topic that the browser has not collected yet.
        """
        if not (allowed := _ENDPOINT.fullmatch(to.endpoint)):
            return None
        http = await self._session()
        from aiohttp import ClientError
        from yarl import URL

        body = http_ece.encrypt(
            message,
            private_key=ec.generate_private_key(ec.SECP256R1()),
            dh=_decode(to.p256dh),
            auth_secret=_decode(to.auth),
        )
        headers = {
            **self._signed(allowed["origin"], to.site, int(self._clock.wall() // _SIGNED_FOR)),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(_TTL),
            "Urgency": "high",  # or a phone that is saving power would hold it back
            # The service can read this header, so it gets a hash, of the 32 characters allowed.
            "Topic": sha256(f"{to.auth} {topic}".encode()).hexdigest()[:32],
        }
        url, tries = URL(to.endpoint, encoded=True), 0
        while True:
            try:
                async with http.post(
                    url, data=body, headers=headers, allow_redirects=False
                ) as answer:
                    status, pause = answer.status, answer.headers.get("Retry-After", "")
            except (ClientError, OSError):
                return None  # no retry: the notice may have arrived, and would then show twice
            if (tries := tries + 1) == _TRIES or not (status == 429 or status >= 500):
                return status
            await self._clock.sleep(
                min(int(pause), _LONGEST_PAUSE) if pause.isdecimal() else _PAUSE
            )

    async def close(self) -> None:
        if self._http:
            await self._http.close()

    async def _session(self) -> "aiohttp.ClientSession":
        """Made on first use, as most servers never need it. A thread does the slow loading."""
        async with self._loading:
            if not self._http:
                library = await asyncio.to_thread(import_module, "aiohttp")
                trusted = await asyncio.to_thread(_trusted)
                self._http = library.ClientSession(
                    connector=library.TCPConnector(
                        ssl=trusted, limit=_AT_ONCE, limit_per_host=_AT_ONCE_PER_SERVICE
                    ),
                    cookie_jar=library.DummyCookieJar(),
                    timeout=library.ClientTimeout(_TIMEOUT),
                )
            return self._http

    def _sign(self, service: str, site: str, period: int) -> dict[str, str]:
        claims = {"aud": service, "sub": f"https://{site}", "exp": (period + 2) * _SIGNED_FOR}
        return dict(self._vapid.sign(claims))


def _trusted() -> ssl.SSLContext:
    """Python's root certificates, and certifi's for a Python that has none.

    We avoid truststore: it rereads the system's for each connection, delaying all moves by 30 ms.
    """
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _decode(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
