"""The sentences that a reviewer can choose, and what the check can say of each."""

from bisect import bisect_right
from operator import attrgetter

from grounding.check import Examination
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import BLANK, trimmed
from grounding.markup.document import Cover, Document, Span
from grounding.markup.folding import readable

_END = attrgetter("end")
_JOINERS = f"{BLANK},;:—–-·|"


def number_at(sentences: list[Span], position: int) -> int:
    """Of the sentence that holds this position, or that the blanks there lead up to."""
    return min(bisect_right(sentences, position, key=_END), len(sentences) - 1)


def agreeing(examination: Examination) -> list[Span]:
    """A detail that two rules compared is one, and none agrees among words with no source."""
    spans: list[Span] = []
    doubted = examination.briefing and examination.briefing.unsupported
    in_doubt = Cover(len(examination.document.text), [clause.span for clause in doubted or ()])
    for span in sorted(examination.agreed):
        if (not spans or spans[-1].end <= span.start) and not in_doubt.touches(span):
            spans.append(span)
    return spans


def unsourced(briefing: ResolvedBriefing) -> list[Span] | None:
    """The clauses with no source, those side by side as one. None if none was looked for."""
    statements, document = briefing.statements, briefing.document
    if not (briefing.given.is_complete and statements.is_english and statements.passages.all):
        return None
    spans: list[Span] = []
    before = None
    for clause in briefing.unsupported:
        goes_on = before is clause.sentence and spans[-1].end == clause.span.start
        spans.append(Span(spans.pop().start, clause.span.end) if goes_on else clause.span)
        before = clause.sentence
    return [trimmed(document, span, _JOINERS) for span in spans]


def as_read(document: Document, span: Span) -> str:
    """On one line, with a dot between a row's cells."""
    if (text := document[span]).isprintable() and "  " not in text:
        return text.strip()
    return " · ".join(filter(None, map(readable, text.split("\t"))))
