"""Real workers."""

import shutil
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from tests.release.test_upgrade import empty_database
from tests.support.crm import POSTGRES_URL, Crm
from tests.support.installation import Installation, children_of, is_running
from tests.support.servers import HANG, Reply, ScriptedServer
from tests.support.waiting import wait_for


class Site(Installation):
    def queue(self, chore, *pks, lane="general", destination=""):
        url = self.settings.get("DATABASE_URL", f"sqlite:///{self.folder}/data/reviewqueue.sqlite3")
        values = f"'tests.background.chores.{chore}', '{lane}', '{destination}', '2020-01-01', 0"
        Crm(url).execute(
            "INSERT INTO background_queuedtask (argument, path, lane, destination, due_at, tries) "
            f"VALUES {', '.join(f'({pk}, {values})' for pk in pks)}"
        )

    def noted(self, word):
        lines = (self.folder / "chores").read_text().splitlines()
        return [[*map(int, rest)] for first, *rest in map(str.split, lines) if first == word]

    def left(self):
        return self.query("SELECT argument, tries FROM background_queuedtask WHERE lane <> 'sweep'")


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    with ExitStack() as stack:
        app = Installation(tmp_path_factory.mktemp("migrated"), SECRET_KEY="k" * 50)
        if POSTGRES_URL:
            app.settings["DATABASE_URL"] = stack.enter_context(empty_database())
        app.run("migrate")
        yield app


@pytest.fixture
def site(migrated, tmp_path):
    shutil.copytree(migrated.folder, tmp_path / "app")
    if POSTGRES_URL:
        Crm(migrated.settings["DATABASE_URL"]).execute("DELETE FROM background_queuedtask")
    with Site(tmp_path / "app", **migrated.settings) as site:
        (site.folder / "chores").touch()
        yield site


def test_full_lanes_hold_up_no_other_and_sigterm_finishes_what_is_in_hand(site):
    site.settings["LLM_CONCURRENCY"] = 32
    site.queue("gated", *range(40), lane="model")
    site.queue("gated", *range(100, 105), lane="webhook", destination="webhook 1")
    worker = site.start("worker")
    wait_for(lambda: len(site.noted("started")) >= 32 + 2)
    site.queue("quick", 200, lane="webhook", destination="webhook 2")
    site.queue("quick", 201, lane="mail", destination="mail")
    site.queue("quick", 202)
    wait_for(lambda: len(site.noted("quick")) == 3)
    if POSTGRES_URL:
        assert len({used for pk, _, used in site.noted("started") if pk < 100}) <= 4

    worker.terminate()
    wait_for(lambda: site.log.count("takes no more tasks") == 2)
    (site.folder / "open").touch()
    assert worker.wait(90) == 0
    assert sorted(pk for (pk,) in site.noted("ended")) == [*range(32), 100, 101]
    assert sorted(site.left()) == [(pk, 0) for pk in (*range(32, 40), 102, 103, 104)]


def test_two_workers_run_each_task_once(site):
    workers = [site.start("worker") for _ in range(2)]
    wait_for(lambda: all(children_of(worker.pid) for worker in workers))
    site.queue("quick", *range(200))
    wait_for(lambda: not site.left())
    assert sorted(site.noted("quick")) == [[pk] for pk in range(200)]


def test_what_a_killed_worker_held_is_run_by_the_next(site):
    site.queue("gated", 1)
    worker = site.start("worker")
    [(_, pid, _)] = wait_for(lambda: site.noted("started"))
    worker.kill()
    wait_for(lambda: not is_running(pid))
    [(held_until,)] = site.query("SELECT due_at FROM background_queuedtask WHERE argument = 1")
    assert str(held_until) > str(datetime.now(UTC))
    site.python(
        "from reviewqueue.background.models import QueuedTask as T\n"
        "T.objects.update(due_at='2020-01-01 00:00Z')"
    )
    (site.folder / "open").touch()
    site.start("worker")
    wait_for(lambda: site.noted("ended") and not site.left())


@pytest.mark.parametrize("chore", ["sleep_for_ever", "hold_the_interpreter"])
def test_a_hung_task_is_ended_and_its_lane_goes_on(site, chore):
    site.settings |= {"TASK_TIMEOUT": 2, "WORKER_PROCESSES": 1}
    site.queue(chore, 1)
    site.queue("quick", 2)
    site.start("worker")
    (_, pid), *_ = wait_for(lambda: site.noted("started"))
    wait_for(lambda: site.noted("quick") and not is_running(pid))
    assert 1 in dict(site.left())


def test_chats_that_hang_hold_up_no_other_chat(site):
    with ScriptedServer(HANG) as hung, ScriptedServer(Reply(202)) as well:
        site.python(
            "from reviewqueue.delivery.chat import notify_channels\n"
            "from reviewqueue.delivery.models import ChatChannel\n"
            f"for url in {[hung.url] * 5 + [well.url]}:\n"
            "    ChatChannel.objects.create(name='Leads', service='teams', url=url)\n"
            "for key in 'abc':\n"
            "    notify_channels(None, 'Three briefings wait.', '/', key)"
        )
        site.start("worker")
        wait_for(lambda: len(well.requests) == 3 and len(hung.requests) >= 5 * 2)
        assert not site.query("SELECT destination FROM background_trouble")
