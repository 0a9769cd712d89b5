"""The games of a simulation, one after another in one process."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random

from client_cli.replay_file import write_replay
from ladri.local.recorded_game import RecordedGame, seeded_deal
from ladri.simulator.counts import Counts
from ladri.simulator.plan import Plan
from ladri.strategies.names import strategy_named
from ladri.strategies.running import RunningStrategy, StrategyFailed, illegal_move, restricted
from protocol.errors import Refused
from protocol.replay import Replay
from protocol.text import MAX_NAME
from server.words import catalogue


class SimulationFailed(Exception):
    """Its arguments are a report for the user, and the number of the game at fault, or None."""


@contextmanager
def loaded(plan: Plan) -> Iterator[list[RunningStrategy]]:
    """The plan's strategies, ready to play. Their processes end with the block."""
    with ExitStack() as running:
        starters = [strategy_named(name, plan.patience) for name in plan.strategies]
        strategies = [running.enter_context(closing(start())) for start in starters]
        for name, strategy in zip(plan.strategies, strategies, strict=True):
            try:
                strategy.load()
            except StrategyFailed as problem:
                raise SimulationFailed(problem.report(name), None) from None
        yield strategies


def play_deal(plan: Plan, strategies: list[RunningStrategy], numbers: range) -> list[Counts]:
    """The counts of the games with these numbers, for each deck."""
    counted = [Counts() for _ in plan.decks]
    for which, counts in enumerate(counted):
        games = [(_play(plan, which, n, strategies, counts), plan.order(n)) for n in numbers]
        counts.count_deal(games)
    return counted


def _play(
    plan: Plan, which_deck: int, number: int, strategies: list[RunningStrategy], counts: Counts
) -> RecordedGame:
    deck, seats, order = plan.decks[which_deck], len(strategies), plan.order(number)
    recorded = RecordedGame.dealt(deck, seeded_deal(plan.deal_seed(number), seats))
    game, state = recorded.game, None
    seated = [order[(seat - game.turn) % seats] for seat in range(seats)]
    try:
        for seat, who in enumerate(seated):
            strategy, seed = strategies[who], Random(f"{plan.seed} {number} {seat}").getrandbits(63)
            strategy.begin(catalogue(deck), seed)
            strategy.sit(recorded, plan.deal_seed(number), seat, () if who else plan.denied)
        while (mover := game.to_act) is not None:
            who, state = seated[mover], recorded.decision(mover)
            counts.count_position(deck, state["view"])
            allowed = restricted(state["offers"], plan.denied) if who == 0 and plan.denied else []
            state["offers"] = allowed or state["offers"]
            answer = strategies[who].choose(state)
            try:
                action = recorded.act(mover, game.step, answer)
            except Refused as refused:
                raise illegal_move(answer, str(refused)) from None
            if allowed and {action["kind"], action.get("card")} & set(plan.denied):
                raise illegal_move(answer, "--deny forbids it, so it was not on offer")
        for seat, who in enumerate(seated):
            strategies[who].game_over(state := recorded.decision(seat))
    except StrategyFailed as problem:
        raise SimulationFailed(problem.report(plan.strategies[who], state), number) from None
    if plan.replays:
        names = [f"{who + 1}. {plan.strategies[who][3 - MAX_NAME :]}" for who in seated]
        folder = plan.replays / f"deck-{which_deck + 1}" if plan.decks[1:] else plan.replays
        _save(recorded.replay(names), folder / f"game-{number + 1}.json")
    return recorded


def _save(replay: Replay, path: Path) -> None:
    if path.exists():
        raise SimulationFailed(f"{path} exists already: name another folder", None)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_replay(replay, path)
    except OSError as problem:
        raise SimulationFailed(f"cannot write {path}: {problem.strerror}", None) from None
