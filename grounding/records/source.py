"""Where records live. Nothing outside this folder asks what kind of source a type has."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, Protocol, Self

from grounding.errors import RecordsUnavailable
from grounding.profile import RecordType, Source
from grounding.records.record import Row, all_forms

DEFAULT_DATABASE = "CRM_DATABASE_URL"

Wanted = Mapping[str, Collection[str]]
"""For each of some columns, the values that are looked for."""


class Records(Protocol):
    """Each method raises `RecordsUnavailable` when it cannot answer."""

    def find(self, record_type: RecordType, wanted: Mapping[str, Collection[str]]) -> Iterable[Row]:
        """Every row in which any of these columns holds one of the values wanted for it."""

    def live_work(
        self, record_type: RecordType, owners: Collection[str], limit: int
    ) -> Iterable[Row]:
        """The cases of these owners that are not closed: at most `limit`, the same each time."""

    def exported_at(self, record_type: RecordType) -> datetime | None:
        """When a type that has no table was imported."""


Chore = Callable[[], object]
"""Work that needs no records. A source may do it while it waits, and may do it twice."""


class NotSetUp(RecordsUnavailable):
    """A source lacks its address or its login, which is no outage."""


class Note(NamedTuple):
    """What trying a profile on its records showed."""

    level: Literal["ok", "warning", "error"]
    text: str


class Result(NamedTuple):
    columns: list[str]
    rows: Sequence[Sequence[Any]]


class Answer(NamedTuple):
    """What a source says that a profile's key, such as `records.issue.work.closed`, should be."""

    key: str
    value: Any
    """Empty if it could not say."""
    doubt: str = ""
    prepend: bool = False
    """It goes before the key's present values, and not in their place."""


@dataclass
class OneCheck:
    """What the calls of one check share. No record outlives it, so an approval reads afresh."""

    seconds_left: float
    confirmed: set[Hashable] = field(default_factory=set)
    """The logins that are known to be good, and the types that they are known to see."""
    included: defaultdict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    """By `RecordType.home`, the records that came inside others."""


class RecordSource(ABC):
    """`Records`, and what else the app asks of a source. Calls may raise `RecordsUnavailable`."""

    max_sample: int | None = None
    """The most rows that `sample` gives, whatever is asked for."""

    @abstractmethod
    def find(
        self, record_type: RecordType, wanted: Mapping[str, Collection[str]]
    ) -> Iterable[Row]: ...

    @abstractmethod
    def live_work(
        self, record_type: RecordType, owners: Collection[str], limit: int
    ) -> Iterable[Row]: ...

    def find_each(
        self, wanted: Mapping[RecordType, Wanted], meanwhile: Chore | None = None
    ) -> Mapping[RecordType, Iterable[Row]]:
        """`find` for several types, which a source may answer in one round trip."""
        return {type_: self.find(type_, values) for type_, values in wanted.items()}

    def for_one_check(self) -> "RecordSource":
        """These records, with one deadline for all the calls that follow."""
        return self

    def exported_at(self, record_type: RecordType) -> datetime | None:
        return None

    def is_snapshot(self, record_type: RecordType) -> bool:
        """Whether its records are a copy, which lacks whatever is newer."""
        return not record_type.table

    def is_available(self, record_type: RecordType) -> bool:
        """False for a snapshot that was never taken."""
        return not self.is_snapshot(record_type) or bool(self.exported_at(record_type))

    def ping(self, record_type: RecordType) -> None:
        """Raise unless this type can be read just now."""
        self.find(record_type, {record_type.key: ["0"]})

    def connection_faults(self) -> list[Note]:
        """Why nothing at all can be read."""
        return []

    def schema_faults(self, record_type: RecordType) -> list[Note]:
        """What the profile asks of this type that the source lacks."""
        return []

    def remarks(self, record_type: RecordType) -> list[Note]:
        """What is worth saying of a type that can be read, such as that an index is missing."""
        return []

    def vocabulary(self) -> list[Answer]:
        """Its states, priorities and the like, for a new profile."""
        return []

    def sample(self, record_type: RecordType, limit: int) -> list[Row]:
        """The rows with the highest keys."""
        raise RecordsUnavailable(f"The {record_type.label} records cannot be listed.")

    def query(self, sql: str, parameters: Mapping[str, Any]) -> Result:
        """Run one read-only statement, whose parameters are written `:name`."""
        raise RecordsUnavailable("These records take no SQL.")

    def close(self) -> None:
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class _Adapted(RecordSource):
    def __init__(self, records: Records) -> None:
        self.records = records

    def find(self, record_type: RecordType, wanted: Mapping[str, Collection[str]]) -> Iterable[Row]:
        return self.records.find(record_type, wanted)

    def live_work(
        self, record_type: RecordType, owners: Collection[str], limit: int
    ) -> Iterable[Row]:
        return self.records.live_work(record_type, all_forms(owners), limit)

    def exported_at(self, record_type: RecordType) -> datetime | None:
        return self.records.exported_at(record_type)


def as_source(records: Records) -> RecordSource:
    return records.for_one_check() if isinstance(records, RecordSource) else _Adapted(records)


def address_in(environ: Mapping[str, str], source: Source | None) -> str:
    """Of a named source, or with None of the default database."""
    if source and source.url:
        return source.url
    variable = (source and source.url_env) or DEFAULT_DATABASE
    if address := environ.get(variable, "").strip():
        return address
    lack = f"The source {source.name} is not set up" if source else "No CRM is set up"
    raise NotSetUp(f"{lack}. Set {variable} to its address.")
