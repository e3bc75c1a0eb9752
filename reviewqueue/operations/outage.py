"""A plain 503 in place of the error page, when the app's own database is the cause."""

import sys
from typing import Any

from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin


def note_error(request: HttpRequest | None = None, **signal: Any) -> None:
    """A signal, because a middleware hears of a view's errors and not of the session's."""
    if request and isinstance(sys.exception(), OperationalError | InterfaceError):
        vars(request)["met_outage"] = True


class OutagePage(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 500 and vars(request).get("met_outage"):
            # Without the request, whose user and messages are in the database.
            page = render_to_string("503.html", {"was_form": request.method == "POST"})
            response = HttpResponse(page, status=503, headers={"Retry-After": "30"})
            add_never_cache_headers(response)
        return response


class Sessions(SessionMiddleware):
    """Django takes any failure to save a session for a logout in another tab, and answers 400."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        try:
            return super().process_response(request, response)
        except SessionInterrupted as error:
            cause = error.__context__ and error.__context__.__context__
            if isinstance(cause, OperationalError):
                raise cause from None
            raise
