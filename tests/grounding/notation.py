"""The short forms in which these tests write findings, and the tables that they share."""

COVERAGE = """\
| Time | Covering | Note |
|---|---|---|
| 8:00 AM – 10:00 AM | Dana | |
| 10:00 AM – 12:30 PM | Marcus | |
| 1:00 PM – 5:00 PM | Dana | |
"""
STATISTICS = """\
| Metric | Yesterday | Average |
|---|---|---|
| Calls presented | 41 | 38 |
| Calls taken | 36 | 35 |
| Calls missed | 3 | 2 |
| Avg wait | 0:42 | 0:51 |
"""


def labels(report):
    return " ".join(
        f"{finding.kind}@{','.join(map(str, finding.lines))}".removesuffix("@")
        for finding in report.findings
    )


def without_line(text, number):
    return "".join(line for n, line in enumerate(text.splitlines(True), 1) if n != number)
