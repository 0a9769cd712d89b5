"""Which lines of chat to show. It outlasts a table, since a rematch brings the chat along."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from client_cli.words import Words, inert
from protocol.server_messages import ChatLine


class ChatFilter:
    def __init__(self) -> None:
        self.muted: list[str] = []  # names
        self._seen: set[str] = set()

    def unread(self, words: Words, lines: Sequence[ChatLine]) -> Iterator[Text]:
        for line in lines:
            if line.get("key") in self._seen:
                continue
            if "key" in line:
                self._seen.add(line["key"])
            if line["name"] not in self.muted:
                name = Text.assemble((inert(line["name"]), "bold"))
                yield words("company.chat", name=name, text=line["text"])
