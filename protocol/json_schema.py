"""Our types as plain JSON Schema, which AsyncAPI accepts too, with every field described."""

from functools import cache
from typing import Any, get_args

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from protocol.actions import Action
from protocol.cards import CardKind, Colour
from protocol.client_messages import BotLevel
from protocol.events import Event
from protocol.parsing import variants

Schema = dict[str, Any]

DIALECT = GenerateJsonSchema.schema_dialect

# pydantic writes an alias out wherever it is used, and a generator then makes a type of each use.
_ALIASES = {
    frozenset(get_args(Colour)): ("Colour", "The colour of a cube."),
    frozenset(get_args(CardKind)): ("CardKind", "One of the four kinds of card."),
    frozenset(get_args(BotLevel)): ("BotLevel", "How well one of the server's bots plays."),
    frozenset(variants(Action)): ("Action", "What a player does."),
    frozenset([*variants(Action), "resign", "end_game"]): (
        "RecordedAction",
        "What a player did: an action, or a way of ending the game early.",
    ),
    frozenset(variants(Event)): ("Event", "Something that happened in a game."),
}
_COMMON_FIELDS = {
    "type": "Which message this is.",
    "kind": "Which kind this is.",
    "options": "For each other field of the action, the values that it may have.",
}


def definitions(title: str, union: Any) -> dict[str, Schema]:
    """The union, under this title, and all the types that it is made of, by name."""
    root = _generate(union)
    found = root.pop("$defs")
    return {title: {"title": title, **root}} | dict(sorted(found.items()))


def reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _generate(type_: Any) -> Schema:
    adapter = TypeAdapter(type_, config=ConfigDict(use_attribute_docstrings=True))
    schema = adapter.json_schema(schema_generator=_Generator)
    aliases: Schema = {}
    schema["$defs"] = _name_aliases(schema["$defs"], aliases) | aliases
    schema.pop("discriminator", None)
    return schema


def _name_aliases(node: Any, aliases: Schema) -> Any:
    """The node with a reference in place of each alias, whose definition goes into `aliases`."""
    if isinstance(node, list):
        return [_name_aliases(child, aliases) for child in node]
    if not isinstance(node, dict):
        return node
    node = {key: _name_aliases(child, aliases) for key, child in node.items()}
    # `discriminator` is OpenAPI's keyword, and an error in AsyncAPI.
    values = node.pop("discriminator", {}).get("mapping") or node.get("enum", ())
    if frozenset(values) not in _ALIASES:
        return node
    name, description = _ALIASES[frozenset(values)]
    body = {key: node.pop(key) for key in ("type", "enum", "oneOf") if key in node}
    aliases[name] = {"title": name, "description": description, **body}
    return reference(name) | node


class _Generator(GenerateJsonSchema):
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
            if text := text or _COMMON_FIELDS.get(name):
                field["description"] = " ".join(text.split())
        return {key: result.pop(key) for key in ("title", "description")} | result


def _inherited(cls: Any, name: str) -> str | None:
    """pydantic reads the docstrings of a TypedDict's own fields only, so ask its bases."""
    for base in cls.__orig_bases__:
        if name in getattr(base, "__annotations__", ()):
            return _descriptions(base)[name]
    return None


@cache
def _descriptions(cls: Any) -> dict[str, str | None]:
    fields = _generate(list[cls])["$defs"][cls.__name__]["properties"]
    return {name: field.get("description") for name, field in fields.items()}
