"""Reps' marks, on the reviewers' pages."""

from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone

from reviewqueue.accounts.models import User
from reviewqueue.briefings.models import Briefing, Feedback

LATELY, MAX_NAMED = timedelta(days=3), 5
register = template.Library()


@register.inclusion_tag("reps/marks.html")
def rep_marks(briefing: Briefing) -> dict[str, Any]:
    marks = (each for each in briefing.feedback.all() if each.is_from_rep)
    return {"marks": sorted(marks, key=lambda mark: mark.pk)}


@register.inclusion_tag("reps/recent_marks.html")
def recent_rep_marks(user: User) -> dict[str, Any]:
    marks = Feedback.objects.filter(is_from_rep=True, created_at__gt=timezone.now() - LATELY)
    marked = Briefing.objects.visible_to(user).filter(pk__in=marks.values("briefing"))
    briefings = list(marked.select_related("recipient").order_by("-date", "-pk")[: MAX_NAMED + 1])
    return {"briefings": briefings[:MAX_NAMED], "has_more": len(briefings) > MAX_NAMED}
