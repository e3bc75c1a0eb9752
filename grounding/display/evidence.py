"""Gathers what each sentence rests on: its records, and the passages of the input that match it."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import starmap
from typing import NamedTuple

from grounding.check import Examination
from grounding.display.cards import card_for
from grounding.display.quoting import MAX_QUOTES, Quoter
from grounding.display.sentences import agreeing, as_read, number_at
from grounding.display.shared_words import terms_of
from grounding.display.stored import Evidence, Quote, SentenceEvidence
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Sentence
from grounding.evidence.dossiers import Dossier, in_order
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.records.record import Record

MAX_RECORDS = 4
"""For one sentence."""
MAX_SUBJECTS = 8
MAX_SENTENCES = 600
MAX_QUOTED_CHARACTERS = 64 * 1024
"""Past either of these, a check's further sentences get no evidence."""


def gather_evidence(examination: Examination) -> Evidence | None:
    """None when the records could not be read."""
    if (briefing := examination.briefing) is None:
        return None
    document, spans = briefing.document, briefing.choosable
    findings, agreed = defaultdict(list), defaultdict(list)
    for position, occurrences in enumerate(examination.faults):
        starts = (span.start for fault in occurrences for span in fault.spans)
        for number in {number_at(spans, start) for start in starts}:
            findings[number].append(position)
    for span in agreeing(examination):
        agreed[number_at(spans, span.start)].append(document.words(span))
    wrong = (f for found in examination.faults for f in found if f.kind is Kind.WRONG_VALUE)
    misstated = {spans[number_at(spans, fault.spans[0].start)] for fault in wrong}
    gatherer, sentences = _Gatherer(briefing, misstated), []
    for number, span in enumerate(spans):
        has_room = number < MAX_SENTENCES and gatherer.room > 0
        behind = gatherer.behind(span) if has_room else _Behind((), None, False)
        found, agreeing_here = tuple(findings.get(number, ())), tuple(agreed.get(number, ()))
        sentences.append(
            SentenceEvidence(
                span.start, span.end, as_read(document, span), found, agreeing_here, *behind
            )
        )
    cards = (card_for(record, briefing.resolver) for record, _ in gatherer.records.values())
    return Evidence(tuple(sentences), tuple(cards), tuple(starmap(Quote, gatherer.quotes)))


class _Behind(NamedTuple):
    cards: tuple[int, ...]
    quotes: tuple[int, ...] | None
    is_unsure: bool


class _Gatherer:
    """Numbers the records and the quotes, so that each is stored once."""

    def __init__(self, briefing: ResolvedBriefing, misstated: set[Span]) -> None:
        self.briefing, self.quoter = briefing, Quoter(briefing.statements)
        self.records: dict[tuple[str, str], tuple[Record, int]] = {}
        self.quotes: dict[tuple[str, str], int] = {}
        self.room = MAX_QUOTED_CHARACTERS
        self._uncited = briefing.statements.reader.uncited
        self._misstated = misstated
        self._doubted = {clause.sentence for clause in briefing.unsupported}
        self._subjects: dict[Hashable, tuple[list[Dossier], list[Record]]] = {}

    def behind(self, span: Span) -> _Behind:
        statements = self.briefing.statements
        reading = statements.reading_at(span.start)
        clause = reading and not reading.is_about_nothing and statements.clause_at(span.start)
        subject, meant = self._about(clause.sentence) if clause else ([], [])
        terms, records = terms_of(self._uncited[span.start : span.end]), meant
        if citations := reading and reading.citations and self.briefing.citations_in(span):
            cited = [citation.record for citation in citations if citation.record]
            records = list({record.identity: record for record in (*cited, *meant)}.values())
        if is_unsure := not records and 0 < len(subject) <= MAX_RECORDS:
            records = [dossier.record for dossier in subject]
        quotes = self.quoter.quotes(terms, subject)
        if span in self._misstated:  # A wrong value shares nothing with the right one.
            rows = [row for d in subject[:1] if not d.is_party for row in self.quoter.row_of(d)]
            quotes = list(dict.fromkeys([*rows, *quotes]))[:MAX_QUOTES]
        if clause and clause.sentence in self._doubted:  # To judge it, one must see what is known.
            quotes = list(dict.fromkeys([*quotes, *self.quoter.last_notes(subject)]))[:MAX_QUOTES]
        return _Behind(
            tuple(map(self._record_number, records[:MAX_RECORDS])),
            tuple(map(self._quote_number, quotes)),
            is_unsure,
        )

    def _about(self, sentence: Sentence) -> tuple[list[Dossier], list[Record]]:
        """What it may be about, and surely is. The next sentence is often about the same."""
        key = frozenset([(clause.subject, clause.is_sure) for clause in sentence.clauses])
        if key not in self._subjects:
            subject = _with_parents(in_order(sentence.subject)[:MAX_SUBJECTS])
            self._subjects[key] = subject, [dossier.record for dossier in _surely_about(sentence)]
        return self._subjects[key]

    def _record_number(self, record: Record) -> int:
        return self.records.setdefault(record.identity, (record, len(self.records)))[1]

    def _quote_number(self, quote: tuple[str, str]) -> int:
        if quote not in self.quotes:
            self.quotes[quote] = len(self.quotes)
            self.room -= len(quote[1])
        return self.quotes[quote]


def _surely_about(sentence: Sentence) -> list[Dossier]:
    """Of a customer's many records, the customer stands for all."""
    sure = {dossier for clause in sentence.clauses if clause.is_sure for dossier in clause.subject}
    found = _with_parents(in_order(sure))
    return found if len(sure) < MAX_RECORDS else [dossier for dossier in found if dossier.is_party]


def _with_parents(dossiers: list[Dossier]) -> list[Dossier]:
    parents = (parent for dossier in dossiers for parent in dossier.parents)
    return list(dict.fromkeys([*dossiers, *parents]))
