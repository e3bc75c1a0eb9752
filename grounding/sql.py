"""Records read from a SQLite or PostgreSQL database, with read-only, parameterised queries."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, Self

from grounding.databases import open_database, quote
from grounding.errors import RecordsUnavailable
from grounding.profile import RecordType
from grounding.records import Row


class SqlRecords:
    """`url` is `sqlite:///PATH` or `postgresql://…`. No query runs past `timeout` seconds."""

    def __init__(self, url: str, timeout: float = 10) -> None:
        self.database = open_database(url, timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def find(self, record_type: RecordType, wanted: Mapping[str, Collection[str]]) -> list[Row]:
        return self.select(record_type, *self._any_of(record_type, wanted))

    def live_work(self, record_type: RecordType, owners: Collection[str], limit: int) -> list[Row]:
        work = record_type.work
        assert work is not None
        owned, parameters = self._any_of(record_type, {work.owner: owners})
        state = f"lower(trim(coalesce(CAST({column_of(record_type, work.state)} AS TEXT), '')))"
        closed = ", ".join(f"lower(:closed{index})" for index in range(len(work.closed)))
        parameters |= {f"closed{index}": value for index, value in enumerate(work.closed)}
        live = f"({owned}) AND {state} NOT IN ({closed})" if closed else owned
        newest = f"ORDER BY {column_of(record_type, record_type.key)} DESC LIMIT {int(limit)}"
        return self.select(record_type, live, parameters, newest)

    def exported_at(self, record_type: RecordType) -> datetime | None:
        return None

    def select(
        self, record_type: RecordType, condition: str, parameters: Mapping[str, Any], tail: str = ""
    ) -> list[Row]:
        columns = ", ".join(column_of(record_type, column) for column in record_type.columns)
        sql = f"SELECT {columns} FROM {rows_of(record_type)} AND ({condition}) {tail}"
        try:
            rows = self.database.query(sql, parameters).rows
        except RecordsUnavailable as error:
            raise _unreadable(record_type, error) from error
        return [_as_row(record_type, row) for row in rows]

    def _any_of(
        self, record_type: RecordType, wanted: Mapping[str, Collection[str]]
    ) -> tuple[str, dict[str, Any]]:
        conditions, parameters = [], {}
        for index, (column, values) in enumerate(sorted(wanted.items())):
            name = f"values{index}"
            try:
                condition, parameters[name] = self.database.membership(
                    table_of(record_type), column_of(record_type, column), name, sorted(values)
                )
            except RecordsUnavailable as error:
                raise _unreadable(record_type, error) from error
            conditions.append(condition)
        return " OR ".join(conditions), parameters


def table_of(record_type: RecordType) -> str:
    if not record_type.table:
        raise RecordsUnavailable("the profile gives them no table, and no file was imported.")
    return ".".join(map(quote, record_type.table.split(".")))


def column_of(record_type: RecordType, column: str) -> str:
    # Unqualified, SQLite reads a misspelt column as a string, and every record would look invented.
    return f"{table_of(record_type)}.{quote(column)}"


def rows_of(record_type: RecordType) -> str:
    """What follows FROM, up to where further conditions go."""
    # The line break ends any comment in the profile's condition.
    return f"{table_of(record_type)} WHERE ({record_type.where or '1 = 1'}\n)"


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | Decimal) and str(value).endswith(".0"):
        return str(value)[:-2]
    return str(value).strip()


def _as_row(record_type: RecordType, values: Sequence[object]) -> Row:
    return dict(zip(record_type.columns, map(as_text, values), strict=True))


def _unreadable(record_type: RecordType, error: Exception) -> RecordsUnavailable:
    return RecordsUnavailable(f"The {record_type.label} records could not be read: {error}")
