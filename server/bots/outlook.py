"""How the game stands for one seat, judged from its view alone."""

from math import exp

from protocol.actions import Action
from protocol.cards import Card, Catalogue
from protocol.views import PublicPlayer
from server.bots import habits
from server.bots.locks import cubes_of
from server.bots.sight import Sight
from server.game.state import MAX_LEVEL, SAFES

Rated = tuple[float, Action]  # an action, after its merit

SLOTS = SAFES * MAX_LEVEL
# By level: the Coins that a safe still needs to reach the top.
TO_TOP = [sum(range(level + 1, MAX_LEVEL + 1)) for level in range(MAX_LEVEL + 1)]


class Outlook:
    def __init__(self, sight: Sight) -> None:
        view, cards, me = sight.view, sight.cards, sight.seat
        assert view["you"] is not None
        self.cards, self.seat, self.view, self.you = cards, me, view, view["you"]
        self.cubes = cubes_of(view["players"][me]["abilities"])
        self.par = par_value(cards)
        self.coin = min(2 / self.par, 1.0)  # in turns: a take and a sale bring `par` Coins
        self.scarcity = 1 / (1 + view["deck"] / len(view["players"]))  # 1 once the deck is empty

        self.purse = 0
        self.objects: list[int] = []  # the values of those in hand
        self.traps: list[str] = []
        self.tools: list[str] = []
        for id_ in self.you["hand"]:
            card = cards[id_]
            if card["kind"] == "coin":
                self.purse += card["value"]
            elif card["kind"] == "object":
                self.objects.append(card["value"])
            else:
                (self.traps if card["kind"] == "trap" else self.tools).append(id_)

        levels, held, self.owed = _built(view["players"][me])
        self.room, self.empty = levels - held, SLOTS - held
        # Objects still to find, for the empty places and for the sales that will pay for them.
        self.wanted = self.empty + max(self.owed - self.purse, 0) / self.par - len(self.objects)

        self.to_go: list[float] = []  # by seat: the turns needed to fill the safes, if not robbed
        threats = []
        for player in view["players"]:
            levels, held, owed = _built(player)
            gathering = SLOTS - held + owed * self.coin - player["hand"]
            turns = 2 * SLOTS - levels - held + (gathering if gathering > 0 else 0.0)
            self.to_go.append(turns)
            threats.append(exp((habits.STASHED * held - turns) / habits.LEAD))
        self.lead = threats[me] / sum(threats)
        threats[me] = 0.0
        total = sum(threats)
        self.danger = [threat / total for threat in threats]  # the rivals' shares add up to 1

        # The turns that this seat can count on, this one included.
        endings, soonest = view["endings"], min(self.to_go[:me] + self.to_go[me + 1 :])
        self.horizon = 1.0 if endings["full"] is not None else min(soonest + 1, endings["dawn"])
        # Gathering cards breaks no quiet (4.4), so it must not go on for too long.
        self.stalling = endings["quiet"] <= 3 * len(view["players"])

    def unseen(self) -> dict[str, int]:
        """The cards that are in the deck, or in rivals' hands and safes."""
        unseen = {id_: card["copies"] for id_, card in self.cards.items()}
        own = [safe["cards"] for safe in self.you["safes"]]
        for seen in (self.view["loot"], self.view["fence"], self.you["hand"], *own):
            for id_ in seen:
                unseen[id_] -= 1
        return {id_: copies for id_, copies in unseen.items() if copies}

    def stashed_odds(self, unseen: dict[str, int]) -> dict[str, float]:
        """For each card, the chance that a given card in a rival's safe is one."""
        weights = {
            id_: copies * stash_appeal(self.cards[id_], self.par) for id_, copies in unseen.items()
        }
        total = sum(weights.values())
        return {id_: weight / total for id_, weight in weights.items()}

    def would_win(self) -> bool:
        """Whether stashing the best of the hand, a card a turn, should end the game in a win."""
        cards, hand = self.cards, self.you["hand"]
        if self.owed or len(hand) < self.empty:
            return False
        values = sorted([cards[id_]["value"] for id_ in hand], reverse=True)
        unseen = self.unseen()
        each = sum([cards[id_]["value"] * odds for id_, odds in self.stashed_odds(unseen).items()])
        worth = sum([cards[id_]["value"] * copies for id_, copies in unseen.items()])
        # Players pick the treasure out, so a card in the deck is worth half of one that is held.
        places = sum([p["hand"] + _built(p)[1] for p in self.view["players"]]) - len(hand)
        places -= SLOTS - self.empty
        mean, best = worth / max(places + self.view["deck"] / 2, 1), 0.0
        for seat, player in enumerate(self.view["players"]):
            if seat != self.seat:
                levels, held, _ = _built(player)
                turns, room = self.empty - player["gassed"], levels - held
                more = turns if turns <= room else (turns + room) // 2
                stashed = held + min(more, player["hand"], SLOTS - held)
                # There may not be enough treasure left for a rival to stash nothing else.
                share = (held + player["hand"]) * mean * habits.HOARD
                best = max(best, min(stashed * each * habits.CAUTION, share))
        return self.you["score"] + sum(values[: self.empty]) >= best


def par_value(cards: Catalogue) -> float:
    """The value of an ordinary Object."""
    objects = worth = 0
    for card in cards.values():
        if card["kind"] == "object":
            objects += card["copies"]
            worth += card["copies"] * card["value"]
    return worth / objects if objects else 1.0


def stash_appeal(card: Card, par: float) -> float:
    """How apt players are to stash a card that they hold."""
    return 0.6 if card["kind"] == "trap" else 0.02 + (card["value"] / par) ** 2


def _built(player: PublicPlayer) -> tuple[int, int, int]:
    """The levels of a player's safes, the cards in them, and the Coins still to pay for them."""
    one, two, three = player["safes"]
    a, b, c = one["level"], two["level"], three["level"]
    return (
        a + b + c,
        one["cards"] + two["cards"] + three["cards"],
        TO_TOP[a] + TO_TOP[b] + TO_TOP[c],
    )
