"""PostgreSQL. Nothing is set or prepared beyond a transaction, as a pooler may share sessions."""

import os
import re
import selectors
import socket
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import DiagnosticField, ExecStatus
from psycopg.pq.abc import PGresult
from sqlalchemy.dialects.postgresql.base import PGDialect

from grounding.records.sql.loaders import STYLES, register_loaders
from grounding.records.sql.session import (
    DECIMAL,
    PARAMETER,
    UUID,
    Answer,
    Column,
    Session,
    Statement,
    failure,
    integers,
)
from grounding.records.sql.watchdog import Watchdog

TOKEN = re.compile(
    r"""\b[Ee]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|(\$\w*\$).*?\1|--[^\n]*|/\*.*?\*/|::|"""
    + PARAMETER,
    re.DOTALL,
)
TYPE_NAME = (
    "SELECT typname, nspname FROM pg_catalog.pg_type "
    "JOIN pg_catalog.pg_namespace ON pg_namespace.oid = typnamespace WHERE pg_type.oid = :oid"
)
SUCCESSES = {
    ExecStatus.COMMAND_OK,
    ExecStatus.TUPLES_OK,
    ExecStatus.EMPTY_QUERY,
    ExecStatus.PIPELINE_SYNC,
}


class Postgres(Session):
    dialect = PGDialect(paramstyle="named")  # type: ignore[no-untyped-call]
    engine = "postgresql+psycopg://"

    def connect(self) -> None:
        options = _options(self.address)
        options["connect_timeout"] = max(2, round(self.timeout))
        try:
            self.connection = psycopg.connect(autocommit=True, prepare_threshold=None, **options)
        except psycopg.Error as error:
            raise failure(error) from error
        self._selector, self.is_open = selectors.DefaultSelector(), True
        self._socket = self._selector.register(self.connection.fileno(), selectors.EVENT_READ).fd
        encoding = self.connection.info.encoding
        register_loaders(self.connection.adapters, encoding)
        self._encoding = "utf-8" if encoding == "ascii" else encoding
        self._transformer = Transformer(self.connection)
        self._type_names: dict[str, tuple[str, str]] = {}

    def apply_timeout(self) -> None:
        settings = STYLES | {"statement_timeout": str(int(self.timeout * 1000))}
        self._settings = _setting(**settings)
        # The default is for spinning disks, and scans a table of thousands for a few dozen keys.
        self._lookup_settings = _setting(**settings, random_page_cost="1.1")

    def close(self) -> None:
        if self.is_open:
            self._selector.close()
            self.connection.close()

    @contextmanager
    def unwrapped(self) -> Iterator[Any]:
        with (
            socket.socket(fileno=os.dup(self._socket)) as line,
            Watchdog().watching(line, self.deadline),
        ):
            yield self.connection

    def execute(self, sql: str, parameters: Mapping[str, Any], *setup: bytes) -> Answer:
        return next(self._transaction([(sql, parameters)], self._settings, *setup))

    def execute_each(self, statements: Sequence[Statement]) -> Iterator[Answer]:
        return self._transaction(statements, self._lookup_settings)

    def _transaction(self, statements: Sequence[Statement], *setup: bytes) -> Iterator[Answer]:
        """The whole transaction in one round trip. Cursors would cost more than the queries."""
        setup = (b"BEGIN READ ONLY", *setup)
        try:
            self._send(setup, statements)
        except (psycopg.Error, UnicodeError) as error:
            raise failure(error) from error
        return self._answers(len(setup), len(statements))

    def _answers(self, skipped: int, count: int) -> Iterator[Answer]:
        try:
            for _ in range(skipped):
                self._result()
            for _ in range(count - 1):
                yield self._answer(self._result())
            last, _rollback, _sync = self._result(), self._result(), self._result()
            self.connection.pgconn.exit_pipeline_mode()
            yield self._answer(last)
        except (psycopg.Error, UnicodeError) as error:
            raise failure(error) from error

    def membership(self, column: Column, name: str, values: list[str]) -> tuple[str, Any]:
        def is_among(type_: str, members: list[str], left: str = column.sql) -> tuple[str, str]:
            return f"{left} {equals} ANY(CAST(:{name} AS {type_}[]))", _array(members)

        (type_name, schema), equals = self._name_of(column.type), "="
        match type_name:
            case "int2" | "int4" | "int8":
                return is_among("bigint", list(map(str, integers(values))))
            case "numeric" | "float4" | "float8":
                return is_among("numeric", list(filter(DECIMAL.fullmatch, values)))
            case "uuid":
                return is_among("uuid", list(filter(UUID.fullmatch, values)))
        if not self._can_hold("".join(values)):
            values = list(filter(self._can_hold, values))
        match type_name:
            case "bpchar":
                return is_among("bpchar", values)
            case "citext":
                # Off the search path, a bare = would compare it as text and skip its index.
                equals = f"OPERATOR({self.quote(schema)}.=)"
                return is_among(f"{self.quote(schema)}.citext", values)
        return is_among("text", values, self.as_text(column))

    def uses_index(self, sql: str, parameters: Mapping[str, Any]) -> bool:
        # Otherwise the planner reads a small table whole, index or no index.
        plan = self.execute(f"EXPLAIN {sql}", parameters, _setting(enable_seqscan="off"))
        return any(re.search(r"Index Cond: .*ANY", step) for (step,) in plan.rows)

    def _send(self, setup: Sequence[bytes], statements: Sequence[Statement]) -> None:
        line, dumper = self.connection.pgconn, self._transformer
        # A pipeline takes one statement at a time, so none can end the transaction and go on.
        line.enter_pipeline_mode()
        for command in setup:
            line.send_query_params(command, None)
        for index, (sql, parameters) in enumerate(statements):
            if index:  # So that one answer is read while the server works on the next.
                line.send_flush_request()
            numbered, names = _numbered(sql, tuple(parameters))
            values = dumper.dump_sequence(
                [parameters[name] for name in names], [PyFormat.TEXT] * len(names)
            )
            line.send_query_params(numbered.encode(self._encoding), values, dumper.types)
        line.send_query_params(b"ROLLBACK", None)
        line.pipeline_sync()
        while line.flush():
            self._wait(selectors.EVENT_READ | selectors.EVENT_WRITE)

    def _result(self) -> PGresult:
        line, result = self.connection.pgconn, None
        while result is None:  # Which stands between two statements' results.
            while line.is_busy():
                self._wait(selectors.EVENT_READ)
            result = line.get_result()
        if result.status not in SUCCESSES:
            cause = result.error_field(DiagnosticField.MESSAGE_PRIMARY) or result.error_message
            raise failure(cause.decode(self._encoding, "replace") or "it is not a query")
        return result

    def _answer(self, result: PGresult) -> Answer:
        self._transformer.set_pgresult(result)
        rows = self._transformer.load_rows(0, result.ntuples, tuple)
        self._transformer.set_pgresult(None)
        fields = range(result.nfields)
        names = [(result.fname(field) or b"").decode(self._encoding, "replace") for field in fields]
        return Answer(names, rows, [str(result.ftype(field)) for field in fields])

    def _wait(self, events: int) -> None:
        """A frozen server never enforces its own time-out."""
        self._selector.modify(self._socket, events)
        if (left := self.deadline - time.monotonic()) <= 0:
            raise failure("no answer")
        self._selector.select(left)
        self.connection.pgconn.consume_input()

    def _name_of(self, oid: str) -> tuple[str, str]:
        """A type's name and schema."""
        if oid not in self._type_names:
            known = psycopg.postgres.types.get(int(oid))
            name, schema = (
                (known.name, "pg_catalog")
                if known
                else self.execute(TYPE_NAME, {"oid": oid}).rows[0]
            )
            self._type_names[oid] = name, schema
        return self._type_names[oid]

    def _can_hold(self, value: str) -> bool:
        """A letter that the database's encoding lacks names no row, and must not be an error."""
        is_encodable = value.encode(self._encoding, "ignore").decode(self._encoding) == value
        return is_encodable and "\0" not in value


def _options(url: str) -> dict[str, Any]:
    # The library's own message quotes the address, password included.
    try:
        options = conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        raise failure("the CRM's address is not a valid PostgreSQL URL") from None
    # Part of the password would be taken for a host or a port, and shown as one.
    if re.search(r".@", str(options.get("host", ""))) or (
        "@" in str(options.get("dbname", "")) and "user" not in options
    ):
        raise failure("in the CRM's address, write a password's @ as %40 and its / as %2F")
    return options


def _setting(**values: str) -> bytes:
    calls = (f"set_config('{name}', '{value}', true)" for name, value in values.items())
    return f"SELECT {', '.join(calls)}".encode()


@lru_cache(maxsize=256)
def _numbered(sql: str, parameters: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """The statement with $1, $2 and so on, and the parameters that these stand for."""
    numbers: dict[str, int] = {}

    def placeholder(match: re.Match[str]) -> str:
        if (name := match["name"]) not in parameters:
            return match[0]
        return f"${numbers.setdefault(name, len(numbers) + 1)}"

    return TOKEN.sub(placeholder, sql), tuple(numbers)


def _array(members: list[str]) -> str:
    """None of them holds NUL."""
    escaped = "\0".join(members).replace("\\", "\\\\").replace('"', '\\"')
    return '{"' + escaped.replace("\0", '","') + '"}' if members else "{}"
