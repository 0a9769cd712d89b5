"""What the store keeps beside a table's log, so that it can be listed without being loaded.

`About` and `Details` are stored formats, part of the database's schema: only add to them. They
outlive the log of a finished game, so they hold all that its result and a rematch need.
"""

from typing import Literal, NamedTuple, NotRequired, cast

from typing_extensions import TypedDict

from protocol.client_messages import BotLevel
from protocol.codec import MSGPACK
from protocol.house_rules import HouseRules
from protocol.views import Outcome
from server.game.turns import outcome
from server.store.base import DROP_FIRST, DROP_LAST, NEVER_DROP, Phase, SeatRow, Summary
from server.tables import messages
from server.tables.record import Record, Sitter


class About(TypedDict):
    deck: str
    house_rules: HouseRules
    seats: int
    public: bool
    clock_seconds: int | None
    stand_ins: bool
    game: int
    deadline: float | None
    result: Outcome | None
    cards: NotRequired[bytes]  # once it is over
    ended_at: NotRequired[float]  # once it is over
    first: NotRequired[int]  # once it is over: the seat that moved first


class Details(TypedDict):
    standing: Literal["seated", "invited", "declined", "resigned", "left"]
    bot: NotRequired[BotLevel | None]  # the level of a seat that was a bot's from the start
    returns: NotRequired[bool]  # whether a rematch would reserve this seat for them
    host: NotRequired[bool]
    wins: NotRequired[int]
    token: NotRequired[bytes | None]  # hashed
    chat_since: NotRequired[float]


class Seat(NamedTuple):
    number: int
    name: str
    player: str | None
    details: Details


def summary(record: Record) -> Summary:
    phase: Phase = record.phase
    if not record.people:  # give it a phase that counts against nobody's quota
        phase = "over" if record.game else "deserted"
    listing = messages.listing(record)
    rows = [SeatRow(*seat[:3], MSGPACK.encode(seat.details)) for seat in seats(record)]
    # Someone who left the lobby, or never came to a rematch, has no seat, but their name is in the
    # log. A row with a negative seat lets `forget_me` find this table.
    gone = {sitter.player for sitter in record.former if sitter.gone != "relinked"}
    gone |= {invitation.player for invitation in record.invited}
    gone -= {row.player for row in rows} | {None}
    rows += [SeatRow(-number, "", player, b"") for number, player in enumerate(gone, 1)]
    people = len(record.contenders) + len(record.held)
    awaits_player = any(each.player for each in record.held.values())
    return Summary(
        phase=phase,
        listing=listing and MSGPACK.encode(listing),
        about=MSGPACK.encode(about(record)),
        keep=DROP_FIRST if people < 2 else NEVER_DROP if record.slow else DROP_LAST,
        slow=record.slow or awaits_player,
        seats=rows,
    )


def about(record: Record) -> About:
    result = outcome(record.game) if record.game else None
    facts: About = {
        "deck": record.deck.name,
        "house_rules": record.deck.house_rules,
        "seats": record.seats,
        "public": record.public,
        "clock_seconds": record.clock_seconds,
        "stand_ins": record.stand_ins,
        "game": record.game_number,
        "deadline": record.deadline,
        "result": result,
    }
    if result:
        facts["cards"] = MSGPACK.encode(record.deck.cards)
        facts["ended_at"] = record.ended_at
        facts["first"] = next(record.positions()).turn
    return facts


def seats(record: Record) -> list[Seat]:
    found = {
        seat: Seat(seat, name, player, {"standing": "declined" if declined else "invited"})
        for seat, (name, player, *_, declined) in record.invitations.items()
    }
    for sitter in record.sitters:
        found[sitter.seat] = Seat(sitter.seat, sitter.name, sitter.player, _details(record, sitter))
    return sorted(found.values())


def read_about(stored: bytes) -> About:
    return cast(About, MSGPACK.decode(stored))


def read_seats(rows: list[SeatRow]) -> list[Seat]:
    return [
        Seat(row.seat, row.name, row.player, cast(Details, MSGPACK.decode(row.details)))
        for row in rows
        if row.seat >= 0
    ]


def _details(record: Record, sitter: Sitter) -> Details:
    resigned = record.has_resigned(sitter)
    return {
        "standing": "resigned" if resigned else "left" if sitter.left_early else "seated",
        "bot": None if sitter.gone else sitter.bot,
        # Someone with a key can be invited again even though they have left the finished table.
        "returns": bool(sitter.token or (sitter.player and not sitter.left_early)),
        "host": sitter is record.host,
        "wins": record.wins(sitter),
        "token": sitter.token,
        "chat_since": sitter.chat_since,
    }
