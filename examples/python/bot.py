"""A greedy bot on ladri's Python library. Run it with: python bot.py INVITE"""

import asyncio
import random
import sys

from ladri import Action, Catalogue, Connection, Offer, make_action

LIKED = ["draw", "stash", "upgrade", "rob", "sell", "take"]


def choose(offers: list[Offer], cards: Catalogue) -> Action:
    liked = [offer for kind in LIKED for offer in offers if offer["kind"] == kind]
    offer = (liked or offers)[0]
    choices = {field: random.choice(values) for field, values in offer["options"].items()}
    if "card" in choices:
        choices["card"] = max(offer["options"]["card"], key=lambda card: cards[card]["value"])
    return make_action(offer, choices)


async def play(invite: str) -> None:
    name = f"Greedy {random.randrange(1000)}"
    async with await Connection.join(invite, name, program=True) as table:
        async for message in table:
            if message["type"] != "state":
                continue
            if result := message["result"]:
                print(f"I had seat {table.seat}. The scores: {result['scores']}")
                return
            if message["offers"]:
                await table.act(message["step"], choose(message["offers"], table.cards))


if __name__ == "__main__":
    asyncio.run(play(sys.argv[1]))
