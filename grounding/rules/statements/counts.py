"""Things that the input counts otherwise: pallets, calls, reminders."""

import re
from collections.abc import Iterator
from itertools import permutations, takewhile
from weakref import WeakKeyDictionary

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import MAX_ENTRIES
from grounding.evidence.english import (
    GRAMMAR,
    NUMBER,
    NUMBER_WORDS,
    WORD,
    number_value,
    stem,
    stems,
    word_set,
)
from grounding.evidence.passages import Entry
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.telling import misstated
from grounding.wording import shortened

_STANDS_ALONE = r"(?<![\w$€£#.,:/+–-])(?-i:(?<![A-Z][A-Z] ))"
COUNT = re.compile(
    rf"\b(?=[0-9efnostz]){_STANDS_ALONE}(?:(?P<twice>twice)|(?P<number>{NUMBER})"
    rf"(?: of (?:the |your |his |her |their )?(?P<of>{NUMBER}))?"
    r"(?P<things>(?: [a-z][a-z-]++){1,4}))",
    re.IGNORECASE,
)
ESTIMATE = re.compile(
    r"(?i)(?:\b(?:about|around|roughly|nearly|almost|over|under|than|least|most|up to|some"
    r"|another|other|top|first|last|next|"
    r"remaining|these|those|within|in|or|to|between|every|of)|~) $"
)
_COUNT_WORDS = frozenset({*NUMBER_WORDS, "twice"}) - {"one", "zero"}
_COUNT_DIGITS = re.compile("[0-9] [A-Za-z]")
_LABEL_BEFORE = re.compile(r"(?:[A-Z][a-z]{2,8}\.?|\bat|\bby) $")
_ANY_NUMBER = re.compile(rf"(?i)\b(?:{NUMBER})\b")
_NTH = re.compile("[ (](second|third|fourth|fifth) ([a-z]+)")
_ORDINALS = {
    "once": 1,
    "twice": 2,
    "second": 2,
    "both": 2,
    "pair": 2,
    "couple": 2,
    "third": 3,
    "fourth": 4,
    "fifth": 5,
    "dozen": 12,
}
_COUNTS: WeakKeyDictionary[Entry, dict[str, set[int]]] = WeakKeyDictionary()
_SPANS_OF_TIME = word_set("days hours weeks months minutes years")


Told = tuple[Clause, re.Match[str]]


def counts_told(statements: Statements) -> Iterator[Told]:
    clauses = {*statements.with_any(_COUNT_WORDS), *statements.matching(_COUNT_DIGITS)}
    for clause in sorted(clauses, key=lambda clause: clause.span):
        text = statements.plain_text(clause)
        for match in () if clause.is_condition else COUNT.finditer(text):
            before = text[max(match.start() - 12, 0) : match.start()]
            # "June 8 visits", "Route 9 repairs" and "at 11 sharp" count nothing.
            is_label = match[0][0].isdigit() and _LABEL_BEFORE.search(text[2 : match.start()][-12:])
            if not (is_label or ESTIMATE.search(before)):
                yield clause, match


def wrong_counts(briefing: ResolvedBriefing, told: list[Told]) -> Iterator[Outcome]:
    statements = briefing.statements
    figures = [e for e in statements.dossiers.general.entries[:MAX_ENTRIES] if e.text.isdigit()]
    for clause, match in told:
        count, thing = _read(match)
        if count < 2 or not thing:
            continue
        entries = [entry for entry in figures if _is_a_figure_for(entry, clause, thing)]
        if (
            not entries
            and clause.is_sure
            and not (thing in statements.matcher.labels and clause.about.named)
        ):
            entries = [entry for entry in statements.entries_for(clause) if counts_it(entry, thing)]
        if not entries:
            continue
        span = clause.at(*match.span("twice" if match["twice"] else "number"))
        counts = [each for entry in entries for each in _counts(entry)[thing]]
        if count in counts:
            yield Agreement(span)
        elif count != sum(counts) and not any(count in _derived(entry, thing) for entry in entries):
            written, note = briefing.document.words(span), shortened(str(entries[0]), 200)
            message = f"The input has another count than {written}. It says: {note}"
            is_plain = len(counts) == 1 and not (match["twice"] or match["of"])
            right = written_like(written, counts[0]) if is_plain else ""
            yield misstated(briefing, Kind.WRONG_COUNT, span, message, right)


def written_like(written: str, count: int) -> str:
    word = next((word for word, value in NUMBER_WORDS.items() if value == count), "")
    if written[0].isdigit() or not word:
        return str(count)
    return word.capitalize() if written.istitle() else word


def _read(match: re.Match[str]) -> tuple[int, str]:
    """The count, and the stem of the plural that it counts."""
    if match["twice"]:
        return 2, "times"
    words = list(takewhile(lambda word: word not in GRAMMAR, match["things"].lower().split()))
    for place, word in enumerate(words):
        if word in _SPANS_OF_TIME:
            # "For nine hours" is in the notes. "In two days" and "two days late" are worked out.
            is_length = match.string[: match.start()].endswith("for ") and place + 1 == len(words)
            return number_value(match["number"]), word if is_length else ""
        if word in ("people", "staff", "children") or re.search("[^s]s$", word):
            return number_value(match["number"]), _thing(word)
    return 0, ""


def _thing(word: str) -> str:
    return word if word in _SPANS_OF_TIME or word == "times" else stem(word)


def _is_a_figure_for(entry: Entry, clause: Clause, thing: str) -> bool:
    """Such as "Calls handled: 23", for a clause with both of those words."""
    label = entry.stems
    return len(label) > 1 and thing in label and label <= clause.stems


def _counts(entry: Entry) -> dict[str, set[int]]:
    if entry.text.isdigit() and len(entry.text) < 7:
        return {
            word: {int(entry.text)}
            for word in stems(re.findall(r"[A-Za-z]+s(?![a-z])", entry.label))
        }
    if entry not in _COUNTS:
        _COUNTS[entry] = _counts_in(entry.text[:1000])
    return _COUNTS[entry]


def _counts_in(text: str) -> dict[str, set[int]]:
    counts: dict[str, set[int]] = {}
    for match in COUNT.finditer(text):
        count = 2 if match["twice"] else number_value(match["number"])
        for word in ["times"] if match["twice"] else match["things"].lower().split():
            if word in GRAMMAR:
                break
            counts.setdefault(_thing(word), set()).add(count)
    for ordinal, thing in _NTH.findall(f" {text.lower()}"):
        counts.setdefault(stem(thing), set()).add(_ORDINALS[ordinal])
    return counts


def _numbers(text: str) -> set[int]:
    text = re.sub(r"[0-9]+(?:[-/:.][0-9]+)+|[$€£][0-9,.]+", " ", text[:1000])
    return {
        *map(number_value, _ANY_NUMBER.findall(text)),
        *(_ORDINALS[w] for w in WORD.findall(text.lower()) if w in _ORDINALS),
    }


def _derived(entry: Entry, thing: str) -> set[int]:
    """ "Billed five days and used two" also gives three."""
    sentences = [each for each in entry.text[:1000].split(". ") if thing in _counts_in(each)]
    numbers = sorted(_numbers(" ".join(sentences) or entry.text))
    pairs = list(permutations(numbers[:6], 2))
    return {*_numbers(entry.text), *(a - b for a, b in pairs), *(a + b for a, b in pairs)}


def counts_it(entry: Entry, thing: str) -> bool:
    if thing in _SPANS_OF_TIME or thing == "times":
        text = entry.text.lower()
        is_named = thing in text or (thing == "times" and "twice" in text)
    else:
        is_named = thing in entry.stems
    return is_named and thing in _counts(entry)
