"""The figures in the model's input, to ask whether it has a sum or a measurement.

They are indexed by value alone. What a figure stands for is only worked out when it is a match.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from grounding.evidence.amounts import Amount, bounds, widened
from grounding.evidence.notation import (
    CURRENCY_AFTER,
    SPELT,
    Reading,
    every_figure,
    readings,
    scale_of,
    sign_of,
    spelt_reading,
)
from grounding.evidence.roles import Roles
from grounding.evidence.units import Unit, conversions, unit_at, units_like
from grounding.lazy import cached_property

SHARED_SCALE = re.compile(r"(?: ?[-–—] ?| to | and )[$€£]?")
SPELT_FIGURE = re.compile(rf"[^a-z]{SPELT}(?=(?P<after>(?:[ -]\w+){{0,2}}))")
CONVERTED_ROUNDING = 0.03
"""30 m is "100 ft": a converted value may be this much further off, if it is round."""


class Figures:
    def __init__(self, text: str) -> None:
        self.text = text
        self._roles = Roles(text)
        self._verdicts: dict[Hashable, _Verdicts] = defaultdict(_Verdicts)

    def vouch_for(self, amount: Amount) -> bool:
        return self._has(amount) or self._spelt._has(amount)

    def _has(self, amount: Amount) -> bool:
        has = self._has_measurement if amount.unit else self._has_sum
        return any(has(amount, reading) for reading in amount.readings)

    def _has_sum(self, amount: Amount, reading: Reading) -> bool:
        low, high = bounds(reading)
        return self._any("sum", low, high, self._is_sum) or self._any(
            "cents", low * 100, high * 100, lambda figure, _: self._roles.is_in_cents(figure)
        )

    def _has_measurement(self, amount: Amount, reading: Reading) -> bool:
        assert amount.unit is not None
        value, step = reading
        for unit in units_like(amount.unit):
            if unit != amount.unit:
                step = max(step, min(widened(reading)[1], abs(value) * CONVERTED_ROUNDING))
            if any(
                self._reads(unit, *each) for each in conversions((value, step), amount.unit, unit)
            ):
                return True
        return False

    def _reads(self, unit: Unit, value: float, step: float) -> bool:
        if unit.quantity != "temperature":
            return self._any(unit, *bounds((value, step)), partial(self._is_in, unit, None))
        reach = step * (1 - 1e-6)
        return any(
            self._any((unit, sign), at - reach, at + reach, partial(self._is_in, unit, sign))
            for sign, at in ((1, value), (-1, -value))
        )

    def _is_sum(self, figure: re.Match[str], is_scaled: bool) -> bool:
        # "$5 million" is no five dollars.
        return (is_scaled or not figure["scale"]) and self._roles.may_be_sum(figure)

    def _is_in(self, unit: Unit, sign: int | None, figure: re.Match[str], is_scaled: bool) -> bool:
        if sign and sign != sign_of(figure):
            return False
        if is_scaled:  # "1.2 million sq ft"
            named = unit_at(self.text, figure.end())
            return bool(named and named.unit == unit)
        return self._roles.may_be_in(figure, unit)

    def _any(
        self, role: Hashable, low: float, high: float, fits: Callable[[re.Match[str], bool], bool]
    ) -> bool:
        values, verdicts = self._values, self._verdicts[role]
        index = verdicts.next_open(bisect_right(values, low))
        while index < len(values) and values[index] < high:
            if index in verdicts.fitting or any(fits(*f) for f in self._by_value[values[index]]):
                verdicts.fitting.add(index)
                return True
            verdicts.unfit[index] = index + 1
            index = verdicts.next_open(index)
        return False

    @cached_property
    def _by_value(self) -> dict[float, list[tuple[re.Match[str], bool]]]:
        """Each figure, and whether its scale is in the value."""
        by_value, previous = defaultdict(list), None
        for figure in every_figure(self.text):
            for value, _ in readings(figure["number"]):
                by_value[value].append((figure, False))
            if figure["scale"]:
                for scaled in self._sharing_the_scale(previous, figure):
                    for value, _ in readings(scaled["number"]):
                        by_value[value * scale_of(figure)].append((figure, True))
            previous = figure
        return by_value

    def _sharing_the_scale(
        self, previous: re.Match[str] | None, figure: re.Match[str]
    ) -> Iterator[re.Match[str]]:
        yield figure
        if previous and SHARED_SCALE.fullmatch(self.text, previous.end(), figure.start()):
            yield previous

    @cached_property
    def _values(self) -> list[float]:
        return sorted(self._by_value)

    @cached_property
    def _spelt(self) -> "Figures":
        """Those written in words, such as "two miles"."""
        lines = (
            f"{spelt_reading(words)[0]:.2f}{after}"
            for words, after in sorted(set(SPELT_FIGURE.findall(f" {self.text.lower()}")))
            if CURRENCY_AFTER.match(after) or unit_at(after, 0) or words.endswith(("ion", "sand"))
        )
        return Figures("\n".join(lines))


class _Verdicts:
    """Which values fit one role. Runs of those that do not are stepped over in one go."""

    def __init__(self) -> None:
        self.fitting: set[int] = set()
        self.unfit: dict[int, int] = {}

    def next_open(self, index: int) -> int:
        passed = []
        while index in self.unfit:
            passed.append(index)
            index = self.unfit[index]
        self.unfit.update(dict.fromkeys(passed, index))
        return index
