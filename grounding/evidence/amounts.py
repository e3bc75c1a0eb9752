"""Sums of money and physical measurements, read as values."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grounding.evidence.notation import (
    CURRENCY_WORDS,
    FIGURE,
    SPACED_FIGURE,
    SPELT,
    Reading,
    currency_after,
    currency_before,
    every_figure,
    readings,
    scale_of,
    sign_of,
    spelt_reading,
)
from grounding.evidence.units import Named, Unit, unit_at
from grounding.markup.document import Span
from grounding.markup.folding import DASHES

UNSAID_ROUNDING = 0.01
HEDGE_BEFORE = re.compile(
    r"(?:[~≈<>]|\b(?:about|almost|approx\.?|approximately|around|circa|ca\.|close to|near(?:ly)?|"
    r"topp(?:ed|ing)|tops|"
    r"over|roughly|some|under|above|below|(?:more|less) than|at least|up to|upwards of|"
    r"(?:short|shy|north) of|est\.|estimated)) ?\Z",
    re.IGNORECASE,
)
HEDGE_AFTER = re.compile(r"\+|-?ish\b|-odd| or so\b|[- ]plus\b(?! [^a-z]| tax)")
RANGE_JOINT = re.compile(rf"[-~{DASHES}]| ?[x×] ?|(?P<loose> (?:[-{DASHES}]|to|and) )")
RANGE_OPENING = re.compile(r"\b(?:from|between) \Z", re.IGNORECASE)
# The tail of an id, a date, a time or a fraction.
INSIDE_TOKEN = re.compile(r"(?<=[_.,/:#])(?<![A-Za-z]:)|(?<=[A-Za-z]-)")
# Else /orders/950 or (312) 555-0950 would give the value 950.
NO_VALUE = re.compile(
    r"[/0-9](?:(?<=[a-z]{3}/)[0-9]++(?![.,][0-9])|(?<=\b[0-9])[0-9]{2}"
    r"(?:[0-9]-[0-9]{2}-[0-9]{2}|(?:\) ?|-)[0-9]{3}-[0-9]{4}\b))"
)
SPELT_SUM = re.compile(rf"\b{SPELT} (?:{CURRENCY_WORDS})\Z", re.IGNORECASE)
SPELT_CURRENCY = re.compile(" (?:dollars|euros)")

# "Suite 3A", "1500 W Main St" and "step 2 A quick call" measure nothing.
PLACE_BEFORE = re.compile(
    r"\b(?:apt|apartment|bay|building|dock|error|exit|floor|form|gate|item|lot|model|option|part|"
    r"phase|plan|room|route|seat|section|series|step|suite|ste|tier|top|unit|zone)\.? #?\Z",
    re.IGNORECASE,
)
SIGNED_AS_UNIT = re.compile(
    r"(?:[0-9] ?(?:V|W(?!-|\.? [A-Z0-9])|(?<![0-9]{3})L(?![-.]\w| [A-Z])|g)|[0-9] m"
    r"|[0-9](?:A| A(?! (?!breaker|circuit|fuse|load|draw|on\b|at\b|max)\w))(?![-/&])"
    r"|[0-9.][0-9] ?[CF](?![-&+#]|\.? [A-Z])|[0-9] ?in(?= (?:wide|long|deep|high|tall|thick|x)\b)"
    r"|[0-9] ?bar(?! (?!and|at|of|on|in|is|to|or)[a-z]))"
)
FIGURE_OF_SPEECH = re.compile(
    r"(?:180|360)(?:[ -]degree\b|°(?! ?[CF]))|(?<=[0-9 ]h )[0-9]+ m\b|[0-9]+ m [0-9]+ ?s\b"
    r"|(?:19|20)[0-9]{2} [A-Z][a-z]"
)
"""A 360-degree review, minutes, and the 2026 Miles account."""


_PARTS = {"a quarter": 0.25, "three quarters": 0.75, "a third": 1 / 3}
_PART_OF = re.compile(r"\b(a quarter|three[ -]quarters|a third) of $")


_ALONE_IN_A_CELL = re.compile(r"(?<=[\t\n])[0-9:]++\t")


class Amount(NamedTuple):
    span: Span
    readings: list[Reading]
    """Each value that the digits can mean, and the step of its last digit."""
    unit: Unit | None = None
    range: Span | None = None
    """Of "$10–15K", for both of its ends."""


def sums_of_money(text: str) -> Iterator[Amount]:
    return (amount for amount in amounts_in(text) if not amount.unit)


def amounts_in(text: str) -> Iterator[Amount]:
    """Sums and measurements."""
    previous, position = None, 0
    while figure := FIGURE.search(text, position):
        spaced = SPACED_FIGURE.match(text, figure.start())
        found = (spaced and _read(text, spaced, previous)) or _read(text, figure, previous)
        yield from found
        previous = None if found else figure
        position = max(figure.end("number"), found[-1].span.end if found else 0)
    for currency in SPELT_CURRENCY.finditer(text):
        words = SPELT_SUM.search(text, max(currency.start() - 80, 0), currency.end())
        if words:
            value, step = spelt_reading(words["spelt"])
            part = _PART_OF.search(text, max(words.start() - 20, 0), words.start())
            share, start = (
                (_PARTS[part[1].replace("-", " ")], part.start()) if part else (1, words.start())
            )
            yield _hedged(text, Amount(Span(start, words.end()), [(value * share, step * share)]))


def values_in(text: str) -> set[float]:
    """What any figure in this text can mean. `Figures` tells the sums from the rest."""
    figures = {match[0]: match for match in every_figure(NO_VALUE.sub(" ", text))}
    return {
        value * scale
        for figure in figures.values()
        for value, _ in readings(figure["number"])
        for scale in (1, scale_of(figure))
    }


def rounds_from(amount: Amount, values: Sequence[float]) -> bool:
    """Whether one of these sorted values gives the amount, rounded either way."""
    for low, high in map(bounds, amount.readings):
        index = bisect_right(values, low)
        if index < len(values) and values[index] < high:
            return True
    return False


def bounds(reading: Reading) -> tuple[float, float]:
    """What rounds to it lies between these. Nobody rounds $1,840 up to "$1M"."""
    value, reach = abs(reading[0]), reading[1] * (1 - 1e-6)
    return value - (min(reach, value / 2) or reach), value + reach


def widened(reading: Reading) -> Reading:
    """With no closing zeros among the digits shown, as in "about $1,800"."""
    value, step = reading
    while value and step >= 1 and value % (step * 10) == 0:
        step *= 10
    return value, step


def _read(text: str, figure: re.Match[str], previous: re.Match[str] | None) -> list[Amount]:
    if _ALONE_IN_A_CELL.match(text, figure.start()):
        return []
    if before := currency_before(text, figure):
        amounts = _sum_or_range(text, before.start(), figure)
    elif INSIDE_TOKEN.match(text, figure.start()):
        return []
    elif after := currency_after(text, figure):
        scale = scale_of(figure) / (100 if after["cents"] else 1)
        amount = Amount(Span(figure.start(), after.end()), _values(figure, scale))
        amounts = _with_opening(text, previous, amount, scale)
    elif (named := unit_at(text, figure.end("number"))) and _measures(text, figure, named):
        sign = sign_of(figure) if named.unit.quantity == "temperature" else 1
        amount = Amount(Span(figure.start(), named.end), _values(figure, sign), named.unit)
        amounts = _with_opening(text, previous, amount, 1)
    else:
        return []
    return [_hedged(text, amount) for amount in amounts if amount.readings]


def _sum_or_range(text: str, start: int, figure: re.Match[str]) -> list[Amount]:
    """Where the currency comes first: "$10", or "$10–15K"."""
    amount = Amount(Span(start, figure.end()), _values(figure, scale_of(figure)))
    if " " in figure["number"]:  # "$5 100 times"
        amount.readings.extend(readings(figure["number"].split()[0]))
    joint = RANGE_JOINT.match(text, figure.end())
    position = joint.end() + text.startswith(text[start], joint.end()) if joint else 0
    if not (joint and (last := FIGURE.match(text, position))) or "x" in joint[0] or "×" in joint[0]:
        return [amount]
    shared = _values(figure, scale_of(last)) if last["scale"] and not figure["scale"] else []
    end = Amount(Span(joint.end(), last.end()), _values(last, scale_of(last)))
    if not (amount.readings and end.readings) or end.readings[0] <= amount.readings[0]:
        return [amount]
    if shared and shared[0] < end.readings[0]:
        amount = amount._replace(readings=shared + amount.readings)
    # "$245 to 300 customers" is no range, and an end with its own sign is read by itself.
    if position > joint.end() or (joint["loose"] and not last["scale"]):
        return [amount]
    return _as_range(amount, end)


def _with_opening(
    text: str, first: re.Match[str] | None, end: Amount, scale: float
) -> list[Amount]:
    """Where the currency or unit comes last: "10–15 €", "from 120 to 130 lbs", "12 x 14 ft"."""
    joint = first and RANGE_JOINT.fullmatch(text, first.end(), end.span.start)
    if not (first and joint) or INSIDE_TOKEN.match(text, first.start()):
        return [end]
    if joint["loose"] and not RANGE_OPENING.search(text, max(first.start() - 8, 0), first.start()):
        return [end]
    is_product = "x" in joint[0] or "×" in joint[0]
    if is_product and not (end.unit and end.unit.quantity == "length" and first["number"] > "1"):
        return [end]
    if end.unit and end.unit.quantity == "temperature":
        scale = sign_of(first)
    values = _values(first, scale_of(first) if first["scale"] else scale)
    if not (values and end.readings) or (values[0] > end.readings[0] and not is_product):
        return [end]
    return _as_range(Amount(Span(*first.span()), values, end.unit), end)


def _as_range(first: Amount, last: Amount) -> list[Amount]:
    whole = Span(first.span.start, last.span.end)
    return [first._replace(range=whole), last._replace(range=whole)]


def _measures(text: str, figure: re.Match[str], named: Named) -> bool:
    start = figure.start()
    if FIGURE_OF_SPEECH.match(text, start):
        return False
    if not named.is_doubtful:
        return True
    sign = SIGNED_AS_UNIT.search(text, start, named.end + 12)
    is_place = PLACE_BEFORE.search(text, max(start - 12, 0), start)
    return bool(sign and sign.end() == named.end and not is_place)


def _values(figure: re.Match[str], scale: float) -> list[Reading]:
    return [(value * scale, step * abs(scale)) for value, step in readings(figure["number"])]


def _hedged(text: str, amount: Amount) -> Amount:
    start, end = amount.range or amount.span
    if HEDGE_BEFORE.search(text, max(start - 16, 0), start) or HEDGE_AFTER.match(text, end):
        return amount._replace(readings=list(map(widened, amount.readings)))
    if not amount.unit and amount.readings[0][0] % 100 == 0:
        return amount._replace(readings=list(map(_nearly, amount.readings)))
    return amount


def _nearly(reading: Reading) -> Reading:
    """People write "$57,000" for 56,840 with no "about"."""
    value, step = reading
    return value, max(step, min(widened(reading)[1], value * UNSAID_ROUNDING))
