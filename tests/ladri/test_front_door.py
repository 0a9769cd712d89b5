import os
import subprocess
import sys

import pytest

import client_cli
import ladri
import protocol
from ladri.installed_names import PACKAGES
from tests.processes import LADRI


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_it_gives_every_name_of_the_other_packages_and_its_own():
    for package in (client_cli, protocol):
        assert set(package.__all__) < set(ladri.__all__)
        assert all(getattr(ladri, name) is getattr(package, name) for name in package.__all__)
    assert all(hasattr(ladri, name) for name in dir(ladri))
    assert not hasattr(ladri, "RecordedGame")


def test_importing_it_loads_nothing_heavy():
    run = python("import sys, ladri; print({'pydantic', 'websockets'} & sys.modules.keys())")
    assert run.stdout == "set()\n"


@pytest.mark.parametrize("package", PACKAGES)
def test_a_users_module_of_the_same_name_gets_a_plain_message_and_is_not_run(tmp_path, package):
    (mine := tmp_path / f"{package}.py").write_text("print('mine ran')")
    message = f"ladri needs its own package `{package}`, but Python finds {mine}."
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    command = subprocess.run(
        [*LADRI, "rules"], capture_output=True, text=True, cwd=tmp_path, env=env
    )
    assert command.stderr.startswith(f"Error: {message}")
    library = python("import ladri; ladri.LocalGame", cwd=tmp_path)
    assert message in library.stderr.splitlines()[-1]
    assert command.stdout == library.stdout == ""


def test_a_program_that_only_connects_may_have_a_server_module_of_its_own(tmp_path):
    (tmp_path / "server.py").touch()
    assert python("from ladri import Connection, make_action", cwd=tmp_path).stderr == ""
