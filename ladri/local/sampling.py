"""Whole games that agree with all that one seat has seen, so that a search need not cheat."""

import operator
import random
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from math import inf
from typing import Any, cast

from ladri.local.local_game import LocalGame, copied, load_deck
from ladri.local.recorded_game import RecordedGame, seeded_deal
from ladri.local.strategy import add_events
from protocol.cards import Catalogue, Colour
from protocol.events import Event
from protocol.parsing import variants
from protocol.replay import Move
from protocol.server_messages import State
from protocol.views import Heard
from server.bots.estimates import mean_object_value, stash_odds
from server.bots.memory import Holdings, Memory, Owned, could_be_stashed
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.deduction import possible
from server.game.state import QUIET_ROUNDS, Game, News, Player, Safe, Secret, TheftState
from server.game.targets import rivals

Cards = tuple[list[str], list[list[str]]]  # a player's hand, and the cards in each safe

_EVENTS = variants(Event)
_UNKNOWN_MOVE: Move = {"seat": -1, "action": {"kind": "pass"}, "timed_out": False}


def sample_games(
    states: Iterable[State], cards: Catalogue, seed: int | None = None
) -> Iterator[LocalGame]:
    """Games without end, each at the step of the last state, with all that is hidden guessed.

    The states are one seat's, in order, and between them hold every event since the deal.
    """
    if isinstance(states, dict):
        raise ValueError("give a list of all the seat's states so far, not one state")
    history: list[Event] = []
    last = None
    for last in states:
        add_events(history, last)
    if last is None or last["seat"] is None:
        raise ValueError("give at least one state, of a seat and not of a spectator")
    if last["result"]:
        raise ValueError("the game is over")
    seat, step = last["seat"], last["step"]
    sight = Sight(cards, seat, copied(last["view"]), last["offers"], copied(history))
    worlds = Worlds(load_deck(cards, sight.view["house_rules"]), sight)
    news: list[News] = [[] for _ in range(step + 1)]
    for event in sight.history:
        news[event["step"]].append(_as_news(event, seat))
    deal = seeded_deal(0, len(last["view"]["players"]))
    rng = random.Random(random.getrandbits(64) if seed is None else operator.index(seed))

    def sample() -> LocalGame:
        game = worlds.imagine(rng)
        game.news = news[-1]
        moves = [_UNKNOWN_MOVE] * step
        return LocalGame._around(RecordedGame(game, deal, moves, news.copy(), sampled=True))

    return iter(sample, None)


def _as_news(event: Event, seat: int) -> Event | Secret:
    """In a sample, the other seats must not learn this seat's secrets from the past."""
    if not event["kind"].startswith("you_"):
        return event
    kind, fields = event["kind"].removeprefix("you_"), cast(dict[str, Any], event)
    if kind not in _EVENTS:
        return Secret(seat, event, None)
    public = {name: fields[name] for name in _EVENTS[kind].__required_keys__} | {"kind": kind}
    return Secret(seat, event, cast(Event, public))


class Worlds:
    """Games that agree with what one seat has seen of an unfinished game, and guess the rest.

    The count of the cards may not add up, if part of the history is missing or a newer server has
    a card that `Memory` does not know. The games then agree with the view alone.
    """

    def __init__(self, deck: Deck, sight: Sight) -> None:
        self.deck, self.sight, self.view = deck, sight, sight.view
        self.memory = Memory(deck, len(self.view["players"]), sight.history)
        unit = mean_object_value(deck)
        self._odds = {id_: stash_odds(card, unit) for id_, card in deck.cards.items()}
        self._rivals = rivals(sight.seat, len(self.view["players"]))
        self._unseen = self._count_unseen()
        self._overheard = self._find_overheard()
        self._counted = self._adds_up()

    def imagine(self, rng: random.Random) -> Game:
        view, seats = self.view, len(self.view["players"])
        pile, cards = self._by_count(rng) if self._counted else self._by_view(rng)
        players = [self._player(seat, cards, rng) for seat in range(seats)]
        for seat, owner, safe, level in self._overheard:
            cubes = players[owner].safes[safe].combination[:level]
            players[seat].heard.append(Heard(owner=owner, safe=safe, cubes=cubes))
        players[self.sight.seat].heard = self.sight.you["heard"].copy()
        played = (view["round"] - 1) * seats + (view["turn"] - self.memory.first) % seats
        game = Game(
            self.deck,
            deque(pile),
            players,
            turn=view["turn"],
            loot=view["loot"].copy(),
            fence=view["fence"].copy(),
            step=self.sight.history[-1]["step"] if self.sight.history else 0,
            turns_played=played,
            quiet_since=played - QUIET_ROUNDS * seats + view["endings"]["quiet"],
            last_turns=view["endings"]["full"],
            rules=view["rules"],
        )
        if theft := view["theft"]:
            game.phase = "rekey" if view["phase"] == "rekey" else "theft"
            game.theft = TheftState(theft["owner"], theft["safe"], equipment=theft["equipment"])
            # By the rekey, only how many cards were taken still matters.
            placeholders = [self.deck.starting_coin] * theft["taken"]
            game.theft.taken = (self.memory.taken + placeholders)[: theft["taken"]]
            game.break_quiet()
        return game

    def _count_unseen(self) -> Counter[str]:
        view = self.view
        seen = view["loot"] + view["fence"]
        if view["theft"] and view["theft"]["equipment"]:
            seen.append(view["theft"]["equipment"])
        you = self.sight.you
        seen += you["hand"] + [card for safe in you["safes"] for card in safe["cards"]]
        copies = Counter({id_: card["copies"] for id_, card in self.deck.cards.items()})
        return copies - Counter(seen)

    def _find_overheard(self) -> list[tuple[int, int, int, int]]:
        """Each listener, owner and safe, and how many cubes the stethoscope showed."""
        added = Counter[tuple[int, int]]()  # by owner and safe, the upgrades so far
        before = dict[tuple[int, int, int], int]()  # the same when each listener last listened
        for event in self.sight.history:
            if event["kind"] == "upgraded" or event["kind"] == "you_upgraded":
                added[event["seat"], event["safe"]] += 1
            elif event["kind"] == "used" and self.deck.effect[event["card"]] == "stethoscope":
                owner, index = event["owner"], event["safe"]
                before[event["seat"], owner, index] = added[owner, index]
        return [
            (seat, owner, index, safe["level"] - since)
            for owner, player in enumerate(self.view["players"])
            for index, safe in enumerate(player["safes"])
            for seat in safe["heard_by"]
            for since in [added[owner, index] - before.get((seat, owner, index), 0)]
        ]

    def _adds_up(self) -> bool:
        memory = self.memory
        counted = memory.unturned + Counter(memory.bottom)
        if counted.total() != self.view["deck"]:
            return False
        for seat in self._rivals:
            holdings, public = memory.holdings[seat], self.view["players"][seat]
            stashed = [safe["cards"] for safe in public["safes"]]
            if (
                [len(times) for times in holdings.stashes] != stashed
                or len(holdings.owned) != public["hand"] + sum(stashed)
                or not _can_fill(holdings.stashes_in_order(), holdings.owned)
            ):
                return False
            counted.update(owned.card for owned in holdings.owned)
        return counted == self._unseen

    def _by_count(self, rng: random.Random) -> tuple[list[str], dict[int, Cards]]:
        pile = sorted(self.memory.unturned.elements())
        rng.shuffle(pile)
        cards = {seat: self._share_out(self.memory.holdings[seat], rng) for seat in self._rivals}
        return [*pile, *self.memory.bottom], cards

    def _share_out(self, holdings: Holdings, rng: random.Random) -> Cards:
        """Give each stash, the earliest first, one of the cards that it could have been."""
        left, stashes = holdings.owned.copy(), holdings.stashes_in_order()
        stacks: list[list[str]] = [[] for _ in holdings.stashes]
        while stashes:
            time, safe = stashes.pop(0)
            free = [
                owned
                for owned in could_be_stashed(left, time)
                if _can_fill(stashes, [other for other in left if other != owned])
            ]
            (chosen,) = rng.choices(free, [self._odds[owned.card] for owned in free])
            left.remove(chosen)
            stacks[safe].append(chosen.card)
        return sorted(owned.card for owned in left), stacks

    def _by_view(self, rng: random.Random) -> tuple[list[str], dict[int, Cards]]:
        unseen = sorted(self._unseen.elements())
        rng.shuffle(unseen)

        def draw(count: int) -> list[str]:
            # An unknown card may even have made cards.
            return [unseen.pop() if unseen else self.deck.starting_coin for _ in range(count)]

        cards = {
            seat: (sorted(draw(public["hand"])), [draw(safe["cards"]) for safe in public["safes"]])
            for seat in self._rivals
            for public in [self.view["players"][seat]]
        }
        return draw(self.view["deck"]), cards

    def _player(self, seat: int, cards: dict[int, Cards], rng: random.Random) -> Player:
        public, locks = self.view["players"][seat], list[list[Colour]]()
        if seat == self.sight.seat:
            known = self.sight.you
            hand, stacks = known["hand"].copy(), [safe["cards"].copy() for safe in known["safes"]]
            locks = [safe["combination"] for safe in known["safes"]]
        else:
            hand, stacks = cards[seat]
            for index in range(len(stacks)):
                locks.append(list(rng.choice(possible(self.view, seat, index))))
        safes = [
            Safe(
                stack,
                lock.copy(),
                seen["revealed"].copy(),
                [*map(tuple, seen["ruled_out"])],
                [*map(tuple, seen["failed"])],
                seen["hints"].copy(),
            )
            for stack, lock, seen in zip(stacks, locks, public["safes"], strict=True)
        ]
        return Player(
            hand, safes, public["abilities"].copy(), [], public["gassed"], public["resigned"]
        )


def _can_fill(stashes: list[tuple[int, int]], cards: list[Owned]) -> bool:
    """Whether each stash can be given a card, leaving none in hand that is known not to be."""
    left = cards.copy()
    for time, _ in stashes:
        if not (free := could_be_stashed(left, time)):
            return False
        left.remove(min(free, key=lambda owned: owned.stashed_by))
    return all(owned.stashed_by == inf for owned in left)
