"""What a typed line means: a menu's entry, a move, a command, or the table's new address."""

from collections.abc import Awaitable
from contextlib import suppress

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import TURN_MOVES, verb
from client_cli.choosing.obstacles import obstacle
from client_cli.choosing.typed import NotOffered, completions, follow, keywords, split
from client_cli.failures import UserError
from client_cli.invite import Invite
from client_cli.table.client_state import MENU_MODES, SETTLED_MODES, Mode
from client_cli.table.controller import TableController
from client_cli.table.table_commands import COMMANDS, arguments, available
from client_cli.terminal import TypedLine
from client_cli.words import fold
from protocol.cards import COLOURS
from protocol.words import LANGUAGES, phrases

MOVES = (*TURN_MOVES, "draw", "stop", "rekey")
# In a script, these wait for a menu like any answer. Other commands are followed at once.
_ANSWERS = ("back", "rematch", "save")


async def follow_keyboard(table: TableController) -> None:
    """Until the end of input."""
    terminal, state = table.terminal, table.state
    terminal.complete = lambda before: _complete(table, before)
    while state.mode is not Mode.DONE:
        if terminal.scripted:
            await state.until(*SETTLED_MODES)
        if (line := await terminal.read()) is None:
            return
        if terminal.scripted and line.text:
            if _is_answer(table, line.text):
                await state.until(*MENU_MODES)
            line = TypedLine(line.text, state.prompt)
        prompt = state.prompt
        try:
            await _answer(table, line)
        except UserError as mistake:
            terminal.echo(line)
            why = _why(table, mistake.move) if isinstance(mistake, NotOffered) else None
            terminal.say(Text(" ").join(filter(None, [why, mistake.text])))
        if state.prompt is prompt and state.mode in MENU_MODES:
            terminal.ask(prompt)


def _is_answer(table: TableController, text: str) -> bool:
    found = _meanings(table, text.split()[0])
    is_command = len(found) == 1 and found[0] in COMMANDS and found[0] not in _ANSWERS
    return not (is_command or _pasted_invite(table, text))


async def _answer(table: TableController, line: TypedLine) -> None:
    state, typed = table.state, split(line.text)
    if not typed:
        if state.mode is Mode.PAUSED and line.seen is state.prompt:
            await _pick(table, 1)
    elif invite := _pasted_invite(table, line.text):
        # Going there sends our token, so not while the address that we trust still works.
        if state.offline_since is None:
            raise UserError(table.words("mistake.connected"))
        table.finish(invite)
    elif typed[0].isdecimal() and len(typed[0]) < 9:
        _require_seen(table, line)
        if len(typed) > 1:
            raise UserError(table.words("mistake.one_number"))
        await _pick(table, int(typed[0]))
    elif number := state.prompt.named(line.text):
        _require_seen(table, line)
        await _pick(table, number)
    elif (continued := _continue(table, typed)) is not None:
        _require_seen(table, line)
        await table.choose(continued.onward())
    elif (name := _meaning(table, typed)) in available(table):
        if name not in ("say", "back"):
            table.terminal.echo(line)
        await _done(COMMANDS[name].run(table, "".join(line.text.split(maxsplit=1)[1:])))
    else:
        if name not in COMMANDS:
            _require_seen(table, line)
        await _move(table, name, typed[1:])


async def _done(doing: Awaitable[None] | None) -> None:
    if doing is not None:
        await doing


def _pasted_invite(table: TableController, text: str) -> Invite | None:
    """This table's invite, if that is all that the line is."""
    with suppress(ValueError):
        invite = Invite.parse(text)
        if invite.code == table.connection.invite.code and not _meanings(table, text.split()[0]):
            return invite
    return None


async def _move(table: TableController, kind: str, rest: list[str]) -> None:
    if kind not in _offered(table):
        raise _not_now(table, kind)
    root = _root(table, kind)
    choice = follow(table.naming, root, rest).onward() if rest else root.opened()
    if choice.field == "pay" and rest:
        choice = choice.pick(choice.values[0])  # the cheapest way
    del table.state.trail[1:]
    await table.choose(choice)


def _not_now(table: TableController, kind: str) -> UserError:
    words, game = table.words, table.state.game
    name = words.phrases.get(f"verb.{kind}", kind)
    if table.seat is None and kind in COMMANDS and COMMANDS[kind].seated:
        return UserError(words("mistake.watching", typed=name))
    if table.state.trail and game and game["view"]["theft"]:
        return UserError(words("mistake.answer_first"))
    why = _why(table, {"kind": kind}) or words("mistake.not_now", typed=name)
    return UserError(Text(" ").join([why, words("mistake.options", options=_options(table))]))


def _why(table: TableController, move: dict[str, object]) -> Text:
    game = table.state.game
    return obstacle(table.naming, game["view"], move) if game and game["offers"] else Text()


async def _pick(table: TableController, number: int) -> None:
    state = table.state
    if number == 1 and table.terminal.scripted:  # so that a script of nothing but 1s can play
        number = min(state.picks)
    if number == 0 and state.trail:
        await _done(COMMANDS["back"].run(table, ""))
    elif number in state.picks:
        await _done(state.picks[number]())
    else:
        at_turn = state.mode is Mode.CHOOSING and state.trail and state.trail[-1].field == "kind"
        kind = dict(enumerate(TURN_MOVES, 1)).get(number) if at_turn else None
        why = _why(table, {"kind": kind}) if kind else None
        raise UserError(Text(" ").join(filter(None, [why, state.prompt.wrong_number(table.words)])))


def _require_seen(table: TableController, line: TypedLine) -> None:
    if table.state.mode not in MENU_MODES:
        raise UserError(table.words("mistake.no_question" if table.seat else "mistake.no_move"))
    if line.seen is not table.state.prompt:
        raise UserError(table.words("mistake.typed_ahead"))


def _continue(table: TableController, typed: list[str]) -> Choice | None:
    """The line as the answer to a question within a move. None if it is a command instead."""
    trail = table.state.trail
    if not trail or trail[-1].field == "kind" or _meanings(table, typed[0], in_full=True):
        return None
    try:
        return follow(table.naming, trail[-1], typed)
    except UserError:
        if _meanings(table, typed[0]):
            return None
        raise


def _meanings(table: TableController, word: str, in_full: bool = False) -> list[str]:
    """The moves and commands that a line's first word may mean."""
    names = [*dict.fromkeys([*MOVES, *_offered(table)]), *COMMANDS]
    for language in (table.words.language, *LANGUAGES):
        known = phrases(language)
        spelt = {n: f"{known.get(f'verb.{n}', n)} {known.get(f'synonym.{n}', '')}" for n in names}
        if found := [name for name in names if fold(word) in map(fold, spelt[name].split())]:
            return found
    found = [] if in_full else keywords(table.words, "verb", names, word)
    # What cannot be done now does not count, unless that would turn a move into chat or `quit`.
    usable = [name for name in found if name in _offered(table) or name in available(table)]
    moves = [name for name in found if name not in COMMANDS]
    if moves and table.state.phase == "playing" and not set(moves) & set(usable):
        return moves + usable
    return usable or found


def _meaning(table: TableController, typed: list[str]) -> str:
    found, words = _meanings(table, typed[0]), table.words
    if not found:
        raise UserError(words("mistake.unknown", typed=typed[0], options=_options(table)))
    if set(found) == {"upgrade", "train"} and typed[1:]:  # the draft has one verb for both
        named = next(
            (w for w in typed[1:] if w.isdecimal() or keywords(words, "colour", COLOURS, w)), "1"
        )
        return "upgrade" if named.isdecimal() else "train"
    if len(found) > 1:
        options = words.series((verb(table.naming, name) for name in found), "or")
        raise UserError(words("mistake.ambiguous", typed=typed[0], options=options))
    return found[0]


def _offered(table: TableController) -> list[str]:
    actions = table.state.trail[0].actions if table.state.trail else []
    return list(dict.fromkeys(action["kind"] for action in actions))


def _root(table: TableController, kind: str) -> Choice:
    return Choice(table.state.trail[0].actions, table.naming.cards).pick(kind)


def _options(table: TableController) -> Text:
    names = [*_offered(table), "help"] if table.state.trail else available(table)
    return table.words.series((verb(table.naming, name) for name in names), "or")


def _complete(table: TableController, before: str) -> list[str]:
    naming, typed, trail = table.naming, split(before), table.state.trail
    within = trail[-1] if trail and trail[-1].field != "kind" else None
    if not typed:
        names = [*_offered(table), *available(table)]
        verbs = [table.words.phrases.get(f"verb.{name}", name) for name in names]
        return completions(naming, within) if within else [v for v in verbs if v.isprintable()]
    found = _meanings(table, typed[0])
    if len(found) == 1 and found[0] in COMMANDS:
        return [] if typed[1:] else arguments(table, found[0])
    if len(found) == 1 and found[0] in _offered(table):
        within, typed = _root(table, found[0]), typed[1:]
    if within is None:
        return []
    # Cubes are read all at once, so while they are being typed the last few words do not parse.
    for end in range(len(typed), -1, -1):
        with suppress(UserError):
            choice = follow(naming, within, typed[:end])
            whole = end == len(typed) or choice.field == "cubes"
            return completions(naming, choice) if whole else []
    return []
