"""A case that is said to be someone's, and is not."""

import re
from collections.abc import Iterator

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import Dossier
from grounding.evidence.english import CALENDAR, GRAMMAR, WORD, word_set
from grounding.evidence.everyday import is_everyday
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.markup.folding import caseless
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.referring import ADVERBS, names_the_record
from grounding.rules.statements.telling import misstated, name_of

# The group `plain` holds words that can only mean owning. The others also fit a technician.
_NAME = r"(?P<name>[Yy]ou(?:rs)?\b|[A-Z][^\W\d_A-Z]++(?: [A-Z][^\W\d_]++)?)"
_ADVERB = rf"(?:(?:{ADVERBS}) )?"
_GIVEN_TO = re.compile(
    r"(?:(?P<plain>(?i:\b(?:(?:re)?assigned|belongs|transferred|handed(?: over)?) to"
    rf"|\b(?:owned|taken over) by))|\b(?:is|are|sits) {_ADVERB}(?:with|(?:being )?handled by))"
    rf" {_NAME}(?!['’]s)"
)
_THEIRS = re.compile(rf"(?P<plain>\b(?:is|are)) {_ADVERB}{_NAME}(?:(?<=yours)|['’]s)(?=\W*$)")
_HAS_IT = re.compile(
    rf"{_NAME}(?:['’](?:s|ve|re))? {_ADVERB}"
    rf"(?:(?P<plain>owns?|(?:ha[sv]e? {_ADVERB})?(?:taken|took) over)"
    rf"|(?:is |are )?{_ADVERB}(?:handling|keeping)) "
    r"(?P<what>.{0,80}?)(?= (?:for|at|on|from|while|there|today|now|since|\w+self)\b|\W*$)"
)
_IN_A_CELL = re.compile(rf"(?P<plain>\0?){_NAME}\0?\t")
_POSSESSIVE = re.compile(r"['’]s(?=[\n.;,])")
_CUE_WORDS = word_set(
    """assigned reassigned belongs owned transferred handed took taken handled handling keeping own
    owns yours"""
)
_WITH_SOMEONE = re.compile("with (?=[A-Z]|you)")
_HANDED = word_set("handed transferred reassigned")
_HEADER = re.compile(r"(?i)(?:case |ticket )?(?:owner|assignee|assigned(?: to)?|handler|agent|rep)")


def wrong_owners(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements, document = briefing.statements, briefing.document
    cells = (
        statements.clause_at(row.cells[place].start)
        for table in document.tables
        for place, header in enumerate(table.rows[0].cells)
        if _HEADER.fullmatch(document.words(header))
        for row in table.rows[1:]
    )
    cued = [
        *statements.with_any(_CUE_WORDS),
        *statements.matching(_WITH_SOMEONE),
        *statements.matching(_POSSESSIVE),
    ]
    # Finding a clause's subject costs more than these patterns do.
    cued = [
        clause
        for clause in cued
        if any(each.search(statements.own_text(clause)) for each in (_GIVEN_TO, _THEIRS, _HAS_IT))
    ]
    for clause in dict.fromkeys([*filter(None, cells), *cued]):
        if clause.is_fact and clause.is_sure and len(clause.subject) == 1:
            [case] = clause.subject
            if case.type.work and (match := _told(statements, clause, case)):
                yield from _compare(briefing, clause, case, match)


def _told(statements: Statements, clause: Clause, case: Dossier) -> re.Match[str] | None:
    text = statements.own_text(clause)
    if _HEADER.fullmatch(clause.header):
        return _IN_A_CELL.fullmatch(text)
    if match := _GIVEN_TO.search(text) or _THEIRS.search(text):
        return match if names_the_record(statements, clause, match.start(), case) else None
    if match := _HAS_IT.search(text):
        what = clause.at(*match.span("what"))
        is_cited = any(what.start <= each.span.start <= what.end for each in clause.citations)
        return (
            match if is_cited or names_the_record(statements, clause, match.end(), case) else None
        )
    return None


def _compare(
    briefing: ResolvedBriefing, clause: Clause, case: Dossier, match: re.Match[str]
) -> Iterator[Outcome]:
    told, span, is_plain = match["name"], clause.at(*match.span("name")), match["plain"] is not None
    owner, words = briefing.resolver.owner_name(case.record), set(WORD.findall(caseless(told)))
    if told.lower() in ("you", "yours"):
        if not (briefing.rep_ids and is_plain):
            return
        is_right, told, right = briefing.is_own(case.record), "you", ""
    else:
        is_only_an_id = owner and not WORD.match(owner)
        if is_only_an_id or words & (GRAMMAR | CALENDAR):
            return
        is_right, right = any(word in caseless(owner) for word in words), owner
        is_given = any(not words.isdisjoint(each.words) for each in (case, *case.parents))
        is_staff = not words.isdisjoint(briefing.statements.dossiers.staff_words)
        is_person = is_staff or (is_plain and not all(map(is_everyday, words)))
        if not is_right and (is_given or clause.about.named or not is_person):
            return
    if is_right:
        yield Agreement(span)
    else:
        message = f"{name_of(case)} is assigned to {owner or 'nobody'}, not to {told}."
        # With another name in it, "was handed to" would still tell of what did not happen.
        is_an_event = not _HANDED.isdisjoint(clause.words)
        yield misstated(briefing, Kind.WRONG_VALUE, span, message, "" if is_an_event else right)
