"""The factual clauses that rest on nothing in the input.

An invented event has no value to compare, so this raises no finding. It shows where to look.
"""

from itertools import pairwise

from grounding.evidence.clauses import Clause
from grounding.evidence.english import is_past, stem, stems, stems_of, word_set
from grounding.evidence.statements import Statements

_ALIKE = [
    stems_of(words)
    for words in (
        "call phone rang ring voicemail spoke chase",
        "email wrote write mail message sent reply response answer",
        "told report mention note explain describe warn complain state according flag",
        "ask request want raise question query apply file",
        "replace swap change install fit",
        "fix repair sort solve resolve close finish complete wrap settle closure done",
        "arrive receive deliver land reach",
        "ship sail left dispatch sent",
        "find found diagnose trace identify spot locate turn discover",
        "approve agree accept confirm verify sign",
        "book schedule arrange plan set slot",
        "inspect check look survey measure test",
        "fail break broke lost stop die damage",
        "charge bill invoice cost pay fee",
    )
]
"""Verbs that a briefing uses for one another when it retells a note."""
_BEFORE_AN_ADJECTIVE = word_set("the an is are still his her their your")


def unsupported(statements: Statements) -> list[Clause]:
    """The clauses that tell of an event, in words that their subject's evidence lacks."""
    if not (statements.is_english and statements.passages.all):
        return []
    return [
        c
        for s in statements.sentences
        for c in s.clauses
        if _tells_an_event(c) and _lacks_a_source(statements, c)
    ]


def _tells_an_event(clause: Clause) -> bool:
    # In "told her that it would come", the telling is a fact.
    is_fact = clause.is_fact or ("told" in clause.words[:3] and not clause.is_condition)
    if not (is_fact and clause.stems) or clause.sentence.block.tag[0] == "h":
        return False
    return any(
        is_past(word) and before not in _BEFORE_AN_ADJECTIVE and not word.startswith("un")
        for before, word in pairwise(clause.words)
    )


def _lacks_a_source(statements: Statements, clause: Clause) -> bool:
    matcher = statements.matcher
    names = stems(
        w for w in clause.words if w in matcher.names or w in statements.dossiers.staff_words
    )
    words = clause.stems - names - matcher.labels.keys() - matcher.choices.stems
    scope = statements.scope_of(clause) if clause.is_sure else ()

    # Figures such as "Calls missed: 2" vouch only for a clause that gives a figure.
    has_figure = any(map(str.isdigit, clause.text))
    general = statements.dossiers.general.stems if has_figure else statements.general_stems

    def is_known(word: str) -> bool:
        if not scope:
            return word in statements.concordance
        return word in general or any(word in each.own_stems for each in scope)

    def has_source(word: str) -> bool:
        return is_known(word) or any(
            word in alike and any(map(is_known, alike)) for alike in _ALIKE
        )

    novel = {word for word in words if not has_source(word)}
    if novel.isdisjoint(stem(word) for word in clause.words if is_past(word)):
        return len(novel) > 1 and len(novel) * 2 > len(words)
    return len(novel) * 2 >= len(words)
