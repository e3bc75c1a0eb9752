from typing import Any

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from reviewqueue.accounts.access import Request, for_reviewers
from reviewqueue.accounts.models import today_in, zone_of
from reviewqueue.briefings.actions.decide import already_approved
from reviewqueue.briefings.actions.revise import before_last_strike
from reviewqueue.briefings.models import Briefing, Check, Feedback, Revision, Status
from reviewqueue.delivery.prospects import warning_for
from reviewqueue.generation.actions import can_generate_again
from reviewqueue.review.diff import diff
from reviewqueue.review.navigation import filters, find_briefing, find_check
from reviewqueue.review.queue_page import MAX_NAMED, last_decision
from reviewqueue.review.selection import Selection
from reviewqueue.review.shown import ShownCheck

SHOWN_TOO = ("latest_check__packed", "generation", "replacement")


@for_reviewers
@require_safe
def review(request: Request, pk: int) -> HttpResponse:
    return show(request, find_briefing(request, pk, *SHOWN_TOO))


def show(request: Request, briefing: Briefing, status: int = 200, **typed: Any) -> HttpResponse:
    user, check = request.user, briefing.latest_check
    prefetch_related_objects([briefing], "feedback")  # The rep's marks are among it.
    shown = _shown(briefing, check) if check else None
    can_strike = user.can_decide and briefing.is_open
    if shown and briefing.is_editable:
        shown.offer_fixes(repairs=user.can_edit, strikes=can_strike)
    deliveries = briefing.deliveries.select_related("webhook")
    is_to_go = briefing.is_open or briefing.status == Status.APPROVED
    context = {
        "briefing": briefing,
        "check": check,
        "shown": shown,
        "can_strike": can_strike,
        "filters": filters(request),
        "neighbours": Selection(user, request.GET, briefing.date).neighbours(briefing),
        "last_decision": last_decision(user),
        "before_strike": user.can_decide and before_last_strike(briefing),
        "generation": getattr(briefing, "generation", None),
        "replacement": getattr(briefing, "replacement", None),
        "can_generate_again": can_generate_again(briefing),
        "same_day": briefing.same_day.visible_to(user).order_by("pk")[:MAX_NAMED],
        "already_approved": briefing.is_open and already_approved(briefing),
        "overturned_by": _overturned_by(briefing),
        "delivery_warning": is_to_go and warning_for(briefing.recipient),
        "is_early": briefing.date > today_in(briefing.team),
        "deliveries": deliveries,
        "release_messages": [d for d in deliveries if d.event == f"briefing.{Status.RELEASED}"],
        "revisions": briefing.revisions.defer("content"),
        "typed": typed,
    }
    with timezone.override(zone_of(briefing.team)):
        return render(request, "review/review.html", context, status=status)


@for_reviewers
@require_safe
def past_check(request: Request, pk: int, check_pk: int) -> HttpResponse:
    briefing = find_briefing(request, pk)
    check = find_check(briefing, check_pk)
    context = {"briefing": briefing, "check": check, "shown": _shown(briefing, check)}
    return render(request, "review/past_check.html", context | {"filters": filters(request)})


@for_reviewers
@require_safe
def revision(request: Request, pk: int, number: int) -> HttpResponse:
    briefing = find_briefing(request, pk)
    shown = get_object_or_404(briefing.revisions, number=number)
    earlier = briefing.revisions.filter(number=number - 1).first()
    context = {
        "briefing": briefing,
        "revision": shown,
        "revisions": briefing.revisions.defer("content"),
        "checks": shown.checks.defer("stored_annotations").order_by("pk"),
        "diff": diff(earlier.content, shown.content) if earlier else None,
    }
    return render(request, "review/revision.html", context)


def _overturned_by(briefing: Briefing) -> Revision | None:
    """The revision that cancelled a decision, as long as no other has been made."""
    if briefing.decision or not briefing.overturned:
        return None
    return briefing.revisions.defer("content").get(number=briefing.overturned.revision.number + 1)


def _shown(briefing: Briefing, check: Check) -> ShownCheck:
    shown = ShownCheck(check.report, check.annotations)
    alarms = (each for each in briefing.feedback.all() if each.type == Feedback.Type.FALSE_ALARM)
    marked = {(alarm.kind, alarm.text) for alarm in alarms}
    for each in shown.findings:
        each.is_false_alarm = (each.finding.kind, each.finding.text) in marked
    return shown
