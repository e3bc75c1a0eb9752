from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from reviewqueue.accounts.access import Request, for_admins
from reviewqueue.briefings.models import Briefing, Feedback, Finding, Score
from reviewqueue.history import exports, figures
from reviewqueue.history.chart import RateChart
from reviewqueue.history.filters import FeedbackFilter, FindingFilter, Period
from reviewqueue.listing import UNNAMED, capped_count, csv_response, page_of


@for_admins
@require_safe
def findings(request: Request) -> HttpResponseBase:
    chosen = FindingFilter(request.GET)
    rows = chosen.qs if chosen.is_valid() else Finding.objects.none()
    if request.GET.get("format") == "csv":
        return exports.findings(rows)
    listed = rows.select_related("briefing__recipient", "found_by__revision").defer(
        "found_by__stored_report", "found_by__stored_annotations", "found_by__revision__content"
    )
    models = Period(request.GET, Score.objects.all()).qs.values_list("model", flat=True).distinct()
    context = {
        "form": chosen.form,
        "page": page_of(listed, request),
        "count": capped_count(rows),
        "models": sorted(model or UNNAMED for model in models),
    }
    return render(request, "history/findings.html", context)


@for_admins
@require_safe
def models(request: Request) -> HttpResponseBase:
    period = Period(request.GET, Score.objects.all())
    scores = period.qs if period.is_valid() else Score.objects.none()
    found, reports, briefings = (
        Period(request.GET, m.objects.all()).qs for m in (Finding, Feedback, Briefing)
    )
    match request.GET.get("csv"):
        case "models":
            return exports.models(figures.by_model(scores))
        case "days":
            return exports.days(figures.by_day(scores))
        case "kinds":
            return exports.kinds(figures.by_kind(found, reports))
        case "invented":
            rows = figures.most_invented(found).iterator()
            return csv_response("invented", ("reference", "briefings"), rows)
    days, kinds = figures.by_day(scores), figures.by_kind(found, reports)
    charted = [row for row in days if row.rate.citations]
    context = {
        "form": period.form,
        "dates": {name: str(period.form.cleaned_data.get(name) or "") for name in ("start", "end")},
        "alerts": figures.alerts(timezone.localdate()),
        "models": figures.by_model(scores),
        "days": days,
        "chart": RateChart(charted) if charted else None,
        "kinds": kinds,
        "most_of_a_kind": max((row.first for row in kinds), default=0),
        "most_invented": figures.most_invented(found)[: figures.MAX_MOST_INVENTED],
        "misses": reports.filter(type=Feedback.Type.MISS).order_by("-pk")[:10],
        "times": figures.decision_times(briefings),
    }
    return render(request, "history/models.html", context)


@for_admins
@require_safe
def feedback(request: Request) -> HttpResponseBase:
    chosen = FeedbackFilter(request.GET)
    rows = chosen.qs if chosen.is_valid() else Feedback.objects.none()
    if request.GET.get("format") == "csv":
        return exports.feedback(rows)
    page = page_of(rows.select_related("briefing__recipient"), request)
    return render(request, "history/feedback.html", {"form": chosen.form, "page": page})


@for_admins
@require_safe
def alerts(request: Request) -> HttpResponse:
    """The queue fetches this after it has opened, so that five weeks of scores never slow it."""
    return render(request, "history/alerts.html", {"alerts": figures.alerts(timezone.localdate())})
