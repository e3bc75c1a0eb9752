"""Tells whether a figure in the model's input may be a sum, or a measurement in some unit.

A count, a year, a date or an id is neither. A figure that may be anything is given the benefit.
"""

import re

from grounding.evidence.labels import Label, Labels
from grounding.evidence.notation import SIGNS, currency_after, currency_before
from grounding.evidence.units import Unit, unit_at, units_in
from grounding.markup.folding import DASHES

_MONTH = (
    r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|(?:Sept?|Nov|Dec)(?:ember)?|Oct(?:ober)?)\b\.?"
)
DATE_TIME_OR_PHONE = re.compile(
    r"\d{1,4}+([-/])\d\d?\1\d{2,4}\b|(?<!\d)\d\d?(?:[/:]\d\d?)+\b"
    r"|(?:\(\d{3}\) ?|\b\d{3}[-. ])?(?<!\d)(?!\d00.\d\d00)\d{3}-\d{4}\b|\+\d[\d ().-]{7,}"
    rf"|{_MONTH} \d\d?(?: ?[-–] ?\d\d?)?\b|(?<!\d)\d\d? {_MONTH}"
)
ID_BEFORE = re.compile(r"(?<=[A-Za-z]-|[a-z]/|[a-z]_|# )|(?<=#)|(?<=[Nn]o\. )")
NO_AMOUNT_AFTER = re.compile(r" ?(?:%|percent\b|[AaPp]\.?[Mm]\b)|(?:st|nd|rd|th)\b|-[A-Z]")
RANGE_REST = re.compile(rf"(?: ?[-~/x×{DASHES}] ?| (?:to|and|or|by) )[0-9][0-9.,]*+")
NOUNS_AFTER = re.compile(r"(?:[ -]([a-z]++)(?![_=]))?(?: ([a-z]++)(?![_=]))?")
NO_NOUNS = re.compile(
    r".*(?:ss|us)|is|was|has|as|its|this|his|includes|covers|remains|leaves|looks|seems|stands|"
    r"sounds|goes|does|needs|means|applies|exceeds|vs|and|or|for|in|on|of|to|per|at|by|with|from|"
    r"the|a|an|if|but|over|after|before|across|plus|less|excluding|including"
)
NOUNS = re.compile(".{2,}s|people|staff|person|day|hour|minute|week|month|year|piece|seat|star")
LABEL_WORD = re.compile(rf"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[{SIGNS}]")
MONEY = re.compile(
    rf"[{SIGNS}]|usd|eur|gbp|[am]rr|[at]cv|aov|ltv|vat|msrp|paid|spent|owing|money|cash|"
    r"(?:allowance|arrear|balance|bill|bonus|budget|cent|charge|commission|cost|credit|debit|debt|"
    r"deductible|deposit|discount|dollar|earning|estimate|euro|expense|fare|fee|fine|freight|"
    r"income|invoiced|labou?r|margin|outstanding|owe|pay|payment|payout|penalty|pipeline|premium|"
    r"price|profit|quota|quoted|rate|rebate|refund|rent|revenue|salary|sale|saving|shipping|spend|"
    r"subtotal|surcharge|tax|turnover|wage|worth)(?:e?[sd])?"
)
MAYBE_MONEY = re.compile("(?:amount|amt|total|sum|value|net|gross|limit|quote|invoice)(?:s|l?ed)?")
COUNTED = re.compile(
    r"count|qty|quantity|(?:call|case|ticket|order|item|unit|customer|user|visit|email|message|"
    r"second|sec|minute|min|hour|day|week|month|year|employee|seat|guest|review|star|attempt)s"
)
IDENTIFIES = re.compile(
    r"(?:id|number|no|nr|num|key|ref|reference|code|zip|postcode|phone|tel|fax|ext|extension|sku|"
    r"serial|version|year|month|day|date|time|timestamp|age|page|line|row|index|rank|priority|"
    r"score|rating|percent|pct|room|suite|floor|model|error|port|step|ticket|case|order|customer|"
    r"account|po|owner|rep|agent|article|address)s?"
)
SEEMING_UNITS = ("in", "a", "M", "L", '"', "'", "”", "’")
"""After a sum, these are a word, a scale or a closing quotation mark."""
YEAR = re.compile("(?:19|20)[0-9]{2}")
LEADS_TO_A_VALUE = ("of", "is", "was", "at", "to", "owes", "costs", "paid", "totals")


class Roles:
    def __init__(self, text: str) -> None:
        self.text = text
        self.labels = Labels(text)
        self._units_of_line: dict[int, set[Unit]] = {}

    def may_be_sum(self, figure: re.Match[str]) -> bool:
        text, number = self.text, figure["number"]
        if currency_before(text, figure) or currency_after(text, figure):
            return True
        named = unit_at(text, self._range_end(figure))
        if named and named.name not in SEEMING_UNITS:
            return named.name.lower().startswith("pound") or (
                named.name == "m" and self._verdict(figure) is True
            )
        if self._is_no_amount(figure, figure.end()):
            return False
        if re.fullmatch(r".*[.,][0-9]{2}", number):
            return True
        if (verdict := self._verdict(figure)) is not None:
            return verdict
        return bool(figure["scale"]) or (len(number) > 2 and not YEAR.fullmatch(number))

    def is_in_cents(self, figure: re.Match[str]) -> bool:
        if after := currency_after(self.text, figure):
            return bool(after["cents"])
        labels = self.labels.of(figure.start())
        return any({"cents", "pence", "minor"}.intersection(_words(label)) for label in labels)

    def may_be_in(self, figure: re.Match[str], unit: Unit) -> bool:
        """Its own unit decides, then its label's, then any on its line."""
        named = unit_at(self.text, self._range_end(figure))
        if named and (named.unit == unit or not named.is_doubtful or named.name.isupper()):
            return named.unit == unit
        if currency_before(self.text, figure) or self._is_no_amount(figure, figure.end("number")):
            return False
        for label in self.labels.of(figure.start()):
            if label.is_field and (units := units_in(label.text, is_label=True)):
                return unit in units
            if (words := _words(label)) and _is_id_or_count(words[-1]):
                return False
        line = self.labels.line_at(figure.start())
        if line not in self._units_of_line:
            self._units_of_line[line] = units_in(self.labels.lines[line])
        return unit in self._units_of_line[line]

    def _range_end(self, figure: re.Match[str]) -> int:
        rest = RANGE_REST.match(self.text, figure.end("number"))
        return rest.end() if rest else figure.end("number")

    def _is_no_amount(self, figure: re.Match[str], end: int) -> bool:
        """An id, a date, a time, a phone number, a share or a count, by what stands round it."""
        text, start = self.text, figure.start()
        if ID_BEFORE.match(text, start) or NO_AMOUNT_AFTER.match(text, end):
            return True
        if re.match("0[0-9]", figure["number"]) or self._counts(figure, end):
            return True
        near = DATE_TIME_OR_PHONE.finditer(text, max(start - 16, 0), end + 16)
        return any(match.start() <= start < match.end() for match in near)

    def _counts(self, figure: re.Match[str], end: int) -> bool:
        """As in "3 calls" and "3 open tickets"."""
        nouns = NOUNS_AFTER.match(self.text, max(end, self._range_end(figure)))
        for word in filter(None, nouns.groups() if nouns else ()):
            if NO_NOUNS.fullmatch(word) or MONEY.fullmatch(word) or word == "pounds":
                return False
            if NOUNS.fullmatch(word):
                return bool(COUNTED.fullmatch(word)) or not self._is_priced(figure)
        return False

    def _is_priced(self, figure: re.Match[str]) -> bool:
        """In "stock worth 12000 sits inside", what looks like a plural is a verb."""
        label = next(self.labels.of(figure.start()), None)
        last = _words(label)[-1:] if label else []
        return len(figure["number"]) > 2 and any(map(MONEY.fullmatch, last))

    def _verdict(self, figure: re.Match[str]) -> bool | None:
        """Whether its labels say that it is money. None if they do not say."""
        number, is_named = figure["number"], False
        for label in self.labels.of(figure.start()):
            if not (words := _words(label)[-5:]):
                continue
            if _is_id_or_count(words[-1]) and "per" not in words:
                return False
            if not label.is_field:
                if words[-1] in ("invoice", "quote"):
                    return False
                if YEAR.fullmatch(number) and words[-1] not in LEADS_TO_A_VALUE:
                    continue
            if any(map(MONEY.fullmatch, words)):
                return True
            counts = any(map(COUNTED.fullmatch, words))
            if any(map(MAYBE_MONEY.fullmatch, words)):
                return None if counts else True
            if counts and label.is_field:
                return False
            is_named = is_named or label.is_field
        return True if is_named and len(number) == 2 else None


def _words(label: Label) -> list[str]:
    return [word.lower() for word in LABEL_WORD.findall(label.text)]


def _is_id_or_count(word: str) -> bool:
    return bool(IDENTIFIES.fullmatch(word) or COUNTED.fullmatch(word))
