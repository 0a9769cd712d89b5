"""The messages that describe a table, built from its record."""

from collections.abc import Container

from protocol.codec import MSGPACK
from protocol.replay import REPLAY_VERSION, Replay
from protocol.server_messages import Company, Joined, Listing, Setting
from server.game.state import RULES_VERSION
from server.game.turns import outcome
from server.tables.record import Record


def joined(record: Record, seat: int | None, token: str | None, public_url: str | None) -> Joined:
    return {
        "type": "joined",
        "table": record.code,
        "seat": seat,
        "token": token,
        "cards": record.deck.cards,
        "commitment": record.commitment,
        "invite": public_url and f"{public_url}/t/{record.code}",
    }


def company(record: Record, away: Container[int]) -> Company:
    host = record.host
    return {
        **_setting(record),
        "public": record.public,
        "host": host.seat if host else None,
        "players": [
            {
                "seat": member.seat,
                "name": member.name,
                "bot": member.bot,
                "connected": member.id not in away,
                "stand_in": member.stand_in,
                "contributed": member.randomness is not None,
            }
            for member in record.members
        ],
    }


def listing(record: Record) -> bytes | None:
    """As the store keeps it."""
    if not record.public or record.phase == "over" or not record.people:
        return None
    listed: Listing = {**_setting(record), "names": [member.name for member in record.members]}
    return MSGPACK.encode(listed)


def replay(record: Record) -> Replay:
    """Holds every secret: for a finished game only."""
    result = record.game and outcome(record.game)
    assert result
    return {
        "format": "ladri-replay",
        "version": REPLAY_VERSION,
        "rules": RULES_VERSION,
        "table": record.code,
        "players": [member.name for member in record.members],
        "cards": record.deck.cards,
        "deal": record.deal,
        "moves": [
            {"seat": move["seat"], "action": move["action"], "timed_out": move["timed_out"]}
            for move in record.moves
        ],
        "result": result,
    }


def _setting(record: Record) -> Setting:
    return {
        "table": record.code,
        "phase": record.phase,
        "seats": record.seats,
        "clock_seconds": record.clock_seconds,
    }
