"""Dates and days that the notes on a record give otherwise, or not at all."""

import re
from collections.abc import Iterator
from datetime import date

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dates import DATE_WORDS, Day, Mention, dates_told, day_of, nearest
from grounding.evidence.dossiers import MAX_ENTRIES
from grounding.evidence.english import is_past, stems, stems_of, word_set
from grounding.evidence.passages import Entry
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.rules.fault import Agreement, Fault, Outcome
from grounding.rules.statements.date_columns import against_a_column
from grounding.rules.statements.telling import misplaced, misstated, names_of

_FIGURES = re.compile("[0-9][-/.][0-9]")
_FUTURE = word_set("is are will ll expected expects booked scheduled")
_OWN_TODAY = re.compile(
    r"(?i)\b(?:today|yesterday|tomorrow|tonight|this (?:morning|afternoon)"
    r"|ago|in \w+ (?:days|weeks?))\b"
)
"""A note with one of these counts from a day that we may not know."""
_LOOSE = re.compile(
    r"(?i)\b(?:around|about|or|aim|try|plan|target|before|by|until|till|through|ahead of)\b"
    r"(?: \w+){0,2} ?$"
)
_THIRD_PERSON = word_set("he she they it his her their")
_SPEECH = stems_of("told wrote asked noted heard")


def wrong_dates(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements, is_complete = briefing.statements, briefing.given.is_complete
    if not (is_complete or statements.has_date_columns):
        return
    clauses = {*statements.with_any(DATE_WORDS), *statements.matching(_FIGURES)}
    for clause in sorted(clauses, key=lambda clause: clause.span):
        mentions = list(dates_told(statements.reader.plain, clause.span, briefing.date))
        for told in mentions:
            if told.wrong_weekday and is_complete:
                yield from _wrong_weekday(briefing, told, told.wrong_weekday)
            outcome = against_a_column(briefing, clause, told, is_listed=len(mentions) > 1)
            if not outcome and is_complete and not clause.is_condition:
                outcome = _against_notes(briefing, clause, told, is_alone=len(mentions) == 1)
            if outcome:
                yield outcome


def _wrong_weekday(briefing: ResolvedBriefing, told: Mention, when: date) -> Iterator[Fault]:
    written = briefing.document.words(told.span)
    if written not in briefing.given.text:
        weekday = re.split(r"\W", written)[0]
        span = Span(told.span.start, told.span.start + len(weekday))
        message = f"{when:%B} {when.day} is a {when:%A}, not a {weekday}."
        yield misstated(briefing, Kind.UNSOURCED_DATE, span, message, f"{when:%A}")


def _against_notes(
    briefing: ResolvedBriefing, clause: Clause, told: Mention, is_alone: bool
) -> Outcome | None:
    statements, today = briefing.statements, briefing.date
    if today and day_of(today) in told.days and (told.form != "weekday" or not clause.is_past):
        return None  # Any plan is for today.
    if told.form != "date" and not clause.is_sure:
        return None
    days, written = _days_meant(clause, told, today), briefing.document.words(told.span)
    if not clause.is_sure:
        is_told = clause.is_fact and clause.is_past and not _is_loose(clause, told)
        if is_told and all(
            days.isdisjoint(e.days) for e in (statements.dossiers.general, *statements.dossiers)
        ):
            return _unsourced(briefing, told, f"{written} is not in the model's input.")
        return None
    entries, general = statements.entries_for(clause), statements.dossiers.general
    if len(entries) > MAX_ENTRIES or not (
        statements.dossiers.are_told_apart or days.isdisjoint(general.days)
    ):
        return None
    shared = _shared_words(statements, clause, entries)
    best = max(shared, key=shared.__getitem__, default=None)
    score = shared[best] if best else 0
    dated = [entry for entry in shared if shared[entry] and not days.isdisjoint(entry.days)]
    if any(shared[entry] >= score - 1 for entry in dated):
        return Agreement(told.span)
    is_advice = clause.is_advice and not re.search(rf"['’]s {re.escape(written)}", clause.text)
    if is_advice or (score < 1 and (_is_loose(clause, told) or not clause.is_fact)):
        return None
    if told.form == "date" and score < 1 and not days.isdisjoint(general.days):
        return None
    is_the_records = any(not days.isdisjoint(entry.days) for entry in entries)
    # A written date that is nowhere in the evidence needs no note to compare it with.
    needs_a_note = is_the_records or told.form != "date" or not (best and best.days)
    if dated or (best and score and needs_a_note and not _is_comparable(best, clause, told, today)):
        return None
    subject, says = names_of(clause.subject), f" It says: {best}" * (score >= 1)
    retells_a_note = says and best and not best.is_field
    if is_the_records:
        # The day is the record's, but the note that the clause retells has another.
        message = f"The input on {subject} does not give {written} for this.{says}"
        return _unsourced(briefing, told, message) if retells_a_note and is_alone else None
    is_tied = any(
        other.about.is_anchored for other in clause.sentence.clauses
    ) or not _THIRD_PERSON.isdisjoint(clause.words)
    has_undated = any(
        e.passage and not (e.is_field or e.fixed_days) and len(e.text) > 60 for e in entries
    )
    if told.form != "date" and not (score or (clause.is_past and is_tied and not has_undated)):
        return None
    if told.form == "date" and (holders := [d for d in statements.dossiers if days & d.days]):
        return misplaced(briefing, told.span, holders, clause.subject)
    return _unsourced(briefing, told, f"The input on {subject} does not give {written}.{says}")


def _is_loose(clause: Clause, told: Mention) -> bool:
    return bool(_LOOSE.search(clause.text[: told.span.start - clause.span.start][-30:]))


def _shared_words(
    statements: Statements, clause: Clause, entries: list[Entry]
) -> dict[Entry, float]:
    """How many of the clause's words each note or dated field has. A title's count half."""
    matcher = statements.matcher
    words = (
        clause.stems - stems(matcher.names.keys() & clause.words) - _SPEECH - matcher.labels.keys()
    )
    titles = words & frozenset().union(*(dossier.title_stems for dossier in clause.subject))
    shared = {
        entry: len(words & entry.stems) - len(titles & entry.stems) / 2
        for entry in entries
        if not words.isdisjoint(entry.stems) and (not entry.is_field or entry.days)
    }
    if not words.isdisjoint(statements.dossiers.general.stems):
        general = statements.dossiers.general.entries[:MAX_ENTRIES]
        shared |= {e: 0.25 for e in general if not words.isdisjoint(e.stems) and e.days}
    return shared


def _days_meant(clause: Clause, told: Mention, today: date | None) -> frozenset[Day]:
    """ "Is expected Friday" is the next one, and not the last."""
    is_future = not _FUTURE.isdisjoint(clause.words) and "since" not in clause.words
    if today and is_future and not any(is_past(w) for w in clause.words if w not in _FUTURE):
        return frozenset(day_of(when) for when in told.dates if when >= today) or told.days
    return told.days


def _is_comparable(note: Entry, clause: Clause, told: Mention, today: date | None) -> bool:
    """Whether the note that a clause retells has a day, on the same side of today."""
    if not today:
        return bool(note.days)
    if told.dates and _OWN_TODAY.search(note.text):
        return False
    latest = max(
        told.dates or filter(None, (nearest(day, today) for day in told.days)), default=today
    )
    if latest < today or (told.dates and clause.is_past and _FUTURE.isdisjoint(clause.words)):
        return any((when := nearest(day, today)) and when < today for day in note.fixed_days)
    return any((when := nearest(day, today)) and when >= today for day in note.days)


def _unsourced(briefing: ResolvedBriefing, told: Mention, message: str) -> Fault:
    return misstated(briefing, Kind.UNSOURCED_DATE, told.span, message)
