"""A replay run through the rules, which only a command may borrow from the server."""

from collections.abc import Iterator

from rich.text import Text

from client_cli.choosing.typed import meanings
from client_cli.table.viewing import Frame
from client_cli.words import Words
from ladri.commands.conversation import Stop
from protocol.replay import Replay
from server.game import views
from server.game.deck_file import DeckError, check_cards
from server.game.replay import Discrepancy, play_back
from server.game.state import RULES_VERSION, Game, Secret


def frames(words: Words, replay: Replay, seat: int | None) -> Iterator[Frame]:
    """The game as a seat saw it; with None, with every secret shown."""
    for game in _games(words, replay):
        view = views.view(game, seat)
        if seat is None:
            view["shown"] = views.everything(game)
            yield Frame(view, [n.private if isinstance(n, Secret) else n for n in game.news])
        else:
            yield Frame(view, views.events(game.news, seat))


def check(words: Words, replay: Replay) -> Text:
    """Raises Stop at the first thing that is wrong."""
    moves = sum(1 for _ in _games(words, replay)) - 1
    if commitment := replay["deal"]["commitment"]:
        return words("replay.verified", n=moves, commitment=commitment)
    return words("replay.verified_fixed", n=moves)


def find_seat(words: Words, replay: Replay, typed: str) -> int:
    names = replay["players"]
    numbers = {str(seat + 1): [seat] for seat in range(len(names))}
    found = numbers.get(typed) or meanings(typed, {s: [name] for s, name in enumerate(names)})
    if len(found) != 1:
        raise Stop(words("mistake.whom", options=words.series(names, "or")))
    return found[0]


def _games(words: Words, replay: Replay) -> Iterator[Game]:
    names = replay["players"]
    if replay["rules"] != RULES_VERSION:
        raise Stop(words("replay.other_rules", rules=replay["rules"]))
    if not 2 <= len(names) == len(replay["deal"]["randomness"]) <= 4:
        raise Stop(words("replay.bad_players"))
    try:
        check_cards(replay["cards"])
        yield from play_back(replay)
    except DeckError as problem:
        raise Stop(words("replay.bad_deck", detail=problem)) from None
    except Discrepancy as problem:
        if problem.move is None:
            raise Stop(words("replay.wrong", detail=problem)) from None
        move = replay["moves"][problem.move - 1]
        name = dict(enumerate(names)).get(move["seat"], "?")
        verb = words(f"verb.{move['action']['kind']}")
        raise Stop(
            words("replay.wrong_move", move=problem.move, name=name, verb=verb, detail=problem)
        ) from None
