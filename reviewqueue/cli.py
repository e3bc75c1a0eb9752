"""The entry point behind `manage.py` and the installed `reviewqueue` command."""

import os
import secrets
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from reviewqueue.environment import enter_demo


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewqueue.settings")
    if sys.argv[1:2] == ["demo"]:
        enter_demo()
    elif sys.argv[1:2] == ["checkbriefing"]:
        # It signs nothing, and must not leave a key file behind.
        os.environ["SECRET_KEY"] = secrets.token_urlsafe(50)
    try:
        settings.INSTALLED_APPS  # noqa: B018 - Django would hide a settings error until later.
    except ImproperlyConfigured as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    execute_from_command_line(sys.argv)
