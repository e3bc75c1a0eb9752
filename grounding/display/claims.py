"""Notices an edit that deletes an invented reference and keeps the sentence that rested on it."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from grounding.display.sentences import as_read
from grounding.display.stored import Claim, KeptClaim
from grounding.evidence.briefing import ResolvedBriefing
from grounding.kinds import FABRICATIONS
from grounding.lazy import cached_property
from grounding.markup.document import Span
from grounding.rules.fault import Fault

MAX_CLAIMS = 100
SIMILAR = 70
"""Of 100. Leaves room to mend the grammar round the gap."""


class Sentences:
    def __init__(self, briefing: ResolvedBriefing) -> None:
        self.briefing = briefing
        self.spans = briefing.sentences

    def claims(self, faults: list[list[Fault]]) -> list[Claim]:
        """The sentences that rest on a fabricated reference."""
        fabricated = [f for occurrences in faults for f in occurrences if f.kind in FABRICATIONS]
        claims = []
        for fault in fabricated[:MAX_CLAIMS]:
            index = bisect_right(self.spans, fault.spans[0].start, key=lambda s: s.start) - 1
            if words := self._words[index]:
                others = (self._shown(other) for other in self._like(words) if other != index)
                claims.append(Claim(words, fault.text, self._citations(index), tuple(others)))
        return claims

    def kept(self, claims: Sequence[Claim]) -> list[KeptClaim]:
        kept = []
        for claim in claims:
            alike = (i for i in self._like(claim.words) if self._shown(i) not in claim.neighbours)
            index = next(alike, None)
            if index is None or self._citations(index) >= claim.citations:
                continue
            span = self.spans[index]
            if claim.cited not in {c.text for c in self.briefing.citations_in(span)}:
                line = self.briefing.document.line_at(span.start)
                kept.append(KeptClaim(self._shown(index), claim.cited, line))
        return list(dict.fromkeys(kept))

    def _like(self, words: str) -> list[int]:
        """The most similar first."""
        found = process.extract(
            words, self._words, scorer=fuzz.ratio, score_cutoff=SIMILAR, limit=8
        )
        return [index for _, _, index in found]

    def _shown(self, index: int) -> str:
        return as_read(self.briefing.document, self.spans[index])

    def _citations(self, index: int) -> int:
        span = self.spans[index]
        foreign = sum(span.holds(id_.span) for id_ in self.briefing.foreign_ids)
        return foreign + sum(bool(c.lookups) for c in self.briefing.citations_in(span))

    @cached_property
    def _words(self) -> list[str]:
        return [self._without_citations(span) for span in self.spans]

    def _without_citations(self, span: Span) -> str:
        words = re.compile(r"[^\W_]+").finditer(self.briefing.document.text, *span)
        cited = self.briefing.references
        return " ".join(w[0] for w in words if not cited.touches(Span(*w.span()))).casefold()[:400]
