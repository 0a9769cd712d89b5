"""A client in any language, as a strategy in the simulator.

For each game it is invited to a real server, whose table has the same deal as the simulated game.
The other seats' moves are made again there, and the client's moves are brought back.
"""

import asyncio
from collections.abc import Coroutine, Sequence
from functools import cache
from threading import Thread
from typing import Any, TypeVar, cast

from ladri.conformance.harness import ClientFailed, Harness
from ladri.conformance.proxy import Message
from ladri.local.recorded_game import RecordedGame
from ladri.processes.client_process import CannotRun
from ladri.strategies.running import RunningStrategy, StrategyFailed, restricted
from protocol.actions import Action
from protocol.server_messages import State

T = TypeVar("T")

_EXIT_SECONDS = 2.0
_LAST_OUTPUT = 12


class CommandStrategy(RunningStrategy):
    def __init__(self, command: Sequence[str], patience: float) -> None:
        self._command, self._patience = command, patience
        self._harness: Harness | None = None

    def sit(self, recorded: RecordedGame, seed: int, seat: int, denied: tuple[str, ...]) -> None:
        """Start the client, in that seat of the game that was dealt from the seed."""

        def deny(message: Message) -> list[Message]:
            if message["type"] == "state":
                message["offers"] = restricted(message["offers"], denied) or message["offers"]
            return [message]

        self._moves = recorded.moves
        self._harness = Harness(self._command, self._patience)
        self._harness.proxy.to_client = deny
        self._run(self._harness.begin(recorded.game.deck, seed, len(recorded.game.players), seat))

    def choose(self, state: State) -> object:
        return self._run(self._move(state["step"]))

    def game_over(self, state: State) -> None:
        self._run(self._finish())
        self.close()

    def close(self) -> None:
        if self._harness:
            self._run(self._harness.end())
            self._harness = None

    async def _move(self, step: int) -> object:
        harness = await self._catch_up()
        await harness.step_passes(step, "move")
        return await harness.action_at(step)

    async def _finish(self) -> None:
        harness = await self._catch_up()
        await harness.within(_EXIT_SECONDS, lambda: harness.status is not None)

    async def _catch_up(self) -> Harness:
        assert self._harness
        for move in self._moves[self._harness.state["step"] :]:
            await self._harness.rival_acts(cast(Action, move["action"]))  # bots never resign
        return self._harness

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, _server_loop())
        try:
            return future.result()
        except (CannotRun, ClientFailed) as problem:
            output = self._harness.output() if self._harness else []
            raise StrategyFailed(f"failed: {problem}", output[-_LAST_OUTPUT:]) from None
        finally:
            future.cancel()  # after Ctrl-C it is still running


@cache
def _server_loop() -> asyncio.AbstractEventLoop:
    """On a thread of its own, so that the client is served while other strategies think."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop
