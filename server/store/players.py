"""Players: their keys, their games, and forgetting them.

Queries here go from one index to the next in separate steps, and not by joins. PostgreSQL caches
plans, and a join that it planned while the SQL tables were small may go on scanning them whole.
"""

import secrets
from collections import defaultdict

from protocol.errors import refusal
from server.store.base import Database, Player, SeatRow, StoredGame
from server.store.chat import ChatLines
from server.store.queues import Batcher

MAX_GAMES = 500  # in a player's list
MAX_KEYS = 100  # of one player

_GAMES = "SELECT id, code, phase, to_act, active_at, about FROM tables"

_DELETE_OWN_RESULTS = """
DELETE FROM tables WHERE id = ANY($1) AND head = 0 AND NOT EXISTS (
    SELECT 1 FROM seats WHERE table_id = tables.id AND player IS NOT NULL AND NOT player = ANY($2)
)"""
_BLANK_SEATS = """
UPDATE seats SET player = NULL, name = '?' WHERE table_id = ANY($1) AND player = ANY($2)
"""


class Players:
    def __init__(self, db: Database, chat: ChatLines) -> None:
        self._db, self._chat = db, chat
        self._lookups = Batcher(self._look_up)  # batched, as all ask at once after a restart

    async def find(self, key_hash: bytes) -> Player | None:
        return (await self._lookups.add(key_hash.hex())).get(key_hash.hex())

    async def add(self, key_hash: bytes, now: int) -> Player:
        """The key's player, who is made now if there is none."""
        while not (player := await self.find(key_hash)):
            id_ = secrets.token_hex(8)
            new = "INSERT INTO keys VALUES ($1, $2, $2, $3) ON CONFLICT DO NOTHING"
            if await self._db.change(new, key_hash.hex(), id_, now):
                return Player(id_, (id_,))
        return player

    async def linked(self, id_: str) -> list[str]:
        """The ids of all the keys that are linked to the key with this id, including itself."""
        query = "SELECT id FROM keys WHERE owner = (SELECT owner FROM keys WHERE id = $1)"
        return [each for (each,) in await self._db.read(query, id_)]

    async def link(self, own: Player, other: Player) -> None:
        """Merge two players into one, who takes the id of `other`. Raises Refused."""
        if len({*own.ids, *other.ids}) > MAX_KEYS:
            raise refusal("limit_reached", f"a player can link at most {MAX_KEYS} devices")
        both = [own.id, other.id]
        await self._db.change("UPDATE keys SET owner = $1 WHERE owner = ANY($2)", other.id, both)

    async def games(self, player: Player) -> list[StoredGame]:
        """Newest first. If there are too many, the oldest finished ones are left out."""
        games = await self._games(f"{_GAMES} WHERE id = ANY($1)", await self._tables_of(player))
        return sorted(games, key=lambda game: (game.active_at, game.id), reverse=True)

    async def game(self, code: str) -> StoredGame | None:
        return next(iter(await self._games(f"{_GAMES} WHERE code = $1", code)), None)

    async def forget(self, player: Player) -> None:
        """Erase all but the logs. Keys are deleted last, so that a retry can finish the job."""
        db, ids = self._db, list(player.ids)
        while tables := await self._tables_of(player):
            await db.change(_DELETE_OWN_RESULTS, tables, ids)
            await db.change(_BLANK_SEATS, tables, ids)
        await self._chat.erase(ids)
        await db.change("DELETE FROM keys WHERE id = ANY($1)", ids)  # and their subscriptions
        await db.scrub(erased=True)

    async def expire(self, before: int, now: int) -> None:
        """Delete players who have no seat, unless they got a key or had a seat since `before`."""
        db, due = self._db, "SELECT owner FROM keys WHERE swept_at < $1 ORDER BY swept_at LIMIT 100"
        while owners := {owner for (owner,) in await db.read(due, before)}:
            keys = await db.read(
                """SELECT owner, swept_at,
                    (SELECT 1 FROM seats WHERE player = keys.id LIMIT 1) AS seated
                FROM keys WHERE owner = ANY($1)""",
                list(owners),
            )
            kept = {owner for owner, swept_at, seated in keys if seated or swept_at >= before}
            await db.change("UPDATE keys SET swept_at = $1 WHERE owner = ANY($2)", now, list(kept))
            await db.change("DELETE FROM keys WHERE owner = ANY($1)", list(owners - kept))

    async def close(self) -> None:
        await self._lookups.drain()

    async def _look_up(self, hashes: list[str]) -> dict[str, Player]:
        owners = await self._db.read("SELECT owner FROM keys WHERE hash = ANY($1)", hashes)
        if not owners:
            return {}
        query = "SELECT hash, id, owner FROM keys WHERE owner = ANY($1) ORDER BY id"
        keys = await self._db.read(query, [owner for (owner,) in owners])
        groups = defaultdict(list)
        for _, id_, owner in keys:
            groups[owner].append(id_)
        return {hash_: Player(owner, tuple(groups[owner])) for hash_, _, owner in keys}

    async def _tables_of(self, player: Player) -> list[int]:
        query = f"""SELECT table_id FROM seats WHERE player = ANY($1)
            ORDER BY ended_at DESC LIMIT {MAX_GAMES}"""
        return [table for (table,) in await self._db.read(query, list(player.ids))]

    async def _games(self, query: str, value: object) -> list[StoredGame]:
        games = {}
        for id_, code, phase, to_act, active_at, about in await self._db.read(query, value):
            if not (has_log := phase != "result"):
                phase = "over"
            games[id_] = StoredGame(id_, code, phase, to_act, active_at, about or b"", [], has_log)
        for table, *seat in await self._db.read(
            """SELECT table_id, seat, name, (SELECT owner FROM keys WHERE id = player), details
            FROM seats WHERE table_id = ANY($1) ORDER BY table_id, seat""",
            list(games),
        ):
            games[table].seats.append(SeatRow(*seat))
        return list(games.values())
