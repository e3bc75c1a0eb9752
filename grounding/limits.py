"""The size limits on a check's input and report, and the cleaning that all text gets first."""

import re
from collections.abc import Sequence

from grounding.errors import LimitExceeded

MAX_CONTENT_BYTES = 64 * 1024
MAX_LINES = 2_000
MAX_LINE_CHARACTERS = 8_000
MAX_PARAGRAPH_CHARACTERS = 20_000
MAX_TABLE_COLUMNS = 32
MAX_TABLE_CELLS = 10_000
MAX_INPUT_BYTES = 2 * 1024 * 1024
MAX_FINDINGS = 500
"""That a report lists. It counts the rest."""

SURROGATE = re.compile("[\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Drop NUL and a byte-order mark, replace lone surrogates and normalise line ends."""
    text = text.replace("\0", "").removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        text.encode()  # Far quicker than a search for the surrogates that it refuses.
    except UnicodeEncodeError:
        return SURROGATE.sub("\ufffd", text)
    return text


def enforce_content_limits(content: str) -> None:
    if (size := _size(content)) > MAX_CONTENT_BYTES:
        raise LimitExceeded(
            f"The briefing is {size:,} bytes, and the limit is 64 KB ({MAX_CONTENT_BYTES:,} bytes)."
        )
    lines = content.removesuffix("\n").split("\n")
    if len(lines) > MAX_LINES:
        raise LimitExceeded(
            f"The briefing has {len(lines):,} lines, and the limit is {MAX_LINES:,} lines."
        )
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise LimitExceeded(
                f"Line {number} has {len(line):,} characters, "
                f"and the limit is {MAX_LINE_CHARACTERS:,} characters a line."
            )


def enforce_input_limit(prompt: str | None, sources: Sequence[str] | None) -> None:
    prompt_size = _size(prompt or "")
    if (size := prompt_size + sum(map(_size, sources or ()))) > MAX_INPUT_BYTES:
        raise LimitExceeded(
            f"The prompt and sources are {size:,} bytes together, "
            f"and the limit is 2 MB ({MAX_INPUT_BYTES:,} bytes).",
            field="prompt" if prompt_size > MAX_INPUT_BYTES else "sources",
        )


def _size(text: str) -> int:
    return len(text.encode(errors="surrogatepass"))
