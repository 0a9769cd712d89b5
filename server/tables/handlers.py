"""What is done with each message from a client. Any handler may raise Refused or Interrupted."""

import secrets
from collections.abc import Awaitable, Callable

from protocol import client_messages as requests
from protocol.errors import Refused, refusal
from server.game.deck_file import standard_deck
from server.tables import decisions, messages, votes
from server.tables.chat import ChatRelay
from server.tables.client import Client
from server.tables.cluster import ClusterFollower
from server.tables.entries import Entry
from server.tables.listings import Listings
from server.tables.node import Interrupted, Node
from server.tables.record import Member, Record, hash_token
from server.tables.registry import Registry
from server.tables.rematch import Rematches
from server.tables.table import Table

_PUBLIC_CLOCK = 60
_RETRY_WATCHING = 15.0
_COST_PER_MOVE = 0.03  # of loading a table and replaying its game, for the work queue


class Handlers:
    """It has a method for each message's `type`."""

    def __init__(self, node: Node) -> None:
        self._node, self.registry = node, Registry(node)
        self._listings, self._rematches = Listings(self.registry), Rematches(self.registry)
        self._chat = ChatRelay(self.registry, self._rematches)
        if node.store.peers:
            ClusterFollower(self.registry, self._chat, node.store.peers)

    def handle(self, client: Client, message: requests.ClientMessage) -> Awaitable[None]:
        handler: Callable[[Client, object], Awaitable[None]] = getattr(self, message["type"])
        return handler(client, message)

    def disconnect(self, client: Client) -> None:
        if client.table:
            self._table_of(client).depart(client)

    async def create(self, client: Client, request: requests.Create) -> None:
        _check_no_table(client)
        token = request.get("token") or secrets.token_urlsafe(32)
        hashed, address = hash_token(token), client.channel.address
        deck, public = self._node.settings.deck or standard_deck(), request.get("public", False)
        clock_seconds = request.get("clock_seconds", _PUBLIC_CLOCK if public else None)
        made = self.registry.first_entry(deck, request["seats"], public, clock_seconds)
        made["stand_ins"] = request.get("stand_ins", True)
        made["members"] = [(0, decisions.newcomer(request, hashed, address if public else None))]
        code = await self.registry.make(made, hashed, address)
        try:
            await self.resume(client, {"type": "resume", "table": code, "token": token})
        except Refused as refused:
            if refused.code == "unavailable":  # the table is saved, so this cannot be an error
                raise Interrupted from None
            raise

    async def join(self, client: Client, request: requests.Join) -> None:
        token = request.get("token") or secrets.token_urlsafe(32)
        hashed = hash_token(token)

        def decide(record: Record) -> Entry | None:
            if record.holder(hashed):  # the same request again
                return decisions.resume(record, hashed)
            return decisions.join(record, request, hashed, client.channel.address)

        await self._arrive(client, request["table"], token, -1, decide)

    async def resume(self, client: Client, request: requests.Resume) -> None:
        code, token, after = request["table"], request["token"], request.get("after", -1)
        hashed = hash_token(token)
        await self._arrive(client, code, token, after, lambda r: decisions.resume(r, hashed))

    async def watch(self, client: Client, request: requests.Watch) -> None:
        def check_room(record: Record) -> None:
            watching = self.registry.table(record.code).presence.spectators
            if watching >= self._node.settings.max_spectators:
                full = "this table has as many spectators as it allows"
                raise refusal("limit_reached", full, _RETRY_WATCHING)

        await self._arrive(client, request["table"], None, request.get("after", -1), check_room)

    async def peek(self, client: Client, request: requests.Peek) -> None:
        table = await self._look_up(client, request["table"])
        client.send(messages.table_info(table.record, table.presence.away_since))

    async def get_replay(self, client: Client, request: requests.GetReplay) -> None:
        record = (await self._look_up(client, request["table"])).record
        decisions.check_over(record)
        client.send({"type": "replay", "replay": messages.replay(record)})

    async def get_position(self, client: Client, request: requests.GetPosition) -> None:
        record = (await self._look_up(client, request["table"])).record
        decisions.check_position(record, request)
        client.send(messages.position(record, request["step"], request.get("seat")))

    async def list_tables(self, client: Client, request: requests.ListTables) -> None:
        await self._listings.send(client)

    async def ping(self, client: Client, request: requests.Ping) -> None:
        client.send({"type": "pong"})

    def act(self, client: Client, request: requests.Act) -> Awaitable[None]:
        def decide() -> Entry:
            record = self._table_of(client).record  # the seat may have been taken over meanwhile
            return decisions.act(record, client.seat, request["step"], request["action"])

        return self._table_of(client).submit(decide, refresh=False)

    async def contribute(self, client: Client, request: requests.Contribute) -> None:
        share = request["randomness"]
        await self._change(client, lambda t: decisions.contribute(t.record, _member(client), share))

    async def add_bot(self, client: Client, request: requests.AddBot) -> None:
        level = request.get("level", "normal")
        await self._change(client, lambda t: decisions.add_bot(t.record, client.member, level))

    async def free_seat(self, client: Client, request: requests.FreeSeat) -> None:
        seat = request["seat"]
        await self._change(client, lambda t: decisions.free_seat(t.record, client.member, seat))

    async def start(self, client: Client, request: requests.Start) -> None:
        await self._change(client, lambda t: votes.start(t, client.member))

    async def stand_in(self, client: Client, request: requests.StandIn) -> None:
        await self._change(client, lambda t: votes.stand_in(t, _member(client), request["seat"]))

    async def leave(self, client: Client, request: requests.Leave) -> None:
        if client.member:
            await self._change(client, lambda t: {"kind": "left", "member": _member(client).id})
        else:
            self._table_of(client).depart(client)
            client.send({"type": "left", "reason": "left"})

    async def chat(self, client: Client, request: requests.Say) -> None:
        await self._chat.say(self._table_of(client), _member(client), request["text"])

    async def rematch(self, client: Client, request: requests.AskRematch) -> None:
        await self._rematches.ask(self._table_of(client), client, _member(client))

    async def _arrive(
        self,
        client: Client,
        code: str,
        token: str | None,
        after: int,
        decide: Callable[[Record], Entry | None],
    ) -> None:
        """The one way to a table: in the token's seat, or with no token as a spectator."""
        _check_no_table(client)
        table = self.registry.table(code)
        # Before any wait: if this node now freezes, a later resume on another must outrank this.
        client.ticket = int(self._node.clock.wall() * 1e6)

        def admit() -> None:
            member = None if token is None else table.record.holder(hash_token(token))
            table.admit(client, member, token, after)

        try:
            await table.submit(lambda: decide(table.record), admit)
        finally:
            self._charge(client, table)
        if client.table:
            await self._rematches.link(table)
            await self._chat.send_history(table, client)

    async def _look_up(self, client: Client, code: str) -> Table:
        table = self.registry.table(code)
        await table.submit()
        self._charge(client, table)
        return table

    async def _change(self, client: Client, decide: Callable[[Table], Entry | None]) -> None:
        """The asker gets a roster even if all was already as they asked."""

        def answer() -> None:
            client.wants_roster = True

        await self._table_of(client).submit(lambda: decide(self._table_of(client)), answer)

    def _charge(self, client: Client, table: Table) -> None:
        if table.id:
            self._node.work.charge(client.channel.address, table.record.head * _COST_PER_MOVE)

    def _table_of(self, client: Client) -> Table:
        if client.table is None:
            text = "you are not at a table: create, join, resume or watch one"
            raise refusal("not_at_table", text)
        return self.registry.by_code[client.table]


def _check_no_table(client: Client) -> None:
    if client.table:
        raise refusal("already_at_table", "this connection is at a table: leave, or open another")


def _member(client: Client) -> Member:
    if client.member is None:
        raise refusal("not_seated", "you are watching: only a player can do that")
    return client.member
