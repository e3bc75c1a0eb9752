from datetime import timedelta

from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import OrmQ


def run_due_tasks():
    """Do in this process what a worker does: run the broker's due tasks until none is left."""
    for _ in range(500):
        soon = timezone.now() + timedelta(milliseconds=1)
        if not (queued := OrmQ.objects.filter(lock__lte=soon).order_by("pk").first()):
            return
        import_string(queued.func())(*queued.args())
        queued.delete()
    raise AssertionError("Tasks keep queueing more tasks.")
