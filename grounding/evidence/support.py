"""The factual clauses that rest on nothing in the input.

An invented event has no value to compare, so this raises no finding. It shows where to look.
"""

import re
from collections.abc import Container
from functools import partial
from itertools import pairwise, takewhile

from grounding.evidence.clauses import MODALS, Clause
from grounding.evidence.english import is_past, stem, stems, stems_of, word_set
from grounding.evidence.entries import Entry, read_once
from grounding.evidence.statements import Statements
from grounding.evidence.synonyms import alike

_DENIED = re.compile(r"[Nn](?:ot|['’]t|ever) (?:yet )?(?:been )?(?:yet )?([a-z]+)")
_PENDING = word_set("to be needs need until before yet")
_PERFECT = word_set("has have")
_COMMITS = word_set("agreed promised offered accepted admitted threatened waived")
_DIGIT = re.compile("[0-9]")
_BEFORE_AN_ADJECTIVE = word_set("the an is are still his her their your")


def unsupported(statements: Statements) -> list[Clause]:
    """The clauses that tell of an event, in words that their subject's evidence lacks."""
    if not (statements.is_english and statements.passages.all):
        return []
    past = frozenset(filter(is_past, statements.words))
    return [
        clause
        for reading in statements.readings
        if not past.isdisjoint(reading.words)
        if not (reading.is_about_nothing and statements.concordance.has_all(reading.stems))
        for clause in reading.clauses
        if not past.isdisjoint(clause.words)
        if (_tells_an_event(clause) and _lacks_a_source(statements, clause))
        or _is_only_denied(statements, clause)
    ]


def _is_only_denied(statements: Statements, clause: Clause) -> bool:
    """As "is confirmed" is, by notes that say no more than "not confirmed"."""
    if not (clause.is_fact and clause.is_sure and _PENDING.isdisjoint(clause.words)):
        return False
    entries = statements.entries_for(clause)
    notes = [e for e in entries if not e.is_field and len(clause.stems & e.stems) > 1]
    for verb in stems(filter(is_past, clause.words)):
        having = [note for note in notes if verb in note.stems]
        if having and all(_denies(note, verb) for note in having):
            return True
    return False


@read_once
def _denies(note: Entry, verb: str) -> bool:
    """Whether it has this stem only after a "not"."""
    is_denied = verb in map(stem, _DENIED.findall(note.text))
    return is_denied and verb not in stems_of(_DENIED.sub("", note.text))


def _tells_an_event(clause: Clause) -> bool:
    is_told = not (clause.is_advice or clause.is_condition or clause.is_denial)
    if not (is_told and clause.stems) or clause.sentence.block.tag[0] == "h":
        return False
    # In "told her that it would come", the telling is a fact.
    facts = takewhile(lambda word: word not in MODALS, clause.words)
    return any(
        is_past(word) and before not in _BEFORE_AN_ADJECTIVE and not word.startswith("un")
        for before, word in pairwise(facts)
    )


def _lacks_a_source(statements: Statements, clause: Clause) -> bool:
    matcher, dossiers = statements.matcher, statements.dossiers
    names = stems([w for w in clause.words if w in matcher.names or w in dossiers.staff_words])
    words = (clause.stems - names - matcher.choices.stems).difference(matcher.labels)
    if clause.is_sure and any(words <= dossier.own_stems for dossier in clause.subject):
        return False
    known: list[Container[str]]
    if not clause.is_sure:
        known = [statements.concordance]
    else:
        # Figures such as "Calls missed: 2" vouch only for a clause that gives a figure.
        has_figure = _DIGIT.search(clause.text)
        known = [dossier.own_stems for dossier in statements.scope_of(clause)]
        known.append(dossiers.general.stems if has_figure else statements.general_stems)
    novel = set(words)
    for source in known:
        novel = {word for word in novel if word not in source}
    novel = {w for w in novel if not any(each in source for each in alike(w) for source in known)}
    if len(novel) > 1:
        return len(novel) * 2 >= len(words) or not all(map(partial(_is_given, statements), novel))
    # One new word is most often paraphrase, unless it is the news itself, or in a commitment.
    is_the_verb = not novel.isdisjoint(stems(filter(is_past, clause.words)))
    is_news = is_the_verb and (len(words) == 2 or not _PERFECT.isdisjoint(clause.words))
    is_pledged = "told" in clause.words and not MODALS.isdisjoint(clause.words)
    return bool(novel) and (is_news or is_pledged or not _COMMITS.isdisjoint(clause.words))


def _is_given(statements: Statements, word: str) -> bool:
    return any(each in statements.concordance for each in alike(word))
