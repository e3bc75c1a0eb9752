"""A field or a note of the input, with what has been read from it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from grounding.evidence.dates import Day, days_in, placed_days
from grounding.evidence.english import stems_of
from grounding.lazy import cached_property

if TYPE_CHECKING:
    from grounding.evidence.passages import Passage

Reader = TypeVar("Reader", bound=Callable[..., object])
_REMARK_END = re.compile(r"""[.;!?·](?<!\b[MD][rs]\.)["”]? """)
_LETTER = re.compile(r"[^\W\d]{2}")
label_stems = lru_cache(maxsize=256)(stems_of)
"""Every row of a table has the same labels."""


class Entry:
    """A field or a note: the smallest piece of evidence. A record's own column has no passage."""

    def __init__(
        self, label: str, text: str, passage: "Passage | None" = None, today: date | None = None
    ) -> None:
        self.label, self.text, self.passage, self.today = label, text, passage, today
        self.is_field = bool(label) and text.count(" ") < 5

    @cached_property
    def readings(self) -> dict[Hashable, Any]:
        return {}

    def __str__(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text

    @cached_property
    def stems(self) -> frozenset[str]:
        if self.is_field and not _LETTER.search(self.text):
            return label_stems(self.label)
        return stems_of(f"{self.label} {self.text}")

    def stems_around(self, position: int) -> frozenset[str]:
        """Those of the sentence that holds this position of its text."""
        place = bisect_right(self._sentence_starts, position)
        if place not in self._sentence_stems:
            self._sentence_stems[place] = stems_of(self.sentence_at(position))
        return self._sentence_stems[place]

    def sentence_at(self, position: int) -> str:
        starts = self._sentence_starts
        place = bisect_right(starts, position)
        return self.text[starts[place - 1] : starts[place] if place < len(starts) else None].strip()

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *[end.end() for end in _REMARK_END.finditer(self.text)]]

    @cached_property
    def _sentence_stems(self) -> dict[int, frozenset[str]]:
        return {}

    @cached_property
    def placed_days(self) -> list[tuple[int, frozenset[Day]]]:
        """What each date or day in its text can mean, by where it stands."""
        return placed_days(self.text, self.today, self.stamp)

    @property
    def stamp(self) -> frozenset[Day]:
        return self.passage.stamp if self.passage else frozenset()

    @cached_property
    def fixed_days(self) -> frozenset[Day]:
        """Those that are written as dates."""
        return days_in(str(self), None, self.stamp)

    @cached_property
    def days(self) -> frozenset[Day]:
        labelled = days_in(self.label, self.today, self.stamp) if self.label else self.stamp
        return labelled.union(*[days for _, days in self.placed_days])


def read_once(read: Reader) -> Reader:
    """Keeps the result with the entry, which many clauses are compared with."""

    def kept(entry: Entry, *args: Hashable) -> Any:
        if (key := (read, args)) not in entry.readings:
            entry.readings[key] = read(entry, *args)
        return entry.readings[key]

    return cast(Reader, kept)
