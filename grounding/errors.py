class ProfileError(ValueError):
    """The profile cannot be used. The message names the key and what was expected."""


class LimitExceeded(ValueError):
    """The input is past a stated limit. `field` is `content`, `prompt` or `sources`."""

    def __init__(self, message: str, field: str = "content") -> None:
        super().__init__(message)
        self.field = field


class RecordsUnavailable(Exception):
    """The records could not be read, so nothing can be said about a citation."""
