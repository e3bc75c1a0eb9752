"""A database at an address, and how work gets one of its sessions."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar
from urllib.parse import unquote

from grounding.errors import RecordsUnavailable
from grounding.records.source import Result
from grounding.records.sql.pools import POOLS
from grounding.records.sql.session import Session

T = TypeVar("T")
KINDS = {
    "sqlite": "sqlite:Sqlite",
    **dict.fromkeys(["postgresql", "postgres"], "postgres:Postgres"),
    **dict.fromkeys(["mysql", "mariadb"], "mysql:MySql"),
}
_imported: dict[str, type[Session]] = {}


class Database:
    """Holds no connection, so it costs nothing to make, and threads and forks may share it."""

    def __init__(self, url: str, timeout: float) -> None:
        scheme, _, rest = url.partition("://")
        self._scheme, self._timeout = scheme.partition("+")[0], timeout  # As in mysql+pymysql.
        if self._scheme not in KINDS or (self._scheme == "sqlite" and not rest.startswith("/")):
            raise RecordsUnavailable(
                "The CRM's address must start with postgresql://, mysql://, mariadb:// "
                "or sqlite:///."
            )
        is_file = self._scheme == "sqlite"
        self._address = (
            str(Path(unquote(rest[1:])).absolute()) if is_file else f"{self._scheme}://{rest}"
        )

    def query(self, sql: str, parameters: Mapping[str, Any]) -> Result:
        return self.run(lambda session: session.query(sql, parameters))

    def run(self, work: Callable[[Session], T]) -> T:
        """What `work` returns within the time-out. It may be called twice."""
        if self._scheme not in _imported:
            _imported[self._scheme] = resolve_name(f"{__package__}.{KINDS[self._scheme]}")
        deadline, may_retry = time.monotonic() + self._timeout, True
        while True:
            with POOLS.lend(_imported[self._scheme], self._address) as session:
                try:
                    session.begin(self._timeout, deadline)
                    return work(session)
                except RecordsUnavailable as error:
                    # A restart breaks every idle connection, and ALTER TABLE what each has learnt.
                    POOLS.close(self._address)
                    if time.monotonic() >= (deadline := session.deadline):
                        late = f"the CRM did not answer within {self._timeout:g} seconds."
                        raise RecordsUnavailable(late) from error
                    if not (session.is_reused and may_retry):
                        raise
                    may_retry = False
