"""A phone number or an email address that is another customer's."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import Dossier, Evidence, families
from grounding.evidence.english import WORD, stem, words_of
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.telling import misstated, names_of

_PHONE_COLUMN = re.compile("phone|tel|mobile", re.IGNORECASE)


def misplaced_contacts(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    for span, digits in briefing.dialled:
        yield from _compare(briefing, span, partial(_has_phone, digits))
    for span, address in briefing.emails:
        yield from _compare(briefing, span, partial(_has_address, address))


def _has_phone(digits: str, evidence: Evidence) -> bool:
    return digits in evidence.phones


def _has_address(address: str, evidence: Evidence) -> bool:
    return address in evidence.emails


def _compare(
    briefing: ResolvedBriefing, span: Span, has_it: Callable[[Evidence], bool]
) -> Iterator[Outcome]:
    statements, written = briefing.statements, briefing.document.words(span)
    if not ((clause := statements.clause_at(span.start)) and clause.is_sure):
        return
    earlier = (other for other in reversed(clause.sentence.clauses) if other.span <= clause.span)
    last_named = next((other.about.named for other in earlier if other.about.named), frozenset())
    if any(map(has_it, clause.subject)) or any(map(has_it, families(clause.subject | last_named))):
        yield Agreement(span)
        return
    holders = (
        [] if has_it(statements.dossiers.general) else list(filter(has_it, statements.dossiers))
    )
    if holders and not (
        clause.may_have_stayed_with(holders) or _is_a_third_partys(clause, holders, written)
    ):
        whose, theirs = _customers(holders), _customers(list(clause.subject))
        message = f"{written} belongs to {names_of(whose)}, not to {names_of(theirs)}."
        yield misstated(briefing, Kind.MISPLACED_DETAIL, span, message, _only_one(theirs, written))


def _is_a_third_partys(clause: Clause, holders: list[Dossier], written: str) -> bool:
    """A supplier's number from one record's notes serves for any, under the supplier's name."""
    said = {word for other in clause.sentence.clauses for word in other.words} - words_of(written)
    ending = written if "@" in written else written[-4:]
    notes = (e.text for d in holders for e in d.entries if not e.is_field and ending in e.text)
    names = (word for note in notes for word in WORD.findall(note) if word.istitle() and stem(word))
    return any(name.lower() in said for name in names)


def true_contact(clause: Clause, written: str) -> tuple[str, str] | None:
    """Where its customer has just one such: what the record says, and the value to put in."""
    customers = _customers(list(clause.subject))
    right = _only_one(customers, written) if len(customers) == 1 else ""
    return (f"{names_of(customers)}'s record has {right}", right) if right else None


def _customers(dossiers: list[Dossier]) -> set[Dossier]:
    return {parent for dossier in dossiers for parent in dossier.parents or [dossier]}


def _only_one(customers: set[Dossier], written: str) -> str:
    """The number or the address that belongs there, if their columns have just one."""
    columns = (entry for dossier in customers for entry in dossier.columns)
    if "@" in written:
        found = {entry.text for entry in columns if "@" in entry.text}
    else:
        found = {entry.text for entry in columns if _PHONE_COLUMN.search(entry.label)}
    return found.pop() if len(found) == 1 else ""
