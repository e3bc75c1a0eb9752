"""Turns changes of status into messages, and sends each at least once."""

import uuid
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewqueue.accounts.models import User
from reviewqueue.background import troubles
from reviewqueue.background.sweep import queue_lost
from reviewqueue.background.tasks import enqueue
from reviewqueue.briefings.actions.errors import Refused
from reviewqueue.briefings.actions.transitions import authorize, log
from reviewqueue.briefings.models import Briefing, Status
from reviewqueue.delivery.chat.direct import post_briefing
from reviewqueue.delivery.mail import send_email
from reviewqueue.delivery.models import EVENTS, Delivery, DirectChat, Webhook
from reviewqueue.delivery.sending import attempt
from reviewqueue.delivery.webhooks import body_of, post_webhook

SENDERS: dict[str, Callable[[Delivery], None]] = {
    Delivery.Channel.EMAIL: send_email,
    Delivery.Channel.WEBHOOK: post_webhook,
    Delivery.Channel.CHAT: post_briefing,
}


def announce(briefing: Briefing, **signal: Any) -> None:
    """In the transaction that changes the status, so that neither exists without the other."""
    if not (event := EVENTS.get(briefing.status)):
        return
    message_id = f"msg_{(briefing.decision.uid if briefing.decision else uuid.uuid4()).hex}"
    data = {
        "id": briefing.pk,
        "external_id": briefing.external_id,
        "revision": briefing.revision_number,
        "status": briefing.status,
        "url": briefing.url,
    }
    body = body_of(event, data)
    if briefing.status == Status.RELEASED and settings.SENDS_EMAIL:
        _queue(briefing, Delivery.Channel.EMAIL, event=event, message_id=message_id)
    if briefing.status == Status.RELEASED and DirectChat.serving(briefing.recipient):
        _queue(briefing, Delivery.Channel.CHAT, event=event, message_id=message_id)
    for webhook in Webhook.wanting(event):
        message = {"event": event, "message_id": message_id, "body": body}
        _queue(briefing, Delivery.Channel.WEBHOOK, webhook=webhook, **message)


def _queue(briefing: Briefing, channel: Delivery.Channel, **fields: Any) -> None:
    enqueue(deliver, briefing.deliveries.create(channel=channel, **fields).pk)


def deliver(pk: int) -> None:
    """A task."""
    attempt(deliver, Delivery.objects.filter(pk=pk), lambda d: SENDERS[d.channel](d))


def queue_lost_deliveries() -> None:
    queue_lost(deliver, Delivery.objects.filter(state=Delivery.State.WAITING))


def send_again(user: User, delivery: Delivery) -> None:
    """Under the same message id."""
    authorize(user, delivery.briefing, user.can_decide)
    if not (delivery.last_error or delivery.state == Delivery.State.SENT):
        raise Refused("It is about to be sent.")
    with transaction.atomic():
        Delivery.objects.filter(pk=delivery.pk).update(
            state=Delivery.State.WAITING,
            tries=0,
            parts_sent=0,
            due_at=timezone.now(),
            last_error="",
        )
        troubles.forget(delivery.place.destination)  # Whoever asks expects a try now.
        enqueue(deliver, delivery.pk)
        log(delivery.briefing, user, f"sent again: {delivery}")
