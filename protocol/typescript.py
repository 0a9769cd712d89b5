"""TypeScript declarations, from the little of JSON Schema that our own types need."""

import json
import textwrap

from protocol.json_schema import Schema

_HEADER = """\
// The messages of the ladri protocol, version 1. Generated: do not edit.
// The unions list what this release has, so that they narrow and a typo does not compile.
// A later server may add message types, event kinds, offer kinds and fields: ignore those.
"""
_SCALARS = {"integer": "number", "string": "string", "boolean": "boolean", "null": "null"}


def declarations(definitions: dict[str, Schema]) -> str:
    """The text of a .d.ts file that exports each of these."""
    parts = [_comment(schema) + _declaration(name, schema) for name, schema in definitions.items()]
    return "\n".join([_HEADER, *parts])


def _declaration(name: str, schema: Schema) -> str:
    if "oneOf" in schema:
        members = "".join(f"\n  | {_type(member)}" for member in schema["oneOf"])
        return f"export type {name} ={members};\n"
    if not schema.get("properties"):
        return f"export type {name} = {_type(schema)};\n"
    fields = "".join(
        f"{_comment(field)}{key}{'' if key in schema.get('required', ()) else '?'}: "
        f"{_type(field)};\n"
        for key, field in schema["properties"].items()
    )
    return f"export interface {name} {{\n{textwrap.indent(fields, '  ')}}}\n"


def _type(schema: Schema) -> str:
    match schema:
        case {"$ref": str(target)}:
            return target.rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": members}:
            return " | ".join(map(_type, members))
        case {"items": items}:
            item = _type(items)
            return f"({item})[]" if "|" in item else f"{item}[]"
        case {"additionalProperties": dict(values)}:
            return f"Record<string, {_type(values)}>"
        case {"type": "object"}:
            return "Record<never, never>"
    return _SCALARS[schema["type"]]


def _comment(schema: Schema) -> str:
    return "/** " + "\n * ".join(textwrap.wrap(schema["description"], 90)) + " */\n"
