"""What nodes tell each other through PostgreSQL.

Who is connected where is kept in the SQL tables `claims` and `nodes`. All else goes by NOTIFY.
"""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice

from protocol.server_messages import Chat
from server.store.base import Unavailable
from server.store.peers import Claim, Peers, Status
from server.store.postgres.pool import FAILURES, TIMEOUT, Pool, connect

_BEAT = 1.0
_TABLES_PER_NOTE = 300  # a NOTIFY holds under 8,000 bytes
_CLAIMS_PER_STATEMENT = 1000

_ALIVE = "beat_at > now() - interval '4 seconds'"

_LOOK = f"""
SELECT tables.id, head, ARRAY(
    SELECT (
        member, ticket, coalesce(node != $2, false),
        coalesce(node != $2 AND {_ALIVE}, false)
    ) FROM claims LEFT JOIN nodes ON nodes.id = node
    WHERE table_id = tables.id ORDER BY member
) FROM tables WHERE tables.id = ANY($1) AND head > 0
"""

_ATTENDED = f"""
SELECT DISTINCT table_id FROM claims
WHERE node = ANY(ARRAY(SELECT id FROM nodes WHERE id != $1 AND {_ALIVE}))
"""

# A claim's row stays when its socket closes. A node that was frozen meanwhile can then still see
# that a later socket took the seat, and closes its own.
_SEND = """
WITH claimed AS (
    INSERT INTO claims
    SELECT id, member, ticket, CASE WHEN here THEN $1 END
    FROM unnest($2::bigint[], $3::integer[], $4::bigint[], $5::boolean[])
        AS new (id, member, ticket, here)
    JOIN tables USING (id) WHERE id = ANY($2) ORDER BY id, member
    ON CONFLICT (table_id, member) DO UPDATE SET ticket = excluded.ticket, node = excluded.node
    WHERE claims.ticket <= excluded.ticket
)
SELECT pg_notify('ladri', note) FROM unnest($6::text[]) AS note
"""

_HEARTBEAT = """
WITH dead AS (DELETE FROM nodes WHERE beat_at < now() - interval '1 day' AND id != $1)
INSERT INTO nodes VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET beat_at = now()
"""


class PostgresPeers(Peers):
    def __init__(self, url: str, pool: Pool) -> None:
        self._url, self._pool = url, pool
        self.node = secrets.token_hex(8)
        self._hints: set[int] = set()
        self._stalls: set[int] = set()
        self._claims: dict[tuple[int, int], tuple[int, bool]] = {}
        self._chats: deque[str] = deque(maxlen=1000)
        self._to_send = asyncio.Event()

    async def look(self, tables: Collection[int]) -> dict[int, Status]:
        return {
            id_: Status(head, [Claim(*claim) for claim in claims])
            for id_, head, claims in await self._pool.read(_LOOK, list(tables), self.node)
        }

    async def attended(self) -> list[int]:
        return [table for (table,) in await self._pool.read(_ATTENDED, self.node)]

    def hint(self, table: int) -> None:
        self._hints.add(table)
        self._to_send.set()

    def report_stall(self, table: int) -> None:
        self._stalls.add(table)
        self._to_send.set()

    def claim(self, table: int, member: int, ticket: int, *, here: bool) -> None:
        self._claims[table, member] = (ticket, here)
        self._to_send.set()

    def say(self, table: int, chat: Chat) -> None:
        # PostgreSQL merges equal notifications, so `count` makes each line's different.
        self._chats.append(self._note(table=table, chat=chat, count=len(self._chats)))
        self._to_send.set()

    async def run(
        self,
        on_hint: Callable[[list[int]], None],
        on_chat: Callable[[int, Chat], None],
        on_stall: Callable[[int], None],
    ) -> None:
        def hear(connection: object, pid: int, channel: str, payload: object) -> None:
            note = json.loads(str(payload))
            if note["node"] != self.node:
                if "hints" in note:
                    on_hint(note["hints"])
                elif "chat" in note:
                    on_chat(note["table"], note["chat"])
                for table in note.get("stalls", ()):
                    on_stall(table)

        await asyncio.gather(self._listen(hear), self._send_all())

    async def _listen(self, hear: Callable[[object, int, str, object], None]) -> None:
        """The heartbeat goes over the listening connection, and so finds out when that dies."""
        while True:
            with suppress(Unavailable, *FAILURES):
                connection = await connect(self._url)
                try:
                    await asyncio.wait_for(connection.add_listener("ladri", hear), TIMEOUT)
                    while True:
                        await connection.execute(_HEARTBEAT, self.node, timeout=TIMEOUT)
                        await asyncio.sleep(_BEAT)
                finally:
                    connection.terminate()
            await asyncio.sleep(_BEAT / 4)

    async def _send_all(self) -> None:
        while True:
            await self._to_send.wait()
            self._to_send.clear()
            while self._claims or self._hints or self._stalls or self._chats:
                try:
                    await self._send()
                except Unavailable:
                    await asyncio.sleep(_BEAT / 4)

    async def _send(self) -> None:
        """If this fails, the claims are sent again. Notes are not: polling makes up for them."""
        claims = dict(islice(self._claims.items(), _CLAIMS_PER_STATEMENT))
        hints = list(self._hints | {table for table, _ in claims})
        notes = [
            self._note(**{kind: tables[start : start + _TABLES_PER_NOTE]})
            for kind, tables in (("hints", hints), ("stalls", list(self._stalls)))
            for start in range(0, len(tables), _TABLES_PER_NOTE)
        ]
        notes += self._chats
        self._hints.clear()
        self._stalls.clear()
        self._chats.clear()
        rows = [(*key, *value) for key, value in claims.items()]
        columns = [[row[column] for row in rows] for column in range(4)]
        await self._pool.read(_SEND, self.node, *columns, notes)
        for key, value in claims.items():
            if self._claims[key] == value:
                del self._claims[key]

    def _note(self, **fields: object) -> str:
        return json.dumps({"node": self.node, **fields})
