"""Whole games that agree with all that one seat has seen, and guess the rest."""

from collections import deque
from random import Random

from protocol.cards import Colour
from server.bots.locks import heard_of, spelled, suspects
from server.bots.memory import Memory
from server.bots.outlook import par_value, stash_appeal
from server.bots.sight import Sight
from server.game.deck import Deck
from server.game.state import QUIET_ROUNDS, Game, Player, Safe, TheftState


class Worlds:
    def __init__(self, deck: Deck, sight: Sight) -> None:
        assert sight.view["you"] is not None
        self.deck, self.seat, self.view, self.you = deck, sight.seat, sight.view, sight.view["you"]
        self.memory = Memory(deck, len(self.view["players"]), sight.history)
        self.owned = [holdings.owned() for holdings in self.memory.holdings]
        par = par_value(deck.cards)
        self.appeal = {id_: stash_appeal(card, par) for id_, card in deck.cards.items()}

    def imagine(self, rng: Random) -> Game:
        view, seats = self.view, len(self.view["players"])
        players = [self._player(seat, rng) for seat in range(seats)]
        for (seat, owner, safe), level in self.memory.overheard.items():
            cubes = players[owner].safes[safe].combination[:level]
            players[seat].heard.append({"owner": owner, "safe": safe, "cubes": cubes})
        pile = sorted(self.memory.unturned.elements())
        rng.shuffle(pile)
        played = (view["round"] - 1) * seats + (view["turn"] - self.memory.first) % seats
        game = Game(
            self.deck,
            deque([*pile, *self.memory.bottom]),
            players,
            turn=view["turn"],
            loot=view["loot"].copy(),
            fence=view["fence"].copy(),
            turns_played=played,
            quiet_since=played - QUIET_ROUNDS * seats + view["endings"]["quiet"],
            last_turns=view["endings"]["full"],
        )
        if theft := view["theft"]:
            game.phase = "rekey" if view["phase"] == "rekey" else "theft"
            game.theft = TheftState(theft["owner"], theft["safe"], None, theft["equipment"])
            game.break_quiet()
        return game

    def _player(self, seat: int, rng: Random) -> Player:
        public = self.view["players"][seat]
        if seat == self.seat:
            hand = self.you["hand"].copy()
            stacks = [safe["cards"].copy() for safe in self.you["safes"]]
        else:
            hand, stacks = self._share_out(seat, rng)
        safes = [
            Safe(
                cards, self._lock(seat, i, rng), seen["revealed"], seen["ruled_out"], seen["failed"]
            )
            for i, (cards, seen) in enumerate(zip(stacks, public["safes"], strict=True))
        ]
        return Player(hand, safes, public["abilities"], [], public["gassed"])

    def _share_out(self, seat: int, rng: Random) -> tuple[list[str], list[list[str]]]:
        """Give each stash, the earliest first, one of the cards that were free at the time."""
        left, stashes = self.owned[seat].copy(), self.memory.holdings[seat].stashes
        stacks: list[list[str]] = [[] for _ in stashes]
        for step, safe in sorted((at, safe) for safe, ats in enumerate(stashes) for at in ats):
            free = [held for held in left if held[0] < step]
            (held,) = rng.choices(free, [self.appeal[card] for _, card in free])
            left.remove(held)
            stacks[safe].append(held[1])
        return sorted(card for _, card in left), stacks

    def _lock(self, seat: int, index: int, rng: Random) -> list[Colour]:
        if seat == self.seat:
            return self.you["safes"][index]["combination"]
        safe = self.view["players"][seat]["safes"][index]
        possible = suspects(safe, heard_of(self.you, seat, index))
        return list(rng.choice(spelled(safe["level"], possible)))
