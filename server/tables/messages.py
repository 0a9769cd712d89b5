"""The messages that describe a table, built from its record."""

from collections.abc import Container
from itertools import islice
from typing import cast

from protocol.client_messages import GetPosition
from protocol.replay import Move, Replay
from protocol.server_messages import (
    Company,
    Joined,
    Listing,
    Position,
    Roster,
    Setting,
    TableInfo,
    Variant,
)
from server import words
from server.game.replay import record_of
from server.tables.record import Record
from server.tables.states import events_in_hindsight, view_in_hindsight


def narrator(record: Record, language: str) -> words.Narrator:
    return words.Narrator(language, record.deck, [sitter.name for sitter in record.sitters])


def explain(variant: Variant, language: str | None) -> None:
    """Add the words for its house rules."""
    if language:
        variant["differences"] = words.differences(variant["house_rules"], language)


def joined(
    record: Record,
    seat: int | None,
    token: str | None,
    language: str | None,
    public_url: str | None,
) -> Joined:
    message: Joined = {
        "type": "joined",
        "table": record.code,
        "seat": seat,
        "token": token,
        "deck": record.deck.name,
        "house_rules": record.deck.house_rules,
        "cards": words.catalogue(record.deck, language),
        "commitment": record.commitment,
        "invite": public_url and f"{public_url}/t/{record.code}",
        "rulebook": f"rules?table={record.code}" + (f"&language={language}" if language else ""),
    }
    explain(message, language)
    if language:
        message["topics"] = words.topics(record.deck.house_rules, language, record.rules)
    if record.tutorial:
        message["tutorial"] = True
    return message


def roster(record: Record, away: Container[int]) -> Roster:
    return {"type": "roster", **_company(record, away)}


def table_info(record: Record, away: Container[int], language: str | None) -> TableInfo:
    fields = {"type": "table_info", **_company(record, away), "commitment": record.commitment}
    explain(info := cast(TableInfo, fields), language)
    if record.game:
        info["round"] = record.game.round
    if record.mover:
        info["to_act"] = record.mover.seat
    return info


def listing(record: Record) -> Listing | None:
    reserved = record.series and record.phase == "lobby"
    if not record.public or record.phase == "over" or not record.people or reserved:
        return None
    return {
        **_setting(record),
        "names": [sitter.name for sitter in record.sitters],
        "bots": [sitter.name for sitter in record.sitters if sitter.bot or sitter.program],
    }


def replay(record: Record) -> Replay:
    """Contains every secret: for a finished game only."""
    assert record.game
    names = [sitter.name for sitter in record.sitters]
    return record_of(record.game, record.code, names, record.deal, list(map(_move, record.moves)))


def position(record: Record, request: GetPosition, language: str | None) -> Position:
    """Shows any seat's secrets: for a finished game only."""
    assert record.phase == "over"
    step, seat, events = request["step"], request.get("seat"), []
    for game in islice(record.positions(), step + 1):
        if game.step > request.get("after", step - 1):
            events += events_in_hindsight(game, seat)
    message: Position = {
        "type": "position",
        "step": step,
        "last_step": len(record.moves),
        "seat": seat,
        "view": view_in_hindsight(game, seat),
        "events": events,
    }
    return narrator(record, language).position(message) if language else message


def _setting(record: Record) -> Setting:
    return {
        "table": record.code,
        "phase": record.phase,
        "seats": record.seats,
        "deck": record.deck.name,
        "house_rules": record.deck.house_rules,
        "clock_seconds": record.clock_seconds,
        "stand_ins": record.stand_ins,
    }


def _company(record: Record, away: Container[int]) -> Company:
    host = record.host
    return {
        **_setting(record),
        "public": record.public,
        "host": host.seat if host else None,
        "players": [
            {
                "seat": sitter.seat,
                "name": sitter.name,
                "player": sitter.player,
                "bot": sitter.bot,
                "connected": sitter.id not in away,
                "stand_in": sitter.stand_in,
                "contributed": sitter.randomness is not None,
                "program": sitter.program,
                "left": sitter.gone is not None,
                "resigned": record.has_resigned(sitter),
                "relinked": sitter.relinked,
                "wins": record.wins(sitter),
            }
            for sitter in record.sitters
        ],
        "held": [{"seat": seat, "name": each.name} for seat, each in record.held.items()],
        "declined": [each.name for each in record.invitations.values() if each.declined],
        "asked": [sitter.seat for sitter in record.people if sitter.id in record.asked],
        "ending": [sitter.seat for sitter in record.contenders if sitter.id in record.ending],
        "game": record.game_number,
        "first": record.first,
    }


def _move(entry: Move) -> Move:
    """Without the fields that only the log has."""
    return cast(Move, {key: value for key, value in entry.items() if key in Move.__annotations__})
