from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.messages.views import SuccessMessageMixin
from django.urls import reverse_lazy

FORM_PAGE = "accounts/form.html"


class ResetForm(PasswordResetForm):
    def save(self, *args: Any, **kwargs: Any) -> None:
        """The link is built from SITE_URL, never from the request's Host header."""
        site = urlsplit(settings.SITE_URL)
        kwargs |= {"domain_override": site.netloc, "use_https": site.scheme == "https"}
        if settings.SENDS_EMAIL:
            super().save(*args, **kwargs)


class ChangePassword(SuccessMessageMixin[Any], views.PasswordChangeView):
    template_name = FORM_PAGE
    title = "Change your password"
    success_url = reverse_lazy("queue")
    success_message = "Your password is changed."


class ResetPassword(SuccessMessageMixin[Any], views.PasswordResetView):
    template_name = FORM_PAGE
    title = "Reset your password"
    form_class = ResetForm
    success_url = reverse_lazy("login")

    def get_success_message(self, cleaned_data: dict[str, str]) -> str:
        if not settings.SENDS_EMAIL:
            return "This installation sends no email. Ask an admin to set a new password for you."
        return "If an account has that address, a link to set a new password is on its way."


class SetNewPassword(SuccessMessageMixin[Any], views.PasswordResetConfirmView):
    template_name = FORM_PAGE
    title = "Set a new password"
    success_url = reverse_lazy("login")
    success_message = "Your password is set. Log in with it."
