from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from reviewqueue.briefings.actions.prune import prunable, prune
from reviewqueue.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Delete the prompts and sources of old released or rejected briefings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--days", type=int, required=True, help="keep those this recent")
        parser.add_argument("--dry-run", action="store_true", help="count them, and delete nothing")

    def handle(self, *args: Any, days: int, dry_run: bool, **options: Any) -> None:
        if not 0 <= days <= 36_500:
            raise CommandError("--days must be between 0 and 36500.")
        before = timezone.localdate() - timedelta(days=days)
        count = prunable(before).count() if dry_run else prune(before)
        verb = "Would prune" if dry_run else "Pruned"
        self.stdout.write(f"{verb} {count} briefing{'s' * (count != 1)} dated before {before}.")
