"""The set-up (section 1), the passing of turns, and the endings (section 4)."""

from bisect import insort
from collections import deque

from protocol.shuffle import STARTING_COINS, shuffle, starting_combinations
from protocol.views import Abilities, Deal, Outcome
from server.game.deck import Deck
from server.game.state import LAST_ROUND, QUIET_ROUNDS, RULES_VERSION, Game, Player, Reason


def new_game(deck: Deck, deal: Deal, rules: int = RULES_VERSION) -> Game:
    """A game with one seat for each entry of the deal's `randomness`."""
    house_rules = deck.house_rules
    pile, first = shuffle(deal, deck.cards)
    game = Game(deck, deque(pile), [], turn=first, rules=rules)
    game.news.append({"kind": "dealt", "step": 0, "first": first})
    for seat, combinations in enumerate(starting_combinations(deal, house_rules["safe_levels"])):
        extra = [game.pile.popleft() for _ in range(house_rules["extra_cards"])]
        player = Player(sorted([deck.starting_coin] * STARTING_COINS + extra))
        level = house_rules["abilities"]
        player.abilities = Abilities(red=level, green=level, yellow=level)
        for safe, combination in zip(player.safes, combinations, strict=True):
            safe.lock(combination)
        game.players.append(player)
        if extra:
            game.news.append({"kind": "was_dealt", "step": 0, "seat": seat, "cards": extra})
    _refill(game)
    return game


def end_turn(game: Game) -> None:
    """Refill the Loot, then find the next player who has a turn, unless the game ends first."""
    game.phase, game.theft = "turn", None
    _refill(game)
    while True:
        game.turns_played += 1
        if reason := _ending(game):
            _end(game, reason)
            return
        game.turn = (game.turn + 1) % len(game.players)
        player = game.players[game.turn]
        if not player.gassed:
            return
        player.gassed = False
        game.news.append({"kind": "turn_lost", "step": game.step, "seat": game.turn})


def resign(game: Game, seat: int) -> None:
    """The seat can no longer win. The game ends when only one is left who can."""
    game.players[seat].resigned = True
    game.news.append({"kind": "resigned", "step": game.step, "seat": seat})
    if sum(not player.resigned for player in game.players) == 1:
        end_early(game, "resigned")


def end_early(game: Game, reason: Reason) -> None:
    """End the game as it stands, in the middle of a turn and perhaps of a theft."""
    if game.theft and game.theft.equipment:
        game.pile.append(game.theft.equipment)
    game.turns_played += 1
    _end(game, reason)


def outcome(game: Game) -> Outcome | None:
    if game.reason is None:
        return None
    scores = [game.score(seat) for seat in range(len(game.players))]
    running = [seat for seat, player in enumerate(game.players) if not player.resigned]
    best = max(scores[seat] for seat in running)
    winners = [seat for seat in running if scores[seat] == best]
    return {"scores": scores, "winners": winners, "reason": game.reason}


def _refill(game: Game) -> None:
    """Rules 1.2 and 1.3: one card more than there are players, and Coins go to the Fence."""
    while game.pile and len(game.loot) <= len(game.players):
        card = game.pile.popleft()
        if card in game.deck.coins:
            insort(game.fence, card)
            game.news.append({"kind": "turned_up", "step": game.step, "card": card, "to": "fence"})
        else:
            game.loot.append(card)
            game.news.append({"kind": "turned_up", "step": game.step, "card": card, "to": "loot"})


def _ending(game: Game) -> Reason | None:
    """Rule 4.4: full first, and once its last turns have begun no other; then quiet; then dawn."""
    seats = len(game.players)
    if game.last_turns is not None:
        game.last_turns -= 1
        if game.last_turns == 0:
            return "full"
    elif len(game.players[game.turn].stashed()) >= game.deck.house_rules["cards_to_end"]:
        game.last_turns = seats - 1
        game.news.append({"kind": "last_turns", "step": game.step, "seat": game.turn})
    elif game.turns_played - game.quiet_since >= QUIET_ROUNDS * seats:
        return "quiet"
    elif game.turns_played >= LAST_ROUND * seats:
        return "dawn"
    return None


def _end(game: Game, reason: Reason) -> None:
    game.phase, game.theft, game.reason = "over", None, reason
    game.news.append({"kind": "ended", "step": game.step, "reason": reason})
