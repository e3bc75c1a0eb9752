"""Where in the input each word stands."""

from collections import defaultdict
from collections.abc import Iterable

from grounding.evidence.entries import Entry, label_stems
from grounding.evidence.passages import Passage

MAX_HOLDERS = 200
"""A word that more stretches hold finds none of them."""
LONG_PASSAGE = 2_000
"""In characters. Such a passage is indexed entry by entry."""


class Concordance:
    def __init__(self, passages: list[Passage]) -> None:
        self._stretches: list[Passage | Entry] = []
        self._stems: list[frozenset[str]] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for passage in passages:
            fields = passage.part.fields
            if sum([len(text) for _, text in fields]) > LONG_PASSAGE:
                for entry in passage.entries:
                    self._add(entry, entry.stems)
            elif fields:
                labels = label_stems(" ".join([label for label, _ in passage.fields]))
                self._add(passage, passage.own_stems | labels)

    def __contains__(self, word: object) -> bool:
        return word in self._holders

    def has_all(self, words: frozenset[str]) -> bool:
        return self._holders.keys() >= words

    def entries_with(self, words: frozenset[str]) -> dict[Entry, frozenset[str]]:
        """Those that have any of these stems, and which."""
        places = {place for holders in self._holders_of(words) for place in holders}
        entries = (entry for place in sorted(places) for entry in self.entries_at(place))
        return {entry: shared for entry in entries if (shared := words & entry.stems)}

    def likeliest(self, words: frozenset[str], count: int, names: frozenset[str]) -> list[int]:
        """The first place with all of these, unless all are `names`, or those of the rarest."""
        by_rarity = sorted(self._holders_of(words), key=len)
        if len(by_rarity) > 1 and not (held := self._holders.keys() & words) <= names:
            for place in by_rarity[0]:
                if held <= self._stems[place]:
                    return [place]
        found: dict[int, None] = {}
        for places in by_rarity:
            if len(places) > (room := count - len(found)):
                others = sorted(places, key=lambda place: -len(words & self._stems[place]))
                return [*found, *others[:room]]
            found |= dict.fromkeys(places)
        return list(found)

    def entries_at(self, place: int) -> list[Entry]:
        stretch = self._stretches[place]
        return stretch.entries if isinstance(stretch, Passage) else [stretch]

    def _holders_of(self, words: Iterable[str]) -> list[list[int]]:
        found = filter(None, map(self._holders.get, sorted(words)))
        return [holders for holders in found if len(holders) <= MAX_HOLDERS]

    def _add(self, stretch: Passage | Entry, words: frozenset[str]) -> None:
        holders, place = self._holders, len(self._stretches)
        self._stretches.append(stretch)
        self._stems.append(words)
        for word in words:
            holders[word].append(place)
