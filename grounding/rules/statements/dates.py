"""Dates and days that the notes on a record give otherwise, or not at all."""

import re
from collections.abc import Iterator
from datetime import date
from operator import attrgetter

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dates import (
    DATE_WORDS,
    MONTH_WORDS,
    Day,
    Mention,
    dates_told,
    day_of,
    nearest,
)
from grounding.evidence.dossiers import MAX_ENTRIES, Dossier, families, in_order
from grounding.evidence.english import is_past, word_set, words_of
from grounding.evidence.entries import Entry
from grounding.evidence.matching import MAX_SHARERS
from grounding.evidence.retelling import topic_of
from grounding.evidence.statements import Statements
from grounding.evidence.worth import is_a_total
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.rules.fault import Agreement, Fault, Outcome
from grounding.rules.statements.date_columns import against_a_column
from grounding.rules.statements.plans import against_a_plan
from grounding.rules.statements.telling import misplaced, misstated, names_of, told_otherwise

_FIGURES = re.compile("[0-9](?:[-/][0-9]|\\.[0-9]{1,2}\\.[0-9]|st|nd|rd|th)")
_NTH = re.compile("the ([0-9]+[a-z]{2})")
_SUGGESTS = word_set("would could might")
_FUTURE = word_set("is are will ll expected expects booked scheduled")
_OWN_TODAY = re.compile(r"(?i)\b(?:today|yesterday|tomorrow|tonight|this (?:morning|afternoon))\b")
"""Without its own date, a note with one of these counts from a day that we do not know."""
_COUNTS_DAYS = re.compile(r"(?i)\b(?:ago|hours|days|weeks?|day (?:before|after)|next day)\b")
_LOOSE = re.compile(
    r"(?i)\b(?:around|about|or|aim|try|plan|target|before|by|until|till|through|ahead of)\b"
    r"(?: \w+){0,2} ?$"
)
_LOOKS_BACK = re.compile(
    r"(?:\bsince(?: \w+ on)?|(?<!\bbe )(?<!\bis )(?<!\bare )(?<!\bget )(?<!\bgets )(?<!\bbeing )"
    r"\b(?!promis|expect|schedul|book|plann|dat|need)[a-z]+ed on) $"
)
_DUE = word_set("due deadline deadlines target targets needed overdue late sla")
_THIRD_PERSON = word_set("he she they it his her their")


def wrong_dates(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements, is_complete = briefing.statements, briefing.given.is_complete
    if not (is_complete or statements.has_date_columns):
        return
    # Only a written date means anything without a subject.
    clauses = {
        *statements.with_any(DATE_WORDS, needs_a_subject=True),
        *statements.with_any(MONTH_WORDS),
    }
    clauses.update(statements.matching(_FIGURES))
    for clause in sorted(clauses, key=attrgetter("span")):
        mentions = list(dates_told(statements.reader.plain, clause.span, briefing.date))
        for told in mentions:
            if told.wrong_weekday and is_complete:
                yield from _wrong_weekday(briefing, told, told.wrong_weekday)
            outcome = against_a_column(briefing, clause, told, is_listed=len(mentions) > 1)
            if not outcome and is_complete and not clause.is_condition:
                outcome = _against_input(briefing, clause, told, is_alone=len(mentions) == 1)
            if outcome:
                yield outcome


def _wrong_weekday(briefing: ResolvedBriefing, told: Mention, when: date) -> Iterator[Fault]:
    written = briefing.document.words(told.span)
    if written not in briefing.given.text:
        weekday = re.split(r"\W", written)[0]
        span = Span(told.span.start, told.span.start + len(weekday))
        message = f"{when:%B} {when.day} is a {when:%A}, not a {weekday}."
        yield misstated(briefing, Kind.UNSOURCED_DATE, span, message, f"{when:%A}")


def _against_input(
    briefing: ResolvedBriefing, clause: Clause, told: Mention, is_alone: bool
) -> Outcome | None:
    if not clause.is_sure or _heads_a_list(briefing.statements, clause):
        return _of_no_record(briefing, clause, told) if told.form == "date" else None
    statements, today = briefing.statements, briefing.date
    entries = statements.entries_for(clause)
    if len(entries) > MAX_ENTRIES:
        return None
    words = topic_of(clause, statements.matcher)
    if is_alone and (fault := against_a_plan(briefing, clause, told, words, entries)):
        return None if _is_told_nearby(briefing, clause, words, told) else fault
    if today and day_of(today) in told.days and (told.form != "weekday" or not clause.is_past):
        return None  # Any plan is for today.
    days = _days_meant(clause, told, today) if is_alone else told.days
    if not (
        statements.dossiers.are_told_apart or days.isdisjoint(statements.dossiers.general.days)
    ):
        return None
    shared = _shared_words(statements, clause, words, entries)
    score = max(shared.values(), default=0)
    dated = [shared[entry] for entry in shared if not days.isdisjoint(entry.days)]
    if dated:
        # One shared word keeps the rule quiet, and is too little to say that the day agrees.
        return (
            Agreement(told.span) if max(dated) >= max(score - 1, min(len(words), 2) - 0.5) else None
        )
    told, best = told._replace(days=days), max(shared, key=shared.__getitem__, default=None)
    fault = _against_a_note(briefing, clause, told, best, score)
    return None if not fault or _is_told_nearby(briefing, clause, words, told) else fault


def _heads_a_list(statements: Statements, clause: Clause) -> bool:
    """ "Finished on Tuesday" tells of the items under it, and not of what came before."""
    is_a_label = statements.stands_alone(clause) and clause.text[-1:].isalpha()
    return is_a_label and not (clause.about.named or clause.citations)


def _is_in_a_column(briefing: ResolvedBriefing, clause: Clause, told: Mention) -> bool:
    """Of one of its customer's records that it has a word for: "Thursday's run", "the deadline"."""
    hinted = briefing.statements.matcher.types_hinted(clause.stems)
    is_due = any(not _DUE.isdisjoint(other.words) for other in clause.sentence.clauses)
    near = in_order(families(clause.subject))[: 2 * MAX_SHARERS]
    meant = [d for d in near if d.type.work and is_due and d in clause.subject]
    meant += [
        d
        for d in near
        if not d.type.work and (d.type.name in hinted or _points_at(briefing, clause, d))
    ]
    return any(not told.days.isdisjoint(e.days) for dossier in meant for e in dossier.columns)


def _points_at(briefing: ResolvedBriefing, clause: Clause, other: Dossier) -> bool:
    """By its sum or a word of its title, although it is not the subject."""
    has_its_sum = any(
        is_a_total(amount, [other.record]) for amount in briefing.sums_in(clause.span)
    )
    return other not in clause.subject and (has_its_sum or clause.has_the_title_of(other))


def _of_no_record(briefing: ResolvedBriefing, clause: Clause, told: Mention) -> Fault | None:
    today, dossiers = briefing.date, briefing.statements.dossiers
    if not (clause.is_fact and clause.is_past) or _is_loose(clause, told):
        return None
    if (today and day_of(today) in told.days) or any(
        not told.days.isdisjoint(evidence.days) for evidence in (dossiers.general, *dossiers)
    ):
        return None
    message = f"{briefing.document.words(told.span)} is not in the model's input."
    return misstated(briefing, Kind.UNSOURCED_DATE, told.span, message)


def _against_a_note(
    briefing: ResolvedBriefing,
    clause: Clause,
    told: Mention,
    best: Entry | None,
    score: float,
) -> Fault | None:
    """For a day that is in no note with a word of the clause. `best` has most of its words."""
    statements, written = briefing.statements, briefing.document.words(told.span)
    is_advice = clause.is_advice and not re.search(rf"['’]s {re.escape(written)}", clause.text)
    doubts = _is_loose(clause, told) + (not clause.is_fact)
    is_suggested = told.form == "relative" and not _SUGGESTS.isdisjoint(clause.words)
    if is_advice or is_suggested or doubts > (score >= 1):
        return None
    is_a_date, general = told.form == "date", statements.dossiers.general
    if clause.words[:1] == ["you"] and not clause.about.is_anchored and told.form == "relative":
        return None  # "You took 28 calls yesterday" is about the day as a whole.
    if is_a_date and score < 1 and not told.days.isdisjoint(general.days):
        return None
    entries = statements.entries_for(clause)
    if (nth := _NTH.fullmatch(written)) and any(f" {nth[1]}" in entry.text for entry in entries):
        return None  # "The 15th of each month" is no date, and is retold as one.
    # A written date that is nowhere in the evidence needs no note to compare it with.
    needs_a_note = not (is_a_date and best and best.days)
    if best and needs_a_note and not _is_comparable(best, clause, told, briefing.date):
        return None
    if elsewhere := [entry for entry in entries if not told.days.isdisjoint(entry.days)]:
        # A field of the record has the day, but the note that the clause retells has another.
        may_be_right = is_a_date or not all(entry.is_field for entry in elsewhere)
        if may_be_right or _is_loose(clause, told) or score < 2 or not best or best.is_field:
            return None
        return told_otherwise(briefing, Kind.UNSOURCED_DATE, clause, told.span, str(best))
    if not (is_a_date or score or _is_tied_to_a_day(clause, entries)):
        return None
    if is_a_date and (holders := [d for d in statements.dossiers if told.days & d.days]):
        is_wrong = _is_not_theirs(clause, holders, score)
        return misplaced(briefing, told.span, holders, clause.subject) if is_wrong else None
    says = f" It says: {best}" * (score >= 1)
    message = f"The input on {names_of(clause.subject)} does not give {written}.{says}"
    return misstated(briefing, Kind.UNSOURCED_DATE, told.span, message)


def _is_not_theirs(clause: Clause, holders: list[Dossier], score: float) -> bool:
    words = clause.stems.difference(*(dossier.title_stems for dossier in clause.subject))
    if clause.may_have_stayed_with(holders) or any(words & d.title_stems for d in holders):
        return False
    if not families(clause.subject).isdisjoint(holders):
        # A customer's dates are often told together.
        is_theirs_too = any(clause.stems & holder.title_stems for holder in holders)
        return score >= 1 and (bool(clause.citations) or not is_theirs_too)
    return score > 0 or any(other.about.is_anchored for other in clause.sentence.clauses)


def _is_tied_to_a_day(clause: Clause, entries: list[Entry]) -> bool:
    """Whether it tells what befell its subject, all of whose notes have their dates."""
    is_tied = not _THIRD_PERSON.isdisjoint(clause.words) or any(
        other.about.is_anchored for other in clause.sentence.clauses
    )
    has_undated = any(
        e.passage and not (e.is_field or e.fixed_days) and len(e.text) > 60 for e in entries
    )
    return clause.is_past and is_tied and not has_undated


def _is_told_nearby(
    briefing: ResolvedBriefing, clause: Clause, words: frozenset[str], told: Mention
) -> bool:
    """A note on a customer's case may give the day of their order."""
    if _is_in_a_column(briefing, clause, told):
        return True
    statements = briefing.statements
    others = in_order(families(clause.subject) - statements.scope_of(clause))[:MAX_SHARERS]
    notes = [entry for dossier in others for entry in dossier.entries[:MAX_ENTRIES]]
    dated = [note for note in notes if not (note.is_field or told.days.isdisjoint(note.days))]
    near = frozenset().union(*(dossier.own_stems for dossier in clause.subject))
    is_unplaced = words.isdisjoint(near)  # Nothing in it says which of the customer's records.
    return any(is_unplaced or not words.isdisjoint(note.stems) for note in dated)


def _is_loose(clause: Clause, told: Mention) -> bool:
    return bool(_LOOSE.search(clause.before(told.span)))


def _shared_words(
    statements: Statements, clause: Clause, words: frozenset[str], entries: list[Entry]
) -> dict[Entry, float]:
    """How many of these words each note or dated field has. A title's count half."""
    titles = words & frozenset().union(*[dossier.title_stems for dossier in clause.subject])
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
    """ "Is expected Friday" is the next one, and "since Friday" the last."""
    if not today or told.form != "weekday":
        return told.days
    dates = list(told.dates)
    before = clause.before(told.span)
    if before.endswith(("on ", "since ")) and _LOOKS_BACK.search(before):
        dates = [when for when in dates if when <= today]
    elif _looks_ahead(clause, told):
        dates = [when for when in dates if when >= today]
    return frozenset(map(day_of, dates)) or told.days


def _looks_ahead(clause: Clause, told: Mention) -> bool:
    if _FUTURE.isdisjoint(clause.words):
        return False
    leading = words_of(clause.text[: told.span.start - clause.span.start])
    is_past_too = any(map(is_past, set(clause.words) - _FUTURE))
    return not (_FUTURE.isdisjoint(leading) or "after" in leading or is_past_too)


def _is_comparable(note: Entry, clause: Clause, told: Mention, today: date | None) -> bool:
    """Whether the note that a clause retells has a day, on the same side of today."""
    if not today:
        return bool(note.days)
    if told.dates and (
        _COUNTS_DAYS.search(note.text) or (not note.stamp and _OWN_TODAY.search(note.text))
    ):
        return False
    latest = max(filter(None, (nearest(day, today) for day in told.days)), default=today)
    if latest < today or (told.dates and clause.is_past and _FUTURE.isdisjoint(clause.words)):
        return any((when := nearest(day, today)) and when < today for day in note.fixed_days)
    return any((when := nearest(day, today)) and when >= today for day in note.days)
