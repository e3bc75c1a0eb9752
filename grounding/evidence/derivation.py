"""Whether a sum that is nowhere in the input follows from those that are."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, product

from grounding.evidence.amounts import Amount, rounds_from, sums_of_money
from grounding.evidence.arithmetic import FOR_EACH, MAX_NOTES, WORKS_OUT, Arithmetic, percentages_in
from grounding.evidence.clauses import MAX_CLAUSES, Clause
from grounding.evidence.counting import numbers_in
from grounding.evidence.dossiers import Dossier, families, in_order
from grounding.evidence.english import word_set
from grounding.evidence.entries import Entry
from grounding.evidence.matching import MAX_SHARERS
from grounding.evidence.worth import totals_of
from grounding.records.values import as_number

FEW_SUMS = 5
"""Among more, some pair would give an invented sum too often."""
MAX_SUMS = 16
_NAMES_A_GAP = word_set("difference gap margin shortfall exceeds dearer cheaper apart")
_MAY_BE_A_GAP = word_set("between short another")
_OF_A_PRICE = re.compile(r"(?i)price|cost|charg|bill|fee|penalt|deposit|paid")
_PRICES_A_THING = re.compile(r" (?!(?:an?|to|per|short|between|of|and|in|on|off|more)\b)[a-z]")
_ADDS = word_set("add adds")


class Derivation:
    def __init__(
        self, arithmetic: Arithmetic, clause: Clause, amount: Amount, beside: list[Amount]
    ) -> None:
        """`beside` is the other sums of its block."""
        self.arithmetic, self.clause, self.amount, self.beside = arithmetic, clause, amount, beside
        self.statements = arithmetic.statements
        self.told = {other.readings[0][0] for other in beside}

    def is_one_step_from_its_subject(self) -> bool:
        """ "Half of the $390", "or $25 a pallet"."""
        amount, clause, text = self.amount, self.clause, self.statements.reader.document.text
        scope = self.statements.scope_of(clause) if clause.is_sure else set()
        read = [self.arithmetic.sums_of(dossier) for dossier in in_order(scope)]
        noted = {value for each in read for value in each.values}
        pointed_at = self.told.union(*map(_in_columns, scope))
        sums, counts = noted | pointed_at, self.arithmetic.counts_for(clause)
        if FOR_EACH.match(text, amount.span.end):
            values = [value / n for value in sums for n in counts if n > 1]
            if rounds_from(amount, sorted([*values, *(12 * value for value in sums)])):
                return True
        rates = [o.readings[0][0] for o in self.beside if FOR_EACH.match(text, o.span.end)]
        values = [rate * n for rate in rates for n in counts]
        firsts = sums if len(noted) <= FEW_SUMS else pointed_at
        for one, other in product(firsts, sums if len(sums) <= MAX_SUMS else firsts):
            values += [one + other, abs(one - other)] * (one != other)
        for value, share in product(firsts, [share for each in read for share in each.shares]):
            values += [value * share, value * (1 - share), value * (1 + share)]
        is_said = not WORKS_OUT.isdisjoint(clause.words)
        exact = amount._replace(readings=[(value, 1.0) for value, _ in amount.readings])
        return rounds_from(amount if is_said else exact, sorted(values))

    def is_exact_for_its_block(self, above: list[Amount]) -> bool:
        """To the cent, from the records of its paragraph, or the sums just `above` it."""
        reading = self.statements.reading_at(self.clause.span.start)
        subjects = (
            d for c in (reading.clauses[: 2 * MAX_CLAUSES] if reading else ()) for d in c.subject
        )
        near = in_order(families(subjects))[:MAX_SHARERS]
        values = [*self._products(near), *self._gaps(near, above)]
        meant = [value for value, _ in self.amount.readings]
        return any(abs(one - other) < 0.01 for one, other in product(values, meant))

    def _products(self, near: list[Dossier]) -> Iterator[float]:
        sentence = self.clause.sentence
        counts = numbers_in(Entry("", self.statements.reader.document[sentence.span]))
        prices = {o.readings[0][0] for o in self.beside if sentence.span.holds(o.span)}
        if any(_ADDS.intersection(clause.words) for clause in sentence.clauses):
            prices |= self._sums_of(self.clause.subject)
        products = [price * count for price in prices for count in counts]
        yield from products
        if any("plus" in clause.words for clause in sentence.clauses):
            yield from (price + more for price in prices for more in products)
        notes = [e.text for d in near for e in d.entries[:MAX_NOTES] if _OF_A_PRICE.search(e.text)]
        worth = [value for dossier in near for value in totals_of(dossier.record).values()]
        for note in notes:
            shares = percentages_in(note) + [0.5] * (" half " in note)
            yield from (value * share for value in worth for share in shares)
            yield from (2 * each.readings[0][0] for each in sums_of_money(note) if "twice" in note)

    def _gaps(self, near: list[Dossier], above: list[Amount]) -> Iterator[float]:
        """Only where it, or the sentence that follows, speaks of a difference."""
        sentence = self.clause.sentence
        sentences = filter(None, (sentence, self.statements.after(sentence)))
        words = {word for each in sentences for clause in each.clauses for word in clause.words}
        is_a_price = _PRICES_A_THING.match(self.statements.reader.plain, self.amount.span.end)
        if _NAMES_A_GAP.isdisjoint(words) and (
            is_a_price or _MAY_BE_A_GAP.isdisjoint(self.clause.words)
        ):
            return
        others = [*self.arithmetic.general_sums[:MAX_SUMS], *(a.readings[0][0] for a in above)]
        yield from _differences(self._sums_of(near).union(self.told, others))
        own = list(_differences(self._sums_of(self.clause.subject)))
        yield from (gap * n for gap in own for n in self.arithmetic.counts_for(self.clause))
        if "another" in self.clause.words:  # What is still to go.
            gaps = _differences(self._sums_of(near))
            yield from (abs(gap - value) for gap in gaps for value in self.told)

    def _sums_of(self, dossiers: Iterable[Dossier]) -> set[float]:
        return {
            value
            for dossier in in_order(dossiers)[:MAX_SHARERS]
            for value in (
                *_in_columns(dossier),
                *self.arithmetic.sums_of(dossier).values[:MAX_SUMS],
            )
        }


def _in_columns(dossier: Dossier) -> list[float]:
    return list(filter(None, (as_number(dossier.record.row[each]) for each in dossier.type.show)))


def _differences(values: set[float]) -> Iterator[float]:
    return (high - low for low, high in combinations(sorted(values)[: 3 * MAX_SUMS], 2))
