"""Rematches: making the new table, and telling those at the old one how it stands.

While anyone is at a finished table, its rematch is pinned in memory. This node then sees every
change to the rematch, even one made on another node, and can tell the old table's clients without
writing to the old table's log.
"""

from functools import partial

from protocol.errors import Refused, refusal
from protocol.house_rules import DRAFT
from protocol.server_messages import Rematch, RematchStatus
from protocol.text import is_code, name_key
from server.store.base import StoredGame
from server.tables import decisions, summary
from server.tables.client import Client
from server.tables.decisions import Proof
from server.tables.entries import Made, Series
from server.tables.node import RETRY_AFTER
from server.tables.registry import Registry
from server.tables.summary import About, Seat
from server.tables.table import Table

_BEGUN = ("playing", "over")
# The store lets a `creator` make only one table, which is how a game's rematch is found again.
_REMATCH_OF, _IN_PLACE_OF = b"rematch %d", b"in place of %d"


class Rematches:
    def __init__(self, registry: Registry) -> None:
        self._registry, self._node = registry, registry.node
        self._rematch_of: dict[Table, Table] = {}
        self._previous_of: dict[Table, Table] = {}
        registry.listeners.append(self._on_change)

    def rematch_of(self, table: Table) -> Table | None:
        return self._rematch_of.get(table)

    def previous_of(self, table: Table) -> Table | None:
        return self._previous_of.get(table)

    async def ask(self, client: Client, old: Table, seat: int) -> None:
        """A rematch of the table that this client is at. Its other players are told."""
        client.told.rematch = None
        code = await self._offer(client, old, seat)
        await self.follow(old)
        if client.table == old.code and client.told.rematch != code:
            client.told.rematch = code
            client.send({"type": "rematch", "table": code, "seat": seat})

    async def ask_by_code(self, client: Client, code: str, proof: Proof) -> None:
        """Play again with the people of any game in a player's list, even one whose log expired."""
        game = await self._node.store.players.game(code) if is_code(code) else None
        if not game or not _has_seat(proof, game):
            raise refusal("bad_token", "give the `key` of a player of that game")
        if not summary.read_about(game.about)["result"]:
            raise refusal("not_finished", "the game is not over")
        game, creator = await self._newest_together(game, proof)
        about, seats = summary.read_about(game.about), summary.read_seats(game.seats)
        seat = next(seat.number for seat in seats if seat.player in proof.players)
        if not about["result"]:
            code = game.code  # it is still to be played
        elif game.has_log and creator == _REMATCH_OF % game.id:
            code = await self._offer(client, self._registry.table(game.code), seat)
        else:
            code = await self._make(client, creator, game.id, about, seats, seat)
        client.send({"type": "rematch", "table": code, "seat": seat})

    async def latest(self, code: str, proof: Proof) -> str | None:
        """The newest later game that has a seat for its player; for others, that has begun."""
        if not (first := await self._node.store.players.game(code)):
            return None
        later, game = [], first
        while following := await self._made_by(_REMATCH_OF % game.id):
            later.append(game := following)
        if not _has_seat(proof, first):
            found = [game for game in later if game.phase in _BEGUN or _has_seat(proof, game)]
        else:
            together, _ = await self._newest_together(first, proof)
            found = [game for game in (*later, together) if _has_seat(proof, game)]
        newest = max(found, key=lambda game: game.id, default=first)
        return None if newest is first else newest.code

    async def follow(self, old: Table) -> None:
        """Pin this table's rematch, if it has one, and tell this table's clients how it stands."""
        if not (offer := old.record.rematch) or not old.presence.clients:
            return
        new = self._registry.table(offer["table"])
        try:
            await new.submit(answer=partial(self._pin_rematch, old, new))
        except Refused as refused:
            if refused.code == "unavailable":
                self._node.clock.call_later(RETRY_AFTER, partial(self._on_change, old))
                return
        self._tell(old)

    async def _made_by(self, creator: bytes) -> StoredGame | None:
        store = self._node.store
        return await store.players.game(code) if (code := await store.made_by(creator)) else None

    async def _newest_together(self, game: StoredGame, proof: Proof) -> tuple[StoredGame, bytes]:
        """The series' newest game with all of this game's players, and the next one's `creator`.

        A rematch that someone declined is passed over, and another takes its place. That one's
        creator is fixed too, so that everyone who asks gets the same table.
        """
        seats = summary.read_seats(game.seats)
        returning = [s for s in seats if s.details["returns"] or s.player in proof.players]
        company = {seat.player for seat in returning if seat.player}
        creator = _REMATCH_OF % game.id
        while following := await self._made_by(creator):
            coming = {
                seat.player
                for seat in summary.read_seats(following.seats)
                if seat.details["standing"] not in ("declined", "left")
                # Whoever asks now may have declined it before, and can still change their mind.
                or (seat.player in proof.players and following.phase == "lobby")
            }
            if company <= coming:
                game, creator = following, _REMATCH_OF % following.id
            else:
                creator = _IN_PLACE_OF % following.id
        return game, creator

    async def _offer(self, client: Client, old: Table, seat: int) -> str:
        with old.pinned():
            await old.submit(lambda: decisions.check_rematch(old.record))
            record = old.record
            present = [sitter.seat for sitter in old.presence.connected]
            about, seats = summary.about(record), summary.seats(record)
            code = await self._find_or_make(client, old.id, about, seats, seat, *present)
            await old.submit(lambda: decisions.rematch(record, seat, code))
        return code

    async def _find_or_make(
        self, client: Client, old: int, about: About, seats: list[Seat], asker: int, *told: int
    ) -> str:
        """All who ask for the rematch of a game get the same table."""
        if code := await self._node.store.made_by(_REMATCH_OF % old):
            new = await self._registry.look_up(code)
            record = new.record
            if record.game or asker in record.held or record.people:
                return code
            # The asker declined it and it is empty, so start anew. The others had their notice.
            await self._registry.delete(new.id)
            told = tuple(seat.number for seat in seats)
        return await self._make(client, _REMATCH_OF % old, old, about, seats, asker, *told)

    async def _make(
        self,
        client: Client,
        creator: bytes,
        chat_from: int,
        about: About,
        seats: list[Seat],
        asker: int,
        *told: int,
    ) -> str:
        """Make the table, and send a notice to each player who is not `told` in another way."""
        made = self._first_entry(about, seats, asker)
        code = await self._registry.make(made, creator, client.channel.address, chat_from)
        for seat in seats:
            if seat.player and seat.details["returns"] and seat.number not in (asker, *told):
                self._node.notices.send(seat.player, "invitation", code, [seats[asker].name])
        return code

    def _first_entry(self, about: About, seats: list[Seat], asker: int) -> Made:
        deck = about["deck"], about["cards"], about["house_rules"]
        made = self._registry.first_entry(*deck, about["seats"])
        made["public"], made["stand_ins"] = about["public"], about["stand_ins"]
        made["clock_seconds"] = about["clock_seconds"]
        people = [seat for seat in seats if seat.details["returns"] or seat.number == asker]
        names = [seat.name for seat in seats if seat in people or seat.details["bot"]]
        for seat in seats:
            if seat not in people:
                level = seat.details["bot"]
                name = seat.name if level else decisions.bot_name(names)
                names.append(name)
                made["members"].append((seat.number, decisions.bot(level or "normal", name)))
        series: Series = {
            "game": about["game"] + 1,
            "held": [(seat.number, seat.name) for seat in people],
            "host": next((seat.name for seat in people if seat.details["host"]), ""),
            "wins": {name_key(s.name): s.details["wins"] for s in seats if s.name in names},
            "players": [seat.player if seat in people else None for seat in seats],
            "tokens": [seat.details["token"] for seat in seats],
            # Someone who left in mid-game is not shown what the others said afterwards.
            "chat_since": [
                seat.details["chat_since"] if seat.details["returns"] else made["at"]
                for seat in seats
            ],
        }
        if about["house_rules"] != DRAFT:  # the draft's game always draws lots (rule 1.5)
            series["first"] = (about["first"] + 1) % about["seats"]
        made["series"] = series
        return made

    def _pin_rematch(self, old: Table, new: Table) -> None:
        if old.presence.clients and self._rematch_of.get(old) is not new:
            self._unpin_rematch(old)
            self._rematch_of[old], self._previous_of[new] = new, old
            new.pin()

    def _unpin_rematch(self, old: Table) -> None:
        if new := self._rematch_of.pop(old, None):
            del self._previous_of[new]
            new.unpin()

    def _on_change(self, table: Table) -> None:
        if old := self._previous_of.get(table):
            if table.stage == "unloaded":  # it has expired, or hit a fault
                self._unpin_rematch(old)
            self._on_change(old)
        if table.stage == "unloaded" or not table.presence.clients:
            self._unpin_rematch(table)
        elif offer := table.record.rematch:
            if (new := self._rematch_of.get(table)) and new.code == offer["table"]:
                self._tell(table)
            else:
                self._node.spawn(self.follow(table))

    def _tell(self, old: Table) -> None:
        assert old.record.rematch
        status = _status(old, self._rematch_of.get(old))
        agreed, started = status["agreed"], status["status"] == "started"
        for client in old.presence.clients:
            welcome = client.sitter and (client.seat in agreed if started else agreed)
            if welcome and client.told.rematch != status["table"]:
                offer: Rematch = old.record.rematch.copy()
                offer["seat"] = offer["seat"] if offer["seat"] in agreed else agreed[0]
                client.told.rematch = offer["table"]
                client.send(offer)
            # Hide the code from spectators, who could take the seat of someone with no key.
            shown: RematchStatus = status if client.sitter or started else {**status, "table": None}
            if shown != client.told.rematch_status:
                client.told.rematch_status = shown
                client.send(shown)


def _has_seat(proof: Proof, game: StoredGame) -> bool:
    seats = summary.read_seats(game.seats)
    return any(s.player in proof.players and s.details["standing"] != "declined" for s in seats)


def _status(old: Table, new: Table | None) -> RematchStatus:
    invitations = new.record.invitations if new else {}
    declined = [seat for seat, invitation in invitations.items() if invitation.declined]
    agreed = [seat for seat in _agreed(old, new) if seat not in declined] if new else []
    return {
        "type": "rematch_status",
        "status": "started" if new and new.record.game else "open" if agreed else "closed",
        "agreed": agreed,
        "declined": declined,
        "table": new.code if new else None,
    }


def _agreed(old: Table, new: Table) -> list[int]:
    assert old.record.rematch
    if not (new.record.people or new.record.former):  # nobody has joined yet: count the asker
        asker = old.record.rematch["seat"]
        return [sitter.seat for sitter in old.presence.connected if sitter.seat == asker]
    # A player with a key can be called back by a notice, so their offer stands while they are away.
    waiting = [
        sitter
        for sitter in new.record.people
        if new.record.game or sitter.player or sitter in new.presence.connected
    ]
    return sorted(sitter.last_seat for sitter in waiting if sitter.last_seat is not None)
