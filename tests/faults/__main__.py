"""Puts real processes through faults, and exits with 1 if a promise is broken."""

import argparse
import shutil
import signal
import sys
import tempfile
from functools import partial

from tests.faults import generating, reviewing
from tests.faults.report import say
from tests.support.installation import Installation

SCENARIOS = {
    "sqlite": partial(reviewing.run, on_postgres=False),
    "postgres": partial(reviewing.run, on_postgres=True),
    "generation": generating.run,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--only", choices=SCENARIOS)
    only, is_broken = parser.parse_args().only, False
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are ended.
    for name in [only] if only else SCENARIOS:
        folder = tempfile.mkdtemp(prefix=f"reviewqueue-faults-{name}-")
        say(f"== {name}, with its log in {folder} until it has passed")
        with Installation(folder) as app:
            breaches = SCENARIOS[name](app)
        for promise, found in breaches.items():
            say(f"BROKEN: {promise}: {len(found)}, as {found[:5]}" if found else f"held: {promise}")
        if any(breaches.values()):
            is_broken = True
        else:
            shutil.rmtree(folder)
    sys.exit(is_broken)


main()
