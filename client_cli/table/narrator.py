"""Tells the person what has happened at the table."""

from collections.abc import Sequence

from rich.text import Text

from client_cli.drawing.board import draw_board
from client_cli.drawing.company import list_company, list_wins
from client_cli.drawing.naming import Naming
from client_cli.drawing.story import is_by_bot, mover, steps, tell, tell_ending
from client_cli.table.client_state import ClientState
from client_cli.table.deal_check import check_deal
from client_cli.terminal import Terminal
from protocol.events import Event
from protocol.server_messages import Roster, State
from protocol.views import Result

_RECAP = 8  # steps of history for someone who arrives with none


class Narrator:
    def __init__(self, terminal: Terminal, naming: Naming, state: ClientState) -> None:
        self._terminal, self._naming, self._state = terminal, naming, state
        self._words = terminal.words
        self._contributed: list[bool] = []

    def arrival(self, game: State, seen: int | None) -> None:
        """The first state that we get. `seen` is the last step that an earlier run showed."""
        self._contributed = [sitter["contributed"] for sitter in self._state.roster["players"]]
        events = game["events"]
        if game["step"]:
            if seen is None:
                mine = [step for step in steps(events) if mover(step) == self._naming.me]
                own = [step[0]["step"] for step in mine if not is_by_bot(step)]
                seen = min(game["step"] - _RECAP, max(own, default=0) if mine else game["step"])
            # Someone who missed nothing is still reminded of the last move.
            events = [event for event in events if event["step"] > min(seen, game["step"] - 1)]
            self._terminal.say(self._words("company.recap"))
        self.moves(events, missed=True)

    def moves(self, events: Sequence[Event], missed: bool) -> None:
        self._terminal.say(*tell(self._naming, events))
        made = [s for s in steps(events) if is_by_bot(s) and mover(s) == self._naming.me]
        if made and missed:
            self._terminal.say(self._words("company.bot_moves", n=len(made)))

    def log(self, seat: int | None) -> list[Text]:
        """Every move so far, or every move of one seat."""
        wanted = [step for step in steps(self._state.events) if seat in (None, mover(step))]
        told = tell(self._naming, [event for step in wanted for event in step])
        return list(told) or [self._words("mistake.no_moves")]

    def board(self) -> list[Text]:
        game, roster = self._state.game, self._state.roster
        if game is None:
            return [list_company(self._words, roster)]
        return draw_board(self._naming, game["view"], self._terminal.width, roster["players"])

    def ending(
        self, game: State, result: Result, roster: Roster, commitment: str | None, given: str | None
    ) -> list[Text]:
        """`commitment` and `given` are what we saw, and added to the shuffle, before the deal."""
        naming, words = self._naming, self._words
        lines = tell_ending(naming, game["view"]["shown"], result, self._terminal.width)
        if (number := roster.get("game", 1)) > 1:
            lines.append(words("ending.wins", n=number, wins=list_wins(roster)))
        share = (naming.me, given) if naming.me is not None and given else None
        deal, events = result["deal"], self._state.events
        verdict = check_deal(deal, naming.cards, events, commitment, share, self._contributed)
        return [*lines, words(f"deal.{verdict}")]
