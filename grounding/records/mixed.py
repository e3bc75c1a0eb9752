"""Several sources as one, each type read from its own."""

import copy
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from typing import Any, Self

from grounding.profile import Profile, RecordType, Source
from grounding.records.breaker import breaker
from grounding.records.record import Row, all_forms
from grounding.records.source import (
    Chore,
    NotSetUp,
    OneCheck,
    RecordSource,
    Result,
    Wanted,
    address_in,
)
from grounding.records.sql.source import SqlRecords


class MixedRecords(RecordSource):
    """Opens each source on first use, with the address that `environ` holds. For one thread."""

    def __init__(
        self, environ: Mapping[str, str], timeout: float, imported: RecordSource | None = None
    ) -> None:
        self._environ, self._timeout, self._imported = environ, timeout, imported or _NoImports()
        self._databases: dict[str, RecordSource] = {}
        self._services: dict[int, RecordSource] = {}
        self._check: OneCheck | None = None

    def for_one_check(self) -> Self:
        if self._check:
            return self
        view = copy.copy(self)
        view._check, view._services = OneCheck(self._timeout), {}
        return view

    def source_of(self, record_type: RecordType) -> RecordSource:
        if self.is_snapshot(record_type):
            return self._imported
        return self.open(record_type.named_source)

    def open(self, source: Source | None) -> RecordSource:
        """One of a profile's `sources`, or with None the default database."""
        if source and (api := source.web_api):
            # Here, so that only a profile with a web service pays for loading its libraries.
            from grounding.records.http.source import HttpRecords

            if id(source) not in self._services:
                service = HttpRecords(source, api, self._environ, self._timeout, self._check)
                self._services[id(source)] = service
            return self._services[id(source)]
        if (address := address_in(self._environ, source)) not in self._databases:
            self._databases[address] = SqlRecords(address, self._timeout)
        return self._databases[address]

    def find(self, record_type: RecordType, wanted: Mapping[str, Collection[str]]) -> Iterable[Row]:
        with self._breaker(record_type):
            return self.source_of(record_type).find(record_type, wanted)

    def find_each(
        self, wanted: Mapping[RecordType, Wanted], meanwhile: Chore | None = None
    ) -> dict[RecordType, Iterable[Row]]:
        shares: dict[SqlRecords, dict[RecordType, Wanted]] = {}
        found: dict[RecordType, Iterable[Row]] = {}
        for record_type, values in wanted.items():
            if isinstance(source := self.source_of(record_type), SqlRecords):
                shares.setdefault(source, {})[record_type] = values
            else:  # The breaker would take several prompt requests for one slow one.
                found[record_type] = self.find(record_type, values)
        for database, share in shares.items():
            with self._breaker(*share):
                found |= database.find_each(share, meanwhile)
        return found

    def live_work(
        self, record_type: RecordType, owners: Collection[str], limit: int
    ) -> Iterable[Row]:
        with self._breaker(record_type):
            return self.source_of(record_type).live_work(record_type, all_forms(owners), limit)

    def exported_at(self, record_type: RecordType) -> datetime | None:
        return self.source_of(record_type).exported_at(record_type)

    def query(self, sql: str, parameters: Mapping[str, Any]) -> Result:
        return self.open(None).query(sql, parameters)

    def close(self) -> None:
        for database in self._databases.values():
            database.close()

    def _breaker(
        self, record_type: RecordType, *others: RecordType
    ) -> AbstractContextManager[None]:
        """For a call that reads these types, all from one source."""
        if self.is_snapshot(record_type):
            return nullcontext()

        def ping() -> None:
            with MixedRecords(self._environ, self._timeout) as records:
                for type_ in (record_type, *others):
                    records.source_of(type_).ping(type_)

        # With the time-out, so that an impatient caller does not shut out a patient one.
        source = address_in(self._environ, record_type.named_source), self._timeout
        return breaker(source, self._timeout, ping)


class _NoImports(RecordSource):
    def find(self, record_type: RecordType, wanted: Mapping[str, Collection[str]]) -> list[Row]:
        raise NotSetUp(f"The profile gives the {record_type.label} records no table.")

    def live_work(self, record_type: RecordType, owners: Collection[str], limit: int) -> list[Row]:
        return self.find(record_type, {})


def open_records(
    profile: Profile, timeout: float = 10, environ: Mapping[str, str] = os.environ
) -> MixedRecords:
    """A profile's sources, as `check` takes them. Raises `RecordsUnavailable` if one is not set up.

    Use one for each thread, in a `with` block.
    """
    records = MixedRecords(environ, timeout)
    for record_type in profile.records.values():
        records.source_of(record_type)
    return records
