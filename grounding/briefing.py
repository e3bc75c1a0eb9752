"""What the rules judge, and what they yield. Rules do no I/O: all is looked up before they run."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from grounding.citations import Citation
from grounding.foreign_ids import ForeignId
from grounding.kinds import Kind
from grounding.markup.document import Cover, Document, Link, Passage, Span
from grounding.model_input import ModelInput
from grounding.pairing import Pairing
from grounding.profile import Profile
from grounding.records import Record
from grounding.resolve import Resolver

ABBREVIATION = r"(?<!\be\.g\.|\bi\.e\.|\bMrs\.)(?<!\bMr\.|\bMs\.|\bDr\.)"
SENTENCE_END = re.compile(rf"""\n|[.!?]{ABBREVIATION}[)"'”’\0]*+(?= )|。|\0[!?]""")


@dataclass(frozen=True, slots=True)
class Fault:
    """One occurrence of a problem. Those of one kind and `identity` become one finding."""

    kind: Kind
    identity: Hashable
    text: str
    message: str
    spans: tuple[Span, ...] = ()
    subject: object = None
    """What a fix needs to know."""


@dataclass
class ResolvedBriefing:
    document: Document
    profile: Profile
    given: ModelInput
    rep_ids: frozenset[str]
    citations: list[Citation]
    foreign_ids: list[ForeignId]
    pairings: list[Pairing]
    resolver: Resolver

    @cached_property
    def cited(self) -> list[tuple[Citation, Record]]:
        return [(citation, citation.record) for citation in self.citations if citation.record]

    @cached_property
    def sentences(self) -> list[Span]:
        return [sentence for p in self.document.passages for sentence in self.sentences_of(p)]

    @cached_property
    def references(self) -> Cover:
        """The text that numbers, foreign ids and bare addresses take up."""
        spans = [citation.span for citation in self.citations if not citation.link]
        return Cover(len(self.document.text), spans + [id_.span for id_ in self.foreign_ids])

    def sentences_of(self, passage: Passage) -> Iterator[Span]:
        """A line ends a sentence, and a table's row is one."""
        start = passage.span.start
        if passage.tag != "tr":
            for end in SENTENCE_END.finditer(self.document.text, *passage.span):
                yield Span(start, end.end())
                start = end.end()
        yield Span(start, passage.span.end)

    def citations_in(self, span: Span) -> list[Citation]:
        first, last = (bisect_left(self._starts, position) for position in span)
        return self.citations[first:last]

    def named_in(self, link: Link) -> list[Citation]:
        """The numbers and record addresses in a link's text."""
        return [c for c in self.citations_in(link.span) if not c.link and c.lookups]

    def link_around(self, span: Span) -> Citation | None:
        link = self.document.link_around(span)
        return self._by_link.get(link) if link else None

    @cached_property
    def _by_link(self) -> dict[Link, Citation]:
        return {citation.link: citation for citation in self.citations if citation.link}

    @cached_property
    def _starts(self) -> list[int]:
        return [citation.span.start for citation in self.citations]


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def shortened(text: str, length: int = 120) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
