"""The scenes. Each tries one thing, so that one flaw fails one scene, whatever moves are chosen."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from ladri.conformance.stage import CLIENT, RIVAL, Failed, Stage
from ladri.conformance.tap import Edit, Message, unchanged
from protocol.actions import Action, Offer, all_actions
from protocol.errors import CloseCode, refusal

_OUTAGE_SECONDS = 1.0
_STAY_AWAY_SECONDS = 2.0
_NOTICE_SECONDS = 30.0
_RETRY_SECONDS = 0.4
_NOVELTY = {"added_later": {"text": "città", "list": [1, None, True]}}


async def game(stage: Stage) -> None:
    """Plays a whole game, then exits with status 0."""
    await stage.begin()
    while not stage.state["result"]:
        await stage.play(1)
    await stage.until(lambda: stage.status is not None, "exit after the result")
    if stage.status:
        raise Failed(f"it exited with status {stage.status} after the result")


async def rekey(stage: Stage) -> None:
    """Sets a new combination when robbed, out of turn."""
    held: list[Message] = []

    def hold(message: Message) -> list[Message]:
        if message["type"] != "state":
            return [message]
        held.append(message)
        if message["view"]["phase"] != "rekey":
            return []
        stage.tap.to_client = unchanged
        return [{**message, "events": [event for state in held for event in state["events"]]}]

    # No client can be relied on to leave itself open to a theft, so we play its opening.
    stage.tap.to_client = hold
    await stage.begin()
    stage.tap.note("the opening is played for the client, which gets it as one state")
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
            *[{"kind": "take"}] * (2 if stage.state["view"]["to_act"] == RIVAL else 1),
            {"kind": "rob", "cubes": ["red", "green"]},
        ],
    }
    while plans[RIVAL]:
        step, seat = stage.state["step"], stage.state["view"]["to_act"]
        if seat == RIVAL:
            await stage.rival_acts(_like(plans[seat].pop(0), stage.state["offers"]))
            continue
        await stage.until(lambda: held and held[-1]["offers"], "wait for its first state")
        action = _like(plans[seat].pop(0), held[-1]["offers"])
        assert stage.tap.seated
        await stage.tap.tell_server(
            stage.tap.seated, {"type": "act", "step": step, "action": action}
        )
        await stage.step_passes(step, "wait for its first state")
        await stage.until(lambda: held[-1]["step"] == stage.state["step"], "stay connected")
    await stage.until(lambda: stage.state["view"]["phase"] != "rekey", "rekey out of turn")
    await stage.play(1)


async def dropped_link(stage: Stage) -> None:
    """Resumes when its link is cut."""
    await _warm_up(stage)
    stage.tap.cut()
    await stage.rival_plays()
    await _returns(stage)


async def lost_joined(stage: Stage) -> None:
    """Gets its seat when the answer to its join was lost."""
    stage.tap.to_client = _cut_at(
        stage, lambda message: message["type"] == "joined", "it is seated, but `joined` is lost"
    )
    await _warm_up(stage)


async def lost_move(stage: Stage) -> None:
    """Moves again when its move never reached the server."""
    await _warm_up(stage)
    stage.tap.to_server = _cut_at(
        stage, lambda message: message.get("type") == "act", "that move never reaches the server"
    )
    await _moves_and_returns(stage)


async def lost_answer(stage: Stage) -> None:
    """Carries on when its move was made, but the answer was lost."""
    await _warm_up(stage)
    stage.tap.to_client = _cut_at(
        stage,
        lambda message: message["type"] == "state" and not message["offers"],
        "that move is made, but the state that says so is lost",
    )
    await _moves_and_returns(stage)


async def restart(stage: Stage) -> None:
    """Keeps trying while the server restarts."""
    await _warm_up(stage)
    await stage.restart(_OUTAGE_SECONDS)
    await _returns(stage)


async def retry(stage: Stage) -> None:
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

    await _warm_up(stage)
    stage.tap.to_server = intercept
    await stage.rival_plays()
    await stage.until(lambda: refused and stage.tap.seated, "make a move")
    error = refusal("unavailable", "the store is down; try again", _RETRY_SECONDS).error
    assert stage.tap.seated
    echo = {"id": refused[0]["id"]} if "id" in refused[0] else {}
    await stage.tap.tell_client(stage.tap.seated, {**error, **echo})
    await stage.until(lambda: len(times) > 1, "send its move again")
    if times[1] - times[0] < _RETRY_SECONDS * 0.9:
        raise Failed("it sent its move again without waiting for retry_after_ms")
    await stage.play(2)


async def replaced(stage: Stage) -> None:
    """Stays away when its seat is resumed elsewhere."""
    await _warm_up(stage)
    line, stage.tap.seated = stage.tap.seated, None
    assert line
    stage.tap.note(f"the server closes the connection with code {CloseCode.REPLACED:d}")
    await line.client.close(CloseCode.REPLACED)
    await stage.within(_STAY_AWAY_SECONDS, lambda: stage.tap.seated or stage.status is not None)
    if stage.tap.seated:
        raise Failed("it took its seat back: two such clients would fight over it for ever")


async def unknown_field(stage: Stage) -> None:
    """Ignores fields that it does not know."""
    await _play_with(stage, lambda message: [_with_novelty(message)])


async def unknown_event(stage: Stage) -> None:
    """Ignores events that it does not know."""

    def add(message: Message) -> list[Message]:
        if message["type"] != "state":
            return [message]
        event = {"kind": "added_later", "step": message["step"]}
        return [{**message, "events": [event, *message["events"], event]}]

    await _play_with(stage, add)


async def unknown_message(stage: Stage) -> None:
    """Ignores messages that it does not know."""
    await _play_with(stage, lambda message: [message, {"type": "added_later"}])


async def silent_link(stage: Stage) -> None:
    """Notices that its link has gone silent, and resumes."""
    await _warm_up(stage)
    stage.tap.silence()
    await stage.rival_plays()
    await _returns(stage, max(stage.patience, _NOTICE_SECONDS))


SCENES: dict[str, Callable[[Stage], Awaitable[None]]] = {
    scene.__name__.replace("_", "-"): scene
    for scene in (
        game,
        rekey,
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
# It takes as long as the client's heartbeat, so it runs only when asked for.
USUAL = [name for name in SCENES if name != "silent-link"]


async def _warm_up(stage: Stage) -> None:
    """A fault comes after the client has moved, so that it has a step to resume from."""
    await stage.begin()
    await stage.play(1)


def _cut_at(stage: Stage, doomed: Callable[[Message], bool], note: str) -> Edit:
    def lose(message: Message) -> list[Message]:
        if not doomed(message):
            return [message]
        stage.tap.to_client = stage.tap.to_server = unchanged
        stage.tap.note(note)
        stage.tap.cut()
        return []

    return lose


async def _moves_and_returns(stage: Stage) -> None:
    line = stage.tap.seated
    await stage.rival_plays()
    await stage.until(lambda: stage.tap.seated is not line, "make a move")
    await _returns(stage)


async def _returns(stage: Stage, seconds: float = 0) -> None:
    await stage.until(lambda: stage.tap.seated, "reconnect and resume", seconds)
    await stage.play(3)


async def _play_with(stage: Stage, edit: Edit) -> None:
    stage.tap.to_client = edit
    await stage.begin()
    await stage.play(5)


def _like(wanted: Message, offers: list[Offer]) -> Action:
    return next(action for action in all_actions(offers) if wanted.items() <= action.items())


def _with_novelty(value: Any, key: str = "") -> Any:
    if isinstance(value, list):
        return [_with_novelty(item) for item in value]
    if not isinstance(value, dict) or key == "options":
        return value
    inner = {name: _with_novelty(item, name) for name, item in value.items()}
    # The keys of `cards`, like those of `options`, are data and not fields.
    return inner if key == "cards" else {**_NOVELTY, **inner}
