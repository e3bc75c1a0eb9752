"""Django's admin, open to the Admins role and entered through the app's own login."""

from typing import Any

from django.contrib import admin
from django.contrib.admin import apps
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse


class AdminSite(admin.AdminSite):
    site_header = site_title = "Review queue setup"
    index_title = "People, tokens and webhooks"

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and request.user.is_admin

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("This is for admins. An admin can change your role.")
        return redirect(reverse("login", query={"next": reverse("admin:index")}))


class AdminConfig(apps.AdminConfig):
    default_site = "reviewqueue.accounts.site.AdminSite"
