"""Finds fixed words, so that a slow pattern need only be tried where one of them stands.

A pattern that ignores case, or that opens with a look behind, is otherwise tried at every letter.
"""

from collections.abc import Iterable, Iterator
from heapq import merge


def lowered(folded: str) -> str:
    """As long as the text, and the same for letters that `re.IGNORECASE` takes as one."""
    if folded.isascii():
        return folded.lower()
    return folded.replace("\u0130", "i").lower().replace("\u0131", "i").replace("\u03c2", "\u03c3")


def starts_of(words: Iterable[str], text: str) -> Iterator[int]:
    """In order."""
    firsts = ((word, text.find(word)) for word in words)
    return merge(*(_starts(word, text, first) for word, first in firsts if first >= 0))


def _starts(word: str, text: str, start: int) -> Iterator[int]:
    while start >= 0:
        yield start
        start = text.find(word, start + 1)
