"""A whole client for people. Run it with: python client.py INVITE NAME [LANGUAGE]"""

import json
import re
import sys

from websockets.sync.client import connect


def show(state, cards, names):
    def named(ids):
        return ", ".join(cards[each]["name"] for each in ids) or "-"

    view = state["view"]
    print(f"\nLoot: {named(view['loot'])}\nFence: {named(view['fence'])}")
    for name, player, known in zip(names, view["players"], state["deductions"], strict=True):
        for number, (safe, clues) in enumerate(zip(player["safes"], known, strict=True), 1):
            cubes = " ".join("/".join(each) if len(each) < 3 else "?" for each in clues["colours"])
            print(f"{name} {number}: {safe['cards']} of {safe['level']} cards  {cubes}")
    print(f"Your hand: {named(view['you']['hand'])}\nYour score: {view['you']['score']}")


def pick(question, labels):
    numbers = [str(number) for number in range(1, len(labels) + 1)]
    answer = "1" if len(labels) == 1 else None
    while answer not in numbers:
        for number, label in zip(numbers, labels, strict=True):
            print(f"  {number}. {label}")
        answer = input(f"{question}? ").strip()
    return int(answer) - 1


def summary(offer):
    few = ["/".join(each["values"]) for each in offer["questions"] if len(each["values"]) <= 3]
    return " · ".join([offer["label"], *few])


def choose(offers):
    offer = offers[pick("Your move", [summary(each) for each in offers])]
    picks = {each["field"]: pick(each["label"], each["values"]) for each in offer["questions"]}
    chosen = {field: values[picks.get(field, 0)] for field, values in offer["options"].items()}
    return {"kind": offer["kind"], **chosen}


invite, name = sys.argv[1:3]
language = sys.argv[3] if len(sys.argv) > 3 else "en"
join = {"type": "join", "table": invite.split("/")[-1], "name": name, "language": language}
cards = names = None
with connect(re.sub("^http", "ws", invite), proxy=None) as socket:
    socket.send(json.dumps(join))
    for message in map(json.loads, socket):
        if message["type"] == "error" and not cards:
            sys.exit(message["message"])
        elif message["type"] == "error":
            print(message["message"])
        elif message["type"] == "joined":
            cards = message["cards"]
        elif message["type"] == "roster":
            names = [player["name"] for player in message["players"]]
        elif message["type"] == "state":
            print(*(event["text"] for event in message["events"]), sep="\n")
            if message["result"]:
                print("Scores:", dict(zip(names, message["result"]["scores"], strict=True)))
                break
            if message["offers"]:
                show(message, cards, names)
                action = choose(message["offers"])
                socket.send(json.dumps({"type": "act", "step": message["step"], "action": action}))
