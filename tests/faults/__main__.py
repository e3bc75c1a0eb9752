"""Puts real processes through faults, and exits with 1 if a promise is broken."""

import argparse
import shutil
import signal
import sys
import tempfile
import traceback
from functools import partial

from tests.faults import (
    full_disk,
    generating,
    hung_source,
    morning,
    neighbours,
    reviewing,
    slow_model,
)
from tests.faults.report import Skipped, say
from tests.support.installation import Installation

SCENARIOS = {
    "sqlite": (24, partial(reviewing.run, on_postgres=False)),
    "postgres": (24, partial(reviewing.run, on_postgres=True)),
    "generation": (200, generating.run),
    "receiver": (100, partial(neighbours.run, hangs="receiver")),
    "mail": (100, partial(neighbours.run, hangs="mail")),
    "chats": (100, partial(neighbours.run, hangs="chats")),
    "model": (64, slow_model.run),
    "crm": (32, partial(hung_source.run, hangs="database")),
    "source": (32, partial(hung_source.run, hangs="web service")),
    "disk": (20, full_disk.run),
    "morning": (2000, morning.run),
}
"""Each has its usual size, in briefings for each of its stages."""


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--only", choices=SCENARIOS, nargs="+", default=SCENARIOS)
    parser.add_argument("--size", type=int, help="briefings for each stage")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are ended.
    broken = [name for name in options.only if not holds(name, options.size)]
    sys.exit(f"Broken: {', '.join(broken)}" if broken else 0)


def holds(name, size):
    usual_size, run = SCENARIOS[name]
    folder = tempfile.mkdtemp(prefix=f"reviewqueue-faults-{name}-")
    say(f"== {name}, with its log in {folder} until it has passed")
    try:
        with Installation(folder) as app:
            breaches = run(app, size or usual_size)
    except Skipped as reason:
        say(f"SKIPPED: {reason}")
        breaches = {}
    except Exception:
        traceback.print_exc()
        return False
    for promise, found in breaches.items():
        say(f"BROKEN: {promise}: {len(found)}, as {found[:5]}" if found else f"held: {promise}")
    if any(breaches.values()):
        return False
    shutil.rmtree(folder)
    return True


main()
