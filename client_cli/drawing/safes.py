"""One safe in a few characters: its cards, and what is known of its combination."""

from collections.abc import Sequence
from itertools import product

from rich.text import Text

from client_cli.drawing.naming import Naming
from protocol.cards import COLOURS, Colour
from protocol.views import OpenPlayer, PublicSafe, View

Combination = tuple[Colour, ...]


def fits(guess: Sequence[Colour | None], combination: Combination) -> bool:
    """Whether the combination begins like this. None matches any cube."""
    return all(cube in (None, true) for cube, true in zip(guess, combination, strict=False))


def possible(view: View, owner: int, index: int) -> list[Combination]:
    """The combinations of a rival's safe that agree with all the notes in the view."""
    heard = view["you"]["heard"] if view["you"] else []
    return [
        combination
        for combination in _publicly_possible(view["players"][owner]["safes"][index])
        if all(
            fits(note["cubes"], combination)
            for note in heard
            if (note["owner"], note["safe"]) == (owner, index)
        )
    ]


def by_position(combinations: list[Combination]) -> list[list[Colour]]:
    """The colours that each position may still have."""
    return [[c for c in COLOURS if c in cubes] for cubes in zip(*combinations, strict=True)]


def telling_failures(view: View, owner: int, index: int) -> list[list[Colour | None]]:
    """The failed guesses that say more than the positions, taken one by one, can show."""
    shown = list(product(*by_position(possible(view, owner, index))))
    failed = view["players"][owner]["safes"][index]["failed"]
    return [guess for guess in failed if any(fits(guess, each) for each in shown)]


def secrets_of(naming: Naming, view: View, seat: int) -> OpenPlayer | None:
    if view["shown"]:
        return view["shown"]["players"][seat]
    return view["you"] if seat == naming.me else None


def draw_position(naming: Naming, colours: list[Colour]) -> Text:
    if len(colours) == len(COLOURS):
        return naming.words("board.unknown") if naming.words.plain else Text("?")
    if naming.words.plain:
        return naming.words.series(map(naming.colour, colours), "or")
    return Text("/").join(map(naming.cube, colours))


def draw_safe(naming: Naming, view: View, owner: int, index: int) -> Text:
    words, safe = naming.words, view["players"][owner]["safes"][index]
    if not safe["level"]:
        return words("board.unbuilt") if words.plain else Text("-")
    if secrets := secrets_of(naming, view, owner):
        public = by_position(_publicly_possible(safe))
        cubes = [
            words("board.exposed" if words.plain else "board.exposed_mark", cube=naming.cube(cube))
            if known == [cube] and view["phase"] != "over"
            else naming.cube(cube)
            for cube, known in zip(secrets["safes"][index]["combination"], public, strict=False)
        ]
    else:
        cubes = [draw_position(naming, each) for each in by_position(possible(view, owner, index))]
    if words.plain:
        return words(
            "board.safe", level=safe["level"], n=safe["cards"], cubes=Text(", ").join(cubes)
        )
    slots = "".join("■" if slot < safe["cards"] else "□" for slot in range(len(safe["revealed"])))
    return Text(" ").join([Text(slots.ljust(3)), *cubes])


def _publicly_possible(safe: PublicSafe) -> list[Combination]:
    positions = [
        [cube] if cube else [colour for colour in COLOURS if colour not in wrong]
        for cube, wrong in zip(safe["revealed"], safe["ruled_out"], strict=True)
    ]
    return [
        combination
        for combination in product(*positions)
        if not any(fits(guess, combination) for guess in safe["failed"])
    ]
