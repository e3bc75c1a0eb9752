from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from reviewqueue.accounts.models import Token
from reviewqueue.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Make an API token, and print it. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what will use it, as the log should name it")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        token = Token(name=name.strip())
        try:
            token.clean_fields(exclude=["digest"])
        except ValidationError as error:
            raise CommandError(f"The name will not do. {error.messages[0]}") from error
        self.stdout.write(token.issue())
