"""Runs every minute, so that nothing stays stuck."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django_q.models import OrmQ

from reviewqueue.briefings.actions.checking import run_check
from reviewqueue.briefings.actions.decide import release
from reviewqueue.briefings.models import Briefing, Status
from reviewqueue.delivery.models import Delivery
from reviewqueue.delivery.outbox import deliver
from reviewqueue.generation.writer import unfinished, write
from reviewqueue.tasks import enqueue

BEING_CHECKED = timedelta(seconds=5)
"""A briefing this fresh is unchecked only because its own check is still running."""
MAX_SECONDS = 30
logger = logging.getLogger(__name__)


def sweep() -> None:
    _release_overdue()
    _queue_lost_work()
    _recheck_unchecked()


def _release_overdue() -> None:
    undo_ended = timezone.now() - timedelta(seconds=settings.UNDO_SECONDS)
    overdue = Briefing.objects.filter(status=Status.APPROVED, decision__created_at__lte=undo_ended)
    for decision in overdue.values_list("decision", flat=True):
        release(decision)


def _queue_lost_work() -> None:
    """The broker drops a task that keeps failing, or that was signed with an earlier secret key."""
    long_ago = timezone.now() - timedelta(seconds=settings.TASK_TIMEOUT)
    if OrmQ.objects.filter(lock__lt=long_ago).exists():
        return  # The workers are only behind.
    for pk in unfinished().filter(due_at__lt=long_ago).values_list("pk", flat=True):
        enqueue(write, pk)
    waiting = Delivery.objects.filter(state=Delivery.State.WAITING, due_at__lt=long_ago)
    for pk in waiting.values_list("pk", flat=True):
        enqueue(deliver, pk)


def _recheck_unchecked() -> None:
    """Longest waiting first, and each try goes to the back, so none can starve the rest."""
    deadline = time.monotonic() + min(MAX_SECONDS, settings.TASK_TIMEOUT / 2)
    unchecked = Briefing.objects.filter(
        status=Status.UNCHECKED, updated_at__lt=timezone.now() - BEING_CHECKED
    )
    for briefing in unchecked.order_by("updated_at")[:2000]:
        try:
            run_check(briefing)
        except Exception:
            logger.exception("recheck briefing=%s failed", briefing.pk)
        if time.monotonic() > deadline:
            return
