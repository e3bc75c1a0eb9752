"""Pages over HTTP, with few and with many briefings stored on PostgreSQL"""

import datetime
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psycopg

from tests.benchmarks import workload
from tests.benchmarks.measure import medians, ratio, report
from tests.support.crm import PROFILE, Crm
from tests.support.installation import Installation, Visitor

SIZES = {"few": 10_000, "month": 30 * 913, "many": 1_000_000}
TWO_BRIEFINGS = f"""
from reviewqueue.accounts.models import Team
from reviewqueue.briefings.actions.submit import Submission, submit
User.objects.get(username="manager").teams.add(Team.objects.create(name="Support"))
for ending in "\\nTTK9999999", "":
    submit("generator", Submission({workload.briefing()!r} + ending, "7", team="Support"))
"""
COUNT_QUERIES = """
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from reviewqueue.accounts.models import User
client = Client(headers={"Host": "localhost"})
client.force_login(User.objects.get(username="manager"))
for path in "/", "/briefings/1/":
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    print(len(queries))
"""


def installation(postgres, folder, name, crm_url):
    database = postgres.create_database(name)
    settings = {"DATABASE_URL": database, "SECRET_KEY": "for-benchmarks", "LOG_LEVEL": "WARNING"}
    return Installation(
        folder / name, CRM_DATABASE_URL=crm_url, GROUNDING_PROFILE=PROFILE, **settings
    )


def run(postgres, folder):
    crm_url = workload.dense_crm(postgres, "crm_pages", 50_000)
    with ExitStack() as stack:
        visitors, queries = {}, {}
        for size, count in SIZES.items():
            app = stack.enter_context(installation(postgres, folder, size, crm_url))
            app.set_up(TWO_BRIEFINGS)
            _fill(app.settings["DATABASE_URL"], count)
            assert app.query("SELECT count(*) FROM briefings_briefing") == [(count,)]
            queries[size] = app.python(COUNT_QUERIES).split()
            _, url = app.serve("serve", "--no-worker", "--processes=1")
            for role in ("manager", "admin"):
                visitors[size, role] = stack.enter_context(Visitor(url))
                visitors[size, role].log_in(role)

        def compare(what, path, role, base, rounds, limit):
            def visit(size):
                visitors[size, role].get(path).raise_for_status()

            time = medians(rounds, many=partial(visit, "many"), base=partial(visit, base))
            ratio(what, time["many"], time["base"], limit)

        compare("The queue, 1,000,000 over 10,000", "/", "manager", "few", 60, 1.5)
        compare("A review page, likewise", "/briefings/1/", "manager", "few", 60, 1.5)
        counts = f"{' and '.join(queries['many'])} / {' and '.join(queries['few'])}"
        report("Their queries", counts, queries["many"] == queries["few"], "the same")
        compare("30 days of findings, 3 years over 30 days", "/history/", "admin", "month", 20, 2)
        compare("30 days of figures, likewise", "/history/models/", "admin", "month", 10, 2)


def _fill(url, count):
    script = (Path(__file__).parent / "stored.sql").read_text(encoding="utf-8")
    values = {"count": count, "today": datetime.datetime.now(datetime.UTC).date()}
    with psycopg.connect(url, cursor_factory=psycopg.ClientCursor) as connection:
        connection.execute(script, values)
    Crm(url).execute("VACUUM ANALYZE")
