"""Run one scene, and say what came of it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ladri.conformance.harness import ClientFailed, Harness
from ladri.conformance.proxy import TranscriptLine
from ladri.conformance.scenes import SCENES
from ladri.processes.client_process import escaped

_LAST_FRAMES, _LAST_OUTPUT, _WIDTH = 10, 12, 400
_ARROWS = {"client": "client >", "server": "server <", "note": "        "}


@dataclass(frozen=True)
class Verdict:
    scene: str
    failure: str | None
    transcript: list[TranscriptLine]
    output: list[str]

    def lines(self, verbose: bool) -> Iterator[str]:
        """The verdict; and after a failure, or if `verbose`, the frames and the client's output."""
        yield f"{'FAIL' if self.failure else 'pass'}  {self.scene:<16} {SCENES[self.scene].__doc__}"
        if self.failure:
            yield f"      Why: {escaped(self.failure)}."
        if not self.failure and not verbose:
            return
        if self.transcript:
            yield "      The frames:" if verbose else "      The last frames:"
        for item in self.transcript if verbose else self.transcript[-_LAST_FRAMES:]:
            text = _show(item, verbose)
            cut = text if verbose or len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
            yield f"        {_ARROWS[item.source]} {escaped(cut)}"
        if self.output:
            yield "      The last that it printed:"
        for line in self.output if verbose else self.output[-_LAST_OUTPUT:]:
            yield f"        {escaped(line)}"


async def run_scene(scene: str, command: Sequence[str], patience: float) -> Verdict:
    """Raises CannotRun if the command does not start."""
    harness, failure = Harness(command, patience), None
    try:
        await SCENES[scene](harness)
    except ClientFailed as problem:
        failure = str(problem)
    finally:
        transcript, output = harness.proxy.transcript.copy(), harness.output()
        await harness.end()
    return Verdict(scene, failure, transcript, output)


def _show(item: TranscriptLine, whole: bool) -> str:
    content = item.content
    if item.source == "note":
        return f"({content})"
    if isinstance(content, dict) and item.source == "server" and not whole:
        content = {key: _abridged(key, value) for key, value in content.items()}
        # A long line is cut, so the events, which can be many, go last.
        if "events" in content:
            content["events"] = content.pop("events")
    try:
        return json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=repr)
    except (TypeError, RecursionError):  # msgpack allows keys and depths that JSON does not
        return "(a frame that cannot be shown as JSON)"


def _abridged(key: str, value: object) -> object:
    if key == "view" and isinstance(value, dict):
        return {name: value[name] for name in ("phase", "turn", "to_act")} | {"...": "..."}
    return "..." if key in ("cards", "limits", "features", "players") else value
