"""Which sentence of a record's notes a clause retells, among those that have some detail."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from grounding.evidence.clauses import Clause
from grounding.evidence.english import stems, stems_of
from grounding.evidence.entries import Entry
from grounding.evidence.matching import Matcher

Detail = TypeVar("Detail")
MAX_DETAILS = 40
"""Of one note."""
MAX_ALIKE = 30
"""Among more notes that fit a clause, nobody can say which it retells."""
SPEECH = stems_of("told wrote asked noted heard reported")


class Echo(NamedTuple):
    """A sentence of a note, and the stems that a clause shares with it."""

    shared: frozenset[str]
    sentence: str


def topic_of(clause: Clause, matcher: Matcher) -> frozenset[str]:
    """Its stems, without those that any note on its customer has."""
    names = stems(matcher.names.keys() & clause.words)
    words = (clause.stems - names - SPEECH).difference(matcher.labels)
    clauses = clause.sentence.clauses
    if words or SPEECH.isdisjoint(clause.stems) or clause is clauses[-1]:
        return words
    # "She wrote on Monday, …" is about what she wrote.
    return stems_of(clauses[clauses.index(clause) + 1].text) - names - SPEECH


def echoes(
    words: frozenset[str],
    entries: Iterable[Entry],
    details: Callable[[Entry], list[tuple[int, Detail]]],
) -> list[tuple[Detail, Echo]]:
    """Each detail whose sentence has any of the words, the best match first."""
    alike = [e for e in entries if not e.is_field and not words.isdisjoint(e.stems)]
    found = [
        (detail, Echo(shared, entry.sentence_at(position)))
        for entry in (alike if len(alike) <= MAX_ALIKE else ())
        for position, detail in details(entry)[:MAX_DETAILS]
        if (shared := words & entry.stems_around(position))
    ]
    return sorted(found, key=lambda each: -len(each[1].shared))
