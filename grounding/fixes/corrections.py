"""Puts the right value, or the right record, in the place of a misstated one."""

import re
from collections.abc import Iterator

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.english import CALENDAR, WORD, is_past, word_set
from grounding.fixes.fix import Edit, Fix, FixKind
from grounding.fixes.locating import Locator
from grounding.fixes.references import Chooser
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.markup.tables import escape
from grounding.rules.fault import Correction, Fault
from grounding.wording import shortened

_ARTICLE = re.compile(r"\b[Aa]n? $")
_NEEDS_AN = re.compile(r"(?i)[aeio]|u(?!ni|s)|\W?(?:8|1[18]\b)")
_ADVERB = "(?:(?:already|now|just|also|finally|officially|since|still) )?"
_IN_THE_PRESENT = re.compile(rf"\b(?:is|are|remains?|marked|as) {_ADVERB}$")
_AS_A_LABEL = re.compile(r"(?:^\W*|[:(] ?)$")
_DONE_BY_ITSELF = re.compile(rf"\bha(?:s|ve) {_ADVERB}$")
_IN_THE_PAST = re.compile(rf"\b(?:was|were|ha(?:s|ve)(?: {_ADVERB}been)?) {_ADVERB}$")
_TOOK_OVER = re.compile(rf"(?:['’](?:s|ve)| ha(?:s|ve))? {_ADVERB}(?:taken|took) over")
_WHEN = CALENDAR | word_set("on last this earlier")


def corrections(
    briefing: ResolvedBriefing, locator: Locator, faults: dict[int, list[Fault]]
) -> Iterator[Fix]:
    for position, occurrences in faults.items():
        first = occurrences[0]
        if first.kind is Kind.DESCRIPTION_MISMATCH and isinstance(first.identity, tuple):
            meant = briefing.statements.dossiers.by_identity[first.identity[1]].record
            chooser = Chooser(briefing, locator.source)
            yield from chooser.replacements(position, occurrences, [meant])
        elif changes := list(filter(None, (_change(briefing, fault) for fault in occurrences))):
            edits = tuple(edit for change in changes for edit in _edits(locator, *change))
            label = f"Change it to “{shortened(changes[0][1], 60)}”"
            yield Fix(position, FixKind.CHOICE, label, edits)


def _change(briefing: ResolvedBriefing, fault: Fault) -> tuple[Span, str] | None:
    """Which words go, and what comes."""
    if not isinstance(fault.about, Correction):
        return None
    span, right = fault.spans[0], fault.about.text
    told, clause = briefing.document.words(span), briefing.statements.clause_at(span.start)
    if took_over := _TOOK_OVER.match(briefing.document.text, span.end):
        return Span(span.start, took_over.end()), f"{right} owns"
    is_an_event = told.lower() in briefing.statements.choices.phrases and is_past(told.lower())
    if not (clause and is_an_event):
        return span, right
    before = clause.text[: span.start - clause.span.start][-60:]
    fits_as_it_is = is_past(right.lower()) and not _DONE_BY_ITSELF.search(before)
    return (span, right) if fits_as_it_is else _event_to_state(clause, before, span, right)


def _event_to_state(clause: Clause, before: str, span: Span, right: str) -> tuple[Span, str] | None:
    """For "was closed yesterday" it is "is open". "You closed it" needs an editor's own words."""
    if verb := _IN_THE_PAST.search(before):
        linking = "are" if verb[0].startswith(("were", "have")) else "is"
        return _undated(clause, Span(span.start - len(verb[0]), span.end), f"{linking} {right}")
    if _IN_THE_PRESENT.search(before) and CALENDAR.isdisjoint(clause.words):
        return span, right
    is_a_label = _IN_THE_PRESENT.search(before) or _AS_A_LABEL.search(before)
    return _undated(clause, span, right) if is_a_label else None


def _undated(clause: Clause, span: Span, right: str) -> tuple[Span, str] | None:
    """The day of an event that did not happen goes with it. Any other detail of it would stay."""
    rest = clause.text[span.end - clause.span.start :].rstrip(" \t\n.,;:!)—–-")
    if not _WHEN.issuperset(WORD.findall(rest.lower())) or "\0" in rest:
        return None
    return Span(span.start, span.end + len(rest)), right


def _edits(locator: Locator, span: Span, right: str) -> list[Edit]:
    document = locator.document
    if not (edits := locator.replace(span, escape(right))):
        return []
    if article := _ARTICLE.search(document.text, max(span.start - 4, 0), span.start):
        fitting = article[0][0] + "n" * bool(_NEEDS_AN.match(right))
        found = locator.locate(Span(article.start(), span.end))
        if found and fitting != article[0].strip():
            edits.append(Edit(found[0], found[0] + len(article[0]) - 1, fitting))
    link = document.link_around(span)
    if link and link.target.lower().startswith(("mailto:", "tel:")):
        address = f"mailto:{right}" if "@" in right else f"tel:{re.sub('[^+0-9]', '', right)}"
        targets = locator.source.replace_words(link.target, escape(address), span.start)
        # With its text alone changed, the link would still reach the wrong person.
        is_its_own_target = link.target == f"mailto:{document.words(span)}"
        return edits + targets if len(targets) == 1 or (is_its_own_target and not targets) else []
    return edits
