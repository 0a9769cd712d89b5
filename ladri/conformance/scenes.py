"""The scenes. Each tries one thing, so that one flaw fails one scene, whatever moves are chosen."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from ladri.conformance.harness import CLIENT, RIVAL, ClientFailed, Harness
from ladri.conformance.proxy import Edit, Message, unchanged
from protocol.actions import Action, Offer, all_actions
from protocol.errors import CloseCode, refusal
from server.game.deck_file import built_in

_OUTAGE_SECONDS = 1.0
_STAY_AWAY_SECONDS = 2.0
_NOTICE_SECONDS = 30.0
_RETRY_SECONDS = 0.4
_DATA_MAPS = ("options", "text", "names")  # their keys are data, and not fields
_NOVELTY = {"added_later": {"text": "città", "list": [1, None, True]}}


async def game(harness: Harness) -> None:
    """Plays a whole game, then exits with status 0."""
    await harness.begin()
    while not harness.state["result"]:
        await harness.play(1)
    await _exits(harness)


async def rekey(harness: Harness) -> None:
    """Sets a new combination when robbed, out of turn."""
    held: list[Message] = []

    def hold(message: Message) -> list[Message]:
        if message["type"] != "state":
            return [message]
        held.append(message)
        if message["view"]["phase"] != "rekey":
            return []
        harness.proxy.to_client = unchanged
        return [{**message, "events": [event for state in held for event in state["events"]]}]

    # No client can be relied on to leave itself open to a theft, so the scene plays its opening.
    harness.proxy.to_client = hold
    await harness.begin()
    harness.proxy.note("the opening is played for the client, which gets it as one state")
    plans: dict[int | None, list[Message]] = {
        CLIENT: [
            {"kind": "upgrade", "safe": 0, "colour": "red"},
            {"kind": "upgrade", "safe": 0, "colour": "green"},
            {"kind": "take"},
            {"kind": "stash"},
        ],
        RIVAL: [
            {"kind": "train", "colour": "red"},
            {"kind": "train", "colour": "green"},
            *[{"kind": "take"}] * (2 if harness.state["view"]["to_act"] == RIVAL else 1),
            {"kind": "rob", "cubes": ["red", "green"]},
        ],
    }
    while plans[RIVAL]:
        step, seat = harness.state["step"], harness.state["view"]["to_act"]
        if seat == RIVAL:
            await harness.rival_acts(_like(plans[seat].pop(0), harness.state["offers"]))
            continue
        await harness.until(lambda: held and held[-1]["offers"], "wait for its first state")
        action = _like(plans[seat].pop(0), held[-1]["offers"])
        assert harness.proxy.seated
        await harness.proxy.tell_server(
            harness.proxy.seated, {"type": "act", "step": step, "action": action}
        )
        await harness.step_passes(step, "wait for its first state")
        await harness.until(lambda: held[-1]["step"] == harness.state["step"], "stay connected")
    await harness.until(lambda: harness.state["view"]["phase"] != "rekey", "rekey out of turn")
    await harness.play(1)


async def house_rules(harness: Harness) -> None:
    """Plays the quick deck, whose rules are not the draft's."""
    await harness.begin(built_in("quick"))
    await harness.play(4)


async def resignation(harness: Harness) -> None:
    """Exits with status 0 when its rival resigns in its turn."""
    held: list[Message] = []

    def hold(message: Message) -> list[Message]:
        if message.get("type") != "act":
            return [message]
        held.append(message)
        return []

    await _warm_up(harness)
    harness.proxy.to_server = hold
    await harness.rival_plays()
    await harness.until(lambda: held, "make a move")
    harness.proxy.note("the rival resigns before that move arrives")
    await harness.rival_resigns()
    if harness.proxy.seated:
        await harness.proxy.tell_server(harness.proxy.seated, held[0])
    await _exits(harness)


async def dropped_link(harness: Harness) -> None:
    """Resumes when its link is cut."""
    await _warm_up(harness)
    harness.proxy.cut()
    await harness.rival_plays()
    await _returns(harness)


async def lost_joined(harness: Harness) -> None:
    """Gets its seat when the answer to its join was lost."""
    harness.proxy.to_client = _cut_at(
        harness, lambda message: message["type"] == "joined", "it is seated, but `joined` is lost"
    )
    await _warm_up(harness)


async def lost_move(harness: Harness) -> None:
    """Moves again when its move never reached the server."""
    await _warm_up(harness)
    harness.proxy.to_server = _cut_at(
        harness, lambda message: message.get("type") == "act", "that move never reaches the server"
    )
    await _moves_and_returns(harness)


async def lost_answer(harness: Harness) -> None:
    """Carries on when its move was made, but the answer was lost."""
    await _warm_up(harness)
    harness.proxy.to_client = _cut_at(
        harness,
        lambda message: message["type"] == "state" and not message["offers"],
        "that move is made, but the state that says so is lost",
    )
    await _moves_and_returns(harness)


async def restart(harness: Harness) -> None:
    """Keeps trying while the server restarts."""
    await _warm_up(harness)
    await harness.restart(_OUTAGE_SECONDS)
    await _returns(harness)


async def retry(harness: Harness) -> None:
    """Waits, and moves again, when told to retry."""
    refused: list[Message] = []
    times: list[float] = []

    def intercept(message: Message) -> list[Message]:
        if message.get("type") != "act":
            return [message]
        times.append(asyncio.get_running_loop().time())
        if refused:
            return [message]
        refused.append(message)
        return []

    await _warm_up(harness)
    harness.proxy.to_server = intercept
    await harness.rival_plays()
    await harness.until(lambda: refused and harness.proxy.seated, "make a move")
    error = refusal("unavailable", "the store is down; try again", _RETRY_SECONDS).error
    assert harness.proxy.seated
    echo = {"id": refused[0]["id"]} if "id" in refused[0] else {}
    await harness.proxy.tell_client(harness.proxy.seated, {**error, **echo})
    await harness.until(lambda: len(times) > 1, "send its move again")
    if times[1] - times[0] < _RETRY_SECONDS * 0.9:
        raise ClientFailed("it sent its move again without waiting for retry_after_ms")
    await harness.play(2)


async def replaced(harness: Harness) -> None:
    """Stays away when its seat is resumed elsewhere."""
    await _warm_up(harness)
    sockets, harness.proxy.seated = harness.proxy.seated, None
    assert sockets
    harness.proxy.note(f"the server closes the connection with code {CloseCode.REPLACED:d}")
    await sockets.client.close(CloseCode.REPLACED)
    await harness.within(
        _STAY_AWAY_SECONDS, lambda: harness.proxy.seated or harness.status is not None
    )
    if harness.proxy.seated:
        raise ClientFailed("it took its seat back: two such clients would fight over it for ever")


async def unknown_field(harness: Harness) -> None:
    """Ignores fields that it does not know."""
    await _play_with(harness, lambda message: [_with_novelty(message)])


async def unknown_event(harness: Harness) -> None:
    """Ignores events that it does not know."""

    def add(message: Message) -> list[Message]:
        if message["type"] != "state":
            return [message]
        event = {"kind": "added_later", "step": message["step"]}
        return [{**message, "events": [event, *message["events"], event]}]

    await _play_with(harness, add)


async def unknown_message(harness: Harness) -> None:
    """Ignores messages that it does not know."""
    await _play_with(harness, lambda message: [message, {"type": "added_later"}])


async def silent_link(harness: Harness) -> None:
    """Notices that its link has gone silent, and resumes."""
    await _warm_up(harness)
    harness.proxy.silence()
    await harness.rival_plays()
    await _returns(harness, max(harness.patience, _NOTICE_SECONDS))


SCENES: dict[str, Callable[[Harness], Awaitable[None]]] = {
    scene.__name__.replace("_", "-"): scene
    for scene in (
        game,
        rekey,
        house_rules,
        resignation,
        dropped_link,
        lost_joined,
        lost_move,
        lost_answer,
        restart,
        retry,
        replaced,
        unknown_field,
        unknown_event,
        unknown_message,
        silent_link,
    )
}
# silent-link takes as long as the client's heartbeat, so it runs only when asked for.
USUAL = [name for name in SCENES if name != "silent-link"]


async def _warm_up(harness: Harness) -> None:
    """A fault comes after the client has moved, so that it has a step to resume from."""
    await harness.begin()
    await harness.play(1)


def _cut_at(harness: Harness, doomed: Callable[[Message], bool], note: str) -> Edit:
    def lose(message: Message) -> list[Message]:
        if not doomed(message):
            return [message]
        harness.proxy.to_client = harness.proxy.to_server = unchanged
        harness.proxy.note(note)
        harness.proxy.cut()
        return []

    return lose


async def _moves_and_returns(harness: Harness) -> None:
    sockets = harness.proxy.seated
    await harness.rival_plays()
    await harness.until(lambda: harness.proxy.seated is not sockets, "make a move")
    await _returns(harness)


async def _returns(harness: Harness, seconds: float = 0) -> None:
    await harness.until(lambda: harness.proxy.seated, "reconnect and resume", seconds)
    await harness.play(3)


async def _exits(harness: Harness) -> None:
    await harness.until(lambda: harness.status is not None, "exit after the result")
    if harness.status:
        raise ClientFailed(f"it exited with status {harness.status} after the result")


async def _play_with(harness: Harness, edit: Edit) -> None:
    harness.proxy.to_client = edit
    await harness.begin()
    await harness.play(5)


def _like(wanted: Message, offers: list[Offer]) -> Action:
    return next(action for action in all_actions(offers) if wanted.items() <= action.items())


def _with_novelty(value: Any, key: str = "") -> Any:
    if isinstance(value, list):
        return [_with_novelty(item) for item in value]
    if not isinstance(value, dict) or key in _DATA_MAPS:
        return value
    inner = {name: _with_novelty(item, name) for name, item in value.items()}
    # The keys of `cards` too are data, but its values are cards, which have fields.
    return inner if key == "cards" else {**_NOVELTY, **inner}
