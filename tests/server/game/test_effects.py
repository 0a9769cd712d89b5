"""An effect is one file in server/game/effects. These tests name whatever else it lacks."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from protocol.events import Event
from protocol.parsing import variants
from protocol.words import LANGUAGES
from server.bots.memory import Memory
from server.game.deck import Deck
from server.game.effect import Trap
from server.game.effects import EQUIPMENT, TRAPS
from server.game.views import events
from server.words import catalogue
from server.words.phrasebook import phrasebook
from tests.server.game.positions import DECK, EVERY_CARD, HOUSE_RULES, effect_card, random_game

ROOT = Path(__file__).parents[3]
RULEBOOKS = {"en": "docs/rules.md", "it": "docs/regole.md"}
# Not an effect's own: the story tells these in other ways.
UNTOLD = {"turned_up", "used", "trap_sprung", "ended"}
EVENT = TypeAdapter(Event)


def played_with(effect):
    """From random games: the events of the effect's steps, and whether `Memory` kept count."""
    cards = {id_: card for id_, card in DECK.cards.items() if not card["effect"]}
    cards[effect] = effect_card(effect, "trap" if effect in TRAPS else "equipment", copies=12)
    deck, told, counted = Deck(cards, HOUSE_RULES[2]), [], True
    for seed in range(20):
        memory = Memory(deck, 2)
        for game, _ in random_game(seed, 2, deck):
            memory.follow(events(game.news, None))
            counted = counted and is_true_to(game, memory)
            heard = events(game.news, 0) + events(game.news, 1)
            if any(event["kind"] in ("used", "trap_sprung") for event in heard):
                told += heard
        if len(told) > 200:
            break
    assert told, f"{effect} never came into play"
    return told, counted


def is_true_to(game, memory):
    unturned = memory.unturned.total()
    return list(game.pile)[unturned:] == list(memory.bottom) and all(
        Counter(owned.card for owned in holdings.owned) == Counter(player.hand + player.stashed())
        and [len(times) for times in holdings.stashes] == [len(s.cards) for s in player.safes]
        for player, holdings in zip(game.players, memory.holdings, strict=True)
    )


@cache
def rulebook(language):
    return (ROOT / RULEBOOKS[language]).read_text("utf-8")


def lacks(effect):
    told, counted = played_with(effect)
    if not counted:
        yield "the cards that it moves in server/bots/memory.py"
    kinds = {event["kind"] for event in told} - UNTOLD
    for kind in sorted(kinds - variants(Event).keys()):
        yield f"the event {kind} in protocol/events.py"
    for event in told:
        if event["kind"] in variants(Event):
            assert EVENT.validate_python(event, strict=True) == event
    keys = [f"{section}.{effect}" for section in ("effect", "brief")]
    keys += [f"story.sprung_{effect}"] if effect in TRAPS else []
    for language in LANGUAGES:
        for key in keys + [f"story.{kind}" for kind in sorted(kinds)]:
            if key not in phrasebook(language).phrases:
                yield f"{key} in server/words/{language}/cards.toml"
        if not re.search(rf"`{effect}` \|", rulebook(language)):
            yield f"a row in {RULEBOOKS[language]}"
    test = f"tests/server/game/cards/test_{effect.replace('-', '_')}.py"
    if not (ROOT / test).exists():
        yield test


@pytest.mark.parametrize("effect", [*EQUIPMENT, *TRAPS])
def test_an_effect_has_its_events_its_count_its_words_its_rulebook_rows_and_its_test(effect):
    missing = list(lacks(effect))
    assert not missing, f"{effect} lacks:\n" + "\n".join(missing)


def test_all_that_a_bare_effect_lacks_is_named(monkeypatch):
    def spring(game, theft):
        game.pile.reverse()
        game.news.append({"kind": "glued", "step": game.step, "seat": game.turn})

    monkeypatch.setitem(TRAPS, "tar-pit", Trap(spring))
    missing = list(lacks("tar-pit"))
    assert len(missing) == 13
    assert {
        "the event glued in protocol/events.py",
        "effect.tar-pit in server/words/en/cards.toml",
        "story.glued in server/words/it/cards.toml",
        "the cards that it moves in server/bots/memory.py",
        "a row in docs/regole.md",
        "tests/server/game/cards/test_tar_pit.py",
    } <= set(missing)


def test_a_deck_made_from_a_catalogue_has_the_bare_cards_that_logs_keep():
    assert Deck(catalogue(EVERY_CARD, "en")).cards == EVERY_CARD.cards != catalogue(EVERY_CARD)
