"""All that a bot is given."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from protocol.actions import Action, Offer
from protocol.cards import Catalogue
from protocol.events import Event
from protocol.views import View, You


@dataclass(frozen=True, slots=True)
class Sight:
    """What the server has sent to one seat, and nothing more."""

    cards: Catalogue
    seat: int
    view: View
    offers: list[Offer]
    history: list[Event]  # every event since the deal; only `hard` reads it

    @property
    def you(self) -> You:
        assert self.view["you"] is not None
        return self.view["you"]


Bot = Callable[[Sight, Random], Action]
