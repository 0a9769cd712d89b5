import asyncio
import re
import subprocess
import sys
from typing import get_args

import ladri
from client_cli.link import Reason
from tests.docs.pages import blocks, page, rows, section

LIBRARY = page("library")


async def test_the_example_plays_a_game(server):
    code = blocks(LIBRARY, "python")[0]
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", code, f"localhost:{server.port}", stdout=subprocess.PIPE
    )
    output, _ = await process.communicate()
    assert (process.returncode, output[:13]) == (0, b"The scores: [")


def test_the_page_lists_just_the_names_that_are_exported():
    cells = "".join(re.findall(r"^\|([^|]*)", LIBRARY.split("\n## ")[0], re.MULTILINE))
    assert sorted(re.findall(r"`(\w+)", cells)) == sorted(ladri.__all__)


def test_the_page_lists_every_reason_for_a_failure():
    assert tuple(rows(section(LIBRARY, "When it fails"))) == get_args(Reason)
