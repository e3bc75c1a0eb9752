"""What differs between two checks."""

from typing import NamedTuple

from grounding import Finding, Report


class Changes(NamedTuple):
    fixed: list[Finding]
    remaining: list[Finding]
    new: list[Finding]


def compare(before: Report, after: Report) -> Changes:
    """A finding that has only moved to another line remains."""
    had, has = ({(f.kind, f.text) for f in report.findings} for report in (before, after))
    return Changes(
        fixed=[f for f in before.findings if (f.kind, f.text) not in has],
        remaining=[f for f in after.findings if (f.kind, f.text) in had],
        new=[f for f in after.findings if (f.kind, f.text) not in had],
    )
