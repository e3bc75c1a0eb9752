"""The source form of a table's rows, shared by briefings and prompts."""

import re
from collections.abc import Iterable

_PIPE = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"[\\`*_~\[\]<|]|&(?=#?\w+;)")
_DELIMITER = re.compile(r":?-+:?")


def split_cells(line: str) -> list[str]:
    """As on GitHub, every unescaped pipe splits, even inside code."""
    has_escapes = "\\" in line
    cells = _PIPE.split(line.strip()) if has_escapes else line.strip().split("|")
    if len(cells) > 1 and not cells[0]:
        del cells[0]
    if len(cells) > 1 and not cells[-1]:
        del cells[-1]
    if has_escapes:
        cells = [cell.replace("\\|", "|") for cell in cells]
    return list(map(str.strip, cells))


def join_cells(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def escape(text: str) -> str:
    """Text that stays text, on one line, in a cell or a link."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def alignments(line: str) -> list[str] | None:
    """Each column's alignment, if this is the line that stands under a table's header."""
    if "-" not in line or line.strip(" |:-"):
        return None
    cells = split_cells(line)
    if not all(map(_DELIMITER.fullmatch, cells)):
        return None
    names = {(True, True): "center", (True, False): "left", (False, True): "right"}
    return [names.get((cell[0] == ":", cell[-1] == ":"), "") for cell in cells]
