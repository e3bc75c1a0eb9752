"""The review page's buttons. Each is one form, one action and one response."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from grounding import LimitExceeded
from reviewqueue.accounts.access import Request, for_editors, for_managers, for_reviewers
from reviewqueue.briefings.actions import checking, decide, feedback, revise
from reviewqueue.briefings.actions.errors import BadInput, Refused
from reviewqueue.delivery import outbox
from reviewqueue.generation import queueing
from reviewqueue.review.navigation import find_briefing, find_check, go_to, posted
from reviewqueue.review.outcome import tell_what_changed
from reviewqueue.review.review_page import show
from reviewqueue.review.selection import Selection

MAX_NOTE_CHARACTERS = 2_000


@contextmanager
def _told_if_refused(request: Request, lead: str) -> Iterator[None]:
    try:
        yield
    except (Refused, LimitExceeded) as reason:
        messages.error(request, f"{lead} {reason}")


@for_managers
@require_POST
def approve(request: Request, pk: int) -> HttpResponse:
    briefing = find_briefing(request, pk)
    following = Selection(request.user, request.GET, briefing.date).neighbours(briefing).next
    with _told_if_refused(request, "Not approved."):
        decide.approve(request.user, briefing, find_check(briefing, posted(request, "check")))
        return go_to(request, "review" if following else "queue", following)
    return go_to(request, "review", pk)


@for_managers
@require_POST
def reject(request: Request, pk: int) -> HttpResponse:
    briefing, reason = find_briefing(request, pk), request.POST.get("reason", "")
    following = Selection(request.user, request.GET, briefing.date).neighbours(briefing).next
    with _told_if_refused(request, "Not rejected."):
        decide.reject(
            request.user, briefing, posted(request, "revision") or 0, _note(request, "reason")
        )
        return go_to(request, "review" if following else "queue", following)
    return show(request, find_briefing(request, pk), status=409, reason=reason)


@for_managers
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    with _told_if_refused(request, "Not undone."):
        decide.undo(request.user, find_briefing(request, pk), posted(request, "decision") or 0)
        messages.success(request, "The decision is undone, and the briefing was checked again.")
    return go_to(request, "review", pk)


@for_managers
@require_POST
def undo_strike(request: Request, pk: int) -> HttpResponse:
    with _told_if_refused(request, "Not undone."):
        briefing = find_briefing(request, pk)
        revise.undo_strike(request.user, briefing, posted(request, "revision") or 0)
        messages.success(request, "What was struck is back, and the briefing was checked again.")
    return go_to(request, "review", pk)


@for_reviewers
@require_POST
def recheck(request: Request, pk: int) -> HttpResponse:
    briefing = find_briefing(request, pk)
    before = briefing.latest_check
    with _told_if_refused(request, "Not rechecked."):
        checking.recheck(request.user, briefing)
        tell_what_changed(request, "Checked again.", before, briefing)
    return go_to(request, "review", pk)


@for_reviewers
@require_POST
def apply_fix(request: Request, pk: int) -> HttpResponse:
    briefing, position = find_briefing(request, pk), posted(request, "fix")
    seen = find_check(briefing, posted(request, "check"))
    with _told_if_refused(request, "Nothing was changed."):
        revise.apply_fix(request.user, briefing, seen, position, posted(request, "decision"))
        tell_what_changed(request, f"Saved as revision {briefing.revision_number}.", seen, briefing)
    return go_to(request, "review", pk)


@for_editors
@require_POST
def apply_safe_fixes(request: Request, pk: int) -> HttpResponse:
    briefing = find_briefing(request, pk)
    seen = find_check(briefing, posted(request, "check"))
    with _told_if_refused(request, "Nothing was changed."):
        revise.apply_all_safe_fixes(request.user, briefing, seen, posted(request, "decision"))
        tell_what_changed(request, f"Saved as revision {briefing.revision_number}.", seen, briefing)
    return go_to(request, "review", pk)


@for_reviewers
@require_POST
def mark_false_alarm(request: Request, pk: int) -> HttpResponse:
    briefing = find_briefing(request, pk)
    seen = find_check(briefing, posted(request, "check"))
    with _told_if_refused(request, "Not marked."):
        feedback.mark_false_alarm(request.user, briefing, seen, posted(request, "finding"))
        messages.success(request, "Marked as a false alarm, for the admins. The finding stands.")
    return go_to(request, "review", pk)


@for_reviewers
@require_POST
def report_miss(request: Request, pk: int) -> HttpResponse:
    briefing = find_briefing(request, pk)
    seen = find_check(briefing, posted(request, "check"))
    with _told_if_refused(request, "Not reported."):
        feedback.report_miss(
            request.user, briefing, seen, _note(request, "text"), _note(request, "note")
        )
        messages.success(
            request, "Reported to the admins. To stop it being sent, reject or edit it."
        )
        return go_to(request, "review", pk)
    typed = {name: request.POST.get(name, "") for name in ("text", "note")}
    return show(request, briefing, status=409, **typed)


@for_reviewers
@require_POST
def generate_again(request: Request, pk: int) -> HttpResponse:
    with _told_if_refused(request, "Not queued."):
        pk = queueing.generate_again(request.user, find_briefing(request, pk)).pk
    return go_to(request, "review", pk)


@for_managers
@require_POST
def send_again(request: Request, pk: int) -> HttpResponse:
    deliveries = find_briefing(request, pk).deliveries
    with _told_if_refused(request, "Not queued."):
        outbox.send_again(
            request.user, get_object_or_404(deliveries, pk=posted(request, "delivery"))
        )
        messages.success(request, "It is queued to be sent again.")
    return go_to(request, "review", pk)


def _note(request: Request, name: str) -> str:
    if len(text := request.POST.get(name, "")) > MAX_NOTE_CHARACTERS:
        raise BadInput(name, f"The limit is {MAX_NOTE_CHARACTERS:,} characters.")
    return text
