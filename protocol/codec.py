"""The two encodings of the same messages."""

import json
from abc import ABC, abstractmethod

import msgpack


class Codec(ABC):
    """Turns a message into a frame's payload and back."""

    subprotocol: str
    text: bool

    @abstractmethod
    def encode(self, message: object) -> bytes: ...

    @abstractmethod
    def decode(self, frame: str | bytes) -> object:
        """Raises ValueError, with a message that quotes nothing from the frame."""

    @abstractmethod
    def with_field(self, encoded_map: bytes, key: str, encoded_value: bytes) -> bytes:
        """A map of 1 to 14 fields with one more, so that a shared part is encoded only once."""


class _Json(Codec):
    subprotocol = "ladri.v1.json"
    text = True
    _encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)

    def encode(self, message: object) -> bytes:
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

    def with_field(self, encoded_map: bytes, key: str, encoded_value: bytes) -> bytes:
        return b'%b,"%b":%b}' % (encoded_map[:-1], key.encode(), encoded_value)


class _Msgpack(Codec):
    subprotocol = "ladri.v1.msgpack"
    text = False

    def __init__(self) -> None:
        # Reused, since making one allocates its buffer. Packing plain data never drops the GIL.
        self._pack = msgpack.Packer().pack

    def encode(self, message: object) -> bytes:
        try:
            return self._pack(message)
        except UnicodeEncodeError:  # allowing for this every time would slow every string down
            return msgpack.packb(message, unicode_errors="replace")

    def decode(self, frame: str | bytes) -> object:
        if isinstance(frame, str):
            raise ValueError("this connection speaks msgpack, in binary frames; that one was text")
        try:
            return msgpack.unpackb(frame, max_ext_len=0)
        except msgpack.StackError:
            raise ValueError("the message is nested too deeply") from None
        except ValueError:
            raise ValueError("the frame is not one msgpack value with string keys") from None

    def with_field(self, encoded_map: bytes, key: str, encoded_value: bytes) -> bytes:
        assert 0x80 < encoded_map[0] < 0x8F  # a fixmap, whose first byte counts its fields
        return b"%c%b%b%b" % (encoded_map[0] + 1, encoded_map[1:], self._pack(key), encoded_value)


JSON: Codec = _Json()
MSGPACK: Codec = _Msgpack()
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
