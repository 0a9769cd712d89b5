"""How tables behave. A field with help text is also a flag of `ladri serve`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from server.game.deck import Deck

N = TypeVar("N", int, float)

_HOUR, _DAY = 3600.0, 86_400.0


def flag(default: N, help_: str, least: float = 1) -> N:
    return field(default=default, metadata={"help": help_, "least": least})


@dataclass(frozen=True, kw_only=True)
class TableSettings:
    deck: "Deck | None" = None
    built_in_decks_only: bool = False
    seed: int | None = None
    public_url: str | None = None
    bot_delay: float = flag(0.7, "How long a bot waits before it moves.", least=0)
    stand_in_after: float = flag(
        60.0, "Absence, or time spent on a decision, after which a bot may stand in.", least=0
    )
    lobby_grace: float = flag(
        120.0, "Absence that frees a lobby seat; and the wait before guests can start.", least=0.1
    )
    expire_unstarted: float = flag(6 * _HOUR, "How long an inactive lobby is kept.")
    expire_unfinished: float = flag(30 * _DAY, "How long an inactive game is kept.")
    expire_finished: float = flag(90 * _DAY, "How long a finished game's replay and chat are kept.")
    expire_results: float = flag(
        365 * _DAY, "How long a finished game stays in its players' lists."
    )
    max_tables: int = flag(100_000, "Unfinished tables in all.")
    max_tables_per_address: int = flag(1000, "Unfinished tables made from one address.")
    tables_per_hour: int = flag(600, "New tables from one address.")
    work_per_address: int = flag(
        150, "Milliseconds of CPU a second for an address, on a busy server."
    )
    max_spectators: int = flag(256, "Spectators at one table.", least=0)
