"""Finds in the source what the rules found in the rendered document."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from grounding.annotations import Edit
from grounding.citations import Citation
from grounding.markup.document import Document, Lines, Link
from grounding.markup.extension import CODE, LINK, decode_source
from grounding.markup.fold import fold

INLINE = re.compile(rf"\\.|{CODE}|{LINK}", re.DOTALL)


class Source:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.source
        self.lines = self.text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def start_of(self, line: int) -> int:
        return min(self._starts[line - 1], len(self.text))

    def end_of(self, line: int) -> int:
        return self._starts[line] - 1

    def replace_lines(self, lines: Lines, text: str) -> Edit:
        return Edit(self.start_of(lines.first), self.end_of(lines.last), text)

    def delete_lines(self, lines: Lines) -> Edit:
        return Edit(self.start_of(lines.first), self.start_of(lines.last + 1), "")

    def insert_after(self, line: int, text: str) -> Edit:
        if line == 0:
            return Edit(0, 0, f"{text}\n")
        return Edit(self.end_of(line), self.end_of(line), f"\n{text}")

    def replace_words(self, words: str, text: str, position: int) -> list[Edit]:
        """Wherever these words stand on the line that holds this position of the document."""
        line = self.document.line_at(position)
        pattern = re.compile(rf"(?<![A-Za-z0-9]){_spellings(words)}(?![A-Za-z0-9])")
        found = pattern.finditer(self.text, self.start_of(line), self.end_of(line))
        return [Edit(*match.span(), text) for match in found]

    def replace_address(self, citation: Citation, address: str) -> list[Edit]:
        """Wherever it is written, in a link definition too."""
        written = citation.link.target if citation.link else self.document[citation.span]
        if len(written) > 500:
            return []
        pattern = (
            rf"(?<![A-Za-z0-9/.-]){_spellings(written)}"
            r"(?![.,;:_?#\\-]*+[A-Za-z0-9/%=&](?<!'s))"
        )
        return [Edit(*match.span(), address) for match in re.finditer(pattern, self.text)]

    def retarget(self, citation: Citation, address: str) -> list[Edit]:
        """This one link, and no other that has the same target."""
        if not (link := citation.link):
            return self.replace_address(citation, address)
        if match := self._inline_link(link):
            group = "target" if match["angled"] is None else "angled"
            return [Edit(*match.span(group), address)]
        is_alone = sum(other.target == link.target for other in self.document.links) == 1
        return self.replace_address(citation, address) if is_alone else []

    def reword(self, link: Link, words: str, text: str) -> list[Edit]:
        """These words in this one link's text."""
        edits = self.replace_words(words, text, link.span.start)
        if match := self._inline_link(link):
            start, end = match.span("text")
            inside = [edit for edit in edits if start <= edit.start and edit.end <= end]
            return inside or [Edit(start, end, text)]
        return edits if len(edits) == 1 else []

    def _inline_link(self, link: Link) -> re.Match[str] | None:
        passage = self.document.passage_at(link.span.start)
        twins = [
            other
            for other in self.document.links
            if other.target == link.target and passage.span.holds(other.span)
        ]
        written = [
            match
            for match in INLINE.finditer(
                self.text, self.start_of(passage.lines.first), self.end_of(passage.lines.last)
            )
            if match["text"] is not None
            and fold(decode_source(match["angled"] or match["target"] or "")) == link.target
        ]
        return written[twins.index(link)] if len(written) == len(twins) else None

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))


def _spellings(text: str) -> str:
    """Allows for escapes, and for the characters that folding drops or changes most often."""
    variants = {"-": "[-\u2010\u2011]", " ": r"\s+"}
    return r"[\\\u200b-\u200d\u2060\xad]?".join(variants.get(c) or re.escape(c) for c in text)
