"""How django-allauth completes a login here."""

import time
from datetime import timedelta
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest

from reviewqueue.accounts.models import User

# Keys of the session.
SIGNED_ON, PASSWORD_TYPED_AT = "signed_on", "password_typed_at"
JUST_TYPED_SECONDS = 300
NOTICES = {
    "mfa/messages/totp_activated.txt": "Your second factor is on.",
    "mfa/messages/totp_deactivated.txt": "Your second factor is off.",
}


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "incorrect_password": "That is not your password.",
        "too_many_login_attempts": "Too many wrong tries. Wait 15 minutes.",
    }

    def get_login_stages(self) -> list[str]:
        return ["reviewqueue.signon.stages.AskForCode"]

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> Any:
        if settings.OIDC and is_sign_on(details["signal_kwargs"]):
            request.session[SIGNED_ON] = True
            # Only a new sign-on shows that someone has left the company or a group.
            request.session.set_expiry(timedelta(seconds=settings.OIDC.session_seconds))
        return super().post_login(request, user, **details)

    def is_reauthentication_required(self, **details: Any) -> bool:
        typed_at: float = self.request.session.get(PASSWORD_TYPED_AT, 0)
        return time.time() - typed_at > JUST_TYPED_SECONDS

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **rest: Any
    ) -> None:
        if notice := NOTICES.get(message_template):
            messages.success(request, notice)


class FactorAdapter(DefaultMFAAdapter):
    """Every login loads it, so it is kept from the views, which bring 12 MB of cryptography."""

    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "That code is wrong, or has been used. Try the next one.",
        "rate_limited": "Too many wrong tries. Wait 15 minutes.",
    }


def is_sign_on(signal_kwargs: dict[str, Any] | None) -> bool:
    return "sociallogin" in (signal_kwargs or {})
