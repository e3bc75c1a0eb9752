"""A rendered briefing: the text that the reader sees, and where each part of it stands."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from grounding.markup.folding import readable


class Span(NamedTuple):
    """A stretch of `Document.text`."""

    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Lines(NamedTuple):
    """MarkdownSource lines, counted from 1, both included."""

    first: int
    last: int


class Run(NamedTuple):
    """Text as shown, and where its folded form stands."""

    shown: str
    span: Span
    linkable: bool


@dataclass(eq=False)
class Link:
    target: str
    span: Span
    written_at: Span | None = None
    """Where its target stands, if it is shown as written. Such a link is not among the `parts`."""


class TextBlock(NamedTuple):
    """A paragraph, heading, code block or table row."""

    tag: str
    span: Span
    lines: Lines
    unit: Lines | None
    """The row, list item or paragraph that goes if this is struck. A table's header cannot go."""


@dataclass(eq=False)
class TableRow:
    span: Span
    cells: tuple[Span, ...]
    line: int


@dataclass(frozen=True, eq=False)
class Table:
    rows: list[TableRow]
    """The header first."""
    lines: Lines


@dataclass
class Document:
    source: str
    text: str = ""
    """Folded. Cells end in a tab, lines in a newline, and `EDGE` stands either side of a link."""
    parts: list[str | Run | Link] = field(default_factory=list)
    """Tags, text and the starts of links, in order."""
    links: list[Link] = field(default_factory=list)
    blocks: list[TextBlock] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    line_starts: list[tuple[int, int]] = field(default_factory=list)
    """(position in `text`, source line)"""
    last_line: int = 0
    """Where the answer ends, inside any fence round it."""

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def words(self, span: Span) -> str:
        return readable(self[span])

    def line_at(self, position: int) -> int:
        return self.line_starts[bisect_right(self.line_starts, (position + 1,)) - 1][1]

    def span_of_line(self, line: int) -> Span:
        first = bisect_right(self.line_starts, line - 1, key=lambda start: start[1])
        last = bisect_right(self.line_starts, line, key=lambda start: start[1])
        starts = [position for position, _ in self.line_starts[first : last + 1]]
        ends = starts if last < len(self.line_starts) else [len(self.text)]
        return Span(starts[0] if starts else ends[-1], ends[-1])

    def block_at(self, position: int) -> TextBlock:
        return self.blocks[bisect_right(self.blocks, position, key=lambda p: p.span.start) - 1]

    def link_around(self, span: Span) -> Link | None:
        index = bisect_right(self.links, span.start, key=lambda link: link.span.start)
        return self.links[index - 1] if index and self.links[index - 1].span.holds(span) else None


class Cover:
    """Answers whether a span touches any of many."""

    def __init__(self, length: int, spans: list[Span]) -> None:
        self._covered = bytearray(length)
        for span in spans:
            self.add(span)

    def add(self, span: Span) -> None:
        self._covered[span.start : span.end] = b"\1" * (span.end - span.start)

    def __contains__(self, position: int) -> bool:
        return self._covered[position] == 1

    def touches(self, span: Span) -> bool:
        return self._covered.find(1, span.start, span.end) >= 0
