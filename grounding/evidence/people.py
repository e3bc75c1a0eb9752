"""The runs of capitalised words in a briefing that may be someone's name."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from grounding.evidence.english import CALENDAR, CAPITALISED, GRAMMAR, ORDERS, WORD, word_set
from grounding.evidence.everyday import is_everyday
from grounding.markup.document import Span
from grounding.markup.folding import caseless

_NO_NAME = GRAMMAR | CALENDAR | ORDERS | word_set("mr mrs ms dr hey hi hello dear")


class Name(NamedTuple):
    span: Span
    words: list[str]
    """In lower case."""


@cache
def given_names() -> frozenset[str]:
    text = files("grounding.evidence").joinpath("given_names.txt").read_text("utf-8")
    return frozenset(re.sub("#.*", "", text).split())


def names_in(text: str) -> Iterator[Name]:
    """Without the verb or the day that may stand beside a name."""
    for run in CAPITALISED.finditer(text):
        if run[0].lower() in _NO_NAME or text[run.end() : run.end() + 1].isdigit():
            continue
        words = [w for w in WORD.finditer(text, *run.span()) if w[0].lower() not in CALENDAR]
        while words and words[0][0].lower() in _NO_NAME:
            del words[0]
        if words and not words[0][0].isupper():
            yield Name(Span(words[0].start(), words[-1].end()), [caseless(w[0]) for w in words])


def is_a_full_name(text: str) -> bool:
    if not 0 < text.count(" ") < 3 or not CAPITALISED.fullmatch(text):
        return False
    first = caseless(text.partition(" ")[0])
    return first in given_names() or not is_everyday(first)
