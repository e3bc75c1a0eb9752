"""Which briefings the queue shows, and in which order a reviewer walks through them."""

import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.db.models import Case, Q, QuerySet, When
from django.http import QueryDict

from reviewqueue.accounts.models import Recipient, RecipientAbsence, Team, Todays, User, today_in
from reviewqueue.briefings.models import Briefing, Status
from reviewqueue.briefings.models.briefing import DECIDED, HELD, WAITING
from reviewqueue.briefings.models.decision import BY_THE_APP
from reviewqueue.listing import UNNAMED, DayField, capped_count

MAX_WALK = 1_000
NOT_REPLACED = Q(replacement=None)
"""One that has been generated again leaves the queue, even if someone then mends it."""
NEEDS_A_DECISION = Q(status__in=WAITING, revision__isnull=False) & NOT_REPLACED
TABS = {
    "ready": Q(status=Status.READY) & NOT_REPLACED,
    "blocked": Q(status__in=HELD) & NOT_REPLACED,
    "decided": Q(status__in=DECIDED),
}


class Tab(NamedTuple):
    name: str
    size: str


class Neighbours(NamedTuple):
    previous: int | None
    next: int | None
    position: int
    """From 1. 0 for a briefing that is not waiting."""
    total: int


class Selection(forms.Form):
    date = DayField(required=False, help_text="Empty for all dates.")
    team = forms.ModelChoiceField(Team.objects.none(), required=False, empty_label="All teams")
    model = forms.CharField(required=False, widget=forms.Select)
    q = forms.CharField(
        required=False,
        max_length=200,
        label="Search",
        widget=forms.SearchInput({"placeholder": "Recipient or text", "data-key": "/"}),
    )

    def __init__(
        self, user: User, query: QueryDict, default_date: datetime.date | None = None
    ) -> None:
        self.user, self.names_a_date, self.todays = user, "date" in query, Todays(user.seen_teams)
        self.today = today_of(user.seen_teams, query.get("team"))
        super().__init__({"date": default_date or self.today} | query.dict(), label_suffix="")
        team: Any = self.fields["team"]
        team.queryset = Team.objects.filter(pk__in=[each.pk for each in user.seen_teams])
        by_name = sorted(user.seen_teams, key=lambda each: each.name.casefold())
        team.widget.choices = [("", team.empty_label), *((each.pk, each) for each in by_name)]
        self.is_valid()

    @property
    def day(self) -> datetime.date | None:
        """None for all dates."""
        day: datetime.date | None = self.cleaned_data.get("date", self.today)
        return day

    @property
    def is_narrowed(self) -> bool:
        return any(map(self.cleaned_data.get, ("team", "model", "q")))

    @cached_property
    def on_any_day(self) -> QuerySet[Briefing]:
        briefings = Briefing.objects.visible_to(self.user)
        if team := self.cleaned_data.get("team"):
            briefings = briefings.filter(team=team)
        if model := self.cleaned_data.get("model"):
            briefings = briefings.filter(model__iexact="" if model == UNNAMED else model)
        if words := self.cleaned_data.get("q"):
            briefings = briefings.filter(
                Q(recipient__name__icontains=words)
                | Q(recipient__key__icontains=words)
                | Q(external_id=words)
                | Q(revision__content__icontains=words)
            )
        return briefings

    @cached_property
    def briefings(self) -> QuerySet[Briefing]:
        return self.on_any_day.filter(self._dated)

    @property
    def _dated(self) -> Q:
        """Today is each team's own, so one page can hold two dates."""
        if self.day == self.today:
            return self.todays.dated()
        return Q(date=self.day) if self.day else Q()

    def waiting(self, lookup: str) -> QuerySet[Briefing]:
        """Those whose date is before ("lt") or after ("gt") their team's today."""
        return self.on_any_day.filter(NEEDS_A_DECISION, self.todays.dated(lookup))

    def without_a_briefing(self) -> QuerySet[Recipient]:
        """Those who should have one by now."""
        lacking = Q()
        for day, teams in self.todays.teams_on.items():
            has_one = Q(pk__in=Briefing.objects.filter(~BY_THE_APP, date=day).values("recipient"))
            is_away = Q(pk__in=RecipientAbsence.on(day).values("recipient"))
            lacking |= teams & ~has_one & ~is_away
        resting = [team for team in self.user.seen_teams if not team.expects_briefings]
        return Recipient.objects.filter(self.user.sees, lacking, ~Q(team__in=resting), active=True)

    def offer_models(self) -> None:
        """Those of the day shown, or of the last 30."""
        lately = Q(date__gte=self.today - datetime.timedelta(days=30)) & self.todays.dated("lte")
        recent = Briefing.objects.visible_to(self.user).filter(self._dated or lately)
        models = {name or UNNAMED for name in recent.values_list("model", flat=True).distinct()}
        models |= {self.cleaned_data.get("model") or ""} - {""}
        self.fields["model"].widget.choices = [
            ("", "All models"),
            *((m, m) for m in sorted(models)),
        ]

    def tabs(self) -> list[Tab]:
        return [
            Tab(name, capped_count(self.briefings.filter(belongs)))
            for name, belongs in TABS.items()
        ]

    def in_tab(self, name: str) -> QuerySet[Briefing]:
        order = ("-date", "-pk") if name == "decided" else ("date", "pk")
        return self.briefings.filter(TABS[name]).order_by(*order)

    def neighbours(self, briefing: Briefing) -> Neighbours:
        """Among those that wait: the ready ones first, in the order of their arrival."""
        is_todays = briefing.date == today_in(briefing.team)
        its_day = self.todays.dated() if is_todays else Q(date=briefing.date)
        dated = self._dated if self.names_a_date else its_day
        waiting = self.on_any_day.filter(dated, NEEDS_A_DECISION)
        order = (Case(When(status=Status.READY, then=0), default=1), "date", "pk")
        walk = list(waiting.order_by(*order).values_list("pk", flat=True)[:MAX_WALK])
        if briefing.pk not in walk:
            return Neighbours(None, next(iter(walk), None), 0, len(walk))
        index = walk.index(briefing.pk)
        if len(walk) == 1:
            return Neighbours(None, None, 1, 1)
        return Neighbours(walk[index - 1], walk[(index + 1) % len(walk)], index + 1, len(walk))


def today_of(teams: list[Team], chosen: str | None = None) -> datetime.date:
    """The date to show for today, which the teams may not agree on."""
    days = {today_in(team) for team in [t for t in teams if str(t.pk) == chosen] or teams}
    return today_in(None) if today_in(None) in days or not days else min(days)
