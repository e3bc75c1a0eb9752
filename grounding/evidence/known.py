"""The phone numbers, addresses, sums and measurements that the model may truly write."""

import re

from grounding.evidence.amounts import Amount, rounds_from
from grounding.evidence.contacts import dialled_digits, email_addresses
from grounding.evidence.figures import Figures
from grounding.evidence.given import Given
from grounding.evidence.notation import SCALE
from grounding.evidence.units import POUND
from grounding.evidence.worth import totals_of
from grounding.lazy import cached_property
from grounding.markup.folding import fold
from grounding.records.record import Record

MAX_SEARCHES = 40
"""For a detail just as it is written. Each is a pass over the input; an index serves the rest."""
_STANDS_CLEAR_BEFORE = re.compile(r"(?<![\w.,'’+/−–-])")
_GOES_ON = re.compile(rf"[\w/²³]|[.,'’ -][0-9]|[.-]\w| (?:per|an) |{SCALE}")


class Known:
    """The model's input and the cited records' columns, each indexed only if it is needed."""

    def __init__(self, given: Given, cited: set[Record]) -> None:
        self._given, self._cited, self._searches = given, cited, 0

    def has_address(self, address: str) -> bool:
        return self._is_copied(address) or address in self._emails

    def has_phone(self, written: str, digits: str) -> bool:
        return self._is_copied(written) or digits in self._phone_digits

    def has_amount(self, written: str, amount: Amount) -> bool:
        if not amount.unit and rounds_from(amount, self._totals):
            return True
        # A temperature's sign, and the unit of a range's first end, stand outside what is written.
        is_whole = not (amount.range or (amount.unit and amount.unit.quantity == "temperature"))
        if (is_whole and self._is_copied(written)) or self._figures.vouch_for(amount):
            return True
        # "50 pounds" is a weight or a sum.
        return amount.unit == POUND and self._figures.vouch_for(amount._replace(unit=None))

    def _is_copied(self, written: str) -> bool:
        self._searches += 1
        text = self._as_given
        if self._searches > MAX_SEARCHES or (start := text.find(written)) < 0:
            return False
        after = _GOES_ON.match(text, start + len(written))
        return bool(_STANDS_CLEAR_BEFORE.match(text, start)) and not (after and after[0])

    @cached_property
    def _columns(self) -> str:
        cells = {
            (column, record.row[column])
            for record in self._cited
            for column in (*record.type.show, record.type.title)
            if column
        }
        return "\n".join([fold(f"{column}: {value}") for column, value in sorted(cells)])

    @cached_property
    def _totals(self) -> list[float]:
        return sorted(abs(value) for record in self._cited for value in totals_of(record).values())

    @cached_property
    def _as_given(self) -> str:
        return "\n".join([self._columns, *self._given.texts])

    @cached_property
    def _text(self) -> str:
        return f"{self._given.text}\n{self._columns}"

    @cached_property
    def _emails(self) -> set[str]:
        words = " ".join({word for word in self._text.split() if "@" in word})
        return {address for _, address in email_addresses(words)}

    @cached_property
    def _phone_digits(self) -> str:
        return dialled_digits(self._text)

    @cached_property
    def _figures(self) -> Figures:
        return Figures(self._text)
