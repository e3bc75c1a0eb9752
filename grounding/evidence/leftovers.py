"""Finds what a model leaves behind that was never meant for the reader, and how far it reaches."""

import json
import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass

from grounding.evidence.tokens import Family, Role, Token, find_tokens
from grounding.lazy import cached_property
from grounding.markup.document import Document, Span

BEFORE_ARGUMENTS = re.compile(r"\s*(?:[\w.-]+(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?\s*)?(?=[\[{])")
PYTHON_CALL = re.compile(r" *\[?[\w.]+\([^\n]*\)\]?(?=\n)")


@dataclass(eq=False)
class Leftover:
    """A token, or tokens with the reasoning or the tool call that they mark."""

    tokens: list[Token]
    span: Span
    is_exact: bool = True
    """False when a tag is missing, so that one of its ends is a guess."""

    @property
    def family(self) -> Family:
        return self.tokens[0].family

    @property
    def holds_text(self) -> bool:
        return self.span != self.tokens[0].span


def find_leftovers(document: Document) -> list[Leftover]:
    """In reading order. None overlaps another."""
    return _Finder(document).find()


class _Finder:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.tokens = find_tokens(document.text)
        self.found: list[Leftover] = []

    def find(self) -> list[Leftover]:
        for token, closer in zip(self.tokens, self._closers(), strict=True):
            if self.found and token.span.start < self.found[-1].span.end:
                if token.role is not Role.BEGINS_CALL:
                    self.found[-1].tokens.append(token)
            elif closer:
                self.found.append(Leftover([token], Span(token.span.start, closer.span.end)))
            elif token.role in (Role.OPENS, Role.BEGINS_CALL):
                self.found.append(self._unclosed(token))
            elif token.role is Role.CLOSES:
                self._add_unopened(token)
            else:
                self.found.append(Leftover([token], token.span))
        return self.found

    def _closers(self) -> list[Token | None]:
        """For each token that opens, the next that closes it, unless it opens again before."""
        closers: list[Token | None] = []
        following: dict[str, Token] = {}
        for token in reversed(self.tokens):
            closer = None
            if token.role is Role.OPENS:
                closer = following.pop(token.name, None)
            elif token.role in (Role.CLOSES, Role.ENDS_TURN):
                following[token.name] = token
            closers.append(closer)
        return closers[::-1]

    def _unclosed(self, token: Token) -> Leftover:
        start, end = token.span
        block = self.document.block_at(start)
        if token.family is Family.TOOL:
            if block.tag == "pre" and start == block.span.start:
                return Leftover([token], block.span)
            if call_end := self._end_of_call(start if token.role is Role.BEGINS_CALL else end):
                return Leftover([token], Span(start, call_end))
        # An answer most often begins with a heading.
        stop = self._stops[bisect_right(self._stops, start)]
        last = end + len(self.text[end:stop].rstrip())
        return Leftover([token], Span(start, last), is_exact=last == end)

    def _end_of_call(self, position: int) -> int | None:
        if lead := BEFORE_ARGUMENTS.match(self.text, position):
            with suppress(ValueError, RecursionError):
                return json.JSONDecoder(strict=False).raw_decode(self.text, lead.end())[1]
        call = PYTHON_CALL.match(self.text, position)
        return call.end() if call else None

    def _add_unopened(self, token: Token) -> None:
        """Many templates open the reasoning themselves, so that only its closing tag is written."""
        start = 0
        if token.family is not Family.REASONING:
            start = self.text.rfind("\n", 0, token.span.start) + 1
        inside: list[Token] = []
        while self.found and self.found[-1].span.end > start:
            if self.found[-1].holds_text and self.found[-1].family is token.family:
                start = self.found[-1].span.end
            else:
                earlier = self.found.pop()
                start, inside = min(start, earlier.span.start), inside + earlier.tokens
        start = token.span.start - len(self.text[start : token.span.start].lstrip())
        span = Span(start, token.span.end)
        self.found.append(Leftover([token, *inside], span, is_exact=span == token.span))

    @cached_property
    def _stops(self) -> list[int]:
        headings = [block.span.start for block in self.document.blocks if block.tag[0] == "h"]
        return [*headings, len(self.text)]
