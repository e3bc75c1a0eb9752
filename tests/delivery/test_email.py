"""Mail, sent to a real SMTP server."""

import datetime

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from reviewqueue.accounts.models import Recipient
from reviewqueue.background.sweep import sweep
from reviewqueue.briefings.actions import decide, revise
from reviewqueue.briefings.actions.errors import Refused
from reviewqueue.briefings.models import Briefing, Check
from reviewqueue.delivery.models import Delivery
from reviewqueue.delivery.outbox import deliver, send_again
from tests.support import texts
from tests.support.crm import CRM
from tests.support.servers import free_port
from tests.support.worker import run_due_tasks


def part(message, subtype):
    return message.get_body([subtype]).get_content().replace("\r\n", "\n")


def test_the_rep_gets_the_approved_revision_as_text_and_html(mailbox, store, editor, approve):
    briefing = store(texts.BLOCKED, date=datetime.date(2026, 6, 10))
    edited = f"{texts.CLEAN}\n\nGrüße & <thanks>"
    revise.edit(editor, briefing, edited, 1)
    approve(briefing)
    (message,) = mailbox.messages
    assert (message["To"], briefing.status) == ("dana@company.example", "released")
    assert message["Subject"] == "Your briefing for Wednesday, June 10"
    assert part(message, "plain").startswith(
        f"Retest TTK10001 <{CRM}/support_cases/123> for CN42.\n\nGrüße & <thanks>\n\n-- \n"
    )
    assert f'href="{CRM}/support_cases/123"' in part(message, "html")
    assert "Grüße &amp; &lt;thanks&gt;" in part(message, "html")
    assert "TTK99999" not in part(message, "html")


def test_the_mail_has_no_highlights(mailbox, store, approve):
    approve(briefing := store(texts.DEGRADED))
    assert "<mark" in briefing.latest_check.annotations.html
    assert ">Phone about TTK10003." in part(mailbox.messages[0], "html")


def test_the_mail_says_in_local_time_when_the_records_were_read(
    mailbox, request, manager, settings
):
    settings.TIME_ZONE = "America/Chicago"
    ready = request.getfixturevalue("ready")  # Of that zone's day, or its mail may have to wait.
    decide.approve(manager, ready, ready.latest_check)
    Check.objects.filter(pk=ready.decision.based_on_id).update(started_at="2026-06-10 12:05Z")
    run_due_tasks()
    for subtype in ("plain", "html"):
        assert "as of June 10, 2026, 7:05 AM CDT" in part(mailbox.messages[0], subtype)


def test_nothing_is_sent_until_the_pause_for_undo_has_ended(mailbox, ready, approve, settings):
    settings.UNDO_SECONDS = 3600
    approve(ready)
    decide.release(ready.decision_id)
    run_due_tasks()
    assert (ready.status, mailbox.messages) == ("approved", [])
    settings.UNDO_SECONDS = 0
    decide.release(ready.decision_id)
    run_due_tasks()
    assert len(mailbox.messages) == 1


@pytest.mark.parametrize("change", ["undo", "edit"])
def test_a_cancelled_approval_sends_nothing(mailbox, ready, admin, change):
    decide.approve(admin, ready, ready.latest_check)
    if change == "undo":
        decide.undo(admin, ready, ready.decision_id)
    else:
        revise.edit(admin, ready, texts.DEGRADED, 1, ready.decision_id)
    run_due_tasks()
    ready.refresh_from_db()
    assert (ready.status, mailbox.messages) == ("ready", [])


def test_it_is_released_with_no_channel_set_up(ready, approve):
    approve(ready)
    assert (ready.status, Delivery.objects.count()) == ("released", 0)


def test_tasks_that_run_twice_send_once(mailbox, ready, approve):
    approve(ready)
    decide.release(ready.decision_id)
    deliver(Delivery.objects.get().pk)
    run_due_tasks()
    assert len(mailbox.messages) == 1


@pytest.mark.parametrize("stage", ["address_refusals", "message_refusals"])
def test_a_busy_server_is_tried_again(mailbox, ready, approve, stage):
    setattr(mailbox, stage, ["451 Try later"] * 2)
    approve(ready)
    assert Delivery.objects.values_list("state", "tries", "last_error").get() == ("sent", 3, "")
    assert len(mailbox.messages) == 1


@pytest.mark.parametrize("stage", ["address_refusals", "message_refusals"])
def test_a_final_refusal_is_not_tried_again(mailbox, ready, approve, stage):
    setattr(mailbox, stage, ["550 Never"])
    approve(ready)
    assert "550" in Delivery.objects.get(state="failed").last_error
    assert mailbox.messages == []


def test_a_failure_shows_on_the_briefing_and_can_be_sent_again(
    mailbox, ready, approve, settings, client_of, manager
):
    settings.EMAIL_PORT = free_port()
    approve(ready)
    delivery, client = Delivery.objects.get(state="failed", tries=10), client_of(manager)
    assert "The email could not be sent" in client.get(ready.get_absolute_url()).text
    settings.EMAIL_PORT = mailbox.port
    client.post(f"{ready.get_absolute_url()}send-again/", {"delivery": delivery.pk})
    run_due_tasks()
    assert len(mailbox.messages) == 1
    assert "could not be sent" not in client.get(ready.get_absolute_url()).text


def test_a_missing_address_can_be_added_afterwards(mailbox, store, approve, manager):
    approve(store(texts.CLEAN, recipient_email=""))
    assert "Dana has no email address" in Delivery.objects.get(state="failed").last_error
    Recipient.objects.update(email="new@company.example")
    send_again(manager, Delivery.objects.get())
    run_due_tasks()
    assert [message["To"] for message in mailbox.messages] == ["new@company.example"]


def test_the_message_id_comes_from_the_decision_and_never_changes(mailbox, ready, approve, manager):
    approve(ready)
    send_again(manager, Delivery.objects.get())
    with pytest.raises(Refused, match="about to be sent"):
        send_again(manager, Delivery.objects.get())
    run_due_tasks()
    ids = [message["Message-ID"] for message in mailbox.messages]
    assert ids == [f"<msg_{ready.decision.uid.hex}@127.0.0.1>"] * 2


def test_only_the_teams_managers_send_again(mailbox, ready, approve, editor, outsider):
    approve(ready)
    for user in (editor, outsider):
        with pytest.raises(PermissionDenied):
            send_again(user, Delivery.objects.get())


def test_the_text_part_holds_only_what_the_manager_saw(mailbox, store, approve):
    approve(store('```markdown\n# Today\n\nSee [the mat](/support_cases/123 "Ring first").\n```'))
    text = part(mailbox.messages[0], "plain")
    assert text.startswith(f"Today\n\nSee the mat <{CRM}/support_cases/123> (Ring first).\n\n-- \n")


def test_tomorrows_briefing_is_held_until_its_day_begins(
    mailbox, store, approve, settings, monkeypatch, client_of, manager
):
    settings.TIME_ZONE = "Pacific/Kiritimati"
    briefing = store(texts.CLEAN, date=timezone.localdate() + datetime.timedelta(days=1))
    assert "held until its day" in client_of(manager).get(briefing.get_absolute_url()).text
    approve(briefing)
    assert "can be undone until then" in client_of(manager).get(briefing.get_absolute_url()).text
    midnight = datetime.datetime.fromisoformat(f"{briefing.date} 00:00+14:00")
    for early, status in ((1, "approved"), (0, "released")):
        now = midnight - datetime.timedelta(seconds=early)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        sweep()
        decide.release(briefing.decision_id)
        run_due_tasks()
        assert (Briefing.objects.get().status, len(mailbox.messages)) == (status, 1 - early)


def test_a_recipient_who_has_become_inactive_is_not_mailed(mailbox, ready, manager):
    decide.approve(manager, ready, ready.latest_check)
    Recipient.objects.update(active=False)
    run_due_tasks()
    assert mailbox.messages == []
    assert "Dana is inactive" in Delivery.objects.get(state="failed").last_error


def test_the_queue_shows_failing_mail_while_it_is_tried_again(
    mailbox, ready, approve, settings, client_of, manager, outsider
):
    settings.BACKOFF_SECONDS, mailbox.message_refusals = 600, ["451 Try later"]
    approve(ready)
    page = client_of(manager).get("/").text
    assert "being tried again" in page
    assert "Email for Dana" in page
    assert "Email for Dana" not in client_of(outsider).get("/").text
    send_again(manager, Delivery.objects.get())
    run_due_tasks()
    assert "Email for Dana" not in client_of(manager).get("/").text
    assert "Email was sent on" in client_of(manager).get(ready.get_absolute_url()).text
