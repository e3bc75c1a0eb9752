"""Lays out the chart of the invention rate. A template draws it."""

import datetime
import math
from collections import Counter
from typing import NamedTuple

from reviewqueue.history.figures import DayRow

WIDTH, HEIGHT = 760, 260
LEFT, RIGHT, TOP, BOTTOM = 48, 730, 12, 228
MAX_LINES = 6
"""More cannot be told apart. The table under the chart has them all."""


class Point(NamedTuple):
    x: int
    y: int
    row: DayRow


class Line(NamedTuple):
    model: str
    points: list[Point]


class RateChart:
    width, height, left, right, bottom = WIDTH, HEIGHT, LEFT, RIGHT, BOTTOM

    def __init__(self, rows: list[DayRow]) -> None:
        """`rows` are in order of date, and each has citations."""
        self.first, self.days = rows[0].date, (rows[-1].date - rows[0].date).days
        highest = max(row.rate.share or 0 for row in rows) * 100
        self.step = next(step for step in (1, 2, 5, 10, 20, 25) if step * 4 >= highest)
        citations = Counter[str]()
        for row in rows:
            citations[row.model] += row.rate.citations
        models = sorted(model for model, _ in citations.most_common(MAX_LINES))
        self.left_out = len(citations) - len(models)
        self.lines = [Line(m, [self._point(row) for row in rows if row.model == m]) for m in models]

    @property
    def share_ticks(self) -> list[tuple[int, int]]:
        return [(self._y(self.step * n), self.step * n) for n in range(5)]

    @property
    def date_ticks(self) -> list[tuple[int, datetime.date]]:
        days = range(self.days, -1, -max(math.ceil(self.days / 7), 1))
        return [(self._x(day), self.first + datetime.timedelta(days=day)) for day in days]

    def _point(self, row: DayRow) -> Point:
        return Point(
            self._x((row.date - self.first).days), self._y((row.rate.share or 0) * 100), row
        )

    def _x(self, day: int) -> int:
        start = LEFT + 20
        return round(start + (RIGHT - start) * (day / self.days if self.days else 0.5))

    def _y(self, percent: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * percent / (self.step * 4))
