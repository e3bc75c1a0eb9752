from importlib import import_module
from typing import Any

from django.conf import settings
from django_q.models import Schedule
from django_q.signals import post_execute
from django_q.tasks import async_task

from reviewqueue.commands import DatabaseCommand
from reviewqueue.operations.health import beat
from reviewqueue.operations.pool import run_pool

SWEEP = "reviewqueue.operations.sweep.sweep"


class Command(DatabaseCommand):
    help = "Run background work: generation, release, delivery and rechecks."

    def handle(self, *args: Any, **options: Any) -> None:
        # A fixed key, so that workers that start together make one schedule.
        every_minute = {"func": SWEEP, "schedule_type": Schedule.MINUTES, "minutes": 1}
        Schedule.objects.update_or_create(pk=1, defaults=every_minute)
        async_task(SWEEP)
        post_execute.connect(beat)
        if settings.LLM_BASE_URL:  # Loaded once, instead of by each process at its first call.
            import_module("reviewqueue.generation.client")
        run_pool()
