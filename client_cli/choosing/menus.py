"""The words for each question about a move, and for its answers."""

from itertools import count
from typing import Any

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.drawing.naming import Naming
from client_cli.drawing.safes import Moment, draw_position, draw_safe
from protocol.cards import COLOURS, Colour
from protocol.views import View
from protocol.wording import Deduction

# A move has the same number on every turn. `draw` and `stop` are only ever offered alone.
TURN_MOVES = ("take", "upgrade", "train", "sell", "stash", "use", "examine", "rob", "pass")
_NUMBERS = {kind: number for number, kind in enumerate(TURN_MOVES, 1)} | {"draw": 1, "stop": 2}


def verb(naming: Naming, kind: str) -> Text:
    return naming.words("word.typed", word=naming.words.phrases.get(f"verb.{kind}", kind))


def question(naming: Naming, view: View, choice: Choice) -> Text:
    words, chosen, theft = naming.words, choice.chosen, view["theft"]
    if theft and view["phase"] == "rekey":
        return words("ask.rekey", safe=theft["safe"] + 1)
    if theft:
        left = view["players"][theft["owner"]]["safes"][theft["safe"]]["cards"]
        return words("ask.theft", n=left, target=naming.safe(theft["owner"], theft["safe"]))
    if not chosen:
        return words("ask.turn")
    keys = [f"ask.{chosen['kind']}_{choice.field}", f"ask.{choice.field}", "ask.other"]
    if chosen["kind"] == "use" and "card" in chosen:
        keys.insert(0, f"ask.{naming.cards[chosen['card']].get('target')}_{choice.field}")
    if choice.field == "cubes" and None in choice.values[0]:
        keys.insert(0, "ask.free_position")
    return words("ask.next", move=_move_so_far(naming, chosen), question=words.first(*keys))


def answers(naming: Naming, moment: Moment, choice: Choice) -> dict[int, tuple[Text, Choice]]:
    """Each entry's label, and where it leads, by its number."""
    entries = {}
    for number, value in sorted(_numbered(choice).items()):
        picked = choice.pick(value)
        onward = picked.opened() if choice.field == "kind" else picked.onward()
        entries[number] = (_label(naming, moment, picked), onward)
    return entries


def name_value(naming: Naming, field: str, value: Any) -> Text:
    """A value in a word or two."""
    match field:
        case "card":
            return naming.card(value)
        case "seat":
            return naming.name(value)
        case "safe" | "position":
            return naming.words(f"menu.{field}", number=value + 1)
        case "colour":
            return naming.colour(value)
        case "cubes":
            return naming.cubes(value)
        case "pay" | "coins":
            return naming.words(f"menu.{field}", coins=naming.coins(value))
    return naming.words("word.as_is", word=value)


def _numbered(choice: Choice) -> dict[int, Any]:
    """The values by their menu number. A move, safe, position or colour always has the same number.

    Guesses go from the likeliest down. Those known to be wrong are left out, but can be typed.
    """
    values = choice.values
    if choice.field == "kind":
        later = count(len(TURN_MOVES) + 1)
        return {_NUMBERS.get(kind) or next(later): kind for kind in values}
    if choice.field in ("safe", "position"):
        return {index + 1: index for index in values}
    if choice.field == "colour":
        return {COLOURS.index(colour) + 1: colour for colour in values}
    if choice.field == "cubes":
        guesses = sorted(choice.candidates, key=lambda each: -(each.chance or 0))
        values = [each.action["cubes"] for each in guesses if each.chance != 0] or values
    return dict(enumerate(values, 1))


def _move_so_far(naming: Naming, chosen: dict[str, Any]) -> Text:
    rest = [name_value(naming, field, value) for field, value in chosen.items() if field != "kind"]
    start = verb(naming, chosen["kind"])
    return Text.assemble(start, " ", Text(", ").join(rest)) if rest else start


def _label(naming: Naming, moment: Moment, picked: Choice) -> Text:
    """A menu entry: the value just picked, and the later fields that it leaves one value for."""
    words, after = naming.words, picked.onward()
    field, value = list(picked.chosen.items())[-1]
    implied = []
    for name in after.settled[len(picked.settled) :]:
        text = name_value(naming, name, after.chosen[name])
        if name in ("cubes", "colour") and "seat" in after.settled:
            text = words("menu.try", cubes=text)
            text = Text(" ").join(filter(None, [text, _odds(naming, moment, after)]))
        implied.append(text)
    if field == "kind":
        name = words.phrases.get(f"verb.{value}", value)
        about = Text(words.phrases.get(f"about.{value}", ""))
        about = Text(", ").join(implied) if implied and not after.field else about
        return words("menu.move", verb=name if words.plain else name.ljust(8), about=about)
    parts = [name_value(naming, field, value), *implied]
    if detail := _detail(naming, moment, picked, field):
        gap = ": " if words.plain and not detail.plain.startswith("(") else " "
        parts[0] = Text.assemble(parts[0], gap, detail)
    # An upgrade's price stands beside its safe, so we do not repeat it beside each colour.
    priced = field != "colour" or "safe" not in picked.settled
    action = after.candidates[0].action
    for money in ("pay", "coins") if priced else ():
        if money in action and money not in after.settled:
            parts.append(words(f"menu.{money}", coins=naming.worth(action[money])))
    return Text(", ").join(parts)


def _detail(naming: Naming, moment: Moment, picked: Choice, field: str) -> Text | None:
    words, chosen, view = naming.words, picked.chosen, moment["view"]
    if odds := _odds(naming, moment, picked):
        return odds
    if field == "card" and chosen["kind"] in ("take", "use"):
        return naming.brief(chosen["card"])
    if field == "safe":
        owner = chosen.get("seat", naming.me) or 0
        built = view["players"][owner]["safes"][chosen["safe"]]["level"]
        return draw_safe(naming, moment, owner, chosen["safe"]) if built else words("menu.new_safe")
    if field == "position":
        return Text.assemble("(", draw_position(naming, _colours_left(moment, chosen)), ")")
    if field == "colour" and chosen["kind"] == "train" and naming.me is not None:
        abilities: Any = view["players"][naming.me]["abilities"]
        return words("menu.have", n=abilities[chosen["colour"]])
    if chosen["kind"] == "rekey" and view["you"] and view["theft"]:
        old = view["you"]["safes"][view["theft"]["safe"]]["combination"]
        return words("menu.unchanged") if chosen["cubes"] == old else None
    return None


def _odds(naming: Naming, moment: Moment, picked: Choice) -> Text | None:
    if is_hopeless(moment, picked):
        return naming.words("menu.ruled_out")
    chance = None if picked.field else picked.candidates[0].chance
    return None if chance is None else naming.words("menu.chance", percent=chance)


def is_hopeless(moment: Moment, choice: Choice) -> bool:
    """Whether this is a whole move, and a guess that is known to be wrong."""
    if choice.field:
        return False
    if choice.action["kind"] == "examine":
        return choice.action["colour"] not in _colours_left(moment, choice.chosen)
    return choice.candidates[0].chance == 0


def _colours_left(moment: Moment, chosen: dict[str, Any]) -> list[Colour]:
    known: Deduction = moment["deductions"][chosen["seat"]][chosen["safe"]]
    return known["colours"][int(chosen["position"])]
