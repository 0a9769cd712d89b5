"""This user's games: those that the servers list for their keys, and the seats saved here."""

import asyncio
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from rich.text import Text

from client_cli.connection import Connection
from client_cli.drawing.listings import SECTIONS, describe_game, section_of
from client_cli.failures import UserError, explain
from client_cli.invite import Invite
from client_cli.link import ConnectionFailed, trust
from client_cli.players import Player, saved_players
from client_cli.seats import SavedSeat
from client_cli.stored import modified
from client_cli.terminal import Terminal
from client_cli.words import Words, inert
from protocol.client_messages import ListGames
from protocol.errors import Refused
from protocol.server_messages import Games, MyGame, Rival
from protocol.text import normal_code

PATIENCE = 3.0  # seconds for each server to answer, when all are asked
_REPORT_SILENCE_FOR = 14 * 86_400  # seconds after a server's last answer
_MOST_FINISHED = 10
_HEADINGS = {
    "turn": "board.your_turn",
    "invited": "mine.invitations",
    "waiting": "mine.waiting",
    "saved": "mine.saved",
    "finished": "mine.finished",
    "record": "games.record",
}


class Row(NamedTuple):
    player: Player
    game: MyGame

    @property
    def invite(self) -> Invite:
        return Invite(self.player.server, self.game["table"])

    @property
    def name(self) -> str:
        return self.game["names"][self.game["seat"]]


@dataclass
class MyGames:
    rows: list[Row] = field(default_factory=list)  # the most urgent first
    rivals: list[tuple[Player, Rival]] = field(default_factory=list)
    silent: list[Player] = field(default_factory=list)  # those whose server did not answer

    def add(self, player: Player, answer: Games) -> None:
        self.rows += [Row(player, game) for game in answer["games"]]
        self.rows.sort(key=_urgency)
        self.rivals += [(player, rival) for rival in answer["rivals"]]

    def find(self, words: Words, code: str) -> Row:
        for row in self.rows:
            if row.game["table"] == normal_code(code):
                return row
        raise UserError(self.not_found(words, code))

    def not_found(self, words: Words, wanted: str | None) -> Text:
        said = words("mine.no_match", wanted=wanted) if wanted else words("resume.none")
        return Text(" ").join([said, *self._tell_silent_servers(words)])

    def lacks(self, seat: SavedSeat) -> bool:
        return all((row.game["table"], row.name) != (seat.code, seat.name) for row in self.rows)

    def describe(self, words: Words, row: Row) -> Text:
        line = describe_game(words, row.game)
        several = len({each.player.server for each in self.rows}) > 1
        return line + f" ({row.invite.host})" if several else line

    def lines(self, words: Words, seats: list[SavedSeat]) -> list[Text]:
        """The whole list. `seats` are the saved ones that no server has listed."""
        sections = {
            name: [self.describe(words, row) for row in self.rows if section_of(row.game) == name]
            for name in SECTIONS
        }
        finished = sections.pop("finished")
        sections["saved"] = [describe_seat(words, seat) for seat in seats]
        sections["finished"] = finished[:_MOST_FINISHED]
        if older := len(finished[_MOST_FINISHED:]):
            sections["finished"].append(words("mine.older", n=older))
        sections["record"] = [
            words(
                "mine.rival",
                name=each["name"],
                record=words("games.rival", n=each["games"], **each),
            )
            for _, each in self.rivals
        ]
        lines = []
        for name, entries in sections.items():
            if entries:
                lines.append(Text.assemble(words(_HEADINGS[name]), style="bold"))
                lines += [Text("  ") + entry for entry in entries]
        advice = words("mine.advice" if self.rows else "mine.resume" if seats else "mine.none")
        return [*lines, *self._tell_silent_servers(words), advice]

    def as_json(self, seats: list[SavedSeat]) -> dict[str, object]:
        return {
            "games": [
                {"server": row.player.server, "invite": str(row.invite), **row.game}
                for row in self.rows
            ],
            "rivals": [{"server": player.server, **rival} for player, rival in self.rivals],
            "saved": [{"table": s.code, "invite": s.invite, "name": s.name} for s in seats],
            "unreachable": [player.server for player in self.silent],
        }

    def _tell_silent_servers(self, words: Words) -> list[Text]:
        hosts = [Invite(player.server).host for player in self.silent]
        return [words("mine.silent", servers=words.some_of(hosts, 3))] if hosts else []


def known_servers(terminal: Terminal) -> list[Player]:
    """The user's own player at each server that they have been to."""
    players, problems = saved_players()
    terminal.warn(*(explain(terminal.words, problem) for problem in problems))
    return [player for player in players if not player.profile]


async def ask_every_server(terminal: Terminal) -> MyGames:
    """Each server is sent only the key that was made for it."""
    mine = MyGames()

    async def ask(player: Player) -> None:
        try:
            async with asyncio.timeout(PATIENCE):
                request = ListGames(type="list_games", key=player.key)
                ssl = trust(player.ca) if player.ca else None
                mine.add(player, await Connection.ask(player.server, request, ssl=ssl))
        except (ConnectionFailed, Refused, OSError):
            # We stop reporting a server that is long silent: a friend's may never come back.
            if time.time() - player.path.stat().st_mtime < _REPORT_SILENCE_FOR:
                mine.silent.append(player)
        else:
            with suppress(OSError):
                os.utime(player.path)  # the file's time is that of the server's last answer

    await asyncio.gather(*map(ask, known_servers(terminal)))
    return mine


def describe_seat(words: Words, seat: SavedSeat) -> Text:
    """A saved seat, as its game stood when it was last seen from here."""
    own, facts = seat.own_server, []
    if progress := seat.progress:
        if progress.rivals:
            facts.append(words("games.versus", names=words.series(progress.rivals)))
        if progress.round and progress.to_act:
            key = "board.your_turn" if progress.to_act == seat.name else "board.their_turn"
            facts += [words("board.round", round=progress.round), words(key, name=progress.to_act)]
        elif progress.phase != "playing":
            facts.append(words("resume.over" if progress.phase == "over" else "games.unstarted"))
    key = "resume.away" if own is None else "resume.hosted" if own.shared else "resume.bots"
    where = Invite.parse(seat.invite).host
    facts.append(words(key, name=seat.name, where=where, when=modified(seat.path)))
    return Text.assemble((inert(seat.code), "bold"), "  ", Text(". ").join(facts), ".")


def _urgency(row: Row) -> tuple[int, float, int]:
    section, left = section_of(row.game), row.game["clock_ms"]
    due = left if section == "turn" and left is not None else inf
    return SECTIONS.index(section), due, row.game["age_seconds"]
