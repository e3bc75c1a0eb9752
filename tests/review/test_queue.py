import csv
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewqueue.accounts.models import Recipient
from reviewqueue.briefings.actions.decide import reject
from reviewqueue.briefings.models import Briefing
from reviewqueue.generation.models import Generation
from tests.support.texts import BLOCKED, CLEAN, DEGRADED


@pytest.fixture
def queue(client_of, manager):
    client = client_of(manager)
    return lambda **query: client.get("/", query)


def listed(response):
    return list(response.context["page"].rows)


def yesterday():
    return timezone.localdate() - timedelta(days=1)


def test_it_opens_on_today_and_says_that_older_ones_wait(queue, store, ready):
    older = store(BLOCKED, date=yesterday())
    assert listed(queue()) == [ready]
    assert "1 older briefing is still waiting" in queue().text
    assert listed(queue(date="", tab="blocked")) == [older]


def test_a_failure_with_nothing_to_decide_does_not_wait(queue, client_of, manager, store, ready):
    same_day = {"recipient": ready.recipient, "date": yesterday()}
    textless = Briefing.objects.create(**same_day, status="failed", failure="It was cut off.")
    replaced, waiting = store(BLOCKED, date=yesterday()), store(BLOCKED, date=yesterday())
    Briefing.objects.filter(date=yesterday()).update(status="failed")
    Generation.objects.create(**same_day, briefing=waiting, replaces=replaced)
    assert "1 older briefing is still waiting" in queue().text
    assert "1 of 1" in client_of(manager).get(waiting.get_absolute_url()).text
    assert listed(queue(date="", tab="blocked")) == [textless, replaced, waiting]


def test_tabs_count_unchecked_with_blocked(queue, store, ready, blocked, manager, stop_crm):
    reject(manager, store(CLEAN), 1, "No.")
    stop_crm()
    store(CLEAN)
    assert queue().context["tabs"] == [("ready", "1"), ("blocked", "2"), ("decided", "1")]


def test_it_filters_by_team_model_and_words(queue, store, support):
    first = store(CLEAN, model="alpha")
    second = store("A quiet <day>.", recipient="8", recipient_name="Marcus", team="")
    assert listed(queue(team=support.pk)) == listed(queue(model="alpha")) == [first]
    assert listed(queue(q="marc")) == listed(queue(q="<day>")) == [second]
    assert listed(queue(model="(not named)")) == [second]


@pytest.mark.parametrize("name", ["date", "team", "model", "q", "tab", "page"])
@pytest.mark.parametrize("value", ["\0", "9" * 30, "-1", "0001-01-01"])
def test_a_nonsense_filter_is_no_error(queue, ready, name, value):
    assert queue(**{name: value}).status_code == 200


def test_an_outsider_sees_only_briefings_with_no_team(client_of, outsider, store, ready):
    teamless = store(CLEAN, recipient="8", recipient_name="Marcus", team="")
    response = client_of(outsider).get("/")
    assert listed(response) == [teamless]
    assert "Dana" not in response.text


def test_it_names_who_has_no_briefing_today(queue, ready, support):
    Recipient.objects.create(key="8", name="Marcus", team=support)
    Recipient.objects.create(key="9", name="Priya", active=False)
    assert [str(recipient) for recipient in queue().context["without"]] == ["Marcus"]


def test_it_is_paged_and_its_queries_do_not_grow(queue, store, ready):
    with CaptureQueriesContext(connection) as one:
        queue()
    for _ in range(51):
        store("A quiet day.")
    with CaptureQueriesContext(connection) as many:
        assert len(listed(queue())) == 50
    assert len(many) == len(one)
    assert len(listed(queue(page=2))) == 2


def test_its_export_holds_no_formula(queue, store):
    store(CLEAN, recipient_name="=HYPERLINK(1)")
    _, row = csv.reader(queue(format="csv").getvalue().decode("utf-8-sig").splitlines())
    assert row[1] == "'=HYPERLINK(1)"


def test_bulk_approval_rechecks_each_and_lists_those_held_back(client_of, manager, store, crm):
    fine, closed_since = store(CLEAN), store("Call about TTK10002.")
    others = [store(DEGRADED), store(BLOCKED), store(CLEAN, date=yesterday())]
    crm.execute("UPDATE support_cases SET state = 'closed' WHERE id = 124")
    checks = [briefing.latest_check_id for briefing in (fine, closed_since, *others)]
    response = client_of(manager).post("/approve/", {"check": checks})
    assert list(Briefing.objects.filter(status="approved")) == [fine]
    assert [briefing for briefing, _ in response.context["held"]] == [closed_since, *others]
    assert "TTK10002 is closed" in response.text
