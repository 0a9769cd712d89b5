"""The machine-readable specification, made from the message types themselves."""

import json
from functools import cache
from typing import Any

from protocol.client_messages import ClientMessage
from protocol.codec import CODECS
from protocol.json_schema import DIALECT, Schema, definitions, reference
from protocol.offer_types import KnownOffer
from protocol.parsing import variants
from protocol.server_messages import ServerMessage
from protocol.typescript import declarations

_UNIONS: dict[str, Any] = {"client": ClientMessage, "server": ServerMessage}
_SUMMARIES = {
    "client": "What a client may send. The server refuses a field that it does not know.",
    "server": "What a server sends. Version 1 only grows: ignore the message types, event kinds "
    "and fields that you do not know.",
}


@cache
def documents() -> dict[str, str]:
    """The text of each document, by file name."""
    schemas = {sender: _schema(sender) for sender in _UNIONS}
    files = {f"{sender}-message.json": schema for sender, schema in schemas.items()}
    files["asyncapi.json"] = _asyncapi(schemas)
    files["closed.json"] = closed = _closed()
    texts = {name: json.dumps(document, indent=2) + "\n" for name, document in files.items()}
    return texts | {"ladri.d.ts": declarations(closed["$defs"])}


def _schema(sender: str) -> Schema:
    """For checking one side's messages. The server's schema allows later additions."""
    title, grows = f"{sender.title()}Message", sender == "server"
    found = definitions(title, _UNIONS[sender])
    for definition in found.values():
        if "properties" in definition:
            definition["additionalProperties"] = grows
        elif "oneOf" in definition and grows:
            members = [found[ref["$ref"].rpartition("/")[2]] for ref in definition["oneOf"]]
            definition["oneOf"].append(_catch_all(members))
    root = found.pop(title) | {"description": _SUMMARIES[sender]}
    return {"$schema": DIALECT, **root, "$defs": found}


def _catch_all(members: list[Schema]) -> Schema:
    """Any member that a later server adds. A known one that is malformed still does not fit."""
    tag = "type" if "type" in members[0]["properties"] else "kind"
    known = [member["properties"][tag]["const"] for member in members]
    unknown = {"type": "string", "not": {"enum": known}, "description": "None of those above."}
    return {
        "type": "object",
        "description": "Added by a later server: ignore it.",
        "properties": {tag: unknown},
        "required": [tag],
    }


def _closed() -> Schema:
    """For code generators: both sides in one file, so that they share types, and no catch-all."""
    found: Schema = {}
    for sender, union in _UNIONS.items():
        title = f"{sender.title()}Message"
        found |= definitions(title, union)
        found[title]["description"] = _SUMMARIES[sender]
    loose = found.pop("Offer")
    found |= definitions("Offer", KnownOffer)
    found["Offer"]["description"] = loose["description"]
    return {
        "$schema": DIALECT,
        "title": "Message",
        "description": "The messages of this release, for code generators. Before you parse what "
        "a later server sends, drop the messages, events and offers of kinds not listed here.",
        "anyOf": [reference("ClientMessage"), reference("ServerMessage")],
        "$defs": found,
    }


def _asyncapi(schemas: dict[str, Schema]) -> Schema:
    """Self-contained, so that it can be read from any address, or pasted into a tool."""
    components: Schema = {}
    messages: Schema = {}
    operations: Schema = {}
    for sender, schema in schemas.items():
        home = f"#/components/schemas/{sender}."
        moved = json.loads(json.dumps(schema["$defs"]).replace("#/$defs/", home))
        components |= {f"{sender}.{name}": definition for name, definition in moved.items()}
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
        # Not a later version: Modelina, a code generator, makes no models from one.
        "asyncapi": "3.0.0",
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
        "components": {"schemas": components},
    }


if __name__ == "__main__":
    print(json.dumps(documents()))
