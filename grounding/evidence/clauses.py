"""A briefing's sentences and their clauses, and whether each tells a fact."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import filterfalse, pairwise
from typing import NamedTuple

from grounding.citations.citation import Citation
from grounding.evidence.dossiers import Dossier, families
from grounding.evidence.english import ORDERS, is_past, only_words, stems, word_set
from grounding.evidence.matching import NOBODY, Subject
from grounding.lazy import cached_property
from grounding.markup.document import Cover, Document, Span, TextBlock
from grounding.markup.folding import EDGE

BLANK = f" \t\n{EDGE}"
MAX_CLAUSES = 30
"""A longer sentence is a list, and is read in parts: rules look across a clause's sentence."""
QUOTATION = re.compile(
    r"""[“"„](?<![0-9]")([^\s“”"][^“”"\n\t]{0,600}+)[”"“]"""
    r"|[‘'](?<!\w.)([^\W\d](?:[^‘’'\n\t]|['’](?=\w)){10,600}+)[’'](?!\w)"
)
_ABBREVIATION = (
    r"(?<!\be\.g\.|\bi\.e\.|\bMrs\.|\bInc\.|\bLtd\.|\b[ap]\.m\.)(?<!\b(?:Mr|Ms|Dr|St|Co|vs|No)\.)"
)
_SENTENCE_END = re.compile(
    rf"""[\n.!?。](?:(?<=[\n。])|(?<=\0.)|{_ABBREVIATION}[)"'”’\0]*+(?= )(?! [a-z]))"""
)
_JOINED = r"the|an?|you|we|s?he|they|it|his|her|their|then|ha[sv]e?|was|is|are|not|due|still|should"
_NEXT_TASK = "ask|chase|decide|remind|tell|send|get|let|find|give|make|put"
_CLAUSE_END = re.compile(
    rf"""
    [\t;—:|,\ ]
    (?! (?<=\ )[^-–—·•/abiostuw] )  # Only to pass over most blanks quickly.
    (?: (?<=[\t;—]) | (?<=[:|])\  | (?<=\ )[-–—·•/][ ]
      | (?<=,)\ (?![0-9]{{4}}\b)(?!(?<=day,\ )(?:[0-9]|[A-Z][a-z]+\.?\ [0-9]))  # Not in a date.
      | (?<=\)\ )(?=or\ |and\ \0?[A-Z])
      | (?<=\ )(?=[abiostuw])
        (?= (?:but|while|whereas|because|so|then|if|unless|once|when|whether)(?![\w-])
          | (?:before|after)\ you\b
          | until\ (?![0-9]|\w+day|next|[A-Z][a-z]+\ [0-9])
          | and\ (?:{_JOINED}|will|told|{_NEXT_TASK}|\w+ed|(?!\w+day|\w+\ [0-9])[A-Z]\w*)\b
          | (?:(?<=know\ |mind\ |[Nn]ote\ |them\ )|(?<=him\ |her\ )
              |(?<=member\ |ention\ |xplain\ ))that\b )
    )
    """,
    re.VERBOSE,
)
_OPENERS = word_set("and or then also first next now so just please finally do otherwise")
_GOVERNING = word_set("if unless should once when assuming")
_CONDITIONS = _GOVERNING | word_set("whether until provided suppose")
MODALS = word_set(
    """can could would should might may must ll will shall maybe perhaps probably hopefully likely
    consider ideally aim suggest suggested recommend plan"""
)
_DENIALS = word_set(
    """not no never nobody nothing none neither nor without isn aren wasn weren hasn haven hadn
    doesn don didn won cannot couldn wouldn shouldn"""
)
_HEDGES = MODALS | _DENIALS
_FACT_AGAIN = word_set("as since because that which who whose but he she they it we a an")
# "Return visit booked" and "Call: 2" open with a noun, where "Book the visit" opens with an order.
_AS_A_NOUN = re.compile(
    r"\w+(?:\W*$|:|-(?!up\b)| (?:is|was|has|are|were|of|due)\b"
    r"| (?!\w*eed)[a-z]+ed\b(?! (?!\w+day\b|on\b|by\b|for\b|at\b)[a-z]))"
)


class Binding(NamedTuple):
    subject: Subject = NOBODY
    context: Subject = NOBODY
    """What the clause would be about if it pointed at nothing itself."""
    named: Subject = NOBODY
    """The customers that it names."""
    is_anchored: bool = False
    """Its own citations, names or words point at its subject."""


@dataclass(eq=False, slots=True)
class Clause:
    span: Span
    text: str
    sentence: "Sentence"
    words: list[str]
    """In lower case, without those of citations and quotations."""
    stems: frozenset[str]
    citations: list[Citation]
    header: str
    """In a table, its column's."""
    is_advice: bool
    is_condition: bool
    binding: Binding | None = None
    is_bound_surely: bool = False

    @property
    def about(self) -> Binding:
        """Found on first use: most clauses state nothing that can be compared."""
        if self.binding is None:
            self.sentence.bind()
        assert self.binding is not None
        return self.binding

    @property
    def subject(self) -> Subject:
        return (self.binding or self.about).subject

    @property
    def is_sure(self) -> bool:
        if self.binding is None:
            self.sentence.bind()
        return self.is_bound_surely

    @property
    def is_fact(self) -> bool:
        """Neither advice, a plan, a question, a condition nor a denial."""
        return not (self.is_advice or self.is_condition) and _HEDGES.isdisjoint(self.words)

    @property
    def is_denial(self) -> bool:
        return not _DENIALS.isdisjoint(self.words)

    @property
    def is_past(self) -> bool:
        return any(map(is_past, self.words))

    def may_have_stayed_with(self, others: Iterable[Dossier]) -> bool:
        """Whether only its words turned it from the customer of any of these."""
        about = self.about
        left = families(about.context) - families(about.subject)
        return not (self.citations or about.named or left.isdisjoint(others))

    def has_the_title_of(self, other: Dossier) -> bool:
        """A word of it, other than its customer's name."""
        names = (parent.title_stems for parent in other.parents)
        return bool((self.stems & other.title_stems).difference(*names))

    def before(self, span: Span) -> str:
        """The few words of it that lead up to a span."""
        return self.text[: span.start - self.span.start][-30:]

    def at(self, start: int, end: int) -> Span:
        """Where a stretch of its text stands in the document."""
        return Span(self.span.start + start, self.span.start + end)


@dataclass(eq=False, slots=True)
class Sentence:
    span: Span
    block: TextBlock
    lead: str
    """The headings, lead-in lines and parent items that it stands under."""
    bind: Callable[[], object]
    is_row: bool
    clauses: list[Clause] = field(default_factory=list)

    @property
    def subject(self) -> Subject:
        return NOBODY.union(*[clause.subject for clause in self.clauses])


class ClauseReader:
    def __init__(
        self,
        document: Document,
        references: list[Span],
        citations_in: Callable[[Span], list[Citation]],
    ) -> None:
        self.document, self.citations_in, text = document, citations_in, document.text
        self.quotations = [Span(*m.span(m.lastindex or 0)) for m in QUOTATION.finditer(text)]
        self.own_words = _blanked(text, self.quotations)
        """The document's text, with blanks where it quotes."""
        self.uncited = _blanked(text, references)
        """The document's text, with blanks for citations."""
        self.plain = _blanked(self.uncited, self.quotations)
        """With both."""
        self.only_words = only_words(self.plain)
        unbroken = [Span(start, end - 1) for start, end in self.quotations]
        self._unbroken = Cover(len(text), unbroken + [link.span for link in document.links])
        self._sentence_spans: dict[Span, list[Span]] = {}

    def sentence_spans(self, block: TextBlock) -> list[Span]:
        """A line ends a sentence, and a table's row is one."""
        if block.tag == "tr":
            return [block.span]
        if block.span not in self._sentence_spans:
            cuts = self._cuts(_SENTENCE_END, block.span)
            self._sentence_spans[block.span] = list(map(Span._make, pairwise(cuts)))
        return self._sentence_spans[block.span]

    def sentences(
        self, block: TextBlock, lead: str, bind: Callable[[], object], is_cited: bool
    ) -> list[Sentence]:
        sentences, is_row = [], block.tag == "tr"
        for span in self.sentence_spans(block):
            if span.start == span.end:
                continue
            cuts = self._cuts(_CLAUSE_END, span)
            if is_row:
                cuts = sorted({*cuts, *self._cuts(_SENTENCE_END, span)})
            is_whole = len(cuts) <= (4 if is_row else 1) * MAX_CLAUSES + 1
            for some in [cuts] if is_whole else _in_parts(cuts):
                part = span if is_whole else Span(some[0], some[-1])
                sentence = Sentence(part, block, lead, bind, is_row)
                self._add_clauses(sentence, some, is_cited)
                if sentence.clauses:
                    sentences.append(sentence)
        return sentences

    def _add_clauses(self, sentence: Sentence, cuts: list[int], is_cited: bool) -> None:
        headers = self._headers.get(sentence.span, ()) if sentence.is_row else ()
        is_question = self.own_words[cuts[0] : cuts[-1]].rstrip().endswith("?")
        column, is_advice, is_governed, previous = 0, False, False, ", "
        for start, end in pairwise(cuts):
            text, words = self.document.text[start:end], self.only_words[start:end].split()
            if (first := words[0] if words else "") in _OPENERS:
                first = next(filterfalse(_OPENERS.__contains__, words), "")
            if first in ORDERS or first == "don":
                plain = self.plain[start:end].lower()
                is_advice = not _AS_A_NOUN.match(plain, plain.find(first))
            elif is_advice and (first in _FACT_AGAIN or is_past(first)):
                is_advice = False
            # In "if she agrees, it is closed", the condition governs what follows it.
            if first in _GOVERNING and previous.endswith((", ", "and ", ": ", "\t")):
                is_governed = True
            if words or text.strip(BLANK):
                span = Span(start, end)
                clause = Clause(
                    span,
                    text,
                    sentence,
                    words,
                    stems(words),
                    self.citations_in(span) if is_cited else [],
                    headers[column] if column < len(headers) else "",
                    is_advice,
                    is_governed or is_question or first in _CONDITIONS,
                )
                sentence.clauses.append(clause)
            if text.endswith(("\t", ";", ": ", ".")):
                is_advice = is_governed = False
                column += text[-1] == "\t"
            previous = text

    def _cuts(self, pattern: re.Pattern[str], span: Span) -> list[int]:
        """The span's ends, and between them those of the pattern."""
        found, unbroken = pattern.finditer(self.document.text, *span), self._unbroken
        return [span.start, *[end.end() for end in found if end.start() not in unbroken], span.end]

    @cached_property
    def _headers(self) -> dict[Span, list[str]]:
        """For each row of a table."""
        headers: dict[Span, list[str]] = {}
        for table in self.document.tables:
            words = list(map(self.document.words, table.rows[0].cells))
            headers |= {row.span: words for row in table.rows}
        return headers


def _in_parts(cuts: list[int]) -> list[list[int]]:
    return [cuts[n : n + MAX_CLAUSES + 1] for n in range(0, len(cuts) - 1, MAX_CLAUSES)]


def trimmed(document: Document, span: Span, characters: str) -> Span:
    text = document.text[span.start : span.end].lstrip(characters)
    start = span.end - len(text)
    return Span(start, start + len(text.rstrip(characters)))


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], " " * (end - start)]
            done = end
    return "".join(pieces) + text[done:]
