"""A state, a priority or another of a record's choices that is told wrongly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.choices import CLOSED, Column, phrase, phrase_of
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import Dossier, in_order
from grounding.evidence.english import CALENDAR, is_past, stem, word_set
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.referring import ADVERBS, names_the_record
from grounding.rules.statements.telling import misstated, name_of

_FILLER = rf"(?:(?:{ADVERBS}|an?|in|on|back|as|at|marked|rated|status|state|priority|stage):? +)*"
_ALONE = re.compile(rf"(?i)(?:^|[(\[:=/])\W*(?:(?:and|but) )?{_FILLER}$")
_LINKED = re.compile(
    r"(?i)(?:\b(?:is|are|was|were|remains?|stays?|been|being|ha[sv]e?|sits|sitting|marked|rated"
    r"|logged as|classed|graded|flagged)"
    rf"|['’]s) +{_FILLER}$"
)
_DOER = re.compile(rf"(?i)\W*(?:[a-z]+(?:['’]ve| have| has)? )?{_FILLER}")
_GOVERNED = re.compile(
    r"(?i)\b(?:to|not|never|yet|no|be|from|than|nothing|none|wants?|wanted|needs?)\b|n['’]t"
)
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]+|[$€£0-9])")
_GOES_ON = CALENDAR | word_set(
    "and but for with until since on as at in by last this now due after"
)
_WAITING = re.compile("^(?:awaiting|waiting (?:on|for))(?= )")
_ANY_WAIT = "(?:awaiting|waiting (?:on|for))"
_ONE_OF_THAT_PRIORITY = re.compile(r"-priority (?:ticket|case|issue|file|one)\b")
_IN_A_COMPOUND = re.compile("-(?!priority)[a-z]")
_GRADE = re.compile("[Pp][0-9]")
_IS_ONE = re.compile(rf"(?i)(?:^\W*|\b(?:is|['’]s|remains) )(?:(?:{ADVERBS}) )?an? $")
_KINDS = word_set("item issue one job matter that which")
"""What may follow in "is an urgent one", "is a P2 that …"."""
_TELLS_OF_A_STEP = CALENDAR | word_set("was were has have at")
_OPINION = re.compile(r"(?i)risk|effort|likel|confiden|action|next|step|sentiment|mood|health")
_GIVEN_UP = re.compile("cancel|reject|void|lost|declin|withdr|expir|abandon")


def wrong_choices(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements = briefing.statements
    phrases = statements.choices.phrases
    clauses = statements.with_any(
        frozenset(each.split()[-1] for each in phrases), needs_a_subject=True
    )
    if any(each[-1].isdigit() for each in phrases):
        clauses = sorted({*clauses, *statements.matching(_GRADE)}, key=lambda clause: clause.span)
    for clause in clauses:
        for match in (
            () if clause.is_condition else _pattern(phrases).finditer(statements.own_text(clause))
        ):
            yield from _compare(briefing, _Told(statements, clause, match))


@lru_cache(maxsize=64)
def _pattern(phrases: frozenset[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=lambda each: (-len(each), each))
    words = "|".join(
        _WAITING.sub(_ANY_WAIT, each).replace(" ", "[ _-](?:the )?") for each in longest_first
    )
    return re.compile(rf"(?<![\w@./-])(?:{words})(?![\w@])", re.IGNORECASE)


@dataclass
class _Told:
    """A choice's words, where they stand in a clause."""

    statements: Statements
    clause: Clause
    match: re.Match[str]

    def __post_init__(self) -> None:
        text, (start, end) = self.match.string, self.match.span()
        told, phrases = phrase(self.match[0]).replace(" the ", " "), self.statements.choices.phrases
        alike = (_WAITING.sub(way, told) for way in ("awaiting", "waiting on", "waiting for"))
        self.value = told if told in phrases else next(filter(phrases.__contains__, alike), told)
        self.before, self.after = text[max(start - 60, 0) : start], text[end : end + 40]
        self.following = word[1].lower() if (word := _NEXT_WORD.match(self.after)) else ""

    def is_of(self, dossier: Dossier, column: Column) -> bool:
        """Whether it states this column's value: "is pending", but not "the pending quote"."""
        clause, start = self.clause, self.match.start()
        if _GOVERNED.search(self.before[-30:]):
            return False
        labels = self.statements.matcher.labels
        if not clause.citations and any(w[-1] == "s" and stem(w) in labels for w in clause.words):
            return False  # "Four tickets are open" is a count.
        if self.following in ("priority", *column.name.lower().split("_")):
            is_label = self.after.rstrip().endswith(":") and clause is clause.sentence.clauses[0]
            is_presumed = _ONE_OF_THAT_PRIORITY.match(self.after)
            is_stated = (
                is_presumed or clause.is_fact or clause.citations or _LINKED.search(self.before)
            )
            is_wish = re.search(r"\bas (?:an? )?$", self.before) or not is_stated
            return not (is_label or is_wish)
        is_a_kind = stem(self.following) in labels or self.following in _KINDS
        if is_a_kind and (one := _IS_ONE.search(self.before)) and self.value not in ("new", "open"):
            end = start - len(one[0])
            return not clause.is_advice and names_the_record(self.statements, clause, end, dossier)
        if stem(self.following) in labels:
            is_one = bool(clause.citations) and not self.following.endswith("s")
            return is_one and self.value not in ("new", "open") and not clause.is_advice
        end = clause.span.start + self.match.end()
        if any(0 <= citation.span.start - end <= 2 for citation in clause.citations):
            return is_past(self.value) and clause.is_fact and bool(_DOER.fullmatch(self.before))
        if self.following and (self.following not in _GOES_ON or self.after[0] == "-"):
            return False
        if self.value == "open" and self.following in ("with", "by") and not self.before.strip():
            return False  # "Open with an apology."
        if _ALONE.search(self.before):
            is_label = (
                self.after.lstrip(" \0").startswith(":") and clause is clause.sentence.clauses[0]
            )
            is_label |= self.heads_a_list
            is_opinion = _OPINION.search(clause.header) and clause.header.lower() not in column.name
            return not (is_label or is_opinion or (self.following and clause.is_advice))
        linked = _LINKED.search(self.before)
        if not (clause.is_fact and (linked or is_past(self.value))):
            return False
        return names_the_record(
            self.statements, clause, start - len(linked[0] if linked else ""), dossier
        )

    @property
    def heads_a_list(self) -> bool:
        is_bare = not self.following and bool(_ALONE.match(self.before))
        return is_bare and self.statements.stands_alone(self.clause)

    def may_be_true(self, dossier: Dossier, column: Column) -> bool:
        """In everyday speech, or by the input, although the record has another value."""
        work = dossier.type.work
        if work and column.name == work.state:
            was_given_up = _GIVEN_UP.search(phrase_of(dossier.record, column.name))
            if self.value in CLOSED and dossier.is_closed:
                return not (self.value == "completed" and was_given_up) or self._was_given(dossier)
            is_listed = _ALONE.search(self.before) and {"still", "since"}.isdisjoint(
                self.clause.words
            )
            if self.value == "open" and not (
                dossier.is_closed or (column.is_in_order and is_listed)
            ):
                return True
        return self._has_passed(dossier, column) or self._was_given(dossier)

    def _has_passed(self, dossier: Dossier, column: Column) -> bool:
        """An order that is delivered was also "shipped on Monday"."""
        truth, work, phrases = (
            phrase_of(dossier.record, column.name),
            dossier.type.work,
            column.phrases,
        )
        is_present = re.search(r"\b(?:is|are|still|remains)\b", self.before)
        is_dated = not _TELLS_OF_A_STEP.isdisjoint(self.clause.words)
        is_an_end = self.value in CLOSED or (work and work.is_closed(self.value))
        if is_present or is_an_end or _GIVEN_UP.search(f"{self.value} {truth}"):
            return False
        is_earlier = (
            self.value in phrases[: phrases.index(truth)]
            if column.is_in_order and truth in phrases
            else is_past(truth)
        )
        return is_past(self.value.split()[0]) and is_dated and is_earlier

    def _was_given(self, dossier: Dossier) -> bool:
        texts = [passage.text for passage in dossier.passages]
        if self.value != "open":  # "Open tickets" heads the pending ones too.
            texts += [passage.heading[-200:] for passage in dossier.passages]
        found = (m for text in texts for m in _pattern(frozenset([self.value])).finditer(text))
        return any(
            not _GOVERNED.search(m.string[max(m.start() - 25, 0) : m.start()].rpartition("\n")[2])
            for m in found
            if not _IN_A_COMPOUND.match(m.string, m.end())
        )


def _gives_the_truth_too(told: _Told, dossier: Dossier, column: Column) -> bool:
    """In "have arrived and are booked for Monday", the second word is no state."""
    clause, truth = told.clause, phrase_of(dossier.record, column.name)
    clauses = clause.sentence.clauses
    if not (truth and clause.text.startswith("and ") and (place := clauses.index(clause))):
        return False
    before = clauses[place - 1]
    return dossier in before.subject and bool(_pattern(frozenset([truth])).search(before.text))


def _compare(briefing: ResolvedBriefing, told: _Told) -> Iterator[Outcome]:
    statements, clause = briefing.statements, told.clause
    held = [
        (dossier, column)
        for dossier in in_order(clause.subject if clause.is_sure else ())
        for column in statements.choices.columns.get(dossier.type, ())
        if told.value in column.phrases and told.is_of(dossier, column)
    ]
    span = clause.at(*told.match.span())
    if any(phrase_of(dossier.record, column.name) == told.value for dossier, column in held):
        yield Agreement(span)
        return
    if not held or any(told.may_be_true(*each) for each in held):
        return
    if any(_gives_the_truth_too(told, *each) for each in held):
        return
    others = statements.scope_of(clause) - clause.subject
    if any(told.value in statements.choices.values_of(other.record) for other in others):
        return
    dossier, column = held[0]
    truth, work = phrase_of(dossier.record, column.name), dossier.type.work
    whose = "" if work and column.name == work.state else f"'s {column.name.replace('_', ' ')}"
    message = f"{name_of(dossier)}{whose} is {truth or 'not set'}, not {told.value}."
    right = truth.capitalize() if told.match[0][0].isupper() else truth
    yield misstated(briefing, Kind.WRONG_VALUE, span, message, right if len(held) == 1 else "")
