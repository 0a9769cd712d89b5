import hashlib
import json
from collections import Counter
from itertools import islice
from random import Random

from protocol.shuffle import _below, commit, fixed_secret, shuffle, starting_combinations
from tests.docs.pages import blocks, page

VECTOR = json.loads(blocks(page("fair-deal"), "json")[0])


class ByTheBook:
    """The steps of docs/fair-deal.md, sharing no code with protocol/shuffle.py."""

    def __init__(self, secret, randomness, purpose=b"ladri.v1.seed"):
        self.players = len(randomness)
        self.commitment = hashlib.sha256(b"ladri.v1.commit" + bytes.fromhex(secret)).hexdigest()
        digest = hashlib.sha256(purpose)
        for part in [secret, *randomness]:
            if part is not None:
                digest.update(bytes.fromhex(part))
        self.seed = digest.digest()
        self.used = 0

    def word(self):
        block, place = divmod(self.used, 8)
        self.used += 1
        digest = hashlib.sha256(self.seed + bytes.fromhex(f"{block:08x}")).hexdigest()
        return int(digest[8 * place : 8 * place + 8], 16)

    def below(self, n):
        word = self.word()
        return self.below(n) if word >= 2**32 - (2**32 % n) else word % n

    def deal(self, cards):
        deck = sorted(Counter({id_: card["copies"] for id_, card in cards.items()}).elements())
        coin = next(c for c in deck if (cards[c]["kind"], cards[c]["value"]) == ("coin", 1))
        for _ in range(3 * self.players):
            deck.remove(coin)
        for i in reversed(range(1, len(deck))):
            j = self.below(i + 1)
            deck[j], deck[i] = deck[i], deck[j]
        return deck, self.below(self.players)


def test_the_documented_steps_give_the_documented_vector():
    def book(*purpose):
        return ByTheBook(VECTOR["secret"], VECTOR["randomness"], *purpose)

    assert book().commitment == VECTOR["commitment"]
    assert book().seed.hex() == VECTOR["seed"]
    assert list(islice(iter(book().word, None), 9)) == VECTOR["words"]
    assert book().deal(VECTOR["cards"]) == (VECTOR["deck"], VECTOR["first"])
    safes, colours = book(b"ladri.v1.safes"), ["red", "green", "yellow"]
    for combinations in VECTOR["combinations"]:
        for level, cubes in zip(VECTOR["safe_levels"], combinations, strict=True):
            assert [colours[safes.below(3)] for _ in range(level)] == cubes
    assert hashlib.sha256(b"ladri.v1.fixed7").hexdigest() == VECTOR["secret_of_seed_7"]


def test_the_server_deals_the_documented_vector():
    assert commit(VECTOR["secret"]) == VECTOR["commitment"]
    deal = {"secret": VECTOR["secret"], "randomness": VECTOR["randomness"]}
    assert shuffle(deal, VECTOR["cards"]) == (VECTOR["deck"], VECTOR["first"])
    assert starting_combinations(deal, VECTOR["safe_levels"]) == VECTOR["combinations"]
    assert fixed_secret(7) == VECTOR["secret_of_seed_7"]


def test_the_server_and_the_documented_steps_agree_on_any_deck_and_any_shares():
    rng = Random(1)
    for _ in range(200):
        cards = {
            f"{rng.choice('acz')}-{n}": {"kind": kind, "value": 1, "copies": rng.randint(12, 15)}
            for n, kind in enumerate(["object", "coin", *rng.choices(["coin", "trap"], k=3)])
        }
        shares = [rng.choice([None, rng.randbytes(32).hex()]) for _ in range(rng.randint(2, 4))]
        secret = rng.randbytes(32).hex()
        dealt = shuffle({"secret": secret, "randomness": shares}, cards)
        assert dealt == ByTheBook(secret, shares).deal(cards)


def test_a_word_that_would_favour_low_results_is_discarded():
    assert _below(3, iter([2**32 - 1, 5])) == 2
    assert _below(3, iter([2**32 - 2, 4])) == (2**32 - 2) % 3
    assert _below(4, iter([2**32 - 1, 4])) == 3


def test_every_order_and_every_first_player_is_about_equally_likely():
    cards = {"coin": {"kind": "coin", "value": 1, "copies": 6}}
    cards |= {id_: {"kind": "object", "value": 2, "copies": 1} for id_ in "abc"}
    deals = (
        shuffle({"secret": fixed_secret(n), "randomness": [None] * 2}, cards) for n in range(6000)
    )
    counts = Counter((*deck, first) for deck, first in deals)
    assert len(counts) == 12
    assert sum((count - 500) ** 2 / 500 for count in counts.values()) < 31.3  # chi-squared, p=0.001
