"""Queues background work inside the current transaction. Tasks take ids and may run twice."""

from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.tasks import async_task


class _Delayed(ORM):  # type: ignore[misc]
    """The broker hands out a task once its lock has passed, so a later lock delays it.

    Schedules would do the same, but only to the nearest half minute.
    """

    def __init__(self, due: datetime) -> None:
        super().__init__()
        self.due = due

    def enqueue(self, task: str) -> int:
        return int(self.get_connection().create(key=self.list_key, payload=task, lock=self.due).pk)


def enqueue(task: Callable[[int], None], pk: int, due: datetime | None = None) -> None:
    # Outside a transaction the broker closes the connection that the caller is using.
    with transaction.atomic():
        broker = _Delayed(due or timezone.now())
        async_task(f"{task.__module__}.{task.__name__}", pk, broker=broker)
