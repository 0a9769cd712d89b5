"""The two encodings of the same messages."""

import json
from abc import ABC, abstractmethod

import msgpack

# In msgpack, a map of up to 15 fields begins with one byte, which counts them.
_ONE_MORE_FIELD = {0x80 + fields: bytes([0x81 + fields]) for fields in range(15)}


class Codec(ABC):
    """Turns a message into a frame's payload and back."""

    subprotocol: str
    text: bool

    @abstractmethod
    def encode(self, message: object) -> bytes: ...

    @abstractmethod
    def decode(self, frame: str | bytes) -> object:
        """Raises ValueError, with a message that quotes nothing from the frame."""

    # With these three, a part that several messages share is encoded only once.

    @abstractmethod
    def open_field(self, encoded_map: bytes, key: str) -> bytes:
        """A map of 1 to 14 fields and the key of one more. Its value and `map_end` must follow."""

    @abstractmethod
    def list_of(self, encoded_items: list[bytes]) -> bytes: ...

    map_end: bytes


class _Json(Codec):
    subprotocol = "ladri.v1.json"
    text = True
    map_end = b"}"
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

    def open_field(self, encoded_map: bytes, key: str) -> bytes:
        return b'%b,"%b":' % (encoded_map[:-1], key.encode())

    def list_of(self, encoded_items: list[bytes]) -> bytes:
        return b"[%b]" % b",".join(encoded_items)


class _Msgpack(Codec):
    subprotocol = "ladri.v1.msgpack"
    text = False
    map_end = b""

    def __init__(self) -> None:
        # Reused, since making one allocates its buffer. Packing plain data never drops the GIL.
        self._packer = msgpack.Packer(strict_types=True)
        self._pack = self._packer.pack

    def encode(self, message: object) -> bytes:
        try:
            return self._pack(message)
        except (TypeError, UnicodeEncodeError):
            # A tuple, a subclass or a lone surrogate. Allowing for those would slow every value.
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

    def open_field(self, encoded_map: bytes, key: str) -> bytes:
        return _ONE_MORE_FIELD[encoded_map[0]] + encoded_map[1:] + self._pack(key)

    def list_of(self, encoded_items: list[bytes]) -> bytes:
        return self._packer.pack_array_header(len(encoded_items)) + b"".join(encoded_items)


JSON: Codec = _Json()
MSGPACK: Codec = _Msgpack()
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
