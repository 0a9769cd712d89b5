"""The set-up (1), the passing of turns, and the endings (4)."""

from bisect import insort
from collections import deque

from protocol.shuffle import STARTING_COINS, shuffle
from protocol.views import Deal, Outcome
from server.game.deck import Deck
from server.game.state import LAST_ROUND, MAX_LEVEL, QUIET_ROUNDS, RULES_VERSION, Game, Player


def new_game(deck: Deck, deal: Deal, rules: int = RULES_VERSION) -> Game:
    """A game with one seat for each entry of the deal's `randomness`."""
    pile, first = shuffle(deal, deck.cards)
    players = [Player([deck.starting_coin] * STARTING_COINS) for _ in deal["randomness"]]
    game = Game(deck, deque(pile), players, turn=first, rules=rules)
    game.news.append({"kind": "dealt", "step": 0, "first": first})
    _refill(game)
    return game


def end_turn(game: Game) -> None:
    """Refill the Loot, then find the next player who has a turn, unless the game ends first."""
    game.phase, game.theft = "turn", None
    _refill(game)
    while True:
        game.turns_played += 1
        _check_endings(game)
        if game.reason:
            game.phase = "over"
            game.news.append({"kind": "ended", "step": game.step, "reason": game.reason})
            return
        game.turn = (game.turn + 1) % len(game.players)
        player = game.players[game.turn]
        if not player.gassed:
            return
        player.gassed = False
        game.news.append({"kind": "turn_lost", "step": game.step, "seat": game.turn})


def outcome(game: Game) -> Outcome | None:
    if game.reason is None:
        return None
    scores = [game.score(seat) for seat in range(len(game.players))]
    winners = [seat for seat, score in enumerate(scores) if score == max(scores)]
    return {"scores": scores, "winners": winners, "reason": game.reason}


def _refill(game: Game) -> None:
    """1.2 and 1.3: one card more than there are players, and Coins go to the Fence."""
    while game.pile and len(game.loot) <= len(game.players):
        card = game.pile.popleft()
        if card in game.deck.coins:
            insort(game.fence, card)
            game.news.append({"kind": "turned_up", "step": game.step, "card": card, "to": "fence"})
        else:
            game.loot.append(card)
            game.news.append({"kind": "turned_up", "step": game.step, "card": card, "to": "loot"})


def _check_endings(game: Game) -> None:
    """4.4: full first, and once its last turns have begun no other; then quiet; then dawn."""
    seats = len(game.players)
    one, two, three = game.players[game.turn].safes
    if game.last_turns is not None:
        game.last_turns -= 1
        if game.last_turns == 0:
            game.reason = "full"
    elif len(one.cards) == len(two.cards) == len(three.cards) == MAX_LEVEL:
        game.last_turns = seats - 1
        game.news.append({"kind": "last_turns", "step": game.step, "seat": game.turn})
    elif game.turns_played - game.quiet_since >= QUIET_ROUNDS * seats:
        game.reason = "quiet"
    elif game.turns_played >= LAST_ROUND * seats:
        game.reason = "dawn"
