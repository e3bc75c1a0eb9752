"""Things that the input counts otherwise: pallets, calls, reminders."""

import re
from collections.abc import Iterator
from itertools import permutations

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.counting import (
    COUNT,
    LONGEST_NOTE,
    SPANS_OF_TIME,
    as_thing,
    bare_numbers_in,
    counts_of,
    may_count,
    numbers_in,
    shares_in,
    things_of,
)
from grounding.evidence.dossiers import MAX_ENTRIES
from grounding.evidence.english import NUMBER, NUMBER_WORDS, number_value, word_set, words_of
from grounding.evidence.entries import Entry
from grounding.evidence.retelling import MAX_ALIKE
from grounding.evidence.statements import Statements
from grounding.evidence.units import unit_named
from grounding.kinds import Kind
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.telling import misstated
from grounding.wording import shortened

MAX_COMBINED = 8
"""Among more numbers than this, some pair would give almost any count."""
_ESTIMATE = re.compile(
    r"(?i)(?:\b(?:about|around|roughly|nearly|almost|over|under|than|least|most|up to|some"
    r"|another|other|top|first|last|next|"
    r"remaining|these|those|within|in|or|to|between|every|of)|~"
    r"|\b(?:up|down|gr[eo]w\w*|rose|fell|cut|\w+creased|reduced|dropped|short) by) $"
)
_COUNT_WORDS = frozenset(NUMBER_WORDS) - {"one", "zero"}
_COUNT_DIGITS = re.compile("[0-9](?<![0-9][.:].)(?<![0-9][.:]..) [A-Za-z]")
_LABEL_BEFORE = re.compile(r"(?:[A-Z][a-z]{2,8}\.?|\bat|\bby) $")
_LACKING = word_set("short remaining remain outstanding")
_SUPPOSED = re.compile(r"(?:(?! that | which | so ).)*?\b(?:would(?! like)|could|might)\b")
_CHANGED = re.compile(rf"(?i)\bfrom {NUMBER}(?: [a-z]+)? to {NUMBER}\b")
_ON_TOP = re.compile(r" more\b")
_WORKED_OUT = _LACKING | word_set(
    "missing left still more other extra total all only rest over unused spare fewer less yet"
)

CountTold = tuple[Clause, re.Match[str]]


def counts_told(statements: Statements) -> Iterator[CountTold]:
    clauses = {*statements.with_any(_COUNT_WORDS), *statements.matching(_COUNT_DIGITS)}
    clauses.update(statements.with_any(word_set("twice"), needs_a_subject=True))
    for clause in sorted(clauses, key=lambda clause: clause.span):
        text = statements.plain_text(clause)
        for match in () if clause.is_condition else COUNT.finditer(text):
            before = text[max(match.start() - 12, 0) : match.start()]
            # "June 8 visits", "Route 9 repairs" and "at 11 sharp" count nothing.
            is_label = match[0][0].isdigit() and _LABEL_BEFORE.search(text[2 : match.start()][-12:])
            if not (is_label or _ESTIMATE.search(before)):
                yield clause, match


def wrong_counts(briefing: ResolvedBriefing, told: list[CountTold]) -> Iterator[Outcome]:
    statements = briefing.statements
    figures = [e for e in statements.dossiers.general.entries[:MAX_ENTRIES] if e.text.isdigit()]
    for clause, match in told:
        entries = [entry for entry in figures if _is_a_figure_for(entry, clause)]
        if not (entries or clause.is_sure):
            continue
        count, thing = _read(match)
        if (
            count < 2
            or _SUPPOSED.match(clause.text)
            or (_ON_TOP.match(match["things"] or "") and not clause.is_past)
        ):
            continue
        notes = statements.entries_for(clause) if clause.is_sure else []
        counting = [entry for entry in entries if thing and counts_of(entry, thing)]
        if (
            thing
            and not counting
            and not (thing in statements.matcher.labels and clause.about.named)
        ):
            counting = [e for e in notes if may_count(e) and counts_of(e, thing)]
        if len(counting) > MAX_ALIKE:
            continue
        counts = [each for entry in counting for each in counts_of(entry, thing)]
        if match["of"]:
            note = _with_another_share(notes, count, number_value(match["of"]))
        elif counts and count not in (*counts, sum(counts)):
            is_a_part = count < min(counts) and _tells_more(clause, counting, thing)
            note = None if is_a_part or _follows(clause, counting, notes, count) else counting[0]
        else:
            note = None
        span = clause.at(*match.span("twice" if match["twice"] else "number"))
        if note:
            written = briefing.document.words(span)
            is_plain = len(counts) == 1 and not (match["twice"] or match["of"])
            right = written_like(written, counts[0]) if is_plain else ""
            message = f"The input counts {right.lower() or 'otherwise'}, not {written.lower()}."
            message += f" It says: {shortened(str(note), 200)}"
            yield misstated(briefing, Kind.WRONG_COUNT, span, message, right)
        elif count in counts:
            yield Agreement(span)


def _ways_to_write(count: int) -> str:
    return f"{count}|{written_like('some', count)}"


def written_like(written: str, count: int) -> str:
    word = next((word for word, value in NUMBER_WORDS.items() if value == count), "")
    if written[0].isdigit() or not word:
        return str(count)
    return word.capitalize() if written.istitle() else word


def _read(match: re.Match[str]) -> tuple[int, str]:
    """The count, and the stem of the plural that it counts, if any."""
    if match["twice"]:
        return 2, "times"
    count, words = number_value(match["number"]), things_of(match)
    for place, word in enumerate(words):
        if word in SPANS_OF_TIME:
            # "For nine hours" is in the notes. "In two days" and "two days late" are worked out.
            is_length = match.string[: match.start()].endswith("for ") and place + 1 == len(words)
            return count, word if is_length else ""
        if unit_named(word) or word in ("dozen", "hundred", "thousand"):
            break  # Measurements are converted and worked out.
        if word in ("people", "staff", "children") or re.search("[^s]s$", word):
            return count, as_thing(word)
    return count, ""


def _is_a_figure_for(entry: Entry, clause: Clause) -> bool:
    """Such as "Calls handled: 23", for a clause with both of those words."""
    return len(entry.stems) > 1 and entry.stems <= clause.stems


def _with_another_share(notes: list[Entry], count: int, whole: int) -> Entry | None:
    """Against "ten of twelve", one with "9 of 12", unless any has ten, or the other two."""
    notes = [note for note in notes if not note.is_field]
    sharing = [note for note in notes for _, total in shares_in(note) if total == whole]
    numbers = {number for note in notes for number in numbers_in(note)} if sharing else set()
    return sharing[0] if len(sharing) == 1 and numbers.isdisjoint({count, whole - count}) else None


def _tells_more(clause: Clause, counting: list[Entry], thing: str) -> bool:
    """ "Five rolls pulled" may be some of a title's "18 rolls"."""
    words = clause.stems - {thing}
    return bool(words) and all(words.isdisjoint(entry.stems) for entry in counting)


def _follows(clause: Clause, counting: list[Entry], notes: list[Entry], count: int) -> bool:
    """Another number of those that count it, one "of them" in any note, or what is left."""
    notes = [note for note in notes if not note.is_field]
    numbers = {number for entry in counting for number in numbers_in(entry)}
    if count in numbers or any(count in bare_numbers_in(note) for note in notes):
        return True
    if any(
        re.search(rf"(?i)\b(?:{_ways_to_write(count - 1)}) (?:other|more)\b", e.text)
        for e in counting
    ):
        return True  # We and two other bidders are three.
    if any(_LACKING.intersection(clause.words) - words_of(entry.text) for entry in counting):
        return True
    if any(count == whole - part for entry in counting for part, whole in shares_in(entry)):
        return True
    is_a_change = any(_CHANGED.search(entry.text[:LONGEST_NOTE]) for entry in counting)
    if not is_a_change and all(_WORKED_OUT.isdisjoint(c.words) for c in clause.sentence.clauses):
        return False
    others = sorted({number for note in notes for number in numbers_in(note)} - numbers)
    pairs = permutations([*sorted(numbers), *others][:MAX_COMBINED], 2)
    return any(count in (a - b, a + b) for a, b in pairs if a in numbers)
