"""All that a person may type at a table, other than moves and numbers."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import get_args

from client_cli.choosing.typed import Mistake, keywords, meanings
from client_cli.table.reference import TOPICS, card_lines, help_lines, rules_lines
from client_cli.table.sitting import AWAITED, Sitting
from client_cli.terminal import Prompt
from client_cli.words import inert
from protocol.client_messages import BotLevel
from protocol.server_messages import Sitter
from protocol.text import MAX_CHAT, clean

_LEVELS: dict[str, BotLevel] = {level: level for level in get_args(BotLevel)}


@dataclass(frozen=True)
class Request:
    run: Callable[[Sitting, str], Awaitable[None]]
    phases: tuple[str, ...] = ("lobby", "playing", "over")
    seated: bool = False  # spectators cannot


def available(sitting: Sitting) -> list[str]:
    return [
        name
        for name, request in REQUESTS.items()
        if sitting.phase in request.phases and (sitting.scene.me is not None or not request.seated)
    ]


def arguments(sitting: Sitting, name: str) -> list[str]:
    """The words that may follow a request."""
    phrases, scene = sitting.words.phrases, sitting.scene
    if name == "card":
        return [scene.card_name(id_).lower().replace(" ", "-") for id_ in scene.cards]
    if name == "rules":
        return [phrases[f"topic.{topic}"] for topic in TOPICS]
    if name == "bot" and sitting.phase == "lobby":
        return [phrases[f"level.{level}"] for level in _LEVELS]
    if name in ("bot", "free"):
        return [inert(other) for seat, other in scene.names.items() if seat != scene.me]
    return []


async def _help(sitting: Sitting, rest: str) -> None:
    sitting.terminal.say(*help_lines(sitting.words, available(sitting), sitting.terminal.width))


async def _rules(sitting: Sitting, rest: str) -> None:
    sitting.terminal.say(*rules_lines(sitting.words, rest))


async def _card(sitting: Sitting, rest: str) -> None:
    sitting.terminal.say(*card_lines(sitting.scene, rest))


async def _table(sitting: Sitting, rest: str) -> None:
    sitting.terminal.say(*sitting.narrator.board())


async def _invite(sitting: Sitting, rest: str) -> None:
    sitting.narrator.invitation()


async def _say(sitting: Sitting, rest: str) -> None:
    try:
        text = clean(" ".join(rest.split()))
    except ValueError:
        raise Mistake(sitting.words("mistake.chat")) from None
    if len(text) > MAX_CHAT:
        raise Mistake(sitting.words("mistake.long_chat", most=MAX_CHAT))
    await sitting.send({"type": "chat", "text": text})


async def _bot(sitting: Sitting, rest: str) -> None:
    words = sitting.words
    if sitting.phase == "playing":
        players = sitting.narrator.roster["players"]
        away = [p for p in players if not p["connected"] and not p["stand_in"]]
        if not away:
            raise Mistake(words("mistake.nobody_away"))
        seat = away[0]["seat"] if len(away) == 1 and not rest else _whom(sitting, rest, away)
        await sitting.send({"type": "stand_in", "seat": seat})
        return
    levels = keywords(words, "level", _LEVELS, rest) if rest else ["normal"]
    if len(levels) != 1:
        options = words.series(arguments(sitting, "bot"), "or")
        raise Mistake(words("mistake.not_offered", typed=rest, options=options))
    await sitting.send({"type": "add_bot", "level": _LEVELS[levels[0]]})


async def _free(sitting: Sitting, rest: str) -> None:
    others = [p for p in sitting.narrator.roster["players"] if p["seat"] != sitting.scene.me]
    if not others:
        raise Mistake(sitting.words("mistake.alone"))
    await sitting.send({"type": "free_seat", "seat": _whom(sitting, rest, others)})


async def _start(sitting: Sitting, rest: str) -> None:
    await sitting.send({"type": "start"})


async def _rematch(sitting: Sitting, rest: str) -> None:
    await sitting.ask_for_rematch()


async def _save(sitting: Sitting, rest: str) -> None:
    await sitting.ask_for_replay()


async def _back(sitting: Sitting, rest: str) -> None:
    if len(sitting.trail) > 1:
        sitting.trail.pop()
    sitting.ask_again()


async def _quit(sitting: Sitting, rest: str) -> None:
    sitting.ended.set()


async def _leave(sitting: Sitting, rest: str) -> None:
    async def for_good() -> None:
        sitting.await_answer()
        await sitting.connection.send({"type": "leave", "id": AWAITED})

    words = sitting.words
    entries = [words("parting.stay"), words("parting.for_good")]
    sitting.ask(Prompt(words("ask.leave"), entries, by_word=True), [sitting.ask_again, for_good])


def _whom(sitting: Sitting, typed: str, among: list[Sitter]) -> int:
    found = meanings(typed, {seat: [name] for seat, name in sitting.scene.names.items()})
    if len(found) != 1 or all(sitter["seat"] != found[0] for sitter in among):
        options = sitting.words.series([sitter["name"] for sitter in among], "or")
        raise Mistake(sitting.words("mistake.whom", options=options))
    return found[0]


REQUESTS = {
    "table": Request(_table),
    "rules": Request(_rules),
    "card": Request(_card),
    "say": Request(_say, seated=True),
    "back": Request(_back, ("playing",), seated=True),
    "invite": Request(_invite),
    "bot": Request(_bot, ("lobby", "playing"), seated=True),
    "free": Request(_free, ("lobby",), seated=True),
    "start": Request(_start, ("lobby",), seated=True),
    "rematch": Request(_rematch, ("over",), seated=True),
    "save": Request(_save, ("over",)),
    "quit": Request(_quit),
    "leave": Request(_leave, ("lobby", "playing"), seated=True),
    "help": Request(_help),
}
