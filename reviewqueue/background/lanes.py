"""Each kind of work has a lane, with threads and connections that no other lane can use up."""

from enum import StrEnum
from typing import NamedTuple

from django.conf import settings

CALLS_A_CONNECTION = 8


class Lane(StrEnum):
    RELEASE = "release"
    MAIL = "mail"
    WEBHOOK = "webhook"
    CHAT = "chat"
    MODEL = "model"
    GENERAL = "general"
    SWEEP = "sweep"

    @property
    def width(self) -> int:
        """How many tasks a worker runs at once, for each destination."""
        special = {Lane.MODEL: settings.LLM_CONCURRENCY, Lane.SWEEP: 1}
        return int(special.get(self, settings.WORKER_PROCESSES))

    @property
    def connections(self) -> int:
        """A task gives its own back while it waits for the model, a webhook or a chat."""
        if self is Lane.MODEL:
            return int(max(settings.WORKER_PROCESSES, self.width // CALLS_A_CONNECTION))
        return self.width


PROCESSES = (
    (Lane.RELEASE, Lane.MAIL, Lane.WEBHOOK, Lane.CHAT),
    (Lane.MODEL, Lane.GENERAL, Lane.SWEEP),
)
"""The lanes that run checks are kept apart, because a process's threads share one core."""


class Place(NamedTuple):
    lane: Lane
    destination: str = ""
