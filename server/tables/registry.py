"""All the tables: making them, finding them by code, their slow clocks, and expiry."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from protocol.errors import ErrorReason, Refused, refusal
from protocol.house_rules import HouseRules
from protocol.shuffle import fixed_secret
from protocol.text import CODE_ALPHABET, CODE_LENGTH, is_code
from server.game.state import RULES_VERSION
from server.monitoring import log
from server.rate_limit import BucketsByAddress
from server.store.base import Full, NewTable, Quota, StoreError
from server.tables import slow_clock
from server.tables.entries import Entry, Made, pack
from server.tables.node import Interrupted, Node
from server.tables.record import Record
from server.tables.summary import summary
from server.tables.table import Table
from server.tables.table_log import no_such_table

_BETWEEN_EXPIRIES = 60.0
_BETWEEN_CLOCK_SWEEPS = 10.0
_LONG_FREEZE = 60.0  # a pause this long, as when a laptop sleeps, counts as an outage


class Registry:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.by_code: dict[str, Table] = {}
        self.by_id: dict[int, Table] = {}  # those that have loaded
        self.listeners: list[Callable[[Table], None]] = []  # told of each table's changes
        hourly = node.settings.tables_per_hour
        self._new_tables = BucketsByAddress(hourly / 3600, hourly, node.clock)
        node.metrics.tables.set_function(partial(len, self.by_code))
        node.spawn(self._expire_for_ever())
        node.spawn(self._run_slow_clocks())

    def table(self, code: str) -> Table:
        """A table that may not exist. Call its `submit` at once, which loads it or refuses."""
        if not is_code(code):
            raise no_such_table()
        if code not in self.by_code:
            self.by_code[code] = Table(code, self.node, self._on_change)
        return self.by_code[code]

    async def look_up(self, code: str) -> Table:
        """The table as it is now, to be read at once. To change it, `submit` to `table(code)`."""
        await (table := self.table(code)).submit()
        return table

    def first_entry(self, deck: str, cards: bytes, house_rules: HouseRules, seats: int) -> Made:
        """The first entry of an empty private table with no clock, and with a new secret."""
        seed = self.node.settings.seed
        return {
            "kind": "made",
            "at": self.node.clock.wall(),
            "rules": RULES_VERSION,
            "deck": deck,
            "cards": cards,
            "house_rules": house_rules,
            "secret": secrets.token_hex(32) if seed is None else fixed_secret(seed),
            "seeded": seed is not None,
            "seats": seats,
            "public": False,
            "clock_seconds": None,
            "members": [],
        }

    async def make(
        self, made: Made, creator: bytes, address: str | None, chat_from: int | None = None
    ) -> str:
        """The code of this creator's table, which is made now unless it exists."""
        if wait := self._new_tables.wait(address):
            raise refusal("rate_limited", "your address has made too many tables lately", wait)
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
        now, first_summary = int(self.node.clock.wall()), summary(Record(code, made))
        # Spend first and refund later, or requests that come during the await would all pass.
        self._new_tables.spend(address)
        found = None
        try:
            found = await self._create(
                NewTable(code, creator, address, pack(made, 1), now, first_summary, chat_from)
            )
        finally:
            if found != code:
                self._new_tables.refund(address)
        return found

    async def delete(self, id_: int, reason: Literal["expired", "closed"] = "expired") -> None:
        await self.node.store.delete(id_)
        if table := self.by_id.get(id_):
            await table.close(reason)

    async def _create(self, table: NewTable) -> str:
        """If a quota is used up, delete a table that nobody is at to make room."""
        store, settings = self.node.store, self.node.settings
        quota = Quota(settings.max_tables_per_address, settings.max_tables)
        while True:
            try:
                return await store.create(table, quota)
            except Full as full:
                spare = await store.spare(full.origin, list(self.by_id))
                if spare is None:
                    reason: ErrorReason = "too_many_tables" if full.origin else "server_full"
                    raise refusal("limit_reached", str(full), reason=reason) from None
                await self.delete(spare)

    def _on_change(self, table: Table) -> None:
        if table.stage == "unloaded":
            del self.by_code[table.code]
            self.by_id.pop(table.id, None)
        else:
            self.by_id[table.id] = table
        for listener in self.listeners:
            listener(table)

    async def _run_slow_clocks(self) -> None:
        node, clock = self.node, self.node.clock
        while True:
            wall, running = clock.wall(), clock.now()
            await clock.sleep(_BETWEEN_CLOCK_SWEEPS)
            if (clock.wall() - wall) - (clock.now() - running) > _LONG_FREEZE:
                node.up_since = clock.wall()
            try:
                for code in await node.store.due(int(clock.wall())):
                    with suppress(Refused, Interrupted):
                        await self._do_what_is_overdue(self.table(code))
            except StoreError as problem:
                node.outage(problem)

    async def _do_what_is_overdue(self, table: Table) -> None:
        def decide() -> Entry | None:
            if table.timer.due:  # someone is here, so leave the bots' moves to the table's timer
                return None
            return slow_clock.overdue(self.node, table.record, table.bots)

        with table.pinned():
            while await self.node.work.run(None, table.submit(decide)):
                pass

    async def _expire_for_ever(self) -> None:
        node, settings = self.node, self.node.settings
        lifetimes = {
            "lobby": settings.expire_unstarted,
            "playing": settings.expire_unfinished,
            "over": settings.expire_finished,
            "result": settings.expire_results,
        }
        while True:
            await node.clock.sleep(min(_BETWEEN_EXPIRIES, *lifetimes.values()))
            try:
                while expired := await node.store.expire(int(node.clock.wall()), lifetimes):
                    log.info("tables expired: %d", len(expired))
                    for id_ in self.by_id.keys() & expired:
                        node.spawn(self.by_id[id_].close("expired"))
            except StoreError as problem:
                node.outage(problem)
