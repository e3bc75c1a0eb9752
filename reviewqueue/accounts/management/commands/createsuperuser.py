from django.contrib.auth.management.commands import createsuperuser

from reviewqueue.commands import DatabaseCommand


class Command(DatabaseCommand, createsuperuser.Command):
    help = "Make the first admin."
