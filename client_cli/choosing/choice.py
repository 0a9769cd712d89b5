"""A move that is being chosen: the offered actions, narrowed one field at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

from protocol.actions import Action, Offer, all_actions

_MOVES_THAT_SPEND = ("upgrade", "train", "sell", "stash", "use")


class Candidate(NamedTuple):
    action: dict[str, Any]
    fields: list[str]  # those that a player chooses, in the order to ask them
    chance: int | None  # in percent, if the action is a guess at a combination


@dataclass(frozen=True)
class Choice:
    candidates: list[Candidate]
    settled: tuple[str, ...] = ()

    @classmethod
    def among(cls, offers: list[Offer]) -> Self:
        return cls([each for offer in offers for each in _candidates(offer)])

    @cached_property
    def field(self) -> str | None:
        """What to settle next; None once the move is whole."""
        return next((f for f in self.candidates[0].fields if f not in self.settled), None)

    @cached_property
    def values(self) -> list[Any]:
        """What the next field may be, in the server's order."""
        values = (each.action.get(self.field or "") for each in self.candidates)
        return list({repr(value): value for value in values}.values())

    @property
    def chosen(self) -> dict[str, Any]:
        return {field: self.candidates[0].action.get(field) for field in self.settled}

    @property
    def action(self) -> Action:
        return cast(Action, self.candidates[0].action)

    def pick(self, value: Any) -> "Choice":
        field = self.field or ""
        left = [each for each in self.candidates if each.action.get(field) == value]
        return Choice(left, (*self.settled, field))

    def onward(self) -> "Choice":
        """Skip the questions that have only one possible answer."""
        return self.pick(self.values[0]).onward() if self.field and len(self.values) == 1 else self

    def opened(self) -> "Choice":
        """As `onward`, but never finish a move that spends a card before the player has seen it."""
        spends = self.field and self.action["kind"] in _MOVES_THAT_SPEND
        return self if spends and not self.onward().field else self.onward()


def _candidates(offer: Offer) -> Iterator[Candidate]:
    options, questions = offer["options"], offer["questions"]
    fields = ["kind", *(question["field"] for question in questions)]
    chances = next((question["chances"] for question in questions if "chances" in question), None)
    for action in map(dict, all_actions([offer])):
        chance = None
        if chances:
            row = chances[options["safe"].index(action["safe"])]
            chance = row[options["cubes"].index(action["cubes"])]
        yield Candidate(action, fields, chance)
