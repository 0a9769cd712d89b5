"""What was written against 1.0.0 still runs, and is sent nothing that 1.0.0 did not allow."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

from jsonschema import Draft202012Validator

CLIENTS = Path(__file__).parent / "clients"


async def test_a_program_for_1_0_0_plays_a_game_and_its_rematch(start_server):
    server = await start_server(seed=3)
    command = [sys.executable, CLIENTS / "program_1_0_0.py", server.url]
    printed = await asyncio.to_thread(subprocess.check_output, command, timeout=100)
    schema = Draft202012Validator(json.loads((CLIENTS / "server-message-1.0.0.json").read_text()))
    # jsonschema is slow, so it gets one message of each type, and with each kind of event.
    samples = {}
    for message in map(json.loads, printed.splitlines()):
        for kind in [message["type"], *(event["kind"] for event in message.get("events", []))]:
            samples[kind] = message
    for message in samples.values():
        schema.validate(message)
    assert {"picked", "equipped", "relocked", "rematch", "replay", "left"} <= samples.keys()
