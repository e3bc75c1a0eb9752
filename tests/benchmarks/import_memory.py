"""The peak memory of `importrecords` on CSV, into PostgreSQL"""

import time

from tests.benchmarks.measure import report
from tests.support.installation import Installation

PROFILE = """
base_url = "https://desk.example.com"
[records.incident]
key = "number"
title = "subject"
prefixes = ["INC"]
number_column = "number"
"""
# The process reads its own peak, because a child's rusage starts from its parent's size.
IMPORT = """
from django.core.management import call_command
call_command("importrecords", "incident", "export.csv")
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def run(postgres, folder):
    settings = {"DATABASE_URL": postgres.create_database("imports"), "SECRET_KEY": "for-benchmarks"}
    app = Installation(folder / "imports", GROUNDING_PROFILE="profile.toml", **settings)
    (app.folder / "profile.toml").write_text(PROFILE)
    app.set_up()
    peaks = {}
    for count in (100_000, 1_000_000):
        with (app.folder / "export.csv").open("w") as export:
            export.write("Number,Subject,Notes\n")
            export.writelines(f"INC{n:07},Printer {n} is offline,None\n" for n in range(count))
        started = time.monotonic()
        outcome, kilobytes = app.python(IMPORT).splitlines()
        peaks[count] = int(kilobytes) * 1024 / 1e6
        print(f"  {outcome} ({time.monotonic() - started:.0f} s)")
    many, few = peaks[1_000_000], peaks[100_000]
    figure = f"{many / few:.2f}x ({many:.0f} / {few:.0f} MB)"
    report("1,000,000 rows, over 100,000", figure, many <= 1.2 * few, "at most 1.2x")
