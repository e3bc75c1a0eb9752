"""The words and figures that a sentence and a passage have in common."""

import re
from collections.abc import Iterator

from grounding.evidence.english import WORD, stem, stems_of

_FIGURE = re.compile(r"[0-9][0-9]*+(?:[,.:/-][0-9]++)*+")
_DIGIT = re.compile("[0-9]")
_CURRENCY = re.compile("[$€£¥]")
_TERM = re.compile(f"{WORD.pattern}|{_FIGURE.pattern}")
_JOINS = re.compile(r"[ '’-]?|\) ")
PHRASE = 3
"""So many words in a row are shared even if none of them tells anything alone."""


def terms_of(text: str) -> frozenset[str]:
    return stems_of(text) | figures_of(text) if _DIGIT.search(text) else stems_of(text)


def figures_of(text: str) -> frozenset[str]:
    """Any sum is also the term "$", so that a rounded or a wrong one finds the subject's own."""
    figures = list(map(_term, _FIGURE.findall(text)))
    return frozenset([*figures, "$"] if figures and _CURRENCY.search(text) else figures)


def places_of(text: str) -> dict[str, int]:
    """Where each term first stands."""
    places: dict[str, int] = {}
    for match in _TERM.finditer(text):
        places.setdefault(_term(match[0]), match.start())
    return places


def marked(passage: str, sentence: str) -> list[tuple[str, bool]]:
    """The passage in pieces, each with whether the sentence has it too."""
    terms, phrases = terms_of(sentence), set(_phrases(_TERM.findall(sentence)))
    words = list(_TERM.finditer(passage))
    shared = {place for place, word in enumerate(words) if _term(word[0]) in terms}
    for place, phrase in enumerate(_phrases([word[0] for word in words])):
        if phrase in phrases:
            shared.update(range(place, place + PHRASE))
    cuts = [0]
    for start, end in (words[place].span() for place in sorted(shared)):
        if len(cuts) > 1 and _JOINS.fullmatch(passage, cuts[-1], start):
            cuts[-1] = end
        else:
            cuts += [start, end]
    pieces = zip(cuts, [*cuts[1:], len(passage)], strict=True)
    return [(passage[a:b], place % 2 == 1) for place, (a, b) in enumerate(pieces) if a < b]


def _term(word: str) -> str:
    """$1,265.00 and $1265 are one figure."""
    return word.replace(",", "").removesuffix(".00") if word[0].isdigit() else stem(word)


def _phrases(words: list[str]) -> Iterator[str]:
    return (" ".join(words[n : n + PHRASE]).lower() for n in range(len(words) - PHRASE + 1))
