"""Binds each clause to its subject: the records that it is about."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from grounding.citations.citation import Citation
from grounding.evidence.clauses import Binding, Clause, ClauseReader, Sentence
from grounding.evidence.dossiers import with_parents
from grounding.evidence.english import CAPITALISED, stem, stems, stems_of, word_set
from grounding.evidence.matching import MAX_SHARERS, NOBODY, Matcher, Subject
from grounding.lazy import cached_property
from grounding.markup.document import TextBlock

REACH = 2
"""For how many sentences of a paragraph a subject holds without being pointed at again."""
LONGEST_LABEL = 120
MAX_LEANING = 4
"""Blocks that lean on one another, or stand under one another."""
_LISTED = re.compile(r"[ \t>]*(?:[-+*]|[0-9]+[.)])\s")
_BOLD_LINE = re.compile(r"\s*(\*\*|__)[^*]+\1:?\s*")
_PRONOUNS = word_set("he she they his her their it its")
_PARALLEL = word_set("respectively former latter")
"""With these, a clause's details go to records in an order that we do not follow."""
_ORDINAL = re.compile(
    r"\W*(?:and )?[Tt]he (?:first|second|third|other|last)(?: one)? (?:is|was|has|\w+s)\b"
)
_BY_TRADE = re.compile(
    r"\W*+(?:and |but |while )?[Tt]he ([a-z]++)(?:['’]s\b|(?<=s)['’] | (?:are|have|wants?|owes?)\b)"
)
"""Perhaps a customer that goes by its trade: "the brewery's", "the vets owe"."""
_OF_ANY_STORY = stems_of(
    """case ticket customer client contact owner manager technician engineer supplier repair part
    spare order job"""
)
_OF_ANY_RECORD = stems_of(
    """priority status state remain stay mark currently overdue late deadline ship total worth
    assign belong own"""
)
_PARAGRAPH_LEVEL = 8
_UNBOUND = Binding()


class Reading:
    """One block, cut into sentences and bound when a rule first asks."""

    def __init__(
        self, block: TextBlock, line: str, reader: ClauseReader, matcher: Callable[[], Matcher]
    ) -> None:
        self.block, self.reader, self._matcher = block, reader, matcher
        self.citations = reader.citations_in(block.span)
        words = reader.only_words[block.span.start : block.span.end].split()
        self.words, self.opens_with_a_pronoun = (
            frozenset(words),
            not _PRONOUNS.isdisjoint(words[:1]),
        )
        self.is_item = block.tag == "tr" or block.unit != block.lines or bool(_LISTED.match(line))
        if block.tag[0] == "h":
            self.level = int(block.tag[1])
        elif self.is_item:
            self.level = _PARAGRAPH_LEVEL + 1 + len(line) - len(line.lstrip(" \t>"))
        else:
            self.level = _PARAGRAPH_LEVEL - bool(_BOLD_LINE.fullmatch(line))
        self.above: list[Reading] = []
        """The headings, lead-in line and items that it stands under."""
        self.leans_on: Reading | None = None
        self.leaning = 0

    @cached_property
    def sentences(self) -> list[Sentence]:
        lead = "\n".join([above.label for above in self.above])
        return self.reader.sentences(self.block, lead, lambda: self.ends_on, bool(self.citations))

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems(self.words)

    @cached_property
    def label(self) -> str:
        return self.reader.document[self.block.span][:LONGEST_LABEL]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for sentence in self.sentences for clause in sentence.clauses]

    @cached_property
    def clause_starts(self) -> list[int]:
        return [clause.span.start for clause in self.clauses]

    @cached_property
    def passes_on(self) -> Subject:
        """What it is about, for the blocks under it."""
        if self.is_about_nothing:
            return NOBODY
        if self._home or self.is_item:
            return self._home or self.ends_on
        anchored = [clause for clause in self.clauses if clause.about.is_anchored]
        if self.block.tag == "h1":  # One word of the briefing's title may be any record's.
            anchored = [clause for clause in anchored if clause.about.named or clause.citations]
        return NOBODY.union(*(clause.subject for clause in anchored))

    @cached_property
    def is_about_nothing(self) -> bool:
        """Known without cutting it into clauses."""
        return not (
            self._context or self.citations or not self._matcher().pointers.isdisjoint(self.stems)
        )

    @cached_property
    def _context(self) -> Subject:
        if self._home:
            return self._home
        for above in reversed(self.above):
            if above.passes_on:
                return above.passes_on
        return self.leans_on.ends_on if self.leans_on else NOBODY

    @cached_property
    def ends_on(self) -> Subject:
        """Binds its clauses. This is the last one's subject."""
        context = self._context
        if self.is_about_nothing:
            for clause in self.clauses:
                clause.binding = _UNBOUND
            return NOBODY
        since, is_held, matcher = 1 if context else REACH + 1, False, self._matcher()
        home = self._home if self.is_item else None
        may_be_parallel = not _PARALLEL.isdisjoint(self.words)
        for sentence in self.sentences:
            since = 0 if self._bind(sentence, context, matcher) else since
            is_parallel = may_be_parallel and any(
                not _PARALLEL.isdisjoint(clause.words) for clause in sentence.clauses
            )
            for clause in sentence.clauses:
                context = clause.subject
                if "the" in clause.words[:2] and context != home and _turns_to_a_stranger(clause):
                    since = REACH + 1
                if matcher.dossiers.are_told_apart:
                    is_near = since <= REACH or context == home
                else:
                    is_held = self._is_held(clause, is_held)
                    is_near = is_held or (
                        context == home and (sentence.is_row or self._adds_nothing(clause))
                    )
                is_clear = not is_parallel and 0 < len(context) <= MAX_SHARERS
                clause.is_bound_surely = is_near and is_clear
            since += 1
        return context

    def _is_held(self, clause: Clause, was_held: bool) -> bool:
        """Among records that we cannot see, only a citation is sure, and what adds nothing."""
        if clause.citations and self._cited(clause.citations):
            return True
        return was_held and clause.subject == clause.about.context and self._adds_nothing(clause)

    def _adds_nothing(self, clause: Clause) -> bool:
        matcher, known = self._matcher(), with_parents(clause.subject)
        words = clause.stems.difference(_OF_ANY_RECORD, matcher.choices.stems, matcher.labels)
        return not words.difference(*(dossier.own_stems for dossier in known)) and not any(
            word.endswith("s") and stem(word) in matcher.labels for word in clause.words
        )

    def _bind(self, sentence: Sentence, context: Subject, matcher: Matcher) -> bool:
        """Whether any of its clauses points at its subject."""
        clauses, first, home = sentence.clauses, None, sentence.is_row and self._home
        for place, clause in enumerate(clauses):
            opens_a_cell = not place or clauses[place - 1].text.endswith(("\t", ";"))
            context = home if home and opens_a_cell else context
            clause.binding = binding = self._binding(clause, context, matcher)
            context = binding.subject
            if first is None and binding.is_anchored:
                first = place
        # "Urgent, HD-7": what opens a sentence may be about what follows, or about the last.
        for clause, after in pairwise(clauses[: first + 1] if first else ()):
            following = clauses[first or 0].about
            is_apart = not following.context or not _PRONOUNS.isdisjoint(clause.words[:1])
            if is_apart and after.text.startswith("and "):
                continue  # "The visit and the deadline" are two things.
            clause.binding = clause.about._replace(subject=clause.subject | following.subject)
        return first is not None

    def _binding(self, clause: Clause, context: Subject, matcher: Matcher) -> Binding:
        cited = self._cited(clause.citations) if clause.citations else NOBODY
        if cited is None or cited or _ORDINAL.match(clause.text):
            return Binding(cited or NOBODY, context, self._named(clause), True)
        if not clause.citations and matcher.pointers.isdisjoint(clause.stems):
            return Binding(context, context)
        named = self._named(clause)
        subject, is_anchored = matcher.choose(clause.stems, named, context)
        return Binding(subject, context, named, is_anchored)

    @cached_property
    def _home(self) -> Subject:
        """The one record that it cites, or what a row is about as a whole."""
        citations = self.citations
        cited = self._cited(citations) if citations else NOBODY
        if self.block.tag != "tr":
            return cited if cited and len(cited) == 1 else NOBODY
        matcher = self._matcher()
        if cited is None or cited or not matcher.dossiers.are_told_apart:
            return cited or NOBODY
        if not citations and matcher.pointers.isdisjoint(self.stems):
            return NOBODY
        words = frozenset().union(*(clause.stems for clause in self.clauses))
        named = next(filter(None, map(self._named, self.clauses)), NOBODY)
        return matcher.choose(words, named, NOBODY)[0]

    def _cited(self, citations: Iterable[Citation], parties: bool = False) -> Subject | None:
        """None if one is missing: nothing is known of that record."""
        cited, dossiers = [], self._matcher().dossiers
        for citation in citations:
            if citation.record:
                if (dossier := dossiers.of(citation.record)) and dossier.is_party == parties:
                    cited.append(dossier)
            elif citation.is_missing:
                return None
        return frozenset(cited)

    def _named(self, clause: Clause) -> Subject:
        if clause.citations and (parties := self._cited(clause.citations, parties=True)):
            return parties
        matcher = self._matcher()
        if matcher.name_stems.isdisjoint(clause.stems):
            return NOBODY
        runs = CAPITALISED.finditer(self.reader.own_words, *clause.span)
        named = NOBODY.union(
            *(matcher.called(r[0], r.start() - clause.span.start < 2) for r in runs)
        )
        if not named and (someone := _BY_TRADE.match(clause.text)):
            return matcher.called_by_trade(someone[1])
        return named


def read_blocks(reader: ClauseReader, matcher: Callable[[], Matcher]) -> list[Reading]:
    document = reader.document
    lines, headers = document.source.split("\n"), {table.rows[0].span for table in document.tables}
    readings: list[Reading] = []
    above: list[Reading] = []
    for block in document.blocks:
        if block.tag == "pre" or block.span in headers:
            continue
        reading = Reading(block, lines[block.lines.first - 1], reader, matcher)
        above = [each for each in above if each.level < reading.level and _covers(each, block)]
        reading.above = above[-MAX_LEANING:]
        if reading.opens_with_a_pronoun and readings and readings[-1].leaning < MAX_LEANING:
            reading.leans_on, reading.leaning = readings[-1], readings[-1].leaning + 1
        is_short = block.span.end - block.span.start <= LONGEST_LABEL
        if block.tag != "tr" and (reading.is_item or is_short):
            above.append(reading)
        readings.append(reading)
    return readings


def _turns_to_a_stranger(clause: Clause) -> bool:
    if clause.about.is_anchored or not (someone := _BY_TRADE.match(clause.text)):
        return False
    if not (word := stem(someone[1])) or word in _OF_ANY_STORY:
        return False
    return not any(
        word in d.own_stems or word in stems_of(d.type.label) for d in with_parents(clause.subject)
    )


def _covers(reading: Reading, block: TextBlock) -> bool:
    unit = reading.block.unit
    return not (reading.is_item and unit) or unit.last >= block.lines.first
