"""One safe in a few characters: its cards, and what is known of its combination."""

from rich.text import Text

from client_cli.drawing.naming import Naming
from protocol.cards import COLOURS, Colour
from protocol.server_messages import Position, State
from protocol.views import OpenPlayer, View

Moment = State | Position
"""A view with its deductions, from a game under way or from a replay."""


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


def draw_safe(naming: Naming, moment: Moment, owner: int, index: int) -> Text:
    words, view = naming.words, moment["view"]
    safe, known = view["players"][owner]["safes"][index], moment["deductions"][owner][index]
    if not safe["level"]:
        return words("board.unbuilt") if words.plain else Text("-")
    if secrets := secrets_of(naming, view, owner):
        mark = "board.exposed" if words.plain else "board.exposed_mark"
        cubes = [
            words(mark, cube=naming.cube(cube))
            if colours == [cube] and view["phase"] != "over"
            else naming.cube(cube)
            for cube, colours in zip(
                secrets["safes"][index]["combination"], known["colours"], strict=False
            )
        ]
    else:
        cubes = [draw_position(naming, colours) for colours in known["colours"]]
    if words.plain:
        combination = Text(", ").join(cubes)
        return words("board.safe", level=safe["level"], n=safe["cards"], cubes=combination)
    slots = "".join("■" if slot < safe["cards"] else "□" for slot in range(len(cubes)))
    return Text(" ").join([Text(slots.ljust(3)), *cubes])


def draw_clues(naming: Naming, moment: Moment, owner: int, index: int) -> Text:
    """Who has used a Stethoscope on a safe, the failed guesses, and the combinations left."""
    words, safe = naming.words, moment["view"]["players"][owner]["safes"][index]
    known, clues = moment["deductions"][owner][index], []
    if listeners := [naming.name(seat) for seat in safe["heard_by"] if seat != naming.me]:
        clues.append(words("clue.heard", names=words.series(listeners)))
    if safe["failed"]:
        guesses = [naming.combination(guess) for guess in safe["failed"]]
        for at, right in enumerate(safe["hints"]):
            key = "clue.hint" if words.plain else "clue.hint_mark"
            guesses[at] = words(key, cubes=guesses[at], n=right)
        clues.append(words("clue.failed", guesses=Text(", ").join(guesses)))
    if safe["failed"] and known["left"] > 1:
        few = words.series(map(naming.combination, known.get("combinations", ())), "or")
        clues.append(words("clue.few" if few else "clue.left", n=known["left"], combinations=few))
    return Text(" ").join(clues)
