"""Finds the briefing that a request is about, and carries the queue's filters from page to page."""

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from reviewqueue.accounts.access import Request
from reviewqueue.briefings.actions.errors import BadInput
from reviewqueue.briefings.models import Briefing, Check
from reviewqueue.listing import PAGE_SIZE
from reviewqueue.review.selection import Selection

MAX_NOTE_CHARACTERS = 2_000


def find_briefing(request: Request, pk: int, *also: str) -> Briefing:
    related = ("recipient", "team", "revision", "latest_check", "decision", *also)
    return get_object_or_404(
        Briefing.objects.visible_to(request.user).select_related(*related), pk=pk
    )


def find_check(briefing: Briefing, pk: int | None) -> Check:
    if pk is None:
        raise Http404("The form names no check. Reload the briefing and try again.")
    checks = Check.objects.select_related("revision").filter(revision__briefing=briefing)
    return get_object_or_404(checks, pk=pk)


def as_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 19 else None


def posted(request: Request, name: str) -> int | None:
    return as_number(request.POST.get(name))


def posted_selection(request: Request, name: str) -> list[int]:
    """No more than one page of the queue can select."""
    return list(filter(None, map(as_number, request.POST.getlist(name))))[:PAGE_SIZE]


def filters(request: Request) -> QueryDict:
    kept = QueryDict(mutable=True)
    kept.update({name: request.GET[name] for name in Selection.base_fields if name in request.GET})
    return kept


def go_to(request: Request, page: str, pk: int | None = None) -> HttpResponse:
    if pk and not Briefing.objects.visible_to(request.user).filter(pk=pk).exists():
        messages.info(request, "The briefing has followed its recipient to another team.")
        page, pk = "queue", None
    return redirect(reverse(page, args=[pk] if pk else [], query=filters(request)))


def posted_note(request: Request, name: str) -> str:
    if len(text := request.POST.get(name, "")) > MAX_NOTE_CHARACTERS:
        raise BadInput(name, f"The limit is {MAX_NOTE_CHARACTERS:,} characters.")
    return text
