"""A move in the making: the offered actions, narrowed one field at a time."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

from protocol.actions import Action, Offer, all_actions
from protocol.cards import Catalogue

# The order in which fields are asked and typed. Any that a later server adds come last.
_ORDER = ("kind", "card", "seat", "safe", "position", "colour", "cubes", "pay", "coins")
_SPENDING = ("upgrade", "train", "sell", "stash", "use")
# By a card's target, the fields of its `use` that have one value and mean nothing.
_UNASKED = {"rival": ("safe",), "own_safe": ("seat",), "self": ("seat", "safe")}


@dataclass(frozen=True)
class Choice:
    actions: list[dict[str, Any]]
    cards: Catalogue
    settled: tuple[str, ...] = ()

    @classmethod
    def among(cls, offers: list[Offer], cards: Catalogue) -> Self:
        return cls([dict(action) for action in all_actions(offers)], cards)

    @cached_property
    def field(self) -> str | None:
        """What to settle next; None once the move is whole."""
        fields, done = self.actions[0], self.settled
        if fields["kind"] == "use" and "card" in done:
            done += _UNASKED.get(self.cards[fields["card"]].get("target", ""), ())
        return next((f for f in (*_ORDER, *fields) if f in fields and f not in done), None)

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
        actions = [action for action in self.actions if action.get(field) == value]
        return replace(self, actions=actions, settled=(*self.settled, field))

    def onward(self) -> "Choice":
        """Past the questions that have one answer."""
        return self.pick(self.values[0]).onward() if self.field and len(self.values) == 1 else self

    def opened(self) -> "Choice":
        """As `onward`, but a move that spends a card keeps one question, which shows it all."""
        spends = self.field and self.actions[0]["kind"] in _SPENDING
        return self if spends and not self.onward().field else self.onward()
