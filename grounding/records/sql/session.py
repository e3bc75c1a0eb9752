"""One connection, and all that differs between kinds of database."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from grounding.errors import RecordsUnavailable
from grounding.records.source import Result

if TYPE_CHECKING:
    from sqlalchemy import Dialect

INTEGER = re.compile(r"-?[0-9]{1,20}")
DECIMAL = re.compile(r"-?[0-9]{1,100}(\.[0-9]{1,100})?")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
PARAMETER = r":(?P<name>[a-z_][a-z_0-9]*)"

Statement = tuple[str, Mapping[str, Any]]
"""SQL and its parameters."""


class Answer(NamedTuple):
    columns: list[str]
    rows: Sequence[Sequence[Any]]
    types: list[str]
    """Each column's, in the session's own words."""


class Column(NamedTuple):
    table: str
    """What follows FROM."""
    sql: str
    type: str


class Session(ABC):
    """Only reads. Its methods raise `RecordsUnavailable`, and it is not used again after that."""

    dialect: ClassVar["Dialect"]
    engine: ClassVar[str]
    """SQLAlchemy's name for the dialect and the driver."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.is_open, self.is_reused, self.is_reusable = False, False, True
        self.timeout = self.deadline = 0.0
        self.known_types: dict[str, list[str]] = {}

    def begin(self, timeout: float, deadline: float) -> None:
        is_new_timeout = timeout != self.timeout
        self.timeout, self.deadline, self.is_reused = timeout, deadline, self.is_open
        if not self.is_open:
            self.connect()
        if is_new_timeout:
            self.apply_timeout()

    @abstractmethod
    def connect(self) -> None: ...

    @abstractmethod
    def apply_timeout(self) -> None:
        """Tell the database, so that it does not go on with a query that we gave up on."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def unwrapped(self) -> AbstractContextManager[Any]:
        """The driver's own connection, under the deadline."""

    @abstractmethod
    def execute(self, sql: str, parameters: Mapping[str, Any]) -> Answer:
        """Run one statement, whose parameters are written `:name`."""

    @abstractmethod
    def membership(self, column: Column, name: str, values: list[str]) -> tuple[str, Any]:
        """An indexable test that `column` is one of `values`, and the parameter `name` for it."""

    @abstractmethod
    def uses_index(self, sql: str, parameters: Mapping[str, Any]) -> bool:
        """Whether this query can be answered without reading a whole table."""

    def execute_each(self, statements: Sequence[Statement]) -> Iterator[Answer]:
        """A statement's failure is raised in its turn, after the answers of those before it."""
        return (self.execute(*statement) for statement in statements)

    def query(self, sql: str, parameters: Mapping[str, Any]) -> Result:
        """Run a statement that a person wrote."""
        return Result(*self.execute(sql, parameters)[:2])

    def types_of(self, select: str) -> list[str]:
        if select not in self.known_types:
            self.known_types[select] = self.execute(f"{select} LIMIT 0", {}).types
        return self.known_types[select]

    @classmethod
    def quote(cls, identifier: str) -> str:
        return cls.dialect.identifier_preparer.quote_identifier(identifier)

    def as_text(self, column: Column) -> str:
        return f"CAST({column.sql} AS TEXT)"


def integers(values: list[str], below: int = 2**63) -> list[int]:
    """Those that fit a column. A longer run of digits names no row, and must not be an error."""
    return [int(v) for v in values if INTEGER.fullmatch(v) and abs(int(v)) < below]


def failure(cause: object) -> RecordsUnavailable:
    return RecordsUnavailable(str(cause).partition("\n")[0].rstrip(".") + ".")
