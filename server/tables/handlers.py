"""What is done with each message from a client. Any handler may raise Refused or Interrupted."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

from protocol import client_messages as requests
from protocol.codec import MSGPACK
from protocol.errors import Refused, refusal
from protocol.house_rules import HouseRules
from protocol.shuffle import fixed_secret
from server.bots import tutor
from server.game import deck_file
from server.game.deck import Deck
from server.store.base import StoreError, Uncertain
from server.tables import decisions, messages, votes
from server.tables.chat import ChatRelay
from server.tables.client import Client
from server.tables.cluster import ClusterFollower
from server.tables.decisions import Proof
from server.tables.entries import Entry, Made
from server.tables.listings import Listings
from server.tables.node import Interrupted, Node
from server.tables.players import PlayerHandlers
from server.tables.record import Record, Sitter, hash_secret
from server.tables.registry import Registry
from server.tables.rematch import Rematches
from server.tables.table import Table

_PUBLIC_CLOCK = 60
_RETRY_WATCHING = 15.0

_Arrival = requests.Join | requests.Resume | requests.Watch


class Handlers(PlayerHandlers):
    """A method for each message's `type`, and a few for whoever runs the server."""

    def __init__(self, node: Node) -> None:
        super().__init__(Registry(node))
        self._listings, self._rematches = Listings(self.registry), Rematches(self.registry)
        self._chat = ChatRelay(self.registry, self._rematches)
        if node.store.peers:
            ClusterFollower(self.registry, self._chat, node.store.peers)

    async def handle(self, client: Client, message: requests.ClientMessage) -> None:
        handler: Callable[[Client, object], Awaitable[None]] = getattr(self, message["type"])
        try:
            await handler(client, message)
        except StoreError as problem:
            unavailable = self._node.outage(problem)
            raise Interrupted if isinstance(problem, Uncertain) else unavailable from None

    def disconnect(self, client: Client) -> None:
        if client.table:
            self._table_of(client).depart(client)

    async def deck_of(self, code: str) -> Deck:
        return (await self.registry.look_up(code)).record.deck

    async def new_token(self, code: str, seat: int) -> str:
        """For someone who has lost their token. The old token and key no longer open the seat."""
        token, table = secrets.token_urlsafe(32), self.registry.table(code)
        await table.submit(lambda: decisions.relink(table.record, seat, hash_secret(token)))
        return token

    async def close_table(self, code: str) -> None:
        if id_ := await self._store.find(code):
            await self.registry.delete(id_, "closed")

    def drop_banned(self) -> None:
        for table in list(self.registry.by_id.values()):
            for client in table.presence.clients.copy():
                if self._is_banned(client, client.sitter.player if client.sitter else None):
                    table.depart(client)
                    client.send({"type": "left", "reason": "banned"})

    async def create(self, client: Client, request: requests.Create) -> None:
        _check_no_table(client)
        player = await self._node.player(request.get("key"))
        self._check_ban(client, *(player.ids if player else ()))
        token = request.get("token") or secrets.token_urlsafe(32)
        hashed, address = hash_secret(token), client.channel.address
        made = self._first_entry(request)
        made["members"].insert(0, (0, decisions.person(request, hashed, address, player)))
        code = await self.registry.make(made, hashed, address)
        resume: requests.Resume = {"type": "resume", "table": code, "token": token}
        if "key" in request:
            resume["key"] = request["key"]
        if "language" in request:
            resume["language"] = request["language"]
        # An `error` reply promises that nothing was saved, and the table has been. So if the store
        # fails now, close the socket instead.
        try:
            await self.handle(client, resume)
        except Refused as refused:
            raise Interrupted if refused.code == "unavailable" else refused from None

    async def join(self, client: Client, request: requests.Join) -> None:
        def decide(record: Record, proof: Proof) -> Entry | None:
            if not proof.sitter(record):
                others = (table.record for table in self.registry.by_id.values())
                decisions.check_not_idling(record, others, request["name"], proof.players)
            return decisions.join(record, request, proof, client.channel.address)

        token = request.get("token") or secrets.token_urlsafe(32)
        await self._arrive(client, request, token, decide)

    async def resume(self, client: Client, request: requests.Resume) -> None:
        if "token" not in request and "key" not in request:
            missing = refusal("bad_message", "the field `token` is missing, and so is `key`")
            missing.error["field"] = "token"
            raise missing
        await self._arrive(client, request, request.get("token"), decisions.resume)

    async def watch(self, client: Client, request: requests.Watch) -> None:
        def check_room(record: Record, proof: Proof) -> None:
            watching = self.registry.table(record.code).presence.spectators
            if watching >= self._node.settings.max_spectators:
                full = "this table has as many spectators as it allows"
                raise refusal("limit_reached", full, _RETRY_WATCHING, "too_many_spectators")

        await self._arrive(client, request, None, check_room)

    async def peek(self, client: Client, request: requests.Peek) -> None:
        proof = Proof(None, await self._node.player(request.get("key")))
        table = await self.registry.look_up(request["table"])
        record, language = table.record, client.language_for(request)
        info = messages.table_info(record, table.presence.away_since, language)
        sitter = proof.sitter(record)
        if (seat := sitter.seat if sitter else record.held_for(proof.players)) is not None:
            info["seat"] = seat
        if record.rematch and (latest := await self._rematches.latest(table.code, proof)):
            info["latest"] = latest
        client.send(info)

    async def get_replay(self, client: Client, request: requests.GetReplay) -> None:
        record = (await self.registry.look_up(request["table"])).record
        decisions.check_over(record)
        client.send({"type": "replay", "replay": messages.replay(record)})

    async def get_position(self, client: Client, request: requests.GetPosition) -> None:
        record = (await self.registry.look_up(request["table"])).record
        decisions.check_position(record, request)
        client.send(messages.position(record, request, client.language_for(request)))

    async def list_tables(self, client: Client, request: requests.ListTables) -> None:
        await self._listings.send(client, client.language_for(request))

    async def ping(self, client: Client, request: requests.Ping) -> None:
        client.send({"type": "pong"})

    async def act(self, client: Client, request: requests.Act) -> None:
        def decide() -> Entry:
            record = self._table_of(client).record  # the seat may have been taken over meanwhile
            return decisions.act(record, client.sitter, request["step"], request["action"])

        await self._table_of(client).submit(decide, refresh=False)

    async def contribute(self, client: Client, request: requests.Contribute) -> None:
        share = request["randomness"]
        await self._change(client, lambda t: decisions.contribute(t.record, _sitter(client), share))

    async def add_bot(self, client: Client, request: requests.AddBot) -> None:
        level = request.get("level", "normal")
        await self._change(client, lambda t: votes.add_bot(t, client.sitter, level))

    async def free_seat(self, client: Client, request: requests.FreeSeat) -> None:
        seat = request["seat"]
        await self._change(client, lambda t: decisions.free_seat(t.record, client.sitter, seat))

    async def start(self, client: Client, request: requests.Start) -> None:
        await self._change(client, lambda t: votes.start(t, client.sitter))

    async def stand_in(self, client: Client, request: requests.StandIn) -> None:
        await self._change(client, lambda t: votes.stand_in(t, _sitter(client), request["seat"]))

    async def resign(self, client: Client, request: requests.Resign) -> None:
        await self._change(client, lambda t: decisions.resign(t.record, _sitter(client)))

    async def end_game(self, client: Client, request: requests.EndGame) -> None:
        agree = request.get("agree", True)
        await self._change(client, lambda t: decisions.end_game(t.record, _sitter(client), agree))

    async def leave(self, client: Client, request: requests.Leave) -> None:
        table, seat = self._table_of(client), client.seat
        if seat is None:
            table.depart(client)
            client.send({"type": "left", "reason": "left"})
            return
        await self._change(client, lambda t: {"kind": "left", "member": _sitter(client).id})
        if offer := table.record.rematch:  # leaving a finished table turns its rematch down
            new = self.registry.table(offer["table"])
            with suppress(Refused):
                await new.submit(lambda: decisions.decline(new.record, seat))

    async def chat(self, client: Client, request: requests.Say) -> None:
        await self._chat.say(self._table_of(client), _sitter(client), request["text"])

    async def rematch(self, client: Client, request: requests.AskRematch) -> None:
        if request.get("table", client.table) == client.table:
            await self._rematches.ask(client, self._table_of(client), _sitter(client).seat)
        else:
            proof = Proof(None, await self._node.player(request.get("key")))
            self._check_ban(client, *proof.players)
            await self._rematches.ask_by_code(client, request["table"], proof)

    def _first_entry(self, request: requests.Create) -> Made:
        if request.get("tutorial"):
            made = self.registry.first_entry(*_deck_fields(tutor.DECK), seats=2)
            made["tutorial"], made["seeded"], made["secret"] = True, True, fixed_secret(tutor.SEED)
            made["members"] = [(1, decisions.bot("normal", decisions.bot_name([request["name"]])))]
            return made
        made = self.registry.first_entry(
            *_deck_fields(self._chosen_deck(request)), request["seats"]
        )
        made["public"] = public = request.get("public", False)
        made["clock_seconds"] = request.get("clock_seconds", _PUBLIC_CLOCK if public else None)
        made["stand_ins"] = request.get("stand_ins", True)
        return made

    def _chosen_deck(self, request: requests.Create) -> Deck:
        settings = self._node.settings
        if "deck_text" in request:
            if "deck" in request:
                raise refusal("bad_message", "give `deck` or `deck_text`, not both")
            if settings.built_in_decks_only:
                text = "this server plays only its built-in decks"
                raise refusal("bad_deck", text, reason="built_in_only")
            try:
                return deck_file.custom(request["deck_text"])
            except deck_file.DeckError as problem:
                raise refusal("bad_deck", str(problem)) from None
        if "deck" not in request:
            return settings.deck or deck_file.built_in("standard")
        if request["deck"] not in deck_file.BUILT_IN:
            text = f"`deck` must be one of: {', '.join(deck_file.BUILT_IN)}"
            raise refusal("bad_deck", text, reason="unknown_deck")
        return deck_file.built_in(request["deck"])

    async def _arrive(
        self,
        client: Client,
        request: _Arrival,
        token: str | None,
        decide: Callable[[Record, Proof], Entry | None],
    ) -> None:
        """Bring a client to a table: to the seat of its token or key, or with neither to watch."""
        _check_no_table(client)
        # Take the ticket before any await: if this node freezes, a later resume elsewhere must win.
        client.ticket = int(self._node.clock.wall() * 1e6)
        key = None if request["type"] == "watch" else request.get("key")
        proof = Proof(None if token is None else hash_secret(token), await self._node.player(key))
        table = self.registry.table(request["table"])

        def decide_now() -> Entry | None:
            sitter = proof.sitter(table.record)
            self._check_ban(client, sitter.player if sitter else None, *proof.players)
            return decide(table.record, proof)

        def dry_run() -> None:
            decide_now()

        def admit() -> None:
            sitter, language = proof.sitter(table.record), client.language_for(request)
            after = -1 if request["type"] == "join" else request.get("after", -1)
            own_token = token if sitter and sitter.token == proof.token else None
            table.admit(client, sitter, own_token, language, after)

        with table.pinned():
            if key and not proof.player:
                # A new key is stored only if it will get a seat, or guesses could fill the store.
                await table.submit(dry_run)
                if not ((sitter := proof.sitter(table.record)) and sitter.player):
                    proof = Proof(proof.token, await self._node.new_player(key))
            await table.submit(decide_now, admit)
        if client.table:
            await self._rematches.follow(table)
            await self._chat.send_history(table, client)

    async def _change(self, client: Client, decide: Callable[[Table], Entry | None]) -> None:
        """Submit a request whose answer is a roster, which is sent even if nothing changed."""

        def answer() -> None:
            client.told.roster = None

        await self._table_of(client).submit(lambda: decide(self._table_of(client)), answer)

    def _is_banned(self, client: Client, *players: str | None) -> bool:
        return not self._node.banned.isdisjoint((client.channel.address, *players))

    def _check_ban(self, client: Client, *players: str | None) -> None:
        if self._is_banned(client, *players):
            raise refusal("not_allowed", "you are banned from this server", reason="banned")

    def _table_of(self, client: Client) -> Table:
        if client.table is None:
            text = "you are not at a table: create, join, resume or watch one"
            raise refusal("not_at_table", text)
        return self.registry.by_code[client.table]


def _deck_fields(deck: Deck) -> tuple[str, bytes, HouseRules]:
    """The name is worked out from the contents, so that no file can pass for a built-in deck."""
    name = deck_file.name_of(deck.cards, deck.house_rules)
    return name, MSGPACK.encode(deck.cards), deck.house_rules


def _check_no_table(client: Client) -> None:
    if client.table:
        raise refusal("already_at_table", "this connection is at a table: leave, or open another")


def _sitter(client: Client) -> Sitter:
    if client.sitter is None:
        raise refusal("not_seated", "you are watching: only a player can do that")
    return client.sitter
