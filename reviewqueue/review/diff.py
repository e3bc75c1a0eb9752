"""The lines that differ between two texts, with the words that differ within them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

CONTEXT_LINES = 2


class DiffLine(NamedTuple):
    change: str
    """`same`, `removed`, `added`, or `gap` where unchanged lines are left out."""
    number: int
    pieces: list[tuple[str, bool]]
    """Text, and whether it is what changed."""


def diff(before: str, after: str) -> list[DiffLine]:
    old, new = before.split("\n"), after.split("\n")
    lines = list(_lines(old, new))
    changed = [index for index, line in enumerate(lines) if line.change != "same"]
    near = {i + step for i in changed for step in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    return [
        line if index in near else DiffLine("gap", 0, [])
        for index, line in enumerate(lines)
        if index in near or index - 1 in near
    ]


def _lines(old: list[str], new: list[str]) -> Iterator[DiffLine]:
    old_at = new_at = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        removed, added = old[old_at : block.a], new[new_at : block.b]
        is_paired = len(removed) == len(added)
        for index, line in enumerate(removed):
            yield DiffLine(
                "removed", old_at + index + 1, _pieces(line, added[index] if is_paired else line)
            )
        for index, line in enumerate(added):
            yield DiffLine(
                "added", new_at + index + 1, _pieces(line, removed[index] if is_paired else line)
            )
        old_at, new_at = block.a + block.size, block.b + block.size
        for index in range(block.b, new_at):
            yield DiffLine("same", index + 1, [(new[index], False)])


def _pieces(line: str, counterpart: str) -> list[tuple[str, bool]]:
    words, others = re.findall(r"\w+|\W", line), re.findall(r"\w+|\W", counterpart)
    return [
        ("".join(words[step.src_start : step.src_end]), step.tag != "equal")
        for step in Indel.opcodes(words, others)
        if step.src_end > step.src_start
    ]
