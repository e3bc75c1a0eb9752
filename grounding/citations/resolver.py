"""Looks records up in batches: a query for each type, all at once, however many are cited."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from itertools import chain, islice, product
from operator import itemgetter

from grounding.profile import Profile, RecordType
from grounding.records.record import Lookup, Record, Row, lookup_of, same_key, without_padding
from grounding.records.salesforce_ids import is_case_sensitive
from grounding.records.source import Chore, Records, as_source

MAX_SECOND_TRIES = 200
"""Each costs a dozen values, and a briefing with more that were not found is past saving."""

Key = tuple[str, str]
"""A column and a value."""
Question = tuple[str, tuple[str, ...]]
"""A column, and the forms of one value."""


class _Shelf:
    """What was asked about one type, and what was found."""

    def __init__(self, type_: RecordType) -> None:
        self.type = type_
        self.found: defaultdict[str, dict[str, list[Record]]] = defaultdict(dict)
        """By column and value."""
        self._asked: defaultdict[str, set[str]] = defaultdict(set)

    def unasked(self, column: str, values: tuple[str, ...]) -> tuple[str, ...]:
        """They count as asked from now on."""
        if not (asked := self._asked[column]).isdisjoint(values):
            values = tuple([value for value in values if value not in asked])
        asked.update(values)
        return values

    def file(
        self, questions: list[Question], wanted: dict[str, set[str]], rows: Iterable[Row]
    ) -> list[Question]:
        """Keeps the answers, and gives the questions that must be asked again on their own."""
        records = [Record(self.type, row) for row in sorted(rows, key=itemgetter(self.type.key))]
        exact = set()
        for column, values in wanted.items():
            found = self.found[column]
            for record in records:
                if (value := record.row[column]) in values:
                    found.setdefault(value, []).append(record)
                    exact.add(record)
        unanswered = [
            (column, value)
            for column, forms in questions
            if self.found[column].keys().isdisjoint(forms)
            for value in forms
        ]
        # A source may answer HD7001 with the row of hd7001, and only it knows that they are one.
        alike = _alike(unanswered, records) if unanswered else {}
        if not exact.isdisjoint(chain.from_iterable(alike.values())):
            # Such a row may have come for another question's sake.
            return [(column, (value,)) for column, value in alike]
        for (column, value), holders in alike.items():
            self.found[column][value] = holders
        return []


class Resolver:
    def __init__(self, profile: Profile, records: Records) -> None:
        self.profile = profile
        self.source = as_source(records)
        self._shelves: dict[str, _Shelf] = {}
        self._second_tries: dict[Hashable, list[Lookup]] = {}

    def fetch(self, lookups: Iterable[Lookup], meanwhile: Chore | None = None) -> None:
        lookups = list(lookups)
        self._fetch(lookups, meanwhile)
        failed = {
            _name(lookup): lookup.otherwise
            for lookup in lookups
            if lookup.otherwise and not self._record(lookup)
        }
        if not failed:
            return
        is_available = cache(self.source.is_available)
        for name, otherwise in islice(failed.items(), MAX_SECOND_TRIES):
            self._second_tries[name] = [other for other in otherwise() if is_available(other.type)]
        self._fetch(other for name in failed for other in self._second_tries.get(name, ()))

    def _fetch(self, lookups: Iterable[Lookup], meanwhile: Chore | None = None) -> None:
        new: dict[_Shelf, list[Question]] = defaultdict(list)
        for lookup in lookups:
            if not (shelf := self._shelves.get(lookup.type.name)):
                shelf = self._shelves[lookup.type.name] = _Shelf(lookup.type)
            column = _leading_column(lookup)
            if values := shelf.unasked(column, lookup.values[column]):
                new[shelf].append((column, values))
        while new:
            new = self._ask(new, meanwhile)

    def _ask(
        self, questions: dict[_Shelf, list[Question]], meanwhile: Chore | None
    ) -> dict[_Shelf, list[Question]]:
        """Gives those that must be asked again."""
        wanted = {shelf.type: _by_column(its_own) for shelf, its_own in questions.items()}
        rows = self.source.find_each(wanted, meanwhile)
        return {
            shelf: again
            for shelf, its_own in questions.items()
            if (again := shelf.file(its_own, wanted[shelf.type], rows[shelf.type]))
        }

    def fetch_if_available(self, lookups: Iterable[Lookup]) -> None:
        self.fetch(self.available(lookups))

    def available(self, lookups: Iterable[Lookup]) -> list[Lookup]:
        """For records that the briefing does not cite: a type never imported is passed over."""
        lookups = list(lookups)
        types = {lookup.type.name: lookup.type for lookup in lookups}
        available = {name for name, type_ in types.items() if self.source.is_available(type_)}
        return [lookup for lookup in lookups if lookup.type.name in available]

    def get(self, lookups: Iterable[Lookup]) -> Record | None:
        """The record that the first successful one of these fetched lookups finds."""
        for lookup in lookups:
            if record := self._record(lookup):
                return record
            if lookup.otherwise and (record := self.get(self._second_tries.get(_name(lookup), ()))):
                return record
        return None

    def _record(self, lookup: Lookup) -> Record | None:
        if not (shelf := self._shelves.get(lookup.type.name)):
            return None
        found = shelf.found[column := _leading_column(lookup)]
        for value in lookup.values[column]:
            for record in found.get(value, ()):
                if len(lookup.values) == 1 or _has_other_values(record, lookup, column):
                    return record
        return None

    @property
    def records(self) -> set[Record]:
        """All that were fetched."""
        columns = (found for shelf in self._shelves.values() for found in shelf.found.values())
        return {record for found in columns for records in found.values() for record in records}

    def fetch_related(self, records: Iterable[Record]) -> None:
        """The owners of these records, and what they belong to."""
        relations = {
            (type_name, record.row[column])
            for record in records
            for type_name, column in record.type.relations
        }
        self.fetch_if_available(
            self.by_key(name, key)
            for name, key in sorted(relations)
            if key and not self._holds(name, key)
        )

    def _holds(self, type_name: str, key: str) -> bool:
        shelf = self._shelves.get(type_name)
        return shelf is not None and key in shelf.found[shelf.type.key]

    def related(self, type_name: str | None, key: str) -> Record | None:
        if not type_name:
            return None
        if self._holds(type_name, key):
            shelf = self._shelves[type_name]
            return shelf.found[shelf.type.key][key][0]
        return self.get([self.by_key(type_name, key)])

    def owner_name(self, record: Record) -> str:
        """Empty when the case belongs to nobody."""
        work = record.type.work
        if not work or (owner := record.row[work.owner]) in ("", *work.nobody):
            return ""
        person = self.related(work.owner_type, owner)
        return (person and person.title) or owner

    def by_key(self, type_name: str, key: str) -> Lookup:
        type_ = self.profile.records[type_name]
        return lookup_of(type_, {type_.key: key})


def _name(lookup: Lookup) -> Hashable:
    return lookup.type.name, *lookup.values.items()


def _leading_column(lookup: Lookup) -> str:
    """The column to query by. The last of a link's placeholders is the most particular."""
    for column in lookup.values:
        if column == lookup.type.key:
            break
    return column


def _by_column(questions: list[Question]) -> dict[str, set[str]]:
    wanted: dict[str, set[str]] = defaultdict(set)
    for column, values in questions:
        wanted[column].update(values)
    return wanted


def _has_other_values(record: Record, lookup: Lookup, found_by: str) -> bool:
    return all(
        name == found_by or any(same_key(record.row[name], value) for value in values)
        for name, values in lookup.values.items()
    )


def _alike(keys: list[Key], records: list[Record]) -> dict[Key, list[Record]]:
    """The records that hold a value in another letter case, or padded with zeros."""
    holding = defaultdict(list)
    for record, column in product(records, {column for column, _ in keys}):
        holding[column, _loosely(record.row[column])].append(record)
    return {key: found for key in keys if (found := holding.get((key[0], _loosely(key[1]))))}


def _loosely(value: str) -> str:
    return value if is_case_sensitive(value) else without_padding(value).casefold()
