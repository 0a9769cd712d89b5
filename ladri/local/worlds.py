"""Whole games that agree with all that one seat has seen, and guess the rest."""

from collections import Counter, deque
from math import inf
from random import Random

from protocol.cards import Colour
from protocol.views import Heard, OpenPlayer
from server.bots.estimates import mean_object_value, stash_odds
from server.bots.memory import Holdings, Memory, Owned, could_be_stashed
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.deduction import possible
from server.game.state import QUIET_ROUNDS, Game, Player, Safe, TheftState

Cards = tuple[list[str], list[list[str]]]  # a player's hand, and the cards in each safe


class Worlds:
    """For any seat at any step. Where the count of the cards does not add up, as after a card
    that `Memory` does not know or with part of the history missing, it keeps to the view alone.
    """

    def __init__(self, deck: Deck, sight: Sight) -> None:
        self.deck, self.sight, self.view = deck, sight, sight.view
        self.memory = Memory(deck, len(self.view["players"]), sight.history)
        unit = mean_object_value(deck)
        self._odds = {id_: stash_odds(card, unit) for id_, card in deck.cards.items()}
        # The players whose secrets the seat knows, by seat.
        shown = self.view["shown"]
        self._open: dict[int, OpenPlayer] = (
            dict(enumerate(shown["players"])) if shown else {sight.seat: sight.you}
        )
        self._unseen = self._count_unseen()
        self._overheard = self._find_overheard()
        self._counted = self._adds_up()

    def imagine(self, rng: Random) -> Game:
        view, seats = self.view, len(self.view["players"])
        pile, cards = self._by_count(rng) if self._counted else self._by_view(rng)
        players = [self._player(seat, cards, rng) for seat in range(seats)]
        for (seat, owner, safe), level in self._overheard.items():
            cubes = players[owner].safes[safe].combination[:level]
            players[seat].heard.append(Heard(owner=owner, safe=safe, cubes=cubes))
        players[self.sight.seat].heard = self.sight.you["heard"].copy()
        # At the end, `turn` stays with the last to play, whose turn has been counted.
        played = (view["round"] - 1) * seats + (view["turn"] - self.memory.first) % seats
        played += view["phase"] == "over"
        game = Game(
            self.deck,
            deque(view["shown"]["deck"] if view["shown"] else pile),
            players,
            turn=view["turn"],
            loot=view["loot"].copy(),
            fence=view["fence"].copy(),
            step=self.sight.history[-1]["step"] if self.sight.history else 0,
            turns_played=played,
            quiet_since=played - QUIET_ROUNDS * seats + view["endings"]["quiet"],
            last_turns=view["endings"]["full"],
            rules=view.get("rules", 1),
        )
        if view["phase"] == "over":
            game.phase, quiet = "over", view["endings"]["quiet"] == 0
            game.reason = "full" if game.last_turns == 0 else "quiet" if quiet else "dawn"
        elif theft := view["theft"]:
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
        for player in self._open.values():
            seen += player["hand"] + [card for safe in player["safes"] for card in safe["cards"]]
        copies = Counter({id_: card["copies"] for id_, card in self.deck.cards.items()})
        return copies - Counter(seen)

    def _find_overheard(self) -> dict[tuple[int, int, int], int]:
        """By listener, owner and safe: how many cubes a stethoscope showed."""
        levels, heard = Counter[tuple[int, int]](), dict[tuple[int, int, int], int]()
        for event in self.sight.history:
            match event["kind"]:
                case "upgraded" | "you_upgraded":
                    levels[event["seat"], event["safe"]] = event["level"]
                    continue
                case "used" if self.deck.effect[event["card"]] == "stethoscope":
                    safe = event["owner"], event["safe"]
                    heard[event["seat"], *safe] = levels[safe]
                    continue
                case "theft_ended":
                    safe = event["owner"], event["safe"]
                case "relocked" | "you_relocked":
                    safe = event["seat"], event["safe"]
                case _:
                    continue
            levels[safe] = event["level"]
            heard = {key: level for key, level in heard.items() if key[1:] != safe}
        return heard

    def _adds_up(self) -> bool:
        memory = self.memory
        counted = memory.unturned + Counter(memory.bottom)
        if counted.total() != self.view["deck"]:
            return False
        for seat in self._hidden():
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

    def _hidden(self) -> list[int]:
        return [seat for seat in range(len(self.view["players"])) if seat not in self._open]

    def _by_count(self, rng: Random) -> tuple[list[str], dict[int, Cards]]:
        pile = sorted(self.memory.unturned.elements())
        rng.shuffle(pile)
        cards = {seat: self._share_out(self.memory.holdings[seat], rng) for seat in self._hidden()}
        return [*pile, *self.memory.bottom], cards

    def _share_out(self, holdings: Holdings, rng: Random) -> Cards:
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

    def _by_view(self, rng: Random) -> tuple[list[str], dict[int, Cards]]:
        unseen = sorted(self._unseen.elements())
        rng.shuffle(unseen)

        def draw(count: int) -> list[str]:
            # An unknown card may even have made cards.
            return [unseen.pop() if unseen else self.deck.starting_coin for _ in range(count)]

        cards = {
            seat: (sorted(draw(public["hand"])), [draw(safe["cards"]) for safe in public["safes"]])
            for seat in self._hidden()
            for public in [self.view["players"][seat]]
        }
        return draw(self.view["deck"]), cards

    def _player(self, seat: int, cards: dict[int, Cards], rng: Random) -> Player:
        public, locks = self.view["players"][seat], list[list[Colour]]()
        if known := self._open.get(seat):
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
