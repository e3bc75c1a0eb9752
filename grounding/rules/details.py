"""Phone numbers, email addresses, sums and measurements that came from nowhere."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from urllib.parse import unquote

from grounding.evidence.amounts import Amount, rounds_from
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.contacts import email_addresses, phone_numbers
from grounding.evidence.known import Known
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.records.record import Record
from grounding.rules.fault import Fault
from grounding.rules.right_values import with_right_value
from grounding.wording import shortened

_BY_COMPARISON = re.compile(
    r" (?:too [a-z]|(?:of [a-z]+ )?(?:to spare|to go|remaining)\b"
    r"|(?:high|low|long|short|wid|heavi)er\b"
    r"|(?:spare|short|more|less)(?! (?!of |than |and |on |at )\w))"
)
_COUNTED = re.compile(r"[0-9]+ ([a-z]*[a-rt-z]) ([a-z]{3,})s\b")


def unsourced_details(briefing: ResolvedBriefing) -> Iterator[Fault]:
    if not briefing.given.is_complete:
        return
    known, document = Known(briefing.given, {r for _, r in briefing.cited}), briefing.document
    for span, what, identity in _unsourced(briefing, known):
        if not briefing.references.touches(span):
            fault = _fault(what, identity, document.words(span), span)
            yield with_right_value(briefing, fault, what in ("phone number", "email address"))
    for link in document.links:
        scheme, _, target = unquote(link.target).partition("?")[0].partition(":")
        if scheme.lower() in ("mailto", "tel"):
            text, region = f"{scheme} {target}", briefing.profile.phone_region
            for _, what, identity in _contacts(
                known, text, email_addresses(text), phone_numbers(text, region)
            ):
                yield _fault(what, identity, target, link.span)


def _fault(what: str, identity: Hashable, text: str, span: Span) -> Fault:
    message = f"The {what} {shortened(text)} is not in the model's input or in a cited record."
    return Fault(Kind.UNSOURCED_DETAIL, (what, identity), text, message, (span,))


def _unsourced(briefing: ResolvedBriefing, known: Known) -> Iterator[tuple[Span, str, Hashable]]:
    document = briefing.document
    yield from _contacts(known, document.text, briefing.emails, briefing.phones)
    by_line: dict[int, list[Amount]] = defaultdict(list)
    for amount in briefing.amounts:
        by_line[document.line_at(amount.span.start)].append(amount)
    for line, amounts in by_line.items():
        unknown, sourced = list[Amount](), list[Amount]()
        for amount in amounts:
            if not known.has_amount(document[amount.span], amount):
                unknown.append(amount)
            elif not amount.unit:
                sourced.append(amount)
        if not unknown:
            continue
        totals = _totals(briefing, line, sourced)
        for amount in unknown:
            if amount.unit and _measures_nothing_given(briefing, amount):
                continue
            if amount.unit or not (
                rounds_from(amount, totals)
                or briefing.totals.explain(amount)
                or briefing.totals.follows(amount)
            ):
                # The two ends of a range are one detail.
                value = document[amount.range] if amount.range else amount.readings[0][0]
                what = "measurement" if amount.unit else "amount"
                yield amount.range or amount.span, what, (amount.unit, value)


def _measures_nothing_given(briefing: ResolvedBriefing, amount: Amount) -> bool:
    """A difference that the model worked out, or a count of things such as "60 yard signs"."""
    text, (start, end) = briefing.document.text, amount.span
    if _BY_COMPARISON.match(text, end):
        return True
    if not ((counted := _COUNTED.match(text, start)) and counted.end(1) == end):
        return False
    clause, thing = (
        briefing.statements.clause_at(start),
        re.compile(rf"(?i)(?<![0-9][ -])\b{counted[1]} {counted[2]}"),
    )
    return any(thing.search(d.record.title) for d in (clause.subject if clause else ()))


def _contacts(
    known: Known, text: str, emails: Iterable[tuple[Span, str]], phones: Iterable[tuple[Span, str]]
) -> Iterator[tuple[Span, str, Hashable]]:
    for span, address in emails:
        if not known.has_address(address):
            yield span, "email address", address
    for span, digits in phones:
        if not known.has_phone(text[span.start : span.end], digits):
            yield span, "phone number", digits


def _totals(briefing: ResolvedBriefing, line: int, amounts: list[Amount]) -> list[float]:
    """What a line's records add up to, column by column, and what its other sums do."""
    totals: dict[Hashable, float] = defaultdict(float)
    records: dict[Hashable, Record] = {
        citation.record.identity: citation.record
        for citation in briefing.citations_in(briefing.document.span_of_line(line))
        if citation.record
    }
    for record in records.values():
        for column in record.type.show:
            value = record.row[column].lstrip("$€£").replace(",", "")
            if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", value):
                totals[column] += float(value)
                totals[record.type.name, column] += float(value)
    if len(amounts) > 1:
        totals[None] = sum(amount.readings[0][0] for amount in amounts)
    return sorted(map(abs, totals.values()))
