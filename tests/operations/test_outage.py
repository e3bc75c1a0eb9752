"""Pages while the app's own database is down."""

from contextlib import nullcontext

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection


@pytest.mark.parametrize("password_login", ["on", "second-factor"], ids=["view", "middleware"])
def test_pages_and_forms_answer_503(database_down, client_of, admin, settings, password_login):
    settings.PASSWORD_LOGIN = password_login
    client = client_of(admin)
    client.raise_request_exception = False
    with database_down():
        pages = [client.get(path) for path in ("/", "/briefings/1/", "/admin/", "/history/")]
        form = client.post("/briefings/1/approve/")
    for answer in (*pages, form):
        assert (answer.status_code, "database is not answering" in answer.text) == (503, True)
        assert "default-src 'none'" in answer["Content-Security-Policy"]
        assert ("may not have been saved" in answer.text) == (answer is form)


def test_another_error_is_still_a_500(client_of, admin, monkeypatch):
    client = client_of(admin)
    client.raise_request_exception = False
    monkeypatch.setattr("reviewqueue.operations.health.backlogs", lambda: 1 / 0)
    assert client.get("/healthz").status_code == 500


@pytest.fixture
def before_the_session_is_saved(monkeypatch):
    def arrange(happening):
        save = SessionStore.save

        def interrupted(session):
            with happening():
                save(session)

        monkeypatch.setattr(SessionStore, "save", interrupted)

    return arrange


def test_an_outage_that_begins_as_the_session_is_saved_is_a_503(
    transactional_db, client_of, admin, before_the_session_is_saved
):
    def fail(execute, sql, *arguments):
        raise OperationalError("terminating connection due to administrator command")

    client = client_of(admin)
    client.raise_request_exception = False
    before_the_session_is_saved(lambda: connection.execute_wrapper(fail))
    answer = client.post("/approve/")
    assert (answer.status_code, "database is not answering" in answer.text) == (503, True)


def test_a_logout_in_another_tab_is_no_outage(client_of, admin, before_the_session_is_saved):
    client = client_of(admin)
    before_the_session_is_saved(lambda: nullcontext(Session.objects.all().delete()))
    assert client.post("/approve/").status_code == 400
