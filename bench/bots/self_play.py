"""Games of the policy against itself, many side by side, and what each decision earned."""

from dataclasses import dataclass
from math import tanh
from random import Random
from struct import Struct

import numpy as np

from bench.bots.networks import Array, Decisions, Layers, Policy
from protocol.actions import Action
from protocol.cards import Catalogue
from protocol.house_rules import HouseRules
from protocol.shuffle import fixed_secret
from server.bots.candidates import candidates
from server.bots.hard.features import GROUPS, MOST_ACTION_FEATURES, POSITION_FEATURES, Situation
from server.bots.hard.policy import nearest_game
from server.bots.hard.wealth import Appraiser
from server.bots.memory import Memory
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.deck_file import BUILT_IN, built_in
from server.game.offers import offers
from server.game.rules import apply
from server.game.state import Game
from server.game.turns import new_game, outcome
from server.game.views import events, view

MARGIN = 0.15  # the most that the margin adds to a win, which is worth 1
DECISION_COST = 0.004
STALLED_ROUNDS = 120  # a game that stalls is charged as if it had taken this long
LAMBDA = 0.88
# For each network, the percentage of its games at each size of table, and with each deck.
SEATS = {"draft": {2: 45, 3: 30, 4: 25}, "quick": {2: 64, 3: 22, 4: 14}}
DECKS = {
    "draft": {"standard": 72, "classic": 16, "varied": 12},
    "quick": {"quick": 90, "varied": 10},
}

_GROUP_NUMBERS = {group: number for number, group in enumerate(GROUPS)}
_POSITION = Struct(f"{POSITION_FEATURES}f")
_PADDED = [
    Struct(f"{1 + size}f{4 * (MOST_ACTION_FEATURES - size)}x")
    for size in range(MOST_ACTION_FEATURES + 1)
]


@dataclass
class Experience:
    decisions: Decisions
    chosen: Array  # for each decision, which of its candidates
    log_chances: Array  # of that one
    advantages: Array
    returns: Array
    games: list[Game]


class Batch:
    """Decisions as they come up, packed for numpy."""

    def __init__(self) -> None:
        self._positions, self._actions = bytearray(), bytearray()
        self._counts: list[int] = []
        self._groups: list[int] = []

    def add(self, position: Situation, actions: list[Action]) -> None:
        self._positions += _POSITION.pack(*position.features())
        self._counts.append(len(actions))
        for group, features in map(position.describe, actions):
            self._groups.append(_GROUP_NUMBERS[group])
            self._actions += _PADDED[len(features)].pack(1.0, *features)

    def decisions(self) -> Decisions:
        return Decisions(
            np.frombuffer(self._positions, np.float32).reshape(len(self._counts), -1),
            np.array(self._counts),
            np.array(self._groups, np.int8),
            np.frombuffer(self._actions, np.float32).reshape(len(self._groups), -1),
        )


class Episode:
    """One game. The bots get `known` for its deck, in which some effects may be disguised."""

    def __init__(self, deck: Deck, known: Deck, seats: int, rng: Random) -> None:
        secret = fixed_secret(rng.getrandbits(64))
        self.game = new_game(
            deck, {"commitment": None, "secret": secret, "randomness": [None] * seats}
        )
        self.rng, self.appraiser = rng, Appraiser(known)
        self.memory = Memory(known, seats, events(self.game.news, None))
        self.decisions: list[list[int]] = [[] for _ in range(seats)]  # their numbers, by seat

    def next_choice(self, batch: Batch) -> tuple[int, list[Action]] | None:
        """Play on until a seat has several candidates, and add that decision to the batch."""
        game = self.game
        while (seat := game.to_act) is not None:
            sight = Sight(self.memory.deck.cards, seat, view(game, seat), offers(game), [])
            actions = candidates(sight, self.rng)
            if len(actions) > 1:
                batch.add(Situation(sight.view, seat, self.memory, self.appraiser), actions)
                return seat, actions
            self.play(actions[0])
        return None

    def play(self, action: Action) -> None:
        apply(self.game, action)
        self.memory.follow(events(self.game.news, None))

    def reward(self, seat: int) -> float:
        result = outcome(self.game)
        assert result is not None
        scores, winners = result["scores"], result["winners"]
        margin = scores[seat] - max(scores[:seat] + scores[seat + 1 :])
        reward = (seat in winners) / len(winners) + MARGIN * tanh(margin / self.appraiser.unit / 4)
        if result["reason"] != "full":
            reward -= DECISION_COST * (STALLED_ROUNDS - self.game.round)
        return reward


def new_episode(game: str, rng: Random) -> Episode:
    (seats,) = rng.choices(list(SEATS[game]), list(SEATS[game].values()))
    (name,) = rng.choices(list(DECKS[game]), list(DECKS[game].values()))
    if name in BUILT_IN:
        return Episode(built_in(name), built_in(name), seats, rng)
    cards = _varied_cards(rng) if rng.random() < 0.5 else built_in("standard").cards
    deck = Deck(cards, _varied_rules(game, rng))
    known: Catalogue = {
        id_: {**card, "effect": "unknown"} if card["effect"] and rng.random() < 0.25 else card
        for id_, card in deck.cards.items()
    }
    return Episode(deck, Deck(known), seats, rng)


def gather(policy: Policy, critic: Layers, game: str, games: int, rng: Random) -> Experience:
    episodes = [new_episode(game, rng) for _ in range(games)]
    noise = np.random.default_rng(rng.getrandbits(64))
    batches, chosen, log_chances, made = [], [], [], 0
    playing, due = episodes, Batch()
    while choices := [(one, *choice) for one in playing if (choice := one.next_choice(due))]:
        batch, due = due.decisions(), Batch()
        logs, starts = policy.forward(batch), batch.starts
        # The highest of the logs plus Gumbel noise is a draw from the policy.
        drawn = (logs + noise.gumbel(size=len(logs))).tolist()
        picks = []
        for (episode, seat, actions), start in zip(choices, starts.tolist(), strict=True):
            own = drawn[start : start + len(actions)]
            picks.append(own.index(max(own)))
            episode.decisions[seat].append(made)
            episode.play(actions[picks[-1]])
            made += 1
        batches.append(batch)
        chosen += picks
        log_chances.append(logs[starts + picks])
        playing = [episode for episode, _, _ in choices]
    decisions = Decisions.joined(batches)
    values = critic.forward(decisions.positions)[:, 0]
    advantages = _advantages(episodes, values.tolist())
    return Experience(
        decisions,
        np.array(chosen),
        np.concatenate(log_chances),
        advantages,
        advantages + values,
        [episode.game for episode in episodes],
    )


def _advantages(episodes: list[Episode], values: list[float]) -> Array:
    """Generalised advantage estimation, along each seat's own decisions."""
    advantages = np.zeros(len(values), np.float32)
    for episode in episodes:
        for seat, decisions in enumerate(episode.decisions):
            later, advantage = episode.reward(seat), 0.0
            for number in reversed(decisions):
                advantage = later - DECISION_COST - values[number] + LAMBDA * advantage
                advantages[number], later = advantage, values[number]
    return advantages


def _varied_cards(rng: Random) -> Catalogue:
    """Any mix of the effects, with Objects of other values."""
    cards, scale = Catalogue(), rng.uniform(0.5, 2)
    for id_, card in (built_in("classic").cards | built_in("standard").cards).items():
        if card["kind"] == "object":
            value = round((card["value"] * scale) ** rng.uniform(0.8, 1))
            cards[id_] = {**card, "value": value, "copies": rng.randint(3, 7)}
        elif card["kind"] == "coin":
            cards[id_] = {**card, "copies": card["copies"] + rng.randint(0, 2)}
        elif copies := rng.randint(0, 3):
            cards[id_] = {**card, "copies": copies}
    return cards


def _varied_rules(game: str, rng: Random) -> HouseRules:
    """Any rules under which `hard` would play by this game's network."""
    while True:
        rules = HouseRules(
            safe_levels=rng.choices(range(4), k=3)
            if rng.random() < 0.7
            else [rng.randrange(4)] * 3,
            abilities=rng.randrange(4),
            extra_cards=rng.randrange(6),
            cards_to_end=rng.randint(2, 9),
            guess_hint=rng.random() < 0.5,
        )
        if nearest_game(rules) == game:
            return rules
