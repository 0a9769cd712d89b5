"""All that a bot is given."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from protocol.actions import Action, Offer
from protocol.cards import Catalogue
from protocol.events import Event
from protocol.views import View


@dataclass(frozen=True, slots=True)
class Sight:
    """What the server has sent to one seat, and nothing more."""

    cards: Catalogue
    seat: int
    view: View
    offers: list[Offer]
    history: list[Event]  # every event since the deal; only `hard` reads it


Bot = Callable[[Sight, Random], Action]
