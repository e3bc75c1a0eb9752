"""A real Chromium on a live server. Any console or policy error fails the test that caused it."""

import os
import re
import shutil
import threading

import pytest
from django.core.signals import request_finished, request_started
from playwright.sync_api import expect

from tests.browser.pages import DESKTOP, PHONE

expect.set_options(timeout=20_000)  # Only a failure waits this long.


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH.")
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    return browser_type_launch_args | {"executable_path": chromium, "args": offline}


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def screen(request):
    return request.param


@pytest.fixture
def expected_statuses():
    """Chromium logs each refused request as an error. A test adds the statuses that it provokes."""
    return set()


@pytest.fixture
def server(live_server, transactional_db, crm):
    """Lets running requests end, because they could deadlock with emptying the database."""
    running, changed = set(), threading.Condition()

    def note(signal, **_):
        with changed:
            (running.add if signal is request_started else running.discard)(threading.get_ident())
            changed.notify()

    for signal in (request_started, request_finished):
        signal.connect(note)
    yield live_server
    with changed:
        changed.wait_for(lambda: not running, timeout=20)


@pytest.fixture
def visit(browser, server, client_of, expected_statuses):
    """Opens an address as a user, or as nobody, in a browser profile of its own."""
    contexts, errors = [], []

    def note(message):
        refusal = re.search(r"(?:status of|Status Error Code) (\d+)", message.text)
        if message.type == "error" and not (refusal and int(refusal[1]) in expected_statuses):
            errors.append(message.text)

    def visit(user, address="/", screen=DESKTOP, **options):
        contexts.append(context := browser.new_context(base_url=server.url, **screen, **options))
        context.on("console", note)
        context.on("weberror", lambda thrown: errors.append(str(thrown.error)))
        if user:
            session = client_of(user).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": server.url}])
        page = context.new_page()
        if address:
            page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
