"""All the tables: making them, finding them by code, and expiry."""

import secrets
from collections.abc import Callable
from functools import partial

from protocol.codec import MSGPACK
from protocol.errors import refusal
from protocol.shuffle import fixed_secret
from protocol.text import CODE_ALPHABET, CODE_LENGTH, is_code
from server.game.deck import Deck
from server.game.state import RULES_VERSION
from server.monitoring import log
from server.rate_limit import BucketsByAddress
from server.store.base import Full, NewTable, Phase, Quota, StoreError, Unavailable, Uncertain
from server.tables import messages
from server.tables.entries import Made, pack
from server.tables.node import Interrupted, Node
from server.tables.record import Record
from server.tables.table import Table
from server.tables.table_log import no_such_table

_BETWEEN_SWEEPS = 60.0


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

    def table(self, code: str) -> Table:
        """Submit to it at once: only then is it known to exist."""
        if not is_code(code):
            raise no_such_table()
        if code not in self.by_code:
            self.by_code[code] = Table(code, self.node, self._on_change)
        return self.by_code[code]

    def first_entry(self, deck: Deck, seats: int, public: bool, clock_seconds: int | None) -> Made:
        """That of an empty table, with a new secret."""
        seed = self.node.settings.seed
        return {
            "kind": "made",
            "rules": RULES_VERSION,
            "cards": MSGPACK.encode(deck.cards),
            "secret": secrets.token_hex(32) if seed is None else fixed_secret(seed),
            "seeded": seed is not None,
            "seats": seats,
            "public": public,
            "clock_seconds": clock_seconds,
            "members": [],
        }

    async def make(
        self, made: Made, creator: bytes, address: str | None, chat_from: int | None = None
    ) -> str:
        """The code of this creator's table, which is made now unless it exists."""
        node, settings = self.node, self.node.settings
        if wait := self._new_tables.wait(address):
            raise refusal("rate_limited", "your address has made too many tables lately", wait)
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
        now, listing = int(node.clock.wall()), messages.listing(Record(code, made))
        table = NewTable(code, creator, address, pack(made, 1), now, listing, chat_from)
        quota = Quota(settings.max_tables_per_address, settings.max_tables)
        self._new_tables.spend(address)  # before the wait, in which others may ask
        found = None
        try:
            found = await node.store.create(table, quota)
        except Full as problem:
            raise refusal("limit_reached", str(problem)) from None
        except Unavailable as problem:
            raise node.outage(problem) from None
        except Uncertain as problem:
            node.outage(problem)
            raise Interrupted from None
        finally:
            if found != code:
                self._new_tables.refund(address)
        return found

    def _on_change(self, table: Table) -> None:
        if table.unloaded:
            del self.by_code[table.code]
            self.by_id.pop(table.id, None)
        else:
            self.by_id[table.id] = table
        for listener in self.listeners:
            listener(table)

    async def _expire_for_ever(self) -> None:
        node, settings = self.node, self.node.settings
        lifetimes: dict[Phase, float] = {
            "lobby": settings.expire_unstarted,
            "playing": settings.expire_unfinished,
            "over": settings.expire_finished,
        }
        while True:
            await node.clock.sleep(min(_BETWEEN_SWEEPS, *lifetimes.values()))
            now = node.clock.wall()
            before = {phase: int(max(now - seconds, 0)) for phase, seconds in lifetimes.items()}
            try:
                while expired := await node.store.expire(before):
                    log.info("tables expired: %d", len(expired))
                    for id_ in self.by_id.keys() & expired:
                        node.spawn(self.by_id[id_].expire())
            except StoreError as problem:
                node.outage(problem)
