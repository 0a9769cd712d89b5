"""The two encodings of the same messages."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping

import msgpack


class Codec(ABC):
    """Turns a message into a frame's payload and back.

    `merge` and `nest` combine maps that are already encoded, so that the part of a message which
    many recipients share is encoded once.
    """

    subprotocol: str
    text: bool

    @abstractmethod
    def encode(self, message: Mapping[str, object]) -> bytes: ...

    @abstractmethod
    def decode(self, frame: str | bytes) -> object:
        """Raises ValueError, with a message that quotes nothing from the frame."""

    @abstractmethod
    def merge(self, first: bytes, second: bytes) -> bytes:
        """One map from two: neither empty, no key in both, 15 keys at most in all."""

    @abstractmethod
    def nest(self, key: str, value: bytes) -> bytes:
        """A map with one short ASCII key."""


class _Json(Codec):
    subprotocol = "ladri.v1.json"
    text = True
    _encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)

    def encode(self, message: Mapping[str, object]) -> bytes:
        # A lone surrogate, as from a mis-decoded terminal, becomes its JSON escape.
        return self._encoder.encode(message).encode(errors="backslashreplace")

    def decode(self, frame: str | bytes) -> object:
        if not isinstance(frame, str):
            raise ValueError("this connection speaks JSON, in text frames; that frame was binary")
        try:
            return json.loads(frame)
        except RecursionError:
            raise ValueError("the message is nested too deeply") from None
        except ValueError:
            raise ValueError("the frame is not valid JSON") from None

    def merge(self, first: bytes, second: bytes) -> bytes:
        return b"%b,%b" % (first[:-1], second[1:])

    def nest(self, key: str, value: bytes) -> bytes:
        return b'{"%b":%b}' % (key.encode(), value)


class _Msgpack(Codec):
    subprotocol = "ladri.v1.msgpack"
    text = False
    _FIXMAP, _FIXSTR = 0x80, 0xA0

    def __init__(self) -> None:
        # Reused, since making one allocates its buffer. Packing plain data never drops the GIL.
        self._pack = msgpack.Packer(unicode_errors="replace").pack

    def encode(self, message: Mapping[str, object]) -> bytes:
        return self._pack(message)

    def decode(self, frame: str | bytes) -> object:
        if isinstance(frame, str):
            raise ValueError("this connection speaks msgpack, in binary frames; that one was text")
        try:
            return msgpack.unpackb(frame, max_ext_len=0)
        except msgpack.StackError:
            raise ValueError("the message is nested too deeply") from None
        except ValueError:
            raise ValueError("the frame is not one msgpack value with string keys") from None

    def merge(self, first: bytes, second: bytes) -> bytes:
        return b"%c%b%b" % (first[0] + second[0] - self._FIXMAP, first[1:], second[1:])

    def nest(self, key: str, value: bytes) -> bytes:
        return b"%c%c%b%b" % (self._FIXMAP + 1, self._FIXSTR + len(key), key.encode(), value)


JSON: Codec = _Json()
MSGPACK: Codec = _Msgpack()
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
