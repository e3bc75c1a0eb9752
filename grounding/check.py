"""The check from end to end: render, find citations, look them up, apply the rules, report."""

import datetime
import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from grounding.citations.citation import find_citations
from grounding.citations.foreign_ids import ForeignId, find_foreign_ids
from grounding.citations.resolver import Resolver
from grounding.errors import RecordsUnavailable
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.given import Given
from grounding.evidence.pairing import pair_rows
from grounding.evidence.passages import Passages
from grounding.kinds import FABRICATIONS, Kind
from grounding.limits import MAX_FINDINGS, clean_text, enforce_content_limits, enforce_input_limit
from grounding.markup.document import Document, Span
from grounding.markup.render import render
from grounding.profile import Profile
from grounding.records.source import Records
from grounding.report import Cause, Finding, References, Report
from grounding.rules import apply_rules
from grounding.rules.causes import find_causes
from grounding.rules.fault import Fault
from grounding.rules.references import is_newer_than_export

MAX_REPS_AHEAD = 5
_PLAIN_ID = re.compile("[0-9]{1,18}")


@dataclass(frozen=True)
class Examination:
    """A report, with what is needed to highlight and repair its findings."""

    report: Report
    document: Document
    briefing: ResolvedBriefing | None = None
    """None when the records could not be read."""
    faults: list[list[Fault]] = field(default_factory=list)
    """The occurrences of each finding."""
    unlisted: list[list[Fault]] = field(default_factory=list)
    """Likewise, past the report's cap."""
    agreed: list[Span] = field(default_factory=list)
    """The stated facts that were compared with their evidence, and agree."""


def check(
    content: str,
    profile: Profile,
    records: Records,
    prompt: str | None = None,
    sources: Sequence[str] | None = None,
    rep_ids: Iterable[str | int] = (),
    date: datetime.date | str | None = None,
) -> Report:
    """Check a briefing against the records. Raises `LimitExceeded` for oversized input.

    Passing `sources`, even empty, states that prompt and sources are the model's complete input.
    `date` is the briefing's day, which gives "Friday" and "yesterday" a meaning.
    """
    return examine(content, profile, records, prompt, sources, rep_ids, date=date).report


def examine(
    content: str,
    profile: Profile,
    records: Records,
    prompt: str | None = None,
    sources: Sequence[str] | None = None,
    rep_ids: Iterable[str | int] = (),
    struck_rows: Sequence[str] = (),
    date: datetime.date | str | None = None,
) -> Examination:
    if isinstance(sources, str) or isinstance(rep_ids, str):
        raise TypeError("sources and rep_ids are lists, not single texts.")
    enforce_input_limit(prompt, sources)
    document, day = read(content), _day(date)
    prompt = prompt and clean_text(prompt)
    given = Given(profile, prompt, sources and [clean_text(source) for source in sources])
    reps = frozenset(str(rep_id).strip() for rep_id in rep_ids) - {""}
    skipped = skipped_checks(prompt, sources, reps)
    if not document.source.strip():
        return Examination(Report(skipped=skipped), document)

    citations = find_citations(document, profile)
    briefing = ResolvedBriefing(
        document,
        profile,
        given,
        reps,
        citations,
        find_foreign_ids(document, profile, citations),
        pair_rows(document, profile, prompt or "", struck_rows),
        Resolver(profile, records),
        Passages(given.texts, profile, day),
        day,
    )
    try:
        _resolve(briefing)
    except RecordsUnavailable as error:
        unread = References(not_checked=len({citation.identity for citation in citations}))
        return Examination(Report((), unread, skipped, reason=str(error)), document)
    found, agreed = apply_rules(briefing)
    faults = _gather(briefing, found)
    listed, unlisted = _capped(profile, faults)
    causes = zip(listed, find_causes(briefing, listed), strict=True)
    findings = tuple(_finding(briefing, occurrences, cause) for occurrences, cause in causes)
    omitted = sum(first.stands_for for first, *_ in faults) - len(listed)
    report = Report(findings, _count(briefing, faults), skipped, omitted=omitted)
    return Examination(report, document, briefing, listed, unlisted, agreed)


def read(content: str) -> Document:
    """Render a briefing, or raise `LimitExceeded`."""
    content = clean_text(content)
    enforce_content_limits(content)
    return render(content)


def skipped_checks(
    prompt: str | None, sources: Sequence[str] | None, rep_ids: Collection[str]
) -> tuple[str, ...]:
    lacks = {"rows": not prompt, "live_work": not rep_ids, "complete_input": sources is None}
    return tuple(name for name, is_lacking in lacks.items() if is_lacking)


def _day(date: datetime.date | str | None) -> datetime.date | None:
    if isinstance(date, datetime.datetime):
        return date.date()
    return datetime.date.fromisoformat(date) if isinstance(date, str) else date


def _resolve(briefing: ResolvedBriefing) -> None:
    resolver = briefing.resolver
    meant = (number for id_ in briefing.foreign_ids for number in id_.meant)
    uncited = [lookup for number in meant for lookup in number.lookups]
    uncited += chain.from_iterable(briefing.passages.looked_up.values())
    cited = [lookup for citation in briefing.citations for lookup in citation.lookups]
    # The reps own most cited cases, so asking for them now often spares a second round trip.
    owners = {work.owner_type for lookup in cited if (work := lookup.type.work) and work.owner_type}
    # A source may refuse an id in another form than its own, and all take digits.
    reps = sorted(filter(_PLAIN_ID.fullmatch, briefing.rep_ids))[:MAX_REPS_AHEAD]
    uncited += [resolver.by_key(name, rep) for name in sorted(owners) for rep in reps]
    resolver.fetch([*cited, *resolver.available(uncited)], briefing.read_ahead)
    for citation in briefing.citations:
        citation.record = resolver.get(citation.lookups)
    named = briefing.passages.records(resolver).values()
    resolver.fetch_related({*(record for _, record in briefing.cited), *named})


def _gather(briefing: ResolvedBriefing, faults: list[Fault]) -> list[list[Fault]]:
    problems: dict[Hashable, list[Fault]] = {}
    for fault in faults:
        problems.setdefault((fault.kind, fault.identity), []).append(fault)
    end = len(briefing.document.text)

    def position(fault: Fault) -> int:
        return fault.spans[0].start if fault.spans else end

    in_order = [sorted(occurrences, key=position) for occurrences in problems.values()]
    return sorted(in_order, key=lambda occurrences: position(occurrences[0]))


def _capped(
    profile: Profile, faults: list[list[Fault]]
) -> tuple[list[list[Fault]], list[list[Fault]]]:
    """Those to list, in reading order, and the rest. What blocks has the first claim."""
    ranked = sorted(range(len(faults)), key=lambda n: not _is_fatal(profile, faults[n][0].kind))
    listed, unlisted = sorted(ranked[:MAX_FINDINGS]), ranked[MAX_FINDINGS:]
    return [faults[n] for n in listed], [faults[n] for n in unlisted]


def _is_fatal(profile: Profile, kind: Kind) -> bool:
    return kind in FABRICATIONS or kind in profile.also_fatal


def _finding(briefing: ResolvedBriefing, occurrences: list[Fault], cause: Cause | None) -> Finding:
    first = occurrences[0]
    lines = {briefing.document.line_at(span.start) for fault in occurrences for span in fault.spans}
    fatal = _is_fatal(briefing.profile, first.kind)
    return Finding(
        first.kind, fatal, first.text, tuple(sorted(lines)), first.message, first.topic, cause
    )


def _count(briefing: ResolvedBriefing, faults: list[list[Fault]]) -> References:
    found = {citation.identity for citation, _ in briefing.cited}
    missing = {
        citation.identity
        for citation in briefing.citations
        if citation.is_missing and not is_newer_than_export(briefing, citation)
    }
    others = {citation.identity for citation in briefing.citations} - found - missing
    foreign = [first.kind for first, *_ in faults if isinstance(first.about, ForeignId)]
    return References(
        found=len(found),
        missing=len(missing) + foreign.count(Kind.MISSING_CASE_NUMBER),
        not_checked=len(others) + foreign.count(Kind.UNKNOWN_FORMAT),
    )
