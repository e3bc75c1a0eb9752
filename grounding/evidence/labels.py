"""What the model's input calls a figure: its field's name, or its column's and row's headings."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from grounding.lazy import cached_property
from grounding.limits import MAX_LINE_CHARACTERS

DELIMITERS = "|\t;,"
QUOTED = re.compile(r'"[^"\n]*+"')
BARE_NUMBER = re.compile(r" *+-?[0-9][0-9.,]*+ *+")
LAST_CLAUSE = re.compile(r"(?:[^.;,|\t\n{}<]|[.,](?=[0-9]))*+")
LIST_ITEMS = " \n\"',.-0123456789"


class Label(NamedTuple):
    text: str
    is_field: bool
    """It names the figure, where prose only comes before it."""


class Labels:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._headers: dict[tuple[int, str], list[str]] = {}

    def line_at(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def of(self, position: int) -> Iterator[Label]:
        """Of the figure that starts here, the most telling first."""
        if (before := self._before(position)).text:
            yield before
        yield from (label for label in self.headings(position) if label.text)

    def headings(self, position: int) -> list[Label]:
        """Its column's and its row's, if it stands in a table."""
        index = self.line_at(position)
        line = self.lines[index]
        for delimiter in DELIMITERS if len(line) <= MAX_LINE_CHARACTERS else "":
            if delimiter in line and (header := self._header(index, delimiter)):
                column = _unquoted(line).count(delimiter, 0, position - self._starts[index])
                row = line.lstrip("| ").partition(delimiter)[0]
                is_named = column > line.lstrip().startswith("|") and not re.search("[0-9]", row)
                return [Label(header[column], True), Label(row if is_named else "", True)]
        return []

    def _before(self, position: int) -> Label:
        before = self.text[max(position - 80, 0) : position]
        if (opening := before.rstrip(LIST_ITEMS)).endswith("["):
            before = opening[:-1]
        before = before.rstrip(" \"'*")
        is_field = before.endswith((":", "=", ">"))
        clause = LAST_CLAUSE.match(before[::-1])
        return Label(clause[0][::-1].rstrip(":=>\"'* ") if clause else "", is_field)

    def _header(self, index: int, delimiter: str) -> list[str]:
        """The cells of the first of the lines above that have as many."""
        count, first = self._count(index, delimiter), index
        while (first, delimiter) not in self._headers:
            if not (first and count and self._count(first - 1, delimiter) == count):
                cells = _unquoted(self.lines[first]).split(delimiter)
                is_header = count and not any(
                    BARE_NUMBER.fullmatch(cell) or len(cell.strip()) > 40 or '":' in cell
                    for cell in cells
                )
                self._headers[first, delimiter] = cells if is_header else []
            else:
                first -= 1
        header = self._headers[first, delimiter]
        self._headers.update({(line, delimiter): header for line in range(first, index + 1)})
        # A header has no figures of its own, and a line alone is no table.
        return header if index and self._count(index - 1, delimiter) == count else []

    def _count(self, index: int, delimiter: str) -> int:
        line = self.lines[index]
        return _unquoted(line).count(delimiter) if len(line) <= MAX_LINE_CHARACTERS else 0

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))


def _unquoted(line: str) -> str:
    """With no delimiter inside quotation marks, and the same length."""
    if '"' not in line:
        return line
    return QUOTED.sub(lambda quoted: quoted[0].replace(",", " ").replace(";", " "), line)
