import codecs
from pathlib import Path

import pytest

from ladri.commands import deck_option
from protocol.house_rules import DRAFT
from server.game.deck_file import (
    BUILT_IN,
    MAX_BYTES,
    DeckError,
    as_text,
    built_in,
    built_in_file,
    custom,
    name_of,
    parse_deck,
    with_rules,
)
from server.game.deck_limits import check_deck

SMALL = """version = 1
[cards.penny]
name = "Penny"
kind = "coin"
value = 1
copies = 12
[cards.idol]
name = "Città"
kind = "object"
value = 9
copies = 5
[cards.pick]
name = "Pick"
kind = "equipment"
effect = "skeleton-key"
copies = 2
"""
CARDS = {
    "penny": {"name": "Penny", "kind": "coin", "value": 1, "copies": 12, "effect": None},
    "idol": {"name": "Città", "kind": "object", "value": 9, "copies": 5, "effect": None},
    "pick": {
        "name": "Pick",
        "kind": "equipment",
        "value": 0,
        "copies": 2,
        "effect": "skeleton-key",
    },
}


def edited(old, new):
    assert old in SMALL
    return SMALL.replace(old, new).encode()


def ruled(line):
    return f"{SMALL}[rules]\n{line}".encode()


def more(kind, values, copies=1):
    card = '[cards.{0}{1}]\nkind = "{0}"\nvalue = {1}\ncopies = {2}\n'
    return "".join(card.format(kind, value, copies) for value in values)


def test_the_standard_deck_has_52_cards_and_can_make_the_drafts_selling_example():
    deck = built_in("standard")
    assert sum(card["copies"] for card in deck.cards.values()) == 52
    assert sorted(deck.value[id_] for id_ in deck.objects) == [3, 5, 8, 12, 20]
    assert deck.cards["coin-3"]["copies"] >= 2


def test_the_classic_deck_is_that_of_the_first_release():
    first = Path(__file__).parents[2] / "releases" / "1.0.0" / "deck.toml"
    assert name_of(parse_deck(first.read_bytes()).cards) == "classic"


def test_the_quick_game_is_the_standard_cards_under_other_rules():
    quick, standard = built_in("quick"), built_in("standard")
    assert (quick.cards, standard.house_rules) == (standard.cards, DRAFT)
    assert [*quick.house_rules.values()] == [[3, 3, 3], 2, 3, 6, True]
    assert name_of(standard.cards, quick.house_rules) == "quick"
    assert with_rules(quick, {"abilities": 1}).name == "custom"


def test_a_deck_that_only_renames_a_card_in_one_language_is_not_built_in():
    cards = built_in("standard").cards
    assert name_of({**cards, "watch": {**cards["watch"], "names": {"en": "Crown"}}}) == "custom"


def test_the_command_line_knows_every_built_in_deck():
    assert deck_option.BUILT_IN == BUILT_IN


def test_a_file_of_rules_alone_has_the_standard_cards_and_the_drafts_other_rules():
    deck = parse_deck(b"[Rules]\nGuess_Hint = true")
    assert deck.cards == built_in("standard").cards
    assert deck.house_rules == DRAFT | {"guess_hint": True}


def test_a_deck_comes_whole_through_the_text_that_is_sent_to_a_server():
    named = parse_deck(edited('"Pick"', """'"\\ 🗝'\nnames = { IT = "Città  vecchia" }"""))
    assert named.cards["pick"]["names"] == {"it": "Città vecchia"}
    for deck in named, *map(built_in, BUILT_IN):
        sent = custom(as_text(deck))
        assert (sent.cards, sent.house_rules, sent.name) == (deck.cards, deck.house_rules, "custom")


def test_a_server_refuses_a_strangers_deck_whose_offers_could_be_huge():
    text = SMALL.replace("12", "50").replace("penny", "p" * 24)
    text += more("coin", [2], 25) + more("object", [50])
    parse_deck(text.encode())
    with pytest.raises(DeckError, match="listing the ways to sell could take 20,"):
        custom(text)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_file_is_ascii_so_that_any_shell_can_redirect_it(name):
    assert built_in_file(name).isascii()


SAVED = {
    "plain": SMALL.encode(),
    "bom": SMALL.encode("utf-8-sig"),
    "utf-16": SMALL.encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + SMALL.encode("utf-16-be"),
    "utf-16-no-bom": SMALL.encode("utf-16-le"),
    "utf-32": SMALL.encode("utf-32"),
    "powershell": SMALL.replace("\n", "\r\n").encode("utf-16"),
    "crlf": edited("\n", "\r\n"),
    "cr": edited("\n", "\r"),
    "no-break-space": edited(" = ", "\xa0=\xa0"),
    "decomposed": edited("à", "a\u0300"),
    "key-case": edited("copies", "Copies"),
    "table-case": edited("[cards.idol]", "[Cards.IDOL]"),
    "kind-case": edited('"object"', '" Object"'),
    "effect-case": edited("skeleton-key", "Skeleton Key"),
    "effect-underscore": edited("skeleton-key", "skeleton_key"),
    "no-version": edited("version = 1", ""),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_gives_the_same_deck_however_it_was_saved(how):
    assert parse_deck(SAVED[how]).cards == CARDS


def test_a_card_with_no_copies_is_left_out():
    assert list(parse_deck(edited("copies = 2", "copies = 0")).cards) == ["penny", "idol"]


def test_a_card_without_a_name_goes_by_its_id():
    assert parse_deck(edited('name = "Pick"', "")).cards["pick"]["name"] == "pick"


FAULTS = {
    '[cards.idol]: unknown key "valeu"; did you mean "value"?': edited("value = 9", "valeu = 9"),
    'the file: unknown key "card"; did you mean "cards"?': edited("cards.idol", "card.idol"),
    '[cards.idol]: unknown kind "objet"; did you mean "object"?': edited("object", "objet"),
    '[cards.pick]: unknown equipment effect "skelton-key"; did': edited("skeleton", "skelton"),
    'effect "dog"; use one of: ': edited("skeleton-key", "dog"),
    "[cards.pick]: effect is missing": edited('effect = "skeleton-key"', ""),
    "[cards.idol]: copies is missing": edited("copies = 5", ""),
    "[cards.idol]: a card of kind object needs a value from 1 to 50": edited("= 9", "= 51"),
    "[cards.penny]: a card of kind coin needs a value": edited("value = 1\n", ""),
    "[cards.pick]: a card of kind equipment has no value": edited("= 2", "= 2\nvalue = 1"),
    "[cards.idol]: a card of kind object has no effect": edited("= 9", '= 9\neffect = "gas"'),
    "[cards.idol]: value must be a whole number": edited("= 9", "= 9.5"),
    "[cards.idol]: copies must be a whole number": edited("= 5", "= true"),
    "[cards.pick]: copies must be a whole number, 0 or more": edited("= 2", "= -2"),
    "[cards.idol]: name must be text": edited('"Città"', "7"),
    "[cards.idol]: name must not hold control": edited("Città", "\\u001b[2J"),
    "[cards.idol]: name has 25 characters; the limit is 24": edited("Città", "x" * 25),
    "[cards.a\\x1bb]: an id is up to 24 letters": edited("idol", '"a\\u001bb"'),
    '[cards]: "penny" is there twice': edited("idol", "PENNY"),
    '[cards]: "idol" is there twice': edited("cards.pick", "Cards.idol"),
    "[cards.penny]: too few Coins of value 1 to deal: there are 11": edited("= 12", "= 11"),
    "[cards]: too few Coins of value 1 to deal: there are 0": edited("value = 1", "value = 2"),
    "[cards.coin1]: penny is a Coin of 1 too": (SMALL + more("coin", [1])).encode(),
    "[cards]: the copies add up to 201 cards; the limit is 200": edited("= 5", "= 187"),
    "[cards.idol]: copies is 999999999999;": edited("= 5", "= 999999999999"),
    "[cards]: 9 ids are of kind coin; the limit is 8": (
        SMALL + more("coin", range(2, 10))
    ).encode(),
    "[cards.object50]: the Fence could pay for it in": (
        SMALL + more("coin", range(2, 7), 9) + more("object", [50])
    ).encode(),
    "version is 2, and this ladri reads only version 1": edited(
        "version = 1", "version = 2\nx = 1"
    ),
    "line 10 is not valid TOML": edited("value = 9", "value 9"),
    "use straight quotes": edited('"Pick"', "“Pick”"),
    "line 8: this is not Unicode text; save the file as UTF-8": SMALL.encode("cp1252"),
    "[cards] must be a table": b'[[cards]]\nid = "ring"',
    "the file has no cards": b"",
    "the file is too large": b"\n" * (MAX_BYTES + 1),
    "line 1 is too long": b"a" + b".a" * 5000 + b" = 1",
    "line 1 has a key with too many dots": b"[ a" + b' . "=#".a' * 90 + b"]",
    '[rules]: unknown key "guess-hint"; did you mean "guess_hint"?': ruled("guess-hint = true"),
    "[rules]: guess_hint must be true or false": ruled("guess_hint = 1"),
    "[rules]: safe_levels must be a list of whole numbers": ruled("safe_levels = 3"),
    "[rules]: safe_levels must be a list": ruled("safe_levels = [true, 0, 0]"),
    "[rules]: safe_levels must be 3 levels": ruled("safe_levels = [3, 3]"),
    "safe_levels must be 3 levels, each from 0 to 3": ruled("safe_levels = [3, 3, 4]"),
    "[rules]: abilities must be from 0 to 3": ruled("abilities = 4"),
    "[rules]: abilities must be a whole number": ruled('abilities = "2"'),
    "[rules]: cards_to_end must be from 1 to 9": ruled("cards_to_end = 0"),
    "cards_to_end must be from 1 to 9, all": ruled("cards_to_end = 10"),
    "extra_cards must be from 0 to 1: with four players, this deck has 7": ruled("extra_cards = 2"),
    "[cards.pick]: abilities is a house rule; put it under": (SMALL + "abilities = 1").encode(),
    "rules must be a table": edited("version = 1", "rules = 3"),
    '[cards.pick]: write name = "Ring", and': edited('"Pick"', '{ it = "Piccone" }'),
    '"italian" in names is not a language code': (SMALL + 'names.italian = "x"').encode(),
    "[cards.pick]: names.it must not hold control": (SMALL + 'names.it = "\\n"').encode(),
    "[cards.pick]: names: it must be text": (SMALL + "names.it = 1").encode(),
    "nests brackets too deeply": b"a = " + b"[\n" * 5000,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named_with_its_place(message):
    with pytest.raises(DeckError) as refusal:
        parse_deck(FAULTS[message])
    assert message in str(refusal.value)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize("change", [{"copies": 0}, {"value": -1}, {"name": "\n"}, {"effect": "x"}])
def test_cards_from_elsewhere_meet_the_same_limits(change):
    check_deck(CARDS)
    with pytest.raises(DeckError, match=r"\[cards.idol\]"):
        check_deck(CARDS | {"idol": CARDS["idol"] | change})
