"""The requests that are about a player, whatever table they are at, or none."""

from collections.abc import Collection

from protocol import client_messages as requests
from protocol.errors import Refused, refusal
from protocol.text import name_key
from server.rate_limit import BucketsByAddress
from server.store.base import Player
from server.tables import decisions
from server.tables.client import Client
from server.tables.entries import Entry, pack, unpack
from server.tables.my_games import my_games
from server.tables.node import Interrupted
from server.tables.record import Invitation, Record, Sitter
from server.tables.registry import Registry

_LINKS_PER_HOUR = 200  # from one address, since each may store two keys


class PlayerHandlers:
    def __init__(self, registry: Registry) -> None:
        self.registry, self._node, self._store = registry, registry.node, registry.node.store
        self._links = BucketsByAddress(_LINKS_PER_HOUR / 3600, _LINKS_PER_HOUR, self._node.clock)

    async def list_games(self, client: Client, request: requests.ListGames) -> None:
        if player := await self._node.player(request["key"]):
            stored = await self._store.players.games(player)
            client.send(my_games(self._node, player, stored, client.language_for(request)))
        else:
            client.send({"type": "games", "games": [], "rivals": []})

    async def decline(self, client: Client, request: requests.Decline) -> None:
        player = await self._known(request["key"])
        table = self.registry.table(request["table"])

        def decide() -> Entry | None:
            if not table.record.game and (sitter := table.record.sitter_of(player.ids)):
                return {"kind": "left", "member": sitter.id}
            for seat, invitation in table.record.invitations.items():
                if invitation.player in player.ids:
                    return decisions.decline(table.record, seat)
            raise refusal("bad_token", "no seat is held for that key at that table")

        await table.submit(decide)
        _done(client, request)

    async def link_keys(self, client: Client, request: requests.LinkKeys) -> None:
        # Either key may be unknown: people link their devices before their first game, too.
        address = client.channel.address
        if wait := self._links.wait(address):
            raise refusal("rate_limited", "your address has linked too many keys lately", wait)
        self._links.spend(address)
        own, other = [await self._node.new_player(request[key]) for key in ("key", "to")]
        await self._store.players.link(own, other)
        _done(client, request)

    async def subscribe(self, client: Client, request: requests.Subscribe) -> None:
        player, language = await self._known(request["key"]), client.language_for(request) or "en"
        browser = request["endpoint"], request["p256dh"], request["auth"]
        await self._node.notices.subscribe(player, *browser, language, client.channel.site)
        _done(client, request)

    async def unsubscribe(self, client: Client, request: requests.Unsubscribe) -> None:
        if player := await self._node.player(request["key"]):
            await self._node.notices.unsubscribe(player, request["endpoint"])
        _done(client, request)

    async def forget_me(self, client: Client, request: requests.ForgetMe) -> None:
        """The key is deleted last, so that after a failure the same request can finish the job."""
        if player := await self._node.player(request["key"]):
            seen: set[str] = set()
            # The store lists only so many games at once, and each leaves the list as it is done.
            while codes := {game.code for game in await self._store.players.games(player)} - seen:
                seen |= codes
                for code in codes:
                    await self._forget_at(code, player.ids)
            await self._store.players.forget(player)
        _done(client, request)

    async def _known(self, key: str) -> Player:
        if player := await self._node.player(key):
            return player
        raise refusal("bad_token", "that key has no seat on this server")

    async def _forget_at(self, code: str, players: Collection[str]) -> None:
        table = self.registry.table(code)
        try:
            with table.pinned():
                await table.submit()
                record = table.record
                people = [
                    s.player for s in record.sitters if (s.token or s.gone) and not s.forgotten
                ]
                people += [invitation.player for invitation in record.held.values()]
                if all(player in players for player in people):
                    await self.registry.delete(table.id)
                    return
                await self._erase_from_log(table.id, record, players)
                await table.submit(lambda: {"kind": "forgotten", "players": list(players)})
        except Refused as refused:
            if refused.code not in ("no_such_table", "table_broken"):
                # An `error` reply would promise that nothing was saved, but earlier tables may
                # already have changed. So close the socket instead.
                raise Interrupted from None

    async def _erase_from_log(self, table: int, record: Record, players: Collection[str]) -> None:
        everyone: list[Sitter | Invitation] = [*record.sitters, *record.former, *record.invited]
        names = {name_key(each.name) for each in everyone if each.player in players}
        names |= {
            name_key(name)
            for seat, name in (record.series["held"] if record.series else [])
            if any(s.last_seat == seat and s.player in players for s in record.sitters)
        }
        others = [sitter for sitter in record.sitters if sitter.player not in players]
        names -= {name_key(sitter.name) for sitter in others}
        changed = {}
        for number, body in enumerate(await self._store.read(table, 0) or [], 1):
            _erase(names, record.forgotten_name, entry := unpack(body, number))
            if entry != unpack(body, number):
                changed[number] = pack(entry, number)
        await self._store.rewrite(table, changed)


def _erase(names: set[str], instead: str, entry: Entry) -> None:
    """Replace these names in an entry, and drop their addresses."""

    def renamed(name: str) -> str:
        return instead if name_key(name) in names else name

    if entry["kind"] != "made" and entry["kind"] != "joined":
        return
    for sitter in [entry] if entry["kind"] == "joined" else [each for _, each in entry["members"]]:
        if name_key(sitter["name"]) in names:
            sitter["name"], sitter["address"] = instead, None
    if entry["kind"] == "made" and (series := entry.get("series")):
        series["held"] = [(seat, renamed(name)) for seat, name in series["held"]]
        series["host"] = renamed(series["host"])
        series["wins"] = {renamed(name): wins for name, wins in series["wins"].items()}


def _done(client: Client, request: requests.ClientMessage) -> None:
    client.send({"type": "done", "request": request["type"]})
