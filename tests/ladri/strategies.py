"""Strategies, good and bad, for `ladri simulate` and `ladri bot` to load."""

import gc
import os
import random
import time

import ladri


def wander(state, cards):
    print("a strategy may print")
    return random.choice(list(ladri.all_actions(state["offers"])))


class Auditor:
    """Plays as `normal`, and fails unless it is told just what a seat should be."""

    def __init__(self):
        self.normal, self.step = ladri.BuiltInBot("normal"), -1

    def __call__(self, state, cards):
        steps = {event["step"] for event in state["events"]}
        assert steps == set(range(self.step + 1, state["step"] + 1))
        assert state["view"]["to_act"] == state["seat"]
        assert cards["dog"]["text"]["en"]
        if self.step < 0:
            assert "Game" not in {type(thing).__name__ for thing in gc.get_objects()}
        self.step, action = state["step"], self.normal(state, cards)
        state["offers"][0]["options"].clear()
        return action


def unlucky(state, cards):
    if random.random() < 0.003:
        return {"kind": "take", "card": "unicorn"}
    return wander(state, cards)


def careless(state, cards):
    return state["ofers"]


def forgetful(state, cards):
    pass


def clever(state, cards):
    return {"kind": "take", "card": object()}


def greedy(state, cards):
    return {"kind": "take", "card": state["view"]["loot"][0]}


def illegal(state, cards):
    return {"kind": "take", "card": "unicorn"}


def asleep(state, cards):
    print(os.getpid())
    time.sleep(600)


def fatal(state, cards):
    os._exit(9)
