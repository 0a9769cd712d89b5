"""A replay run through the server's rules and words, with no server running."""

from collections.abc import Iterator

from rich.text import Text

from client_cli.choosing.typed import meanings
from client_cli.drawing.naming import Naming
from client_cli.failures import UserError
from client_cli.words import Words
from protocol.replay import Replay
from protocol.server_messages import Position
from server.game.deck_file import DeckError
from server.game.replay import Discrepancy, play_back
from server.game.state import RULES_VERSION, Game
from server.tables.states import events_in_hindsight, view_in_hindsight
from server.words import Narrator, catalogue


def play_through(words: Words, replay: Replay, seat: int | None) -> tuple[Naming, list[Position]]:
    """Each step as a seat saw it; with None, with every secret shown."""
    names, steps = replay["players"], []
    for game in _games(words, replay):
        position = Position(
            type="position",
            step=game.step,
            last_step=len(replay["moves"]),
            seat=seat,
            view=view_in_hindsight(game, seat),
            events=events_in_hindsight(game, seat),
        )
        steps.append(Narrator(words.language, game.deck, names).position(position))
    cards = catalogue(game.deck, words.language)
    return Naming(words, cards, game.deck.house_rules, dict(enumerate(names)), seat), steps


def check(words: Words, replay: Replay) -> Text:
    """Raises UserError at the first thing that is wrong."""
    moves = sum(1 for _ in _games(words, replay)) - 1
    if commitment := replay["deal"]["commitment"]:
        return words("replay.verified", n=moves, commitment=commitment)
    return words("replay.verified_fixed", n=moves)


def find_seat(words: Words, replay: Replay, typed: str) -> int:
    names = replay["players"]
    numbers = {str(seat + 1): [seat] for seat in range(len(names))}
    found = numbers.get(typed) or meanings(typed, {s: [name] for s, name in enumerate(names)})
    if len(found) != 1:
        raise UserError(words("mistake.whom", options=words.series(names, "or")))
    return found[0]


def _games(words: Words, replay: Replay) -> Iterator[Game]:
    names = replay["players"]
    if not 1 <= replay["rules"] <= RULES_VERSION:
        raise UserError(words("replay.other_rules", rules=replay["rules"]))
    if not 2 <= len(names) == len(replay["deal"]["randomness"]) <= 4:
        raise UserError(words("replay.bad_players"))
    try:
        yield from play_back(replay)
    except DeckError as problem:
        raise UserError(words("replay.bad_deck", detail=problem)) from None
    except Discrepancy as problem:
        if problem.move is None:
            raise UserError(words("replay.wrong", detail=problem)) from None
        move = replay["moves"][problem.move - 1]
        name = dict(enumerate(names)).get(move["seat"], "?")
        verb = words.first(f"verb.{move['action']['kind']}", "verb.end")
        raise UserError(
            words("replay.wrong_move", move=problem.move, name=name, verb=verb, detail=problem)
        ) from None
