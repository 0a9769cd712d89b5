"""What a typed line means: a menu's entry, a move, or a request."""

from contextlib import suppress

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import verb
from client_cli.choosing.typed import Mistake, completions, follow, keywords, meanings, split
from client_cli.table.reference import MOVES
from client_cli.table.requests import REQUESTS, arguments, available
from client_cli.table.sitting import Sitting
from client_cli.table.trouble import trusting_the_server
from client_cli.terminal import Line
from client_cli.words import fold
from protocol.words import LANGUAGES, phrases

# In a script, these wait for a menu like any answer. Other requests are followed at once.
_ANSWERS = ("back", "rematch", "save")
_SYNONYMS = {
    "?": "help",
    "cards": "card",
    "carte": "card",
    "chat": "say",
    "exit": "quit",
    "steal": "rob",
}


async def answer_lines(sitting: Sitting) -> None:
    """Until the end of input."""
    terminal = sitting.terminal
    terminal.complete = lambda before: _complete(sitting, before)
    while True:
        if terminal.scripted:
            await sitting.settled.wait()
        if (line := await terminal.read()) is None:
            return
        if terminal.scripted and line.text:
            while _is_answer(sitting, line.text) and not sitting.asked.is_set():
                await sitting.asked.wait()
            line = Line(line.text, sitting.prompt)
        prompt = sitting.prompt
        try:
            with trusting_the_server():
                await _answer(sitting, line)
        except Mistake as mistake:
            terminal.echo(line)
            terminal.say(mistake.text)
        if sitting.ended.is_set():
            return
        if sitting.prompt is prompt and prompt.entries:
            terminal.ask(prompt)


def _is_answer(sitting: Sitting, text: str) -> bool:
    found = _commands(sitting, text.split()[0])
    return len(found) != 1 or found[0] not in REQUESTS or found[0] in _ANSWERS


async def _answer(sitting: Sitting, line: Line) -> None:
    typed = split(line.text)
    if not typed:
        if sitting.turning_page and line.seen is sitting.prompt:
            await _pick(sitting, 1)
    elif typed[0].isdecimal() and len(typed[0]) < 9:
        _require_seen(sitting, line)
        if len(typed) > 1:
            raise Mistake(sitting.words("mistake.one_number"))
        await _pick(sitting, int(typed[0]))
    elif number := _named_entry(sitting, typed):
        _require_seen(sitting, line)
        await _pick(sitting, number)
    elif (continued := _continue(sitting, typed)) is not None:
        _require_seen(sitting, line)
        await sitting.choose(continued.onward())
    elif (name := _command(sitting, typed[0])) in available(sitting):
        if name not in ("say", "back"):
            sitting.terminal.echo(line)
        await REQUESTS[name].run(sitting, "".join(line.text.split(maxsplit=1)[1:]))
    else:
        if name not in REQUESTS:
            _require_seen(sitting, line)
        await _move(sitting, name, typed)


async def _move(sitting: Sitting, kind: str, typed: list[str]) -> None:
    if kind not in _offered(sitting):
        words = sitting.words
        name, state = words.phrases.get(f"verb.{kind}", kind), sitting.narrator.state
        said = [words("mistake.not_now", typed=name, options=_options(sitting))]
        if sitting.scene.me is None and kind in REQUESTS and REQUESTS[kind].seated:
            said = [words("mistake.watching", typed=name)]
        elif sitting.trail and state and state["view"]["theft"]:
            said = [words("mistake.answer_first")]
        elif f"needs.{kind}" in words.phrases and sitting.trail:
            said.append(words(f"needs.{kind}"))
        raise Mistake(Text(" ").join(said))
    choice = follow(sitting.scene, _root(sitting, kind), typed[1:]).onward()
    if choice.field == "pay" and typed[1:]:
        choice = choice.pick(choice.values[0])  # the cheapest way
    del sitting.trail[1:]
    await sitting.choose(choice)


async def _pick(sitting: Sitting, number: int) -> None:
    if number == 0 and sitting.trail:
        await REQUESTS["back"].run(sitting, "")
    elif not 1 <= number <= len(sitting.picks):
        raise Mistake(sitting.words("mistake.number", n=len(sitting.prompt.entries)))
    elif (doing := sitting.picks[number - 1]()) is not None:
        await doing


def _named_entry(sitting: Sitting, typed: list[str]) -> int | None:
    """The number of `yes` or `no`."""
    if not sitting.prompt.by_word or len(typed) > 1:
        return None
    entries = enumerate(sitting.prompt.entries, 1)
    found = meanings(typed[0], {number: split(entry.plain)[:1] for number, entry in entries})
    return found[0] if len(found) == 1 else None


def _require_seen(sitting: Sitting, line: Line) -> None:
    if not sitting.picks:
        watching = sitting.scene.me is None
        raise Mistake(sitting.words("mistake.no_move" if watching else "mistake.no_question"))
    if line.seen is not sitting.prompt:
        raise Mistake(sitting.words("mistake.typed_ahead"))


def _continue(sitting: Sitting, typed: list[str]) -> Choice | None:
    """The line as the answer to a question within a move. None if it is a command instead."""
    if not sitting.trail or sitting.trail[-1].field == "kind" or _commands(sitting, typed[0], True):
        return None
    try:
        return follow(sitting.scene, sitting.trail[-1], typed)
    except Mistake:
        if _commands(sitting, typed[0]):
            return None
        raise


def _commands(sitting: Sitting, word: str, in_full: bool = False) -> list[str]:
    """The moves and requests that a line's first word may mean."""
    word = _SYNONYMS.get(word.lower(), word)
    names = [*dict.fromkeys([*MOVES, *_offered(sitting)]), *REQUESTS]
    for language in (sitting.words.language, *LANGUAGES):
        for name in names:
            if fold(word) == fold(phrases(language).get(f"verb.{name}", name)):
                return [name]
    found = [] if in_full else keywords(sitting.words, "verb", names, word)
    # What cannot be done now does not count, unless that would turn a move into chat or `quit`.
    usable = [name for name in found if name in _offered(sitting) or name in available(sitting)]
    moves = [name for name in found if name not in REQUESTS]
    if moves and sitting.phase == "playing" and not set(moves) & set(usable):
        return moves + usable
    return usable or found


def _command(sitting: Sitting, word: str) -> str:
    found, words = _commands(sitting, word), sitting.words
    if not found:
        raise Mistake(words("mistake.unknown", typed=word, options=_options(sitting)))
    if len(found) > 1:
        options = words.series((verb(sitting.scene, name) for name in found), "or")
        raise Mistake(words("mistake.ambiguous", typed=word, options=options))
    return found[0]


def _offered(sitting: Sitting) -> list[str]:
    actions = sitting.trail[0].actions if sitting.trail else []
    return list(dict.fromkeys(action["kind"] for action in actions))


def _root(sitting: Sitting, kind: str) -> Choice:
    return Choice(sitting.trail[0].actions).pick(kind)


def _options(sitting: Sitting) -> Text:
    names = [*_offered(sitting), "help"] if sitting.trail else available(sitting)
    return sitting.words.series((verb(sitting.scene, name) for name in names), "or")


def _complete(sitting: Sitting, before: str) -> list[str]:
    scene, typed = sitting.scene, split(before)
    within = sitting.trail[-1] if sitting.trail and sitting.trail[-1].field != "kind" else None
    if not typed:
        names = [*_offered(sitting), *available(sitting)]
        commands = [sitting.words.phrases.get(f"verb.{name}", name) for name in names]
        return completions(scene, within) if within else [c for c in commands if c.isprintable()]
    found = _commands(sitting, typed[0])
    if len(found) == 1 and found[0] in REQUESTS:
        return [] if typed[1:] else arguments(sitting, found[0])
    if len(found) == 1 and found[0] in _offered(sitting):
        within, typed = _root(sitting, found[0]), typed[1:]
    # Cubes are read all at once, so while they are being typed the last few words do not parse.
    for end in range(len(typed), -1, -1) if within else ():
        with suppress(Mistake):
            choice = follow(scene, within or Choice([]), typed[:end])
            return (
                completions(scene, choice) if end == len(typed) or choice.field == "cubes" else []
            )
    return []
