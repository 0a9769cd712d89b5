"""The ways in which a server says no: error codes and close codes."""

from enum import IntEnum
from typing import Literal

from protocol.server_messages import Error

ErrorCode = Literal[
    "bad_message",
    "stale_step",
    "already_applied",
    "not_your_turn",
    "illegal_action",
    "no_such_table",
    "table_full",
    "name_taken",
    "bad_token",
    "bad_password",
    "bad_deck",
    "not_host",
    "already_started",
    "too_few_players",
    "not_at_table",
    "already_at_table",
    "not_seated",
    "not_finished",
    "not_allowed",
    "too_early",
    "wrong_commitment",
    "rate_limited",
    "limit_reached",
    "unavailable",
    "table_broken",
]

ErrorReason = Literal[
    "already_contributed",
    "banned",
    "barred",
    "built_in_only",
    "clock_runs",
    "empty_seat",
    "no_stand_ins",
    "game_waiting",
    "not_playing",
    "not_their_turn",
    "own_seat",
    "relinked",
    "seat_freed",
    "seat_left",
    "seats_held",
    "someone_away",
    "too_many_changes",
    "too_many_spectators",
    "too_many_tables",
    "server_full",
    "unknown_deck",
]


class CloseCode(IntEnum):
    """The WebSocket close codes to which this protocol gives a meaning."""

    FLOODING = 1008
    TOO_BIG = 1009
    BROKEN = 1011
    RESUME = 1012
    REPLACED = 4000
    IDLE = 4001


class Refused(Exception):
    """A message was refused, and changed nothing. `error` is what the server says about it."""

    def __init__(self, error: Error) -> None:
        super().__init__(error["message"])
        self.error = error
        self.code = error["code"]


def refusal(
    code: ErrorCode,
    message: str,
    retry_after: float | None = None,
    reason: ErrorReason | None = None,
) -> Refused:
    """A refusal to raise. `retry_after` is in seconds."""
    error: Error = {"type": "error", "code": code, "message": message}
    if retry_after is not None:
        error["retry_after_ms"] = min(int(retry_after * 1000) + 1, 2**31 - 1)
    if reason:
        error["reason"] = reason
    return Refused(error)
