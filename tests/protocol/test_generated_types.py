"""The published types, in real type checkers and generators.

A line that must not compile says so in a comment, which is itself an error where it does.
"""

import json
import shutil
import subprocess
import sys

import pytest

from ladri import LocalGame
from protocol.specification import documents
from tests.docs.pages import ROOT, blocks, page

pytestmark = pytest.mark.slow

NODE_MODULES = ROOT / "tests" / "typescript" / "node_modules"

TYPESCRIPT = """
import type { Action, ClientMessage, Colour, Event, ServerMessage } from "./ladri";

export function answer(m: ServerMessage): ClientMessage | undefined {
  // @ts-expect-error
  if (m.type === "stat") return;
  if (m.type !== "state") return;
  const round: number = m.view.round;
  // @ts-expect-error
  m.veiw;
  // @ts-expect-error
  m.view.you.hand;
  for (const offer of m.offers) {
    // @ts-expect-error
    if (offer.kind === "tkae") continue;
    if (offer.kind === "rob") {
      const cubes: Colour[] = offer.options.cubes[0];
      // @ts-expect-error
      offer.options.card;
      const action: Action = { kind: "rob", seat: offer.options.seat[0], safe: round, cubes };
      return { type: "act", step: m.step, action };
    }
  }
  // @ts-expect-error
  return { type: "act", step: m.step, action: { kind: "take" } };
}

export const stolen = (event: Event): string => (event.kind === "stole" ? event.card : "");
"""

PYTHON = """
from typing import Any, assert_type

import ladri
from protocol import Action, Offer, State, all_actions, make_action


def written_for_1_0_0(state: State, kind: str, field: str) -> Action:
    offers: list[Offer] = [*state["offers"], Offer(kind=kind, options={field: [1]})]
    values: list[Any] = offers[0]["options"][field]
    picks = {name: each[0] for name, each in offers[0]["options"].items() if values}
    return make_action(offers[0], picks) if offers[0]["kind"] == kind else next(all_actions(offers))


def choose(state: ladri.State, cards: ladri.Catalogue) -> ladri.Action:
    for offer in ladri.known_offers(state["offers"]):
        if offer["kind"] == "tkae":  # type: ignore[comparison-overlap]
            continue
        if offer["kind"] == "rob":
            assert_type(offer["options"]["cubes"], list[list[ladri.Colour]])
            offer["options"]["card"]  # type: ignore[typeddict-item]
            return ladri.make_action(offer)
    return next(ladri.sample_games([state], cards)).suggest()


strategies: list[ladri.Strategy] = [choose, ladri.BuiltInBot("hard")]
assert_type(ladri.LocalGame().state(0), State)
ladri.LocalGaem  # type: ignore[attr-defined]
"""


def succeeds(folder, *command):
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def node_program(name):
    if not shutil.which("node") or not NODE_MODULES.is_dir():
        pytest.skip("needs Node, and `npm install --ignore-scripts` in tests/typescript")
    return shutil.which(name, path=NODE_MODULES / ".bin")


def documented(program):
    """The arguments that docs/types.md gives to a generator."""
    lines = "".join(blocks(page("types"), "sh")).replace("\\\n", "").splitlines()
    return next(line for line in lines if f"{program} " in line).partition(f"{program} ")[2].split()


@pytest.fixture
def folder(tmp_path):
    for name, text in documents().items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("source", ["published", "json-schema-to-typescript"])
def test_typescript_narrows_messages_events_and_offers_and_catches_typos(folder, source):
    if source != "published":
        (folder / "ladri.d.ts").unlink()
        succeeds(folder, node_program("json2ts"), *documented("json2ts"))
    (folder / "client.ts").write_text(TYPESCRIPT)
    (folder / "manual.ts").write_text(blocks(page("types"), "ts")[0])
    options = ["--strict", "--noEmit", "--lib", "es2022"]
    succeeds(folder, node_program("tsc"), *options, "client.ts", "manual.ts")


def test_mypy_catches_typos_in_offers_and_still_accepts_code_typed_against_1_0_0(tmp_path):
    (tmp_path / "typed.py").write_text(PYTHON)
    (tmp_path / "manual.py").write_text(blocks(page("types"), "python")[0])
    typed_examples = [ROOT / "examples" / "python" / name for name in ("bot.py", "search.py")]
    files = [*tmp_path.glob("*.py"), *typed_examples]
    succeeds(ROOT, sys.executable, "-m", "mypy", "--follow-imports=silent", *files)


def test_datamodel_code_generator_makes_one_colour_and_refuses_a_state_with_a_hole(folder):
    generator = [sys.executable, "-m", "datamodel_code_generator"]
    succeeds(folder, *generator, *documented("datamodel-codegen"))
    assert (folder / "models.py").read_text().count("yellow = ") == 1
    check = """
import json, sys
from models import ServerMessage
for message in json.load(sys.stdin):
    try:
        print(type(ServerMessage.model_validate(message).root).__name__)
    except ValueError:
        print("refused")
"""
    state = LocalGame(seed=1).decision()
    messages = [state, state | {"later": 1}, {k: v for k, v in state.items() if k != "view"}]
    command = [sys.executable, "-c", check]
    said = subprocess.check_output(command, cwd=folder, input=json.dumps(messages), text=True)
    assert said.split() == ["State", "State", "refused"]
