import datetime
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

SCHEDULED = ~Q(generate_at=None, review_by=None, send_at=None)


@cache
def zone_names() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name or name == "UTC")


def validate_zone(name: str) -> None:
    if name not in zone_names():
        raise ValidationError("Choose a time zone such as America/Chicago.")


def monday_to_friday() -> list[int]:
    return [1, 2, 3, 4, 5]


class Team(models.Model):
    name = models.CharField(max_length=100, unique=True)
    # Null for a team that release 1.0 let in beside an older one of that name in another case.
    folded_name = models.TextField(null=True, editable=False)  # noqa: DJ001
    time_zone = models.CharField(max_length=64, blank=True, validators=[validate_zone])
    working_days = models.JSONField(
        blank=True,
        default=monday_to_friday,
        help_text="Monday is 1.",
    )
    generate_at = models.TimeField(
        null=True,
        blank=True,
        help_text="Leave it empty if your own generator posts the briefings. "
        "If it has already passed today, they are generated now.",
    )
    review_by = models.TimeField(
        null=True, blank=True, help_text="The managers are reminded of whatever still waits."
    )
    deputy_after = models.PositiveSmallIntegerField(
        "minutes until the deputy is asked",
        null=True,
        blank=True,
        default=30,
        validators=[MaxValueValidator(720)],
        help_text="Counted from the reminder. Leave it empty for never.",
    )
    send_at = models.TimeField(
        null=True,
        blank=True,
        help_text="Approved briefings are held until then. Leave it empty to send each as soon "
        "as its pause for undo ends.",
    )

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["folded_name"], name="one_team_a_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._has_new_name():
            self.folded_name = _folded(self.name)
        super().save(*args, **kwargs)

    @classmethod
    def named(cls, name: str) -> "list[Team]":
        """In any case or spacing, and one of exactly that name first."""
        alike = (team for team in cls.objects.all() if _folded(team.name) == _folded(name))
        return sorted(alike, key=lambda team: team.name != name)

    def clean(self) -> None:
        if self._has_new_name() and (others := [t for t in self.named(self.name) if t != self]):
            raise ValidationError({"name": f"There is already a team called {others[0]}."})
        if self.has_schedule and not self.working_days:
            raise ValidationError({"working_days": "Choose the days on which these times apply."})
        for name, time in {"review_by": self.review_by, "send_at": self.send_at}.items():
            if time and self.generate_at and time < self.generate_at:
                message = "This is before the time to generate. All three are of the same day."
                raise ValidationError({name: message})

    @property
    def has_schedule(self) -> bool:
        return any((self.generate_at, self.review_by, self.send_at))

    def works_on(self, day: datetime.date) -> bool:
        return not self.has_schedule or day.isoweekday() in self.working_days

    @property
    def expects_briefings(self) -> bool:
        """Whether today's should be here by now."""
        today = today_in(self)
        begins = self.moment(today, self.generate_at or datetime.time.min)
        return self.works_on(today) and timezone.now() >= begins

    def moment(self, day: datetime.date, time: datetime.time) -> datetime.datetime:
        """A time that the clocks repeat is its first, and one that they skip is that much later."""
        return datetime.datetime.combine(day, time, zone_of(self)).astimezone(datetime.UTC)

    def _has_new_name(self) -> bool:
        return not Team.objects.filter(pk=self.pk, name=self.name).exists()


def zone_of(team: Team | None) -> ZoneInfo:
    return ZoneInfo((team and team.time_zone) or settings.TIME_ZONE)


def today_in(team: Team | None) -> datetime.date:
    return timezone.localdate(timezone=zone_of(team))


class Todays:
    """The dates that it is now, each with a condition on anything that has a `team`."""

    def __init__(self, among: Iterable[Team] | None = None) -> None:
        """With `among`, the conditions hold for those teams and for what has none."""
        teams = defaultdict(list)
        for team in Team.objects.exclude(time_zone="") if among is None else among:
            teams[today_in(team)].append(team.pk)
        teams.pop(here := today_in(None), None)
        self.teams_on = {day: Q(team__in=pks) for day, pks in teams.items()}
        self.teams_on[here] = ~Q(team__in=[pk for pks in teams.values() for pk in pks])

    def dated(self, lookup: str = "exact") -> Q:
        """Compares a `date` with its team's today."""
        each = (teams & Q(**{f"date__{lookup}": day}) for day, teams in self.teams_on.items())
        return Q(*each, _connector=Q.OR)


def anywhere_today() -> tuple[datetime.date, datetime.date]:
    """No time zone's date is outside these."""
    today, day = timezone.now().date(), datetime.timedelta(days=1)
    return today - day, today + day


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
