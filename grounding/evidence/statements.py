"""What a briefing states, bound to the evidence for it. Rules and the review page share this."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, islice
from operator import attrgetter, itemgetter

from grounding.evidence.amounts import Amount, bounds
from grounding.evidence.choices import Choices
from grounding.evidence.clauses import Clause, ClauseReader, Sentence
from grounding.evidence.concordance import Concordance
from grounding.evidence.dossiers import (
    MAX_ENTRIES,
    Dossier,
    Dossiers,
    families,
    in_order,
    with_parents,
)
from grounding.evidence.english import is_english
from grounding.evidence.entries import Entry
from grounding.evidence.filing import file_passages
from grounding.evidence.matching import MAX_SHARERS, Matcher
from grounding.evidence.passages import Passages
from grounding.evidence.people import Name, names_in
from grounding.evidence.subjects import Reading, read_blocks
from grounding.lazy import cached_property
from grounding.markup.document import Span
from grounding.records.record import Record
from grounding.records.values import as_dates

_START = attrgetter("span.start")
_LIST_OF_FIGURES = re.compile(r"[0-9]\w{0,2}(?: [A-Z]\w+)? (?:and|or) (?:[A-Z]\w+ |[$€£])?[0-9]")


class Statements:
    def __init__(
        self, reader: ClauseReader, passages: Passages, dossiers: Dossiers, cited: list[Record]
    ) -> None:
        self.reader, self.passages, self.today = reader, passages, dossiers.today
        self._dossiers, self._cited = dossiers, cited
        self._scopes: dict[Clause, set[Dossier]] = {}
        self._entries: dict[frozenset[Dossier], list[Entry]] = {}
        self.readings = read_blocks(reader, lambda: self.matcher)
        self._starts = [reading.block.span.start for reading in self.readings]
        self.words = frozenset[str]().union(*[reading.words for reading in self.readings])
        self.is_english = is_english(self.words, reader.only_words)

    @cached_property
    def records(self) -> list[Record]:
        """Those that are cited, or that the input names."""
        named = self.passages.records(self._dossiers.resolver).values()
        return list({record.identity: record for record in (*self._cited, *named)}.values())

    @cached_property
    def has_date_columns(self) -> bool:
        shown = [record.row[column] for record in self.records for column in record.type.show]
        return any(as_dates(value) for value in shown if value[4:5] == "-")

    @cached_property
    def choices(self) -> Choices:
        return Choices(self.records)

    @cached_property
    def matcher(self) -> Matcher:
        return file_passages(self.passages, self._dossiers, self._cited, self.choices)

    @property
    def dossiers(self) -> Dossiers:
        return self.matcher.dossiers

    @cached_property
    def concordance(self) -> Concordance:
        return Concordance(self.passages.all)

    @cached_property
    def names(self) -> list[Name]:
        return list(names_in(self.reader.plain))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for reading in self.readings for sentence in reading.sentences]

    def reading_at(self, position: int) -> Reading | None:
        index = bisect_right(self._starts, position) - 1
        return self.readings[index] if index >= 0 else None

    def clause_at(self, position: int) -> Clause | None:
        if (place := bisect_right(self._starts, position)) == 0:
            return None
        reading = self.readings[place - 1]
        place = bisect_right(reading.clause_starts, position)
        return (
            clause if place and position < (clause := reading.clauses[place - 1]).span.end else None
        )

    def stands_alone(self, clause: Clause) -> bool:
        """Whether it is all of a heading or a paragraph, as the label of a list is."""
        reading = self.reading_at(clause.span.start)
        return bool(reading and not reading.is_item and reading.clauses == [clause])

    def after(self, sentence: Sentence) -> Sentence | None:
        """The next one of its block."""
        sentences = reading.sentences if (reading := self.reading_at(sentence.span.start)) else []
        index = bisect_right(sentences, sentence.span.start, key=_START)
        return sentences[index] if index < len(sentences) else None

    def with_any(self, words: frozenset[str], needs_a_subject: bool = False) -> list[Clause]:
        """Most blocks are passed over at this cost, and never meet a rule's pattern."""
        if not (words := words & self.words):
            return []
        readings = [each for each in self.readings if not words.isdisjoint(each.words)]
        if needs_a_subject:
            readings = [each for each in readings if not each.is_about_nothing]
        return [c for each in readings for c in each.clauses if not words.isdisjoint(c.words)]

    def matching(self, pattern: re.Pattern[str]) -> Iterator[Clause]:
        clauses = (self.clause_at(match.start()) for match in pattern.finditer(self.reader.plain))
        return filter(None, dict.fromkeys(clauses))

    def doubt(self, span: Span, in_its_block: bool) -> None:
        """Make the subject of this span's clause unsure there, or in all of its block."""
        if (reading := self.reading_at(span.start)) and (doubted := self.clause_at(span.start)):
            for clause in reading.clauses if in_its_block and doubted.is_sure else [doubted]:
                if not clause.subject.isdisjoint(doubted.subject):
                    clause.is_bound_surely = False

    def own_text(self, clause: Clause) -> str:
        """Its text, with blanks where it quotes."""
        return self.reader.own_words[clause.span.start : clause.span.end]

    def plain_text(self, clause: Clause) -> str:
        """The same, with blanks for citations too."""
        return self.reader.plain[clause.span.start : clause.span.end]

    def scope_of(self, clause: Clause) -> set[Dossier]:
        """Its subject, and any other record of the same customers whose title it has a word of."""
        if clause not in self._scopes:
            self._scopes[clause] = self._scope_of(clause)
        return self._scopes[clause]

    def _scope_of(self, clause: Clause) -> set[Dossier]:
        own = clause.subject | clause.about.named
        near = () if self.matcher.pointers.isdisjoint(clause.stems) else families(own) - own
        described = [d for d in near if not d.is_party and self.describes(clause, d)]
        # "His install is on Monday", of a case, is about his order.
        if hinted := self.matcher.types_hinted(clause.stems) - {d.type.name for d in own}:
            described += [d for d in families(own) if d.type.name in hinted]
        # "A and B shipped on June 9 and June 2" is cut in two, and all of it is about both.
        listed = clause.sentence.subject if _LIST_OF_FIGURES.search(clause.text) else ()
        return with_parents(own.union(described, listed))

    def entries_for(self, clause: Clause) -> list[Entry]:
        """Those of its scope. Past `MAX_ENTRIES`, the list is cut short."""
        if (scope := frozenset(self.scope_of(clause))) not in self._entries:
            entries = chain.from_iterable(dossier.entries for dossier in in_order(scope))
            self._entries[scope] = list(islice(entries, MAX_ENTRIES + 1))
        return self._entries[scope]

    def holders_of_sum(self, amount: Amount) -> list[Dossier]:
        holders: dict[Dossier, None] = {}
        for low, high in map(bounds, amount.readings):
            first = bisect_right(self._sums, low, key=itemgetter(0))
            near = self._sums[first : first + MAX_SHARERS]
            holders |= dict.fromkeys(dossier for value, dossier in near if value < high)
        return [dossier for dossier in holders if dossier.figures.vouch_for(amount)]

    def holders_of_word(self, word: str) -> list[Dossier]:
        return [dossier for dossier in self.dossiers if word in dossier.words]

    def describes(self, clause: Clause, dossier: Dossier) -> bool:
        """Whether it has a word for this record that is none for its subject."""
        words = clause.stems & dossier.title_stems
        words = words.difference(*(each.own_stems for each in clause.subject))
        return bool(words) and dossier in self.matcher.scores(words)

    @cached_property
    def general_stems(self) -> frozenset[str]:
        """Of the notes that are about no record."""
        return frozenset().union(
            *(e.stems for e in self.dossiers.general.entries if not e.is_field)
        )

    @cached_property
    def _sums(self) -> list[tuple[float, Dossier]]:
        return sorted(((value, d) for d in self.dossiers for value in d.sums), key=itemgetter(0))
