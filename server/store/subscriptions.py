"""The browsers that want notices, and the server's key for signing notices."""

from typing import NamedTuple

from server.store.base import Database, Player
from server.store.players import Players

MAX_SUBSCRIPTIONS = 10  # of one player

_OWNER = "(SELECT owner FROM keys WHERE id = player)"


class Subscription(NamedTuple):
    endpoint: str
    p256dh: str
    auth: str
    language: str
    site: str  # the server's host name for this browser, which the push service gets as a contact


class Subscriptions:
    """Where a method takes a player's id, the id of any of their linked keys will do."""

    def __init__(self, db: Database, players: Players) -> None:
        self._db, self._players = db, players

    async def server_key(self, new: bytes) -> bytes:
        """The signing key that all nodes share. If there is none yet, `new` becomes it."""
        while not (found := await self._db.read("SELECT secret FROM secrets WHERE name = 'vapid'")):
            add = "INSERT INTO secrets VALUES ('vapid', $1) ON CONFLICT DO NOTHING"
            await self._db.change(add, new)
        return bytes(found[0][0])

    async def add(self, player: Player, subscription: Subscription, now: int) -> None:
        """A player who has too many loses the one that was renewed longest ago."""
        await self._db.change(
            """INSERT INTO subscriptions (endpoint, p256dh, auth, language, site, player, made_at)
            SELECT $1, $2, $3, $4, $5, id, $7 FROM keys WHERE id = $6
            ON CONFLICT (endpoint) DO UPDATE
            SET p256dh = $2, auth = $3, language = $4, site = $5, player = $6, made_at = $7""",
            *subscription,
            player.id,
            now,
        )
        others = [each.endpoint for each in await self._all(player.id)]
        others = [each for each in others if each != subscription.endpoint]
        if old := others[MAX_SUBSCRIPTIONS - 1 :]:
            await self._db.change("DELETE FROM subscriptions WHERE endpoint = ANY($1)", old)

    async def remove(self, player: str, endpoint: str) -> None:
        await self._db.change(
            f"""DELETE FROM subscriptions
            WHERE endpoint = $1 AND {_OWNER} = (SELECT owner FROM keys WHERE id = $2)""",
            endpoint,
            player,
        )

    async def of(self, player: str) -> list[Subscription]:
        """The latest few. There can be more when two players have just been linked."""
        return (await self._all(player))[:MAX_SUBSCRIPTIONS]

    async def _all(self, player: str) -> list[Subscription]:
        rows = await self._db.read(
            """SELECT endpoint, p256dh, auth, language, site FROM subscriptions
            WHERE player = ANY($1) ORDER BY made_at DESC""",
            await self._players.linked(player),
        )
        return [Subscription(*row) for row in rows]
