"""The cards of this theft go back into the safe. If any do, the theft ends."""

from protocol.events import Caged
from server.game.effect import Trap
from server.game.state import Game, TheftState


def spring(game: Game, theft: TheftState) -> None:
    seat, owner, safe = game.turn, theft.owner, theft.safe
    hand, back = game.players[seat].hand, []
    for card in theft.taken[::-1]:
        if card in hand:  # a dog may have had it
            hand.remove(card)
            theft.taken.remove(card)
            back.append(card)
    if back:
        game.players[owner].safes[safe].cards += back
        theft.cut_short = True
    game.news.append(
        Caged(kind="caged", step=game.step, seat=seat, owner=owner, safe=safe, cards=back)
    )


EFFECT = Trap(spring)
