"""From a request to the entry that grants it, or to a refusal. Nothing here changes anything.

None means that what was asked for is already so.
"""

from protocol.actions import Action
from protocol.client_messages import Join, Randomness
from protocol.errors import refusal
from protocol.text import name_key
from server.game.legality import canonical, objection
from server.tables.entries import Entry, Moved
from server.tables.record import Member, Record

# A game has a bounded number of moves. This bounds the rest of a log. Strangers who come and go can
# use up only half of it, so the players can always add bots and go on.
MAX_CHANGES = 400

_BOT_NAMES = ("Volpe", "Gazza", "Faina", "Tasso")


def act(record: Record, member: Member | None, step: int, action: Action) -> Moved:
    game, action = record.game, canonical(action)
    now = len(record.moves)
    if step != now:
        made = record.moves[step] if 0 <= step < now else None
        if made and member and (made["seat"], made["action"]) == (member.seat, action):
            raise refusal("already_applied", f"you made that move at step {step}")
        raise refusal("stale_step", f"the game is at step {now}, not {step}")
    if game is None:
        raise refusal("not_your_turn", "the game has not begun")
    if game.phase == "over":
        raise refusal("not_your_turn", "the game is over")
    if member is None:
        raise refusal("not_your_turn", "you are watching, not playing")
    if member.seat != game.to_act:
        raise refusal("not_your_turn", f"seat {game.to_act} must decide now")
    if reason := objection(game, action):
        raise refusal("illegal_action", reason)
    return {"kind": "moved", "seat": member.seat, "action": action, "timed_out": False}


def bot_move(record: Record, action: Action, timed_out: bool) -> Moved:
    action = canonical(action)
    if not record.game or not record.mover or objection(record.game, action):
        raise RuntimeError("a bot chose a move that is not on offer")
    return {"kind": "moved", "seat": record.mover.seat, "action": action, "timed_out": timed_out}


def join(record: Record, request: Join, token: bytes) -> Entry | None:
    if record.holder(token):
        return None
    if token in record.dead_tokens:
        raise refusal("bad_token", "that token's seat was given up: choose a new token")
    if record.game:
        raise refusal("table_full", "the game has begun: you can still watch it")
    if _is_taken(record, request["name"]):
        raise refusal("name_taken", "someone at this table has that name")
    _check_room(record, MAX_CHANGES // 2)
    share = _share(record, request["randomness"]) if "randomness" in request else None
    name = request["name"]
    return {"kind": "joined", "name": name, "token": token, "bot": None, "randomness": share}


def resume(record: Record, token: bytes) -> Entry | None:
    member = record.holder(token)
    if member is None:
        raise refusal("bad_token", "that token has no seat at this table")
    return {"kind": "back", "member": member.id} if member.stand_in else None


def contribute(record: Record, member: Member, randomness: Randomness) -> Entry | None:
    _check_lobby(record)
    share = _share(record, randomness)
    if share is None or share == member.randomness:
        return None
    if member.randomness:
        raise refusal("not_allowed", "you have already added your randomness")
    return {"kind": "contributed", "member": member.id, "randomness": share}


def add_bot(record: Record, member: Member | None, level: str) -> Entry:
    _check_host(record, member)
    _check_room(record)
    name = next(name for name in _BOT_NAMES if not _is_taken(record, name))
    return {"kind": "joined", "name": name, "token": None, "bot": level, "randomness": None}


def free_seat(record: Record, member: Member | None, seat: int) -> Entry:
    _check_host(record, member)
    sitter = _in_seat(record, seat)
    if sitter is member:
        raise refusal("not_allowed", "that is your own seat: send `leave` to give it up")
    return {"kind": "freed", "member": sitter.id}


def start(record: Record, member: Member | None) -> Entry:
    _check_host(record, member)
    if len(record.members) < 2:
        raise refusal("too_few_players", "a game needs two players: wait for one, or add a bot")
    return {"kind": "started"}


def stand_in(record: Record, seat: int, waits: dict[int, float]) -> Entry | None:
    """`waits` has, for each absent member, how much longer they must be waited for."""
    if record.phase != "playing":
        raise refusal("not_allowed", "a bot can stand in only during the game")
    if record.clock_seconds:
        raise refusal("not_allowed", "this table has a clock, which moves for whoever is away")
    sitter = _in_seat(record, seat)
    if sitter.bot or sitter.stand_in:
        return None
    if sitter.id not in waits:
        raise refusal("not_allowed", f"seat {seat} is connected")
    if (wait := waits[sitter.id]) > 0:
        raise refusal("too_early", f"seat {seat} has not been away for long enough", wait)
    _check_room(record)
    return {"kind": "stand_in", "member": sitter.id}


def rematch(record: Record, seat: int, code: str) -> Entry | None:
    if record.rematch and record.rematch["table"] == code:
        return None
    _check_room(record)
    return {"kind": "rematched", "seat": seat, "table": code}


def check_over(record: Record) -> None:
    if record.phase != "over":
        raise refusal("not_finished", "the game is not over")


def _check_host(record: Record, member: Member | None) -> None:
    if member is None or member is not record.host:
        raise refusal("not_host", "only the host can do that")
    _check_lobby(record)


def _check_lobby(record: Record) -> None:
    if record.game:
        raise refusal("already_started", "the game has begun")


def _check_room(record: Record, most: int = MAX_CHANGES) -> None:
    if record.head - len(record.moves) >= most:
        raise refusal("limit_reached", "too many players have come and gone at this table")


def _in_seat(record: Record, seat: int) -> Member:
    for member in record.members:
        if member.seat == seat:
            return member
    raise refusal("not_allowed", f"nobody is in seat {seat}")


def _is_taken(record: Record, name: str) -> bool:
    return name_key(name) in (name_key(member.name) for member in record.members)


def _share(record: Record, randomness: Randomness) -> str | None:
    if record.commitment is None:  # dealt from --seed alone
        return None
    if randomness["commitment"] != record.commitment:
        raise refusal("wrong_commitment", "that is not this table's commitment: `peek` gives it")
    return randomness["value"]
