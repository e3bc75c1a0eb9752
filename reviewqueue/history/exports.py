"""Each of the history's lists as CSV."""

from django.conf import settings
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.urls import reverse

from reviewqueue.briefings.models import Feedback, Finding
from reviewqueue.history.figures import DayRow, KindRow, ModelRow, Rate
from reviewqueue.listing import csv_response

RATE_HEADER = ("invented", "citations", "share", "share_low", "share_high")


def findings(rows: QuerySet[Finding]) -> StreamingHttpResponse:
    columns = {
        "date": "date",
        "recipient_key": "briefing__recipient__key",
        "recipient": "briefing__recipient__name",
        "model": "briefing__model",
        "prompt_version": "briefing__prompt_version",
        "revision": "found_by__revision__number",
        "first_check": "is_scored",
        "kind": "kind",
        "fatal": "fatal",
        "text": "text",
        "message": "message",
    }
    values = rows.values_list(*columns.values(), "briefing", "found_by").iterator()
    return csv_response("findings", [*columns, "url"], ((*r[:-2], _url(*r[-2:])) for r in values))


def feedback(rows: QuerySet[Feedback]) -> StreamingHttpResponse:
    columns = ("date", "type", "kind", "text", "note", "reporter_name")
    values = rows.values_list(*columns, "briefing", "about").iterator()
    return csv_response("reports", [*columns, "url"], ((*r[:-2], _url(*r[-2:])) for r in values))


def models(rows: list[ModelRow]) -> StreamingHttpResponse:
    counts = ("briefings", "blocked", "retried", "rescued")
    return csv_response(
        "models",
        ("model", "prompt_version", *RATE_HEADER, *counts, "citations_each"),
        (
            (
                *(row.model, row.prompt_version, *_rate(row.rate)),
                *(row.briefings, row.blocked, row.retried, row.rescued),
                round(row.citations_each, 2),
            )
            for row in rows
        ),
    )


def days(rows: list[DayRow]) -> StreamingHttpResponse:
    values = ((row.date, row.model, *_rate(row.rate)) for row in rows)
    return csv_response("days", ("date", "model", *RATE_HEADER), values)


def kinds(rows: list[KindRow]) -> StreamingHttpResponse:
    return csv_response("kinds", ("kind", "in_first_checks", "in_any_check", "false_alarms"), rows)


def _rate(rate: Rate) -> tuple[object, ...]:
    shares = (
        [None] * 3 if rate.share is None else [round(s, 5) for s in (rate.share, *rate.interval)]
    )
    return (*rate, *shares)


def _url(briefing: int, check: int) -> str:
    return f"{settings.SITE_URL}{reverse('past_check', args=[briefing, check])}"
