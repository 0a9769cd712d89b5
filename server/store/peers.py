"""What nodes that share a store tell each other outside the log. Any of it may arrive late."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import NamedTuple

from protocol.server_messages import Chat


class Claim(NamedTuple):
    """The latest socket to have taken a seat."""

    member: int  # the sitter's id, under the name that the database has for it
    ticket: int  # a higher ticket outranks a lower
    elsewhere: bool  # it is on another node, which has not said that it closed
    alive: bool  # that node's heartbeat is fresh


class Status(NamedTuple):
    head: int  # the number of the table's latest entry
    claims: list[Claim]


class Peers(ABC):
    @abstractmethod
    async def look(self, tables: Collection[int]) -> dict[int, Status]:
        """How these tables stand. One that is gone is left out. Raises Unavailable."""

    @abstractmethod
    async def attended(self) -> list[int]:
        """The tables that have a player on another node which is alive."""

    @abstractmethod
    def hint(self, table: int) -> None:
        """Tell the other nodes that a table has changed."""

    @abstractmethod
    def report_stall(self, table: int) -> None:
        """Tell the other nodes that a write for this table failed, which they may not notice."""

    @abstractmethod
    def claim(self, table: int, member: int, ticket: int, *, here: bool) -> None:
        """Record that a sitter's socket on this node has opened or closed."""

    @abstractmethod
    def say(self, table: int, chat: Chat) -> None:
        """Pass a line of chat to the other nodes."""

    @abstractmethod
    async def run(
        self,
        on_hint: Callable[[list[int]], None],
        on_chat: Callable[[int, Chat], None],
        on_stall: Callable[[int], None],
    ) -> None:
        """Send, listen and keep this node's heartbeat fresh, until cancelled."""
