"""What a record is worth, by its own columns."""

import re
from collections.abc import Iterable
from functools import lru_cache

from grounding.evidence.amounts import Amount, rounds_from
from grounding.records.record import Record
from grounding.records.values import as_number

TOTAL = re.compile(
    "total|amount|value|price|sum|charge|cost|premium|estimate|cash|balance|fee", re.IGNORECASE
)
_NO_MONEY = re.compile(
    "cents|pence|minor|(?<![a-z])count|qty|quantity|units|hours|id$", re.IGNORECASE
)


def totals_of(record: Record) -> dict[str, float]:
    return {
        column: value
        for column in _total_columns(record.type.show)
        if (value := as_number(record.row[column])) is not None
    }


def is_a_total(amount: Amount, records: Iterable[Record]) -> bool:
    """Of any of these, rounded either way."""
    return rounds_from(amount, sorted([v for each in records for v in totals_of(each).values()]))


@lru_cache(maxsize=256)
def _total_columns(shown: tuple[str, ...]) -> list[str]:
    return [c for c in shown if TOTAL.search(c) and not _NO_MONEY.search(c)]
