"""Finds the rows of CSV and its kin among other lines."""

import csv
import re
from collections.abc import Iterator

MARKS = ",\t;|"
MAX_CELL_LINES = 100
LONGEST_ROW = 20_000
_SUM = re.compile("[$€£ ][0-9]{1,3}(?:,[0-9]{3})+")
_OPEN_CELL = re.compile(rf'(?:^|[{MARKS}] ?)"(?:[^"]|"")*+$')
_CELL_END = re.compile(rf'(?:[^"]|"")*+"(?:[{MARKS}](?! [^"])|$)')
_QUOTED = re.compile(r'"[^"]*+"')
_COLUMN_NAME = re.compile(r"[A-Za-z][\w #()/.$€£-]{0,30}")


def with_whole_cells(lines: list[str]) -> Iterator[str]:
    """A quoted cell of a CSV row may hold line breaks."""
    place = 0
    while place < len(lines):
        line, place = lines[place], place + 1
        last = line
        while line.count('"') % 2 and _OPEN_CELL.search(last) and len(line) < LONGEST_ROW:
            ahead = enumerate(lines[place : place + MAX_CELL_LINES], place + 1)
            end, last = next(
                ((n, each) for n, each in ahead if '"' in each.replace('""', "")), (0, "")
            )
            if not _CELL_END.match(last):
                break
            line, place = " ".join([line, *lines[place:end]]), end
        yield line


class Delimited:
    """The rows of one paragraph, in which a second header begins another table."""

    def __init__(self) -> None:
        self.mark, self.width = "", 0

    def read(self, line: str, following: str) -> tuple[list[str], bool]:
        """The line's cells, if it is a row, and whether they are a header."""
        if self.mark and line.count(self.mark) >= self.width - 1:
            cells = _split(line, self.mark)
            if len(cells) == self.width or not _is_a_header(cells, following, self.mark):
                return cells, False
        for mark in MARKS:
            if mark in line and mark in following and _is_tight(line, mark):
                cells = _split(line, mark)
                is_header = _is_a_header(cells, following, mark)
                if is_header or _is_a_first_row(line, cells, following, mark):
                    self.mark, self.width = mark, len(cells)
                    return cells, is_header
        return [], False


def _is_tight(line: str, mark: str) -> bool:
    """Prose has a blank after each comma."""
    return f"{mark} " not in _QUOTED.sub("", line.replace(f'"{mark} "', '""'))


def _is_a_header(cells: list[str], following: str, mark: str) -> bool:
    if len(cells) < 2 or re.search("[0-9]{2}", "".join(cells)):
        return False
    return all(map(_COLUMN_NAME.fullmatch, cells)) and len(_split(following, mark)) >= len(cells)


def _is_a_first_row(line: str, cells: list[str], following: str, mark: str) -> bool:
    if len(cells) < 3 or _SUM.sub("", line).count(mark) < 2:
        return False
    return ". " not in line or len(_split(following, mark)) == len(cells)


def _split(line: str, mark: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])
    except csv.Error:
        return []
