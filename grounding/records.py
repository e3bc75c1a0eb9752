"""Where records come from. The check reads them through this protocol alone."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Protocol

from grounding.profile import RecordType

Row = Mapping[str, str]
"""A record's `RecordType.columns`, as text. NULL is the empty string."""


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


@dataclass(frozen=True)
class Lookup:
    """Asks for the row in which every one of these columns holds one of its values."""

    type: RecordType
    values: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Record:
    """A row, as the type that it was cited as."""

    type: RecordType
    row: Row

    @property
    def key(self) -> str:
        return self.row[self.type.key]

    @property
    def identity(self) -> tuple[str, str]:
        """A record is its table and key, so two types can share one."""
        return self.type.table or self.type.name, self.key

    @property
    def title(self) -> str:
        return self.row[self.type.title] if self.type.title else ""

    @cached_property
    def numbers(self) -> list[str]:
        """The numbers that lead to it, the usual one first."""
        type_, numbers = self.type, []
        if type_.number_column:
            numbers.append(self.row[type_.number_column])
        if type_.digits_column and (digits := self.row[type_.digits_column]):
            numbers += [prefix + digits.zfill(type_.min_digits) for prefix in type_.prefixes]
        return [number for number in numbers if number]

    @property
    def name(self) -> str:
        return next(iter(self.numbers), f"{self.type.label} {self.key}")

    @property
    def described(self) -> str:
        return f"{self.name} ({self.title})" if self.title else self.name
