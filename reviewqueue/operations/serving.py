"""Runs the web server and a worker side by side, until either stops or it is told to."""

import ctypes
import os
import re
import signal
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

THREADS = 8
STOP_SECONDS = 20
PR_SET_PDEATHSIG = 1


def add_bind_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s"
    )


def listen(bind: str) -> socket.socket:
    """Bound at once, so that a busy port is a clear error and the address works when printed."""
    if not (address := re.fullmatch(r"\[?(.+?)\]?:([0-9]{1,5})", bind)):
        raise CommandError(f"--bind takes HOST:PORT, such as 127.0.0.1:8000, and got {bind}.")
    family = socket.AF_INET6 if ":" in address[1] else socket.AF_INET
    try:
        return socket.create_server((address[1], int(address[2])), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {bind}: {error}. Choose another with --bind."
        ) from error


def site_url(listener: socket.socket) -> str:
    if os.environ.get("SITE_URL"):
        return str(settings.SITE_URL)
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(listener: socket.socket, processes: int = 2, with_worker: bool = True) -> None:
    connections.close_all()
    web = [
        "gunicorn",
        "reviewqueue.wsgi",
        f"--bind=fd://{listener.fileno()}",
        "--no-control-socket",
    ]
    web += [f"--workers={processes}", f"--threads={THREADS}", "--graceful-timeout=10"]
    web += ["--log-level=warning"]
    environment = {
        "MALLOC_ARENA_MAX": "1",  # Or glibc keeps freed memory apart for each thread.
        **os.environ,
        "SITE_URL": site_url(listener),
        # A checkout is not installed, and may be run from another folder.
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }

    def start(command: list[str], *fds: int) -> subprocess.Popen[bytes]:
        module = [sys.executable, "-m", *command]
        return subprocess.Popen(module, env=environment, pass_fds=fds, preexec_fn=_end_with_parent)

    children = []
    # A shell's background job starts with SIGINT ignored, but the children stop for it.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.default_int_handler)
    try:
        children.append(start(web, listener.fileno()))
        listener.close()
        if with_worker:
            children.append(start(["reviewqueue", "worker"]))
        while all(child.poll() is None for child in children):
            time.sleep(0.2)
        raise CommandError("The web server or the worker has stopped. Its error is above.")
    except KeyboardInterrupt:
        pass
    finally:
        _stop(children)


def _end_with_parent() -> None:
    """After a SIGKILL, an orphaned web server would hold the port against the next start."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            child.wait(STOP_SECONDS)
        child.kill()
