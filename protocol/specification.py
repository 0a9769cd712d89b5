"""The machine-readable specification, made from the message types themselves."""

import json
from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from protocol.client_messages import ClientMessage
from protocol.codec import CODECS
from protocol.parsing import variants
from protocol.server_messages import ServerMessage

Schema = dict[str, Any]

_UNIONS: dict[str, Any] = {"client": ClientMessage, "server": ServerMessage}
_SUMMARIES = {
    "client": "What a client may send. The server refuses a field that it does not know.",
    "server": "What a server sends. Version 1 only grows: ignore the message types, event kinds "
    "and fields that you do not know.",
}
_TAGS = {"type": "Which message this is.", "kind": "Which kind this is."}


@cache
def documents() -> dict[str, str]:
    """The JSON text of each document, by file name."""
    schemas = {sender: _schema(sender) for sender in _UNIONS}
    files = {f"{sender}-message.json": schema for sender, schema in schemas.items()}
    files["asyncapi.json"] = _asyncapi(schemas)
    return {name: json.dumps(document, indent=2) + "\n" for name, document in files.items()}


class _Generator(GenerateJsonSchema):
    """Plain JSON Schema, which AsyncAPI accepts too, with a description on every field."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value

    def handle_ref_overrides(self, json_schema: JsonSchemaValue) -> JsonSchemaValue:
        # pydantic would drop a field's description where it equals that of the field's type.
        return json_schema

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> JsonSchemaValue:
        result = super().typed_dict_schema(schema)
        result["description"] = " ".join(result.get("description", "").split())
        for name, field in result["properties"].items():
            text = field.get("description") or _inherited(schema["cls"], name)
            if not text and "const" in field:
                text = _TAGS.get(name)
            if text:
                field["description"] = " ".join(text.split())
        return {key: result.pop(key) for key in ("title", "description")} | result

    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        # `discriminator` is OpenAPI's keyword, and an error in AsyncAPI.
        members = super().tagged_union_schema(schema)["oneOf"]
        if self._config.extra == "allow":
            members.append(_later(str(schema["discriminator"]), list(schema["choices"])))
        return {"oneOf": members}


def _later(tag: str, known: list[Any]) -> Schema:
    """Any member that a later server adds. A known one that is malformed still does not fit."""
    unknown = {"type": "string", "not": {"enum": known}, "description": "None of those above."}
    return {
        "type": "object",
        "description": "Added by a later server: ignore it.",
        "properties": {tag: unknown},
        "required": [tag],
    }


def _inherited(cls: Any, name: str) -> str | None:
    """pydantic reads the docstrings of a TypedDict's own fields only, so ask its bases."""
    for base in cls.__orig_bases__:
        if name in getattr(base, "__annotations__", ()):
            return _descriptions(base)[name]
    return None


@cache
def _descriptions(cls: Any) -> dict[str, str | None]:
    fields = _generate(list[cls], "server")["$defs"][cls.__name__]["properties"]
    return {name: field.get("description") for name, field in fields.items()}


def _generate(type_: Any, sender: str) -> Schema:
    config = ConfigDict(
        use_attribute_docstrings=True, extra="forbid" if sender == "client" else "allow"
    )
    return TypeAdapter(type_, config=config).json_schema(schema_generator=_Generator)


def _schema(sender: str) -> Schema:
    return {
        "$schema": _Generator.schema_dialect,
        "title": f"{sender.title()}Message",
        "description": _SUMMARIES[sender],
        **_generate(_UNIONS[sender], sender),
    }


def _asyncapi(schemas: dict[str, Schema]) -> Schema:
    """Self-contained, so that it can be read from any address, or pasted into a tool."""
    definitions: Schema = {}
    messages: Schema = {}
    operations: Schema = {}
    for sender, schema in schemas.items():
        home = f"#/components/schemas/{sender}."
        moved = json.loads(json.dumps(schema["$defs"]).replace("#/$defs/", home))
        definitions |= {f"{sender}.{name}": definition for name, definition in moved.items()}
        own = {
            f"{sender}.{tag}": {
                "name": tag,
                "summary": moved[cls.__name__]["description"],
                "payload": {"$ref": home + cls.__name__},
            }
            for tag, cls in variants(_UNIONS[sender]).items()
        }
        messages |= own
        operations[f"from-{sender}"] = {
            "action": "receive" if sender == "client" else "send",
            "summary": _SUMMARIES[sender],
            "channel": {"$ref": "#/channels/connection"},
            "messages": [{"$ref": f"#/channels/connection/messages/{name}"} for name in own],
        }
    return {
        "asyncapi": "3.1.0",
        "info": {
            "title": "ladri",
            "version": "1",
            "description": "A ladri game server, described from the server's side. One message "
            f"to a WebSocket frame, under the subprotocol {' or '.join(CODECS)}.",
        },
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "localhost:7171", "protocol": "ws"}},
        "channels": {
            "connection": {
                "address": None,
                "description": "Any path upgrades. Connect to an invite as it is.",
                "messages": messages,
            }
        },
        "operations": operations,
        "components": {"schemas": definitions},
    }
