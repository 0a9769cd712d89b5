"""The two encodings of the same messages."""

import json
from abc import ABC, abstractmethod
from functools import cache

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

    # With these two, a part that several messages share is encoded only once.

    @abstractmethod
    def extend(self, fields: dict[str, object], keys: tuple[str, ...]) -> bytes:
        """A `%` format of a map: these fields, and an encoded value for each of the keys."""

    @abstractmethod
    def list_of(self, encoded_items: list[bytes]) -> bytes: ...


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

    def extend(self, fields: dict[str, object], keys: tuple[str, ...]) -> bytes:
        slots = "".join(f',"{key}":%b' for key in keys).encode()
        return self.encode(fields)[:-1].replace(b"%", b"%%") + slots + b"}"

    def list_of(self, encoded_items: list[bytes]) -> bytes:
        return b"[%b]" % b",".join(encoded_items)


class _Msgpack(Codec):
    subprotocol = "ladri.v1.msgpack"
    text = False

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

    def extend(self, fields: dict[str, object], keys: tuple[str, ...]) -> bytes:
        header = self._packer.pack_map_header
        pairs = self.encode(fields)[len(header(len(fields))) :]
        return (header(len(fields) + len(keys)) + pairs).replace(b"%", b"%%") + _slots(keys)

    def list_of(self, encoded_items: list[bytes]) -> bytes:
        return self._packer.pack_array_header(len(encoded_items)) + b"".join(encoded_items)


@cache
def _slots(keys: tuple[str, ...]) -> bytes:
    return b"".join(msgpack.packb(key) + b"%b" for key in keys)


JSON: Codec = _Json()
MSGPACK: Codec = _Msgpack()
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
