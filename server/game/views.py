"""Who sees what (section 5 of the rules). A view is built up from what its reader may know."""

from protocol.events import Event
from protocol.views import OpenPlayer, PublicPlayer, Shown, Theft, View, You
from server.game.deck import Deck
from server.game.state import LAST_ROUND, QUIET_ROUNDS, Game, News, Player, Secret


def view(game: Game, seat: int | None) -> View:
    """All that a seat may know; with None, all that a spectator may."""
    players = [_public_player(player) for player in game.players]
    # Everyone sees where a stethoscope is put, though not what it shows.
    for listener, player in enumerate(game.players):
        for heard in player.heard:
            players[heard["owner"]]["safes"][heard["safe"]]["heard_by"].append(listener)
    round_, house_rules = game.round, game.deck.house_rules
    quiet_turns = max(game.turns_played - game.quiet_since, 0)
    return {
        "rules": game.rules,
        "house_rules": {**house_rules, "safe_levels": house_rules["safe_levels"].copy()},
        "round": round_,
        "turn": game.turn,
        "to_act": game.to_act,
        "phase": game.phase,
        "theft": _theft(game),
        "deck": len(game.pile),
        "loot": game.loot.copy(),
        "fence": game.fence.copy(),
        "players": players,
        "endings": {
            "full": game.last_turns,
            "quiet": max(QUIET_ROUNDS * len(game.players) - quiet_turns, 0),
            "dawn": max(LAST_ROUND - round_ + 1, 0),
        },
        "shown": everything(game) if game.phase == "over" else None,
        "you": None if seat is None else own_view(game.players[seat], game.deck),
    }


def own_view(player: Player, deck: Deck) -> You:
    return {
        **_open_player(player, deck),
        "heard": [{**heard, "cubes": heard["cubes"].copy()} for heard in player.heard],
    }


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


def _public_player(player: Player) -> PublicPlayer:
    return {
        "hand": len(player.hand),
        "abilities": player.abilities.copy(),
        "safes": [
            {
                "level": len(safe.combination),
                "cards": len(safe.cards),
                "revealed": safe.revealed.copy(),
                "ruled_out": [*map(list, safe.ruled_out)],
                "failed": [*map(list, safe.failed)] if safe.failed else [],
                "hints": safe.hints.copy(),
                "heard_by": [],
            }
            for safe in player.safes
        ],
        "gassed": player.gassed,
        "resigned": player.resigned,
    }


def _open_player(player: Player, deck: Deck) -> OpenPlayer:
    return {
        "hand": player.hand.copy(),
        "safes": [
            {"cards": safe.cards.copy(), "combination": safe.combination.copy()}
            for safe in player.safes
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
