"""`make bench`, or `python -m tests.benchmarks NAME...`. It exits 1 if a target is missed."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

import django

from tests.benchmarks import measure
from tests.support.postgres import ScratchPostgres

NAMES = (
    "natural",
    "recall",
    "check",
    "worst",
    "start_up",
    "pages",
    "storage",
    "records_page",
    "web_memory",
    "import_memory",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark is called {unknown.pop()}. There are: {', '.join(NAMES)}.")
with ScratchPostgres() as postgres, tempfile.TemporaryDirectory() as folder:
    os.environ["TEST_DATABASE_URL"] = postgres.create_database("app")
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "LOG_LEVEL": "WARNING"}
    django.setup()
    for name in sys.argv[1:] or NAMES:
        benchmark = importlib.import_module(f"tests.benchmarks.{name}")
        print(f"\n{benchmark.__doc__}", flush=True)
        benchmark.run(postgres, Path(folder))
sys.exit(f"\nMissed: {'; '.join(measure.missed)}" if measure.missed else 0)
