from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from grounding import ProfileError, RecordsUnavailable
from reviewqueue.crm.checker import CompanyRecords, current_profile
from reviewqueue.operations.models import Heartbeat

CRM_TIMEOUT = 2


def beat(**signal: Any) -> None:
    with suppress(Error):  # It would end the process that acknowledges tasks.
        close_old_connections()
        Heartbeat.objects.update_or_create(pk=1, defaults={"at": timezone.now()})


def workers_are_running() -> bool:
    longest_silence = timedelta(seconds=max(settings.TASK_TIMEOUT, 150))
    return Heartbeat.objects.filter(at__gt=timezone.now() - longest_silence).exists()


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Only the app's own database makes it a 503: without the others it still takes briefings."""
    try:
        parts = {"database": "ok", "workers": "ok" if workers_are_running() else "down"}
    except Error:
        parts = {"database": "down", "workers": "unknown"}
    is_up = parts["database"] == "ok"
    parts["crm"] = _crm(with_imports=is_up)
    status = "ok" if set(parts.values()) == {"ok"} else "degraded" if is_up else "down"
    return JsonResponse({"status": status} | parts, status=200 if is_up else 503)


def _crm(with_imports: bool) -> str:
    """Imported records are in the app's own database, whose outage is not the CRM's."""
    try:
        types = current_profile().records.values()
        with CompanyRecords(CRM_TIMEOUT) as records:
            imported = [type_ for type_ in types if with_imports and not type_.table]
            if not all(map(records.exported_at, imported)):
                return "not set up"
            if in_crm := [type_ for type_ in types if type_.table]:
                records.crm.select(in_crm[0], "1 = 0", {})
    except ProfileError:
        return "not set up"
    except RecordsUnavailable:
        return "down" if settings.CRM_DATABASE_URL else "not set up"
    return "ok"
