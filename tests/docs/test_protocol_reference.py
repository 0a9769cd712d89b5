import asyncio
import json
import re
from typing import get_args

import pytest

from protocol.actions import Action
from protocol.client_messages import ClientMessage
from protocol.errors import CloseCode, ErrorCode, ErrorReason
from protocol.events import Event
from protocol.parsing import variants
from protocol.server_messages import Limits, ServerMessage
from protocol.specification import documents
from server.game.deck import Deck
from server.gateway.hello import ADDITIONS
from tests.docs.games import Recording
from tests.docs.pages import blocks, page, rows, section

REFERENCE = page("protocol")
CODE = "K7MQ2XPD"
GAP = "..."
SEED = 7  # the deal that the page describes


def fits(shown, real):
    """Whether a frame is as the page shows it, but for the gaps."""
    if isinstance(shown, dict) and isinstance(real, dict):
        keys = shown.keys() - {GAP}
        whole = keys < real.keys() if GAP in shown else keys == real.keys()
        return whole and all(fits(shown[key], real[key]) for key in keys)
    if isinstance(shown, list) and isinstance(real, list):
        whole = len(shown) <= len(real) if GAP in shown else len(shown) == len(real)
        return whole and all(map(fits, shown, real))
    return shown == GAP or (type(shown), shown) == (type(real), real)


async def test_the_examples_are_the_frames_of_a_real_game(start_server):
    story = "".join(blocks(REFERENCE, "frames"))
    cards = re.search(r'"cards": (\{\n.*?\}\})\}\n', story, re.DOTALL)[1]
    server = await start_server(deck=Deck(json.loads(cards)), seed=SEED)
    sockets, code = {}, GAP
    async with Recording(server.url) as recording:
        for entry in re.split(r"\n(?=\S)", story.strip()):
            name, arrow, text = entry.split(" ", 2)
            socket = sockets[name] = sockets.get(name) or await recording.socket()
            shown = json.loads(text.replace(CODE, code))
            if arrow == ">":
                await socket.send(shown)
                continue
            try:
                async with asyncio.timeout(5):
                    while not fits(shown, real := await socket.receive()):
                        pass
            except TimeoutError:
                pytest.fail(
                    f"the page has\n{entry}\nbut the last to come were\n{recording.frames[-2:]}"
                )
            code = real["table"] if real["type"] == "joined" else code


@pytest.mark.parametrize(
    ("heading", "union", "unsaid"),
    [
        ("Client messages", ClientMessage, {"type", "id", "language"}),
        ("Server messages", ServerMessage, {"type"}),
        ("Offers", Action, {"kind"}),
        ("Events", Event, {"kind", "step", "text", "parts", "minor"}),
    ],
)
def test_every_message_action_and_event_is_listed_with_just_its_fields(heading, union, unsaid):
    listed = {
        name: set(re.findall(r"\*?`\w+`", row.split("|")[1]))
        for name, row in rows(section(REFERENCE, heading)).items()
        if name.islower()
    }
    assert listed == {
        name: {
            f"`{field}`" if field in cls.__required_keys__ else f"*`{field}`"
            for field in cls.__annotations__.keys() - unsaid
        }
        for name, cls in variants(union).items()
    }


def test_every_field_of_every_part_of_a_message_is_named():
    definitions = json.loads(documents()["server-message.json"])["$defs"]
    tagged = {c.__name__ for u in (ServerMessage, Event, Action) for c in variants(u).values()}
    elsewhere = {"Limits", "Offer", "Replay", "Move", "Outcome", "Action", "Event"}
    elsewhere |= {"RecordedAction", "Resignation", "AgreedEnd"}
    elsewhere |= {name for name, definition in definitions.items() if "enum" in definition}
    parts = rows("".join(section(REFERENCE, each) for each in ("Their parts", "Words", "The view")))
    assert parts.keys() == definitions.keys() - tagged - elsewhere
    for name, row in parts.items():
        assert definitions[name]["properties"].keys() <= set(re.findall(r"`(\w+)`", row)), name
    replay = rows(section(page("fair-deal"), "Replay files"))
    assert list(replay) == list(definitions["Replay"]["properties"])


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("Errors", get_args(ErrorCode)),
        ("Close codes", [str(code.value) for code in CloseCode]),
        ("Limits", Limits.__annotations__),
    ],
)
def test_every_code_and_limit_is_listed(heading, names):
    assert rows(section(REFERENCE, heading)).keys() == set(names)


@pytest.mark.parametrize(
    ("heading", "names"), [("Errors", get_args(ErrorReason)), ("How version 1 grows", ADDITIONS)]
)
def test_every_reason_and_feature_is_named(heading, names):
    assert set(names) <= set(re.findall(r"`(\w+)`", section(REFERENCE, heading)))
