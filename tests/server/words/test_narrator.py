from copy import deepcopy
from random import Random

import pytest
from pydantic import ConfigDict, TypeAdapter

from protocol.actions import all_actions
from protocol.server_messages import ServerMessage
from protocol.words import LANGUAGES
from server.game.deck import Deck
from server.game.deck_file import built_in
from server.game.offers import offers
from server.game.rules import apply
from server.game.views import events, view
from server.words import Narrator
from server.words.phrasebook import plain
from tests.server.game.positions import EVERY_CARD, cubes, play, player, position, random_game
from tests.server.game.test_secrecy import secret_field, twin

NAMES = ["Anna", "Bruno", "Carla", "Dario"]
DECKS = [EVERY_CARD, Deck(EVERY_CARD.cards, built_in("quick").house_rules)]
EXACTLY = TypeAdapter(ServerMessage, config=ConfigDict(strict=True, extra="forbid"))


def bare(game, seat):
    return {
        "type": "state",
        "table": "K7MQ2XPD",
        "step": game.step,
        "seat": seat,
        "view": view(game, seat),
        "events": events(game.news, seat),
        "offers": offers(game) if seat == game.to_act else [],
        "result": None,
    }


def worded(game, seat, language="en"):
    return Narrator(language, game.deck, NAMES).state(bare(game, seat))


def questions(game, kind):
    (offer,) = (each for each in worded(game, game.to_act)["offers"] if each["kind"] == kind)
    return {question["field"]: question for question in offer["questions"]}


@pytest.mark.parametrize("seed", range(4))
def test_every_event_and_every_choice_has_words_and_the_data_is_untouched(seed):
    narrator = Narrator(LANGUAGES[seed // 2], DECKS[seed % 2], NAMES)
    for game, _ in random_game(seed, 3, DECKS[seed % 2]):
        before = deepcopy(sent := bare(game, game.to_act))
        state = EXACTLY.validate_python(narrator.state(sent))
        assert sent == before
        for event in state["events"]:
            assert event["text"] == plain(event["parts"])
            assert event["text"][0].isupper() and event["text"][-1] in ".!"
        for offer, data in zip(state["offers"], sent["offers"], strict=True):
            labels = {each["field"]: each["values"] for each in offer["questions"]}
            assert offer["label"] and offer["options"] == data["options"]
            for field, values in offer["options"].items():
                assert len(set(labels.get(field, ["unasked"]))) == len(values)


@pytest.mark.parametrize("seed", range(4))
def test_the_words_owe_nothing_to_hidden_things(seed):
    rng = Random(seed)
    for game, action in random_game(seed, 2 + seed % 3, DECKS[seed % 2]):
        for seat in (None, game.to_act) if action else ():
            other = twin(game, seat, rng)
            other.news = game.news
            assert worded(other, seat) == worded(game, seat)


@pytest.mark.parametrize("seed", range(2))
def test_the_words_owe_nothing_to_a_rivals_secret_choices(seed):
    compared = 0
    for game, action in random_game(seed, 2, DECKS[seed]):
        if secret := action and secret_field(game, action):
            alike = (
                a for a in all_actions(offers(game)) if a | {secret: 0} == action | {secret: 0}
            )
            one, two = game.copy(), game.copy()
            apply(one, action)
            apply(two, next(alike))
            for seat in (None, 1 - game.to_act):
                assert one.reason or worded(one, seat) == worded(two, seat)
            compared += one.news != two.news
    assert compared > 3


def test_a_card_that_is_aimed_at_nobody_asks_for_no_seat_or_safe():
    assert questions(position(player("toolkit")), "use").keys() == {"card"}
    asked = questions(position(player("locksmith")), "use")
    assert [each["label"] for each in asked.values()] == ["Card", "Safe", "New combination"]


def test_a_guess_has_its_chance_for_each_safe():
    game = position(player(skills="rg"), player("", ["gy: ring", "yy: ring"], "r"))
    play(game, "examine", seat=1, safe=0, position=0, colour="green")
    play(game, "take", card="watch")
    guess = questions(game, "rob")["cubes"]
    assert guess["values"] == ["red green", "green red"]
    assert guess["chances"] == [[0, 33], [11, 11]]


def test_what_a_stethoscope_shows_is_deduced_by_its_user_alone():
    game = position(player("stethoscope"), player(safes=["r", "gy"]))
    play(game, "use", card="stethoscope", seat=1, safe=1)
    unknown = [cubes("rgy")]
    user, owner, spectator = (worded(game, seat)["deductions"][1] for seat in (0, 1, None))
    assert [each["colours"] for each in user] == [unknown, [["green"], ["yellow"]], []]
    assert owner == spectator
    assert owner[1] == {"colours": unknown * 2, "left": 9}


def test_the_combinations_are_listed_when_the_colours_do_not_say_it_all():
    game = position(player(skills="rg"), player(safes=["yy: ring"]))
    play(game, "rob", seat=1, safe=0, cubes=cubes("rg"))
    deduction = worded(game, None)["deductions"][1][0]
    assert len(deduction["combinations"]) == deduction["left"] == 8
    assert cubes("rg") not in deduction["combinations"]


def test_whoever_has_resigned_is_told_of_their_bots_moves():
    game = position(player(), player(), player())
    game.players[0].resigned = True
    play(game, "take", card="watch")
    assert worded(game, 0)["events"][0]["text"].startswith("Your bot takes")
