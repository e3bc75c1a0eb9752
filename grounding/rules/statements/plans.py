"""A coming day that the note which a clause retells gives otherwise."""

import re
from operator import attrgetter

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dates import Mention, day_of, is_to_come
from grounding.evidence.english import is_past, word_set
from grounding.evidence.entries import Entry
from grounding.evidence.retelling import echoes
from grounding.kinds import Kind
from grounding.rules.fault import Fault
from grounding.rules.statements.telling import told_otherwise

_PLANNED = word_set("agreed booked scheduled expected planned dated held promised needed returned")
_STILL_TO_COME = re.compile(r"\b(?:be \w+|(?:was|were|been) told)\b")
"""She "was told Friday" is of a coming day, as what will "be filed" is."""
_ANOTHER_DAY = re.compile(r"\b(?:next|following) (?:day|morning)|\bdays? (?:after|before|later)")
_NO_COMING_DAY = re.compile(
    r"(?i)\b(?:since(?: \w+ on)?|from|last|after"
    r"|(?:around|about|or|before|ahead of)(?: \w+){0,2}) $"
)


def against_a_plan(
    briefing: ResolvedBriefing,
    clause: Clause,
    told: Mention,
    words: frozenset[str],
    entries: list[Entry],
) -> Fault | None:
    """For a clause that tells one day. `words` are its topic, and `entries` its evidence."""
    today = briefing.date
    if not today or told.form == "relative":
        return None
    coming = {day for day in told.days if is_to_come(day, today)}
    if any(not (entry.is_field or coming.isdisjoint(entry.days)) for entry in entries):
        return None  # Paraphrase hides which of two notes it retells.
    if not coming or _may_be_another_day(clause, told):
        return None
    found = echoes(words, entries, attrgetter("placed_days"))
    best = next((echo for days, echo in found if all(is_to_come(d, today) for d in days)), None)
    agreeing = [echo.shared for days, echo in found if not told.days.isdisjoint(days)]
    if not best or any(not shared < best.shared for shared in agreeing):
        return None
    if any(day != day_of(today) and day in entry.stamp for entry in entries for day in coming):
        return None  # A mail's subject or a heading gives it.
    # The more that speaks for the day, the more plainly the clause must retell this note.
    dated = [entry for entry in entries if not coming.isdisjoint(entry.days)]
    if dated and clause.before(told.span).endswith("by "):
        return None  # What is wanted by one day is often needed for another.
    is_doubtful = bool(dated) or not clause.is_fact or day_of(today) in coming
    titles = (dossier.title_stems for dossier in clause.subject)
    if len(best.shared) < 1 + is_doubtful + (clause.is_advice and bool(dated)) or (
        dated and not best.shared.difference(*titles)
    ):
        return None
    return told_otherwise(briefing, Kind.UNSOURCED_DATE, clause, told.span, best.sentence)


def _may_be_another_day(clause: Clause, told: Mention) -> bool:
    words = set(_STILL_TO_COME.sub("", " ".join(clause.words)).split())
    is_over = told.form == "weekday" and any(map(is_past, words - _PLANNED))
    is_loose = _ANOTHER_DAY.search(clause.text) or _NO_COMING_DAY.search(clause.before(told.span))
    return is_over or bool(is_loose)
