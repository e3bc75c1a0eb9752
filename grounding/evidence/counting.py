"""What a text counts: "six forks", "9 of 12 people", "the second reminder"."""

import re
from itertools import dropwhile, takewhile

from grounding.evidence.english import (
    GRAMMAR,
    MONTHS,
    NUMBER,
    WORD,
    number_value,
    stem,
    stems,
    word_set,
    words_of,
)
from grounding.evidence.entries import Entry, read_once
from grounding.markup.searching import lowered

LONGEST_NOTE = 1_000
"""Of a longer one, only so much is read."""
REACH = 70
SPANS_OF_TIME = word_set("days hours weeks months minutes years")
COUNT = re.compile(
    r"\b(?=[0-9efnostz])(?<![\w$€£#.,:/+–-])(?-i:(?<![A-Z][A-Z] ))"
    rf"(?:(?P<twice>twice)|(?P<number>{NUMBER})"
    rf"(?: of (?:the |your |his |her |their )?(?P<of>{NUMBER}))?"
    r"(?P<things>(?: [0-9]?[a-z][a-z-]*+){1,4}))",
    re.IGNORECASE,
)
_ORDINALS = {"once": 1, "twice": 2, "second": 2, "both": 2, "pair": 2, "couple": 2}
_ORDINALS |= {"third": 3, "fourth": 4, "fifth": 5, "dozen": 12}
_NTH = re.compile(r"\b(both|second|third|fourth|fifth) $")
_NTH_TIME = re.compile(r"\b(second|third|fourth|fifth) time\b")
_FURTHER = word_set("more other further")
_MONTH = "|".join(month[:3] for month in MONTHS.title().split())
_NO_COUNT = re.compile(
    r"[0-9]+(?:[-/:.][0-9]+)+|[$€£][0-9,.]+|[0-9]+ ?[ap]m\b|[A-Z]+-?[0-9]+"
    rf"|\b(?:{_MONTH})[a-z]*\.? [0-9]{{1,2}}\b|[0-9]+ (?:{_MONTH})"
)
_ANY_NUMBER = re.compile(rf"(?i)\b(?:{NUMBER})\b")
_BARE = re.compile(
    rf"(?i)\b({NUMBER})(?= (?:of|are|were|have|so|and|but|still|\w+ed)\b|[.,;)](?![0-9])|$)"
)
_SHARE = re.compile(rf"(?i)\b({NUMBER}) of (?:the )?({NUMBER})\b")


def things_of(count: re.Match[str]) -> list[str]:
    """The words after a number, up to where they no longer say what it counts."""
    words = dropwhile(_FURTHER.__contains__, count["things"].lower().split())
    return list(takewhile(lambda word: len(word) > 1 and word not in GRAMMAR, words))


def as_thing(word: str) -> str:
    return word if word in SPANS_OF_TIME or word == "times" else stem(word)


def may_count(entry: Entry) -> bool:
    """A number under a label, or some words. Most fields are neither."""
    return " " in entry.text or (entry.text.isdigit() and "s" in entry.label)


@read_once
def counts_of(entry: Entry, thing: str) -> set[int]:
    text = entry.text[:LONGEST_NOTE]
    if text.isdigit():
        is_labelled = thing in stems(re.findall(r"[A-Za-z]+s(?![a-z])", entry.label))
        return {int(text)} if is_labelled and text.isascii() and len(text) < 7 else set()
    lower, counts = lowered(text), set()
    if thing == "times" and "twice" in lower:
        counts.add(2)
    if thing == "times":
        counts |= {_ORDINALS[nth] for nth in _NTH_TIME.findall(lower)}
    start = lower.find(thing[:3])
    while start >= 0:
        if (word := WORD.match(lower, start)) and as_thing(word[0]) == thing:
            counts |= _counts_before(text, lower, word)
        start = lower.find(thing[:3], start + 3)
    return counts


def _counts_before(text: str, lower: str, word: re.Match[str]) -> set[int]:
    earliest = max(word.start() - REACH, 0)
    if nth := _NTH.search(lower, earliest, word.start()):
        return {_ORDINALS[nth[1]]}
    counts = COUNT.finditer(text, earliest, word.end())
    return {number_value(c["number"]) for c in counts if c["number"] and word[0] in things_of(c)}


@read_once
def numbers_in(entry: Entry) -> set[int]:
    """All that are no date, time, sum or id."""
    text = _without_others(entry)
    ordinals = (_ORDINALS[word] for word in words_of(text) & _ORDINALS.keys())
    return {*map(number_value, _ANY_NUMBER.findall(text)), *ordinals}


@read_once
def bare_numbers_in(entry: Entry) -> set[int]:
    """Those that leave out what they count: "wrong for 8 of them"."""
    return set(map(number_value, _BARE.findall(_without_others(entry))))


@read_once
def shares_in(entry: Entry) -> list[tuple[int, int]]:
    """Each "9 of 12"."""
    found = _SHARE.findall(entry.text[:LONGEST_NOTE])
    return [(number_value(part), number_value(whole)) for part, whole in found]


def _without_others(entry: Entry) -> str:
    return _NO_COUNT.sub(" ", entry.text[:LONGEST_NOTE])
