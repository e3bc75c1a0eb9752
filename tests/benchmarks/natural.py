"""Natural briefings of a fictional pool service firm, with one model-labelled fault at a time"""

import json
import tomllib
from collections import Counter

from grounding import SqlRecords, load_profile
from grounding.check import examine
from grounding.evidence.support import unsupported
from tests.benchmarks.measure import report
from tests.support.crm import DATA, Crm

FOLDER = DATA / "natural"
EVENT = "invented_event"
"""It has nothing to compare, so it is scored by the marks, and left out of the total."""


def true_briefings():
    for path in sorted(FOLDER.glob("briefings/*.md")):
        given = FOLDER / "inputs" / f"{path.stem.rpartition('-')[0]}.json"
        yield path.stem, json.loads(given.read_text("utf-8")) | {"content": path.read_text("utf-8")}


def run(postgres, folder):
    crm = Crm(f"sqlite:///{folder}/natural.sqlite3")
    crm.execute((FOLDER / "crm.sql").read_text("utf-8"))
    profile, records = load_profile(FOLDER / "profile.toml"), SqlRecords(crm.url)

    def read(briefing):
        """Its findings and its marks, each with a line, and how many sentences it has."""
        done = examine(profile=profile, records=records, **briefing)
        statements = done.briefing.statements
        found = {(line, f.kind, f.text) for f in done.report.findings for line in f.lines}
        sentences = {clause.sentence.span for clause in unsupported(statements)}
        marks = {(done.document.line_at(span.start), done.document[span]) for span in sentences}
        return found, marks, len(statements.sentences)

    true = dict(true_briefings())
    before = {name: read(briefing) for name, briefing in true.items()}
    faults = tomllib.loads((FOLDER / "faults.toml").read_text("utf-8"))["fault"]
    caught, total = Counter(), Counter(fault["kind"] for fault in faults)
    for fault in faults:
        name, content = fault["briefing"], true[fault["briefing"]]["content"]
        line = content.partition(fault["true"])[0].count("\n") + 1
        found, marks, _ = read(
            true[name] | {"content": content.replace(fault["true"], fault["false"])}
        )
        new = marks - before[name][1] if fault["kind"] == EVENT else found - before[name][0]
        caught[fault["kind"]] += any(each[0] == line for each in new)
    for kind in sorted(total.keys() - {EVENT}):
        report(f"  {kind}", f"{caught[kind]} of {total[kind]}", True, "")
    hits, planted = caught.total() - caught[EVENT], total.total() - total[EVENT]
    figure = f"{hits / planted:.0%}, {hits} of {planted}"
    report("Faults flagged on their own line", figure, hits >= 0.75 * planted, "at least 75%")
    alarms = sum(len(found) for found, _, _ in before.values())
    report("Findings on true briefings", f"{alarms} on {len(true)}", alarms <= 2, "at most 2")
    is_met = caught[EVENT] * 3 >= total[EVENT] * 2
    report(
        "Invented events marked", f"{caught[EVENT]} of {total[EVENT]}", is_met, "at least 2 in 3"
    )
    marked = sum(len(marks) for _, marks, _ in before.values())
    sentences = sum(count for _, _, count in before.values())
    report(
        "True sentences marked",
        f"{marked} of {sentences}",
        marked * 20 < sentences,
        "under 1 in 20",
    )
