"""What a typed line means: a menu's entry, a move, a command, or the table's new address."""

from collections.abc import Awaitable
from contextlib import suppress

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import TURN_MOVES, is_hopeless, verb
from client_cli.choosing.obstacles import obstacle
from client_cli.choosing.typed import NotOffered, completions, follow, keywords, split
from client_cli.failures import UserError
from client_cli.invite import Invite
from client_cli.table.questions import choose, confirm
from client_cli.table.stay import MENU_MODES, Mode, Stay
from client_cli.table.table_commands import COMMANDS, arguments, available
from client_cli.terminal import TypedLine
from client_cli.words import fold
from protocol.cards import COLOURS
from protocol.words import LANGUAGES, phrases

MOVES = (*TURN_MOVES, "draw", "stop", "rekey")
# In piped input, these wait for a menu as any answer does. Other commands run at once.
_COMMANDS_THAT_ANSWER = ("back", "rematch", "decline", "save")


async def follow_keyboard(stay: Stay) -> None:
    """Act on each typed line, until the stay or the input ends."""
    terminal = stay.terminal
    terminal.complete = lambda before: _complete(stay, before)
    while stay.mode is not Mode.DONE:
        if terminal.scripted:
            await stay.until(Mode.WAITING, *MENU_MODES)
        if (line := await terminal.read()) is None:
            return
        if terminal.scripted and line.text:
            if _is_answer(stay, line.text):
                await stay.until(*MENU_MODES)
            line = TypedLine(line.text, stay.prompt)
        prompt = stay.prompt
        try:
            await _answer(stay, line)
        except UserError as mistake:
            terminal.echo(line)
            why = _why(stay, mistake.move) if isinstance(mistake, NotOffered) else None
            terminal.say(Text(" ").join(filter(None, [why, mistake.text])))
        if stay.prompt is prompt and stay.mode in MENU_MODES:
            terminal.ask(prompt)


def _is_answer(stay: Stay, text: str) -> bool:
    found = _meanings(stay, text.split()[0])
    is_command = len(found) == 1 and found[0] in COMMANDS and found[0] not in _COMMANDS_THAT_ANSWER
    return not (is_command or _pasted_invite(stay, text))


async def _answer(stay: Stay, line: TypedLine) -> None:
    typed = split(line.text)
    if not typed:
        if stay.mode is Mode.PAUSED and line.seen is stay.prompt:
            await _pick(stay, 1)
    elif invite := _pasted_invite(stay, line.text):
        # A new address would be sent our token, so we accept one only while the old one is down.
        if stay.offline_since is None:
            raise UserError(stay.words("mistake.connected"))
        stay.finish(invite)
    elif typed[0].isdecimal() and len(typed[0]) < 9:
        _require_current_menu(stay, line)
        if len(typed) > 1:
            raise UserError(stay.words("mistake.one_number"))
        await _pick(stay, int(typed[0]))
    elif number := stay.prompt.named(line.text):
        _require_current_menu(stay, line)
        await _pick(stay, number)
    elif (continued := _answer_within_move(stay, typed)) is not None:
        _require_current_menu(stay, line)
        await _choose_typed(stay, continued.onward())
    elif (name := _meaning(stay, typed)) in available(stay):
        if name not in ("say", "back"):
            stay.terminal.echo(line)
        await _await_if_needed(COMMANDS[name].run(stay, "".join(line.text.split(maxsplit=1)[1:])))
    else:
        if name not in COMMANDS:
            _require_current_menu(stay, line)
        await _move(stay, name, typed[1:])


async def _await_if_needed(doing: Awaitable[None] | None) -> None:
    if doing is not None:
        await doing


def _pasted_invite(stay: Stay, text: str) -> Invite | None:
    """This table's invite, if that is all that the line is."""
    with suppress(ValueError):
        invite = Invite.parse(text)
        if invite.code == stay.connection.invite.code and not _meanings(stay, text.split()[0]):
            return invite
    return None


async def _move(stay: Stay, kind: str, rest: list[str]) -> None:
    if kind not in _offered(stay):
        raise _not_now(stay, kind)
    root = _start_of_move(stay, kind)
    choice = follow(stay.naming, root, rest).onward() if rest else root.opened()
    if choice.field == "pay" and rest:
        choice = choice.pick(choice.values[0])  # the cheapest way
    del stay.trail[1:]
    await _choose_typed(stay, choice)


async def _choose_typed(stay: Stay, choice: Choice) -> None:
    """Ask before a typed guess that is known to be wrong: only a menu would have marked it."""
    if stay.game and is_hopeless(stay.game, choice) and not stay.terminal.scripted:
        confirm(stay, stay.words("ask.hopeless"), lambda: choose(stay, choice))
    else:
        await choose(stay, choice)


def _not_now(stay: Stay, kind: str) -> UserError:
    words, game = stay.words, stay.game
    name = words.phrases.get(f"verb.{kind}", kind)
    if stay.seat is None and kind in COMMANDS and COMMANDS[kind].seated:
        return UserError(words("mistake.watching", typed=name))
    if stay.trail and game and game["view"]["theft"]:
        return UserError(words("mistake.answer_first"))
    why = _why(stay, {"kind": kind}) or words("mistake.not_now", typed=name)
    return UserError(Text(" ").join([why, words("mistake.options", options=_options(stay))]))


def _why(stay: Stay, move: dict[str, object]) -> Text:
    game = stay.game
    return obstacle(stay.naming, game["view"], move) if game and game["offers"] else Text()


async def _pick(stay: Stay, number: int) -> None:
    if number == 1 and stay.terminal.scripted:  # so that a script of nothing but 1s can play
        number = min(stay.picks)
    if number == 0 and stay.trail and stay.mode is Mode.CHOOSING:
        await _await_if_needed(COMMANDS["back"].run(stay, ""))
    elif number in stay.picks:
        await _await_if_needed(stay.picks[number]())
    else:
        at_turn = stay.mode is Mode.CHOOSING and stay.trail and stay.trail[-1].field == "kind"
        kind = dict(enumerate(TURN_MOVES, 1)).get(number) if at_turn else None
        why = _why(stay, {"kind": kind}) if kind else None
        raise UserError(Text(" ").join(filter(None, [why, stay.prompt.wrong_number(stay.words)])))


def _require_current_menu(stay: Stay, line: TypedLine) -> None:
    if stay.mode not in MENU_MODES:
        raise UserError(stay.words("mistake.no_question" if stay.seat else "mistake.no_move"))
    if line.seen is not stay.prompt:
        raise UserError(stay.words("mistake.typed_ahead"))


def _answer_within_move(stay: Stay, typed: list[str]) -> Choice | None:
    """The line as the answer to a question within a move. None if it is a command instead."""
    trail = stay.trail
    if not trail or trail[-1].field == "kind" or _meanings(stay, typed[0], in_full=True):
        return None
    try:
        return follow(stay.naming, trail[-1], typed)
    except UserError:
        if _meanings(stay, typed[0]):
            return None
        raise


def _meanings(stay: Stay, word: str, in_full: bool = False) -> list[str]:
    """The moves and commands that a line's first word may mean."""
    names = [*dict.fromkeys([*MOVES, *_offered(stay)]), *COMMANDS]
    for language in (stay.words.language, *LANGUAGES):
        known = phrases(language)
        spelt = {n: f"{known.get(f'verb.{n}', n)} {known.get(f'synonym.{n}', '')}" for n in names}
        if found := [name for name in names if fold(word) in map(fold, spelt[name].split())]:
            return found
    found = [] if in_full else keywords(stay.words, "verb", names, word)
    # We leave out what cannot be done now, unless `s ring` would then become `say ring`.
    usable = [name for name in found if name in _offered(stay) or name in available(stay)]
    moves = [name for name in found if name not in COMMANDS]
    if moves and stay.phase == "playing" and not set(moves) & set(usable):
        return moves + usable
    return usable or found


def _meaning(stay: Stay, typed: list[str]) -> str:
    found, words = _meanings(stay, typed[0]), stay.words
    if not found:
        raise UserError(words("mistake.unknown", typed=typed[0], options=_options(stay)))
    if set(found) == {"upgrade", "train"} and typed[1:]:  # the synonym `raise` means both
        named = next(
            (w for w in typed[1:] if w.isdecimal() or keywords(words, "colour", COLOURS, w)), "1"
        )
        return "upgrade" if named.isdecimal() else "train"
    if len(found) > 1:
        options = words.series((verb(stay.naming, name) for name in found), "or")
        raise UserError(words("mistake.ambiguous", typed=typed[0], options=options))
    return found[0]


def _offered(stay: Stay) -> list[str]:
    offers = stay.game["offers"] if stay.game and stay.trail else []
    return list(dict.fromkeys(offer["kind"] for offer in offers))


def _start_of_move(stay: Stay, kind: str) -> Choice:
    return Choice(stay.trail[0].candidates).pick(kind)


def _options(stay: Stay) -> Text:
    names = [*_offered(stay), "help"] if stay.trail else available(stay)
    return stay.words.series((verb(stay.naming, name) for name in names), "or")


def _complete(stay: Stay, before: str) -> list[str]:
    naming, typed, trail = stay.naming, split(before), stay.trail
    within = trail[-1] if trail and trail[-1].field != "kind" else None
    if not typed:
        names = [*_offered(stay), *available(stay)]
        verbs = [stay.words.phrases.get(f"verb.{name}", name) for name in names]
        return completions(naming, within) if within else [v for v in verbs if v.isprintable()]
    found = _meanings(stay, typed[0])
    if len(found) == 1 and found[0] in COMMANDS:
        return [] if typed[1:] else arguments(stay, found[0])
    if len(found) == 1 and found[0] in _offered(stay):
        within, typed = _start_of_move(stay, found[0]), typed[1:]
    if within is None:
        return []
    # A half-typed combination does not parse, so we drop words from the end until the line does.
    for end in range(len(typed), -1, -1):
        with suppress(UserError):
            choice = follow(naming, within, typed[:end])
            whole = end == len(typed) or choice.field == "cubes"
            return completions(naming, choice) if whole else []
    return []
