"""A place at a table that outlives dropped links and restarted servers."""

import asyncio
import random
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ssl import SSLContext
from typing import Literal, Self, Unpack

from typing_extensions import TypedDict

from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, Link, LinkOptions
from protocol.actions import Action
from protocol.cards import Catalogue
from protocol.client_messages import (
    Act,
    ClientMessage,
    Contribute,
    Create,
    Join,
    Leave,
    Randomness,
    Resume,
    Watch,
)
from protocol.codec import Codec
from protocol.errors import Refused
from protocol.server_messages import Error, Hello, Joined, Roster, ServerMessage, State, TableInfo
from protocol.text import name_key

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 3.0
_TRIES_TO_SIT = 8
_CONTRIBUTION_WAIT = 3.0
# Our own messages have negative ids; an act's is `_ACT - step`.
_CONTRIBUTE, _LEAVE, _ACT = -1, -2, -3


class LinkChange(TypedDict):
    """Not from the server: the link went down, or is back and the table resumed."""

    type: Literal["link"]
    up: bool


class Options(TypedDict, total=False):
    """The keyword arguments that every way of making a Connection takes."""

    codec: Codec
    ssl: SSLContext | None
    heartbeat: float


class Connection:
    """Make one with `create`, `join`, `resume` or `watch`, then iterate over it.

    It reads in the background, so a slow caller never stalls the link. When the link drops it
    reconnects, resumes, and sends an unanswered move again. Each step's `state` is yielded at most
    once, and each event exactly once. Iteration ends after `left` or `close()`. It raises Refused
    if the seat or table is gone, and ConnectionFailed if the seat was resumed elsewhere.
    """

    cards: Catalogue
    roster: Roster
    _link: Link
    _pump: asyncio.Task[None]

    def __init__(self, invite: str | Invite, token: str | None, options: Options) -> None:
        self.invite = Invite.parse(invite)
        self.token = token
        self.seat: int | None = None
        self.state: State | None = None
        self.commitment: str | None = None  # the first that we saw, whatever is said later
        self.randomness: str | None = None  # what we gave to the shuffle
        self.deadline: float | None = None  # of the decision now due, by time.monotonic
        self._options = LinkOptions(**options)
        self._inbox: asyncio.Queue[ServerMessage | LinkChange | Exception | None] = asyncio.Queue()
        self._after: int | None = None
        self._unanswered: Act | None = None
        self._resends: dict[str, asyncio.Task[None]] = {}
        self._contribution: Contribute | None = None  # sent, and not yet taken or refused
        self._contribution_judged = asyncio.Event()
        self._leaving: Leave | None = None
        self._setbacks = 0  # redials since the game last moved on

    @classmethod
    async def create(
        cls,
        server: str | Invite,
        name: str,
        seats: int,
        *,
        public: bool = False,
        clock_seconds: int | None = None,
        stand_ins: bool = True,
        program: bool = False,
        token: str | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Make a table and sit at it as its host. A `program` is shown to others as a bot."""
        token = token or secrets.token_urlsafe(32)
        self = cls(Invite.parse(server).at(""), token, options)
        create = Create(type="create", name=name, seats=seats, token=token, public=public)
        if clock_seconds is not None:
            create["clock_seconds"] = clock_seconds
        if not stand_ins:  # a 1.0.0 server refuses the field, as it should if it matters
            create["stand_ins"] = False

        async def request() -> None:
            if program and await self._link.supports("program"):
                create["program"] = True
            await self._link.send(create)

        await self._begin(request)
        try:
            await self._contribute()
        except BaseException:
            await self.close()
            raise
        return self

    @classmethod
    async def join(
        cls,
        invite: str | Invite,
        name: str,
        *,
        program: bool = False,
        token: str | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Take a free seat, adding randomness to the shuffle."""
        token = token or secrets.token_urlsafe(32)
        self = cls(invite, token, options)

        async def request() -> None:
            join = Join(type="join", table=self.invite.code, name=name, token=token)
            if self.commitment is None:
                await self._link.send({"type": "peek", "table": self.invite.code})
                info: TableInfo = await self._link.expect("table_info")
                self.commitment = info["commitment"]
                # If we can only be returning to a seat, then what we gave before is not known.
                seated = name_key(name) in (name_key(each["name"]) for each in info["players"])
                if self.commitment and info["phase"] == "lobby" and not seated:
                    self.randomness = secrets.token_hex(32)
            if self.commitment and self.randomness:
                join["randomness"] = {"commitment": self.commitment, "value": self.randomness}
            if program and await self._link.supports("program"):
                join["program"] = True
            await self._link.send(join)

        return await self._begin(request)

    @classmethod
    async def resume(
        cls,
        invite: str | Invite,
        token: str,
        *,
        after: int | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Return to a seat. The first `state` has the events above `after`; without it, all."""
        self = cls(invite, token, options)
        self._after = after
        return await self._begin(self._ask_to_return)

    @classmethod
    async def watch(cls, invite: str | Invite, **options: Unpack[Options]) -> Self:
        """Watch a table."""
        self = cls(invite, None, options)
        return await self._begin(self._ask_to_return)

    @property
    def hello(self) -> Hello | None:
        """The server's version, features and limits."""
        return self._link.hello

    async def act(self, step: int, action: Action) -> None:
        """Answer the state of this step. The move is sent until the server has judged it."""
        self._unanswered = {"type": "act", "id": _ACT - step, "step": step, "action": action}
        await self.send(self._unanswered)

    async def send(self, message: ClientMessage) -> bool:
        """Send any other message, once. False if the link is down. Use no negative `id`."""
        if message["type"] == "leave":
            message = self._leaving = Leave(type="leave", id=message.get("id", _LEAVE))
        try:
            await self._link.send(message)
        except ConnectionFailed:
            return False
        return True

    async def close(self) -> None:
        """Disconnect, and keep the seat. To give it up, send `leave` first."""
        self._pump.cancel()
        await asyncio.wait([self._pump])
        await self._link.close()
        self._inbox.put_nowait(None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> ServerMessage | LinkChange:
        item = await self._inbox.get()
        if item is None or isinstance(item, Exception):
            self._inbox.put_nowait(None)
            raise item or StopAsyncIteration
        return item

    async def _begin(self, request: Callable[[], Awaitable[None]]) -> Self:
        """A wrong address fails at once; a lost answer is asked for again, with the same token."""
        link: Link | None = await Link.open(self.invite, self._options)
        for attempt in range(_TRIES_TO_SIT):
            try:
                joined = await self._enter(link or await self._redial(), request)
                break
            except (ConnectionFailed, Refused) as problem:
                limited = isinstance(problem, Refused) and problem.code != "unavailable"
                if limited or not _will_pass(problem) or attempt == _TRIES_TO_SIT - 1:
                    raise
                link = None
        self._inbox.put_nowait(joined)
        self._inbox.put_nowait(self.roster)
        self._pump = asyncio.create_task(self._run())
        return self

    async def _redial(self, at_least: float = 0) -> Link:
        pause = min(_FIRST_PAUSE * 2 ** min(self._setbacks, 10), _LONGEST_PAUSE)
        self._setbacks += 1
        await asyncio.sleep(at_least + random.uniform(pause / 2, pause))
        return await Link.open(self.invite, self._options)

    async def _enter(self, link: Link, request: Callable[[], Awaitable[None]]) -> Joined:
        self._link, self.invite = link, link.invite
        try:
            await request()
            joined: Joined = await link.expect("joined")
            self.invite = link.invite.at(joined["table"])
            self.seat, self.cards = joined["seat"], joined["cards"]
            self.commitment = self.commitment or joined["commitment"]
            self.roster = await link.expect("roster")
        except BaseException:
            await link.close()
            raise
        return joined

    async def _contribute(self) -> None:
        """A table's maker sees the commitment only once seated."""
        if self.commitment and self.roster["phase"] == "lobby" and not self._has_contributed():
            share = Randomness(commitment=self.commitment, value=secrets.token_hex(32))
            self._contribution = {"type": "contribute", "id": _CONTRIBUTE, "randomness": share}
            await self.send(self._contribution)
            # Or else our caller might fill the table, and have it dealt, before a second try.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._contribution_judged.wait(), _CONTRIBUTION_WAIT)

    def _has_contributed(self) -> bool:
        return any(p["contributed"] for p in self.roster["players"] if p["seat"] == self.seat)

    def _check_contribution(self) -> None:
        """A share counts as given only once the server has said that it took it."""
        if self._contribution and self._has_contributed():
            self.randomness = self._contribution["randomness"]["value"]
        if self.randomness or self.roster["phase"] != "lobby":
            self._contribution = None
            self._contribution_judged.set()

    async def _ask_to_return(self) -> None:
        request: Resume | Watch = {"type": "watch", "table": self.invite.code}
        if self.token:
            request = {"type": "resume", "table": self.invite.code, "token": self.token}
        if self._after is not None:
            request["after"] = self._after
        await self._link.send(request)

    async def _run(self) -> None:
        try:
            while True:
                try:
                    while (message := await self._link.receive())["type"] != "left":
                        self._take(message)
                    self._inbox.put_nowait(message)
                    return
                except ConnectionFailed as problem:
                    if not _will_pass(problem):
                        raise
                await self._reconnect()
        except Exception as problem:
            gone = self._leaving and isinstance(problem, Refused) and problem.code == "bad_token"
            self._inbox.put_nowait({"type": "left", "reason": "left"} if gone else problem)
        finally:
            for resend in self._resends.values():
                resend.cancel()
            self._inbox.put_nowait(None)

    async def _reconnect(self) -> None:
        self._inbox.put_nowait({"type": "link", "up": False})
        await self._link.close()
        wait = 0.0
        while True:
            try:
                await self._enter(await self._redial(wait), self._ask_to_return)
                break
            except (ConnectionFailed, Refused) as problem:
                if not _will_pass(problem):
                    raise
                wait = problem.error["retry_after_ms"] / 1000 if isinstance(problem, Refused) else 0
        self._inbox.put_nowait({"type": "link", "up": True})
        self._take(self.roster)
        if pending := self._leaving or self._unanswered or self._contribution:
            await self.send(pending)

    def _take(self, message: ServerMessage) -> None:
        if message["type"] == "roster":
            self.roster = message
            self._check_contribution()
        elif message["type"] == "state":
            clock = message.get("clock_ms")
            self.deadline = None if clock is None else time.monotonic() + clock / 1000
            repeated = self.state is not None and self.state["step"] == message["step"]
            self.state, self.seat, self._after = message, message["seat"], message["step"]
            if self._unanswered and self._unanswered["step"] < message["step"]:
                self._unanswered = None
            if repeated:
                return
            self._setbacks = 0
        elif message["type"] == "error" and self._absorb(message):
            return
        self._inbox.put_nowait(message)

    def _absorb(self, error: Error) -> bool:
        """Deal with an error about one of our own messages. True if the caller need not hear."""
        id_, wait = error.get("id"), error.get("retry_after_ms")
        if self._leaving and id_ == self._leaving["id"]:
            self._leaving = None
        for message in (self._unanswered, self._contribution):
            if not message or id_ != message["id"]:
                continue
            if wait is not None:
                self._resends[message["type"]] = asyncio.create_task(self._resend(message, wait))
            elif message is self._unanswered:
                self._unanswered = None
            else:
                self._contribution = None
                self._contribution_judged.set()
        return id_ == _CONTRIBUTE or error["code"] == "already_applied"

    async def _resend(self, message: Act | Contribute, after_ms: int) -> None:
        await asyncio.sleep(after_ms / 1000)
        if message in (self._unanswered, self._contribution):
            await self.send(message)


def _will_pass(problem: ConnectionFailed | Refused) -> bool:
    if isinstance(problem, Refused):
        return "retry_after_ms" in problem.error
    return problem.reason not in ("replaced", "garbled")
