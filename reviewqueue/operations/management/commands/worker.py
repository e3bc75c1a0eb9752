from typing import Any

from django.core.management import call_command
from django_q.models import Schedule
from django_q.signals import post_execute
from django_q.tasks import async_task

from reviewqueue.commands import DatabaseCommand
from reviewqueue.operations.health import beat

SWEEP = "reviewqueue.operations.sweep.sweep"


class Command(DatabaseCommand):
    help = "Run background work: generation, release, delivery and rechecks."

    def handle(self, *args: Any, **options: Any) -> None:
        # A fixed key, so that workers that start together make one schedule.
        every_minute = {"func": SWEEP, "schedule_type": Schedule.MINUTES, "minutes": 1}
        Schedule.objects.update_or_create(pk=1, defaults=every_minute)
        async_task(SWEEP)
        post_execute.connect(beat)
        call_command("qcluster")
