"""The games of a simulation, one after another in one process."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from random import Random

from client_cli.replay_file import write_replay
from ladri.local.recorded_game import RecordedGame, seeded_deal
from ladri.simulator.counts import Counts
from ladri.simulator.plan import Plan
from ladri.strategies.entrant import Entrant, EntrantFailed, Seating
from ladri.strategies.failure_report import failure_report, illegal_move
from ladri.strategies.names import entrant_named
from protocol.actions import Offer
from protocol.errors import Refused
from protocol.text import MAX_NAME
from server.game.catalogue import catalogue


class SimulationFailed(Exception):
    """Its arguments are a report for the user, and the number of the game at fault, or None."""


def play_deals(plan: Plan, deals: Iterable[range]) -> Generator[Counts, None, None]:
    """The counts of each deal. Close this to end the entrants' processes."""
    with ExitStack() as running:
        starters = [entrant_named(name, plan.patience) for name in plan.entrants]
        entrants = [running.enter_context(closing(start())) for start in starters]
        for name, entrant in zip(plan.entrants, entrants, strict=True):
            try:
                entrant.load()
            except EntrantFailed as problem:
                raise SimulationFailed(failure_report(name, problem, None), None) from None
        for numbers in deals:
            counts = Counts()
            counts.count_deal([(_play(plan, n, entrants, counts), plan.order(n)) for n in numbers])
            yield counts


def restricted(offers: list[Offer], denied: tuple[str, ...]) -> list[Offer]:
    """Those that need no denied action or card. Perhaps none."""
    allowed: list[Offer] = []
    for offer in offers:
        options = offer["options"]
        if "card" in options:
            options = options | {"card": [id_ for id_ in options["card"] if id_ not in denied]}
        if offer["kind"] not in denied and all(options.values()):
            allowed.append({"kind": offer["kind"], "options": options})
    return allowed


def _play(plan: Plan, number: int, entrants: list[Entrant], counts: Counts) -> RecordedGame:
    seats, order = len(entrants), plan.order(number)
    recorded = RecordedGame.dealt(plan.deck, seeded_deal(plan.deal_seed(number), seats))
    game, state = recorded.game, None
    seated = [order[(seat - game.turn) % seats] for seat in range(seats)]
    try:
        for seat, who in enumerate(seated):
            seed = Random(f"{plan.seed} {number} {seat}").getrandbits(63)
            entrants[who].begin(Seating(catalogue(plan.deck), seat, seats, seed))
        while (mover := game.to_act) is not None:
            who, state = seated[mover], recorded.decision(mover)
            counts.count_position(plan.deck, state["view"])
            allowed = restricted(state["offers"], plan.denied) if who == 0 and plan.denied else []
            state["offers"] = allowed or state["offers"]
            answer = entrants[who].choose(state)
            try:
                action = recorded.act(mover, game.step, answer)
            except Refused as refused:
                raise illegal_move(answer, str(refused)) from None
            if allowed and {action["kind"], action.get("card")} & set(plan.denied):
                raise illegal_move(answer, "--deny forbids it, so it was not on offer")
    except EntrantFailed as problem:
        raise SimulationFailed(failure_report(plan.entrants[who], problem, state), number) from None
    for seat, who in enumerate(seated):
        entrants[who].finish(recorded.decision(seat))
    if plan.replays:
        names = [f"{who + 1}. {plan.entrants[who][3 - MAX_NAME :]}" for who in seated]
        path = plan.replays / f"game-{number + 1}.json"
        try:
            write_replay(recorded.replay(names), path)
        except FileExistsError:
            raise SimulationFailed(f"{path} exists already: name another folder", None) from None
        except OSError as problem:
            raise SimulationFailed(f"cannot write {path}: {problem.strerror}", None) from None
    return recorded
