"""A sum that the notes give for another thing, where they have one for this."""

import re

from grounding.evidence.amounts import Amount, rounds_from, sums_of_money
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import MAX_ENTRIES, families
from grounding.evidence.english import stem
from grounding.evidence.entries import Entry, read_once
from grounding.evidence.retelling import MAX_DETAILS, echoes, topic_of
from grounding.evidence.worth import is_a_total
from grounding.kinds import Kind
from grounding.rules.fault import Fault
from grounding.rules.statements.telling import told_otherwise

_NEXT_WORD = re.compile(" ([a-z]+)")


def for_another_thing(briefing: ResolvedBriefing, clause: Clause, amount: Amount) -> Fault | None:
    statements = briefing.statements
    if not briefing.given.is_complete or clause.is_condition or amount.range:
        return None
    label = _NEXT_WORD.match(briefing.document.text, amount.span.end)
    if not (label and (thing := stem(label[1]))) or is_a_total(
        amount, (d.record for d in clause.subject)
    ):
        return None
    entries = statements.entries_for(clause)
    if len(entries) > MAX_ENTRIES or any(thing in d.title_stems for d in clause.subject):
        return None
    found = echoes(topic_of(clause, statements.matcher), entries, priced_in)
    if not found or any(rounds_from(amount, values) for values, _ in found):
        return None
    values, best = found[0]
    if thing not in best.shared:
        return None
    beside = briefing.sums_in(clause.sentence.block.span)[:MAX_DETAILS]
    if any(rounds_from(other, values) for other in beside):
        return None
    holders = statements.holders_of_sum(amount)
    if families(clause.subject).isdisjoint(holders) or briefing.totals.explain(amount):
        return None
    return told_otherwise(briefing, Kind.MISPLACED_DETAIL, clause, amount.span, best.sentence)


@read_once
def priced_in(entry: Entry) -> list[tuple[int, list[float]]]:
    return [
        (amount.span.start, sorted(value for value, _ in amount.readings))
        for amount in sums_of_money(entry.text)
    ]
