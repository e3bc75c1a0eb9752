"""The statements that read one type's rows."""

import re
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from grounding.errors import RecordsUnavailable
from grounding.profile import RecordType, Work
from grounding.records.record import Row, as_text, without_padding
from grounding.records.sql.session import Answer, Column, Session, Statement, failure

QUERY = re.compile(r"(?:[\s(]|--.*+)*+(?:SELECT|WITH)\s(?s:.*)\bFROM\b", re.IGNORECASE)


def is_query(record_type: RecordType) -> bool:
    """Whether its `table` is a SELECT, which reads a join where no view can be made."""
    return bool(QUERY.match(record_type.table or ""))


class Rows:
    """Builds one statement, and gathers its parameters."""

    def __init__(self, session: Session, record_type: RecordType) -> None:
        if not (table := record_type.table):
            raise RecordsUnavailable("the profile gives them no table, and no file was imported.")
        self.session, self.type = session, record_type
        self.parameters: dict[str, Any] = {}
        self._name, self.table, self._select = _clauses(
            type(session), record_type.name, table, record_type.columns
        )
        self.where = f"WHERE ({record_type.where or '1 = 1'}\n)"  # The break ends any comment.

    def name(self, column: str) -> str:
        return _qualified(type(self.session), self._name, column)

    def any_of(self, wanted: Mapping[str, Collection[str]]) -> str:
        conditions = []
        for column, values in sorted(wanted.items()):
            name = f"values{len(self.parameters)}"
            condition, self.parameters[name] = self.session.membership(
                self._column(column), name, sorted(values)
            )
            conditions.append(condition)
        return f"({' OR '.join(conditions) or '1 = 0'})"

    def not_closed(self, work: Work) -> str:
        state = f"coalesce(lower(trim({self.session.as_text(self._column(work.state))})), '')"
        closed = {f"closed{index}": value for index, value in enumerate(work.closed)}
        self.parameters |= closed
        listed = ", ".join(f"lower(:{name})" for name in closed)
        return f"{state} NOT IN ({listed})" if closed else "1 = 1"

    def fetch(self, *conditions: str, newest: int | None = None) -> list[Row]:
        return self.read(self.session.execute(*self.statement(*conditions, newest=newest)))

    def statement(self, *conditions: str, newest: int | None = None) -> Statement:
        sql = " AND ".join([f"{self._select} {self.where}", *conditions])
        if newest is not None:
            sql += f" ORDER BY {self.name(self.type.key)} DESC LIMIT {int(newest)}"
        return sql, self.parameters

    def read(self, answer: Answer) -> list[Row]:
        assumed = self.session.known_types.get(self._select, answer.types)
        if self.session.is_reused and answer.types != assumed:
            raise failure("the table has changed")  # Which gets the work a new session.
        columns = self.type.columns
        texts = map(self._as_texts, columns, zip(*answer.rows, strict=True))
        return [dict(zip(columns, row, strict=True)) for row in zip(*texts, strict=True)]

    def _column(self, column: str) -> Column:
        if column in self.type.columns:
            types = self.session.types_of(self._select)[self.type.columns.index(column) :]
        else:
            types = self.session.types_of(f"SELECT {self.name(column)} FROM {self.table}")
        return Column(self.table, self.name(column), types[0] if types else "")

    def _as_texts(self, column: str, values: tuple[Any, ...]) -> Iterable[str]:
        """A column at a time, as most hold only text or only whole numbers."""
        kinds = set(map(type, values))
        if kinds <= {str, int}:
            return map(str.strip, map(str, values))
        if Decimal in kinds and self._holds_keys(column):
            return (without_padding(str(v)) if type(v) is Decimal else as_text(v) for v in values)
        return map(as_text, values)

    def _holds_keys(self, column: str) -> bool:
        return column in self.type.indexed_columns or column in self.type.belongs_to.values()


@lru_cache(maxsize=256)
def _clauses(
    kind: type[Session], type_name: str, table: str, columns: tuple[str, ...]
) -> tuple[str, str, str]:
    """The table's name in a statement, what follows FROM, and the SELECT of these columns."""
    if QUERY.match(table):
        name = kind.quote(type_name)
        table = f"({table.rstrip().removesuffix(';')}\n) {name}"  # The break ends any comment.
    else:
        name = table = ".".join(map(kind.quote, table.split(".")))
    listed = ", ".join(_qualified(kind, name, column) for column in columns)
    return name, table, f"SELECT {listed} FROM {table}"


@lru_cache(maxsize=1024)
def _qualified(kind: type[Session], table: str, column: str) -> str:
    # Unqualified, SQLite reads a misspelt column as a string, and all would look invented.
    return f"{table}.{kind.quote(column)}"
