"""Train `hard` from nothing, by self-play with PPO: `python -m bench.bots.train quick`."""

import gc
import json
from pathlib import Path
from random import Random
from statistics import median

import click
import numpy as np

from bench.bots.networks import Adam, Layers, Policy
from bench.bots.self_play import DECKS, Experience, gather
from server.bots.hard.features import POSITION_FEATURES

GAMES_AT_ONCE = 200
EPOCHS = 3
BATCH = 512
CLIP = 0.2
# Each keeps its first value, then falls in a straight line to the second over the last games.
LEARNING_RATE = (1e-3, 0.3e-4)
ENTROPY_BONUS = (0.04, 0.005)
LAST_SHARE = 0.5


@click.command()
@click.argument("game", type=click.Choice(list(DECKS)))
@click.option("--games", default=72_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--out", type=Path, default="server/bots/hard/weights", show_default=True)
def train(game: str, games: int, seed: int, out: Path) -> None:
    """Train the network for GAME, and write its weights into the folder OUT as it goes."""
    gc.set_threshold(100_000)  # games side by side keep many objects alive, and make no cycles
    rng, numbers = Random(seed), np.random.default_rng(seed)
    policy, critic = Policy(numbers), Layers(numbers, POSITION_FEATURES, 128, 64, 1)
    policy_optimiser, critic_optimiser = Adam(policy.parameters), Adam(critic.parameters)
    for update, played in enumerate(range(0, games, GAMES_AT_ONCE), 1):
        fallen = max(1 - (games - played) / (LAST_SHARE * games), 0)
        rate, bonus = (a + (b - a) * fallen for a, b in (LEARNING_RATE, ENTROPY_BONUS))
        experience = gather(policy, critic, game, GAMES_AT_ONCE, rng)
        size = len(experience.chosen)
        for _ in range(EPOCHS):
            for rows in np.array_split(numbers.permutation(size), size // BATCH):
                policy_optimiser.descend(_policy_gradients(policy, experience, rows, bonus), rate)
                error = critic.forward(experience.decisions.positions[rows])
                error -= experience.returns[rows, None]
                critic_optimiser.descend(critic.backward(error / len(rows)), rate)
        if update % 20 == 0 or played + GAMES_AT_ONCE >= games:
            weights = json.dumps(policy.exported(), separators=(",", ":"))
            (out / f"{game}.json").write_text(weights + "\n")
            click.echo(f"{played + GAMES_AT_ONCE} games: {_summary(experience)}")


def _policy_gradients(
    policy: Policy, experience: Experience, rows: np.ndarray, bonus: float
) -> list[np.ndarray]:
    """Of PPO's clipped loss, less the bonus for entropy."""
    batch = experience.decisions.select(rows)
    logs = policy.forward(batch)
    chances, chosen = np.exp(logs), batch.starts + experience.chosen[rows]
    advantages = experience.advantages[rows]
    advantages = (advantages - advantages.mean()) / advantages.std()
    ratios = np.exp(logs[chosen] - experience.log_chances[rows])
    unclipped = np.where(advantages > 0, ratios < 1 + CLIP, ratios > 1 - CLIP)
    pull = advantages * ratios * unclipped
    entropies = -np.add.reduceat(chances * logs, batch.starts)
    slope = chances * (bonus * logs + np.repeat(pull + bonus * entropies, batch.counts))
    slope[chosen] -= pull
    return policy.backward(slope / len(rows))


def _summary(experience: Experience) -> str:
    games = experience.games
    full = sum(game.reason == "full" for game in games) / len(games)
    return (
        f"{full:.0%} end with full safes, median {median(game.round for game in games)} rounds, "
        f"entropy {-experience.log_chances.mean():.2f}"
    )


if __name__ == "__main__":
    train()
