"""The record of a finished game: making it, and playing it again with a check of every move."""

from collections.abc import Iterable, Iterator

from protocol.house_rules import DRAFT
from protocol.replay import REPLAY_VERSION, Move, Replay
from protocol.shuffle import commit
from protocol.views import Deal
from server.game.deck import Deck
from server.game.deck_file import name_of
from server.game.deck_limits import check_deck
from server.game.legality import canonical, objection
from server.game.rules import replay_move
from server.game.state import Game
from server.game.turns import new_game, outcome


class Discrepancy(Exception):
    """The record is not that of a fair, legal game. `move` counts from 1, if a move is at fault."""

    def __init__(self, message: str, move: int | None = None) -> None:
        super().__init__(message)
        self.move = move


def record_of(
    game: Game, table: str, names: Iterable[str], deal: Deal, moves: list[Move]
) -> Replay:
    if (result := outcome(game)) is None:
        raise ValueError("only a finished game has a replay")
    return {
        "format": "ladri-replay",
        "version": REPLAY_VERSION,
        "rules": game.rules,
        "table": table,
        "players": list(names),
        "cards": game.deck.cards,
        "deck": game.deck.name,
        "house_rules": game.deck.house_rules,
        "deal": deal,
        "moves": moves,
        "result": result,
    }


def deck_of(replay: Replay) -> Deck:
    """Raises DeckError if it cannot be played."""
    cards, house_rules = replay["cards"], replay.get("house_rules", DRAFT)
    check_deck(cards, house_rules)
    return Deck(cards, house_rules, replay.get("deck") or name_of(cards, house_rules))


def play_back(replay: Replay) -> Iterator[Game]:
    """The game after the deal and after each move: one object, which changes.

    Raises DeckError if the deck cannot be played, and Discrepancy at the first other fault.
    """
    deal = replay["deal"]
    if deal["commitment"] not in (None, commit(deal["secret"])):
        raise Discrepancy("the secret does not match the commitment")
    if deal.get("first", 0) not in range(len(deal["randomness"])):
        raise Discrepancy("the first player has no seat")
    game = new_game(deck_of(replay), deal, replay["rules"])
    yield game
    for number, recorded in enumerate(replay["moves"], 1):
        move: Move = {**recorded, "action": canonical(recorded["action"])}
        if reason := _fault(game, move):
            raise Discrepancy(reason, number)
        replay_move(game, move)
        yield game
    if (result := outcome(game)) is None:
        raise Discrepancy("the moves stop before the game's end")
    if any(value != replay["result"].get(key) for key, value in result.items()):
        raise Discrepancy("the recorded result is not the one that the moves give")


def _fault(game: Game, move: Move) -> str | None:
    seat, action = move["seat"], move["action"]
    if game.to_act is None:
        return "the game was already over"
    if action["kind"] == "resign" or action["kind"] == "end_game":
        if seat not in range(len(game.players)):
            return f"there is no seat {seat}"
        again = action["kind"] == "resign" and game.players[seat].resigned
        return f"seat {seat} had already resigned" if again else None
    if seat != game.to_act:
        return f"seat {game.to_act} was to act, not seat {seat}"
    return objection(game, action)
