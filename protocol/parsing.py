"""From a frame to a checked message: strictly for the server, tolerantly for a client."""

from functools import cache
from typing import Any, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from protocol.actions import Action
from protocol.client_messages import ClientMessage
from protocol.codec import Codec
from protocol.errors import Refused, refusal
from protocol.events import Event
from protocol.server_messages import ServerMessage

MAX_FRAME = 16 * 1024
MAX_NESTING = 8
# The longest legal message, a sale, has about 60 values. Without a limit, one frame could make
# pydantic build 16,000 error reports.
MAX_VALUES = 100


def variants(union: Any) -> dict[str, Any]:
    """The members of one of our tagged unions, by their tag."""
    members, field = get_args(union)
    return {
        get_args(member.__annotations__[field.discriminator])[0]: member
        for member in get_args(members)
    }


CLIENT_TYPES = tuple(variants(ClientMessage))
_SERVER_TYPES = tuple(variants(ServerMessage))
ACTION_KINDS = tuple(variants(Action))
_EVENT_KINDS = tuple(variants(Event))


@cache
def _client_messages() -> TypeAdapter[ClientMessage]:
    return TypeAdapter(ClientMessage, config=ConfigDict(strict=True, extra="forbid"))


@cache
def _server_messages() -> TypeAdapter[ServerMessage]:
    return TypeAdapter(ServerMessage, config=ConfigDict(strict=True, extra="allow"))


def parse_client_message(codec: Codec, frame: str | bytes) -> ClientMessage:
    """Raises Refused, with a `bad_message` that says what is wrong and repeats no value."""
    try:
        data = codec.decode(frame)
    except ValueError as problem:
        raise refusal("bad_message", str(problem)) from None
    if len(frame) > MAX_VALUES and _has_too_many_values(data):
        raise _with_id(data, refusal("bad_message", f"the message has over {MAX_VALUES} values"))
    try:
        return _client_messages().validate_python(data)
    except ValidationError:
        return _parse_or_explain(data)


def parse_server_message(codec: Codec, frame: str | bytes) -> ServerMessage | None:
    """None for an unknown type; unknown events are dropped. Raises ValueError if malformed."""
    data = codec.decode(frame)
    if not isinstance(data, dict):
        raise ValueError("the message is not a map")
    if data.get("type") not in _SERVER_TYPES:
        return None
    if data["type"] in ("state", "position") and isinstance(events := data.get("events"), list):
        data["events"] = [
            e for e in events if isinstance(e, dict) and e.get("kind") in _EVENT_KINDS
        ]
    try:
        return _server_messages().validate_python(data)
    except ValidationError as problems:
        raise ValueError(f"`{_path(problems.errors()[0])}` is missing or wrong") from None


def _parse_or_explain(data: object) -> ClientMessage:
    """For what failed the strict check: accept it if it only writes 1 as 1.0, or else say why."""
    if not isinstance(data, dict):
        raise refusal("bad_message", "a message must be a map with a `type`")
    if _deeper_than(MAX_NESTING, data):
        text = f"the message is nested more than {MAX_NESTING} deep"
        raise _with_id(data, refusal("bad_message", text))
    try:
        return _client_messages().validate_python(_with_integers(data))
    except ValidationError as problems:
        raise _with_id(data, _explain(problems)) from None


def _with_id(data: object, refused: Refused) -> Refused:
    id_: Any = data.get("id") if isinstance(data, dict) else None
    if type(id_) in (int, float) and -(2**31) <= id_ < 2**31 and id_ == int(id_):
        refused.error["id"] = int(id_)
    return refused


def _with_integers(value: object) -> object:
    """JSON Schema counts 1.0 as an integer, and Gson sends it. No list in a request has numbers."""
    if isinstance(value, dict):
        return {key: _with_integers(child) for key, child in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _explain(problems: ValidationError) -> Refused:
    details = problems.errors(include_url=False)
    # A misspelt field is both unknown and missing. Report it as unknown, which shows the typo.
    detail = next((d for d in details if d["type"] == "extra_forbidden"), details[0])
    path = _path(detail)
    match detail["type"]:
        case "union_tag_invalid" | "union_tag_not_found":
            path, tags = (f"{path}.kind", ACTION_KINDS) if path else ("type", CLIENT_TYPES)
            text = f"`{path}` must be one of: {', '.join(tags)}"
        case "extra_forbidden":
            text = f"unknown field `{path}`" + (": leave it out" if detail["input"] is None else "")
        case "missing":
            text = f"the field `{path}` is missing"
        case "value_error":
            text = f"`{path}` {detail['ctx']['error']}"
        case _ if detail["input"] is None and _is_optional(detail):
            text = f"`{path}` is null: leave it out instead"
        case _:
            text = f"`{path or 'message'}`: {detail['msg']}"
    refused = refusal("bad_message", text)
    if path:
        refused.error["field"] = path
    return refused


def _is_optional(detail: ErrorDetails) -> bool:
    match detail["loc"]:
        case str(tag), field:
            return field in variants(ClientMessage)[tag].__optional_keys__
        case _, "action", str(tag), field:
            return field in variants(Action)[tag].__optional_keys__
    return False


def _path(detail: ErrorDetails) -> str:
    """Where the fault is, without the union tags that pydantic adds. Short and printable."""
    parts = list(detail["loc"][1:])
    if parts[:1] == ["action"]:
        del parts[1:2]
    return ".".join(ascii(str(part)[:24])[1:-1] for part in parts)


def _has_too_many_values(data: object) -> bool:
    values = [data]
    for value in values:
        if len(values) > MAX_VALUES:
            return True
        if isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
    return False


def _deeper_than(depth: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper_than(depth - 1, child) for child in children)
