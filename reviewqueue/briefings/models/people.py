"""What people did. Each row keeps the name, so it outlives the account."""

import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewqueue.accounts.models import User
from reviewqueue.briefings.models.base import AppendOnly
from reviewqueue.briefings.models.briefing import Briefing, Revision, Status
from reviewqueue.briefings.models.checks import Check


class Decision(models.Model):
    uid = models.UUIDField(default=uuid.uuid4, help_text="Message ids derive from it.")
    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="decisions")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    based_on = models.ForeignKey(Check, models.CASCADE, null=True, related_name="+")
    outcome = models.CharField(max_length=20, choices=Status)
    reason = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, db_index=False)
    decided_by_name = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    cancelled_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["decided_by", "created_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["briefing"], condition=Q(cancelled_at=None), name="one_standing_decision"
            ),
            models.CheckConstraint(
                condition=Q(outcome=Status.APPROVED, based_on__isnull=False)
                | (Q(outcome=Status.REJECTED) & ~Q(reason="")),
                name="approved_on_a_check_or_rejected_for_a_reason",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_outcome_display()} by {self.decided_by_name}"

    @property
    def release_at(self) -> datetime:
        return self.created_at + timedelta(seconds=settings.UNDO_SECONDS)


class LogEntry(AppendOnly):
    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="log")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    actor_name = models.TextField()
    action = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.actor_name} {self.action}"


class Feedback(AppendOnly):
    """A reviewer's word that the check was wrong. It never changes a status."""

    class Type(models.TextChoices):
        FALSE_ALARM = "false_alarm"
        MISS = "miss"

    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="feedback")
    about = models.ForeignKey(Check, models.CASCADE, related_name="+")
    date = models.DateField(db_index=True, help_text="The briefing's.")
    type = models.CharField(max_length=20, choices=Type)
    kind = models.CharField(max_length=50, blank=True, help_text="A false alarm's.")
    text = models.TextField()
    note = models.TextField(blank=True)
    reporter_name = models.TextField()

    def __str__(self) -> str:
        return self.text
