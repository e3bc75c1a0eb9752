"""Counts of records: "two urgent tickets", "three are overdue"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.choices import CLOSED, phrase, phrase_of
from grounding.evidence.clauses import Clause
from grounding.evidence.counting import counts_of
from grounding.evidence.dossiers import MAX_ENTRIES, Dossier, families
from grounding.evidence.english import WORD, number_value, stem, stems_of, word_set
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.counts import CountTold, written_like
from grounding.rules.statements.date_columns import date_column
from grounding.rules.statements.telling import misstated

MAX_COUNTS = 100
"""In one briefing. Each is a pass over the input's records."""
_LIVE = word_set("open active live outstanding unfinished unresolved")
_LATE = frozenset(["overdue", "late", "past due"])
_PASSED_OVER = word_set("of them which are is were was still marked currently severity the your a")
_ALL_BEFORE = re.compile(
    r"(?i)(?:^\W*(?:and )?|\b(?:ha(?:ve|s)|got|are|holds?|with|ve|closed|solved|resolved)"
    r"(?: (?:only|just|a total of))? )$"
)
_ALL_AFTER = re.compile(
    r"(?i)\W*$| (?:with you|(?:are )?in (?:your|the queue|all|total)|yesterday"
    r"|today\W*$|worth|and\b)"
)
_FIGURE_WORDS = stems_of("total count overdue backlog")


class _Counted(NamedTuple):
    types: set[str]
    qualities: list[str]
    rest: str
    """What follows the words that say what is counted."""


def wrong_record_counts(briefing: ResolvedBriefing, told: list[CountTold]) -> Iterator[Outcome]:
    facts = [(c, m) for c, m in told if m["number"] and not (c.is_denial or c.is_advice)]
    for clause, match in facts[:MAX_COUNTS] if briefing.passages.is_whole else ():
        if counted := _read(briefing, clause, match):
            yield from _compare(briefing, clause, match, counted)


def _read(briefing: ResolvedBriefing, clause: Clause, match: re.Match[str]) -> _Counted | None:
    statements = briefing.statements
    words = match["things"].lower().replace("-", " ").split()
    known, labels = statements.choices.phrases | _LIVE | _LATE | CLOSED, statements.matcher.labels
    label, qualities, place, used = "", [], 0, 0
    while place < len(words):
        pair = " ".join(words[place : place + 2])
        word = pair if pair in known else words[place]
        place += len(word.split())
        if word in known:
            qualities.append(word)
        elif stem(word) in labels and not label:
            label = stem(word)
        elif word in _PASSED_OVER or any(
            f"{word} " in t.label for t in briefing.profile.records.values()
        ):
            continue
        elif word != "priority":
            break
        used = place
    if CLOSED.intersection(WORD.findall(match.string[: match.start()].lower())[-2:]):
        qualities.append("closed")
    rest = match.string[match.start("things") + len(" ".join(["", *words[:used]])) :]
    if label:
        # Fourteen cases may be of whisky.
        notes = (entry for dossier in clause.subject for entry in dossier.entries[:MAX_ENTRIES])
        others = (
            ()
            if statements.dossiers.are_told_apart
            else statements.dossiers.general.entries[:MAX_ENTRIES]
        )
        is_goods = rest.startswith(" of ") or any(
            counts_of(entry, label) for entry in (*notes, *others)
        )
        return None if is_goods else _Counted(labels[label], qualities, rest)
    # "Two are overdue" counts cases where it stands among the day's totals.
    cases = {type_.name for type_ in briefing.profile.records.values() if type_.work}
    is_a_total = qualities and len(cases) == 1 and _ALL_AFTER.match(rest) and not clause.subject
    return _Counted(cases, qualities, rest) if is_a_total else None


def _compare(
    briefing: ResolvedBriefing, clause: Clause, match: re.Match[str], counted: _Counted
) -> Iterator[Outcome]:
    statements, before, qualities = (
        briefing.statements,
        match.string[: match.start()],
        counted.qualities,
    )
    pool = [d for d in statements.dossiers if d.type.name in counted.types and d.is_given]
    count, span = number_value(match["number"]), clause.at(*match.span("number"))
    knows_lateness = briefing.date and any(date_column(dossier, "due") for dossier in pool)
    if (
        not pool
        or _is_given(statements, count)
        or not (knows_lateness or _LATE.isdisjoint(qualities))
    ):
        return
    # "Two tickets need a call" counts some of them, so only too many is wrong there.
    is_of_all = bool(_ALL_BEFORE.search(before[-40:]) and _ALL_AFTER.match(counted.rest))
    is_theirs = is_of_all and bool(clause.about.named)
    # Several types may answer to one word, as cases and deals do to "case".
    kinds = [[d for d in pool if d.type.name == name] for name in sorted(counted.types)]
    kinds.sort(key=lambda some: not some or stem(some[0].type.label) not in clause.stems)
    pools = [*filter(None, kinds), pool] if len(kinds) > 1 else [pool]
    counts = [n for some in pools for n in _readings(briefing, clause, some, qualities, is_theirs)]
    if count in counts:
        yield Agreement(span)
    elif count > max(counts) or (is_of_all and (qualities or before.strip())):
        what = " ".join([*qualities, f"{pools[0][0].type.label}{'s' * (counts[0] != 1)}"])
        message = f"The input has {counts[0]} {what}{' for them' * is_theirs}, not {count}."
        right = written_like(match["number"], counts[0])
        yield misstated(briefing, Kind.WRONG_COUNT, span, message, right)


def _readings(
    briefing: ResolvedBriefing,
    clause: Clause,
    pool: list[Dossier],
    qualities: list[str],
    is_theirs: bool,
) -> list[int]:
    """Each count that the words can truly mean, the likeliest first."""
    statements = briefing.statements
    sets = [[d for d in pool if all(_is(statements, d, quality) for quality in qualities)]]
    if "open" in qualities:
        sets.append([dossier for dossier in sets[0] if "open" in _values(statements, dossier)])
    if CLOSED.isdisjoint(qualities):
        sets = [[dossier for dossier in some if not dossier.is_closed] for some in sets] + sets
    if briefing.rep_ids:
        sets = [
            [d for d in some if not d.type.work or briefing.is_own(d.record)] for some in sets
        ] + sets
    if kin := families(clause.about.named or clause.subject or clause.sentence.subject):
        theirs = [[dossier for dossier in some if dossier in kin] for some in sets]
        sets = theirs if is_theirs else sets + theirs
    return list(map(len, sets))


def _is(statements: Statements, dossier: Dossier, quality: str) -> bool:
    if quality in _LATE:
        due, today = date_column(dossier, "due"), statements.today
        return bool(due and today and due.dates[0] < today and not dossier.is_closed)
    if quality in _LIVE:
        return not dossier.is_closed
    return quality in _values(statements, dossier) or (quality in CLOSED and dossier.is_closed)


def _values(statements: Statements, dossier: Dossier) -> set[str]:
    """As the input gave them, where it did: the record may have moved on."""
    fields = (entry for entry in dossier.entries[:MAX_ENTRIES] if entry.passage)
    given, values = {phrase(entry.text) for entry in fields if len(entry.text) < 40}, set()
    for column in statements.choices.columns.get(dossier.type, ()):
        values |= given.intersection(column.phrases) or {phrase_of(dossier.record, column.name)}
    return values


def _is_given(statements: Statements, count: int) -> bool:
    """The input may list some records, and state how many there are."""
    figure = re.compile(rf"(?<![\w.:/-]){count}(?![\w:/-]|\.[0-9])")
    about = _FIGURE_WORDS | statements.matcher.labels.keys() | statements.choices.stems
    entries = statements.dossiers.general.entries[:MAX_ENTRIES]
    return any(figure.search(entry.text) and not about.isdisjoint(entry.stems) for entry in entries)
