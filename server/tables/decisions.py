"""From a request to the entry that grants it, or to a refusal. Nothing here changes anything.

None means that what was asked for is already so.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, cast

from protocol.actions import Action, Offer
from protocol.client_messages import BotLevel, Create, GetPosition, Join, Randomness
from protocol.errors import ErrorReason, Refused, refusal
from protocol.replay import Move
from protocol.text import name_key
from server.game.legality import canonical, objection
from server.game.state import Game
from server.store.base import Player
from server.tables.entries import Changed, Entry, Moved, Sat, SitterFields
from server.tables.record import Record, Sitter, hash_secret

# The rules limit how many moves a game has, and each person has one vote a move. This limits all
# other entries, so that no client can make a log grow for ever. Strangers who come and go may use
# only half of it, which leaves the players room to add bots and go on.
MAX_CHANGES = 400

_BOT_NAMES = ("Volpe", "Gazza", "Faina", "Tasso", "Lince")
_LOST_SEAT: dict[str | None, tuple[ErrorReason, str]] = {
    "left": ("seat_left", "you have given up that seat"),
    "freed": ("seat_freed", "that seat was freed before the game began"),
    "barred": ("barred", "the host has removed you from this table"),
    "relinked": ("relinked", "whoever runs this server has made a new link for that seat"),
}


class Proof(NamedTuple):
    """What someone has shown, to be given a seat or to have theirs back."""

    token: bytes | None  # hashed
    player: Player | None

    @property
    def players(self) -> Collection[str]:
        return self.player.ids if self.player else ()

    def sitter(self, record: Record) -> Sitter | None:
        if self.token and (sitter := record.sitter_with_token(self.token)):
            return sitter
        # Two people may share a machine's key. One who lost their seat must not get the other's.
        has_lost_seat = any(lost.token == self.token for lost in record.former)
        return None if has_lost_seat else record.sitter_of(self.players)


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
        raise refusal("not_your_turn", "you are not playing in this game")
    if seat != game.to_act:
        raise refusal("not_your_turn", f"seat {game.to_act} must decide now")
    if reason := objection(game, action, offered):
        raise refusal("illegal_action", reason)
    return action


def act(record: Record, sitter: Sitter | None, step: int, action: Action) -> Moved:
    seat = sitter.seat if sitter and not record.has_resigned(sitter) else None
    action = check_move(record.game, record.moves, seat, step, action, record.offers)
    assert seat is not None
    return {"kind": "moved", "seat": seat, "action": action, "timed_out": False}


def person(
    request: Create | Join, token: bytes, address: str | None, player: Player | None
) -> SitterFields:
    return {
        "name": request["name"],
        "token": token,
        "bot": None,
        "randomness": None,
        "program": request.get("program", False),
        "address": address,
        "player": player.id if player else None,
    }


def bot(level: BotLevel, name: str) -> SitterFields:
    return {"name": name, "token": None, "bot": level, "randomness": None}


def sit(seat: int, sitter: SitterFields, returning: bool = False) -> Sat:
    return cast(Sat, {"kind": "joined", "seat": seat, "returning": returning, **sitter})


def bot_name(taken: list[str]) -> str:
    return next(name for name in _BOT_NAMES if name_key(name) not in map(name_key, taken))


def join(record: Record, request: Join, proof: Proof, address: str | None) -> Entry | None:
    assert proof.token
    name, own = request["name"], record.sitter_of(proof.players)
    # Two people who share a machine share a key, so a new name and token ask for a second seat.
    second_seat = own and "token" in request and name_key(name) != name_key(own.name)
    if record.sitter_with_token(proof.token) or (own and not second_seat):
        return resume(record, proof)
    if lost := [sitter for sitter in record.former if sitter.token == proof.token]:
        raise _lost_seat(record, lost[-1])
    if record.game:
        raise refusal("table_full", "the game has begun: you can still watch it")
    if _is_barred(record, name, address, proof.players):
        raise refusal("not_allowed", "the host has removed you from this table", reason="barred")
    seat = record.held_for(proof.players, name, hash_secret(request.get("last_token", "")))
    returning = seat is not None
    others = [each.name for held, each in record.held.items() if held != seat]
    if seat is None and (seat := record.free_seat()) is None:
        text = "this is a rematch, and its seats are for the last game's players"
        raise refusal("table_full", text, reason="seats_held")
    if name_key(name) in map(name_key, others + [sitter.name for sitter in record.sitters]):
        raise refusal("name_taken", "someone at this table has that name")
    check_change_limit(record, MAX_CHANGES // 2)
    new = person(request, proof.token, address, None if own else proof.player)
    if "randomness" in request:
        new["randomness"] = _shuffle_share(record, request["randomness"])
    return sit(seat, new, returning)


def check_not_idling(
    record: Record, others: Iterable[Record], name: str, players: Collection[str]
) -> None:
    """Refuse a guest who has yet to move in another game with the program that hosts this table.

    Otherwise one idle guest could take every table that the program opens to the public.
    """
    if not (record.public and (host := record.host) and host.program and host.player):
        return
    for other in others:
        if other.phase == "playing" and other.sitter_of([host.player]):
            own_moves = (m for m in other.moves if not (m["timed_out"] or m.get("stood_in")))
            moved = {move["seat"] for move in own_moves}
            for guest in other.contenders:
                same = guest.player in players if guest.player and players else guest.name == name
                if same and guest.seat not in moved:
                    text = "you have a game with this host already, and have not moved in it"
                    raise refusal("not_allowed", text, reason="game_waiting")


def resume(record: Record, proof: Proof) -> Entry | None:
    if (sitter := proof.sitter(record)) is None:
        for lost in reversed(record.former):
            if lost.token == proof.token or lost.player in proof.players:
                raise _lost_seat(record, lost)
        raise refusal("bad_token", "that token or key has no seat at this table")
    back: Changed = {"kind": "back", "member": sitter.id}
    if proof.player and not sitter.player and not record.sitter_of(proof.players):
        return {**back, "player": proof.player.id}
    return back if sitter.stand_in else None


def contribute(record: Record, sitter: Sitter, randomness: Randomness) -> Entry | None:
    check_lobby(record)
    share = _shuffle_share(record, randomness)
    if share is None or share == sitter.randomness:
        return None
    if sitter.randomness:
        text = "you have already added your randomness"
        raise refusal("not_allowed", text, reason="already_contributed")
    return {"kind": "contributed", "member": sitter.id, "randomness": share}


def free_seat(record: Record, asker: Sitter | None, seat: int) -> Entry:
    if asker is None or asker is not record.host:
        raise refusal("not_host", "only the host can do that")
    check_lobby(record)
    sitter = in_seat(record, seat)
    if sitter is asker:
        text = "that is your own seat: send `leave` to give it up"
        raise refusal("not_allowed", text, reason="own_seat")
    # Only a public table bars them. At a private one, this lets in a friend who lost their token.
    return {"kind": "freed", "member": sitter.id, "barred": record.public and not sitter.bot}


def resign(record: Record, sitter: Sitter) -> Entry | None:
    if record.has_resigned(sitter):
        return None
    check_playing(record)
    return {"kind": "resigned", "member": sitter.id}


def end_game(record: Record, sitter: Sitter, agree: bool) -> Entry | None:
    if (sitter.id in record.ending) == agree or record.has_resigned(sitter):
        return None
    check_playing(record)
    if not agree:  # limiting withdrawals is enough to stop anyone from voting without end
        check_change_limit(record, MAX_CHANGES // 2)
    return {"kind": "agreed" if agree else "disagreed", "member": sitter.id}


def relink(record: Record, seat: int, token: bytes) -> Entry:
    if not (sitter := in_seat(record, seat)).token:
        raise refusal("not_allowed", f"a bot has seat {seat}", reason="empty_seat")
    return {"kind": "relinked", "member": sitter.id, "token": token}


def rematch(record: Record, seat: int, code: str) -> Entry | None:
    if record.rematch and record.rematch["table"] == code:
        return None
    return {"kind": "rematched", "seat": seat, "table": code}


def decline(record: Record, seat: int | None) -> Entry | None:
    return {"kind": "declined", "seat": seat} if seat in record.held else None


def check_lobby(record: Record) -> None:
    if record.game:
        raise refusal("already_started", "the game has begun")


def check_playing(record: Record) -> None:
    if record.phase != "playing":
        raise refusal("not_allowed", "the game is not under way", reason="not_playing")


def check_over(record: Record) -> None:
    if record.phase != "over":
        raise refusal("not_finished", "the game is not over")


def check_rematch(record: Record) -> None:
    check_over(record)
    check_change_limit(record)


def check_position(record: Record, request: GetPosition) -> None:
    check_over(record)
    if not 0 <= request["step"] <= len(record.moves):
        raise refusal("not_allowed", f"the game's steps are 0 to {len(record.moves)}")
    in_seat(record, request.get("seat", 0))


def check_change_limit(record: Record, most: int = MAX_CHANGES) -> None:
    if record.changes >= most:
        text = "too many players have come and gone at this table"
        raise refusal("limit_reached", text, reason="too_many_changes")


def in_seat(record: Record, seat: int) -> Sitter:
    for sitter in record.sitters:
        if sitter.seat == seat:
            return sitter
    raise refusal("not_allowed", f"nobody is in seat {seat}", reason="empty_seat")


def _lost_seat(record: Record, sitter: Sitter) -> Refused:
    barred = any(removed.id == sitter.id for removed in record.barred)
    reason, text = _LOST_SEAT["barred" if barred else sitter.gone]
    return refusal("bad_token", text, reason=reason)


def _is_barred(record: Record, name: str, address: str | None, players: Collection[str]) -> bool:
    """By name, key or address. The address is ignored if someone seated shares it, as at home."""
    shared = any(sitter.address == address for sitter in record.people)
    return any(
        name_key(removed.name) == name_key(name)
        or removed.player in players
        or (address and removed.address == address and not shared)
        for removed in record.barred
    )


def _shuffle_share(record: Record, randomness: Randomness) -> str | None:
    if record.commitment is None:  # dealt from --seed alone
        return None
    if randomness["commitment"] != record.commitment:
        raise refusal("wrong_commitment", "that is not this table's commitment: `peek` gives it")
    return randomness["value"]
