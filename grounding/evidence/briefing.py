"""What the rules judge. They do no I/O: all is looked up before they run."""

import datetime
from bisect import bisect_left
from dataclasses import dataclass

from grounding.citations.citation import Citation
from grounding.citations.foreign_ids import ForeignId
from grounding.citations.resolver import Resolver
from grounding.evidence.amounts import Amount, amounts_in
from grounding.evidence.clauses import BLANK, Clause, ClauseReader, trimmed
from grounding.evidence.contacts import email_addresses, foreign_numbers, phone_numbers
from grounding.evidence.dossiers import Dossiers
from grounding.evidence.given import Given
from grounding.evidence.pairing import Pairing
from grounding.evidence.passages import Passages
from grounding.evidence.statements import Statements
from grounding.evidence.support import unsupported
from grounding.evidence.totals import Totals
from grounding.lazy import cached_property
from grounding.markup.document import Cover, Document, Link, Span
from grounding.profile import Profile
from grounding.records.record import Record, same_key


@dataclass
class ResolvedBriefing:
    document: Document
    profile: Profile
    given: Given
    rep_ids: frozenset[str]
    citations: list[Citation]
    foreign_ids: list[ForeignId]
    pairings: list[Pairing]
    resolver: Resolver
    passages: Passages
    date: datetime.date | None

    @cached_property
    def cited(self) -> list[tuple[Citation, Record]]:
        return [(citation, citation.record) for citation in self.citations if citation.record]

    @cached_property
    def references(self) -> Cover:
        """The text that numbers, foreign ids and bare addresses take up."""
        return Cover(len(self.document.text), self._reference_spans)

    @cached_property
    def _reference_spans(self) -> list[Span]:
        spans = [citation.span for citation in self.citations if not citation.link]
        return spans + [id_.span for id_ in self.foreign_ids]

    @cached_property
    def sentences(self) -> list[Span]:
        return [
            span
            for block in self.document.blocks
            for span in self.statements.reader.sentence_spans(block)
        ]

    @cached_property
    def choosable(self) -> list[Span]:
        """Every sentence and row that shows anything, from its first character on."""
        spans = [trimmed(self.document, span, BLANK) for span in self.sentences]
        return [span for span in spans if span.start < span.end]

    @cached_property
    def _reader(self) -> ClauseReader:
        return ClauseReader(self.document, self._reference_spans, self.citations_in)

    @cached_property
    def statements(self) -> Statements:
        reader = self._reader
        cited = [record for _, record in self.cited]
        are_all = self.given.is_complete and self.passages.is_whole
        return Statements(reader, self.passages, Dossiers(self.resolver, self.date, are_all), cited)

    @cached_property
    def amounts(self) -> list[Amount]:
        return [a for a in amounts_in(self.document.text) if not self.references.touches(a.span)]

    @cached_property
    def sums(self) -> list[Amount]:
        return sorted((amount for amount in self.amounts if not amount.unit), key=lambda a: a.span)

    @cached_property
    def phones(self) -> list[tuple[Span, str]]:
        found = phone_numbers(self.document.text, self.profile.phone_region)
        return [phone for phone in found if not self.references.touches(phone[0])]

    @cached_property
    def dialled(self) -> list[tuple[Span, str]]:
        """The phones, and long runs of digits that may be another country's."""
        known = Cover(len(self.document.text), [span for span, _ in self.phones])
        others = foreign_numbers(self.statements.reader.plain)
        return sorted([*self.phones, *(each for each in others if not known.touches(each[0]))])

    @cached_property
    def emails(self) -> list[tuple[Span, str]]:
        return list(email_addresses(self.document.text))

    @cached_property
    def totals(self) -> Totals:
        return Totals(self.statements, self.sums)

    @cached_property
    def unsupported(self) -> list[Clause]:
        return unsupported(self.statements) if self.given.is_complete else []

    def read_ahead(self) -> object:
        """What the rules will ask of the text alone, so it can be read while a database works."""
        return self.sums, self._reader

    def is_own(self, case: Record) -> bool:
        """Whether one of the reps has it."""
        owner = case.row[case.type.work.owner] if case.type.work else ""
        return owner in self.rep_ids or any(same_key(owner, rep) for rep in self.rep_ids)

    def citations_in(self, span: Span) -> list[Citation]:
        starts = self._starts
        return self.citations[bisect_left(starts, span.start) : bisect_left(starts, span.end)]

    def sums_in(self, span: Span) -> list[Amount]:
        first, last = (bisect_left(self.sums, at, key=lambda a: a.span.start) for at in span)
        return self.sums[first:last]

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
