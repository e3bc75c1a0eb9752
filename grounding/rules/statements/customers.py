"""A record that stands beside the name of another customer than its own."""

import re
from collections.abc import Iterator
from itertools import takewhile

from grounding.citations.citation import Citation
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import Dossier, families, in_order
from grounding.evidence.english import CAPITALISED, GRAMMAR, stems, words_of
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.rules.fault import Fault
from grounding.rules.statements.telling import misstated, name_of, names_of

_ITS_OWN = re.compile(
    r"(?:['’]s?)?(?: (?!(?:and|or|then|before|after)\b)[\w-]+){0,4} ?[ \0]*\(?\0?"
)
_ONLY_A_NAME = re.compile(rf"\W*+({CAPITALISED.pattern})\W*")
_OWNER = re.compile(rf"\W*+({CAPITALISED.pattern})['’]s?(?: [a-z-]+)+, $")
_THING = re.compile(r"['’]s?((?: [A-Za-z-]+){2,4})")
LONGEST_TITLE = 5
REACH = 80
"""In characters, before a citation."""
MAX_IN_A_SENTENCE = 80


def wrong_customers(briefing: ResolvedBriefing) -> Iterator[Fault]:
    statements = briefing.statements
    if not statements.passages.looked_up:
        return
    for citation, record in briefing.cited:
        clause = record.type.belongs_to and statements.clause_at(citation.span.start)
        if not (clause and (dossier := statements.dossiers.of(record)) and dossier.parents):
            continue
        for span in _names_beside(statements, clause, citation):
            if stranger := _stranger(statements, clause, span, dossier):
                own = name_of(in_order(dossier.parents)[0])
                message = f"{record.name} belongs to {own}, not to {name_of(stranger)}."
                identity = (record.identity, stranger.record.identity)
                spans = (citation.span,)
                yield Fault(Kind.DESCRIPTION_MISMATCH, identity, record.name, message, spans)


def things_of_others(briefing: ResolvedBriefing) -> Iterator[Fault]:
    """ "Acme's storage request", where only another customer has one."""
    statements = briefing.statements
    for name in statements.names if statements.dossiers.are_told_apart else ():
        thing = _THING.match(statements.reader.plain, name.span.end)
        if not (thing and (clause := statements.clause_at(name.span.start))) or clause.citations:
            continue
        named = statements.matcher.called(briefing.document[name.span], False)
        if len(named) != 1 or not (customer := next(iter(named))).is_party:
            continue
        words = stems(takewhile(lambda word: word not in GRAMMAR, thing[1].lower().split()))
        words = words.difference(statements.matcher.labels)
        if any(not words.isdisjoint(d.own_stems) for d in customer.family):
            continue
        titled = [
            d for d in in_order(statements.matcher.scores(words)) if len(words & d.title_stems) > 1
        ]
        if len(titled) == 1 and titled[0].parents:
            own = names_of(titled[0].parents)
            message = f"{titled[0].record.described} belongs to {own}, not to {name_of(customer)}."
            yield misstated(briefing, Kind.MISPLACED_DETAIL, name.span, message)


def _names_beside(statements: Statements, clause: Clause, citation: Citation) -> Iterator[Span]:
    """As in "Acme's router (HD-7)", "Acme, HD-7:" and a row's cell."""
    text, clauses, start = statements.reader.plain, clause.sentence.clauses, citation.span.start
    for run in CAPITALISED.finditer(text, max(clause.span.start, start - REACH), start):
        if _ITS_OWN.fullmatch(text, run.end(), start) and "(" in text[run.end() : start]:
            yield Span(*run.span())
    place = clauses.index(clause)
    before = [] if clause.words else clauses[place - 1 : place]
    for other in clauses if clause.sentence.is_row else before:
        if whole := _ONLY_A_NAME.fullmatch(text, *other.span):
            yield Span(*whole.span(1))
    for other in [] if clause.sentence.is_row else before:
        if len(other.words) <= LONGEST_TITLE and (owner := _OWNER.match(text, *other.span)):
            yield Span(*owner.span(1))
    if clause.citations == [citation] and (whole := _ONLY_A_NAME.fullmatch(text, *clause.span)):
        yield Span(*whole.span(1))
    # "HD-7, Acme router"
    for other in [] if clause.words or place else clauses[1:2]:
        if opening := CAPITALISED.match(text, other.span.start, other.span.end):
            yield Span(*opening.span())


def _stranger(statements: Statements, clause: Clause, span: Span, cited: Dossier) -> Dossier | None:
    """The customer whose title this is, unless anything ties it to the sentence or the record."""
    name = statements.reader.plain[span.start : span.end]
    named, words = statements.matcher.called(name, False), words_of(name)
    if len(named) != 1 or not (stranger := next(iter(named))).is_party:
        return None
    if stranger.type not in {parent.type for parent in cited.parents} or stranger in cited.family:
        return None
    words &= words_of(stranger.record.title)
    if not words or any(words <= each.words for each in (cited, *cited.parents)):
        return None
    others = [c.record for other in clause.sentence.clauses for c in other.citations if c.record]
    in_sentence = families(filter(None, map(statements.dossiers.of, others[:MAX_IN_A_SENTENCE])))
    return None if stranger in in_sentence else stranger
