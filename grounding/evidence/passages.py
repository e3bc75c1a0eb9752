"""The parts of the input, with the records that each one names."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, TypeVar, cast

from grounding.citations.links import Target, link_reader
from grounding.citations.numbers import Number, number_reader
from grounding.citations.resolver import Resolver
from grounding.evidence.dates import Day, days_in, placed_days
from grounding.evidence.english import stems_of
from grounding.evidence.lines import LOGGED
from grounding.evidence.outline import outline
from grounding.evidence.parts import Part
from grounding.lazy import cached_property
from grounding.profile import Profile
from grounding.records.record import Record

Reader = TypeVar("Reader", bound=Callable[..., object])
MAX_LOOKED_UP = 500
"""Distinct numbers and links of the input. Passages about further ones belong to no record."""
LONG_ENTRY = 400

_LINKS = re.compile(r"\]\([^\s()]*+\)|https?://\S++|\[(?=[^\[\]]*+\]\()|\\(?=\W)")
_WHEN = re.compile(
    r"(?i)|at|on|when|ts|(?:logged|noted|posted|sent|written|entered)(?:[ _]?(?:at|on))?"
    r"|(?:note|entry|activity|call|log|event)?[ _]?(?:date(?:[ _]?time)?|time(?:stamp)?)"
)
_LETTER = re.compile(r"[^\W\d]{2}")
label_stems = lru_cache(maxsize=256)(stems_of)
"""Every row of a table has the same labels."""
_BRACKETED = re.compile(r"\[[^][]{6,24}]")
_WHO = re.compile("(?i)author|who|by|user|(?:logged|written|entered)[ _]?by")
_REMARK_END = re.compile(r"""[.;!?·](?<!\b[MD][rs]\.)["”]? """)
_SENTENCE_END = re.compile(r" (?<=[a-z]{2}[.!?] )(?=[A-Z])")


class Entry:
    """A field or a note: the smallest piece of evidence. A record's own column has no passage."""

    def __init__(
        self, label: str, text: str, passage: "Passage | None" = None, today: date | None = None
    ) -> None:
        self.label, self.text, self.passage, self.today = label, text, passage, today
        self.is_field = bool(label) and text.count(" ") < 5
        self.readings: dict[Hashable, Any] = {}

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


@dataclass(eq=False)
class Passage:
    part: Part
    parent: "Passage | None"
    today: date | None
    names: list[Number | Target] = field(default_factory=list)
    """The numbers and record links in it."""
    has_links: bool = True

    def cut_before(self, places: list[int]) -> list["Passage"]:
        """At these of its fields."""
        part, cuts = self.part, pairwise([0, *places, len(self.part.fields)])
        parts = (Part(part.parent, part.fields[start:end]) for start, end in cuts)
        return [Passage(each, self.parent, self.today) for each in parts]

    @cached_property
    def fields(self) -> list[tuple[str, str]]:
        fields = self.part.fields
        if self.has_links:
            fields = [(label, _without_links(text)) for label, text in fields]
        if self.part.is_object and not self.names and any(t.count(" ") > 4 for _, t in fields):
            # A note, its date and its author are read together.
            return [("", " · ".join([text for _, text in fields]))]
        return fields

    @cached_property
    def entries(self) -> list[Entry]:
        return [
            Entry(label, piece, self, self.today)
            for label, text in self.fields
            for piece in (_SENTENCE_END.split(text) if len(text) > LONG_ENTRY else [text])
            if piece
        ]

    @cached_property
    def text(self) -> str:
        lines = [f"{label}: {text}" if label else text for label, text in self.part.fields]
        return _without_links("\n".join(lines))

    @cached_property
    def own_stems(self) -> frozenset[str]:
        """Those of its values, without the labels that all such passages have."""
        values = [text for _, text in self.part.fields if "@" not in text or " " in text]
        return stems_of(_without_links("\n".join(values)))

    @cached_property
    def short_stems(self) -> frozenset[str]:
        return stems_of(
            _without_links("\n".join(t for _, t in self.part.fields if t.count(" ") < 8))
        )

    @cached_property
    def heading(self) -> str:
        """The headings and mail headers that it stands under."""
        if self.parent is None:
            return ""
        return f"{self.parent.heading}\n{self.parent.text if self.parent.part.is_heading else ''}"

    @property
    def author(self) -> str:
        fields = self.part.fields[:12]
        return next((t for label, t in fields if _WHO.fullmatch(label) and len(t) < 60), "")

    @cached_property
    def stamp(self) -> frozenset[Day]:
        """When it was written: by its headings, a field such as "date", or its first words."""
        when = [
            text
            for label, text in self.part.fields[:12]
            if len(text) < 60 and text.lstrip("[")[:1].isdigit() and _WHEN.fullmatch(label)
        ]
        label, opening = self.part.fields[0] if self.part.fields else ("", "")
        if not (when or label) and (logged := LOGGED.match(opening) or _BRACKETED.match(opening)):
            when = [logged[0]]
        text = " ".join([self.heading[-500:], *when[:1]]).strip()
        return days_in(text, self.today) if text else frozenset()


class Passages:
    def __init__(self, texts: Sequence[str], profile: Profile, today: date | None) -> None:
        self._numbers, self._links = number_reader(profile), link_reader(profile)
        self._links_read = 0
        self._records: dict[Number | Target, Record] | None = None
        by_part: dict[Part | None, Passage] = {}
        for part in outline(texts):
            # With its label, a bare number under "Ticket" is one.
            text = "\t".join([f"{label}: {text}" for label, text in part.fields])
            parent, has_links = by_part.get(part.parent), "/" in text or "\\" in text
            by_part[part] = Passage(part, parent, today, self._names(text), has_links)
        self.all = list(by_part.values())
        distinct = dict.fromkeys([name for passage in self.all for name in passage.names])
        self.looked_up = {name: name.lookups for name in islice(distinct, MAX_LOOKED_UP)}
        self.is_whole = len(distinct) <= MAX_LOOKED_UP and self._links_read <= 4 * MAX_LOOKED_UP

    def records(self, resolver: Resolver) -> dict[Number | Target, Record]:
        """Those that it names, once they have been fetched."""
        if self._records is None:
            found = ((name, resolver.get(lookups)) for name, lookups in self.looked_up.items())
            self._records = {name: record for name, record in found if record}
        return self._records

    def _names(self, text: str) -> list[Number | Target]:
        names: list[Number | Target] = [number for _, number in self._numbers.find(text)]
        if "/" in text and self._links_read <= 4 * MAX_LOOKED_UP:
            for _, target in self._links.find(text):
                self._links_read += 1
                names.append(target)
        return names


def _without_links(text: str) -> str:
    return _LINKS.sub("", text).strip() if "/" in text or "\\" in text else text
