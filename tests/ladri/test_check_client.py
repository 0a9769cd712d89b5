import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

from ladri.conformance.scenes import SCENES, USUAL
from ladri.conformance.verdict import run_scene
from tests.docs.pages import page, rows, section
from tests.processes import LADRI

FLAWED = [sys.executable, str(Path(__file__).with_name("flawed_client.py")), "{invite}"]
WHY = {
    "game": "it exited with status 3 after the result",
    "rekey": "it did not rekey",
    "house-rules": "it exited with status 1",
    "resignation": "it exited with status 4 after the result",
    "dropped-link": "it exited with status 1, when it was to reconnect",
    "lost-joined": "the server refused it with table_full",
    "lost-move": "it exited with status 1",
    "lost-answer": "it exited with status 1",
    "restart": "it exited with status 1",
    "retry": "it sent its move again without waiting",
    "replaced": "it took its seat back",
    "unknown-field": "it exited with status 1",
    "unknown-event": "it exited with status 1",
    "unknown-message": "it exited with status 1",
}


def check_client(*words):
    return subprocess.run([*LADRI, "check-client", *words], capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize("scene", SCENES)
async def test_a_scene_passes_a_client_that_has_every_flaw_but_its_own(scene):
    verdict = await run_scene(scene, [*FLAWED, *SCENES.keys() - {scene}], patience=20)
    assert verdict.failure is None, "\n".join(verdict.lines(verbose=False))


@pytest.mark.slow
@pytest.mark.parametrize("scene", USUAL)
async def test_a_scene_fails_a_client_that_has_only_its_flaw(scene):
    verdict = await run_scene(scene, [*FLAWED, scene], patience=1.5 if scene == "rekey" else 20)
    assert verdict.failure.startswith(WHY[scene])


def test_a_failure_is_explained_by_its_frames_and_sets_the_exit_status():
    run = check_client("--scene", "Game", "--", *FLAWED, "illegal")
    assert run.returncode == 1
    assert "FAIL  game" in run.stdout
    assert "Why: the server refused it with illegal_action" in run.stdout
    assert '"offers":[{"kind":"take"' in run.stdout
    assert '"action":{"kind":"pass"}}' in run.stdout
    assert "0 of 1 scenes passed." in run.stdout


async def test_what_a_client_prints_is_shown_as_text():
    verdict = await run_scene("game", [sys.executable, "-c", r"print('\x1b[2Jboom')"], patience=20)
    assert verdict.failure == "it exited with status 0, when it was to join the table"
    assert list(verdict.lines(verbose=False))[-1].strip() == r"\x1b[2Jboom"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_console_that_is_not_unicode_shows_what_it_can_of_the_clients_output(encoding):
    client = f"import sys; sys.stdout.buffer.write({'perché'.encode(encoding) + '王'.encode()})"
    run = subprocess.run(
        [*LADRI, "check-client", "--", sys.executable, "-c", client],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert b"Traceback" not in run.stderr
    assert (b"perch\xe9?" if encoding == "utf-8" else rb"perch\xe9?") in run.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--scene", "gam", "--", "bot"], "there is no scene 'gam'. There are: game, rekey"),
        (["--", "no-such-node bot.js"], "give each word separately"),
    ],
)
def test_a_mistake_in_the_command_line_is_named(words, message):
    run = check_client(*words)
    assert run.returncode == 2
    assert message in run.stderr


if os.name == "posix":

    def test_ending_the_check_ends_the_client_and_its_children(tmp_path):
        # The FIFO opens when the client's child has started, and reads as empty once it is dead.
        os.mkfifo(fifo := tmp_path / "alive")
        client = ["sh", "-c", f"sleep 100 > '{fifo}' & wait"]
        with (
            subprocess.Popen([*LADRI, "check-client", *client], stderr=subprocess.PIPE) as check,
            fifo.open() as alive,
        ):
            check.terminate()
            assert b"Traceback" not in check.stderr.read()
            assert select.select([alive], [], [], 20)[0]


def test_the_manual_lists_every_scene():
    assert list(rows(section(page("check-client"), "The scenes"))) == list(SCENES)
