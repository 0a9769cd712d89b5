"""From a request to the entry that grants it, or to a refusal. Nothing here changes anything.

None means that what was asked for is already so.
"""

from collections.abc import Sequence

from protocol.actions import Action, Offer
from protocol.client_messages import BotLevel, Create, GetPosition, Join, Randomness
from protocol.errors import refusal
from protocol.replay import Move
from protocol.text import name_key
from server.game.legality import canonical, objection
from server.game.state import Game
from server.tables.entries import Entry, Moved, Newcomer
from server.tables.record import Member, Record

# A game has a bounded number of moves, and a move of votes. This bounds the rest of a log.
# Strangers who come and go can use up only half of it, so the players can add bots and go on.
MAX_CHANGES = 400

_BOT_NAMES = ("Volpe", "Gazza", "Faina", "Tasso")


def check_move(
    game: Game | None,
    moves: Sequence[Move],
    seat: int | None,
    step: int,
    action: Action,
    offered: list[Offer] | None = None,
) -> Action:
    """The action as offers spell it. Raises Refused unless the seat may make it at this step."""
    action, now = canonical(action), len(moves)
    if step != now:
        made = moves[step] if 0 <= step < now else None
        if made and (made["seat"], made["action"]) == (seat, action):
            raise refusal("already_applied", f"you made that move at step {step}")
        raise refusal("stale_step", f"the game is at step {now}, not {step}")
    if game is None:
        raise refusal("not_your_turn", "the game has not begun")
    if game.phase == "over":
        raise refusal("not_your_turn", "the game is over")
    if seat is None:
        raise refusal("not_your_turn", "you are watching, not playing")
    if seat != game.to_act:
        raise refusal("not_your_turn", f"seat {game.to_act} must decide now")
    if reason := objection(game, action, offered):
        raise refusal("illegal_action", reason)
    return action


def act(record: Record, seat: int | None, step: int, action: Action) -> Moved:
    action = check_move(record.game, record.moves, seat, step, action, record.offers)
    assert seat is not None
    return {"kind": "moved", "seat": seat, "action": action, "timed_out": False}


def newcomer(request: Create | Join, token: bytes, address: str | None) -> Newcomer:
    new: Newcomer = {"name": request["name"], "token": token, "bot": None, "randomness": None}
    if request.get("program"):
        new["program"] = True
    if address:
        new["address"] = address
    return new


def join(record: Record, request: Join, token: bytes, address: str | None) -> Entry:
    name, new = request["name"], newcomer(request, token, address if record.public else None)
    if any(member.token == token for member in record.former):
        raise refusal("bad_token", "that token's seat was given up: choose a new token")
    if record.game:
        raise refusal("table_full", "the game has begun: you can still watch it")
    if _is_barred(record, name, new.get("address")):
        raise refusal("not_allowed", "the host has removed you from this table", reason="barred")
    if record.named(name):
        raise refusal("name_taken", "someone at this table has that name")
    _check_free_seat(record, name)
    check_room(record, MAX_CHANGES // 2)
    if "randomness" in request:
        new["randomness"] = _share(record, request["randomness"])
    return {"kind": "joined", **new}


def resume(record: Record, token: bytes) -> Entry | None:
    member = record.holder(token)
    if member is None:
        raise refusal("bad_token", "that token has no seat at this table")
    return {"kind": "back", "member": member.id} if member.stand_in else None


def contribute(record: Record, member: Member, randomness: Randomness) -> Entry | None:
    check_lobby(record)
    share = _share(record, randomness)
    if share is None or share == member.randomness:
        return None
    if member.randomness:
        text = "you have already added your randomness"
        raise refusal("not_allowed", text, reason="already_contributed")
    return {"kind": "contributed", "member": member.id, "randomness": share}


def add_bot(record: Record, member: Member | None, level: BotLevel) -> Entry:
    _check_host(record, member)
    check_room(record)
    taken = [*(member.name for member in record.members), *record.held.values()]
    unused = (name for name in _BOT_NAMES if name_key(name) not in map(name_key, taken))
    _check_free_seat(record, name := next(unused, ""))
    return {"kind": "joined", "name": name, "token": None, "bot": level, "randomness": None}


def free_seat(record: Record, member: Member | None, seat: int) -> Entry:
    _check_host(record, member)
    sitter = in_seat(record, seat)
    if sitter is member:
        text = "that is your own seat: send `leave` to give it up"
        raise refusal("not_allowed", text, reason="own_seat")
    # At a private table this is how a friend who has lost their token gets back in.
    return {"kind": "freed", "member": sitter.id, "barred": record.public and not sitter.bot}


def rematch(record: Record, seat: int, code: str) -> Entry | None:
    if record.rematch and record.rematch["table"] == code:
        return None
    check_room(record)
    return {"kind": "rematched", "seat": seat, "table": code}


def decline(record: Record, seat: int) -> Entry | None:
    return {"kind": "declined", "seat": seat} if seat in record.held else None


def check_over(record: Record) -> None:
    if record.phase != "over":
        raise refusal("not_finished", "the game is not over")


def check_position(record: Record, request: GetPosition) -> None:
    check_over(record)
    if not 0 <= request["step"] <= len(record.moves):
        raise refusal("not_allowed", f"the game's steps are 0 to {len(record.moves)}")
    in_seat(record, request.get("seat", 0))


def check_lobby(record: Record) -> None:
    if record.game:
        raise refusal("already_started", "the game has begun")


def in_seat(record: Record, seat: int) -> Member:
    for member in record.members:
        if member.seat == seat:
            return member
    raise refusal("not_allowed", f"nobody is in seat {seat}", reason="empty_seat")


def _check_host(record: Record, member: Member | None) -> None:
    if member is None or member is not record.host:
        raise refusal("not_host", "only the host can do that")
    check_lobby(record)


def _check_free_seat(record: Record, name: str) -> None:
    if record.seat_for(name) is None:
        text = "this is a rematch, and its seats are held for the last game's players, by name"
        raise refusal("table_full", text, reason="seats_held")


def check_room(record: Record, most: int = MAX_CHANGES) -> None:
    if record.changes >= most:
        raise refusal("limit_reached", "too many players have come and gone at this table")


def _is_barred(record: Record, name: str, address: str | None) -> bool:
    """An address that a seated player shares, as in one household, tells nobody apart."""
    shared = any(member.address == address for member in record.people)
    return any(
        name_key(pest.name) == name_key(name)
        or (address and pest.address == address and not shared)
        for pest in record.barred
    )


def _share(record: Record, randomness: Randomness) -> str | None:
    if record.commitment is None:  # dealt from --seed alone
        return None
    if randomness["commitment"] != record.commitment:
        raise refusal("wrong_commitment", "that is not this table's commitment: `peek` gives it")
    return randomness["value"]
