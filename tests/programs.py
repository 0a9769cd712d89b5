"""PostgreSQL, PgBouncer and nginx, started by the tests that need them."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import pytest

_FIRST_PORT = 10_000 + os.getpid() % 200 * 100
_USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL and PgBouncer refuse to run as root
_PORTS = cycle(range(_FIRST_PORT, _FIRST_PORT + 100))


def free_port():
    """One that stays free while its server is down.

    Each test process has a block of its own, below the ports that the system hands out.
    """
    while _listens(port := next(_PORTS)):
        pass
    return port


class Postgres:
    """A cluster of its own in a temporary folder, on loopback. A certificate is trustme's."""

    def __init__(self, certificate=None):
        found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
        if not any(found):
            pytest.skip("PostgreSQL is not installed")
        self._bin = Path(next(filter(None, found))).resolve().parent
        self._folder = tempfile.mkdtemp(prefix="ladri-postgres-")
        self._databases = 0
        self._certificate = certificate
        self.port = free_port()

    def __enter__(self):
        if _USER:
            shutil.chown(self._folder, _USER)
        self._run("initdb", "-D", "data", "-U", "ladri", "-A", "trust", "-E", "UTF8", "--no-sync")
        if self._certificate:
            pem = Path(self._folder, "data", "tls.pem")
            pem.touch(0o600)
            self._certificate.private_key_and_cert_chain_pem.write_to_path(pem)
            os.chown(pem, pem.parent.stat().st_uid, -1)
            with pem.with_name("postgresql.conf").open("a") as settings:
                settings.write("ssl = on\nssl_cert_file = 'tls.pem'\nssl_key_file = 'tls.pem'\n")
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        # Only the program is ever crashed, not the machine, so nothing need reach the disk.
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off -c checkpoint_flush_after=0"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate")

    def new_database(self):
        """The last three are kept: files are slow to delete once they have reached the disk."""
        self._databases += 1
        name = f"test{self._databases}"
        server = ("-h", "127.0.0.1", "-p", str(self.port), "-U", "ladri")
        if self._databases > 3:
            self._run("dropdb", *server, "--force", f"test{self._databases - 3}")
        self._run("createdb", *server, name)
        return f"postgresql://ladri@127.0.0.1:{self.port}/{name}"

    def dump(self, url):
        """Plain SQL, with no comment and no command of psql's own."""
        command = [self._bin / "pg_dump", "--no-owner", "--rows-per-insert=1000", url]
        lines = subprocess.check_output(command, text=True).splitlines(keepends=True)
        return "".join(line for line in lines if not line.startswith(("--", "\\", "\n")))

    def _run(self, program, *arguments):
        subprocess.run(
            [self._bin / program, *arguments],
            cwd=self._folder,
            user=_USER,
            env={"LC_ALL": "C", "PATH": os.environ["PATH"]},
            stdout=subprocess.DEVNULL,
            check=True,
        )


@contextmanager
def nginx(folder, port, http):
    """Run nginx with this text as its `http` block, until it listens on the port."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    config = folder / "nginx.conf"
    config.write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{http}\n}}"
    )
    with _serving([installed("nginx"), "-e", "stderr", "-p", folder, "-c", config], port):
        yield


@contextmanager
def pgbouncer(postgres):
    """Run PgBouncer in session mode, before all of this cluster's databases. Gives its port."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="ladri-pgbouncer-") as folder:
        Path(folder).chmod(0o755)
        config = Path(folder, "pgbouncer.ini")
        config.write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=ladri\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = session\n"
        )
        config.chmod(0o644)
        with _serving([installed("pgbouncer"), config], port, user=_USER):
            yield port


def installed(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or pytest.skip(f"{name} is not installed")


@contextmanager
def _serving(command, port, **popen):
    with subprocess.Popen(command, **popen) as process:
        try:
            while not _listens(port):
                assert process.poll() is None
                time.sleep(0.01)
            yield
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def documented(page, language, changes):
    """The first block in this language on a page of the docs, with its ports and paths changed."""
    text = (Path(__file__).parent.parent / "docs" / page).read_text()
    block = text.partition(f"```{language}")[2].partition("```")[0]
    assert all(old in block for old in changes)
    return re.sub("|".join(map(re.escape, changes)), lambda old: str(changes[old[0]]), block)
