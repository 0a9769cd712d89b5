"""A client that shares no code with ours, with flaws to order: flawed_client.py INVITE [FLAW...]

Each flaw is named after the scene of `ladri check-client` that should find it.
"""

import json
import sys
import time

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

invite, *flaws = sys.argv[1:]
seat = {"table": invite.rsplit("/", 1)[1]}
if "lost-joined" not in flaws:
    seat["token"] = "f" * 32
answered = None  # the step of a move that has had no answer yet
latest = None


def act(socket, state):
    global answered
    offer = state["offers"][0]
    action = {"kind": offer["kind"]} | {k: values[0] for k, values in offer["options"].items()}
    if "illegal" in flaws:
        action = {"kind": "pass"}
    answered = state["step"]
    socket.send(json.dumps({"type": "act", "step": answered, "action": action}))


def on_state(socket, state, resumed):
    global answered, latest
    if resumed and answered == state["step"]:
        assert "lost-move" not in flaws, "waits for an answer that will never come"
    elif resumed and answered is not None:
        assert "lost-answer" not in flaws, "takes its own move for a gap in the story"
    if "unknown-event" in flaws:
        assert not any("later" in event["kind"] for event in state["events"])
    answered, latest = None, state
    assert "house-rules" not in flaws or state["step"] or len(state["view"]["you"]["hand"]) == 3
    if state["result"] and state["result"]["reason"] == "resigned":
        sys.exit(4 if "resignation" in flaws else 0)
    if state["result"]:
        sys.exit(3 if "game" in flaws else 0)
    if state["offers"] and not ("rekey" in flaws and state["view"]["turn"] != state["seat"]):
        act(socket, state)


def sit(socket):
    resumed = latest is not None
    first = {"type": "resume"} if resumed else {"type": "join", "name": "Flawed"}
    socket.send(json.dumps(first | seat))
    while True:
        message = json.loads(socket.recv())
        if message["type"] == "joined":
            seat["token"] = message["token"]
        elif message["type"] == "state":
            assert "unknown-field" not in flaws or "added_later" not in message
            on_state(socket, message, resumed)
            resumed = False
        elif message["type"] == "error" and "retry_after_ms" in message:
            time.sleep(0 if "retry" in flaws else message["retry_after_ms"] / 1000)
            act(socket, latest)
        elif message["type"] not in ("hello", "roster", "error"):
            assert "unknown-message" not in flaws


keepalive = None if "silent-link" in flaws else 0.5
while True:
    try:
        with connect(
            invite, proxy=None, ping_interval=keepalive, ping_timeout=keepalive, close_timeout=0.1
        ) as socket:
            sit(socket)
    except ConnectionClosed as closed:
        if closed.rcvd and closed.rcvd.code == 4000 and "replaced" not in flaws:
            sys.exit(0)
        if not closed.rcvd and not closed.sent and latest and answered is None:
            assert "dropped-link" not in flaws, "reconnects only if it is waiting for an answer"
    except OSError:
        assert "restart" not in flaws, "tries only once"
    time.sleep(0.05)
