"""Which records some words are about: by the names in them, then by their rarer words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from grounding.evidence.choices import Choices
from grounding.evidence.dossiers import Dossier, Dossiers, families
from grounding.evidence.english import CAPITALISED, WORD, stem, stems, stems_of, words_of
from grounding.evidence.everyday import is_everyday
from grounding.lazy import cached_property
from grounding.markup.folding import caseless

Subject = frozenset[Dossier]
NOBODY: Subject = frozenset()

TITLE_WEIGHT = 2.0
CONVINCING = 1.5
"""A word of one record's title, or two words of its notes."""
MARGIN = 0.45
MAX_SHARERS = 12
"""A word or a name that more records share tells nothing."""

_DESK_WORDS = stems_of(
    """work call reach check send ask issue problem customer client request update confirm book
    email phone reply answer wait expect tell look start help find follow use try keep let know
    write owe chase remind promise thank speak"""
)


class Matcher:
    def __init__(self, dossiers: Dossiers, choices: Choices) -> None:
        self.dossiers, self.choices = dossiers, choices
        self._weights: dict[str, list[tuple[Dossier, float]]] = {}
        self._called: dict[str, frozenset[Dossier]] = {}

    def called(self, run: str, opens_sentence: bool) -> frozenset[Dossier]:
        """The customers, or their records, that a run of capitalised words names."""
        written = WORD.findall(caseless(run))
        # "The Mabrys" are the Mabry family.
        written = [w[:-1] if self._is_a_family(w) else w for w in written]
        words = [word for word in written if word in self.names]
        if len(words) == 1 and is_everyday(words[0]):
            # "Medical" opens a sentence, or stands in "Medical Leave", without naming anyone.
            begins_a_title = any(
                caseless(d.record.title).startswith(words[0]) for d in self.names[words[0]]
            )
            if written[-1] != words[0] or (
                opens_sentence and len(written) == 1 and not begins_a_title
            ):
                return NOBODY
        if not words:
            return NOBODY
        if (key := " ".join(words)) not in self._called:
            votes = Counter(dossier for word in words for dossier in self.names[word])
            distinct = [w for w in words if len(self.names[w]) == 1 and not is_everyday(w)]
            most = max(votes.values())
            found = {d for d, count in votes.items() if count == most}
            self._called[key] = frozenset(found.union(*(self.names[w] for w in distinct)))
        return self._called[key]

    def _is_a_family(self, word: str) -> bool:
        is_a_plural = word[-1] == "s" and word not in self.names and word[:-1] in self.names
        return is_a_plural and not is_everyday(word)

    def called_by_trade(self, word: str) -> frozenset[Dossier]:
        """The one customer that "the brewery" means."""
        named = [d for d in self.names.get(word, ()) if caseless(d.record.title).endswith(word)]
        return frozenset(named) if len(named) == 1 else NOBODY

    def named_in(self, text: str) -> frozenset[Dossier]:
        runs = CAPITALISED.finditer(text)
        return NOBODY.union(*(self.called(run[0], run.start() == 0) for run in runs))

    def has_rare(self, words: frozenset[str]) -> bool:
        return not self._rare_words.isdisjoint(words)

    def scores(self, words: Iterable[str]) -> dict[Dossier, float]:
        """How well these stems describe each record."""
        scores: dict[Dossier, float] = defaultdict(float)
        for word in sorted(self._rare_words.intersection(words)):
            for dossier, weight in self._weights_of(word):
                scores[dossier] += weight
        return scores

    def choose(
        self, words: frozenset[str], named: Subject, context: Subject
    ) -> tuple[Subject, bool]:
        """The likeliest records, and whether these words and names themselves point at them."""
        if named:
            words = words.difference(
                *(dossier.title_stems for dossier in named if dossier.is_party)
            )
        scores = self.scores(words) if words else {}
        labelled = {name for word in words for name in self.labels.get(word, ())}
        labelled -= self.dossiers.party_types  # "Awaiting the client" goes on about the case.
        if not (scores or named or labelled):
            return context, False
        near = families(context)
        own = max((scores.get(dossier, 0) for dossier in context), default=0)
        called = NOBODY.union(*(dossier.children or [dossier] for dossier in named))
        if called and near.isdisjoint(called) and own >= 1 and called.isdisjoint(scores):
            return context, True  # The name is the odd one out.
        candidates = called or context.union(
            self._better(words, scores, own, context),
            (dossier for dossier in near if dossier.type.name in labelled),
        )

        meant = labelled or (self.types_hinted(words) if called else ())

        def rank(dossier: Dossier) -> float:
            closeness = 1 if dossier in context else 0.4 if dossier in near else 0
            return scores.get(dossier, 0) + closeness + 1.1 * (dossier.type.name in meant)

        least = max(map(rank, candidates), default=0) - MARGIN
        chosen = frozenset(dossier for dossier in candidates if rank(dossier) >= least)
        is_anchored = bool(called) or any(scores.get(dossier, 0) >= 1 for dossier in chosen)
        if not (is_anchored or own):
            # "And the grinders went out": too faint to turn to, too plain to pass over.
            chosen |= {dossier for dossier in scores if not words.isdisjoint(dossier.title_stems)}
        elif context and all(_has_all(context - chosen, words & d.own_stems) for d in chosen):
            chosen |= context & candidates if own else NOBODY  # Its notes have these words too.
        elif not called and all(d not in near and _may_be_chance(words, d) for d in chosen):
            chosen |= context
        if is_anchored and not called and chosen.isdisjoint(context):
            # A word of one title does not outweigh several of another record's notes.
            most = max(len(words & dossier.own_stems) for dossier in chosen)
            chosen |= {dossier for dossier in scores if len(words & dossier.own_stems) > most}
        return chosen, is_anchored

    def _better(
        self, words: frozenset[str], scores: dict[Dossier, float], own: float, context: Subject
    ) -> Iterator[Dossier]:
        """The records that these words describe well enough to leave the context for."""
        near = families(context)
        # "Twelve pallets" goes on about a record whose notes have pallets, despite another's title.
        familiar = {w for w in words for d in context if w in d.own_stems} if len(words) < 3 else ()
        for dossier, score in scores.items():
            is_enough = score >= own + (1 if dossier in near else CONVINCING)
            if is_enough and (words & dossier.own_stems).difference(familiar):
                yield dossier

    def types_hinted(self, words: frozenset[str]) -> set[str]:
        """The types that alone have a column or a choice with one of these stems."""
        return {self._hints[word] for word in words if word in self._hints}

    @cached_property
    def _hints(self) -> dict[str, str]:
        holders = defaultdict(list)
        for type_, columns in self.choices.columns.items():
            phrases = [phrase for column in columns for phrase in column.phrases]
            for word in stems_of(" ".join([type_.label, *type_.show, *phrases])) - _DESK_WORDS:
                holders[word].append(type_.name)
        parties = self.dossiers.party_types
        return {
            w: names[0]
            for w, names in holders.items()
            if len(names) == 1 and names[0] not in parties
        }

    @cached_property
    def labels(self) -> dict[str, set[str]]:
        """For each stem that people call a type by, such as "ticket", the types' names."""
        labels = defaultdict(set)
        for type_ in self.dossiers.resolver.profile.records.values():
            for label in (type_.label.split()[-1], *(type_.work.cues if type_.work else ())):
                labels[stem(label)].add(type_.name)
        return labels

    @cached_property
    def names(self) -> dict[str, frozenset[Dossier]]:
        """The words of customers' and contacts' names, in lower case."""
        names = defaultdict(set)
        for dossier in self.dossiers:
            if dossier.is_party or not dossier.parents:
                for word in words_of(" ".join(dossier.called)):
                    names[word].add(dossier)
        return {
            word: frozenset(called)
            for word, called in names.items()
            if len(called) <= MAX_SHARERS and stem(word)
        }

    @cached_property
    def pointers(self) -> frozenset[str]:
        """The stems that can turn a clause to another subject."""
        return self.name_stems.union(self._rare_words, self.labels)

    @cached_property
    def name_stems(self) -> frozenset[str]:
        return stems([*self.names, *[f"{name}s" for name in self.names]])

    @cached_property
    def _telling_words(self) -> dict[Dossier, frozenset[str]]:
        words = {}
        for dossier in self.dossiers:
            if not dossier.is_party:
                names = [parent.name_stems for parent in dossier.parents]
                words[dossier] = _without(dossier, names or map(stems_of, dossier.called))
        return words

    @cached_property
    def _rare_words(self) -> set[str]:
        sharers = Counter(chain.from_iterable(self._telling_words.values()))
        return {word for word, count in sharers.items() if count <= MAX_SHARERS}.difference(
            _DESK_WORDS, self.choices.stems, self.labels, stems(self.dossiers.staff_words)
        )

    def _weights_of(self, word: str) -> list[tuple[Dossier, float]]:
        if word not in self._weights:
            sharers = [dossier for dossier, words in self._telling_words.items() if word in words]
            titled = [dossier for dossier in sharers if word in dossier.title_stems]
            self._weights[word] = [
                (d, TITLE_WEIGHT / len(titled) if d in titled else 1 / len(sharers))
                for d in sharers
            ]
        return self._weights[word]


def _may_be_chance(words: frozenset[str], dossier: Dossier) -> bool:
    return len(words & dossier.own_stems) + len(words & dossier.title_stems) < 4


def _has_all(dossiers: Subject, words: frozenset[str]) -> bool:
    return not words.difference(*(dossier.own_stems for dossier in dossiers))


def _without(dossier: Dossier, names: Iterable[frozenset[str]]) -> frozenset[str]:
    """A customer's name is in all of its rows, but "coffee" may be what one is about."""
    words = dossier.own_stems
    for name in names:
        if not name.isdisjoint(words):
            words -= name - dossier.title_stems if dossier.record.title else name
    return words
