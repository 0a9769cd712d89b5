"""The unit in docs/operating.md."""

import subprocess
import sys
from configparser import ConfigParser

from tests.processes import LADRI
from tests.programs import documented, free_port, installed

UNIT = documented("operating.md", "ini", {"/opt/ladri/bin/ladri": sys.executable})


def test_systemd_finds_nothing_wrong_with_it(tmp_path):
    (tmp_path / "ladri.service").write_text(UNIT)
    command = [installed("systemd-analyze"), "verify", tmp_path / "ladri.service"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, "ladri.service" in ran.stderr) == (0, False), ran.stderr


def test_a_server_whose_database_is_not_up_says_so_and_is_started_again_without_limit():
    db = f"postgresql://ladri@127.0.0.1:{free_port()}/ladri"
    command = [*LADRI, "serve", "--host", "127.0.0.1", "--port", "0", "--db", db]
    ran = subprocess.run(command, capture_output=True, text=True)
    (line,) = ran.stderr.splitlines()
    assert (ran.returncode, "cannot use the PostgreSQL database" in line) == (1, True)
    unit = ConfigParser(strict=False)
    unit.read_string(UNIT)
    assert (unit["Service"]["Restart"], unit["Unit"]["StartLimitIntervalSec"]) == ("always", "0")
