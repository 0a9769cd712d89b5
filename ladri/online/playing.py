"""A strategy plays one game at a real table."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import PurePath
from ssl import SSLContext

import click

from client_cli.connection import Connection
from client_cli.invite import Invite
from ladri.local.recorded_game import parse_action
from ladri.strategies.names import Starter
from ladri.strategies.running import RunningStrategy, StrategyFailed, illegal_move
from protocol.errors import Refused
from protocol.events import Event
from protocol.server_messages import State
from protocol.text import MAX_NAME

_BAD_MOVE = ("illegal_action", "bad_message")


class BotFailed(Exception):
    """The message is a report for the user."""


@dataclass(frozen=True)
class OnlineBot:
    label: str  # its level, or its strategy's FILE.py:NAME
    start: Starter
    name: str | None
    trust: SSLContext | None

    @property
    def default_name(self) -> str:
        stem = PurePath(self.label.rpartition(":")[0] or self.label).stem
        return f"{stem.title()[: MAX_NAME - len(' bot 1')]} bot"

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[RunningStrategy]:
        """Enter this before sitting down, so that a strategy that cannot load delays nobody."""
        strategy = self.start()
        try:
            try:
                await asyncio.to_thread(strategy.load)
            except StrategyFailed as problem:
                raise BotFailed(problem.report(self.label)) from None
            yield strategy
        finally:
            await asyncio.to_thread(strategy.close)


async def play_once(bot: OnlineBot, invite: Invite) -> None:
    async with bot.loaded() as strategy, await _join(bot, invite) as table:
        click.echo(f"Seated at {invite}")
        try:
            state = await next_state(table)
            if not state or not await play(bot, strategy, table, state):
                raise BotFailed("the bot lost its seat before the game ended")
        except (asyncio.CancelledError, BotFailed):
            # Leave, since the token is not saved and the other players would wait for ever.
            await table.send({"type": "leave"})
            raise


async def play(
    bot: OnlineBot,
    strategy: RunningStrategy,
    table: Connection,
    first: State,
    on_state: Callable[[State], None] = lambda state: None,
) -> bool:
    """Play on from the connection's first state. False if the seat is lost before the end."""
    seat, events = first["seat"] or 0, list[Event]()
    state: State | None = first
    asked, answer = None, None
    try:
        await asyncio.to_thread(strategy.begin, table.cards, secrets.randbits(63))
        while state and not state["result"]:
            on_state(state)
            events += state["events"]
            await _ask_for_stand_ins(table, state)
            # Skip a state that is no longer the latest: the game has moved on without the bot.
            if state["offers"] and table.state and table.state["step"] == state["step"]:
                asked, events = _with_events(state, events), []
                answer = await asyncio.to_thread(strategy.choose, asked)
                await table.act(state["step"], parse_action(state["step"], answer))
            state = await next_state(table)
        if state and (result := state["result"]):
            outcome = "won" if seat in result["winners"] else "lost"
            click.echo(f"The bot in seat {seat} {outcome}. The scores: {result['scores']}")
            asked = _with_events(state, events + state["events"])
            await asyncio.to_thread(strategy.game_over, asked)
    except StrategyFailed as problem:
        raise BotFailed(problem.report(bot.label, asked)) from None
    except Refused as refused:
        if refused.code not in _BAD_MOVE:
            raise
        raise BotFailed(illegal_move(answer, str(refused)).report(bot.label, asked)) from None
    return state is not None


async def next_state(table: Connection) -> State | None:
    """None if the seat is lost. Raises Refused if the bot's move was not on offer."""
    async for message in table:
        if message["type"] == "state":
            return message
        if message["type"] == "link":
            click.echo("Reconnected." if message["up"] else "The link is down; retrying.", err=True)
        elif message["type"] == "error" and message["code"] in _BAD_MOVE:
            raise Refused(message)
    return None


def _with_events(state: State, events: list[Event]) -> State:
    return {**state, "events": events}


async def _ask_for_stand_ins(table: Connection, state: State) -> None:
    """Ask for a stand-in for each absent player who timed out, to spare everyone more waits."""
    away = {player["seat"] for player in table.roster["players"] if not player["connected"]}
    late = {event["seat"] for event in state["events"] if event["kind"] == "timed_out"}
    if table.roster["host"] == table.seat:
        for seat in away & late:
            await table.send({"type": "stand_in", "seat": seat})


async def _join(bot: OnlineBot, invite: Invite) -> Connection:
    *preferred, last = [bot.name] if bot.name else [f"{bot.default_name} {n}" for n in range(1, 5)]
    for name in preferred:
        try:
            return await Connection.join(invite, name, program=True, ssl=bot.trust)
        except Refused as problem:
            if problem.code != "name_taken":
                raise
    return await Connection.join(invite, last, program=True, ssl=bot.trust)
