"""Connections outlive a check, and nothing that happens to them gives a wrong answer."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from grounding import RecordsUnavailable, SqlRecords
from grounding.profile import parse_profile
from grounding.records.sql.pools import MAX_DATABASES, MAX_IDLE_SESSIONS
from tests.support.crm import CRM, CRM_KIND, ROOT, Crm, empty_crm
from tests.support.relay import Relay

ITEM = parse_profile(f'base_url = "{CRM}"\n[records.item]\ntable = "items"').records["item"]


def items(key, type_="integer"):
    return f"CREATE TABLE items (id {type_}); INSERT INTO items VALUES ('{key}');"


def keys(url, timeout=10):
    with SqlRecords(url, timeout) as records:
        return [row["id"] for row in records.find(ITEM, {"id": ["1", "2", "a"]})]


def session_of(url):
    return SqlRecords(url).database.run(lambda session: session)


def settled(path, script):
    """A file that was last written long ago."""
    Crm(f"sqlite:///{path}").execute(script)
    os.utime(path, (1e9, 1e9))
    return f"sqlite:///{path}"


@pytest.fixture
def server():
    if CRM_KIND == "sqlite":
        pytest.skip("needs TEST_DATABASE_URL or TEST_MYSQL_URL")
    with empty_crm(CRM_KIND) as crm:
        crm.execute(items(1))
        yield crm


@pytest.fixture
def relay(server):
    with Relay(server.url) as relay:
        assert keys(relay.url) == ["1"]
        yield relay


def hold_sessions(url, count):
    together = threading.Barrier(count, timeout=60)
    with ThreadPoolExecutor(count) as threads:
        list(threads.map(SqlRecords(url).database.run, [lambda _: together.wait()] * count))


def test_a_later_lookup_is_one_round_trip_and_sees_new_rows(server, relay):
    before = relay.round_trips
    server.execute("INSERT INTO items VALUES (2)")
    assert [keys(relay.url) for _ in range(3)] == [["1", "2"]] * 3
    assert (relay.connections, relay.round_trips - before) == (1, 3)


def several(*tables):
    sections = "".join(f'[records.t{n}]\ntable = "{table}"\n' for n, table in enumerate(tables))
    types = parse_profile(f'base_url = "{CRM}"\n{sections}').records.values()
    return {type_: {"id": [str(n)]} for n, type_ in enumerate(types)}


def test_several_types_are_one_round_trip_on_postgresql(relay):
    before = relay.round_trips
    found = SqlRecords(relay.url).find_each(several("items", "items", "items"))
    assert list(found.values()) == [[], [{"id": "1"}], []]
    assert relay.round_trips - before == (1 if CRM_KIND == "postgres" else 3)


def test_of_several_types_the_one_that_cannot_be_read_is_named(tmp_path):
    with empty_crm(CRM_KIND, tmp_path) as crm:
        crm.execute(f"{items(1)} CREATE TABLE gone (id integer);")
        records, wanted = SqlRecords(crm.url), several("items", "gone", "items")
        assert list(records.find_each(wanted).values()) == [[], [], []]
        crm.execute("DROP TABLE gone")
        with pytest.raises(RecordsUnavailable, match=r"The t1 records could not be read: .*gone"):
            records.find_each(wanted)


def test_of_several_types_the_one_whose_query_fails_is_named(server):
    if CRM_KIND != "postgres":
        pytest.skip("only PostgreSQL refuses to divide by zero")
    wanted = several("items", "SELECT id / (id - 1) AS id FROM items", "items")
    with pytest.raises(RecordsUnavailable, match=r"The t1 records .*: division by zero"):
        SqlRecords(server.url).find_each(wanted)
    assert keys(server.url) == ["1"]


def test_of_several_types_the_one_that_is_late_is_named(server):
    if CRM_KIND != "postgres":
        pytest.skip("sleeps in PostgreSQL's way")
    wanted = several("items", "SELECT id FROM items, pg_sleep(30)", "items")
    with pytest.raises(RecordsUnavailable, match=r"The t1 records .* within 1 seconds"):
        SqlRecords(server.url, timeout=1).find_each(wanted)


def test_a_subclass_that_hides_rows_is_asked_for_every_type(tmp_path):
    class Hiding(SqlRecords):
        def find(self, record_type, wanted):
            return []

    found = Hiding(settled(tmp_path / "crm", items(1))).find_each(several("items", "items"))
    assert list(found.values()) == [[], []]


def test_a_find_that_is_set_on_one_instance_is_asked_too(tmp_path):
    records = SqlRecords(settled(tmp_path / "crm", items(1)))
    records.find = lambda record_type, wanted: []
    assert list(records.find_each(several("items", "items")).values()) == [[], []]


def test_a_chore_that_fails_while_answers_wait_leaves_the_next_lookup_whole(server):
    with pytest.raises(ZeroDivisionError):
        SqlRecords(server.url).find_each(several("items", "items"), lambda: 1 / 0)
    assert keys(server.url) == ["1"]


def test_threads_wait_for_no_connection_and_few_are_kept(relay):
    hold_sessions(relay.url, 7)
    hold_sessions(relay.url, 7)
    assert relay.connections == 14 - MAX_IDLE_SESSIONS


def test_a_restart_that_breaks_every_idle_connection_is_no_outage(relay):
    hold_sessions(relay.url, 3)
    relay.cut()
    assert keys(relay.url) == ["1"]


def test_a_frozen_server_gets_each_callers_own_time_and_is_read_again_later(relay):
    relay.is_frozen = True
    with pytest.raises(RecordsUnavailable, match=r"did not answer within 0\.2 seconds"):
        keys(relay.url, timeout=0.2)
    relay.is_frozen = False
    assert keys(relay.url) == ["1"]


def test_a_column_that_changes_its_type_is_still_searched(server):
    assert keys(server.url) == ["1"]
    server.execute(f"DROP TABLE items; {items('a', 'varchar(5)')}")
    assert keys(server.url) == ["a"]


FORKING = """
import gc, os, sys
from tests.grounding.records.test_pools import keys
keys(url := sys.argv[1])
if not os.fork():
    print(keys(url))
    gc.collect()
    sys.exit()
os.wait()
print(keys(url))
"""


def test_a_forked_child_has_its_own_connection_and_leaves_the_parents_open(relay):
    output = subprocess.check_output([sys.executable, "-c", FORKING, relay.url], cwd=ROOT)
    assert (output, relay.connections) == (b"['1']\n['1']\n", 1 + 2)


@pytest.mark.parametrize(
    "statement",
    [
        "SET SESSION TRANSACTION READ WRITE",
        "/*! SET SESSION TRANSACTION READ WRITE */ -- SELECT",
        "SET STATEMENT tx_read_only = 0 FOR DELETE FROM items",
        "SELECT set_config('search_path', '', false)",
        "COPY items TO STDOUT",
        "COMMIT",
    ],
)
def test_a_profiles_query_leaves_nothing_behind_for_the_next(server, statement):
    with suppress(RecordsUnavailable):
        SqlRecords(server.url).query(statement, {})
    assert keys(server.url) == ["1"]
    with pytest.raises(RecordsUnavailable, match=r"(?i)read.only"):
        SqlRecords(server.url).database.run(lambda s: s.execute("DELETE FROM items", {}))


@pytest.mark.parametrize("replace", [os.replace, shutil.copyfile, shutil.copy2])
def test_a_replaced_file_is_read_at_once(tmp_path, replace):
    url = settled(tmp_path / "crm", items(1))
    settled(tmp_path / "new", items(2))
    assert (keys(url), session_of(url)) == (["1"], session_of(url))
    replace(tmp_path / "new", tmp_path / "crm")
    assert keys(url) == ["2"]
    (tmp_path / "crm").unlink()
    with pytest.raises(RecordsUnavailable, match="no database file"):
        keys(url)


def test_a_file_with_a_write_ahead_log_is_not_held_open(tmp_path):
    url = settled(tmp_path / "crm", f"PRAGMA journal_mode = WAL; {items(1)}")
    assert keys(url) == ["1"]
    Crm(url).execute("UPDATE items SET id = 2")
    assert [path.name for path in tmp_path.iterdir()] == ["crm"]


def test_a_query_cannot_leave_a_file_locked(tmp_path):
    SqlRecords(url := settled(tmp_path / "crm", items(1))).query("BEGIN", {})
    assert keys(url) == ["1"]
    Crm(url).execute("UPDATE items SET id = 2")
    assert keys(url) == ["2"]


def test_only_so_many_databases_are_held_open(tmp_path):
    urls = [settled(tmp_path / str(n), items(1)) for n in range(MAX_DATABASES + 1)]
    first, second, *_ = map(session_of, urls)
    assert session_of(urls[1]) is second
    assert session_of(urls[0]) is not first


def test_no_database_library_is_imported_before_the_first_query():
    script = "import grounding, sys; grounding.SqlRecords('mysql://a/b'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {"sqlalchemy", "psycopg", "pymysql"} & set(modules) == set()
