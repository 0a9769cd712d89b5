"""A game on the host's machine. It does not end for the guests because the host's part has."""

import asyncio
from contextlib import suppress

from client_cli.connection import Connection
from client_cli.failures import explain
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed
from client_cli.seats import SavedSeat, new_token, saved_seats
from client_cli.table.invitation import Invitation
from ladri.hosting.player_command import PlayerCommand
from protocol.errors import Refused
from server.gateway.server import Server
from server.store.base import StoreError

_POLL = 0.2
ABSENT_GUEST_WAIT = 60.0


class HostedGame:
    def __init__(
        self, cli: PlayerCommand, server: Server, seat: SavedSeat, invitation: Invitation
    ) -> None:
        self._cli, self._server, self._seat = cli, server, seat
        self._client = cli.client(seat.ca, invitation)
        # Its token opens no seat. Saved, it keeps the database and lets `resume` serve it again.
        self._placeholder = SavedSeat("", seat.name, new_token(), own_server=seat.own_server)

    async def run(self, invite: Invite, returning: bool) -> None:
        say, words = self._cli.terminal.say, self._cli.words
        try:
            await self._client.play(self._seat, invite, returning)
            if self._is_saved():
                say(words("left.guests_wait"))
                return
        except (ConnectionFailed, Refused) as problem:
            had_left = isinstance(problem, Refused) and problem.code == "bad_token"
            if not (had_left or await self._is_needed()):
                raise
            say(explain(words, problem, invite.server))
        finally:
            await self._keep_any_game()
        if (last := self._client.last) and last.missed_the_end:
            await self._wait_for(last.missed_the_end, invite.at(last.roster["table"]))
        if await self._is_needed():
            say(words("left.guests_remain"))
        # A 1.0.0 guest on the way to a rematch is briefly on no connection, so look thrice.
        idle = 0
        while idle < 3:
            idle = 0 if await self._is_needed() else idle + 1

    async def _wait_for(self, names: set[str], invite: Invite) -> None:
        """Once this server has stopped, nothing can tell these guests how the game ended."""
        words = self._cli.words
        wait = words.time(ABSENT_GUEST_WAIT)
        self._cli.terminal.say(words("left.guests_away", names=words.series(names), time=wait))
        with suppress(TimeoutError):
            async with asyncio.timeout(ABSENT_GUEST_WAIT), await Connection.watch(invite) as table:
                async for _ in table:
                    names -= {each["name"] for each in table.roster["players"] if each["connected"]}
                    if not names:
                        return

    async def _is_needed(self) -> bool:
        """Guests may be reading the scores, saving the replay, or playing on without us."""
        await asyncio.sleep(_POLL)  # our own connection takes a moment to go
        return await self._keep_any_game() or self._server.connections > 0

    async def _keep_any_game(self) -> bool:
        """Whether one is under way. If so, a saved seat leads back to it."""
        with suppress(StoreError):  # then it is safer to keep it
            if not await self._server.store.count("playing"):
                self._placeholder.forget()
                return False
        if not self._is_saved():
            self._placeholder.invite = self._seat.invite
            with suppress(OSError):  # the client has said so already
                self._placeholder.save()
        return True

    def _is_saved(self) -> bool:
        games = [other.own_server.game for other in saved_seats()[0] if other.own_server]
        return self._seat.own_server is not None and self._seat.own_server.game in games
