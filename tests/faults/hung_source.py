"""A record source hangs: during a bulk approval, while clients post, and while an editor types.

A second web server, whose sources are well, has the same database and the same load. So whatever
else the machine does weighs on both alike.
"""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import mean

from tests.faults.company import admin_of, company, one, post
from tests.faults.report import at_most
from tests.support import texts
from tests.support.crm import DATA, PROFILE, Crm
from tests.support.desk import DESK, desk
from tests.support.installation import Visitor
from tests.support.postgres import ScratchPostgres
from tests.support.servers import HANG
from tests.support.waiting import wait_for

CLIENTS, TIMEOUT, FULL_PAGE, RELOADS = 16, 3, 50, 20
BETWEEN_POSTS, BETWEEN_PREVIEWS = 0.125, 0.4
"""The editor's page asks for a preview after a pause of 0.4 s, whether or not the last has come."""
TEXT = f"{texts.CLEAN}\n\nLook at HD1001."


def run(app, size, hangs):
    with ExitStack() as stack:
        stack.enter_context(company(app))
        (profile := app.folder / "profile.toml").write_text(PROFILE.read_text("utf-8") + DESK)
        app.settings |= {"GROUNDING_PROFILE": profile, "CRM_TIMEOUT": TIMEOUT, "DESK_TOKEN": "a"}
        token = app.set_up()

        def serve(crm_url, service):
            app.settings |= {"CRM_DATABASE_URL": crm_url, "DESK_URL": service.url}
            return stack.enter_context(admin_of(app.serve("serve", "--no-worker")[1], token))

        well = serve(app.settings["CRM_DATABASE_URL"], stack.enter_context(desk()))
        crm, service = stack.enter_context(ScratchPostgres()), stack.enter_context(desk())
        Crm(crm_url := crm.create_database("crm")).execute((DATA / "crm.sql").read_text("utf-8"))
        admin = serve(crm_url, service)
        for number in range(FULL_PAGE):
            post(admin, number, TEXT)
        hang = partial(_frozen, crm) if hangs == "database" else partial(_silent, service)
        compare = partial(_under_load, admin, well, hang, size)
        return {
            **_approve_selected(app, admin, hang),
            **compare("a submission", _submit, BETWEEN_POSTS),
            **compare("a preview", _preview, BETWEEN_PREVIEWS),
        }


@contextmanager
def _frozen(crm):
    crm.freeze()
    try:
        yield
    finally:
        crm.thaw()


@contextmanager
def _silent(service):
    answering, service.usual = service.usual, HANG
    yield
    service.usual = answering


def _submit(client):
    answer = post(client, f"at {time.monotonic_ns()}", TEXT)
    return answer.elapsed.total_seconds(), answer.json()["status"] != "unchecked"


def _preview(client):
    answer = client.send_form("/briefings/2/preview/", content=TEXT).raise_for_status()
    return answer.elapsed.total_seconds(), "Nothing was checked" not in answer.text


def _approve_selected(app, admin, hang):
    checks = re.findall(r'name="check" value="(\d+)"', admin.get("/").text)
    assert len(checks) == FULL_PAGE
    with hang():
        seconds = admin.send_form("/approve/", check=checks).elapsed.total_seconds()
    changed = app.query("SELECT id, status FROM briefings_briefing WHERE status <> 'ready'")
    checked = one(app, "SELECT count(*) FROM briefings_check") - FULL_PAGE
    return {
        **at_most(1.2, f"approving {FULL_PAGE}, against one time-out", seconds, TIMEOUT),
        "only the first was touched": [changed] * ((changed, checked) != ([(1, "unchecked")], 1)),
    }


def _under_load(admin, well, hang, size, name, send, gap):
    with _load(admin, send, gap) as answers, _load(well, send, gap) as usual_answers:
        wait_for(lambda: _are_checked(answers) and _are_checked(usual_answers))
        with hang():
            time.sleep(3 * TIMEOUT)  # Each process meets its first time-out.
            first, usual_first, pages = len(answers), len(usual_answers), []

            def reload_both():
                pages.append((_reload(admin), _reload(well)))
                return len(answers) >= first + size and len(pages) >= RELOADS

            wait_for(reload_both, 300, pause=0.2)
            seconds, checked = zip(*answers[first:], strict=True)
            usual_seconds, usually_checked = zip(*usual_answers[usual_first:], strict=True)
        wait_for(lambda: _are_checked(answers))
    # Means, in which a single wait for a time-out would show.
    return {
        **at_most(1.5, name, mean(seconds), mean(usual_seconds)),
        **at_most(1.5, f"the queue page beside {name}", *map(mean, zip(*pages, strict=True))),
        f"{name} is unchecked": [each for each in checked if each],
        f"with its sources well, {name} is checked": [each for each in usually_checked if not each],
    }


@contextmanager
def _load(admin, send, gap):
    """At a steady pace, so that it is the same whether checks are quick or slow."""
    answers, stop = [], threading.Event()

    def keep_sending(number):
        with Visitor(admin.base_url, headers=admin.headers, cookies=admin.cookies) as client:
            while not stop.wait((number * gap - time.monotonic()) % (CLIENTS * gap)):
                answers.append(send(client))

    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = [threads.submit(keep_sending, number) for number in range(CLIENTS)]
        try:
            yield answers
        finally:
            stop.set()
            for client in clients:
                client.result()


def _are_checked(answers):
    return [is_checked for _, is_checked in answers[-CLIENTS:]] == [True] * CLIENTS


def _reload(admin):
    return admin.get("/?tab=ready").raise_for_status().elapsed.total_seconds()
