"""The parts of the input, with the records that each one names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import islice, pairwise

from grounding.citations.links import Target, link_reader
from grounding.citations.numbers import Number, number_reader
from grounding.citations.resolver import Resolver
from grounding.evidence.dates import Day, days_in
from grounding.evidence.english import stems_of
from grounding.evidence.entries import Entry
from grounding.evidence.lines import LOGGED
from grounding.evidence.outline import outline
from grounding.evidence.parts import Part
from grounding.lazy import cached_property
from grounding.profile import Profile
from grounding.records.record import Record

MAX_LOOKED_UP = 500
"""Distinct numbers and links of the input. Passages about further ones belong to no record."""
LONG_ENTRY = 400
LONGEST_HEADING = 500

_LINKS = re.compile(r"\]\([^\s()]*+\)|https?://\S++|\[(?=[^\[\]]*+\]\()|\\(?=\W)")
_WHEN = re.compile(
    r"(?i)|at|on|when|ts|(?:logged|noted|posted|sent|written|entered)(?:[ _]?(?:at|on))?"
    r"|(?:note|entry|activity|call|log|event)?[ _]?(?:date(?:[ _]?time)?|time(?:stamp)?)"
)
_BRACKETED = re.compile(r"\[[^][]{6,24}]")
_WHO = re.compile("(?i)author|who|by|user|(?:logged|written|entered)[ _]?by")
_SENTENCE_END = re.compile(r" (?<=[a-z]{2}[.!?] )(?=[A-Z])")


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
        own = self.parent.text if self.parent.part.is_heading else ""
        return f"{self.parent.heading}\n{own[-LONGEST_HEADING:]}"[-LONGEST_HEADING:]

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
        text = " ".join([self.heading, *when[:1]]).strip()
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
