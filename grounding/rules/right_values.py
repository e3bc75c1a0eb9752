"""Adds the record's own value to a finding on a total, a phone or an address from nowhere."""

from dataclasses import replace

from grounding.evidence.briefing import ResolvedBriefing
from grounding.markup.document import Span
from grounding.rules.fault import Correction, Fault
from grounding.rules.statements.contacts import true_contact
from grounding.rules.statements.sums import true_total
from grounding.wording import capitalized


def with_right_value(briefing: ResolvedBriefing, fault: Fault, is_a_contact: bool) -> Fault:
    if not (truth := _truth(briefing, fault.spans[0], is_a_contact)):
        return fault
    stated, right = truth
    return replace(
        fault, message=f"{fault.message} {capitalized(stated)}.", about=Correction(right)
    )


def _truth(briefing: ResolvedBriefing, span: Span, is_a_contact: bool) -> tuple[str, str] | None:
    statements = briefing.statements
    if not (
        statements.is_english and (clause := statements.clause_at(span.start)) and clause.is_sure
    ):
        return None
    if is_a_contact:
        return true_contact(clause, briefing.document.words(span))
    told = [amount for amount in briefing.sums_in(span) if amount.span == span]
    return true_total(briefing, clause, told[0]) if told else None
