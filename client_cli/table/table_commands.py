"""All that a person may type at a table, other than moves and numbers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import get_args

from client_cli.choosing.typed import keywords, meanings
from client_cli.drawing.company import describe_rules
from client_cli.drawing.story import mover, steps, tell
from client_cli.failures import UserError, explain
from client_cli.table.invitation import show_player_link
from client_cli.table.questions import (
    ask_for_rematch,
    ask_what_is_due,
    begin_move,
    confirm,
    decline_rematch,
    save_replay,
)
from client_cli.table.reference import card_lines, help_lines, rules_by_topic
from client_cli.table.stay import Mode, Stay
from client_cli.words import fold, inert
from protocol.client_messages import BotLevel
from protocol.errors import Refused
from protocol.server_messages import Sitter
from protocol.text import MAX_CHAT, clean

_LEVELS: dict[str, BotLevel] = {level: level for level in get_args(BotLevel)}


@dataclass(frozen=True)
class TableCommand:
    run: Callable[[Stay, str], Awaitable[None] | None]  # given the rest of the line
    phases: tuple[str, ...] = ("lobby", "playing", "over")
    seated: bool = False  # whether it is for players only


def available(stay: Stay) -> list[str]:
    return [
        name
        for name, command in COMMANDS.items()
        if stay.phase in command.phases and (stay.seat or not command.seated)
        if name != "relink" or stay.setup.new_token
    ]


def arguments(stay: Stay, name: str) -> list[str]:
    """The words that may follow a command."""
    naming = stay.naming
    if name == "card":
        return [naming.card_word(id_) for id_ in naming.cards]
    if name == "rules":
        return [inert(title) for _, title in rules_by_topic(naming, stay.joined["topics"])][1:]
    if name == "bot" and stay.phase == "lobby":
        return [stay.words.phrases[f"level.{level}"] for level in _LEVELS]
    if name in ("bot", "free", "mute", "log", "relink"):
        return [inert(other) for seat, other in naming.names.items() if seat != naming.me]
    return ["qr"] if name in ("invite", "link") else []


def _help(stay: Stay, rest: str) -> None:
    stay.terminal.say(*help_lines(stay.words, available(stay), stay.terminal.width))


def _rules(stay: Stay, rest: str) -> None:
    words, rules = stay.words, rules_by_topic(stay.naming, stay.joined["topics"])
    titles = (words("word.typed", word=title) for title in arguments(stay, "rules"))
    more = words("help.more", topics=words.series(titles, "or"))
    if not rest:
        outline = next(iter(rules.values()))
        stay.terminal.say(*outline, describe_rules(words, stay.joined), more)
        book = stay.invite.at("").link + stay.joined["rulebook"].lstrip("/")
        stay.terminal.say(words("help.rulebook", link=book), verbatim=True)
    elif len(found := meanings(rest, {topic: topic for topic in rules})) == 1:
        stay.terminal.say(*rules[found[0]])
    else:
        raise UserError(more)


def _log(stay: Stay, rest: str) -> None:
    seat = _sitter_named(stay, rest, stay.roster["players"])["seat"] if rest else None
    wanted = [step for step in steps(stay.events) if seat in (None, mover(step))]
    told = list(tell(stay.naming, [event for step in wanted for event in step]))
    stay.terminal.say(*told or [stay.words("log.none")])


def _invite(stay: Stay, rest: str) -> None:
    stay.setup.invitation.show(stay.terminal, stay.invite, stay.setup.ca, fold(rest) == "qr")


def _link(stay: Stay, rest: str) -> None:
    words, qr = stay.words, fold(rest) == "qr"
    if token := stay.connection.token:
        stay.setup.invitation.show_seat(stay.terminal, stay.invite, token, qr)
    elif stay.player.profile:  # the key for an embedded server must stay on this device
        raise UserError(words("mistake.no_link"))
    else:
        show_player_link(stay.terminal, stay.player, qr)


def _relink(stay: Stay, rest: str) -> None:
    name = _sitter_named(stay, rest, _other_people(stay))["name"]

    async def relink() -> None:
        ask_what_is_due(stay)
        assert stay.setup.new_token
        # We look the seat up only now, since a deal may have renumbered it meanwhile.
        seat = _sitter_named(stay, name, _other_people(stay))["seat"]
        try:
            token = await stay.setup.new_token(stay.invite.code, seat)
        except Refused as problem:
            raise UserError(explain(stay.words, problem)) from None
        stay.setup.invitation.show_seat(stay.terminal, stay.invite, token, whose=name)

    confirm(stay, stay.words("ask.relink", name=name), relink)


async def _say(stay: Stay, rest: str) -> None:
    try:
        text = clean(" ".join(rest.split()))
    except ValueError:
        raise UserError(stay.words("mistake.chat")) from None
    if len(text) > MAX_CHAT:
        raise UserError(stay.words("mistake.long_chat", most=MAX_CHAT))
    await stay.send({"type": "chat", "text": text})


def _mute(stay: Stay, rest: str) -> None:
    """Someone with a player key is muted at every table of this server, and anyone else by name."""
    words, sitter = stay.words, _sitter_named(stay, rest, _others(stay))
    name, id_, was_muted = sitter["name"], sitter["player"], stay.is_muted(sitter)
    with stay.player.changing() as player:
        player.muted = [each for each in player.muted if each != id_]
        stay.muted_names[:] = [each for each in stay.muted_names if each != name]
        if not was_muted:
            (player.muted if id_ else stay.muted_names).append(id_ or name)
    stay.bookmark()
    if was_muted:
        stay.terminal.say(words("company.unmuted", name=name))
    else:
        stay.terminal.say(words("company.muted", name=name) + " " + words("advice.undo"))


async def _bot(stay: Stay, rest: str) -> None:
    if stay.phase == "playing":
        await stay.send({"type": "stand_in", "seat": _whom_to_replace(stay, rest)["seat"]})
        return
    levels = keywords(stay.words, "level", _LEVELS, rest) if rest else ["normal"]
    if len(levels) != 1:
        options = stay.words.series(arguments(stay, "bot"), "or")
        raise UserError(stay.words("mistake.not_offered", typed=rest, options=options))
    await stay.send({"type": "add_bot", "level": _LEVELS[levels[0]]})


def _whom_to_replace(stay: Stay, typed: str) -> Sitter:
    """Whom a bot should stand in for: the one named, or who must decide, or who alone is away."""
    people = [p for p in _others(stay) if not (p["bot"] or p["stand_in"] or p["resigned"])]
    likely = [each for each in people if each == stay.to_act]
    likely = likely or [each for each in people if not each["connected"]]
    if not (people and (typed or likely)):
        raise UserError(stay.words("mistake.nobody_away"))
    return likely[0] if len(likely) == 1 and not typed else _sitter_named(stay, typed, people)


async def _free(stay: Stay, rest: str) -> None:
    await stay.send({"type": "free_seat", "seat": _sitter_named(stay, rest, _others(stay))["seat"]})


def _back(stay: Stay, rest: str) -> None:
    if stay.unsent:
        stay.terminal.say(stay.words("link.taken_back"))
        begin_move(stay)
    elif stay.mode is Mode.SENDING:
        raise UserError(stay.words("mistake.sent"))
    elif stay.mode is Mode.PAUSED:
        return
    elif len(stay.trail) > 1 and stay.mode is Mode.CHOOSING:
        stay.trail.pop()
    ask_what_is_due(stay)


def _resign(stay: Stay, rest: str) -> None:
    confirm(stay, stay.words("ask.resign"), lambda: stay.request({"type": "resign"}))


async def _end(stay: Stay, rest: str) -> None:
    if stay.naming.me in stay.roster["ending"]:
        await stay.send({"type": "end_game", "agree": False})
    else:
        confirm(stay, stay.words("ask.end"), lambda: stay.request({"type": "end_game"}))


def _leave(stay: Stay, rest: str) -> None:
    confirm(stay, stay.words("ask.leave"), lambda: stay.request({"type": "leave"}))


def _others(stay: Stay) -> list[Sitter]:
    others = [each for each in stay.roster["players"] if each["seat"] != stay.naming.me]
    if not others:
        raise UserError(stay.words("mistake.alone"))
    return others


def _other_people(stay: Stay) -> list[Sitter]:
    if not (people := [each for each in _others(stay) if not each["bot"]]):
        raise UserError(stay.words("mistake.alone"))
    return people


def _sitter_named(stay: Stay, typed: str, among: Sequence[Sitter]) -> Sitter:
    # We match against every name, or `ann` would pick Anna when Ann is not in `among`.
    found = meanings(typed, {seat: [name] for seat, name in stay.naming.names.items()})
    for sitter in among:
        if found == [sitter["seat"]]:
            return sitter
    options = stay.words.series([sitter["name"] for sitter in among], "or")
    raise UserError(stay.words("mistake.whom", options=options))


_UNFINISHED = ("lobby", "playing")

COMMANDS = {
    "table": TableCommand(lambda stay, _: stay.terminal.say(*stay.board())),
    "log": TableCommand(_log, ("playing", "over")),
    "rules": TableCommand(_rules),
    "card": TableCommand(lambda stay, rest: stay.terminal.say(*card_lines(stay.naming, rest))),
    "say": TableCommand(_say, seated=True),
    "mute": TableCommand(_mute),
    "back": TableCommand(_back, seated=True),
    "invite": TableCommand(_invite),
    "link": TableCommand(_link, _UNFINISHED, seated=True),
    "relink": TableCommand(_relink, _UNFINISHED),
    "bot": TableCommand(_bot, _UNFINISHED, seated=True),
    "free": TableCommand(_free, ("lobby",), seated=True),
    "start": TableCommand(lambda stay, _: stay.send({"type": "start"}), ("lobby",), seated=True),
    "end": TableCommand(_end, ("playing",), seated=True),
    "resign": TableCommand(_resign, ("playing",), seated=True),
    "rematch": TableCommand(lambda stay, _: ask_for_rematch(stay), ("over",), seated=True),
    "decline": TableCommand(lambda stay, _: decline_rematch(stay), ("over",), seated=True),
    "save": TableCommand(lambda stay, _: save_replay(stay), ("over",)),
    "quit": TableCommand(lambda stay, _: stay.finish()),
    "leave": TableCommand(_leave, _UNFINISHED, seated=True),
    "help": TableCommand(_help),
}
