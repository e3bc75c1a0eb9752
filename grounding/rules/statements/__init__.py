"""Rules on what sentences state. They read English, and are quiet when the subject is unsure."""

from collections.abc import Iterator

from grounding.evidence.briefing import ResolvedBriefing
from grounding.rules.fault import Fault, Outcome
from grounding.rules.statements.contacts import misplaced_contacts
from grounding.rules.statements.counts import counts_told, wrong_counts
from grounding.rules.statements.customers import things_of_others, wrong_customers
from grounding.rules.statements.date_columns import days_late
from grounding.rules.statements.dates import wrong_dates
from grounding.rules.statements.descriptions import description_mismatches
from grounding.rules.statements.names import unsourced_names
from grounding.rules.statements.owners import wrong_owners
from grounding.rules.statements.people import misplaced_people
from grounding.rules.statements.promises import unsourced_promises
from grounding.rules.statements.quotations import unsourced_quotations
from grounding.rules.statements.record_counts import wrong_record_counts
from grounding.rules.statements.states import wrong_choices
from grounding.rules.statements.sums import wrong_sums


def _misdescribed(briefing: ResolvedBriefing) -> Iterator[Fault]:
    faults = {fault.spans: fault for fault in wrong_customers(briefing)}
    faults |= {fault.spans: fault for fault in description_mismatches(briefing)}
    return iter(faults.values())


def _miscounts(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    if told := list(counts_told(briefing.statements)):
        yield from wrong_record_counts(briefing, told)
        yield from wrong_counts(briefing, told)


WITH_ANY_INPUT = (wrong_owners, wrong_sums, wrong_dates, days_late)
WITH_COMPLETE_INPUT = (
    misplaced_contacts,
    things_of_others,
    misplaced_people,
    unsourced_names,
    unsourced_quotations,
    unsourced_promises,
    _miscounts,
)


def misstatements(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements = briefing.statements
    if not statements.is_english:
        return
    # Beside a wrong number all else would be wrong too, and so would the day of a wrong state.
    for first, in_its_block in ((_misdescribed, True), (wrong_choices, False)):
        for outcome in list(first(briefing)):
            if isinstance(outcome, Fault):
                statements.doubt(outcome.spans[0], in_its_block)
            yield outcome
    for rule in WITH_ANY_INPUT + (WITH_COMPLETE_INPUT if briefing.given.is_complete else ()):
        yield from rule(briefing)
