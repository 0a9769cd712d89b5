"""The two encodings of the same messages."""

import json
from collections.abc import Callable
from typing import NamedTuple

import msgpack
from pydantic_core import to_json, to_jsonable_python


class Codec(NamedTuple):
    """Turns a message into a frame's payload and back."""

    subprotocol: str
    text: bool
    encode: Callable[[object], bytes]
    decode: Callable[[str | bytes], object]  # raises ValueError, and quotes nothing from the frame


def _decode_json(frame: str | bytes) -> object:
    if not isinstance(frame, str):
        raise ValueError("this connection speaks JSON, in text frames; that frame was binary")
    try:
        return json.loads(frame)
    except RecursionError:
        raise ValueError("the message is nested too deeply") from None
    except ValueError:
        raise ValueError("the frame is not valid JSON") from None


def _decode_msgpack(frame: str | bytes) -> object:
    if isinstance(frame, str):
        raise ValueError("this connection speaks msgpack, in binary frames; that one was text")
    try:
        return msgpack.unpackb(frame, max_ext_len=0)
    except msgpack.StackError:
        raise ValueError("the message is nested too deeply") from None
    except ValueError:
        raise ValueError("the frame is not one msgpack value with string keys") from None


def _to_builtin(value: object) -> object:
    return list(value) if isinstance(value, tuple) else to_jsonable_python(value)


JSON = Codec("ladri.v1.json", True, to_json, _decode_json)
# One packer serves every message, since making one allocates its buffer. Threads may share it,
# because packing built-in types never releases the GIL. Exact types are a fifth faster to pack, so
# a tuple or a subclass is converted first.
_PACKER = msgpack.Packer(strict_types=True, default=_to_builtin)
MSGPACK = Codec("ladri.v1.msgpack", False, _PACKER.pack, _decode_msgpack)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
