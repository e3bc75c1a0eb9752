"""Takes the fence off an answer that a model wrapped in one."""

import re

from grounding.markup.blocks import FENCE, HEADING, ITEM
from grounding.markup.tables import alignments

MARKDOWN = ("markdown", "md", "gfm")
PLAIN = ("", "text", "plaintext", "txt")
INLINE_MARKUP = re.compile(r"\]\(|\*\*\w")


def unwrap_fence(lines: list[str]) -> tuple[list[str], int]:
    """Blank out a fence round the whole answer. Also gives the answer's last line."""
    end = next((number for number in range(len(lines), 0, -1) if lines[number - 1].strip()), 0)
    fences = [
        (index, fence)
        for index, line in enumerate(lines)
        if ("`" in line or "~" in line) and (fence := FENCE.match(line.lstrip()))
    ]
    if not fences or (language := fences[0][1][3].strip().lower()) not in MARKDOWN + PLAIN:
        return lines, end
    first, opening = fences[0]
    others = [
        (index, fence[3].strip())
        for index, fence in fences[1:]
        if FENCE.match(lines[index]) and fence[2].startswith(opening[2])
    ]
    last, info = others[-1] if others else (end, "")
    # Inner blocks come in pairs. A bare first fence after a bare opening closes a code block.
    is_closed = len(others) % 2 == 1 and not info
    if language in MARKDOWN:
        is_wrapper = is_closed or not others
    else:
        is_wrapper = is_closed and (len(others) == 1 or bool(others[0][1]))
    beside = [line for line in (*lines[:first], *lines[last + 1 :]) if line.strip()]
    if beside and is_wrapper:
        is_wrapper = _is_the_answer(lines[first + 1 : last], beside, language)
    if not is_wrapper:
        return lines, end
    return ["" if index in (first, last) else line for index, line in enumerate(lines)], last


def _is_the_answer(fenced: list[str], beside: list[str], language: str) -> bool:
    """Beside it stand only remarks, such as "Here is the briefing"."""
    if any(map(_has_structure, beside)):
        return False
    return language in MARKDOWN or any(_has_structure(x) or INLINE_MARKUP.search(x) for x in fenced)


def _has_structure(line: str) -> bool:
    return bool(HEADING.match(line) or ITEM.match(line) or alignments(line))
