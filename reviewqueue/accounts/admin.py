"""Briefings are left out of the admin on purpose: only their actions may change them."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db import models
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest
from django_q import admin as queue_admin

from reviewqueue.accounts.models import Recipient, Team, Token, User

# The roles are fixed, and a schedule added by hand could call any Python function.
admin.site.unregister(
    [Group, queue_admin.Schedule, queue_admin.Success, queue_admin.Failure, queue_admin.OrmQ]
)
admin.site.register(Team)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    list_display = ["username", "first_name", "last_name", "email", "role_names", "is_active"]
    list_filter = ["groups", "teams", "is_active"]
    filter_horizontal = []
    formfield_overrides = {models.ManyToManyField: {"widget": CheckboxSelectMultiple}}
    person = ("first_name", "last_name", "email", "groups", "teams")
    fieldsets = [(None, {"fields": ("username", "password", *person, "is_active", "is_superuser")})]
    add_fieldsets = [(None, {"fields": ("username", "password1", "password2", *person)})]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.related_model is Group:
            kwargs["label"] = "Roles"
            kwargs["help_text"] = "Managers decide, editors revise, and admins do both."
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    @admin.display(description="Roles")
    def role_names(self, user: User) -> str:
        return ", ".join(sorted(user.roles))


@admin.register(Recipient)
class RecipientAdmin(admin.ModelAdmin[Recipient]):
    list_display = ["key", "name", "email", "team", "active"]
    list_filter = ["active", "team"]
    search_fields = ["key", "name", "email"]


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    list_display = ["name", "created_at", "revoked"]

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            messages.warning(request, f"Copy this token now. It is not shown again: {obj.issue()}")
