"""A person who is given what a record's notes tell of someone else."""

import re
from itertools import islice
from typing import NamedTuple

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import MAX_ENTRIES, families
from grounding.evidence.english import stem, stems_of, words_of
from grounding.evidence.entries import Entry, read_once
from grounding.evidence.people import Name, given_names, names_in
from grounding.evidence.retelling import MAX_ALIKE, MAX_DETAILS, topic_of
from grounding.kinds import Kind
from grounding.markup.folding import caseless
from grounding.rules.fault import Fault
from grounding.rules.statements.telling import misstated, names_of

FEWEST_SHARED = 2
_VERB = re.compile(
    r"(?: (?:has|have|had|having|is|was|will|can|already|also|just|not|won['’]t))*"
    r" ([a-z]{3,})"
)


_ACTS = re.compile(r"['’]s [a-z]| (?!(?:and|or|at|in|on|for|about|with|by|to|from|of)\b)[a-z]")
_AFTER_A_VERB = re.compile(
    r"\b(?!(?:and|but|so|while|as|that|which|because|since|until|when)\b)[a-z]+ $"
)


class _Doer(NamedTuple):
    name: str
    note: str


def in_anothers_place(briefing: ResolvedBriefing, clause: Clause, name: Name) -> Fault | None:
    statements, first = briefing.statements, name.words[0]
    if clause.is_advice or clause.is_condition:
        return None  # "Send Ray" is the model's own idea.
    if clause.before(name.span).endswith((" at ", " in ", " on ")):
        return None
    words = topic_of(clause, statements.matcher).difference(map(stem, name.words))
    notes = [entry for entry in statements.entries_for(clause) if not entry.is_field]
    if not (words and 0 < len(notes) <= MAX_ENTRIES):
        return None
    if any(first in dossier.words for dossier in families(clause.subject)):
        doer = _of_the_same_verb(briefing, name, words, notes)
    elif _is_someone(briefing, first) and not _needs_no_mention(briefing, clause, first, words):
        # Whoever is told as acting on a record is in its notes, however they are paraphrased.
        acts = _ACTS.match(briefing.document.text, name.span.end) and not _AFTER_A_VERB.search(
            clause.before(name.span)
        )
        doer = _of_the_retold_note(briefing, words, notes, fewest=0 if acts else 1)
    else:
        return None
    if not doer or words_of(doer.name) & words_of(briefing.document[clause.sentence.span]):
        return None
    if any(_are_one(first, doer.name, dossier.text) for dossier in families(clause.subject)):
        return None
    subject, written = names_of(clause.subject), briefing.document.words(name.span)
    if words.isdisjoint(stems_of(doer.note)):
        says = f"does not name {written}."
    else:
        says = f"has {doer.name} for this, not {written}. It says: {doer.note}"
    return misstated(briefing, Kind.MISPLACED_DETAIL, name.span, f"The input on {subject} {says}")


def _are_one(word: str, name: str, text: str) -> bool:
    """Dr. Falk is Irene, where the text has "Irene Falk"."""
    lower = caseless(text)
    return any(f"{word} {w}" in lower or f"{w} {word}" in lower for w in words_of(name))


def _of_the_same_verb(
    briefing: ResolvedBriefing, name: Name, words: frozenset[str], notes: list[Entry]
) -> _Doer | None:
    """Who does this in the notes, if no sentence that has the verb names this person."""
    verb = _VERB.match(briefing.document.text, name.span.end)
    if not (verb and (act := stem(verb[1])) in words):
        return None
    found = None
    for note in (note for note in notes if act in note.stems):
        for other in _named_in(note):
            around, does = (
                note.stems_around(other.span.start),
                _VERB.match(note.text, other.span.end),
            )
            if name.words[0] in other.words and act in around:
                return None
            if (
                does
                and stem(does[1]) == act
                and len(words & around) >= FEWEST_SHARED
                and _is_a_person(other)
            ):
                found = _Doer(note.text[slice(*other.span)], note.sentence_at(other.span.start))
    return found


def _needs_no_mention(
    briefing: ResolvedBriefing, clause: Clause, first: str, words: frozenset[str]
) -> bool:
    """The case's owner, someone of whom general notes tell this, or a matter for another rule."""
    statements = briefing.statements
    cases = (dossier.record for dossier in families(clause.subject) if dossier.type.work)
    if any(first in words_of(briefing.resolver.owner_name(case)) for case in cases):
        return True
    if first in statements.matcher.names or not briefing.given.has_word(first):
        return True
    general = statements.dossiers.general.entries[:MAX_ENTRIES]
    return any(stem(first) in e.stems and words & e.stems for e in general)


def _of_the_retold_note(
    briefing: ResolvedBriefing, words: frozenset[str], notes: list[Entry], fewest: int
) -> _Doer | None:
    """Someone other than the customer, in the note that has most of these words."""
    likeliest = sorted(notes, key=lambda note: -len(words & note.stems))[:MAX_ALIKE]
    doers = (
        _doer_in(briefing, note, words) for note in likeliest if len(words & note.stems) >= fewest
    )
    return next(filter(None, doers), None)


def _doer_in(briefing: ResolvedBriefing, note: Entry, words: frozenset[str]) -> _Doer | None:
    contacts = briefing.statements.matcher.names
    people = [n for n in _named_in(note) if n.words[0] not in contacts and _is_a_person(n)]
    if other := max(
        people, key=lambda n: len(words & note.stems_around(n.span.start)), default=None
    ):
        return _Doer(note.text[slice(*other.span)], note.text)
    author = note.passage and note.passage.author
    return _Doer(author, note.text) if author and words_of(author).isdisjoint(contacts) else None


def _is_someone(briefing: ResolvedBriefing, word: str) -> bool:
    """A given name, or a rare word that the general notes put before a surname."""
    general = briefing.statements.dossiers.general
    return word in given_names() or (
        word in general.words
        and any(
            name.words[0] == word and len(name.words) == 2
            for note in general.entries[:MAX_ENTRIES]
            for name in _named_in(note)
        )
    )


@read_once
def _named_in(note: Entry) -> list[Name]:
    return list(islice(names_in(note.text), MAX_DETAILS))


def _is_a_person(name: Name) -> bool:
    """A role may come first: "Driver Tom Ames"."""
    return not given_names().isdisjoint(name.words[:2])
