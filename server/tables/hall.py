"""All the tables: making them, finding them by code, following other nodes, and expiry."""

import asyncio
import secrets
from collections.abc import Awaitable
from functools import partial
from typing import TypeVar, cast

from protocol.codec import MSGPACK
from protocol.errors import refusal
from protocol.server_messages import Chat, Listing
from protocol.shuffle import fixed_secret
from protocol.text import CODE_ALPHABET, CODE_LENGTH, is_code
from server.game.deck import Deck
from server.game.state import RULES_VERSION
from server.monitoring import log
from server.store.base import Full, NewTable, Phase, Quota, StoreError, Unavailable, Uncertain
from server.store.peers import Peers, Status
from server.tables import messages
from server.tables.entries import Made, Newcomer, pack
from server.tables.node import Interrupted, Node
from server.tables.record import Record
from server.tables.table import Table, no_such_table

T = TypeVar("T")

_POLL = 1.0
_TABLES_PER_LOOK = 500
_SWEEP = 60.0


class Hall:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.tables: dict[str, Table] = {}
        self._by_id: dict[int, Table] = {}
        self._hinted: set[int] = set()
        self._has_hints = asyncio.Event()
        self._following: set[Table] = set()
        node.metrics.tables.set_function(partial(len, self.tables))
        node.spawn(node.clock.tick())
        node.spawn(self._expire_for_ever())
        if peers := node.store.peers:
            node.spawn(peers.run(self._on_hint, self._on_chat))
            node.spawn(self._poll(peers))
            node.spawn(self._take_hints(peers))

    def table(self, code: str) -> Table:
        """Enter it at once, and `refresh` it: only then is it known to exist."""
        if not is_code(code):
            raise no_such_table()
        if code not in self.tables:
            self.tables[code] = Table(code, self.node, self._remember, self._forget)
        return self.tables[code]

    async def make(
        self,
        creator: bytes,
        origin: str | None,
        deck: Deck,
        seats: int,
        public: bool,
        clock_seconds: int | None,
        members: list[tuple[int, Newcomer]],
    ) -> str:
        """The code of this creator's table, which is made now unless it exists."""
        node, settings = self.node, self.node.settings
        seed = settings.seed
        made: Made = {
            "kind": "made",
            "rules": RULES_VERSION,
            "cards": MSGPACK.encode(deck.cards),
            "secret": secrets.token_hex(32) if seed is None else fixed_secret(seed),
            "seeded": seed is not None,
            "seats": seats,
            "public": public,
            "clock_seconds": clock_seconds,
            "members": members,
        }
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
        listing = messages.listing(Record(code, made))
        table = NewTable(code, creator, origin, pack(made, 1), int(node.clock.wall()), listing)
        quota = Quota(settings.max_tables_per_address, settings.max_tables)
        return await self._ask(node.store.create(table, quota))

    async def listings(self) -> list[Listing]:
        attended = [
            id_
            for id_, table in self._by_id.items()
            if table.record.public and any(guest.member for guest in table.audience.guests)
        ]
        found = await self._ask(self.node.store.listings(attended))
        return [cast(Listing, MSGPACK.decode(listing)) for listing in found]

    async def _ask(self, call: Awaitable[T]) -> T:
        try:
            return await call
        except Full as problem:
            raise refusal("limit_reached", str(problem)) from None
        except Unavailable as problem:
            raise self.node.outage(problem) from None
        except Uncertain as problem:
            self.node.outage(problem)
            raise Interrupted from None

    def _remember(self, table: Table) -> None:
        self._by_id[table.id] = table

    def _forget(self, table: Table) -> None:
        del self.tables[table.code]
        self._by_id.pop(table.id, None)

    async def _expire_for_ever(self) -> None:
        node, settings = self.node, self.node.settings
        lifetimes: dict[Phase, float] = {
            "lobby": settings.expire_unstarted,
            "playing": settings.expire_unfinished,
            "over": settings.expire_finished,
        }
        while True:
            await node.clock.sleep(min(_SWEEP, *lifetimes.values()))
            now = node.clock.wall()
            before = {phase: int(max(now - seconds, 0)) for phase, seconds in lifetimes.items()}
            try:
                while expired := await node.store.expire(before):
                    log.info("tables expired: %d", len(expired))
                    for id_ in self._by_id.keys() & expired:
                        self._follow_soon(self._by_id[id_], None)
            except StoreError as problem:
                node.outage(problem)

    def _on_hint(self, tables: list[int]) -> None:
        if loaded := [id_ for id_ in tables if id_ in self._by_id]:
            self._hinted.update(loaded)
            self._has_hints.set()

    def _on_chat(self, table: int, chat: Chat) -> None:
        if table in self._by_id:
            self._by_id[table].audience.tell(chat)

    async def _take_hints(self, peers: Peers) -> None:
        while True:
            await self._has_hints.wait()
            self._has_hints.clear()
            hinted, self._hinted = self._hinted, set()
            await self._look(peers, list(hinted))

    async def _poll(self, peers: Peers) -> None:
        """A hint can be missed, and a node that dies gives none."""
        while True:
            await asyncio.sleep(_POLL)
            await self._look(peers, list(self._by_id))

    async def _look(self, peers: Peers, ids: list[int]) -> None:
        for start in range(0, len(ids), _TABLES_PER_LOOK):
            some = ids[start : start + _TABLES_PER_LOOK]
            try:
                statuses = await peers.look(some)
            except Unavailable as problem:
                self.node.outage(problem)
                for table in self._by_id.values():
                    table.pacer.restart()
                return
            for id_ in some:
                if (loaded := self._by_id.get(id_)) and loaded.lags(statuses.get(id_)):
                    self._follow_soon(loaded, statuses.get(id_))

    def _follow_soon(self, table: Table, status: Status | None) -> None:
        if table in self._following:
            self._hinted.add(table.id)  # looked at again when the one under way is done
            return

        async def follow() -> None:
            try:
                async with table:
                    await table.follow(status)
            finally:
                self._following.remove(table)
                if table.id in self._hinted:
                    self._has_hints.set()

        self._following.add(table)
        self.node.spawn(follow())
