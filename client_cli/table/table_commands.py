"""All that a person may type at a table, other than moves and numbers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import get_args

from client_cli.choosing.typed import keywords, meanings
from client_cli.failures import UserError
from client_cli.table.client_state import Mode
from client_cli.table.controller import AWAITED, TableController
from client_cli.table.reference import TOPICS, card_lines, help_lines, rules_lines
from client_cli.terminal import Prompt
from client_cli.words import fold, inert
from protocol.client_messages import BotLevel
from protocol.server_messages import Sitter
from protocol.text import MAX_CHAT, clean

_LEVELS: dict[str, BotLevel] = {level: level for level in get_args(BotLevel)}


@dataclass(frozen=True)
class TableCommand:
    run: Callable[[TableController, str], Awaitable[None] | None]  # given the rest of the line
    phases: tuple[str, ...] = ("lobby", "playing", "over")
    seated: bool = False  # spectators cannot


def available(table: TableController) -> list[str]:
    return [
        name
        for name, command in COMMANDS.items()
        if table.state.phase in command.phases and (table.seat or not command.seated)
    ]


def arguments(table: TableController, name: str) -> list[str]:
    """The words that may follow a command."""
    phrases, naming = table.words.phrases, table.naming
    if name == "card":
        return [naming.card_word(id_) for id_ in naming.cards]
    if name == "rules":
        return [phrases[f"topic.{topic}"] for topic in TOPICS]
    if name == "bot" and table.state.phase == "lobby":
        return [phrases[f"level.{level}"] for level in _LEVELS]
    if name in ("bot", "free", "mute", "log"):
        return [inert(other) for seat, other in naming.names.items() if seat != naming.me]
    return ["qr"] if name in ("invite", "link") else []


def _help(table: TableController, rest: str) -> None:
    table.terminal.say(*help_lines(table.words, available(table), table.terminal.width))


def _rules(table: TableController, rest: str) -> None:
    game, for_new_games = table.state.game, 2 if table.server_has("rules") else 1
    rules = game["view"].get("rules", 1) if game else for_new_games
    table.terminal.say(*rules_lines(table.words, rest, rules))


def _card(table: TableController, rest: str) -> None:
    table.terminal.say(*card_lines(table.naming, rest))


def _table(table: TableController, rest: str) -> None:
    table.terminal.say(*table.narrator.board())


def _log(table: TableController, rest: str) -> None:
    seat = _whom(table, rest, table.state.roster["players"])["seat"] if rest else None
    table.terminal.say(*table.narrator.log(seat))


def _invite(table: TableController, rest: str) -> None:
    table.setup.invitation.show(table.terminal, table.invite, table.setup.ca, fold(rest) == "qr")


def _link(table: TableController, rest: str) -> None:
    token = table.connection.token or ""
    table.setup.invitation.show_seat(table.terminal, table.invite, token, fold(rest) == "qr")


async def _say(table: TableController, rest: str) -> None:
    try:
        text = clean(" ".join(rest.split()))
    except ValueError:
        raise UserError(table.words("mistake.chat")) from None
    if len(text) > MAX_CHAT:
        raise UserError(table.words("mistake.long_chat", most=MAX_CHAT))
    await table.send({"type": "chat", "text": text})


def _mute(table: TableController, rest: str) -> None:
    name, muted = _whom(table, rest, _others(table))["name"], table.setup.chat.muted
    if name in muted:
        muted.remove(name)
        table.terminal.say(table.words("company.unmuted", name=name))
    else:
        muted.append(name)
        table.terminal.say(
            table.words("company.muted", name=name) + " " + table.words("advice.unmute")
        )
    table.bookmark()


async def _bot(table: TableController, rest: str) -> None:
    if table.state.phase == "playing":
        await table.send({"type": "stand_in", "seat": _holding_up(table, rest)["seat"]})
        return
    levels = keywords(table.words, "level", _LEVELS, rest) if rest else ["normal"]
    if len(levels) != 1:
        options = table.words.series(arguments(table, "bot"), "or")
        raise UserError(table.words("mistake.not_offered", typed=rest, options=options))
    await table.send({"type": "add_bot", "level": _LEVELS[levels[0]]})


def _holding_up(table: TableController, typed: str) -> Sitter:
    """The one who is named; or else the one who must decide, or the only one who is away."""
    people = [each for each in _others(table) if not (each["bot"] or each["stand_in"])]
    likely = [each for each in people if each == table.state.to_act]
    likely = likely or [each for each in people if not each["connected"]]
    if not (people and (typed or likely)):
        raise UserError(table.words("mistake.nobody_away"))
    return likely[0] if len(likely) == 1 and not typed else _whom(table, typed, people)


async def _free(table: TableController, rest: str) -> None:
    await table.send({"type": "free_seat", "seat": _whom(table, rest, _others(table))["seat"]})


async def _start(table: TableController, rest: str) -> None:
    await table.send({"type": "start"})


def _back(table: TableController, rest: str) -> None:
    if len(table.state.trail) > 1:
        table.state.trail.pop()
    table.ask_again()


def _leave(table: TableController, rest: str) -> None:
    async def for_good() -> None:
        table.await_answer()
        await table.connection.send({"type": "leave", "id": AWAITED})

    words = table.words
    entries = {1: words("parting.stay"), 2: words("parting.for_good")}
    prompt = Prompt(words("ask.leave"), entries, by_word=True)
    table.ask(prompt, Mode.CHOOSING, {1: table.ask_again, 2: for_good})


def _others(table: TableController) -> list[Sitter]:
    others = [each for each in table.state.roster["players"] if each["seat"] != table.naming.me]
    if not others:
        raise UserError(table.words("mistake.alone"))
    return others


def _whom(table: TableController, typed: str, among: Sequence[Sitter]) -> Sitter:
    # Among all the names, so that one which cannot be meant never stands for a longer one.
    found = meanings(typed, {seat: [name] for seat, name in table.naming.names.items()})
    for sitter in among:
        if found == [sitter["seat"]]:
            return sitter
    options = table.words.series([sitter["name"] for sitter in among], "or")
    raise UserError(table.words("mistake.whom", options=options))


COMMANDS = {
    "table": TableCommand(_table),
    "log": TableCommand(_log, ("playing", "over")),
    "rules": TableCommand(_rules),
    "card": TableCommand(_card),
    "say": TableCommand(_say, seated=True),
    "mute": TableCommand(_mute),
    "back": TableCommand(_back, ("playing",), seated=True),
    "invite": TableCommand(_invite),
    "link": TableCommand(_link, ("lobby", "playing"), seated=True),
    "bot": TableCommand(_bot, ("lobby", "playing"), seated=True),
    "free": TableCommand(_free, ("lobby",), seated=True),
    "start": TableCommand(_start, ("lobby",), seated=True),
    "rematch": TableCommand(lambda table, _: table.ask_for_rematch(), ("over",), seated=True),
    "save": TableCommand(lambda table, _: table.save_replay(), ("over",)),
    "quit": TableCommand(lambda table, _: table.finish()),
    "leave": TableCommand(_leave, ("lobby", "playing"), seated=True),
    "help": TableCommand(_help),
}
