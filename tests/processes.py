"""Real `ladri` processes."""

import signal
import subprocess
import sys
import tempfile

from tests.programs import free_port

LADRI = [sys.executable, "-m", "ladri"]


class ServerProcess:
    """`ladri serve` on loopback. Started again, it has the same port."""

    def __init__(self, db, *flags, **popen):
        self.port = free_port()
        self.process = None
        self._command = [*LADRI, "serve", "--host", "127.0.0.1", "--bot-delay", "0"]
        self._command += ["--db", str(db), *map(str, flags)]
        self._popen = popen
        self._stderr = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        self.process = subprocess.Popen(
            [*self._command, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            text=True,
            **self._popen,
        )
        line = self.process.stdout.readline()
        assert line.startswith("Listening on "), self.log
        self.url = line.split()[-1]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        self.process.communicate(timeout=30)
        return self.process.returncode

    @property
    def log(self):
        self._stderr.seek(0)
        return self._stderr.read()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        if self.process.returncode is None:
            self.kill()
        self._stderr.close()
