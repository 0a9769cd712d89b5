"""The words for each question about a move, and for its answers."""

from typing import Any

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.drawing.safes import by_position, draw_position, draw_safe, fits, possible
from client_cli.drawing.scene import Scene
from protocol.cards import COLOURS
from protocol.views import View


def verb(scene: Scene, kind: str) -> Text:
    return scene.words("word.typed", word=scene.words.phrases.get(f"verb.{kind}", kind))


def question(scene: Scene, view: View, choice: Choice) -> Text:
    words, chosen, theft = scene.words, choice.chosen, view["theft"]
    if theft and view["phase"] == "rekey":
        return words("ask.rekey", safe=theft["safe"] + 1)
    if theft:
        left = view["players"][theft["owner"]]["safes"][theft["safe"]]["cards"]
        return words("ask.theft", n=left, target=scene.safe(theft["owner"], theft["safe"]))
    if not chosen:
        return words("ask.turn")
    keys = (f"ask.{chosen['kind']}_{choice.field}", f"ask.{choice.field}", "ask.other")
    asked = words(next(key for key in keys if key in words.phrases))
    return words("ask.next", move=_so_far(scene, chosen), question=asked)


def answers(scene: Scene, view: View, choice: Choice) -> list[tuple[Text, Choice]]:
    """Each entry's label, and where it leads. What the notes rule out comes last."""
    values = sorted(choice.values, key=COLOURS.index) if choice.field == "colour" else choice.values
    if choice.field != "kind":
        values = sorted(values, key=lambda value: _hopeless(view, choice.pick(value).onward()))
    if choice.field in ("safe", "position"):
        values = _by_own_number(choice.values)
    entries = []
    for value in values:
        picked = choice.pick(value)
        entries.append((_label(scene, view, picked), picked.onward()))
    return entries


def name_value(scene: Scene, field: str, value: Any) -> Text:
    """A value in a word or two."""
    match field:
        case "card":
            return scene.card(value)
        case "seat":
            return scene.name(value)
        case "safe" | "position":
            return scene.words(f"menu.{field}", number=value + 1)
        case "colour":
            return scene.colour(value)
        case "cubes":
            return scene.cubes(value)
        case "pay" | "coins":
            return scene.words(f"menu.{field}", coins=scene.coins(value))
    return scene.words("word.as_is", word=value)


def _by_own_number(indices: list[int]) -> list[int]:
    """So that whoever types 2 for safe 2 never gets another safe, it is always entry 2."""
    spare = iter(sorted(index for index in indices if index not in range(len(indices))))
    return [place if place in indices else next(spare) for place in range(len(indices))]


def _so_far(scene: Scene, chosen: dict[str, Any]) -> Text:
    rest = [name_value(scene, field, value) for field, value in chosen.items() if field != "kind"]
    start = verb(scene, chosen["kind"])
    return Text.assemble(start, " ", Text(", ").join(rest)) if rest else start


def _label(scene: Scene, view: View, picked: Choice) -> Text:
    """The answer, and all that follows from it without a further question."""
    words, after = scene.words, picked.onward()
    field, value = list(picked.chosen.items())[-1]
    implied = []
    for name in after.settled[len(picked.settled) :]:
        text = name_value(scene, name, after.chosen[name])
        if name in ("cubes", "colour") and "seat" in after.settled:
            text = words("menu.try", cubes=text)
            text += Text(" ") + words("menu.ruled_out") if _hopeless(view, after) else Text()
        implied.append(text)
    if field == "kind":
        name = words.phrases.get(f"verb.{value}", value)
        about = Text(words.phrases.get(f"about.{value}", ""))
        about = Text(", ").join(implied) if implied and not after.field else about
        return words("menu.move", verb=name if words.plain else name.ljust(8), about=about)
    parts = [name_value(scene, field, value), *implied]
    if detail := _detail(scene, view, picked, field):
        gap = ": " if words.plain and not detail.plain.startswith("(") else " "
        parts[0] = Text.assemble(parts[0], gap, detail)
    priced = field != "colour" or "safe" not in picked.settled  # else the safe's entry said it
    for money in ("pay", "coins") if priced else ():
        if money in after.actions[0] and money not in after.settled:
            parts.append(words(f"menu.{money}", coins=scene.worth(after.actions[0][money])))
    return Text(", ").join(parts)


def _detail(scene: Scene, view: View, picked: Choice, field: str) -> Text | None:
    words, chosen = scene.words, picked.chosen
    if _hopeless(view, picked):
        return words("menu.ruled_out")
    if field == "card" and chosen["kind"] in ("take", "use"):
        return scene.effect(chosen["card"], "brief")
    if field == "safe":
        owner = chosen.get("seat", scene.me) or 0
        built = view["players"][owner]["safes"][chosen["safe"]]["level"]
        return draw_safe(scene, view, owner, chosen["safe"]) if built else words("menu.new_safe")
    if field == "position":
        known = by_position(possible(view, chosen["seat"], chosen["safe"]))
        return Text.assemble("(", draw_position(scene, known[chosen["position"]]), ")")
    if field == "colour" and chosen["kind"] == "train" and scene.me is not None:
        abilities: Any = view["players"][scene.me]["abilities"]
        return words("menu.have", n=abilities[chosen["colour"]])
    if chosen["kind"] == "rekey" and view["you"] and view["theft"]:
        old = view["you"]["safes"][view["theft"]["safe"]]["combination"]
        return words("menu.unchanged") if chosen["cubes"] == old else None
    return None


def _hopeless(view: View, picked: Choice) -> bool:
    """Whether this is a guess that is already known to be wrong."""
    chosen = picked.chosen
    if "seat" not in chosen or picked.settled[-1] not in ("cubes", "colour"):
        return False
    guess = chosen.get("cubes") or [*[None] * chosen["position"], chosen["colour"]]
    return not any(fits(guess, each) for each in possible(view, chosen["seat"], chosen["safe"]))
