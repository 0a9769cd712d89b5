"""The two encodings of the same messages."""

import json
from abc import ABC, abstractmethod
from typing import Any

import msgpack

# Stands in a message for a value that is encoded apart. No text that a message holds has a NUL.
HOLE: Any = "\0hole\0"


class Codec(ABC):
    """Turns a message into a frame's payload and back."""

    subprotocol: str
    text: bool

    def __init__(self) -> None:
        self._hole = self.encode(HOLE)

    @abstractmethod
    def encode(self, message: object) -> bytes: ...

    @abstractmethod
    def decode(self, frame: str | bytes) -> object:
        """Raises ValueError, with a message that quotes nothing from the frame."""

    def template(self, message: object) -> bytes:
        """The encoded message as a `%` format, which takes an encoded value for each HOLE."""
        return self.encode(message).replace(b"%", b"%%").replace(self._hole, b"%b")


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


class _Msgpack(Codec):
    subprotocol = "ladri.v1.msgpack"
    text = False

    def __init__(self) -> None:
        # Reused, since making one allocates its buffer. Packing plain data never drops the GIL.
        self._pack = msgpack.Packer().pack
        super().__init__()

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


JSON: Codec = _Json()
MSGPACK: Codec = _Msgpack()
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
