"""Whether a server's memory levels off over thousands of games.

python -m bench.soak
"""

import asyncio
import gc
import random
import secrets
from itertools import count
from typing import Any

import click
from websockets.asyncio.client import ClientConnection

from bench import subjects
from bench.load import run
from bench.players import ask, expect, open_socket, random_act, send
from protocol.codec import JSON, MSGPACK

_SERIES_AT_ONCE = 20
_GAMES_IN_A_SERIES = 5


@click.command()
@click.option("--games", default=8000)
def main(games: int) -> None:
    """Series of rematches with keys, words and chat, on new sockets for each game.

    Most games are short, since it is tables and connections that come and go.
    """
    begun = count(1)

    async def play_series(ladri: subjects.Subject) -> None:
        while True:
            keys, code = [secrets.token_hex() for _ in range(random.randint(2, 4))], None
            for _ in range(_GAMES_IN_A_SERIES):
                if (number := next(begun)) > games:
                    return
                if number % (games // 16) == 0:
                    print(f"{number:6} games: {ladri.resident_kib() / 1024:.1f} MiB", flush=True)
                moves = 300 if number % 50 == 0 else 8  # After these, the players agree to end it.
                code = await _play_game(ladri.url, keys, code, moves)

    async def measure() -> None:
        gc.enable()  # Latency does not matter here, and the players' own memory does.
        with subjects.ladri(seeded=False) as ladri:
            await asyncio.gather(*(play_series(ladri) for _ in range(_SERIES_AT_ONCE)))

    run(measure())


async def _play_game(url: str, keys: list[str], code: str | None, moves: int) -> str:
    """At the table `code`, or at a new one. Returns the code of its rematch."""
    sockets = [await open_socket(url, random.choice((JSON, MSGPACK))) for _ in keys]
    for socket, key in zip(sockets, keys, strict=True):
        player = {"name": key[:12], "key": key, "language": random.choice(("en", "it"))}
        deck = random.choice(("standard", "quick", "classic"))
        where = {"table": code} if code else {"seats": len(keys), "deck": deck}
        joined = await ask(socket, "joined", type="join" if code else "create", **player, **where)
        code = joined["table"]
    await asyncio.gather(*(_play_seat(socket, moves) for socket in sockets))
    await ask(sockets[0], "games", type="list_games", key=keys[0])
    rematch: str = (await ask(sockets[0], "rematch", type="rematch"))["table"]
    await sockets[0].close()
    for socket in sockets[1:]:
        socket.transport.abort()
    return rematch


async def _play_seat(socket: ClientConnection, moves: int) -> None:
    state: Any = await expect(socket, "state")
    await send(socket, {"type": "chat", "text": secrets.token_hex()})
    while not state["result"]:
        if state["step"] == moves:
            await send(socket, {"type": "end_game"})
        elif state["offers"]:
            await send(socket, random_act(state))
        state = await expect(socket, "state")


if __name__ == "__main__":
    main()
