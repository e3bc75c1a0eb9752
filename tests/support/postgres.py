"""A scratch PostgreSQL server on loopback, which its user may stop, crash and freeze."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg

from tests.support.installation import children_of
from tests.support.servers import free_port

# PostgreSQL refuses to run as root.
AS_OWNER = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}


def program(name):
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    if not (path := newest or shutil.which(name)):
        raise SystemExit(f"This needs PostgreSQL's server, and {name} is not installed.")
    return str(path)


class ScratchPostgres:
    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="reviewqueue-postgres-")), free_port()
        self.frozen = []
        if AS_OWNER:
            shutil.chown(self.folder, **AS_OWNER)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *exception):
        self.thaw()
        if (self.folder / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def create_database(self, name):
        server = f"postgresql://postgres@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "-l", "log", "-w", "-o", options, "start")

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash: the next start recovers from the log."""
        self._run("pg_ctl", "-m", mode, "-w", "stop")

    def freeze(self):
        """Connections stay open, and nothing answers on them."""
        server = int((self.folder / "postmaster.pid").read_text().split()[0])
        os.kill(server, signal.SIGSTOP)
        self.frozen = [server, *children_of(server)]
        self._signal_frozen(signal.SIGSTOP)

    def thaw(self):
        self._signal_frozen(signal.SIGCONT)
        self.frozen = []

    def _signal_frozen(self, number):
        for pid in self.frozen:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def _run(self, name, *arguments):
        command = [program(name), "-D", self.folder, *arguments]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **AS_OWNER)
