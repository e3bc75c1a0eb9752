"""Tells everyday business English, of which labels are made, from the words of a name."""

import re
from functools import cache, lru_cache
from importlib.resources import files

ENDINGS = ("s", "es", "ies", "d", "ed", "ied", "ing", "er", "ier", "est", "ly", "ily", "al")
BEGINNINGS = ("re", "un", "pre", "non", "over", "under", "mis", "sub", "up", "de", "co", "multi")
# Names hardly ever end like this, so a word that does is ordinary even if it is not listed.
ABSTRACT = re.compile(
    r".{3}(?:tion|sion|ment|ness|[ai]ble|ility|ency|ancy|ized|ised|ated|ating)s?$"
)


@cache
def _listed() -> frozenset[str]:
    text = files("grounding.rules").joinpath("everyday_words.txt").read_text(encoding="utf-8")
    return frozenset(re.sub("#.*", "", text).split())


@lru_cache(maxsize=4096)
def is_everyday(word: str) -> bool:
    """`word` is in lower case."""
    bare = [word.removeprefix(start) for start in BEGINNINGS if len(word) - len(start) >= 4]
    return bool(ABSTRACT.search(word)) or any(map(_is_inflected, {word, *bare}))


def _is_inflected(word: str) -> bool:
    stems = {word}
    for ending in ENDINGS:
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= 3:
            stems |= {stem, f"{stem}y" if ending[0] == "i" and ending != "ing" else stem}
            if ending in ("ing", "er", "est", "al"):
                stems.add(f"{stem}e")
            if ending[0] in "ei" and stem[-1] == stem[-2]:
                stems.add(stem[:-1])
    return not _listed().isdisjoint(stems)
