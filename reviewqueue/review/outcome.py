from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from grounding import MISSTATEMENTS, Finding, LimitExceeded, Report, by_cause, shortened
from reviewqueue.briefings.actions.errors import Refused, Repeated
from reviewqueue.briefings.changes import compare
from reviewqueue.briefings.models import Briefing, Check, Decision, Status

MAX_NAMED = 5


def tell_what_changed(
    request: HttpRequest,
    lead: str,
    before: Check | None,
    briefing: Briefing,
    ends_draft: bool = False,
) -> None:
    """What was fixed, what remains and what is new."""
    tags = str(briefing.pk) if ends_draft else ""
    if briefing.latest_check is None or briefing.status == Status.UNCHECKED:
        messages.warning(request, f"{lead} It is unchecked. {briefing.summary}", tags)
        return
    report = briefing.latest_check.report
    changes = compare(before.report if before else Report(), report)
    lines = [f"{lead} It is {briefing.status}{'' if briefing.summary else ', with no findings'}."]
    for label, findings in zip(("Fixed", "Remains", "New"), changes, strict=True):
        if findings:
            lines.append(f"{label}: {_listed(findings, still_stand=label != 'Fixed')}")
    if report.omitted:
        lines.append(f"{report.omission}.")
    level = messages.SUCCESS if briefing.status == Status.READY else messages.WARNING
    messages.add_message(request, level, "\n".join(lines), tags)


def _listed(findings: list[Finding], still_stand: bool) -> str:
    """Each cause once, and what blocks first."""
    causes = [[findings[position] for position in group] for group in by_cause(findings)]
    names = [
        _name(cause) + " (blocks)" * (still_stand and cause[0].fatal)
        for cause in causes[:MAX_NAMED]
    ]
    if rest := causes[MAX_NAMED:]:
        blocking = sum(cause[0].fatal for cause in rest) if still_stand else 0
        names.append(f"and {len(rest)} more" + f" ({blocking} blocking)" * bool(blocking))
    return "; ".join(names)


def _name(cause: list[Finding]) -> str:
    lead = cause[0]
    if len(cause) > 1 and lead.cause and lead.cause.label:
        return f"{len(cause)} {lead.kind.plural}"
    name = shortened(lead.topic or lead.text, 60)
    return (
        f"{lead.kind.label} “{name}”" if lead.kind in MISSTATEMENTS else f"{lead.kind.label} {name}"
    )


def tell_if_cancelled(request: HttpRequest, decision: Decision | None) -> None:
    """`decision` is the one that stood before a change."""
    if decision:
        what = "approval" if decision.outcome == Status.APPROVED else "rejection"
        messages.warning(
            request,
            f"That cancelled the {what} by {decision.decided_by_name}. "
            "The briefing needs a new decision.",
        )


@contextmanager
def told_if_refused(request: HttpRequest, lead: str) -> Iterator[None]:
    try:
        yield
    except Repeated as done:
        messages.info(request, str(done))
    except (Refused, LimitExceeded) as reason:
        messages.error(request, f"{lead} {reason}")
