"""A theft, from the guess (rule 2.8) to the rekey (section 3)."""

from bisect import insort
from operator import eq

from protocol.cards import Colour
from protocol.events import (
    Rekeyed,
    RobFailed,
    SafeOpened,
    Stole,
    TheftEnded,
    TrapSprung,
    YouRekeyed,
)
from server.game.effects import TRAPS
from server.game.state import Game, Secret, TheftState
from server.game.turns import end_turn


def begin(game: Game, theft: TheftState) -> None:
    """Rule 2.8. None in a guess matches any colour."""
    if theft.guess is None:
        draw(game, theft)
        return
    safe, guess = game.players[theft.owner].safes[theft.safe], list(theft.guess)
    step, seat = game.step, game.turn
    right = sum(map(eq, guess, safe.combination))
    if right + guess.count(None) == safe.level:
        safe.revealed = list(safe.combination)
        game.news.append(
            SafeOpened(
                kind="safe_opened",
                step=step,
                seat=seat,
                owner=theft.owner,
                safe=theft.safe,
                cubes=guess,
                combination=safe.combination.copy(),
            )
        )
        draw(game, theft)
        return
    failure = RobFailed(
        kind="rob_failed", step=step, seat=seat, owner=theft.owner, safe=theft.safe, cubes=guess
    )
    if hinted := game.deck.house_rules["guess_hint"]:
        failure["right"] = right
    if tuple(guess) not in safe.failed:
        safe.failed.append(tuple(guess))
        if hinted:
            safe.hints.append(right)
    game.news.append(failure)
    _spend_equipment(game, theft)
    end_turn(game)


def draw(game: Game, theft: TheftState) -> None:
    """Rules 3.1 and 3.2: reveal the top card of an open safe."""
    step, seat, owner, index = game.step, game.turn, theft.owner, theft.safe
    safe = game.players[owner].safes[index]
    game.phase, game.theft = "theft", theft
    game.break_quiet()
    card = safe.cards.pop()
    if card in game.deck.traps:
        game.news.append(
            TrapSprung(kind="trap_sprung", step=step, seat=seat, owner=owner, safe=index, card=card)
        )
        TRAPS[game.deck.effect[card]].spring(game, theft)
        game.pile.append(card)
    else:
        game.news.append(
            Stole(kind="stole", step=step, seat=seat, owner=owner, safe=index, card=card)
        )
        insort(game.players[seat].hand, card)
        theft.taken.append(card)
    if theft.cut_short or not safe.cards:
        stop(game, theft)


def stop(game: Game, theft: TheftState) -> None:
    """Rules 3.3 and 3.6: the safe loses levels, and all that was learned of it is wiped."""
    safe = game.players[theft.owner].safes[theft.safe]
    game.relock(theft.owner, theft.safe, safe.combination[: safe.level - len(theft.taken)])
    _spend_equipment(game, theft)
    game.news.append(
        TheftEnded(
            kind="theft_ended",
            step=game.step,
            seat=game.turn,
            owner=theft.owner,
            safe=theft.safe,
            taken=len(theft.taken),
            level=safe.level,
        )
    )
    if safe.level:
        game.phase = "rekey"
    else:
        end_turn(game)


def rekey(game: Game, theft: TheftState, cubes: list[Colour]) -> None:
    """Rules 3.4 and 3.5: the owner decides, and then the thief's turn ends."""
    step, seat, safe = game.step, theft.owner, theft.safe
    game.players[seat].safes[safe].lock(cubes)
    game.news.append(
        Secret(
            seat,
            YouRekeyed(kind="you_rekeyed", step=step, seat=seat, safe=safe, cubes=cubes),
            Rekeyed(kind="rekeyed", step=step, seat=seat, safe=safe),
        )
    )
    end_turn(game)


def _spend_equipment(game: Game, theft: TheftState) -> None:
    """Section 6: Equipment goes under the deck last, after its theft."""
    if theft.equipment:
        game.pile.append(theft.equipment)
        theft.equipment = None
