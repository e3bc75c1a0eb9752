"""Records read from a SQL database, with read-only, parameterised queries."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from grounding.errors import RecordsUnavailable
from grounding.profile import RecordType
from grounding.records.record import Row, all_forms
from grounding.records.source import Chore, Note, RecordSource, Result, Wanted
from grounding.records.sql import inspection
from grounding.records.sql.catalog import Table, read_catalog
from grounding.records.sql.database import Database, T
from grounding.records.sql.rows import Rows
from grounding.records.sql.session import Session


class SqlRecords(RecordSource):
    """`url` is `postgresql://…`, `mysql://…`, `mariadb://…` or `sqlite:///PATH`.

    No lookup runs past `timeout` seconds. Each borrows one of the process's connections.
    """

    def __init__(self, url: str, timeout: float = 10) -> None:
        self.database = Database(url, timeout)

    def find(self, record_type: RecordType, wanted: Mapping[str, Collection[str]]) -> list[Row]:
        return self._read(record_type, lambda rows: rows.fetch(rows.any_of(wanted)))

    def find_each(
        self, wanted: Mapping[RecordType, Wanted], meanwhile: Chore | None = None
    ) -> Mapping[RecordType, Iterable[Row]]:
        # A caller's own `find` may hide or add rows.
        if not wanted or getattr(self.find, "__func__", None) is not _OWN_FIND:
            return super().find_each(wanted)
        at_fault = next(iter(wanted))

        def read(session: Session) -> dict[RecordType, list[Row]]:
            nonlocal at_fault
            tables, statements, found = [], [], {}
            for at_fault, values in wanted.items():
                tables.append(rows := Rows(session, at_fault))
                statements.append(rows.statement(rows.any_of(values)))
            answers = session.execute_each(statements)
            if meanwhile:
                started = time.monotonic()
                meanwhile()
                session.deadline += time.monotonic() - started
            for rows in tables:
                at_fault = rows.type
                found[rows.type] = rows.read(next(answers))
                session.deadline = time.monotonic() + session.timeout  # Each type has its time.
            return found

        try:
            return self.database.run(read)
        except RecordsUnavailable as error:
            raise _unread(at_fault, error) from error

    def live_work(self, record_type: RecordType, owners: Collection[str], limit: int) -> list[Row]:
        work = record_type.work
        assert work is not None
        owned = {work.owner: all_forms(owners)}
        return self._read(
            record_type,
            lambda rows: rows.fetch(rows.any_of(owned), rows.not_closed(work), newest=limit),
        )

    def ping(self, record_type: RecordType) -> None:
        self._read(record_type, lambda rows: rows.fetch("1 = 0"))

    def connection_faults(self) -> list[Note]:
        try:
            self.database.query("SELECT 1", {})
        except RecordsUnavailable as error:
            return [Note("error", f"The CRM cannot be read: {error}")]
        return []

    def schema_faults(self, record_type: RecordType) -> list[Note]:
        return list(inspection.schema_faults(record_type, self.database))

    def remarks(self, record_type: RecordType) -> list[Note]:
        return self._read(record_type, lambda rows: list(inspection.missing_indexes(rows)))

    def sample(self, record_type: RecordType, limit: int) -> list[Row]:
        return self._read(record_type, lambda rows: rows.fetch(newest=limit))

    def query(self, sql: str, parameters: Mapping[str, Any]) -> Result:
        return self.database.query(sql, parameters)

    def tables(self) -> list[Table]:
        return self.database.run(read_catalog)

    def quote(self, name: str) -> str:
        """A table's or a column's name, for `query`."""
        return self.database.run(lambda session: session.quote(name))

    def _read(self, record_type: RecordType, read: Callable[[Rows], T]) -> T:
        try:
            return self.database.run(lambda session: read(Rows(session, record_type)))
        except RecordsUnavailable as error:
            raise _unread(record_type, error) from error


_OWN_FIND = SqlRecords.find


def _unread(record_type: RecordType, cause: RecordsUnavailable) -> RecordsUnavailable:
    return RecordsUnavailable(f"The {record_type.label} records could not be read: {cause}")
