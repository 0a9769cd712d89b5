"""A line for each game in a list: a public table, or one of a player's games."""

from collections.abc import Iterator

from rich.text import Text

from client_cli.drawing.company import name_game
from client_cli.words import Words, inert
from protocol.server_messages import Listing, MyGame
from protocol.views import Outcome

SECTIONS = ("turn", "invited", "waiting", "finished")


def describe_table(words: Words, table: Listing) -> Text:
    names = words.series(
        words("company.program" if name in table["bots"] else "company.person", name=name)
        for name in table["names"]
    )
    key = "tables.open" if table["phase"] == "lobby" else "tables.playing"
    free, time = table["seats"] - len(table["names"]), words.time(table["clock_seconds"] or 0)
    return words(key, names=names, n=free, time=time)


def section_of(game: MyGame) -> str:
    if game["phase"] == "over" or game["standing"] in ("left", "resigned"):
        return "finished"
    if game["standing"] == "invited":
        return "invited"
    return "turn" if game["your_turn"] else "waiting"


def describe_game(words: Words, game: MyGame) -> Text:
    rivals = [
        words("company.bot", name=name, level=words.first(f"level.{bot}")) if bot else name
        for seat, (name, bot) in enumerate(zip(game["names"], game["bots"], strict=True))
        if seat != game["seat"]
    ]
    facts = [words("games.versus", names=words.series(rivals))] if rivals else []
    facts += _how_it_stands(words, game)
    if facts and game["clock_ms"] is not None:
        facts[-1] += Text(", ") + words("time.left", time=words.time(game["clock_ms"] / 1000))
    number = [words("games.number", n=game["game"])] if game["game"] > 1 else []
    facts.append(Text(", ").join([name_game(words, game), *number, _age(words, game)]))
    facts = [fact if fact.plain.endswith(".") else fact + "." for fact in facts]
    return Text.assemble((inert(game["table"]), "bold"), "  ", Text(" ").join(facts))


def _how_it_stands(words: Words, game: MyGame) -> Iterator[Text]:
    names, result, standing = game["names"], game["result"], game["standing"]
    if standing in ("left", "resigned"):
        yield words(f"games.{standing}")
    elif result:
        won = "won" if len(result["winners"]) == 1 else "shared"
        yield words(f"games.{won}" if game["seat"] in result["winners"] else "games.lost")
    elif game["phase"] == "lobby" and standing == "seated":
        key = "games.awaited" if game["invited"] else "games.unstarted"
        yield words(key, names=words.series(game["invited"]))
    elif game["to_act"] is not None and not game["your_turn"]:
        yield words("board.their_turn", name=names[game["to_act"]])
    if declined := game["declined"]:
        yield words("rematch.declined", n=len(declined), names=words.series(declined))
    if result:
        yield list_scores(names, result)


def _age(words: Words, game: MyGame) -> Text:
    if game["age_seconds"] < 60:
        return words("time.just_now")
    return words("time.ago", time=words.time(game["age_seconds"], units=1))


def list_scores(names: list[str], result: Outcome) -> Text:
    scores = zip(names, result["scores"], strict=False)
    return Text(inert(", ".join(f"{name} {score}" for name, score in scores)))
