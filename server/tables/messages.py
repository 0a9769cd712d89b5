"""The messages that describe a table, built from its record."""

from collections.abc import Container
from itertools import islice
from typing import cast

from protocol.codec import MSGPACK
from protocol.replay import REPLAY_VERSION, Move, Replay
from protocol.server_messages import Company, Joined, Listing, Position, Roster, Sitter, TableInfo
from server.game.catalogue import catalogue
from server.game.turns import outcome
from server.tables.entries import Moved
from server.tables.record import Member, Record
from server.tables.states import in_hindsight


def joined(record: Record, seat: int | None, token: str | None, public_url: str | None) -> Joined:
    return {
        "type": "joined",
        "table": record.code,
        "seat": seat,
        "token": token,
        "cards": catalogue(record.deck),
        "commitment": record.commitment,
        "invite": public_url and f"{public_url}/t/{record.code}",
    }


def roster(record: Record, away: Container[int]) -> Roster:
    return {"type": "roster", **_company(record, away)}


def table_info(record: Record, away: Container[int]) -> TableInfo:
    fields = {"type": "table_info", **_company(record, away), "commitment": record.commitment}
    info = cast(TableInfo, fields)
    if record.game:
        info["round"] = record.game.round
    if record.mover:
        info["to_act"] = record.mover.seat
    return info


def listing(record: Record) -> bytes | None:
    """As the store keeps it."""
    reserved = record.series and record.phase == "lobby"
    if not record.public or record.phase == "over" or not record.people or reserved:
        return None
    listed: Listing = {
        "table": record.code,
        "phase": record.phase,
        "seats": record.seats,
        "clock_seconds": record.clock_seconds,
        "stand_ins": record.stand_ins,
        "names": [member.name for member in record.members],
        "bots": [member.name for member in record.members if member.bot or member.program],
    }
    return MSGPACK.encode(listed)


def replay(record: Record) -> Replay:
    """Holds every secret: for a finished game only."""
    result = record.game and outcome(record.game)
    assert result
    return {
        "format": "ladri-replay",
        "version": REPLAY_VERSION,
        "rules": record.rules,
        "table": record.code,
        "players": [member.name for member in record.members],
        "cards": record.deck.cards,
        "deal": record.deal,
        "moves": [_move(entry) for entry in record.moves],
        "result": result,
    }


def position(record: Record, step: int, seat: int | None) -> Position:
    """Shows any seat's secrets: for a finished game only."""
    assert record.phase == "over"
    view, events = in_hindsight(next(islice(record.positions(), step, None)), seat)
    return {
        "type": "position",
        "step": step,
        "last_step": len(record.moves),
        "seat": seat,
        "view": view,
        "events": events,
    }


def _company(record: Record, away: Container[int]) -> Company:
    host = record.host
    return {
        "table": record.code,
        "phase": record.phase,
        "seats": record.seats,
        "clock_seconds": record.clock_seconds,
        "stand_ins": record.stand_ins,
        "public": record.public,
        "host": host.seat if host else None,
        "players": [_sitter(record, member, away) for member in record.members],
        "held": [{"seat": seat, "name": name} for seat, name in record.held.items()],
        "asked": [member.seat for member in record.people if member.id in record.asked],
        "game": record.game_number,
    }


def _sitter(record: Record, member: Member, away: Container[int]) -> Sitter:
    return {
        "seat": member.seat,
        "name": member.name,
        "bot": member.bot,
        "connected": member.id not in away,
        "stand_in": member.stand_in,
        "contributed": member.randomness is not None,
        "program": member.program,
        "left": member.gone is not None,
        "wins": record.wins(member),
    }


def _move(entry: Moved) -> Move:
    return cast(Move, {field: value for field, value in entry.items() if field != "kind"})
