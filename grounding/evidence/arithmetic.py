"""The sums, prices for each, percentages and counts that notes give a model to work with."""

import re
from typing import NamedTuple

from grounding.evidence.amounts import Amount, sums_of_money
from grounding.evidence.clauses import Clause
from grounding.evidence.counting import numbers_in
from grounding.evidence.dossiers import Evidence, families, in_order
from grounding.evidence.english import NUMBER, number_value, word_set
from grounding.evidence.entries import Entry
from grounding.evidence.matching import MAX_SHARERS
from grounding.evidence.statements import Statements
from grounding.lazy import cached_property

MAX_RATES = 16
MAX_NOTES = 64
FEW_TIMES = 24
"""A price for each that is taken more often needs its count in the notes or the briefing."""
LONGEST_NOTES = 20_000
FOR_EACH = re.compile(
    r" (?:each|apiece|for each)\b|/[a-z]| (?:an?|per) (?!while|few|l[io]t|bit|long)[a-z]"
)
_PERCENT = re.compile(rf"(?i)\b({NUMBER}) ?(?:%|percent|per cent)")
_HALF = re.compile(r"\b(?:half|split)\b")


_MOVES = word_set(
    """bring brings bringing take takes taking rise rises drop drops fall falls net lift lifts"""
)
COMBINES = _MOVES | word_set("together combined between both total altogether plus add adding")
COMPARES = _MOVES | word_set(
    """more less larger smaller ahead behind apart above below difference gap by short cheaper
    dearer higher lower remaining leaves leaving balance down up over under exceeds cut trim save
    saves saving extra further increase shortfall rest remainder still go left"""
)
WORKS_OUT = COMBINES | COMPARES


class Sums(NamedTuple):
    values: list[float]
    rates: list[float]
    """Those that are a price for each."""
    shares: list[float]


class Arithmetic:
    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self._read: dict[Evidence, Sums] = {}
        self._counted: dict[Clause, set[int]] = {}

    def has_multiple(self, clause: Clause, amount: Amount) -> bool:
        """ "Four nights at $310" is $1,240."""
        if clause.is_sure:
            near = in_order(families(clause.subject | clause.about.context))[: 2 * MAX_SHARERS]
            holders = [self.statements.dossiers.general, *near]
            rates = [rate for holder in holders for rate in self.sums_of(holder).rates]
        else:
            rates = self._all_rates
        times = [value / rate for value, _ in amount.readings for rate in rates[:MAX_RATES]]
        whole = {round(n) for n in times if n > 1.5 and abs(n - round(n)) < 1e-6}
        return any(n <= FEW_TIMES or n in self.counts_for(clause) for n in whole)

    def counts_for(self, clause: Clause) -> set[int]:
        """Those of its block and its subject's evidence, and a year's quarters and months."""
        if clause not in self._counted:
            told = Entry("", self.statements.reader.document[clause.sentence.block.span])
            entries = self.statements.entries_for(clause)[:MAX_NOTES] if clause.is_sure else []
            self._counted[clause] = {4, 12}.union(*map(numbers_in, [told, *entries]))
        return self._counted[clause]

    @property
    def general_sums(self) -> list[float]:
        """Of the notes that are about no record."""
        return self.sums_of(self.statements.dossiers.general).values

    @cached_property
    def _all_rates(self) -> list[float]:
        dossiers = self.statements.dossiers
        holders = (e for e in (dossiers.general, *dossiers) if FOR_EACH.search(e.text))
        return sorted({rate for holder in holders for rate in self.sums_of(holder).rates})

    def sums_of(self, evidence: Evidence) -> Sums:
        if evidence not in self._read:
            text = evidence.text[:LONGEST_NOTES]
            found = [(each.readings[0][0], each.span.end) for each in sums_of_money(text)]
            self._read[evidence] = Sums(
                list(dict.fromkeys(value for value, _ in found)),
                [value for value, end in found if value and FOR_EACH.match(text, end)],
                percentages_in(text) + [0.5] * bool(_HALF.search(text)),
            )
        return self._read[evidence]


def percentages_in(text: str) -> list[float]:
    """The first few, as fractions."""
    return [number_value(written) / 100 for written in _PERCENT.findall(text)[:3]]
