"""A move in the making: the offered actions, narrowed one field at a time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

from protocol.actions import Action, Offer, all_actions

# The order in which fields are asked and typed. Any that a later server adds come last.
_ORDER = ("kind", "card", "seat", "safe", "position", "colour", "cubes", "pay", "coins")


@dataclass(frozen=True)
class Choice:
    actions: list[dict[str, Any]]
    settled: tuple[str, ...] = ()

    @classmethod
    def among(cls, offers: list[Offer]) -> Self:
        return cls([dict(action) for action in all_actions(offers)])

    @cached_property
    def field(self) -> str | None:
        """What to settle next; None once the move is whole."""
        fields = self.actions[0]
        return next((f for f in (*_ORDER, *fields) if f in fields and f not in self.settled), None)

    @cached_property
    def values(self) -> list[Any]:
        """What the next field may be, in the server's order."""
        values = (action.get(self.field or "") for action in self.actions)
        return list({repr(value): value for value in values}.values())

    @property
    def chosen(self) -> dict[str, Any]:
        return {field: self.actions[0].get(field) for field in self.settled}

    @property
    def action(self) -> Action:
        return cast(Action, self.actions[0])

    def pick(self, value: Any) -> "Choice":
        field = self.field or ""
        return Choice([a for a in self.actions if a.get(field) == value], (*self.settled, field))

    def onward(self) -> "Choice":
        """Past the questions that have one answer."""
        return self.pick(self.values[0]).onward() if self.field and len(self.values) == 1 else self
