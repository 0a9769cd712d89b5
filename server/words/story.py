"""Each event in a sentence, by the phrases of story.toml and cards.toml."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from protocol.events import Event
from protocol.house_rules import DRAFT
from server.game.effects import EQUIPMENT
from server.words.naming import Naming
from server.words.phrasebook import Sentence, Value, fields, fill, plain

_BOT_STEPS_IN = ("timed_out", "stood_in")
_MINOR = ("turned_up", "ended")
_NOBODY = -1  # for an event with no seat, since None would match a reader who is a spectator


def tell(naming: Naming, events: list[Event], resigned: Iterable[int] = ()) -> list[Event]:
    """The same events, with their words. `resigned` has the seats that had resigned by the end."""
    played_by_bots = set(resigned) - {e["seat"] for e in events if e["kind"] == "resigned"}
    told, stand_in = [], None
    for event in events:
        place = event["step"], event.get("seat")
        # After a bot steps in, that seat's other events in the step are the bot's doing. A lost
        # turn is no move, so it stays the person's.
        by_bot = (place == stand_in and event["kind"] != "turn_lost") or place[1] in played_by_bots
        sentence = _sentence(naming, event, by_bot)
        if event["kind"] == "resigned":
            played_by_bots.add(event["seat"])
        elif event["kind"] in _BOT_STEPS_IN:
            stand_in = place
        worded: dict[str, Any] = {**event, "text": plain(sentence), "parts": sentence}
        if event["kind"] in _MINOR:
            worded["minor"] = True
        told.append(cast(Event, worded))
    return told


def _sentence(naming: Naming, event: Mapping[str, Any], by_bot: bool) -> Sentence:
    phrases, key = naming.book.phrases, f"story.{_variant(naming, event)}"
    seat = event.get("seat", event.get("first", _NOBODY))
    if seat == naming.reader:
        side = "" if by_bot else "_you"
    else:
        side = "_yours" if event.get("owner", _NOBODY) == naming.reader else ""
    phrase = phrases.get(key + side) or phrases[key]
    values: dict[str, Value] = {}
    for field in fields(phrase):
        if field == "name":
            values[field] = naming.bot(seat) if by_bot else naming.player(seat)
        else:
            values[field] = _value(naming, event, field)
    return _with_capital(fill(phrase, values))


def _variant(naming: Naming, event: Mapping[str, Any]) -> str:
    deck = naming.deck
    match kind := event["kind"]:
        case "turned_up":
            return f"turned_up_{event['to']}"
        case "used":
            return f"used_{EQUIPMENT[deck.effect[event['card']]].target}"
        case "examined":
            return "examined_right" if event["right"] else "examined_wrong"
        case "rob_failed" if "right" in event:
            return "rob_hinted"
        case "trap_sprung":
            return f"sprung_{deck.effect[event['card']]}"
        case "theft_ended" if not event["taken"]:
            return "theft_foiled"
        case "last_turns" if deck.house_rules["cards_to_end"] < DRAFT["cards_to_end"]:
            return "last_turns_early"
        case "ended":
            return f"ended_{event['reason']}"
    is_empty = event.get("card", "") is None or event.get("cards") == []
    return f"{kind}_none" if is_empty else str(kind)


def _value(naming: Naming, event: Mapping[str, Any], field: str) -> Value:
    book, value = naming.book, event.get(field, 0)
    match field:
        case "rival":
            return naming.player(event["owner"])
        case "target":
            return naming.safe(event.get("owner", event["seat"]), event["safe"])
        case "safe" | "position":
            return str(value + 1)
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
        case "hint" if event["right"]:
            return book.text("count.right", n=event["right"])
        case "hint":
            return book.text("count.none_right")
        case "count":
            return book.text("count.cards", n=naming.deck.house_rules["cards_to_end"])
    return str(event[field])


def _with_capital(sentence: Sentence) -> Sentence:
    """A player's name keeps the spelling that they gave it."""
    first = sentence[0]
    if isinstance(first, str):
        sentence[0] = first[0].upper() + first[1:]
    elif "seat" not in first:
        first["text"] = first["text"][0].upper() + first["text"][1:]
    return sentence
