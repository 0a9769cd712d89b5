"""The operator's view of a database, from a process of their own."""

import secrets
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

from protocol.text import name_key
from server.admin import orders
from server.admin.orders import AdminError
from server.store.base import Damaged
from server.tables.entries import TooNew
from server.tables.node import Node
from server.tables.record import Record, Sitter, hash_secret
from server.tables.table_log import Gone, TableLog

_NO_TABLE = "there is no table with that code"


class Operator:
    """Its methods raise AdminError or StoreError. A seat is given by its number or its name."""

    def __init__(self, node: Node) -> None:
        self._node, self._store, self._db = node, node.store, node.store.db

    async def tables(self, code: str | None, finished: bool) -> AsyncIterator[dict[str, Any]]:
        """The table with this code, or else the unfinished ones; with `finished`, all tables."""
        query = "SELECT code, phase, active_at FROM tables WHERE head > 0 AND"
        if code:
            if not (rows := await self._db.read(f"{query} code = $1", code)):
                raise AdminError(_NO_TABLE)
        else:
            phases = ["lobby", "playing", *(["deserted", "over"] if finished else [])]
            rows = await self._db.read(f"{query} phase = ANY($1) ORDER BY active_at DESC", phases)
        for each, phase, active_at in rows:
            row = {"table": each, "phase": phase, "active_at": _time(active_at)}
            try:
                yield row | _describe((await TableLog.load(self._node, each)).record)
            except (Damaged, TooNew):
                yield row | {"phase": "unreadable", "sitters": []}
            except Gone:
                continue

    async def close(self, code: str) -> None:
        if not await self._store.find(code):
            raise AdminError(_NO_TABLE)
        await orders.give(self._db, code)

    async def new_token(self, code: str, seat: str) -> tuple[str, str, str | None]:
        """The sitter's name, their seat's new token, and the server's public URL if it has one."""
        sitter, token = await self._sitter(code, seat), secrets.token_urlsafe(32)
        if sitter.gone or not sitter.token:
            raise AdminError(f"{sitter.name} {'has left' if sitter.gone else 'is a bot'}")
        answer = await orders.give(self._db, code, sitter.id, hash_secret(token))
        return sitter.name, token, answer.public_url

    async def ban(self, code: str, seat: str, by_address: bool) -> str:
        """Returns who is banned, in words."""
        sitter = await self._sitter(code, seat)
        if not (who := sitter.address if by_address else sitter.player):
            if sitter.address:
                raise AdminError(f"{sitter.name} has no key: only --address can ban them")
            what = "address" if by_address else "key"
            raise AdminError(f"no {what} is known for {sitter.name}, so none can be banned")
        add = "INSERT INTO bans VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
        for each in await self._with_linked(who):
            await self._db.change(add, each, code, sitter.seat, int(self._node.clock.wall()))
        return f"{sitter.name}'s {'address' if by_address else 'key'} ({who})"

    async def unban(self, who: str) -> list[str]:
        """Lift the ban on an address or a player's id. Returns those that were lifted."""
        linked = await self._with_linked(who)
        lifted = await self._db.read("SELECT who FROM bans WHERE who = ANY($1)", linked)
        await self._db.change("DELETE FROM bans WHERE who = ANY($1)", linked)
        return [each for (each,) in lifted]

    async def unban_seat(self, code: str, seat: str) -> list[str]:
        sitter = await self._sitter(code, seat)
        both = filter(None, (sitter.player, sitter.address))
        return [each for who in both for each in await self.unban(who)]

    async def bans(self) -> list[dict[str, Any]]:
        rows = await self._db.read("SELECT who, code, seat, made_at FROM bans ORDER BY made_at")
        return [
            {"who": who, "table": code, "seat": seat, "since": _time(made_at)}
            for who, code, seat, made_at in rows
        ]

    async def _with_linked(self, who: str) -> list[str]:
        return await self._store.players.linked(who) or [who]

    async def _sitter(self, code: str, seat: str) -> Sitter:
        """By name it also finds someone who has left, so that they can still be banned."""
        try:
            record = (await TableLog.load(self._node, code)).record
        except Gone:
            raise AdminError(_NO_TABLE) from None
        except TooNew:
            raise AdminError("that table needs a newer ladri") from None
        everyone = (*record.sitters, *reversed(record.former))
        found = [sitter for sitter in record.sitters if str(sitter.seat) == seat]
        found += [sitter for sitter in everyone if name_key(sitter.name) == name_key(seat)]
        if not found:
            seats = ", ".join(f"{sitter.seat} ({sitter.name})" for sitter in record.sitters)
            raise AdminError(f"that table has no such seat: it has {seats or 'none taken'}")
        return found[0]


def _describe(record: Record) -> dict[str, Any]:
    return {
        "deck": record.deck.name,
        "seats": record.seats,
        "public": record.public,
        "clock_seconds": record.clock_seconds,
        "moves": len(record.moves),
        "sitters": [
            {
                "seat": sitter.seat,
                "name": sitter.name,
                "bot": sitter.bot,
                "left": bool(sitter.gone),
                "player": sitter.player,
                "address": sitter.address,
            }
            for sitter in record.sitters
        ],
    }


def _time(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
