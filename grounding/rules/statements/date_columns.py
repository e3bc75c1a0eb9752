"""A date that is told by its column's meaning, such as "due", and is not the record's."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dates import Mention, dates_told, day_of, is_to_come, spoken
from grounding.evidence.dossiers import Dossier, in_order
from grounding.evidence.english import GRAMMAR, NUMBER, WORD, number_value, stem, stems, word_set
from grounding.evidence.matching import MAX_SHARERS
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.records.values import as_dates
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.referring import names_the_record
from grounding.rules.statements.telling import misstated, name_of

_BY_WHEN = word_set("fix need needed promised")
"""In a column's name, these mean "due" too."""
_MEANINGS = [
    word_set("due deadline respond response reply sla target overdue"),
    word_set("ship ships shipped shipping shipment dispatch dispatched despatch"),
    word_set("eta arrive arrives arrival arriving"),
    word_set("created opened raised"),
    word_set("closed resolved solved"),
    word_set("expires expiry expiration expire valid holds"),
]
"""The words for one kind of date, in a column's name or in a sentence."""
_CUE = re.compile(
    r"(?<![A-Za-z])([A-Za-z]++)(?: dated?)?:?"
    r"(?: (?:is|was|on|by|of|for|since|until|out|back|in|next|this))*+[ \0]*$"
)
_LATE = re.compile(rf"\b(?P<count>{NUMBER}|a) days? (?:overdue|late|past due)\b", re.IGNORECASE)


class DateColumn(NamedTuple):
    dossier: Dossier
    name: str
    dates: list[date]
    meaning: frozenset[str]

    @property
    def stated(self) -> str:
        return f"{name_of(self.dossier)}'s {self.name} date is {spoken(self.dates[0])}"


def date_column(dossier: Dossier, cue: str) -> DateColumn | None:
    """The one that this word means."""
    meaning = next((words for words in _MEANINGS if cue in words), frozenset([cue]))
    root = stem(cue)
    for column in dossier.type.show:
        name = re.sub("(?<=[a-z])(?=[A-Z])|_", " ", column).lower()
        words = ["due" if word in _BY_WHEN else word for word in name.split()]
        is_meant = not meaning.isdisjoint(words) or root in stems(name.split())
        if is_meant and (dates := as_dates(dossier.record.row[column])):
            return DateColumn(dossier, re.sub(" (?:on|at|date)$", "", name), dates, meaning)
    return None


def against_a_column(
    briefing: ResolvedBriefing, clause: Clause, told: Mention, is_listed: bool
) -> Outcome | None:
    if clause.is_condition or not briefing.statements.has_date_columns:
        return None
    start = told.span.start - clause.span.start
    cue = _CUE.search(clause.text[max(start - 40, 0) : start])
    cues = (
        {cue[1].lower()}
        if cue
        else set(WORD.findall("" if clause.stems else clause.header.lower()))
    )
    cues -= GRAMMAR | {"date"}
    if not cues or (clause.is_denial and "due" not in cues) or not clause.is_sure:
        return None
    about = clause.sentence.subject if is_listed else clause.subject
    found = (date_column(dossier, word) for dossier in in_order(about) for word in sorted(cues))
    columns = list({(c.dossier, c.name): c for c in found if c}.values())
    if any(day_of(when) in told.days for column in columns for when in column.dates):
        return Agreement(told.span)
    if (
        not columns
        or (len(columns) > 1 and is_listed)
        or (clause.is_advice and cues.isdisjoint(columns[0].name.split()))
    ):
        return None
    column, end = columns[0], start - len(cue[0]) if cue else 0
    # "Response due Friday" is of the record, and "the part is due Friday" is not.
    is_its_own = not column.meaning.isdisjoint(WORD.findall(clause.text[:end].lower())[-3:])
    named = [c for c in columns if names_the_record(briefing.statements, clause, end, c.dossier)]
    if not (is_its_own or named):
        return None
    column = (named or columns)[0]
    if _has_another_source(briefing.statements, clause, told, column):
        return None
    beside = dates_told(briefing.statements.reader.plain, clause.sentence.span, briefing.date)
    if any(each.form == "date" and day_of(column.dates[0]) in each.days for each in beside):
        return None  # It gives the record's date too, so this one is of something else.
    message = f"{column.stated}, not {briefing.document.words(told.span)}."
    right = f"{column.dates[0]:%B} {column.dates[0].day}" if len(named or columns) == 1 else ""
    return misstated(briefing, Kind.WRONG_VALUE, told.span, message, right)


def _has_another_source(
    statements: Statements, clause: Clause, told: Mention, column: DateColumn
) -> bool:
    """The input gave that date in this sense, or it is that of another record of the clause."""
    words = clause.stems - column.dossier.title_stems
    # A table that opens with the day lists what is to be done, whatever its record's own date.
    is_scheduled = clause.sentence.is_row and clause is clause.sentence.clauses[0]
    cited = statements.reader.citations_in(clause.sentence.block.span)[:MAX_SHARERS]
    is_cited = any(c.record and c.record.identity == column.dossier.record.identity for c in cited)
    # Notes are full of other things that are still to come.
    today = statements.today
    is_coming = today and any(is_to_come(day, today) for day in told.days)
    may_be_a_step = is_coming and (is_scheduled or ("due" in column.meaning and not is_cited))
    is_reported = not {"said", "says", "promised", "told"}.isdisjoint(clause.words)
    for entry in statements.entries_for(clause):
        if not told.days.isdisjoint(entry.days):
            is_same_sense = not column.meaning.isdisjoint(WORD.findall(str(entry).lower()))
            is_anothers = entry.passage is None and entry not in column.dossier.columns
            is_retold = not entry.is_field and (is_reported or may_be_a_step or words & entry.stems)
            if is_same_sense or is_anothers or is_retold:
                return True
    return False


def days_late(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements, today = briefing.statements, briefing.date
    for clause in statements.with_any(word_set("overdue late past")) if today else ():
        late = _LATE.search(statements.own_text(clause))
        if not (late and today and clause.is_fact and clause.is_sure and len(clause.subject) == 1):
            continue
        [dossier] = clause.subject
        due = date_column(dossier, "due")
        if not (due and names_the_record(statements, clause, late.start(), dossier)):
            continue
        count = 1 if late["count"].lower() == "a" else min(number_value(late["count"]), 9_999)
        days, span = (today - due.dates[0]).days, clause.at(*late.span())
        working_days = sum((today - timedelta(n)).weekday() < 5 for n in range(min(days, 99)))
        meant = day_of(today - timedelta(count))
        is_given = any(
            (e.is_field and meant in e.days) or late[0] in e.text for e in dossier.entries
        )
        if any((today - when).days == count for when in due.dates):
            yield Agreement(span)
        elif count != working_days and not (is_given or (days < 0 and "late" in late[0])):
            yield misstated(
                briefing, Kind.WRONG_VALUE, span, f"{due.stated}, so it is not {late[0]}."
            )
