"""A piece of the model's input, whatever its format."""

import re
from dataclasses import dataclass, field

from grounding.markup.folding import EDGE, fold

MAX_DEPTH = 30
LONGEST_LABEL = 100
"""A label is read again with each of its values."""
PAIR = re.compile(
    r"""(?<![\w?&/-])([A-Za-z][\w:.-]{0,40}+)(?:=| = (?=["']))"""
    r"""("(?:[^"\\]|\\.)*+"|'[^']*+'|[^\s,;|]*+)"""
)
"""An attribute of a tag, or a field of a log line."""


@dataclass(eq=False, slots=True)
class Part:
    parent: "Part | None"
    fields: list[tuple[str, str]] = field(default_factory=list)
    """Each a label, which may be empty, and a text."""
    is_heading: bool = False
    is_object: bool = False
    """Its fields are one thing, such as a note and its date."""

    def add(self, label: str, text: str) -> None:
        text = text.replace("\n", " ")
        if not ((both := label + text).isascii() and both.isprintable()):
            label, text = fold(label).replace(EDGE, ""), fold(text).replace(EDGE, "")
        if text := text.strip():
            self.fields.append((label, text))
