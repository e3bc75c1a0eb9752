"""Sums that a model may truly work out: a pipeline's total, a difference, a discount."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations
from operator import attrgetter

from grounding.evidence.amounts import Amount, rounds_from
from grounding.evidence.arithmetic import COMBINES, COMPARES, WORKS_OUT, Arithmetic, percentages_in
from grounding.evidence.choices import phrase_of
from grounding.evidence.clauses import Clause
from grounding.evidence.derivation import Derivation
from grounding.evidence.dossiers import Dossier, families, in_order
from grounding.evidence.english import NUMBER_WORDS
from grounding.evidence.statements import Statements
from grounding.lazy import cached_property
from grounding.records.values import as_number

MAX_WORKED_OUT = 50
"""Clauses of one briefing."""
MAX_COMBINED = 16
"""Among more sums than this, some pair would add up to almost anything."""
MAX_PARTED = 10
MAX_ABOVE = 4
_OF_THAT = re.compile(r"\bof (?:that|which|it|this)\b|\bbetween them\b")
_START = attrgetter("span.start")
_ENDED = re.compile("closed|won|lost|cancel|void|reject|declin|paid|deliver|complete|expir")


class Totals:
    def __init__(self, statements: Statements, told: list[Amount]) -> None:
        """`told` is the briefing's sums, in order."""
        self.statements, self.told = statements, told
        self.arithmetic = Arithmetic(statements)
        self._budget = self._tries = MAX_WORKED_OUT
        self._by_clause: dict[Clause, list[float]] = {}

    def explain(self, amount: Amount) -> bool:
        """Whether it is so plainly worked out that another record's equal sum is chance."""
        if rounds_from(amount, self._by_group):
            return True
        clause = self.statements.clause_at(amount.span.start)
        if clause and self.arithmetic.has_multiple(clause, amount):
            return True
        if clause and clause not in self._by_clause:
            text = self.statements.reader.document[clause.sentence.span].lower()
            says_so = not WORKS_OUT.isdisjoint(clause.words)
            is_worked_out = self._budget and (says_so or "%" in text or "cent" in text)
            self._budget -= bool(is_worked_out)
            self._by_clause[clause] = sorted(self._worked_out(clause)) if is_worked_out else []
        return bool(clause and rounds_from(amount, self._by_clause.get(clause, [])))

    def follows(self, amount: Amount) -> bool:
        """A last try for a sum that is nowhere in the input."""
        clause = self.statements.clause_at(amount.span.start)
        if not (clause and self._tries):
            return False
        self._tries -= 1
        start, end = clause.sentence.block.span
        first, last = (bisect_left(self.told, at, key=_START) for at in (start, end))
        beside = [other for other in self.told[first:last][:MAX_COMBINED] if other != amount]
        above = self.told[max(first - MAX_ABOVE, 0) : first]
        derivation = Derivation(self.arithmetic, clause, amount, beside)
        return (
            derivation.is_one_step_from_its_subject()
            or derivation.is_exact_for_its_block(above)
            or self._is_of_some(clause, amount)
        )

    def _is_of_some(self, clause: Clause, amount: Amount) -> bool:
        """To the last digit, of a part that no column picks out: "the three still to load"."""
        words = {word for other in clause.sentence.clauses for word in other.words}
        sizes = {NUMBER_WORDS[word] for word in words & NUMBER_WORDS.keys()} - {0, 1}
        if _OF_THAT.search(clause.text):
            sizes |= {2, 3, 4}
        return any(
            abs(sum(some) - told) < 1
            for values in self._columns.values()
            for size in (sizes if len(values) <= MAX_PARTED else ())
            for some in combinations(values, size)
            for told, _ in amount.readings
        )

    def _worked_out(self, clause: Clause) -> Iterator[float]:
        """Only what the sentence says that it works out."""
        near = in_order(families(clause.subject | clause.about.context))[:MAX_COMBINED]
        own = sorted({value for dossier in near for value in dossier.sums})
        pools = [own, *(dossier.sums for dossier in near), *self._columns.values()]
        pools = [pool for pool in pools if len(pool) <= MAX_COMBINED]
        pairs = [pair for pool in pools for pair in combinations(pool, 2)]
        last = bisect_left(self.told, clause.span.start, key=_START)
        above = [amount.readings[0][0] for amount in self.told[max(last - 8, 0) : last]]
        if not COMBINES.isdisjoint(clause.words):
            yield from (one + other for one, other in pairs)
            yield from (sum(some) for size in (2, 3) for some in combinations(above, size))
        if not COMPARES.isdisjoint(clause.words):
            general = self.arithmetic.general_sums
            pairs += [*combinations(above[-3:], 2), *combinations(general[:MAX_COMBINED], 2)]
            yield from (abs(one - other) for one, other in pairs)
        text = self.statements.reader.document[clause.sentence.span]
        for share in percentages_in(text):
            for value in (value for pool in pools for value in pool):
                yield from (value * share, value * (1 - share), value * (1 + share))

    @cached_property
    def _values(self) -> list[tuple[Dossier, str, float]]:
        return [
            (dossier, column, value)
            for dossier in self.statements.dossiers
            for column in (dossier.type.show if dossier.is_given else ())
            if (value := as_number(dossier.record.row[column])) is not None
        ]

    @cached_property
    def _columns(self) -> dict[tuple[str, str], list[float]]:
        columns = defaultdict(list)
        for dossier, column, value in self._values:
            columns[dossier.type.name, column].append(value)
        return dict(columns)

    @cached_property
    def _by_group(self) -> list[float]:
        """Of each type's column: whole, and by a choice, a customer, an owner or being live."""
        groups: dict[Hashable, list[float]] = defaultdict(list)
        for dossier, column, value in self._values:
            for group in self._groups(dossier):
                groups[dossier.type.name, column, group].append(value)
        return sorted({abs(sum(values)) for values in groups.values() if len(values) > 1})

    def _groups(self, dossier: Dossier) -> Iterable[Hashable]:
        record, work = dossier.record, dossier.type.work
        columns = self.statements.matcher.choices.columns.get(dossier.type, ())
        chosen = [(column.name, phrase_of(record, column.name)) for column in columns]
        has_ended = any(_ENDED.search(value) for _, value in chosen)
        shares: list[Hashable] = [None, has_ended]
        if work:
            owner, has_ended = record.row[work.owner], work.is_closed(record.row[work.state])
            shares = [None, has_ended, owner, (owner, has_ended)]
        return [(share, part) for share in shares for part in (None, *chosen, *dossier.parents)]
