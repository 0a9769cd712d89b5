import re
from typing import get_args

import pytest

from protocol.errors import ErrorCode, ErrorReason, refusal
from protocol.parsing import ACTION_KINDS
from protocol.words import LANGUAGES
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.words import catalogue, choose_language, translate
from server.words.phrasebook import fields, phrasebook
from tests.server.game.positions import EVERY_CARD

ENGLISH = phrasebook("en").phrases


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_language_has_every_phrase_with_the_same_fields(language):
    assert {key: set(fields(text)) for key, text in phrasebook(language).phrases.items()} == {
        key: set(fields(text)) for key, text in ENGLISH.items()
    }


def test_every_error_has_words_and_no_words_are_left_over():
    causes = {*get_args(ErrorCode), *get_args(ErrorReason), "not_host_yet", "retry"}
    assert {key for key in ENGLISH if key.startswith("refused.")} == {
        f"refused.{c}" for c in causes
    }


def test_every_kind_of_move_has_words():
    assert {
        f"{part}.{kind}" for kind in ACTION_KINDS for part in ("offer", "verb")
    } <= ENGLISH.keys()


def test_italian_puts_no_bare_a_before_a_name_which_might_need_ad():
    phrases = phrasebook("it").phrases.values()
    assert not [text for text in phrases if re.search(r"\b[aA] \{(name|rival)\}", text)]


@pytest.mark.parametrize(
    ("tag", "language"), [("it", "it"), ("IT-ch", "it"), ("it_IT", "it"), ("fr", "en"), ("", "en")]
)
def test_a_tag_gives_its_language_or_else_english(tag, language):
    assert choose_language(tag) == language


@pytest.mark.parametrize(
    ("refused", "message"),
    [
        (refusal("not_your_turn", "seat 1 must decide"), "Non tocca a te."),
        (refusal("not_allowed", "own", reason="own_seat"), "Quello è il tuo posto."),
        (refusal("rate_limited", "slow", 0.2), "Non così in fretta. Riprova fra 1 secondo."),
        (refusal("too_early", "wait", 120), "È troppo presto. Riprova fra 2 minuti."),
        (refusal("bad_deck", "no {name}"), "Con quel mazzo non si può giocare: no {name}"),
    ],
)
def test_an_error_keeps_all_but_its_message(refused, message):
    assert translate(refused.error, "it") == refused.error | {"message": message}


def test_the_catalogue_says_what_each_card_is_aimed_at_and_does():
    cards = catalogue(EVERY_CARD)
    ids = ("dynamite", "pickpocket", "locksmith", "toolkit", "cage")
    targets = [cards[id_].get("target") for id_ in ids]
    assert targets == ["rival_safe", "rival", "own_safe", "self", None]
    assert cards["alarm"]["text"] == {
        "en": "The theft ends at once.",
        "it": "Il furto finisce subito.",
    }
    assert cards["ring"] == EVERY_CARD.cards["ring"]
    assert "brief" not in cards["alarm"]
    assert catalogue(EVERY_CARD, "en")["alarm"]["brief"] == "Trap: ends a theft"


def test_a_card_has_its_decks_name_for_it_or_ours_if_it_is_a_built_in_one():
    cards = {id_: card | {"names": {}} for id_, card in built_in("standard").cards.items()}
    cards["ring"] |= {"name": "Tiara"}
    cards["crown"] |= {"names": {"it": "Diadema"}}
    named = catalogue(Deck(cards), "it")
    names = [named[id_]["name"] for id_ in ("coin-6", "watch", "ring", "crown")]
    assert names == ["Moneta da 6", "Orologio", "Tiara", "Diadema"]
