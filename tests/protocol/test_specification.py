import json
import shutil
import subprocess

import pytest
from jsonschema import Draft202012Validator

from ladri import Action, KnownOffer, LocalGame
from protocol.client_messages import ClientMessage
from protocol.parsing import variants
from protocol.server_messages import ServerMessage
from protocol.specification import documents
from tests.docs.games import whole_game
from tests.docs.pages import ROOT

PARSER = ROOT / "tests" / "asyncapi"
UNIONS = {"client": ClientMessage, "server": ServerMessage}


def validator(sender):
    return Draft202012Validator(json.loads(documents()[f"{sender}-message.json"]))


def fields(node):
    if isinstance(node, dict):
        yield from node.get("properties", {}).items()
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from fields(child)


def leaves(value, path=()):
    """Each place in a frame, with the type found there; a `kind` or `type` names the place."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from leaves(child, (*path, value.get("kind", value.get("type")), key))
    elif isinstance(value, list):
        for child in value:
            yield from leaves(child, path)
    yield path, type(value)


def test_the_published_documents_are_those_that_the_types_give():
    files = [file for file in (ROOT / "docs" / "schema").glob("*.*") if file.suffix != ".py"]
    published = {file.name: file.read_text("utf-8") for file in files}
    assert published.keys() == documents().keys()
    stale = [name for name, text in documents().items() if published[name] != text]
    assert not stale, "run: python docs/schema/rewrite.py"


@pytest.mark.parametrize("name", [name for name in documents() if name.endswith(".json")])
def test_every_field_has_a_description(name):
    found = list(fields(json.loads(documents()[name])))
    assert len(found) > 50
    assert [field for field, schema in found if not schema.get("description")] == []


@pytest.mark.parametrize("sender", UNIONS)
def test_the_schemas_are_valid_json_schema(sender):
    Draft202012Validator.check_schema(validator(sender).schema)


@pytest.mark.slow
def test_the_official_parser_accepts_the_asyncapi_document_and_would_refuse_a_broken_one():
    if not shutil.which("node") or not (PARSER / "node_modules").is_dir():
        pytest.skip("needs Node, and `npm install --ignore-scripts` in tests/asyncapi")
    broken = {"asyncapi": json.loads(documents()["asyncapi.json"])["asyncapi"], "info": {}}
    run = subprocess.run(
        ["node", PARSER / "objections.js"],
        input=json.dumps([documents()["asyncapi.json"], json.dumps(broken)]),
        capture_output=True,
        text=True,
        check=True,
    )
    to_ours, to_broken = json.loads(run.stdout)
    assert to_ours == []
    assert to_broken


async def test_the_frames_of_a_real_game_fit_the_schemas_and_hold_no_unlisted_field(start_server):
    frames = await whole_game((await start_server(seed=1)).url, seed=1)
    for sender, union in UNIONS.items():
        sent = [frame for source, frame in frames if source == sender]
        assert {frame["type"] for frame in sent} == variants(union).keys()
        text = documents()[f"{sender}-message.json"]
        exact = text.replace('"additionalProperties": true', '"additionalProperties": false')
        checker, seen = Draft202012Validator(json.loads(exact)), set()
        closed = Draft202012Validator(json.loads(documents()["closed.json"]))
        # jsonschema is slow, so it gets the frames that have a type in a place not yet seen.
        for frame in sent:
            if new := set(leaves(frame)) - seen:
                seen |= new
                checker.validate(frame)
                closed.validate(frame)


@pytest.mark.parametrize(
    ("sender", "frame", "fits"),
    [
        ("client", {"type": "ping", "id": 1}, True),
        ("client", {"type": "ping", "idd": 1}, False),
        ("client", {"type": "later"}, False),
        ("client", {"type": "create", "name": "Anna", "seats": 5}, False),
        ("client", {"type": "act", "step": 0, "action": {"kind": "take"}}, False),
        ("server", {"type": "pong", "later": 1}, True),
        ("server", {"type": "later"}, True),
        ("server", {"type": "left"}, False),
    ],
)
def test_the_client_schema_is_closed_and_the_server_schema_has_room_to_grow(sender, frame, fits):
    assert validator(sender).is_valid(frame) == fits


def test_the_server_schema_admits_a_later_event_and_the_closed_one_does_not():
    state = LocalGame(seed=1).state(0)
    closed = Draft202012Validator(json.loads(documents()["closed.json"]))
    later = state | {"events": [{"kind": "later", "step": 0}]}
    assert [closed.is_valid(state), closed.is_valid(later)] == [True, False]
    assert validator("server").is_valid(later)
    assert not validator("server").is_valid(state | {"events": [{"kind": "took", "step": 0}]})


def test_each_kind_of_offer_lists_values_for_just_the_fields_of_its_action():
    types = json.loads(documents()["closed.json"])["$defs"]

    def bare(schema):
        return {key: value for key, value in schema.items() if key != "description"}

    assert variants(KnownOffer).keys() == variants(Action).keys()
    for kind, offer in variants(KnownOffer).items():
        action = types[variants(Action)[kind].__name__]
        options = types[offer.__annotations__["options"].__name__]
        assert ["kind", *options.get("required", [])] == action["required"]
        assert {name: field["items"] for name, field in options["properties"].items()} == {
            name: bare(field) for name, field in action["properties"].items() if name != "kind"
        }
