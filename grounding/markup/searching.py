"""Finds fixed words, so that a slow pattern need only be tried where one of them stands.

A pattern that ignores case, or that opens with a look behind, is otherwise tried at every letter.
"""

from collections.abc import Iterable


def lowered(folded: str) -> str:
    """As long as the text, and the same for letters that `re.IGNORECASE` takes as one."""
    if folded.isascii():
        return folded.lower()
    return folded.replace("\u0130", "i").lower().replace("\u0131", "i").replace("\u03c2", "\u03c3")


def starts_of(words: Iterable[str], text: str) -> list[int]:
    """In order."""
    starts = []
    for word in words:
        start = -1
        while (start := text.find(word, start + 1)) >= 0:
            starts.append(start)
    return sorted(starts)
