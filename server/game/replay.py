"""A finished game, played again from its record and checked at every move."""

from collections.abc import Iterator

from protocol.replay import Replay
from protocol.shuffle import commit
from server.game.deck import Deck
from server.game.legality import canonical, objection
from server.game.rules import replay_move
from server.game.state import Game
from server.game.turns import new_game, outcome


class Discrepancy(Exception):
    """The record is not that of a fair, legal game. `move` counts from 1, if a move is at fault."""

    def __init__(self, message: str, move: int | None = None) -> None:
        super().__init__(message)
        self.move = move


def play_back(replay: Replay) -> Iterator[Game]:
    """The game after the deal and after each move: one object, which changes.

    Raises Discrepancy at the first thing that is wrong.
    """
    deal = replay["deal"]
    if deal["commitment"] not in (None, commit(deal["secret"])):
        raise Discrepancy("the secret does not match the commitment")
    game = new_game(Deck(replay["cards"]), deal, replay["rules"])
    yield game
    for number, move in enumerate(replay["moves"], 1):
        action = canonical(move["action"])
        if game.to_act is None:
            raise Discrepancy("the game was already over", number)
        if move["seat"] != game.to_act:
            raise Discrepancy(f"seat {game.to_act} was to act, not seat {move['seat']}", number)
        if reason := objection(game, action):
            raise Discrepancy(reason, number)
        replay_move(game, {**move, "action": action})
        yield game
    if (result := outcome(game)) is None:
        raise Discrepancy("the moves stop before the game's end")
    if any(value != replay["result"].get(key) for key, value in result.items()):
        raise Discrepancy("the recorded result is not the one that the moves give")
