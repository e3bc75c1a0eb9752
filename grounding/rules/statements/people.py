"""A person whom the input has only for other records."""

import re
from collections.abc import Iterator

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import Dossier, families, in_order
from grounding.evidence.english import stem, stems, word_set
from grounding.evidence.everyday import is_everyday
from grounding.evidence.matching import NOBODY, Subject
from grounding.evidence.people import Name, given_names
from grounding.evidence.statements import Statements
from grounding.markup.folding import caseless
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.doers import in_anothers_place
from grounding.rules.statements.telling import misplaced

_EMPLOYER = re.compile(r" (?:at|of|from) \0?((?:[A-Z]\S* ?){1,4})")
_TASKS = word_set("asking calling chasing emailing phoning reminding ringing sending telling")
"""As in a list of things to do."""
_APART = re.compile(r"\b(?:and|or|than|like|before|after)\b")


def misplaced_people(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements = briefing.statements
    for name in statements.names:
        first = name.words[0]
        if first not in given_names() and is_everyday(first):
            continue
        clause = None if _is_a_customer(briefing, name) else statements.clause_at(name.span.start)
        if not (clause and clause.is_sure):
            continue
        if fault := in_anothers_place(briefing, clause, name):
            yield fault
            continue
        words, dossiers = clause.stems - stems(name.words), statements.dossiers
        if first in dossiers.staff_words:
            continue
        if first in statements.matcher.names:
            yield from _contact(briefing, clause, name, words)
        elif first not in dossiers.general.words:
            yield from _other_person(briefing, clause, name, words)


def _is_a_customer(briefing: ResolvedBriefing, name: Name) -> bool:
    """A firm's name turns to that customer, and so does "Ann Lee's roof"."""
    first, end = name.words[0], name.span.end
    called = briefing.statements.matcher.names.get(first, ())
    return (
        first not in given_names() or briefing.document.text[end : end + 1] in ("'", "’")
    ) and any(first in caseless(dossier.record.title) for dossier in called)


def _contact(
    briefing: ResolvedBriefing, clause: Clause, name: Name, words: frozenset[str]
) -> Iterator[Outcome]:
    """A customer's contact, who belongs to all of that customer's records."""
    statements, first = briefing.statements, name.words[0]
    if not (subject := _subject_without(statements, clause, name, words)):
        return
    if any(first in dossier.words for dossier in families(subject)):
        return  # It gets no mark: that she is their contact says nothing of what she did.
    if holders := statements.holders_of_word(first):
        employer = _EMPLOYER.match(briefing.document.text, name.span.end, clause.span.end)
        is_placed = employer and statements.matcher.named_in(f" {employer[1]}")
        is_cell = clause.sentence.is_row and not words
        if (
            is_cell
            or is_placed
            or clause.citations
            or (
                _goes_on_about(clause, words & statements.matcher.pointers, subject)
                and _fits_better(statements, words, subject, families(holders))
            )
        ):
            yield misplaced(briefing, name.span, holders, subject)


def _other_person(
    briefing: ResolvedBriefing, clause: Clause, name: Name, words: frozenset[str]
) -> Iterator[Outcome]:
    """A technician or a supplier, who is in the notes on some records."""
    statements, first, subject = briefing.statements, name.words[0], clause.subject
    if known := [d for d in in_order(statements.scope_of(clause)) if first in d.words]:
        notes = (e for e in statements.entries_for(clause) if stem(first) in e.stems)
        is_retold = any(not words.isdisjoint(note.stems) for note in notes)
        if is_retold and (first in given_names() or _has_a_surname(first, known)):
            yield Agreement(name.span)
        return
    # "Send Ray" is the model's own idea.
    is_told = clause.is_fact and _TASKS.isdisjoint(clause.words[:1])
    if not (words and (is_told or clause.words[0] == "until")):
        return
    holders = statements.holders_of_word(first)
    if not holders or not (first in given_names() or _has_a_surname(first, holders)):
        return
    if clause.may_have_stayed_with(holders):
        return
    # Someone who works on one of a customer's records may well come up in another.
    fewest = 1 if families(subject).isdisjoint(holders) else 2
    theirs = frozenset().union(*(d.own_stems for d in holders if d in families(subject)))
    retells = any(len((words & dossier.own_stems) - theirs) >= fewest for dossier in subject)
    leans = not clause.about.is_anchored and any(
        c.about.is_anchored for c in clause.sentence.clauses
    )
    if retells or (leans and statements.matcher.scores(words).keys().isdisjoint(holders)):
        yield misplaced(briefing, name.span, holders, subject)


def _goes_on_about(clause: Clause, words: frozenset[str], subject: Subject) -> bool:
    """One word of another customer's notes may be chance."""
    shared = max(len(words & dossier.own_stems) for dossier in subject)
    return shared > 1 or (not clause.is_advice and not subject.isdisjoint(clause.about.context))


def _has_a_surname(first: str, holders: list[Dossier]) -> bool:
    """Or is one."""
    word = first.title()
    found = re.search(rf"\b{word} [A-Z][a-z]|\b([A-Z][a-z]+) {word}\b", holders[0].text)
    return bool(found and (not found[1] or found[1].lower() in given_names()))


def _fits_better(
    statements: Statements, words: frozenset[str], one: Subject, other: Subject
) -> bool:
    scores = statements.matcher.scores(words)
    if max(len(words & d.own_stems) for d in one) <= max(len(words & d.own_stems) for d in other):
        return False
    return max(scores.get(d, 0) for d in one) > max(scores.get(d, 0) for d in other)


def _subject_without(
    statements: Statements, clause: Clause, name: Name, words: frozenset[str]
) -> Subject:
    """What the clause would be about if this contact were not named in it."""
    text, (start, end) = statements.reader.plain, name.span
    if not words and clause.text.startswith("and "):
        return NOBODY  # "Reply to Ann and Bea."
    if _APART.search(text, max(start - 5, clause.span.start + 4), end + 5):
        return NOBODY
    cited = {citation.record.identity for citation in clause.citations if citation.record}
    if any(dossier.record.identity in cited and not dossier.is_party for dossier in clause.subject):
        first = clause.citations[0].span
        return (
            NOBODY
            if _APART.search(text, min(end, first.end), max(start, first.start))
            else clause.subject
        )
    others = statements.matcher.named_in(
        f" {text[clause.span.start : start]} , {text[end : clause.span.end]}"
    )
    subject, is_anchored = statements.matcher.choose(words, others, clause.about.context)
    return subject if is_anchored or clause.sentence.is_row else NOBODY
