import hashlib
import secrets
from enum import StrEnum
from functools import cached_property

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q


class Role(StrEnum):
    """Each is a Django group of this name."""

    MANAGER = "Managers"
    EDITOR = "Editors"
    ADMIN = "Admins"


class Team(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class User(AbstractUser):
    teams = models.ManyToManyField(
        Team, blank=True, help_text="They see these teams' briefings, and those with no team."
    )

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @cached_property
    def roles(self) -> set[str]:
        if not self.is_active:
            return set()
        names = set(self.groups.filter(name__in=list(Role)).values_list("name", flat=True))
        return names | {Role.ADMIN} if self.is_superuser else names

    @property
    def is_admin(self) -> bool:
        return Role.ADMIN in self.roles

    @property
    def can_decide(self) -> bool:
        return self.is_admin or Role.MANAGER in self.roles

    @property
    def can_edit(self) -> bool:
        return self.is_admin or Role.EDITOR in self.roles

    @property
    def can_review(self) -> bool:
        return bool(self.roles)

    @cached_property
    def sees(self) -> Q:
        """A condition on anything that has a `team`."""
        if self.is_admin:
            return Q()
        if not self.can_review:
            return Q(pk=None)
        return Q(team=None) | Q(team__in=list(self.teams.values_list("pk", flat=True)))

    # Django's admin asks for permissions, and here the role is the only one.
    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_admin

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_admin


class Recipient(models.Model):
    key = models.CharField(
        max_length=200,
        unique=True,
        help_text="What the API calls them. For generation, their id in the CRM.",
    )
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True)
    active = models.BooleanField(default=True, help_text="They should get a briefing every day.")

    class Meta:
        ordering = ["name", "key"]

    def __str__(self) -> str:
        return self.name or self.key


class Token(models.Model):
    """Only a digest is kept. The secret is random, so a fast hash is enough."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save it, and return the secret, which cannot be shown again."""
        secret = f"rq_{secrets.token_urlsafe(32)}"
        self.digest = _digest(secret)
        self.save()
        return secret

    @classmethod
    def find(cls, secret: str) -> "Token | None":
        return cls.objects.filter(digest=_digest(secret), revoked=False).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
