"""Whatever passes the check can be shown, so any error in showing it is our own."""

from copy import deepcopy
from random import Random

from client_cli import ConnectionFailed
from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import answers, question
from client_cli.drawing.board import draw_board
from client_cli.drawing.story import tell, tell_ending
from client_cli.table.consistency import check_state
from protocol import MSGPACK
from protocol.parsing import parse_server_message
from server.game import views
from server.tables.states import state
from tests.client_cli.positions import CARDS, deal, naming_of, random_game

WRONG = {int: [-1, 0, 2, 3, 9], str: ["?", "crown"], list: [[]], type(None): [0, 9]}


def states():
    for game in random_game(3, seed=5):
        seat = game.to_act or 0
        yield (
            deepcopy(state(game, seat, views.events(game.news, seat), deal(3))),
            naming_of(game, me=seat),
        )


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def show(message, naming):
    view = message["view"]
    [*tell(naming, message["events"]), *draw_board(naming, view, 80)]
    if message["result"]:
        tell_ending(naming, view["shown"], message["result"], 80)
    if message["offers"]:
        root = Choice.among(message["offers"], naming.cards)
        for choice in [root, *(onward for _, onward in answers(naming, view, root).values())]:
            if choice.field:
                question(naming, view, choice)
                answers(naming, view, choice)


def test_an_honest_state_passes_and_a_spoiled_one_is_refused_or_can_be_shown():
    rng, honest, refused = Random(1), list(states()), 0
    for message, _ in honest:
        check_state(message, CARDS)
    for _ in range(300):
        message, naming = rng.choice(honest if rng.random() < 0.9 else honest[-1:])
        message = deepcopy(message)
        parent, key = rng.choice(list(places(message)))
        parent[key] = rng.choice([None, *WRONG.get(type(parent[key]), [])])
        try:
            parsed = parse_server_message(MSGPACK, MSGPACK.encode(message))
            if parsed:
                check_state(parsed, CARDS)
        except (ValueError, ConnectionFailed):
            refused += 1
        else:
            if parsed:
                show(parsed, naming)
    assert 60 < refused < 270
