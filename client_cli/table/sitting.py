"""One stay at one table: the server's messages and the person's lines, each as it comes."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import answers, question
from client_cli.connection import Connection, LinkChange
from client_cli.replay_file import free_path, write_replay
from client_cli.table.hints import Hints
from client_cli.table.narrator import Narrator
from client_cli.table.trouble import explain, trusting_the_server
from client_cli.terminal import Prompt
from protocol.client_messages import ClientMessage
from protocol.errors import Refused
from protocol.replay import Replay
from protocol.server_messages import Error, ServerMessage, State

Pick = Callable[[], Awaitable[None] | None]

AWAITED = 1
"""The `id` of a request that we wait on, so that we know its refusal from a chat line's."""

_GLANCE = 0.05  # seconds


class Sitting:
    def __init__(self, connection: Connection, narrator: Narrator, expected: int = 0) -> None:
        """`expected` is how many will be seated once the bots that we asked for have sat down."""
        self.connection, self.narrator, self.scene = connection, narrator, narrator.scene
        self.terminal, self.words = narrator.terminal, narrator.words
        self.prompt = Prompt(Text(), announce=False)
        self.picks: list[Pick] = []
        self.trail: list[Choice] = []  # this move's questions so far; the last is being asked
        self.turning_page = False
        self.asked = asyncio.Event()  # a menu is on show
        self.settled = asyncio.Event()  # we have arrived, and wait for no answer from the server
        self.ended = asyncio.Event()
        self.rematch: str | None = None  # the code of the table to go on to
        self._rematch_offered = self._rematch_wanted = False
        self._expected = expected
        self._online = True
        self._deadline: float | None = None
        self._timed: State | None = None  # the state that the deadline was taken from
        self._retiming: asyncio.Task[None] | None = None
        self._hints = Hints(self.words, narrator.newcomer)
        self._hint: Text | None = None

    @property
    def phase(self) -> str:
        state = self.narrator.state
        return "lobby" if state is None else "over" if state["result"] else "playing"

    async def listen(self) -> None:
        try:
            async for message in self.connection:
                with trusting_the_server():
                    self._hear(message)
        finally:
            if self._retiming:
                self._retiming.cancel()

    async def send(self, message: ClientMessage) -> bool:
        if not (sent := await self.connection.send(message)):
            self.terminal.say(self.words("link.unsent"))
        return sent

    def ask(self, prompt: Prompt, picks: Sequence[Pick] = ()) -> None:
        self.prompt, self.picks, self.turning_page = prompt, list(picks), False
        self.terminal.ask(prompt)
        if picks:
            self.asked.set()
        else:
            self.asked.clear()

    def ask_again(self) -> None:
        """Return to whatever is due, after a side question or a step back."""
        if self.trail:
            self.ask(*self._move_menu())
        elif self.phase == "over":
            self.ask(*self._parting_menu())
        else:
            self._wait()

    async def choose(self, choice: Choice) -> None:
        """Make the move if it is whole; otherwise ask its next question."""
        if choice.field:
            self.trail.append(choice)
            self.ask_again()
        elif state := self.narrator.state:
            self.trail = []
            self.terminal.paragraph()
            self.await_answer()
            await self.connection.act(state["step"], choice.action)

    def await_answer(self) -> None:
        self.settled.clear()
        self.ask(Prompt(self.words("wait.server" if self._online else "wait.link"), announce=False))

    async def ask_for_rematch(self) -> None:
        self._rematch_wanted = True
        self.await_answer()
        if not await self.send({"type": "rematch", "id": AWAITED}):
            self._carry_on()

    async def ask_for_replay(self) -> None:
        self.await_answer()
        code = self.connection.invite.code
        if not await self.send({"type": "get_replay", "id": AWAITED, "table": code}):
            self._carry_on()

    def _hear(self, message: ServerMessage | LinkChange) -> None:
        narrator, words = self.narrator, self.words
        if message["type"] == "joined":
            narrator.joined(message)
        elif message["type"] == "roster":
            # Those who go on to a rematch would seem to have given up on it.
            narrator.company(message, quietly=self._rematch_offered)
            self._on_roster()
        elif message["type"] == "state":
            self._on_state(message)
        elif message["type"] == "chat":
            narrator.chat(message)
        elif message["type"] == "link":
            self._on_link(message["up"])
        elif message["type"] == "rematch":
            self._on_rematch(message["table"], message["seat"])
        elif message["type"] == "replay":
            self._keep(message["replay"])
        elif message["type"] == "left":
            key = f"left.{message['reason']}"
            self.terminal.say(words(key if key in words.phrases else "left.left"))
            if narrator.saved:
                narrator.saved.forget()
        elif message["type"] == "error":
            self._on_error(message)

    def _on_error(self, error: Error) -> None:
        if error.get("id", 0) < 0 and "retry_after_ms" in error:
            # About our move, which the connection sends again by itself: asking anew would race it.
            if self.prompt.title != (title := self.words("wait.retrying")):
                self.ask(Prompt(title))
            return
        self.terminal.say(explain(self.words, Refused(error), self.connection.invite.server))
        if "id" in error:
            self._expected, self._rematch_wanted = 0, False
            self._carry_on()

    def _on_roster(self) -> None:
        roster = self.narrator.roster
        seated = len(roster["players"])
        if roster["phase"] == "lobby" and self._expected <= seated < roster["seats"]:
            self._expected = 0
            if not self.narrator.introduced:
                self.narrator.introduce(lobby=True)
                self.settled.set()
            self._wait()
        elif self.phase == "playing" and self.settled.is_set() and not self.picks:
            self._wait()

    def _on_state(self, state: State) -> None:
        before, view = self.narrator.state, state["view"]
        if not self.narrator.introduced:
            self.narrator.introduce(lobby=False)
        self.narrator.moved(state)
        self._set_clock(state)
        if state["offers"]:
            self._hint = self._hints.next(state["offers"])
            if not (before and before["offers"]):
                self.terminal.ring()
            self.narrator.bookmark()
        elif state["result"] is None:
            new_round = before and before["view"]["round"] != view["round"]
            lingering = before is None and not self._is_bot(view["to_act"])
            if lingering or (state["seat"] is None and (new_round or before is None)):
                self.terminal.say(*self.narrator.board())
        self._carry_on(fresh=True)

    def _set_clock(self, state: State) -> None:
        self._timed, clock = state, state.get("clock_ms")
        self._deadline = None if clock is None else time.monotonic() + clock / 1000

    async def _retime(self, stale: State) -> None:
        """After a reconnect. A repeated step is not yielded, but it has the clock as it is now."""
        while (state := self.connection.state) is stale:
            await asyncio.sleep(_GLANCE)
        if state and state["step"] == stale["step"]:
            self._set_clock(state)
            if self.prompt.deadline is not None:
                # Still the same question, so that an answer already begun stays good.
                self.prompt.deadline = self._deadline
                self.terminal.ask(self.prompt)

    def _carry_on(self, fresh: bool = False) -> None:
        """Ask what the latest state asks. A fresh one comes with the table."""
        state, self.trail = self.narrator.state, []
        if state and state["offers"]:
            choice = Choice.among(state["offers"])
            self.trail = [choice.pick("rekey") if choice.values == ["rekey"] else choice]
            board = self.narrator.board() if fresh and not state["view"]["theft"] else []
            self._turn_page(board, self._move_menu()[0], "ask.see_table")
        elif state and state["result"] and not self.narrator.concluded:
            ending = self.narrator.ending(state, state["result"])
            self._turn_page(ending, self._parting_menu()[0], "ask.see_scores")
        else:
            self.ask_again()
        self.settled.set()

    def _turn_page(self, lines: list[Text], prompt: Prompt, label: str) -> None:
        """Show these lines, but first wait if they would push unread ones off the screen."""

        def show() -> None:
            self.terminal.say(*lines)
            if self.phase == "over":
                self.narrator.finished()
            self.ask_again()

        if not lines or self.terminal.fits(lines, prompt):
            show()
        else:
            pause = Prompt(self.words("ask.enter"), [self.words(label)], deadline=self._deadline)
            self.ask(pause, [show])
            self.turning_page = True

    def _move_menu(self) -> tuple[Prompt, list[Pick]]:
        assert self.narrator.state
        view, choice = self.narrator.state["view"], self.trail[-1]
        entries = answers(self.scene, view, choice)
        hint = self._hint if len(self.trail) == 1 else None
        labels = [label for label, _ in entries]
        prompt = Prompt(question(self.scene, view, choice), labels, hint, self._deadline)
        ways = [onward for _, onward in entries]
        if choice.field in ("safe", "position") and len(ways) in choice.values:
            ways.append(choice.pick(len(ways)).onward())  # 3 is safe 3, even in a menu of two
        return prompt, [partial(self.choose, onward) for onward in ways]

    def _parting_menu(self) -> tuple[Prompt, list[Pick]]:
        picks: dict[str, Pick] = {"quit": self.ended.set}
        if self.scene.me is not None:
            picks["rematch"] = self.ask_for_rematch
        picks["save"] = self.ask_for_replay
        labels = [self.words(f"parting.{name}") for name in picks]
        return Prompt(self.words("ask.parting"), labels), list(picks.values())

    def _wait(self) -> None:
        words, roster, state = self.words, self.narrator.roster, self.narrator.state
        if not self._online:
            prompt = Prompt(words("wait.link"), announce=False)
        elif state is None:
            free = roster["seats"] - len(roster["players"])
            hosting = roster["host"] is not None and roster["host"] == self.scene.me
            prompt = Prompt(
                words("wait.lobby", n=free), hint=words("wait.host") if hosting else None
            )
        else:
            seat = state["view"]["to_act"] or 0
            away = any(p["seat"] == seat and not p["connected"] for p in roster["players"])
            stuck = away and not roster["clock_seconds"] and self.scene.me is not None
            title = words("wait.player", name=self.scene.name(seat))
            hint = words("wait.stand_in", name=self.scene.name(seat))
            bot = self._is_bot(seat)
            prompt = Prompt(title, (), hint if stuck and not bot else None, self._deadline, not bot)
        if (prompt.title, prompt.hint) == (self.prompt.title, self.prompt.hint):
            prompt.announce = False
        self.ask(prompt)

    def _is_bot(self, seat: int | None) -> bool:
        sitters = self.narrator.roster["players"]
        return any(p["seat"] == seat and (p["bot"] or p["stand_in"]) for p in sitters)

    def _on_link(self, up: bool) -> None:
        self._online, self._expected = up, 0
        self.terminal.say(self.words("link.up" if up else "link.down"))
        if self._retiming:
            self._retiming.cancel()
        if up and self._timed:
            self._retiming = asyncio.create_task(self._retime(self._timed))
        if self.phase == "over" and not self.settled.is_set():
            self._carry_on()  # unlike a move, that request is not sent again
        elif not self.settled.is_set():
            self.await_answer()
        elif not self.picks:
            self._wait()

    def _on_rematch(self, code: str, seat: int) -> None:
        if self._rematch_wanted:
            self.rematch = code
            self.settled.clear()
            self.ended.set()
        elif not self._rematch_offered:
            self._rematch_offered = True
            self.terminal.say(self.words("rematch.open", n=1, names=self.scene.name(seat)))

    def _keep(self, replay: Replay) -> None:
        path = free_path(replay)
        try:
            write_replay(replay, path)
            self.terminal.say(self.words("replay.saved", path=path))
        except OSError as problem:
            self.terminal.say(self.words("file.unwritten", path=path, why=problem.strerror))
        self._carry_on()
