import logging
import re

RESET_LINK = re.compile(r"(/password/reset/)[^/\s]+/[^/\s]+")


class HideResetLinks(logging.Filter):
    """Django logs the path of a failed request, and a reset link's path is a secret."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = RESET_LINK.sub(r"\1…", record.getMessage()), ()
        return True
