"""Who is at the table, and who has come or gone."""

from collections.abc import Container, Iterator

from rich.text import Text

from client_cli.words import Words
from protocol.server_messages import Roster, Sitter


def list_company(words: Words, roster: Roster) -> Text:
    people = []
    for sitter in roster["players"]:
        key = "host" if sitter["seat"] == roster["host"] else "person"
        key = "bot" if sitter["bot"] else "program" if sitter.get("program") else key
        key = key if sitter["connected"] else "absent"
        people.append(words(f"company.{key}", name=sitter["name"], level=_level(words, sitter)))
    facts = [words("company.seated", people=words.series(people))]
    if roster["clock_seconds"]:
        facts.append(words("company.clock", time=words.time(roster["clock_seconds"])))
    if not roster.get("stand_ins", True):
        facts.append(words("company.no_stand_ins"))
    if (game := roster.get("game", 1)) > 1 and roster["phase"] == "playing":
        facts.append(words("rematch.game", n=game, wins=list_wins(roster)))
    return Text(" ").join(facts)


def list_wins(roster: Roster) -> str:
    ranking = sorted(roster["players"], key=lambda sitter: -sitter.get("wins", 0))
    return ", ".join(f"{sitter['name']} {sitter.get('wins', 0)}" for sitter in ranking)


def tell_vote(words: Words, roster: Roster, me: int | None, to_act: int | None) -> Text:
    """Who has asked to start, or for a bot to decide for `to_act`, and who must still ask."""
    names = {sitter["seat"]: sitter["name"] for sitter in roster["players"]}
    asked = [seat for seat in roster.get("asked", []) if seat in names]
    if not asked:
        return Text()
    key = "vote.start" if to_act is None else "vote.stand_in"
    askers = words.series(names[seat] for seat in asked)
    name = "" if to_act is None else names.get(to_act)
    said = [words(f"{key}_you" if asked == [me] else key, n=len(asked), names=askers, name=name)]
    # Whoever holds things up has no vote: the player to act, or else an ordinary lobby's host.
    awaited = to_act if to_act is not None or roster.get("held") else roster["host"]
    missing = [
        sitter["seat"]
        for sitter in roster["players"]
        if sitter["connected"] and is_person(sitter) and sitter["seat"] not in (*asked, awaited)
    ]
    if me in missing:
        verb = words("verb.start" if to_act is None else "verb.bot")
        said += [words("vote.needed_you"), words("advice.agree", verb=verb)]
    elif missing:
        said.append(words("vote.needed", names=words.series(names[seat] for seat in missing)))
    return Text(" ").join(said)


def is_person(sitter: Sitter) -> bool:
    return not (sitter["bot"] or sitter.get("program"))


def tell_changes(
    words: Words, old: Roster, new: Roster, me: int | None, at_rematch: Container[int] = ()
) -> Iterator[Text]:
    """Those `at_rematch` have not left the company, although they leave this table."""
    # By name, since seat numbers change when the lobby's gaps close.
    before = {sitter["name"]: sitter for sitter in old["players"]}
    for sitter in new["players"]:
        key = _change(before.pop(sitter["name"], None), sitter)
        if key and sitter["seat"] not in at_rematch:
            key = "gone" if key == "away" and new["phase"] == "over" else key
            yield words(f"company.{key}", name=sitter["name"], level=_level(words, sitter))
    for name in before:
        yield words("company.gone", name=name)
    if new["phase"] == "lobby" and old["host"] != new["host"] == me and me is not None:
        yield words("company.now_host")


def _change(old: Sitter | None, new: Sitter) -> str | None:
    if old is None:
        return "arrived" if is_person(new) else "bot_arrived" if new["bot"] else "program_arrived"
    if new["bot"]:
        return None if old["bot"] else "abandoned"
    if new["stand_in"] and not old["stand_in"]:
        return "stood_in"
    if new["connected"] != old["connected"]:
        return "back" if new["connected"] else "away"
    return None


def _level(words: Words, sitter: Sitter) -> str:
    return words.phrases.get(f"level.{sitter['bot']}", sitter["bot"] or "")
