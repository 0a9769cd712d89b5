"""Who is at the table, and who has come or gone."""

from collections.abc import Iterator

from rich.text import Text

from client_cli.words import Words
from protocol.server_messages import Roster, Sitter


def list_company(words: Words, roster: Roster) -> Text:
    people = []
    for sitter in roster["players"]:
        key = "bot" if sitter["bot"] else "host" if sitter["seat"] == roster["host"] else "person"
        key = key if sitter["connected"] else "absent"
        people.append(words(f"company.{key}", name=sitter["name"], level=_level(words, sitter)))
    text = words("company.seated", people=words.series(people))
    if roster["clock_seconds"]:
        text += Text(" ") + words("company.clock", time=words.time(roster["clock_seconds"]))
    return text


def tell_changes(words: Words, old: Roster, new: Roster, me: int | None) -> Iterator[Text]:
    # By name, since seat numbers change when the lobby's gaps close.
    before = {sitter["name"]: sitter for sitter in old["players"]}
    for sitter in new["players"]:
        if key := _change(before.pop(sitter["name"], None), sitter):
            key = "gone" if key == "away" and new["phase"] == "over" else key
            yield words(f"company.{key}", name=sitter["name"], level=_level(words, sitter))
    for name in before:
        yield words("company.gone", name=name)
    if new["phase"] == "lobby" and old["host"] != new["host"] == me and me is not None:
        yield words("company.now_host")


def _change(old: Sitter | None, new: Sitter) -> str | None:
    if old is None:
        return "bot_arrived" if new["bot"] else "arrived"
    if new["bot"]:
        return None if old["bot"] else "abandoned"
    if new["connected"] != old["connected"]:
        return "back" if new["connected"] else "away"
    return "stood_in" if new["stand_in"] and not old["stand_in"] else None


def _level(words: Words, sitter: Sitter) -> str:
    return words.phrases.get(f"level.{sitter['bot']}", sitter["bot"] or "")
