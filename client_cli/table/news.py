"""Follows the server's messages, and tells the person what has happened."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from rich.text import Text

from client_cli.connection import LinkChange
from client_cli.drawing.company import list_company, list_wins, tell_changes, tell_ending_vote
from client_cli.drawing.story import is_by_bot, mover, steps, tell, tell_ending
from client_cli.failures import UserError, explain_refusal
from client_cli.link import ConnectionFailed
from client_cli.replay_file import fetch_replay, keep_replay
from client_cli.seats import is_newcomer
from client_cli.table.questions import ask_what_is_due, begin_move, follow_rematch, show_then_ask
from client_cli.table.reference import Hints
from client_cli.table.stay import MENU_MODES, Mode, Stay
from client_cli.table.waiting import rematch_offer
from client_cli.terminal import Prompt
from client_cli.words import inert
from protocol.deal_check import Promised, check_deal
from protocol.errors import Refused
from protocol.events import Event
from protocol.server_messages import ChatLine, Error, RematchStatus, Roster, ServerMessage, State
from protocol.views import Result

# Seconds without a link until we say what it may mean, and until we stop trying.
ADVISE_AFTER, GIVE_UP_AFTER = 10.0, 900.0
TICK = 0.5
_REPLAY_WAIT = 5.0
_RECAP = 8  # how many past steps are told to someone who has seen none


class News:
    _promised: Promised

    def __init__(self, stay: Stay, bots: int = 0) -> None:
        """`bots` is how many bots we have asked for. The lobby is shown once they are seated."""
        self._stay, self._words, self._say = stay, stay.words, stay.terminal.say
        self._seats_expected = 1 + bots
        self._newcomer = stay.seat is not None and is_newcomer()
        self._hints = Hints(stay.naming, self._newcomer)

    async def follow_server(self) -> None:
        async for message in self._stay.connection:
            await self._on_message(message)

    async def keep_time(self) -> None:
        """Give advice once a wait grows long. Raises UserError if the server stays away."""
        stay, words, advised = self._stay, self._words, None
        while True:
            await asyncio.sleep(TICK)
            since, where = stay.offline_since, stay.connection.invite.host
            down = 0 if since is None else time.monotonic() - since
            if down > GIVE_UP_AFTER:
                raise UserError(words("link.given_up", where=where, time=words.time(GIVE_UP_AFTER)))
            if down > ADVISE_AFTER and stay.scores_shown:
                self._say(words("link.closed"))
                return
            if down > ADVISE_AFTER and advised != since:
                advised = since
                self._say(words("link.still_down", where=where))
            if stay.mode is Mode.WAITING:
                ask_what_is_due(stay)

    async def _on_message(self, message: ServerMessage | LinkChange) -> None:
        stay = self._stay
        if message["type"] == "roster":
            self._on_roster(message)
        elif message["type"] == "state":
            await self._on_state(message)
        elif message["type"] == "chat":
            self._say(*self._unread([message]))
        elif message["type"] == "chat_history" and (lines := self._unread(message["lines"])):
            self._say(self._words("company.earlier_chat"), *lines)
        elif message["type"] == "link":
            await self._on_link(message["up"])
        elif message["type"] == "rematch" and stay.awaits("rematch"):
            stay.finish(stay.connection.invite.at(message["table"]))
        elif message["type"] == "rematch_status":
            self._on_rematch_status(message)
        elif message["type"] == "left":
            self._say(self._words.first(f"left.{message['reason']}", "left.left"))
            if stay.seat:
                stay.seat.forget()
        elif message["type"] == "error":
            self._on_error(message)

    def _unread(self, lines: Sequence[ChatLine]) -> list[Text]:
        shown = self._stay.setup.chat_shown
        new = [line for line in lines if line["key"] not in shown]
        shown.update(line["key"] for line in new)
        return [
            self._words("company.chat", name=Text(inert(line["name"]), "bold"), text=line["text"])
            for line in new
            if not self._stay.is_muted(line)
        ]

    def _on_error(self, error: Error) -> None:
        stay = self._stay
        if error.get("id", 0) < 0 and "retry_after_ms" in error:
            # The connection sends our move again by itself, so we must not ask for another.
            if stay.prompt.title != (title := self._words("wait.retrying")):
                stay.ask(Prompt(title), Mode.SENDING)
            return
        self._say(explain_refusal(self._words, error))
        if "id" in error and stay.mode is Mode.ARRIVING:
            self._introduce()
        if "id" in error and stay.mode in (Mode.ARRIVING, Mode.SENDING):
            begin_move(stay)
            ask_what_is_due(stay)

    def _on_roster(self, roster: Roster) -> None:
        stay, old = self._stay, self._stay.roster
        stay.roster = roster
        stay.naming.names = {sitter["seat"]: sitter["name"] for sitter in roster["players"]}
        if stay.mode is Mode.ARRIVING:
            # A full lobby is about to be dealt, unless it is a rematch that waits for someone.
            present = sum(sitter["connected"] for sitter in roster["players"])
            seated = len(roster["players"]) >= self._seats_expected
            if roster["phase"] == "lobby" and seated and present < roster["seats"]:
                self._introduce()
                ask_what_is_due(stay)
            return
        agreed = stay.rematch["agreed"] if stay.rematch else ()
        self._say(*tell_changes(self._words, old, roster, stay.naming.me, agreed))
        voted = stay.awaits("end_game") and stay.naming.me in roster["ending"]
        if (voted or stay.mode is Mode.WAITING) and roster["phase"] == stay.phase:
            ask_what_is_due(stay)
        elif stay.trail and roster["asked"] and not old["asked"]:
            self._say(self._words("vote.stand_in_yours"))
            stay.terminal.ring()

    def _introduce(self) -> None:
        stay, roster, invitation = self._stay, self._stay.roster, self._stay.setup.invitation
        self._say(*list_company(self._words, roster, stay.joined))
        wanted = roster["phase"] == "lobby" and not roster["held"]
        if invitation.moved:
            self._say(self._words("lobby.moved"))
        if stay.seat and (wanted or invitation.moved):
            invitation.show(stay.terminal, stay.invite, stay.setup.ca)
        stay.bookmark()

    async def _on_state(self, game: State) -> None:
        stay, before, me = self._stay, self._stay.game, game["seat"]
        if stay.mode is Mode.ARRIVING:
            self._introduce()
        stay.game, stay.moved_at, stay.naming.me = game, time.monotonic(), me
        stay.events += game["events"]
        if before is None:
            self._promised = _promises(stay)
            self._tell_arrival(game)
        else:
            self._tell_moves(game["events"], missed=game["step"] > before["step"] + 1)
            stay.roster = {**stay.roster, "asked": []}  # a vote is about one decision only
        if game["result"]:
            await self._on_game_over(game["result"], game)
            return
        resigned = me is not None and game["view"]["players"][me]["resigned"]
        if stay.seat and resigned:
            stay.seat.forget()
        # A rival can resign at any moment, and that must not undo a half-chosen move.
        if stay.trail and stay.mode in MENU_MODES and before and before["offers"] == game["offers"]:
            return
        begin_move(stay)
        board = stay.board() if self._needs_board(before, game) else []
        if game["offers"]:
            stay.hint = self._hints.next(game["offers"])
            if not (before and before["offers"]):
                stay.terminal.ring()
            stay.bookmark()
        answered = stay.awaits("act") or (stay.awaits("resign") and resigned)
        if stay.mode is Mode.CONFIRMING or (stay.awaited and not answered):
            self._say(*board)
        elif game["offers"]:
            show_then_ask(stay, board)
        else:
            self._say(*board)
            ask_what_is_due(stay)

    def _needs_board(self, before: State | None, game: State) -> bool:
        if game["offers"]:
            return not game["view"]["theft"]
        if before is None:
            due = self._stay.to_act
            return game["seat"] is None or bool(due and not (due["bot"] or due["stand_in"]))
        return game["seat"] is None and before["view"]["round"] != game["view"]["round"]

    def _tell_arrival(self, game: State) -> None:
        stay, events = self._stay, game["events"]
        if self._newcomer and not game["result"]:
            self._say(self._words("hint.welcome"))
        if game["step"]:
            seen = stay.seat.step if stay.seat else None
            if seen is None:  # on a new device, go back at least to our own last move
                mine = [step for step in steps(events) if mover(step) == stay.naming.me]
                own = [step[0]["step"] for step in mine if not is_by_bot(step)]
                seen = min(game["step"] - _RECAP, max(own, default=0) if mine else game["step"])
            # Someone who missed nothing is still reminded of the last move.
            events = [event for event in events if event["step"] > min(seen, game["step"] - 1)]
            self._say(self._words("log.last_moves" if game["result"] else "company.recap"))
        self._tell_moves(events, missed=True)
        if stay.roster["ending"] and not game["result"]:
            self._say(tell_ending_vote(self._words, stay.roster, stay.naming.me))

    def _tell_moves(self, events: Sequence[Event], missed: bool) -> None:
        naming = self._stay.naming
        self._say(*tell(naming, events))
        made = [step for step in steps(events) if is_by_bot(step) and mover(step) == naming.me]
        if made and missed:
            self._say(self._words("company.bot_moves", n=len(made)))

    async def _on_game_over(self, result: Result, game: State) -> None:
        stay, words = self._stay, self._words
        stay.trail, stay.awaited, stay.unsent = [], None, False
        stay.await_answer()
        # We fetch it at once, since a friend's server may stop as soon as they have the scores.
        with suppress(ConnectionFailed, Refused, TimeoutError):
            if stay.seat:
                fetching = fetch_replay(stay.connection.invite, stay.setup.options)
                stay.replay = await asyncio.wait_for(fetching, _REPLAY_WAIT)
                keep_replay(stay.replay)
        lines = tell_ending(stay.naming, game["view"]["shown"], result, stay.terminal.width)
        if (roster := stay.connection.roster)["game"] > 1:
            lines.append(words("ending.wins", n=roster["game"], wins=list_wins(roster)))
        cards, rules = stay.naming.cards, stay.naming.rules
        verdict = check_deal(result["deal"], cards, rules, stay.events, self._promised)
        show_then_ask(stay, [*lines, words(f"deal.{verdict}")])

    async def _on_link(self, up: bool) -> None:
        stay, request = self._stay, self._stay.awaited
        stay.offline_since, self._seats_expected = None if up else time.monotonic(), 0
        self._say(self._words("link.up" if up else "link.down"))
        # The connection itself repeats a move or a `leave` that was lost on its way.
        if up and request and (stay.unsent or request["type"] not in ("act", "leave")):
            await stay.request(request)
        elif stay.mode is Mode.SENDING:
            stay.await_answer()
        elif stay.mode is Mode.WAITING:
            ask_what_is_due(stay)

    def _on_rematch_status(self, status: RematchStatus) -> None:
        stay, old = self._stay, self._stay.rematch
        stay.rematch = status
        for seat in set(status["declined"]) - set(old["declined"] if old else ()):
            self._say(self._words("rematch.declined", n=1, names=stay.naming.name(seat)))
        if stay.seat and old and old["status"] == "open" != status["status"]:
            self._say(self._words.first(f"rematch.{status['status']}", "rematch.closed"))
        offer = rematch_offer(stay)
        if stay.mode is Mode.CHOOSING and stay.scores_shown and offer != stay.prompt.hint:
            stay.prompt.hint = offer  # it is still the same question, so a begun answer stays good
            stay.terminal.ask(stay.prompt)
        follow_rematch(stay)


def _promises(stay: Stay) -> Promised:
    """What we saw and gave before the deal. A saved seat remembers that from an earlier run."""
    before, me = stay.seat or stay.connection, stay.naming.me
    share = (me, before.randomness) if me is not None and before.randomness else None
    contributed = [sitter["contributed"] for sitter in stay.roster["players"]]
    return Promised(before.commitment, share, contributed, stay.roster["first"])
