"""Flattens Markdown's tree into a `Document`."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from grounding.errors import LimitExceeded
from grounding.limits import MAX_CONTENT_BYTES, MAX_LINE_CHARACTERS
from grounding.markup.blocks import Block
from grounding.markup.dialects import add_written_links
from grounding.markup.document import Document, Lines, Link, Run, Span, Table, TableRow, TextBlock
from grounding.markup.extension import decode, parse, parse_cell
from grounding.markup.fences import unwrap_fence
from grounding.markup.folding import EDGE, comparable, fold, readable, with_escapes_as_breaks

TASK_BOX = re.compile(r"\[([ xX])\](?= )")
PLAIN_CELL = re.compile(r"([^`\\\[<*_~&]*)|\[([\w -]+)\]\([^\s()\\`]*\)")
SIMPLE_MARKUP = re.compile(r"\]\([^\s()]*+\)|[*`\[]|\\(?=\W)|(?<!\w)_++|(?<!_)_++(?!\w)")
PARSING_COST = 8
"""Of starting the parser on a cell, in characters."""


def render(content: str) -> Document:
    lines, last_line = unwrap_fence(content.split("\n"))
    writer = _Writer(Document(content, last_line=last_line))
    try:
        for block in _blocks(parse(lines)):
            writer.block(block)
    except RecursionError as error:
        raise LimitExceeded(
            "The briefing nests emphasis hundreds deep. Remove the long runs of * or _."
        ) from error
    writer.document.text = "".join(writer.text)
    add_written_links(writer.document)
    return writer.document


def cell_text(source: str) -> str:
    """The folded text that a table's cell shows."""
    if plain := PLAIN_CELL.fullmatch(source):
        return fold(plain[1] or plain[2] or "")
    if len(source) > MAX_LINE_CHARACTERS:  # No briefing could hold it.
        return fold(source)
    writer = _Writer(Document(source))
    try:
        writer.cell(parse_cell(source))
    except RecursionError:
        return fold(source)
    return "".join(writer.text)


class CellReader:
    """Reads a prompt's cells. Far past what a briefing could hold, markup is only stripped."""

    def __init__(self) -> None:
        self._budget = 2 * MAX_CONTENT_BYTES
        self._read: dict[str, str] = {}

    def __call__(self, source: str) -> str:
        """The cell as rows are compared."""
        return comparable(self._text(source))

    def shown(self, sources: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self._text, sources))

    def _text(self, source: str) -> str:
        if source not in self._read:
            if not PLAIN_CELL.fullmatch(source):
                self._budget -= len(source) + PARSING_COST
            text = cell_text(source) if self._budget > 0 else fold(SIMPLE_MARKUP.sub("", source))
            self._read[source] = readable(text)
        return self._read[source]


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.parts = document.parts
        self.text: list[str] = []
        self.position = 0
        self.line = 0
        self.held_titles: list[str] | None = None

    def block(self, block: Block, item: Lines | None = None, tight: bool = False) -> None:
        """`item` is the list item that it stands in."""
        tag = block.tag
        if tag in ("ul", "ol"):
            self._list(block)
        elif tag == "blockquote":
            self.parts.append("<blockquote>\n")
            for child in _blocks(block):
                self.block(child, item)
            self.parts.append("</blockquote>\n")
        elif tag == "table":
            self._table(block)
        elif tag == "hr":
            self.parts.append("<hr>\n")
        # A link definition that nothing uses is shown, so that no words are lost.
        elif block.get("used") is None:
            self._text_block(block, item, tight)
        elif title := block.attrib["title"][1:-1]:
            block.text = title
            self._text_block(block, item, tight)

    def _list(self, block: Block) -> None:
        items = _blocks(block)
        tight = _is_tight(items)
        start = f' start="{block.get("start")}"' if block.get("start") else ""
        self.parts.append(f"<{block.tag}{start}>\n")
        for item in items:
            self.parts.append("<li>")
            lines, before = Lines(item.first, item.last), None
            for child in _blocks(item):
                if not before and child.tag == "p" and child.text and child.text[0] == "[":
                    _draw_task_box(child, child.text)
                self.block(child, lines, tight and before != "p")
                before = child.tag
            self.parts.append("</li>\n")
        self.parts.append(f"</{block.tag}>\n")

    def _text_block(self, block: Block, item: Lines | None, tight: bool) -> None:
        start, tag = self.position, block.tag
        self._go_to(block.first)
        if tag == "pre":
            self._code_block(block)
        elif tag == "p" and tight:
            self.inline(block)
            self.parts.append("\n")
        else:
            self.parts.append(f"<{tag}>")
            self.inline(block)
            self.parts.append(f"</{tag}>\n")
        lines = Lines(block.first, block.last)
        self.document.blocks.append(
            TextBlock(tag, Span(start, self.position), lines, item or lines)
        )
        self._write("\n")

    def _code_block(self, block: Block) -> None:
        self.parts.append('<pre tabindex="0"><code>')
        lines = (block.text or "").split("\n")
        info = block.get("info", "")
        if block.marker and (not info or re.fullmatch(r"[a-z][a-z+#-]*[0-9]?", info)):
            self._go_to(self.line + 1)
        elif block.marker:
            lines.insert(0, info)
        self._lines(lines, "\n", linkable=False)
        self.parts.append("</code></pre>\n")

    def _table(self, block: Block) -> None:
        table = Table([], Lines(block.first, block.last))
        self.document.tables.append(table)
        self.parts.append('<div class="table-scroll" tabindex="0"><table>\n<thead>\n')
        header, *body = _blocks(block)
        table.rows.append(self._row(header))
        self.parts.append("</thead>\n<tbody>\n" if body else "</thead>\n")
        table.rows.extend(self._row(row) for row in body)
        self.parts.append("</tbody>\n</table></div>\n" if body else "</table></div>\n")

    def _row(self, row: Block) -> TableRow:
        self._go_to(row.first)
        self.parts.append("<tr>")
        row_start, cells = self.position, []
        for cell in row:
            align = cell.get("align")
            self.parts.append(f'<{cell.tag} align="{align}">' if align else f"<{cell.tag}>")
            start = self.position
            titles = self.cell(cell)
            cells.append(Span(start, self.position))
            for title in titles:
                self._prose(title, linkable=True)
            self._write("\t")
            self.parts.append(f"</{cell.tag}>")
        self.parts.append("</tr>\n")
        span, lines = Span(row_start, self.position), Lines(row.first, row.last)
        self.document.blocks.append(
            TextBlock("tr", span, lines, lines if cell.tag == "td" else None)
        )
        self._write("\n")
        return TableRow(span, tuple(cells), row.first)

    def cell(self, element: Element) -> list[str]:
        """Gives its links' titles, which are no part of the value that rows are compared by."""
        titles: list[str] = []
        self.held_titles = titles
        self.inline(element)
        self.held_titles = None
        return titles

    def inline(self, element: Element, linkable: bool = True) -> None:
        if element.text:
            self._prose(element.text, linkable)
        for child in element:
            if child.tag == "br":
                self.parts.append("<br>")
                self._write("\n")
            elif child.tag == "code":
                self.parts.append("<code>")
                self._lines((child.text or "").split("\n"), " ", linkable=False)
                self.parts.append("</code>")
            elif child.tag == "a" and linkable:
                self._link(child)
            elif child.tag == "a":
                self.inline(child, linkable=False)
            else:
                self.parts.append(f"<{child.tag}>")
                self.inline(child, linkable)
                self.parts.append(f"</{child.tag}>")
            if child.tail:
                self._prose(child.tail, linkable)

    def _link(self, element: Element) -> None:
        self._write(EDGE)
        target = fold(decode(element.attrib["href"])).replace(EDGE, "").strip()
        link = Link(target, Span(self.position, self.position))
        self.parts.append(link)
        self.document.links.append(link)
        self.inline(element, linkable=False)
        link.span = Span(link.span.start, self.position)
        self.parts.append("</a>")
        self._write(EDGE)
        if newlines := int(element.get("newlines", 0)):
            self._go_to(self.line + newlines)
        if (quoted := element.get("title")) and (title := " ".join(quoted[1:-1].split())):
            self._title(title, element)

    def _title(self, title: str, link: Element) -> None:
        """Shown in brackets, because a reviewer must see all that a channel may deliver."""
        if title in (link.text, link.get("href")):
            return
        if self.held_titles is None:
            self._prose(f" ({title})", linkable=True)
        else:
            self.held_titles.append(f" ({title})")

    def _prose(self, text: str, linkable: bool) -> None:
        if text.isascii() and text.isprintable() and "&" not in text and "\\" not in text:
            self._run(text, text, linkable)  # One line, with nothing to decode or to fold.
        else:
            self._lines(map(decode, text.split("\n")), "<br>\n", linkable)

    def _lines(self, lines: Iterable[str], shown_break: str, linkable: bool) -> None:
        for index, shown in enumerate(lines):
            if index:
                self.parts.append(shown_break)
                self._write(shown_break[-1])
                self._go_to(self.line + 1)
            if shown:
                self._run(shown, with_escapes_as_breaks(fold(shown)), linkable)

    def _run(self, shown: str, folded: str, linkable: bool) -> None:
        start = self.position
        self.text.append(folded)
        self.position = end = start + len(folded)
        self.parts.append(Run(shown, Span(start, end), linkable))

    def _write(self, text: str) -> None:
        self.text.append(text)
        self.position += len(text)

    def _go_to(self, line: int) -> None:
        self.line = line
        self.document.line_starts.append((self.position, line))


def _draw_task_box(paragraph: Block, text: str) -> None:
    if box := TASK_BOX.match(text):
        paragraph.text = ("☐" if box[1] == " " else "☑") + text[box.end() :]


def _blocks(parent: Element) -> list[Block]:
    return parent[:]  # type: ignore[return-value]


def _is_tight(items: list[Block]) -> bool:
    """Whether no blank line stands between two items, or between two blocks of one."""
    return _adjacent(items) and all(_adjacent(_blocks(item)) for item in items if len(item) > 1)


def _adjacent(blocks: list[Block]) -> bool:
    last = blocks[0].first
    for block in blocks:
        if block.first > last + 1:
            return False
        last = block.last
    return True
