"""A sum that the notes give for another thing, where they have one for this."""

import re

from grounding.evidence.amounts import Amount, rounds_from, sums_of_money
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import MAX_ENTRIES, families
from grounding.evidence.english import stem
from grounding.evidence.matching import Subject
from grounding.evidence.passages import Entry
from grounding.evidence.retelling import echoes, topic_of
from grounding.evidence.worth import totals_of
from grounding.kinds import Kind
from grounding.rules.fault import Fault
from grounding.rules.statements.telling import told_otherwise

_NEXT_WORD = re.compile(" ([a-z]+)")


def for_another_thing(briefing: ResolvedBriefing, clause: Clause, amount: Amount) -> Fault | None:
    statements = briefing.statements
    if not briefing.given.is_complete or clause.is_condition or amount.range:
        return None
    if _is_a_total(amount, clause.subject):
        return None
    entries = statements.entries_for(clause)
    if len(entries) > MAX_ENTRIES:
        return None
    words = topic_of(clause, statements.matcher)
    found = echoes(words, entries, sums_in)
    if not found or any(rounds_from(amount, values) for values, _ in found):
        return None
    values, best = found[0]
    titles = frozenset().union(*(d.title_stems for d in clause.subject))
    if not best.shared - titles:
        return None
    near, label = (
        families(clause.subject),
        _NEXT_WORD.match(briefing.document.text, amount.span.end),
    )
    if _is_a_total(amount, near) and not (label and stem(label[1]) in best.shared):
        return None
    block = clause.sentence.block.span
    if any(block.holds(other.span) and rounds_from(other, values) for other in briefing.sums):
        return None
    holders = statements.holders_of_sum(amount)
    if near.isdisjoint(holders) or briefing.totals.explain(amount):
        return None
    return told_otherwise(briefing, Kind.MISPLACED_DETAIL, clause, amount.span, best.sentence)


def _is_a_total(amount: Amount, dossiers: Subject) -> bool:
    return rounds_from(amount, sorted(v for d in dossiers for v in totals_of(d.record).values()))


def sums_in(entry: Entry) -> list[tuple[int, list[float]]]:
    return [
        (amount.span.start, sorted(value for value, _ in amount.readings))
        for amount in sums_of_money(entry.text)
    ]
