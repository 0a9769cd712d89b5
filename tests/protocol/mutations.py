"""Good client messages, mangled at random."""

import json
from copy import deepcopy
from random import Random

import msgpack

GOOD = [
    {"type": "create", "id": 1, "name": "Anna", "seats": 3, "token": "s3cret" * 6, "public": True},
    {"type": "resume", "table": "abcd-2345", "token": "s3cret" * 6, "after": 3},
    {"type": "contribute", "randomness": {"commitment": "a" * 64, "value": "b" * 64}},
    {"type": "act", "step": 1, "action": {"kind": "sell", "card": "ring", "coins": ["coin-1"]}},
    {
        "type": "act",
        "step": 1,
        "action": {"kind": "use", "card": "key", "seat": 1, "safe": 0, "cubes": ["red", None]},
    },
    {"type": "chat", "text": "ciao"},
]
ODD = [None, True, 1.0, -1, 2**31, 2**63, "", "\ud800", "\x1b[2J", "x" * 900, [], {}, [[[["x"]]]]]
ODD_IN_JSON = [float("nan"), 10**400]
ODD_IN_MSGPACK = [b"bytes", msgpack.ExtType(5, b"x"), msgpack.Timestamp(1), {1: 2}, {b"k": 1}]


def mutants(codec, seed, count):
    rng = Random(seed)
    odd = ODD + (ODD_IN_JSON if codec.text else ODD_IN_MSGPACK)
    for _ in range(count):
        message = deepcopy(rng.choice(GOOD))
        inner = rng.choice([message, *(v for v in message.values() if isinstance(v, dict))])
        match rng.randrange(4):
            case 0:
                inner[rng.choice(list(inner))] = rng.choice(odd)
            case 1:
                inner[rng.choice(["id", "nmae", "\ud800", "\x1b", "k" * 900])] = rng.choice(odd)
            case 2:
                del inner[rng.choice(list(inner))]
        frame = bytearray(
            json.dumps(message).encode()
            if codec.text
            else msgpack.packb(message, unicode_errors="surrogatepass")
        )
        for _ in range(rng.choice([0, 0, 0, 1, 3])):
            at = rng.randrange(len(frame) + 1)
            frame[at : at + rng.choice([0, 1, 999])] = rng.randbytes(rng.randrange(3))
        yield frame.decode(errors="replace") if codec.text else bytes(frame)
