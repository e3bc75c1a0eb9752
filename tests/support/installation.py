"""The app as an operator runs it: real processes, in a folder of their own."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx2
import psycopg

from tests.support.crm import ROOT
from tests.support.servers import free_port
from tests.support.waiting import wait_for

PASSWORD = "a long password"
CAST = f"""
from django.contrib.auth.models import Group
from reviewqueue.accounts.models import Role, Token, User
for name, role in ("manager", Role.MANAGER), ("editor", Role.EDITOR), ("admin", Role.ADMIN):
    User.objects.create_user(name, password="{PASSWORD}").groups.add(Group.objects.get(name=role))
print(Token(name="generator").issue())
"""


def children_of(pid):
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                children.append(int(stat.parent.name))
    return sorted(children)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def kill_group(process):
    """SIGKILL for a process that `start` made, and for all that it made in turn."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def health(url):
    try:
        return httpx2.get(f"{url}/healthz", timeout=30).json()
    except httpx2.TransportError:
        return {}


class Installation:
    def __init__(self, folder, **settings):
        self.folder, self.processes = Path(folder), []
        self.folder.mkdir(exist_ok=True)
        # Nothing else is inherited, so that no real setting reaches these processes.
        self.settings = {"PATH": os.environ["PATH"], "PYTHONUTF8": "1"} | settings

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            if process.returncode is None:
                kill_group(process)

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    def run(self, *arguments, check=True):
        result = subprocess.run(**self._command(arguments), capture_output=True, text=True)
        assert not (check and result.returncode), result.stderr
        return result

    def python(self, code):
        return self.run("shell", "--no-imports", "--command", code).stdout.strip()

    def set_up(self, code=""):
        """A migrated database with a manager, an editor and an admin. Returns a token."""
        migrate = "from django.core.management import call_command as c; c('migrate', verbosity=0)"
        return self.python(f"{migrate}\n{CAST}\n{code}")

    def start(self, *arguments):
        with (self.folder / "log").open("a") as log:
            options = {"stdout": log, "stderr": log, "start_new_session": True}
            self.processes.append(subprocess.Popen(**self._command(arguments), **options))
        return self.processes[-1]

    def serve(self, *arguments, port=None):
        """The process and its address, once it answers."""
        bind = f"127.0.0.1:{port or free_port()}"
        process = self.start(*arguments, "--bind", bind)
        wait_for(lambda: process.poll() is not None or health(f"http://{bind}"), 300)
        assert process.poll() is None, self.log
        return process, f"http://{bind}"

    def query(self, sql, file=None):
        """Straight from the database, so that the app does not vouch for itself."""
        if not file and (url := self.settings.get("DATABASE_URL")):
            connection = psycopg.connect(url, autocommit=True)
        else:
            connection = sqlite3.connect(self.folder / (file or "data/reviewqueue.sqlite3"), 30)
        with closing(connection):
            return connection.execute(sql).fetchall()

    def _command(self, arguments):
        return {
            "args": [sys.executable, ROOT / "manage.py", *arguments],
            "cwd": self.folder,
            "env": {name: str(value) for name, value in self.settings.items()},
        }


class Visitor(httpx2.Client):
    """A person who uses the pages over HTTP."""

    def __init__(self, url, **options):
        super().__init__(base_url=url, timeout=60, **options)

    def log_in(self, username, password=PASSWORD):
        self.get("/login/")
        assert self.send_form("/login/", username=username, password=password).status_code == 302

    def send_form(self, path, **fields):
        return self.post(path, data=fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"]})
