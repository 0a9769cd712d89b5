"""Who sees what (5). Each view is built up from what its recipient may know."""

from typing import Any, cast

from protocol.events import Event
from protocol.views import OpenPlayer, PublicPlayer, Shown, Theft, View, You
from server.game.deck import Deck
from server.game.state import LAST_ROUND, QUIET_ROUNDS, Game, News, Player, Secret


def view(game: Game, seat: int | None) -> View:
    """All that a seat may know; with None, all that a spectator may."""
    whole = table_view(game)
    whole["players"] = [public_player(player) for player in game.players]
    whole["you"] = None if seat is None else own_view(game.players[seat], game.deck)
    return cast(View, whole)


def table_view(game: Game) -> dict[str, Any]:
    """The fields of a view other than `players` and `you`. All are public."""
    round_ = game.round
    quiet_turns = max(game.turns_played - game.quiet_since, 0)
    return {
        "rules": game.rules,
        "round": round_,
        "turn": game.turn,
        "to_act": game.to_act,
        "phase": game.phase,
        "theft": _theft(game),
        "deck": len(game.pile),
        "loot": game.loot.copy(),
        "fence": game.fence.copy(),
        "endings": {
            "full": game.last_turns,
            "quiet": max(QUIET_ROUNDS * len(game.players) - quiet_turns, 0),
            "dawn": max(LAST_ROUND - round_ + 1, 0),
        },
        "shown": everything(game) if game.phase == "over" else None,
    }


def public_player(player: Player) -> PublicPlayer:
    return {
        "hand": len(player.hand),
        "abilities": player.abilities,
        "safes": [
            {
                "level": len(safe.combination),
                "cards": len(safe.cards),
                "revealed": safe.revealed,
                "ruled_out": safe.ruled_out,
                "failed": safe.failed,
            }
            for safe in player.safes
        ],
        "gassed": player.gassed,
    }


def own_view(player: Player, deck: Deck) -> You:
    return {**_open_player(player, deck), "heard": player.heard}


def everything(game: Game) -> Shown:
    """Every secret: for a finished game, or the replay of one."""
    players = [_open_player(player, game.deck) for player in game.players]
    return {"players": players, "deck": list(game.pile)}


def events(news: News, seat: int | None) -> list[Event]:
    """The news as a seat may hear it; with None, as a spectator may."""
    told: list[Event] = []
    for item in news:
        if not isinstance(item, Secret):
            told.append(item)
        elif item.seat == seat:
            told.append(item.private)
        elif item.public:
            told.append(item.public)
    return told


def _open_player(player: Player, deck: Deck) -> OpenPlayer:
    return {
        "hand": player.hand.copy(),
        "safes": [
            {"cards": safe.cards.copy(), "combination": safe.combination} for safe in player.safes
        ],
        "score": player.score(deck),
    }


def _theft(game: Game) -> Theft | None:
    if (theft := game.theft) is None:
        return None
    return {
        "owner": theft.owner,
        "safe": theft.safe,
        "taken": len(theft.taken),
        "equipment": theft.equipment,
    }
