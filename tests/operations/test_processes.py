"""`serve` and `demo`, as real processes."""

import os
import re
import signal
import socket

import pytest
from django.core.management import CommandError

from reviewqueue.operations.serving import listen
from tests.support import texts
from tests.support.crm import PROFILE
from tests.support.installation import PASSWORD, Visitor, children_of, health, is_running
from tests.support.servers import mail_server
from tests.support.waiting import wait_for


def descendants(pid):
    return [found for child in children_of(pid) for found in (child, *descendants(child))]


def test_serve_releases_an_approval_even_after_its_workers_processes_are_killed(
    new_database, app, crm
):
    with mail_server() as mailbox:
        app.settings |= (new_database or {}) | {
            "CRM_DATABASE_URL": crm.url,
            "GROUNDING_PROFILE": PROFILE,
            "EMAIL_HOST": "127.0.0.1",
            "EMAIL_PORT": mailbox.port,
            "UNDO_SECONDS": 1,
            "WORKER_PROCESSES": 1,
        }
        token = app.set_up()
        server, url = app.serve("serve", "--processes=1")
        wait_for(lambda: health(url)["status"] == "ok")
        _, worker = children_of(server.pid)
        os.kill(children_of(worker)[0], signal.SIGKILL)
        wait_for(lambda: "being replaced" in app.log)

        with Visitor(url, headers={"Authorization": f"Bearer {token}"}) as manager:
            body = {"content": texts.CLEAN, "recipient": "7", "prompt": "A private prompt"}
            body["recipient_email"] = "dana@company.example"
            page = manager.post("/api/v1/briefings", json=body).json()["url"]
            manager.log_in("manager")
            check = re.search(r'name="check" value="(\d+)"', manager.get(page).text)[1]
            manager.send_form(f"{page}approve/", check=check)
        wait_for(lambda: mailbox.messages)

    assert app.query("SELECT status FROM briefings_briefing") == [("released",)]
    everything = descendants(server.pid)
    server.terminate()
    assert server.wait(90) == 0
    wait_for(lambda: not any(map(is_running, everything)))
    assert re.findall(r"outcome=(\w+)", app.log) == ["approved", "released"]
    assert not any(secret in app.log for secret in (token, PASSWORD, "A private prompt"))


def test_the_demo_starts_again_as_it_was_after_a_sigkill(app):
    def counts():
        tables = ("briefings_briefing", "briefings_decision", "accounts_user")
        file = "data/demo/reviewqueue.sqlite3"
        return [app.query(f"SELECT count(*) FROM {table}", file)[0][0] for table in tables]

    app.settings |= {"CRM_DATABASE_URL": "sqlite:///real-crm", "DATABASE_URL": "sqlite:///real"}
    demo, url = app.serve("demo")
    wait_for(lambda: list((app.folder / "data/demo/mail").glob("*")))
    at_first, everything = counts(), descendants(demo.pid)
    demo.kill()
    wait_for(lambda: not any(map(is_running, everything)))

    demo, _ = app.serve("demo", port=url.rpartition(":")[2])
    first_password, second_password = re.findall(r"manager +password (\w+)", app.log)
    with Visitor(url) as manager:
        manager.log_in("manager", first_password)
        assert manager.get("/").status_code == 200
    assert (counts(), second_password) == (at_first, first_password)
    assert sorted(path.name for path in app.folder.iterdir()) == ["data", "log"]
    assert [path.name for path in (app.folder / "data").iterdir()] == ["demo"]
    os.killpg(demo.pid, signal.SIGINT)  # As Ctrl-C does.
    assert demo.wait(90) == 0


def test_a_busy_port_or_a_wrong_address_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = f"127.0.0.1:{taken.getsockname()[1]}"
        with pytest.raises(CommandError, match="Choose another with --bind"):
            listen(busy)
    with pytest.raises(CommandError, match="HOST:PORT"):
        listen("8000")


def test_a_login_with_a_password_alone_loads_no_library_for_second_factors(app):
    loaded = app.set_up(
        "import sys\n"
        "from django.test import Client\n"
        f"login = {{'username': 'admin', 'password': {PASSWORD!r}}}\n"
        "assert Client(headers={'Host': 'localhost'}).post('/login/', login).status_code == 302\n"
        "print({'fido2', 'cryptography'} & set(sys.modules))"
    )
    assert loaded.endswith("set()")
