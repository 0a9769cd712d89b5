"""What each action does (section 2 of the rules). Only `offers` says whether it is legal."""

from bisect import insort
from collections.abc import Callable
from typing import Any

from protocol import actions
from protocol.events import (
    Examined,
    Sold,
    Stashed,
    Trained,
    Upgraded,
    Used,
    YouStashed,
    YouUpgraded,
)
from protocol.replay import Move
from server.game import theft
from server.game.effects import EQUIPMENT
from server.game.state import Game, Secret, TheftState
from server.game.turns import end_early, end_turn, resign


def apply(game: Game, action: actions.Action) -> None:
    """Make an action that is on offer. `game.news` then holds what happened."""
    game.next_step()
    if game.theft is None:
        _TURN[action["kind"]](game, action)
    elif action["kind"] == "rekey":
        theft.rekey(game, game.theft, action["cubes"])
    elif action["kind"] == "draw":
        theft.draw(game, game.theft)
    else:
        theft.stop(game, game.theft)


def replay_move(game: Game, move: Move) -> None:
    """Make a recorded move, which may be one that a bot made for a person."""
    action = move["action"]
    if action["kind"] == "resign":
        game.next_step()
        resign(game, move["seat"])
    elif action["kind"] == "end_game":
        game.next_step()
        end_early(game, "agreed")
    else:
        apply(game, action)
    if move["timed_out"]:
        game.news.insert(0, {"kind": "timed_out", "step": game.step, "seat": move["seat"]})
    elif move.get("stood_in"):
        game.news.insert(0, {"kind": "stood_in", "step": game.step, "seat": move["seat"]})


def _take(game: Game, action: actions.Take) -> None:
    card = action["card"]
    game.loot.remove(card)
    insort(game.players[game.turn].hand, card)
    if game.rules >= 2:
        game.break_quiet()
    game.news.append({"kind": "took", "step": game.step, "seat": game.turn, "card": card})
    end_turn(game)


def _upgrade(game: Game, action: actions.Upgrade) -> None:
    step, seat, index, colour = game.step, game.turn, action["safe"], action["colour"]
    safe, pay = game.players[seat].safes[index], action["pay"]
    _move(pay, game.players[seat].hand, game.fence)
    safe.combination.append(colour)
    safe.revealed.append(None)
    safe.ruled_out.append(())
    game.break_quiet()
    public = Upgraded(kind="upgraded", step=step, seat=seat, safe=index, level=safe.level, pay=pay)
    private: YouUpgraded = {**public, "kind": "you_upgraded", "colour": colour}
    game.news.append(Secret(seat, private, public))
    end_turn(game)


def _train(game: Game, action: actions.Train) -> None:
    player, colour, pay = game.players[game.turn], action["colour"], action["pay"]
    _move(pay, player.hand, game.fence)
    player.abilities[colour] = level = player.abilities[colour] + 1
    game.break_quiet()
    game.news.append(
        Trained(kind="trained", step=game.step, seat=game.turn, colour=colour, level=level, pay=pay)
    )
    end_turn(game)


def _sell(game: Game, action: actions.Sell) -> None:
    hand, card, coins = game.players[game.turn].hand, action["card"], action["coins"]
    hand.remove(card)
    game.pile.append(card)
    _move(coins, game.fence, hand)
    game.news.append(Sold(kind="sold", step=game.step, seat=game.turn, card=card, coins=coins))
    end_turn(game)


def _stash(game: Game, action: actions.Stash) -> None:
    player, card = game.players[game.turn], action["card"]
    player.hand.remove(card)
    player.safes[action["safe"]].cards.append(card)
    game.break_quiet()
    public = Stashed(kind="stashed", step=game.step, seat=game.turn, safe=action["safe"])
    private: YouStashed = {**public, "kind": "you_stashed", "card": card}
    game.news.append(Secret(game.turn, private, public))
    end_turn(game)


def _use(game: Game, action: actions.Use) -> None:
    card, owner, safe = action["card"], action["seat"], action["safe"]
    game.players[game.turn].hand.remove(card)
    game.news.append(
        Used(kind="used", step=game.step, seat=game.turn, owner=owner, safe=safe, card=card)
    )
    if begun := EQUIPMENT[game.deck.effect[card]].use(game, action):
        begun.equipment = card
        theft.begin(game, begun)
    else:
        game.pile.append(card)
        end_turn(game)


def _examine(game: Game, action: actions.Examine) -> None:
    safe = game.players[action["seat"]].safes[action["safe"]]
    position, colour = action["position"], action["colour"]
    right = safe.combination[position] == colour
    if right:
        safe.revealed[position] = colour
    elif colour not in safe.ruled_out[position]:
        safe.ruled_out[position] += (colour,)
    game.news.append(
        Examined(
            kind="examined",
            step=game.step,
            seat=game.turn,
            owner=action["seat"],
            safe=action["safe"],
            position=position,
            colour=colour,
            right=right,
        )
    )
    end_turn(game)


def _rob(game: Game, action: actions.Rob) -> None:
    theft.begin(game, TheftState(action["seat"], action["safe"], action["cubes"]))


def _pass(game: Game, action: actions.Pass) -> None:
    game.news.append({"kind": "passed", "step": game.step, "seat": game.turn})
    end_turn(game)


def _move(coins: list[str], source: list[str], target: list[str]) -> None:
    for coin in coins:
        source.remove(coin)
        insort(target, coin)


_TURN: dict[str, Callable[[Game, Any], None]] = {
    "take": _take,
    "upgrade": _upgrade,
    "train": _train,
    "sell": _sell,
    "stash": _stash,
    "use": _use,
    "examine": _examine,
    "rob": _rob,
    "pass": _pass,
}
