"""Verbs that a briefing uses for one another when it retells a note."""

from grounding.evidence.english import stems_of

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
        "charge bill invoice cost pay fee owe",
    )
]
_BY_STEM = {
    word: frozenset().union(*(alike for alike in _ALIKE if word in alike))
    for word in frozenset().union(*_ALIKE)
}


def alike(word: str) -> frozenset[str]:
    """The stems that may stand for this one, with itself."""
    return _BY_STEM.get(word) or frozenset([word])
