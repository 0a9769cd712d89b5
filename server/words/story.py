"""Each event in a sentence, by the phrases of story.toml and cards.toml."""

from collections.abc import Mapping
from typing import Any, cast

from protocol.events import Event
from protocol.house_rules import DRAFT
from server.game.effects import EQUIPMENT
from server.words.naming import Naming
from server.words.phrasebook import Sentence, Value, fields, fill, plain

_BOT_STEPS_IN = ("timed_out", "stood_in")
_MINOR = ("turned_up", "ended")


def tell(naming: Naming, events: list[Event]) -> list[Event]:
    """The same events, with their words."""
    told, stand_in = [], None
    for event in events:
        place = event["step"], event.get("seat")
        # A bot that moves for a person does the rest of that step, but the person loses the turn.
        sentence = _sentence(naming, event, place == stand_in and event["kind"] != "turn_lost")
        if event["kind"] in _BOT_STEPS_IN:
            stand_in = place
        worded: dict[str, Any] = {**event, "text": plain(sentence), "parts": sentence}
        if event["kind"] in _MINOR:
            worded["minor"] = True
        told.append(cast(Event, worded))
    return told


def _sentence(naming: Naming, event: Mapping[str, Any], by_bot: bool) -> Sentence:
    phrases, key = naming.book.phrases, f"story.{_variant(naming, cast(Event, event))}"
    if (seat := event.get("seat", event.get("first"))) is not None:
        if seat == naming.reader and not by_bot and f"{key}_you" in phrases:
            key += "_you"
        elif seat != naming.reader == event.get("owner", seat) and f"{key}_yours" in phrases:
            key += "_yours"
    values = {field: _value(naming, event, field, by_bot) for field in fields(phrases[key])}
    return _with_capital(fill(phrases[key], values))


def _variant(naming: Naming, event: Event) -> str:
    match event:
        case {"kind": "turned_up", "to": place}:
            return f"turned_up_{place}"
        case {"kind": "used", "card": str(card)}:
            return f"used_{EQUIPMENT[naming.deck.effect[card]].target}"
        case {"kind": "examined", "right": right}:
            return "examined_right" if right else "examined_wrong"
        case {"kind": "rob_failed", "right": _}:
            return "rob_hinted"
        case {"kind": "trap_sprung", "card": str(card)}:
            return f"sprung_{naming.deck.effect[card]}"
        case {"kind": "theft_ended", "taken": 0}:
            return "theft_foiled"
        case {"kind": "last_turns"} if (
            naming.deck.house_rules["cards_to_end"] < DRAFT["cards_to_end"]
        ):
            return "last_turns_early"
        case {"kind": "ended", "reason": reason}:
            return f"ended_{reason}"
        case {"card": None} | {"cards": []}:
            return f"{event['kind']}_none"
    return event["kind"]


def _value(naming: Naming, event: Mapping[str, Any], field: str, by_bot: bool) -> Value:
    book, value = naming.book, event.get(field, 0)
    match field:
        case "name" if by_bot:
            return naming.bot(event["seat"])
        case "name":
            return naming.player(event.get("first") or event.get("seat", 0))
        case "rival":
            return naming.player(event["owner"])
        case "target":
            return naming.safe(event.get("owner", event["seat"]), event["safe"])
        case "safe" | "position":
            return int(value) + 1
        case "card":
            return naming.card(value)
        case "cards":
            return book.series([naming.card(card) for card in value])
        case "pay" | "coins":
            return naming.coins(value)
        case "colour":
            return naming.colour(value)
        case "cubes" | "combination":
            return naming.cubes(value)
        case "abilities":
            return naming.abilities(value)
        case "hint":
            return book.say(
                "count.right" if event["right"] else "count.none_right", n=event["right"]
            )
        case "count":
            return book.say("count.cards", n=naming.deck.house_rules["cards_to_end"])
    return str(event[field])


def _with_capital(sentence: Sentence) -> Sentence:
    """A player's name keeps the spelling that they gave it."""
    first = sentence[0]
    if isinstance(first, str):
        sentence[0] = first[0].upper() + first[1:]
    elif "seat" not in first:
        first["text"] = first["text"][0].upper() + first["text"][1:]
    return sentence
