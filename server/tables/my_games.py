"""A player's list of games and their record, made from the store's summaries."""

from collections.abc import Iterator

from protocol.server_messages import Games, MyGame, Rival
from server.store.base import Player, StoredGame
from server.tables import messages, slow_clock
from server.tables.node import Node
from server.tables.summary import Seat, read_about, read_seats

_MOST_FINISHED = 100


def my_games(node: Node, player: Player, stored: list[StoredGame], language: str | None) -> Games:
    """`stored` has the newest first."""
    open_: list[MyGame] = []
    finished: list[MyGame] = []
    rivals: dict[str, Rival] = {}
    for game in stored:
        seats = read_seats(game.seats)
        mine = [seat for seat in seats if seat.player == player.id]
        if not mine or mine[0].details["standing"] == "declined":
            continue
        row = _row(node, game, seats, mine[0])
        if row["standing"] == "invited" and row["bots"].count(None) == 1:
            continue  # whoever asked for this rematch has turned it down since
        is_over = row["result"] or row["standing"] in ("resigned", "left")
        (finished if is_over else open_).append(row)
        for rival, won, lost in _outcomes(row, seats, mine[0]):
            assert rival.player
            first: Rival = {
                "player": rival.player,
                "name": rival.name,
                "games": 0,
                "won": 0,
                "lost": 0,
            }
            record = rivals.setdefault(rival.player, first)
            record["games"] += 1
            record["won"] += won
            record["lost"] += lost
    games = (
        sorted(open_, key=_urgency)
        + sorted(finished, key=lambda row: row["age_seconds"])[:_MOST_FINISHED]
    )
    for row in games:
        messages.explain(row, language)
    return {"type": "games", "games": games, "rivals": list(rivals.values())}


def _row(node: Node, game: StoredGame, seats: list[Seat], mine: Seat) -> MyGame:
    about, standing = read_about(game.about), mine.details["standing"]
    result, deadline = about["result"], about["deadline"]
    company = [seat for seat in seats if seat.details["standing"] != "declined"]
    return {
        "table": game.code,
        "phase": "over" if result else "lobby" if game.to_act is None else "playing",
        "deck": about["deck"],
        "house_rules": about["house_rules"],
        "seat": company.index(mine),
        "standing": standing,
        "names": [seat.name for seat in company],
        "bots": [seat.details.get("bot") for seat in company],
        "seats": about["seats"],
        "invited": [seat.name for seat in seats if seat.details["standing"] == "invited"],
        "declined": [seat.name for seat in seats if seat not in company],
        "game": about["game"],
        "your_turn": game.to_act == mine.number and standing == "seated",
        "to_act": game.to_act,
        "clock_seconds": about["clock_seconds"],
        "clock_ms": slow_clock.clock_ms(node, deadline) if deadline and not result else None,
        "age_seconds": max(0, int(node.clock.wall() - (about.get("ended_at") or game.active_at))),
        "result": result,
        "replay": bool(result) and game.has_log,
    }


def _outcomes(row: MyGame, seats: list[Seat], mine: Seat) -> Iterator[tuple[Seat, bool, bool]]:
    """Each rival who has a key, whether this player beat them, and whether this player lost."""
    if not (result := row["result"]) or row["standing"] == "left":
        return
    for rival in seats:
        if rival.player not in (None, mine.player) and rival.details["standing"] != "left":
            i_won, they_won = (seat.number in result["winners"] for seat in (mine, rival))
            yield rival, i_won and not they_won, they_won and not i_won


def _urgency(row: MyGame) -> tuple[int, float]:
    if row["your_turn"]:
        return 0, float("inf") if row["clock_ms"] is None else row["clock_ms"]
    return 1 if row["standing"] == "invited" else 2, 0
