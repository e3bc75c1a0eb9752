"""django-allauth's pages for an authenticator app and recovery codes, in this app's frame."""

from typing import Any

from allauth.account import views as account_views
from allauth.mfa.base import views as base_views
from allauth.mfa.recovery_codes import views as recovery_views
from allauth.mfa.totp import forms as totp_forms, views as totp_views
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils import timezone

from reviewqueue.accounts.access import Request
from reviewqueue.accounts.models import User

OFFERED_SECRET = "offered_secret"


class EnterCode(base_views.AuthenticateView):
    template_name = "signon/enter_code.html"

    def dispatch(self, request: HttpRequest) -> Any:
        if request.method == "POST" and "code" not in request.POST:
            return redirect("mfa_authenticate")  # It would be taken for a security key's answer.
        return super().dispatch(request)


class ConfirmPassword(account_views.ReauthenticateView):
    template_name = "signon/confirm_password.html"


class Overview(base_views.IndexView):
    template_name = "signon/second_factor.html"


class _InItsState:
    """Back, a second click or a second tab can ask for a step that is already done."""

    needs_factor = True

    def dispatch(self, request: Request) -> Any:
        with transaction.atomic():
            User.objects.select_for_update(no_key=True).get(pk=request.user.pk)
            if is_mfa_enabled(request.user) != self.needs_factor:
                return redirect("mfa_index")
            return super().dispatch(request)  # type: ignore[misc]

    def get_context_data(self, **kwargs: Any) -> Any:
        is_required = settings.PASSWORD_LOGIN == "second-factor"
        return super().get_context_data(is_required=is_required, **kwargs)  # type: ignore[misc]


class TurnOn(_InItsState, totp_views.ActivateTOTPView):
    template_name = "signon/turn_on.html"
    needs_factor = False

    def get_form(self) -> totp_forms.ActivateTOTPForm:
        form = super().get_form()
        # A phone may reload the page on the way back from its app, which has the first secret.
        form.secret = self.request.session.setdefault(OFFERED_SECRET, form.secret)
        return form

    def form_valid(self, form: totp_forms.ActivateTOTPForm) -> Any:
        del self.request.session[OFFERED_SECRET]
        _end_other_sessions(self.request)
        return super().form_valid(form)


class TurnOff(_InItsState, totp_views.DeactivateTOTPView):
    template_name = "signon/turn_off.html"


class RecoveryCodes(_InItsState, recovery_views.ViewRecoveryCodesView):
    template_name = "signon/recovery_codes.html"


class NewRecoveryCodes(_InItsState, recovery_views.GenerateRecoveryCodesView):
    template_name = "signon/new_recovery_codes.html"


def _end_other_sessions(request: Request) -> None:
    """They gave no code."""
    others = Session.objects.filter(expire_date__gt=timezone.now()).exclude(
        pk=request.session.session_key
    )
    user = str(request.user.pk)
    theirs = [each.pk for each in others if each.get_decoded().get(SESSION_KEY) == user]
    Session.objects.filter(pk__in=theirs).delete()
