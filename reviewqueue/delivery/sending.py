"""What every channel shares: one try at a message, and one deadline for a request."""

import logging
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import httpx2
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from grounding.records import retry_after
from reviewqueue.background import loans
from reviewqueue.background.tasks import Task
from reviewqueue.deadlines import within
from reviewqueue.delivery.models import Outgoing
from reviewqueue.tls import shared_context

MAX_ANSWER_BYTES = 256 * 1024
Message = TypeVar("Message", bound=Outgoing)
logger = logging.getLogger(__name__)


class NotDelivered(Exception):
    def __init__(self, message: str, is_passing: bool = False, retry_after: float = 0) -> None:
        super().__init__(message)
        self.is_passing, self.retry_after = is_passing, retry_after


def attempt(task: Task, row: QuerySet[Message], send: Callable[[Message], None]) -> None:
    """The body of `task`, which is queued again after a passing failure."""
    waiting = row.filter(state=Outgoing.State.WAITING)
    if not ((message := waiting.first()) and message.claim(task)):
        return
    try:
        if message.tries > message.MAX_TRIES:
            raise NotDelivered("Every worker that tried it was stopped part-way.")
        send(message)
    except NotDelivered as error:
        logger.warning("delivery %s try=%s error=%s", message.log_name, message.tries, error)
        if error.is_passing and message.tries < message.MAX_TRIES:
            message.back_off(task, str(error), error.retry_after)
        else:
            waiting.update(state=Outgoing.State.FAILED, last_error=str(error))
    else:
        waiting.update(state=Outgoing.State.SENT, sent_at=timezone.now(), last_error="")


class Answer(NamedTuple):
    status: int
    retry_after: float
    text: str

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    def __str__(self) -> str:
        hint = " Redirects are not followed." if 300 <= self.status < 400 else ""
        return f"answered {self.status}.{hint}"


def post(who: str, url: str, reads_answer: bool = True, **request: Any) -> Answer:
    """No error names the address, which is often the secret."""
    with httpx2.Client(
        timeout=settings.WEBHOOK_TIMEOUT, follow_redirects=False, verify=shared_context()
    ) as client:

        def exchange() -> Answer:
            with client.stream("POST", url, **request) as response:
                body = bytearray()
                for chunk in response.iter_bytes() if reads_answer else ():
                    body += chunk
                    if len(body) > MAX_ANSWER_BYTES:
                        break
            wait = retry_after(response.headers.get("Retry-After"))
            return Answer(response.status_code, wait, body.decode(errors="replace"))

        try:
            with loans.waiting():
                return within(settings.WEBHOOK_TIMEOUT, exchange)
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError, UnicodeError) as error:
            message = f"{who} could not be reached ({type(error).__name__})."
            raise NotDelivered(message, is_passing=True) from None
