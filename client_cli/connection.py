"""A place at a table that outlives dropped links and restarted servers."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from ssl import SSLContext
from typing import Any, Literal, Self, Unpack

from typing_extensions import TypedDict

from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, Link, LinkOptions, Problem, pause, persist, will_pass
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

_MOST_TRIES = 8  # to sit down, or to get an answer
_LONGEST_WAIT_MS = 5000  # A refusal that asks for a longer wait goes to the caller.
_CONTRIBUTION_WAIT = 3.0
_CREATE_OVERHEAD = 1024  # bytes for all of a `create` message but the deck's text
# The messages that we may resend have negative ids, to tell their errors from the caller's.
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
    language: str | None


class Connection:
    """Make one with `create`, `join`, `resume` or `watch`, then iterate over it.

    It reads in the background, so a slow caller never stalls the link. When the link drops it
    reconnects, resumes, and sends an unanswered move again. Each step's `state` is yielded at most
    once, and each event exactly once. Iteration ends after `left` or `close()`. It raises Refused
    if the seat or table is gone, and ConnectionFailed if the seat was resumed elsewhere.
    """

    joined: Joined
    cards: Catalogue
    roster: Roster
    _link: Link
    _reader: asyncio.Task[None]

    def __init__(
        self, invite: str | Invite, token: str | None, key: str | None, options: Options
    ) -> None:
        self.invite = Invite.parse(invite)
        self.token = token
        self._key = key
        self.seat: int | None = None
        self.state: State | None = None
        self.commitment: str | None = None  # the first that we saw; any later one is ignored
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
        self._drops = 0  # dropped links since the game last moved on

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
        deck: str | None = None,
        deck_text: str | None = None,
        password: str | None = None,
        program: bool = False,
        token: str | None = None,
        key: str | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Make a table and sit at it as its host. A `program` is shown to others as a bot."""
        token = token or secrets.token_urlsafe(32)
        self = cls(Invite.parse(server).at(""), token, key, options)
        create = Create(type="create", name=name, seats=seats, token=token, program=program)
        create |= _without_none(public=public, clock_seconds=clock_seconds, stand_ins=stand_ins)
        create |= _without_none(deck=deck, deck_text=deck_text, password=password, key=key)
        await self._begin(lambda: self._link.send(create))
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
        key: str | None = None,
        last_token: str | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Take a free seat, or the one held for us, and add randomness to the shuffle."""
        token = token or secrets.token_urlsafe(32)
        self = cls(invite, token, key, options)
        join = Join(type="join", table=self.invite.code, name=name, token=token, program=program)
        join |= _without_none(key=key, last_token=last_token or None)

        async def request() -> None:
            if self.commitment is None:
                info: TableInfo = await self._link.ask({"type": "peek", "table": self.invite.code})
                self.commitment = info["commitment"]
                # If this name is seated we are returning, and it is too late to add randomness.
                seated = name_key(name) in (name_key(each["name"]) for each in info["players"])
                if self.commitment and info["phase"] == "lobby" and not seated:
                    self.randomness = secrets.token_hex(32)
                    join["randomness"] = {"commitment": self.commitment, "value": self.randomness}
            await self._link.send(join)

        return await self._begin(request)

    @classmethod
    async def resume(
        cls,
        invite: str | Invite,
        token: str | None = None,
        *,
        key: str | None = None,
        after: int | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Return to a seat. The first `state` has the events above `after`; without it, all."""
        if not (token or key):
            raise ValueError("resuming needs a token or a key")
        self = cls(invite, token, key, options)
        self._after = after
        return await self._begin(self._resume_or_watch)

    @classmethod
    async def watch(cls, invite: str | Invite, **options: Unpack[Options]) -> Self:
        """Watch a table."""
        self = cls(invite, None, None, options)
        return await self._begin(self._resume_or_watch)

    @staticmethod
    async def ask(server: str | Invite, request: ClientMessage, **options: Unpack[Options]) -> Any:
        """The answer to a request that needs no table, such as `list_games`. Raises Refused."""
        async with await Link.open(Invite.parse(server), LinkOptions(**options)) as link:
            tries = count(1)
            return await persist(
                partial(link.ask, request),
                lambda problem: next(tries) < _MOST_TRIES and _is_brief(problem),
            )

    @property
    def hello(self) -> Hello:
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
        self._reader.cancel()
        await asyncio.wait([self._reader])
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
        """Get to the table. A wrong address fails at once; after a lost answer we ask again."""
        tries = count(1)

        def should_retry(problem: Problem) -> bool:
            if (attempt := next(tries)) >= _MOST_TRIES:
                return False
            if isinstance(problem, Refused):
                return _is_brief(problem)
            return (attempt > 1 or problem.reason == "lost") and will_pass(problem)

        await persist(partial(self._enter, request), should_retry)
        self._inbox.put_nowait(self.joined)
        self._inbox.put_nowait(self.roster)
        self._reader = asyncio.create_task(self._read_messages())
        return self

    async def _enter(self, request: Callable[[], Awaitable[None]]) -> None:
        self._link = link = await Link.open(self.invite, self._options)
        self.invite = link.invite
        try:
            await request()
            self.joined = joined = await link.expect("joined")
            self.invite = link.invite.at(joined["table"])
            self.seat, self.cards, self.token = joined["seat"], joined["cards"], joined["token"]
            self.commitment = self.commitment or joined["commitment"]
            self.roster = await link.expect("roster")
        except BaseException:
            await link.close()
            raise

    async def _contribute(self) -> None:
        """Add our share to the shuffle. A table's maker cannot earlier, having no commitment."""
        if self.commitment and self.roster["phase"] == "lobby" and not self._has_contributed():
            share = Randomness(commitment=self.commitment, value=secrets.token_hex(32))
            self._contribution = {"type": "contribute", "id": _CONTRIBUTE, "randomness": share}
            await self.send(self._contribution)
            # We wait, or our caller could fill the table and have it dealt without our share.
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

    async def _resume_or_watch(self) -> None:
        request: Resume | Watch = {"type": "watch", "table": self.invite.code}
        if self.token or self._key:
            request = Resume(type="resume", table=self.invite.code)
            request |= _without_none(token=self.token or None, key=self._key)
        await self._link.send(request | _without_none(after=self._after))

    async def _read_messages(self) -> None:
        try:
            while True:
                try:
                    while (message := await self._link.receive())["type"] != "left":
                        self._on_message(message)
                    self._inbox.put_nowait(message)
                    return
                except ConnectionFailed as problem:
                    if not will_pass(problem):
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
        # This pause grows too, in case the server seats us and drops us again and again.
        await asyncio.sleep(pause(self._drops))
        self._drops += 1
        await persist(partial(self._enter, self._resume_or_watch))
        self._inbox.put_nowait({"type": "link", "up": True})
        self._on_message(self.roster)
        if pending := self._leaving or self._unanswered or self._contribution:
            await self.send(pending)

    def _on_message(self, message: ServerMessage) -> None:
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
            self._drops = 0
        elif message["type"] == "error" and self._handle_own_error(message):
            return
        self._inbox.put_nowait(message)

    def _handle_own_error(self, error: Error) -> bool:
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


def room_for_deck(hello: Hello) -> int:
    """The most bytes of a `deck_text`. With more, the server would only close the socket."""
    return hello["limits"]["frame_bytes"] - _CREATE_OVERHEAD


def _is_brief(problem: Problem) -> bool:
    """Whether it is worth waiting out: a store's hiccup, or a classmate's wrong guesses."""
    wait = problem.error.get("retry_after_ms") if isinstance(problem, Refused) else None
    return wait is not None and wait <= _LONGEST_WAIT_MS


def _without_none(**fields: object) -> Any:
    """The fields that have a value, since a request leaves out those that have none."""
    return {name: value for name, value in fields.items() if value is not None}
