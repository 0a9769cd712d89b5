"""A table's game and pace, who is at it, and who has come or gone."""

from collections.abc import Container, Iterator

from rich.text import Text

from client_cli.words import Words, inert
from protocol.server_messages import Roster, Sitter, Variant


def name_game(words: Words, variant: Variant) -> Text:
    return words.first(f"deck.{variant['deck']}", "deck.custom")


def describe_rules(words: Words, variant: Variant) -> Text:
    """Which game it is, and how its rules differ from the default ones."""
    said = [name_game(words, variant) + "."]
    if differences := variant.get("differences"):
        said += [words("deck.house_rules"), Text(inert(" ".join(differences)))]
    return Text(" ").join(said)


def list_company(words: Words, roster: Roster, variant: Variant) -> list[Text]:
    people = []
    for sitter in roster["players"]:
        key = "host" if sitter["seat"] == roster["host"] else "person"
        key = "bot" if sitter["bot"] else "program" if sitter["program"] else key
        key = key if sitter["connected"] else "absent"
        people.append(words(f"company.{key}", name=sitter["name"], level=_level(words, sitter)))
    facts = [words("company.seated", people=words.series(people))]
    if roster["clock_seconds"]:
        facts.append(words("company.clock", time=words.time(roster["clock_seconds"])))
    if not roster["stand_ins"]:
        facts.append(words("company.no_stand_ins"))
    if roster["game"] > 1 and roster["phase"] == "playing":
        facts.append(words("rematch.game", n=roster["game"], wins=list_wins(roster)))
    if declined := roster["declined"]:
        facts.append(words("rematch.declined", n=len(declined), names=words.series(declined)))
    return [describe_rules(words, variant), Text(" ").join(facts)]


def list_wins(roster: Roster) -> str:
    ranking = sorted(roster["players"], key=lambda sitter: -sitter["wins"])
    return ", ".join(f"{sitter['name']} {sitter['wins']}" for sitter in ranking)


def tell_vote(words: Words, roster: Roster, me: int | None, to_act: int | None) -> Text:
    """Who has asked to start, or for a bot to decide for `to_act`, and who must still ask."""
    key, verb = ("vote.start", "start") if to_act is None else ("vote.stand_in", "bot")
    # Whoever is being waited for has no vote: the player to act, or else a lobby's host.
    awaited = to_act if to_act is not None or roster["held"] else roster["host"]
    voters = [each for each in roster["players"] if each["connected"] and each["seat"] != awaited]
    return _tell_votes(words, roster, me, key, verb, roster["asked"], voters, to_act)


def tell_ending_vote(words: Words, roster: Roster, me: int | None) -> Text:
    """Who has agreed to end the game, and who must still agree."""
    return _tell_votes(words, roster, me, "vote.end", "end", roster["ending"], roster["players"])


def _tell_votes(
    words: Words,
    roster: Roster,
    me: int | None,
    key: str,
    verb: str,
    asked: list[int],
    voters: list[Sitter],
    about: int | None = None,
) -> Text:
    names = {sitter["seat"]: sitter["name"] for sitter in roster["players"]}
    if not (askers := [names[seat] for seat in asked if seat in names]):
        return Text()
    key, name = f"{key}_you" if asked == [me] else key, "" if about is None else names.get(about)
    said = [words(key, n=len(askers), names=words.series(askers), name=name)]
    missing = [each["seat"] for each in voters if is_person(each) and each["seat"] not in asked]
    if me in missing:
        said += [words("vote.needed_you"), words("advice.agree", verb=words(f"verb.{verb}"))]
    elif missing:
        said.append(words("vote.needed", names=words.series(names[seat] for seat in missing)))
    return Text(" ").join(said)


def is_person(sitter: Sitter) -> bool:
    """Whether a person still plays this seat."""
    return not (sitter["bot"] or sitter["program"] or sitter["resigned"])


def tell_changes(
    words: Words, old: Roster, new: Roster, me: int | None, at_rematch: Container[int] = ()
) -> Iterator[Text]:
    """What changed between two rosters. The seats `at_rematch` are not reported as leaving."""
    # We go by name, since seat numbers change when the lobby's gaps close.
    before = {sitter["name"]: sitter for sitter in old["players"]}
    for sitter in new["players"]:
        key = _change(before.pop(sitter["name"], None), sitter)
        if key and sitter["seat"] not in at_rematch:
            key = "gone" if key == "away" and new["phase"] == "over" else key
            yield words(f"company.{key}", name=sitter["name"], level=_level(words, sitter))
    for name in before:
        yield words("company.gone", name=name)
    if declined := [name for name in new["declined"] if name not in old["declined"]]:
        yield words("rematch.declined", n=len(declined), names=words.series(declined))
    if new["phase"] == "lobby" and old["host"] != new["host"] == me and me is not None:
        yield words("company.now_host")
    if new["phase"] == "playing" and new["ending"] != old["ending"]:
        yield tell_ending_vote(words, new, me) or words("vote.end_withdrawn")


def _change(old: Sitter | None, new: Sitter) -> str | None:
    if old is None:
        return "bot_arrived" if new["bot"] else "program_arrived" if new["program"] else "arrived"
    if new["relinked"] != old["relinked"]:
        return "relinked"
    if new["bot"]:
        return None if old["bot"] else "abandoned"
    if new["stand_in"] and not old["stand_in"]:
        return "stood_in"
    if new["connected"] != old["connected"]:
        return "back" if new["connected"] else "away"
    return None


def _level(words: Words, sitter: Sitter) -> str:
    return words.phrases.get(f"level.{sitter['bot']}", sitter["bot"] or "")
