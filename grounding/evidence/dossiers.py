"""Each record's evidence: its columns, its passages, and what it belongs to."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from operator import attrgetter

from grounding.citations.resolver import Resolver
from grounding.evidence.amounts import values_in
from grounding.evidence.contacts import dialled_digits, email_addresses
from grounding.evidence.dates import Day
from grounding.evidence.english import CAPITALISED, stems_of, words_of
from grounding.evidence.entries import Entry
from grounding.evidence.figures import Figures
from grounding.evidence.passages import Passage
from grounding.evidence.people import is_a_full_name
from grounding.lazy import cached_property
from grounding.markup.folding import fold
from grounding.profile import Profile, RecordType
from grounding.records.record import Record

_Shown = list[tuple[str, str, dict[str, str]]]
"""A type's columns, each with its label and the words for its codes."""
_RANK = attrgetter("rank")
MAX_ENTRIES = 300
"""Of one record, that a clause is compared with one by one. With more, it is given the benefit."""
_NO_CONTACT = re.compile(
    r"(?i)city|town|address|street|region|territory|state|county|country|site|premises|location"
    r"|owner|\brep\b|agent|plan|tier|product"
)
_NAMES_SOMEONE = re.compile(
    r"customer|contact|account|compan|client|requester|caller|reporter|organi[sz]ation|name$",
    re.IGNORECASE,
)


class Evidence:
    """Passages and columns, each indexed only if it is asked for."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []

    @cached_property
    def columns(self) -> list[Entry]:
        return []

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for passage in self.passages for entry in passage.entries] + self.columns

    @cached_property
    def text(self) -> str:
        return "\n".join([*(passage.text for passage in self.passages), *map(str, self.columns)])

    @cached_property
    def words(self) -> frozenset[str]:
        headings = {passage.heading for passage in self.passages}
        return words_of("\n".join([self.text, *headings]))

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(self.text)

    @cached_property
    def days(self) -> frozenset[Day]:
        return frozenset().union(*(entry.days for entry in self.entries))

    @cached_property
    def sums(self) -> list[float]:
        return sorted(values_in(self.text))

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.text)

    @cached_property
    def phones(self) -> str:
        return dialled_digits(self.text)

    @cached_property
    def emails(self) -> set[str]:
        return {address for _, address in email_addresses(self.text)}


class Dossier(Evidence):
    def __init__(self, record: Record, is_party: bool, shown: _Shown, today: date | None) -> None:
        super().__init__()
        self.record, self.type, self.is_party = record, record.type, is_party
        self.is_given = False
        """The input names it."""
        self.parents: list[Dossier] = []
        self.children: list[Dossier] = []
        self.rank = (not is_party, record.identity)
        self.fields = [
            (label, fold(words.get(value, value)))
            for column, label, words in shown
            if (value := record.row[column])
        ]
        """Its own columns, each a label and a text."""
        self._today = today

    @cached_property
    def columns(self) -> list[Entry]:
        return [Entry(label, text, None, self._today) for label, text in self.fields]

    @property
    def called(self) -> list[str]:
        """The names of the customer and the contacts that it holds."""
        names = [fold(self.record.title)] if self.is_party else []
        for label, text in self.fields if self.is_party else ():
            if text[:1].isupper() and text not in names and _holds_a_contact(label, text):
                names.append(text)
        for fields in [self.fields] * (not self.is_party) + [p.fields for p in self.passages]:
            names += [
                t for label, t in fields if _names_someone(label) and CAPITALISED.fullmatch(t)
            ]
        return names

    @property
    def is_closed(self) -> bool:
        work = self.type.work
        return bool(work and work.is_closed(self.record.row[work.state]))

    def forget(self) -> None:
        """What was indexed, after more passages have been filed."""
        for index in ("entries", "own_stems", "title_stems"):
            vars(self).pop(index, None)

    @cached_property
    def family(self) -> frozenset["Dossier"]:
        """Itself, what it belongs to, and all that belongs to either."""
        heads = [self, *self.parents]
        return frozenset([*heads, *(child for head in heads for child in head.children)])

    @cached_property
    def own_stems(self) -> frozenset[str]:
        if len(self.passages) == 1 and self.name_stems <= self.passages[0].own_stems:
            return self.passages[0].own_stems
        return self.name_stems.union(*[passage.own_stems for passage in self.passages])

    @cached_property
    def name_stems(self) -> frozenset[str]:
        return stems_of(" ".join([text for _, text in self.fields]))

    @cached_property
    def title_stems(self) -> frozenset[str]:
        """What people call it by. Without a title, those are the words of its short fields."""
        if self.record.title:
            return stems_of(fold(self.record.title))
        return frozenset().union(*(passage.short_stems for passage in self.passages))


class Dossiers:
    """Of the records that the briefing cites or the input names. Staff have none."""

    def __init__(self, resolver: Resolver, today: date | None, are_all: bool) -> None:
        self.resolver, self.today = resolver, today
        self.are_told_apart = are_all
        """These are all the records that the model saw, each with its own passages."""
        self.by_identity: dict[tuple[str, str], Dossier] = {}
        self.general = Evidence()
        """The passages that are about no record."""
        self._by_key: dict[tuple[str, str], Dossier | None] = {}
        self._cited_staff: set[str] = set()
        self.party_types, self._staff = _roles(resolver.profile)
        self._shown = {name: _shown(type_) for name, type_ in resolver.profile.records.items()}

    def __iter__(self) -> Iterator[Dossier]:
        return iter(self.by_identity.values())

    def of(self, record: Record) -> Dossier | None:
        if dossier := self.by_identity.get(record.identity):
            return dossier
        if record.type.name in self._staff:
            self._cited_staff.add(record.title)
            return None
        name = record.type.name
        dossier = Dossier(record, name in self.party_types, self._shown[name], self.today)
        self.by_identity[record.identity] = dossier
        for parent_type, column in record.type.belongs_to.items():
            if (parent := self._related(parent_type, record.row[column])) and parent is not dossier:
                dossier.parents.append(parent)
                parent.children.append(dossier)
        return dossier

    def _related(self, type_name: str, key: str) -> Dossier | None:
        if key and (type_name, key) not in self._by_key:
            record = self.resolver.related(type_name, key)
            self._by_key[type_name, key] = self.of(record) if record else None
        return self._by_key.get((type_name, key))

    @cached_property
    def column_words(self) -> frozenset[str]:
        """Those of the records themselves, and of the staff."""
        columns = {text for dossier in self for _, text in dossier.fields}
        return self.staff_words | words_of(" ".join(columns))

    @cached_property
    def staff_words(self) -> frozenset[str]:
        """The words of the names of those who own these records, or are cited."""
        owned = {(d.type.name, d.record.row[d.type.work.owner]): d for d in self if d.type.work}
        names = {self.resolver.owner_name(dossier.record) for dossier in owned.values()}
        return words_of(" ".join(names | self._cited_staff))


def with_parents(dossiers: Iterable[Dossier]) -> set[Dossier]:
    return {each for dossier in dossiers for each in (dossier, *dossier.parents)}


def families(dossiers: Iterable[Dossier]) -> frozenset[Dossier]:
    return frozenset().union(*{dossier.family for dossier in dossiers})


def in_order(dossiers: Iterable[Dossier]) -> list[Dossier]:
    """The same on every run, which a set's order is not."""
    return sorted(dossiers, key=_RANK)


@lru_cache(maxsize=256)
def _shown(type_: RecordType) -> _Shown:
    shown = filter(None, (type_.title, type_.work.state if type_.work else None, *type_.show))
    coded = {column: words for column, words in type_.choices.items() if isinstance(words, dict)}
    return [(column, column.replace("_", " "), coded.get(column, {})) for column in shown]


def _holds_a_contact(label: str, text: str) -> bool:
    if _names_someone(label):
        return bool(CAPITALISED.fullmatch(text))
    return is_a_full_name(text) and not _NO_CONTACT.search(label)


@lru_cache(maxsize=1024)
def _names_someone(label: str) -> bool:
    return bool(_NAMES_SOMEONE.search(label))


def _roles(profile: Profile) -> tuple[set[str], set[str]]:
    """The types that are customers and the like, and those that are only ever owners."""
    types = profile.records.values()
    parents = {name for type_ in types for name in type_.belongs_to}
    owners = {t.work.owner_type for t in types if t.work and t.work.owner_type}
    heads = {t.name for t in types if not (t.belongs_to or t.work)}
    parties = {t.name for t in types if t.named} | (parents & heads)
    return parties, owners - parents
