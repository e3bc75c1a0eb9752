"""What a check returns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from grounding.kinds import FABRICATIONS, Kind


class Verdict(StrEnum):
    CLEAN = "clean"
    DEGRADED = "degraded"
    BLOCKED = "blocked"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    fatal: bool
    text: str
    lines: tuple[int, ...]
    message: str

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"kind": self.kind.value, "lines": list(self.lines)}


@dataclass(frozen=True)
class References:
    """Counts of distinct citations."""

    found: int = 0
    missing: int = 0
    not_checked: int = 0


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...] = ()
    references: References = References()
    skipped: tuple[str, ...] = ()
    """Checks that lacked their input: `rows`, `live_work`, `complete_input`."""
    reason: str = ""
    """Why the records could not be read, when they could not."""

    @property
    def verdict(self) -> Verdict:
        if self.reason:
            return Verdict.UNCHECKED
        if any(finding.fatal for finding in self.findings):
            return Verdict.BLOCKED
        return Verdict.DEGRADED if self.findings else Verdict.CLEAN

    def as_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "findings": [finding.as_dict() for finding in self.findings],
            "references": asdict(self.references),
            "skipped": list(self.skipped),
        } | ({"reason": self.reason} if self.reason else {})


def summarize(findings: Iterable[Finding]) -> str:
    """What is wrong, in words: "2 fabricated references · 1 dropped row"."""
    counts = Counter(
        ("fabricated reference", "fabricated references")
        if finding.kind in FABRICATIONS
        else (finding.kind.label, finding.kind.plural)
        for finding in sorted(findings, key=lambda finding: not finding.fatal)
    )
    return " · ".join(f"{n} {one if n == 1 else many}" for (one, many), n in counts.items())
