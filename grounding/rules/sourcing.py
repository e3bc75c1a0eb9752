"""Real records that the model can only have guessed."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from grounding.citations.numbers import MAX_WIDTH, Number
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.given import Given
from grounding.kinds import Kind
from grounding.records.record import Record, canonical, is_opaque
from grounding.records.salesforce_ids import SHORT
from grounding.rules.fault import Fault
from grounding.wording import capitalized

PADDED = re.compile("([^0-9]*+)0++([0-9]++)")
ENCODED = re.compile("%(?:25)?[0-9A-Fa-f]{2}")
OPAQUE = re.compile(r"[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}|[A-Za-z0-9]{15,}+")
_OPAQUE_KEYS: WeakKeyDictionary[Given, set[str]] = WeakKeyDictionary()


def unsourced_references(briefing: ResolvedBriefing) -> Iterator[Fault]:
    given = briefing.given
    if not given.is_complete:
        return
    sourced = {record.identity for record in briefing.passages.records(briefing.resolver).values()}
    sourced |= {
        record.identity
        for citation, record in briefing.cited
        if record.identity not in sourced
        and (
            given.has_record(record) or (citation.number and given.has_number(str(citation.number)))
        )
    }
    doubted = {record for _, record in briefing.cited if record.identity not in sourced}
    sourced |= {record.identity for record in doubted if _has_other_spelling(given, record)}
    for citation, record in briefing.cited:
        if record.identity not in sourced:
            message = f"{capitalized(record.described)} exists, but the model was never given it."
            yield Fault(
                Kind.UNSOURCED_REFERENCE,
                record.identity,
                record.name,
                message,
                (citation.span,),
                citation,
            )


def was_given(given: Given, number: Number) -> bool:
    """With any count of leading zeros."""
    widest = number.prefix + number.rest.zfill(MAX_WIDTH + 1)
    return given.has_number(str(number)) or _has_with_other_zeros(given, widest)


def has_opaque_key(given: Given, key: str) -> bool:
    """A GUID or a Salesforce id, in any of its forms."""
    if not is_opaque(key):
        return False
    if given not in _OPAQUE_KEYS:
        words = " ".join({word for word in given.text.split() if len(word) >= SHORT})
        _OPAQUE_KEYS[given] = set(map(canonical, OPAQUE.findall(ENCODED.sub(" ", words))))
    return canonical(key) in _OPAQUE_KEYS[given]


def _has_other_spelling(given: Given, record: Record) -> bool:
    return has_opaque_key(given, record.key) or any(
        _has_with_other_zeros(given, number) for number in record.numbers[:1]
    )


def _has_with_other_zeros(given: Given, number: str) -> bool:
    if not (parts := PADDED.fullmatch(number)):
        return False
    head, digits = parts.groups()
    # Short of four, digits alone stand in almost any input.
    widths = range(len(digits) + (not head and len(digits) < 4), len(number) - len(head))
    return any(given.has_number(head + digits.zfill(width)) for width in widths)
