"""Orders and bans: rows that the operator writes, and that a running server looks for.

An order's `answer` is NULL until a node takes it, then empty, and at last an Answer as JSON.
Its `seat` holds a sitter's id, since a lobby's seats may change hands while the order waits.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import NamedTuple

from protocol.errors import Refused, refusal
from server.store.base import Database, StoreError
from server.tables import decisions
from server.tables.entries import Entry
from server.tables.handlers import Handlers
from server.tables.node import Interrupted
from server.tables.record import Record

_BETWEEN_LOOKS = 1.0
_TAKE_TIMEOUT, _ANSWER_TIMEOUT = 5.0, 30.0  # for a server to take an order, and to answer it
_IN_DOUBT = "the server did not say whether it did that: give the command again"


class AdminError(Exception):
    """Its text is a sentence for the operator."""


class Answer(NamedTuple):
    error: str | None
    public_url: str | None


async def give(
    db: Database, code: str, sitter: int | None = None, token_hash: bytes | None = None
) -> Answer:
    """Have a server give a sitter a new token or, with no sitter, close the table."""
    id_, loop = secrets.token_hex(8), asyncio.get_running_loop()
    order = id_, code, sitter, token_hash
    await db.change("INSERT INTO orders VALUES ($1, $2, $3, $4, NULL)", *order)
    try:
        began, withdraw = loop.time(), "DELETE FROM orders WHERE id = $1 AND answer IS NULL"
        while (waited := loop.time() - began) < _ANSWER_TIMEOUT:
            await asyncio.sleep(_BETWEEN_LOOKS / 10)
            ((text,),) = await db.read("SELECT answer FROM orders WHERE id = $1", id_)
            if text:
                if (answer := Answer(*json.loads(text))).error:
                    raise AdminError(answer.error)
                return answer
            if waited > _TAKE_TIMEOUT and await db.change(withdraw, id_):
                raise AdminError("no server is running on this database, so nothing was done")
        raise AdminError(_IN_DOUBT)
    finally:
        await db.change("DELETE FROM orders WHERE id = $1", id_)


async def obey(handlers: Handlers) -> None:
    """Keep this node's bans up to date, and carry out orders, until cancelled."""
    node = handlers.registry.node
    db = node.store.db
    while True:
        with suppress(StoreError):  # the players' own requests report an outage
            banned = {who for (who,) in await db.read("SELECT who FROM bans")}
            if banned != node.banned:
                node.banned = banned
                handlers.drop_banned()
            waiting = "SELECT id, code, seat, token FROM orders WHERE answer IS NULL"
            for id_, *order in await db.read(waiting):
                take = "UPDATE orders SET answer = '' WHERE id = $1 AND answer IS NULL"
                if await db.change(take, id_):
                    answer = json.dumps(await _carry_out(handlers, *order))
                    await db.change("UPDATE orders SET answer = $2 WHERE id = $1", id_, answer)
        await asyncio.sleep(_BETWEEN_LOOKS)


async def _carry_out(handlers: Handlers, code: str, id_: int | None, token_hash: bytes) -> Answer:
    def relink(record: Record) -> Entry:
        for sitter in record.sitters:
            if sitter.id == id_:
                return decisions.relink(record, sitter.seat, token_hash)
        raise refusal("not_allowed", "they have just left that table")

    try:
        if id_ is None:
            await handlers.close_table(code)
        else:
            table = handlers.registry.table(code)
            await table.submit(lambda: relink(table.record))
    except Refused as refused:
        return Answer(refused.error["message"], None)
    except (Interrupted, StoreError):
        return Answer(_IN_DOUBT, None)
    return Answer(None, handlers.registry.node.settings.public_url)
