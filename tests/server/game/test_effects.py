"""An effect is one file in server/game/effects. These tests name whatever else it lacks."""

import re
from functools import cache
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from protocol.events import Event
from protocol.parsing import variants
from protocol.words import LANGUAGES, phrases
from server.game.catalogue import catalogue
from server.game.deck import Deck
from server.game.effect import Trap
from server.game.effects import EQUIPMENT, TRAPS
from server.game.views import events
from tests.server.game.positions import DECK, EVERY_CARD, effect_card, random_game

ROOT = Path(__file__).parents[3]
RULEBOOKS = {"en": "docs/rules.md", "it": "docs/regole.md"}
# Not an effect's own: the story tells these in other ways.
UNTOLD = {"turned_up", "used", "ended"}
EVENT = TypeAdapter(Event)


def told_with(effect):
    """The events of the steps in which an effect acts, in random games."""
    cards = {id_: card for id_, card in DECK.cards.items() if not card["effect"]}
    cards[effect] = effect_card(effect, "trap" if effect in TRAPS else "equipment", copies=12)
    told = []
    for seed in range(20):
        for game, _ in random_game(seed, 2, Deck(cards)):
            heard = events(game.news, 0) + events(game.news, 1)
            if any(event["kind"] in ("used", "trap_sprung") for event in heard):
                told += heard
        if len(told) > 200:
            break
    assert told, f"{effect} never came into play"
    return told


@cache
def rulebook(language):
    return (ROOT / RULEBOOKS[language]).read_text("utf-8")


def lacks(effect):
    told = told_with(effect)
    kinds = {event["kind"] for event in told} - UNTOLD
    for kind in sorted(kinds - variants(Event).keys()):
        yield f"the event {kind} in protocol/events.py"
    for event in told:
        if event["kind"] in variants(Event):
            assert EVENT.validate_python(event, strict=True) == event
    keys = [f"{section}.{effect}" for section in ("card", "a_card", "effect", "brief")]
    for language in LANGUAGES:
        for key in keys + [f"story.{kind}" for kind in sorted(kinds)]:
            if key not in phrases(language):
                yield f"{key} in protocol/words/{language}/cards.toml"
        if not re.search(rf"^\|.* `{effect}` \|", rulebook(language), re.MULTILINE):
            yield f"a row in {RULEBOOKS[language]}"
    test = f"tests/server/game/cards/test_{effect.replace('-', '_')}.py"
    if not (ROOT / test).exists():
        yield test


@pytest.mark.parametrize("effect", [*EQUIPMENT, *TRAPS])
def test_an_effect_has_its_events_its_words_its_rulebook_rows_and_its_test(effect):
    missing = list(lacks(effect))
    assert not missing, f"{effect} lacks:\n" + "\n".join(missing)


def test_all_that_a_bare_effect_lacks_is_named(monkeypatch):
    def spring(game, theft):
        game.news.append({"kind": "glued", "step": game.step, "seat": game.turn})

    monkeypatch.setitem(TRAPS, "tar-pit", Trap(spring))
    missing = list(lacks("tar-pit"))
    assert len(missing) == 14
    assert {
        "the event glued in protocol/events.py",
        "effect.tar-pit in protocol/words/en/cards.toml",
        "story.glued in protocol/words/it/cards.toml",
        "a row in docs/regole.md",
        "tests/server/game/cards/test_tar_pit.py",
    } <= set(missing)


def test_the_catalogue_says_what_each_card_is_aimed_at_and_does():
    cards = catalogue(EVERY_CARD)
    targets = [
        cards[id_].get("target")
        for id_ in ("dynamite", "pickpocket", "locksmith", "toolkit", "cage")
    ]
    assert targets == ["rival_safe", "rival", "own_safe", "self", None]
    assert cards["cage"]["text"] == {each: phrases(each)["effect.cage"] for each in LANGUAGES}
    assert cards["ring"] == EVERY_CARD.cards["ring"]


def test_a_deck_made_from_a_catalogue_has_the_bare_cards_that_logs_keep():
    assert Deck(catalogue(EVERY_CARD)).cards == EVERY_CARD.cards != catalogue(EVERY_CARD)
