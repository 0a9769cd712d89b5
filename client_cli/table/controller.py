"""One stay at one table: it follows the server's messages, and decides what to ask the person."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from ssl import SSLContext
from urllib.parse import urlsplit

from rich.text import Text

from client_cli.choosing.choice import Choice
from client_cli.choosing.menus import answers, question
from client_cli.connection import Connection, LinkChange
from client_cli.drawing.company import is_person, list_company, tell_changes
from client_cli.drawing.naming import Naming
from client_cli.failures import UserError, explain, explain_refusal
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed
from client_cli.replay_file import fetch_replay, free_path, keep_replay, write_replay
from client_cli.seats import Progress, SavedSeat, is_newcomer, note_game_played
from client_cli.shell import command_line
from client_cli.table.chat_filter import ChatFilter
from client_cli.table.client_state import MENU_MODES, ClientState, Mode, Pick
from client_cli.table.consistency import check_state
from client_cli.table.hints import Hints
from client_cli.table.invitation import Invitation
from client_cli.table.narrator import Narrator
from client_cli.table.waiting import rematch_offer, waiting_prompt
from client_cli.terminal import Prompt, Terminal
from protocol.client_messages import ClientMessage
from protocol.errors import Refused
from protocol.replay import Replay
from protocol.server_messages import Error, RematchStatus, Roster, ServerMessage, State

AWAITED = 1
"""The `id` of a request that we wait on, so that we know its refusal from a chat line's."""

# Seconds without a link until we say what it may mean, and until we stop trying.
ADVISE_AFTER, GIVE_UP_AFTER = 10.0, 900.0
TICK = 0.5
_REPLAY_WAIT = 5.0


@dataclass
class ClientSetup:
    """What stays the same from one table to its rematch."""

    terminal: Terminal
    ca: str | None = None
    ssl: SSLContext | None = None
    invitation: Invitation = field(default_factory=Invitation)
    chat: ChatFilter = field(default_factory=ChatFilter)


class TableController:
    def __init__(
        self, setup: ClientSetup, connection: Connection, seat: SavedSeat | None, bots: int = 0
    ) -> None:
        """`bots` have been asked for, and the lobby is not worth showing until they are seated."""
        self.setup, self.connection, self.seat = setup, connection, seat
        self.terminal, self.words = setup.terminal, setup.terminal.words
        self.state = ClientState(connection.roster)
        self.naming = Naming(self.words, connection.cards, me=connection.seat)
        self.narrator = Narrator(self.terminal, self.naming, self.state)
        self.invite = connection.invite  # the one to pass on
        self._expected = 1 + bots
        self._newcomer = seat is not None and is_newcomer()
        self._hints = Hints(self.naming, self._newcomer)
        self._replay: Replay | None = None

    async def follow_server(self) -> None:
        async for message in self.connection:
            await self._on_message(message)

    async def keep_time(self) -> None:
        """Gives advice once a wait grows long. Raises UserError if the server stays away."""
        state, advised = self.state, None
        while True:
            await asyncio.sleep(TICK)
            since, where = state.offline_since, urlsplit(self.connection.invite.server).netloc
            down = 0 if since is None else time.monotonic() - since
            if down > GIVE_UP_AFTER:
                raise UserError(
                    self.words("link.given_up", where=where, time=self.words.time(GIVE_UP_AFTER))
                )
            if down > ADVISE_AFTER and state.scores_shown:
                self.terminal.say(self.words("link.closed"))
                return
            if down > ADVISE_AFTER and advised != since:
                advised = since
                self.terminal.say(self.words("link.still_down", where=where))
            if state.mode is Mode.WAITING:
                self._wait()

    def server_has(self, feature: str) -> bool:
        return self.connection.hello is not None and feature in self.connection.hello["features"]

    async def send(self, message: ClientMessage) -> bool:
        if not (sent := await self.connection.send(message)):
            self.terminal.say(self.words("link.unsent"))
        return sent

    def ask(self, prompt: Prompt, mode: Mode, picks: Mapping[int, Pick] | None = None) -> None:
        self.state.prompt, self.state.picks = prompt, dict(picks or {})
        self.state.enter(mode)
        self.terminal.ask(prompt)

    def ask_again(self) -> None:
        """Return to whatever is due, after a side question or a step back."""
        if self.state.trail or self.state.phase == "over":
            prompt, picks = self._menu()
            self.ask(prompt, Mode.CHOOSING, picks)
        else:
            self._wait()

    async def choose(self, choice: Choice) -> None:
        """Make the move if it is whole; otherwise ask its next question."""
        if choice.field:
            self.state.trail.append(choice)
            self.ask_again()
        elif game := self.state.game:
            self.state.trail = []
            self.terminal.paragraph()
            self.await_answer()
            await self.connection.act(game["step"], choice.action)

    def await_answer(self, mode: Mode = Mode.SENDING) -> None:
        key = "wait.server" if self.state.offline_since is None else "wait.link"
        self.ask(Prompt(self.words(key), announce=False), mode)

    async def ask_for_rematch(self) -> None:
        if self.state.rematch and self.state.rematch["status"] == "started":
            raise UserError(self.words("rematch.started"))
        if self.state.mode is Mode.PAUSED:  # the scores would be lost
            self.state.picks[1]()
        self.await_answer(Mode.ASKING_REMATCH)
        if not await self.send({"type": "rematch", "id": AWAITED}):
            self.ask_again()

    async def save_replay(self) -> None:
        try:
            replay = self._replay or await fetch_replay(self.connection.invite, self.setup.ssl)
        except (ConnectionFailed, Refused) as problem:
            raise UserError(explain(self.words, problem, self.connection.invite.server)) from None
        path = free_path(replay)
        try:
            write_replay(replay, path)
        except OSError as problem:
            raise UserError(self.words("file.unwritten", path=path, why=problem.strerror)) from None
        self.terminal.say(self.words("replay.saved", path=command_line(str(path))))

    def finish(self, next_table: Invite | None = None) -> None:
        self.state.next_table = next_table
        self.state.enter(Mode.DONE)

    def bookmark(self) -> None:
        """Note how far the game has got. The token is on disk already, so this may fail."""
        if (seat := self.seat) is None:
            return
        seat.randomness = seat.randomness or self.connection.randomness
        round_ = to_act = None
        if game := self.state.game:
            seat.step, round_, to_act = game["step"], game["view"]["round"], game["view"]["to_act"]
        seat.progress = Progress.of(self.state.roster, seat.name, round_, to_act)
        with suppress(OSError):
            if seat.is_saved:
                seat.save()

    async def _on_message(self, message: ServerMessage | LinkChange) -> None:
        words, say = self.words, self.terminal.say
        if message["type"] == "joined":
            with suppress(ValueError):
                self.invite = Invite.parse(message["invite"] or self.invite)
        elif message["type"] == "roster":
            self._on_roster(message)
        elif message["type"] == "state":
            await self._on_state(message)
        elif message["type"] == "chat":
            say(*self.setup.chat.unread(words, [message]))
        elif message["type"] == "chat_history":
            if lines := list(self.setup.chat.unread(words, message["lines"])):
                say(words("company.earlier_chat"), *lines)
        elif message["type"] == "link":
            self._on_link(message["up"])
        elif message["type"] == "rematch":
            self._on_rematch(message["table"], message["seat"])
        elif message["type"] == "rematch_status":
            self._on_rematch_status(message)
        elif message["type"] == "left":
            say(words.first(f"left.{message['reason']}", "left.left"))
            if self.seat:
                self.seat.forget()
        elif message["type"] == "error":
            self._on_error(message)

    def _on_error(self, error: Error) -> None:
        if error.get("id", 0) < 0 and "retry_after_ms" in error:
            # About our move, which the connection sends again by itself: asking anew would race it.
            if self.state.prompt.title != (title := self.words("wait.retrying")):
                self.ask(Prompt(title), Mode.SENDING)
            return
        self.terminal.say(explain_refusal(self.words, error))
        if "id" in error and self.state.mode is Mode.ARRIVING:
            self._introduce()
        if "id" in error:
            self._carry_on()

    def _on_roster(self, roster: Roster) -> None:
        state, old = self.state, self.state.roster
        state.roster = roster
        self.naming.names = {sitter["seat"]: sitter["name"] for sitter in roster["players"]}
        state.missed_the_end -= {each["name"] for each in roster["players"] if each["connected"]}
        if state.mode is Mode.ARRIVING:
            # A full lobby is about to be dealt, unless it is a rematch that waits for someone.
            present = sum(sitter["connected"] for sitter in roster["players"])
            seated = len(roster["players"]) >= self._expected
            if roster["phase"] == "lobby" and seated and present < roster["seats"]:
                self._introduce()
                self._wait()
            return
        agreed = state.rematch["agreed"] if state.rematch else ()
        self.terminal.say(*tell_changes(self.words, old, roster, self.naming.me, agreed))
        if state.mode is Mode.WAITING and roster["phase"] == state.phase:
            self._wait()
        elif state.trail and roster.get("asked") and not old.get("asked"):
            self.terminal.say(self.words("vote.stand_in_yours"))
            self.terminal.ring()

    def _introduce(self) -> None:
        roster, invitation = self.state.roster, self.setup.invitation
        self.terminal.say(list_company(self.words, roster))
        wanted = roster["phase"] == "lobby" and not roster.get("held")
        if invitation.moved:
            self.terminal.say(self.words("lobby.moved"))
        if self.seat and (wanted or invitation.moved):
            invitation.show(self.terminal, self.invite, self.setup.ca)
        self.bookmark()

    async def _on_state(self, game: State) -> None:
        check_state(game, self.naming.cards)
        state, before, view = self.state, self.state.game, game["view"]
        if state.mode is Mode.ARRIVING:
            self._introduce()
        if before is None and self._newcomer:
            self.terminal.say(self.words("hint.welcome"))
        state.game, state.moved_at, self.naming.me = game, time.monotonic(), game["seat"]
        state.events += game["events"]
        if before is None:
            self.narrator.arrival(game, self.seat.step if self.seat else None)
        else:
            self.narrator.moves(game["events"], missed=game["step"] > before["step"] + 1)
            state.roster = {**state.roster, "asked": []}
        if game["offers"]:
            state.hint = self._hints.next(game["offers"])
            if not (before and before["offers"]):
                self.terminal.ring()
            self.bookmark()
        elif game["result"]:
            await self._on_game_over()
        else:
            new_round = before is None or before["view"]["round"] != view["round"]
            slow = state.to_act and not (state.to_act["bot"] or state.to_act["stand_in"])
            if (before is None and slow) or (game["seat"] is None and new_round):
                self.terminal.say(*self.narrator.board())
        self._carry_on(fresh=True)

    async def _on_game_over(self) -> None:
        people = filter(is_person, self.state.roster["players"])
        self.state.missed_the_end = {each["name"] for each in people if not each["connected"]}
        self.state.trail = []
        self.await_answer()
        # At once, since a friend's server may stop as soon as they have seen the scores.
        with suppress(ConnectionFailed, Refused, TimeoutError):
            if self.seat:
                fetching = fetch_replay(self.connection.invite, self.setup.ssl)
                self._replay = await asyncio.wait_for(fetching, _REPLAY_WAIT)
                keep_replay(self._replay)

    def _carry_on(self, fresh: bool = False) -> None:
        """Ask what the latest state asks. A fresh one comes with the table."""
        game, self.state.trail = self.state.game, []
        if game and game["offers"]:
            choice = Choice.among(game["offers"], self.naming.cards)
            self.state.trail = [choice.pick("rekey") if choice.values == ["rekey"] else choice]
            board = self.narrator.board() if fresh and not game["view"]["theft"] else []
            self._show_then_ask(board, "ask.see_table")
        elif game and game["result"] and not self.state.scores_shown:
            before = self.seat or self.connection
            roster, commitment, given = self.connection.roster, before.commitment, before.randomness
            ending = self.narrator.ending(game, game["result"], roster, commitment, given)
            self._show_then_ask(ending, "ask.see_scores")
        else:
            self.ask_again()

    def _show_then_ask(self, lines: list[Text], label: str) -> None:
        """Show these lines, but first wait if they would push unread ones off the screen."""

        def show() -> None:
            self.terminal.say(*lines)
            self.state.scores_shown = self.state.phase == "over"
            if self.state.scores_shown and self.seat:
                self.seat.forget()
                note_game_played()
            self.ask_again()
            self._follow_rematch()

        if not lines or self.terminal.fits(lines, self._menu()[0]):
            show()
        else:
            pause = Prompt(self.words("ask.enter"), {1: self.words(label)}, None, self._deadline)
            self.ask(pause, Mode.PAUSED, {1: show})

    def _menu(self) -> tuple[Prompt, dict[int, Pick]]:
        """The next question about our move; with none due, what to do now that it is all over."""
        state, words = self.state, self.words
        if state.game and state.trail:
            view, choice = state.game["view"], state.trail[-1]
            entries = answers(self.naming, view, choice)
            labels = {number: label for number, (label, _) in entries.items()}
            hint = state.hint if len(state.trail) == 1 else None
            prompt = Prompt(question(self.naming, view, choice), labels, hint, self._deadline)
            return prompt, {n: partial(self.choose, onward) for n, (_, onward) in entries.items()}
        picks: dict[str, Pick] = {"quit": self.finish}
        if self.naming.me is not None:
            picks["rematch"] = self.ask_for_rematch
        picks["save"] = self.save_replay
        labels = {number: words(f"parting.{name}") for number, name in enumerate(picks, 1)}
        prompt = Prompt(words("ask.parting"), labels, rematch_offer(self.naming, state))
        return prompt, dict(enumerate(picks.values(), 1))

    def _deadline(self) -> float | None:
        return self.connection.deadline

    def _wait(self) -> None:
        state, hello = self.state, self.connection.hello
        patience = hello["limits"]["stand_in_ms"] / 1000 if hello else 0
        prompt = waiting_prompt(self.naming, state, time.monotonic() - state.moved_at > patience)
        prompt.deadline = self._deadline
        same = (prompt.title, prompt.hint) == (state.prompt.title, state.prompt.hint)
        if not (same and state.mode is Mode.WAITING):
            self.ask(prompt, Mode.WAITING)

    def _on_link(self, up: bool) -> None:
        state = self.state
        state.offline_since, self._expected = None if up else time.monotonic(), 0
        self.terminal.say(self.words("link.up" if up else "link.down"))
        if state.mode is Mode.ASKING_REMATCH:
            self.ask_again()  # unlike a move, that request is not sent again
        elif state.mode is Mode.SENDING:
            self.await_answer()
        elif state.mode not in (*MENU_MODES, Mode.ARRIVING):
            self._wait()

    def _on_rematch(self, code: str, asker: int) -> None:
        if self.state.mode is Mode.ASKING_REMATCH:
            self.finish(self.connection.invite.at(code))
        elif not self.server_has("rematch_status"):  # a 1.0.0 server
            status = RematchStatus(type="rematch_status", status="open", agreed=[asker], table=code)
            self._on_rematch_status(status)

    def _on_rematch_status(self, status: RematchStatus) -> None:
        state, old = self.state, self.state.rematch
        state.rematch = status
        if self.seat and old and old["status"] == "open" != status["status"]:
            self.terminal.say(self.words.first(f"rematch.{status['status']}", "rematch.closed"))
        offer = rematch_offer(self.naming, state)
        if state.mode is Mode.CHOOSING and state.scores_shown and offer != state.prompt.hint:
            state.prompt.hint = offer  # still the same question, so an answer begun stays good
            self.terminal.ask(state.prompt)
        self._follow_rematch()

    def _follow_rematch(self) -> None:
        """A spectator goes along, once they have seen the scores."""
        rematch = self.state.rematch
        started = rematch and rematch["status"] == "started" and rematch["table"]
        if started and self.naming.me is None and self.state.scores_shown:
            self.terminal.say(self.words("rematch.following"))
            self.finish(self.connection.invite.at(started))
