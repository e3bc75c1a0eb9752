"""GitHub's block structure, with the source lines of every block.

Python-Markdown's own block processors want blank lines and four-space indents that models do
not write, and they forget line numbers. This one takes their place.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from xml.etree.ElementTree import Element, SubElement

from markdown.blockprocessors import BlockProcessor

from grounding.errors import LimitExceeded
from grounding.limits import MAX_PARAGRAPH_CHARACTERS, MAX_TABLE_CELLS, MAX_TABLE_COLUMNS
from grounding.markup.tables import alignments, split_cells

MAX_NESTING = 20
"""Deeper markers are shown as text."""

CONTAINER_MARKS = frozenset(">-+*0123456789")
LEAF_MARKS = frozenset("`~#=-*_|:")
"""What a line must start with to open a container, and to be more than text or a row."""

QUOTE = re.compile(r" {0,3}> ?")
ITEM = re.compile(r" {0,3}(?:([-+*])|([0-9]{1,9})([.)]))(?: {1,4}(?=\S)| |$)")
RULE = re.compile(r" {0,3}([-*_])(?: *+\1){2,}+ *$")
HEADING = re.compile(r" {0,3}(#{1,6})(?: +|$)")
UNDERLINE = re.compile(r" {0,3}(?:=++|-++) *$")
FENCE = re.compile(r"( {0,3})(`{3,}+(?!.*`)|~{3,}+)(.*)")
DEFINITION = re.compile(
    r" {0,3}\[(?P<label>[^\[\]^][^\[\]]*+)\]: *+<?(?P<target>(?:[/#]|[^\s/:]++[/:])[^\s<>]*+)>?"
    r"""(?: ++(?P<title>"[^"]*"|'[^']*'|\([^()]*\)))? *$"""
)


class Block(Element):
    """An element that knows its first and last source line."""

    __slots__ = ("first", "last", "marker")
    first: int
    last: int
    marker: str
    """Of a list, its bullet or delimiter. Of a fenced block, its fence."""


@dataclass(slots=True)
class _Container:
    block: Block
    indent: int | None = None
    """How far a list item's content is indented. None for a quote."""
    enclosing_list: Block | None = None


@dataclass(slots=True)
class _Leaf:
    block: Block
    lines: list[str]
    indent: int = 0
    columns: Sequence[str] = ()


class GitHubBlocks(BlockProcessor):
    def test(self, parent: Element, block: str) -> bool:
        return True

    def run(self, parent: Element, blocks: list[str]) -> None:
        reader = _Reader(parent)
        for line in "\n\n".join(blocks).split("\n"):
            reader.read(line.expandtabs(4) if "\t" in line else line)
        reader.close_leaf()
        blocks.clear()


class _Reader:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.containers: list[_Container] = []
        self.leaf: _Leaf | None = None
        self.number = 0
        self.cells = 0

    def read(self, line: str) -> None:
        self.number += 1
        rest, depth = self._continue_containers(line) if self.containers else (line, 0)
        if self.leaf is not None and self.leaf.block.marker and depth == len(self.containers):
            self._continue_fence(self.leaf, rest)
        elif rest.lstrip()[:1] in CONTAINER_MARKS:
            self._read_leaf(*self._open_containers(rest, depth))
        else:
            self._read_leaf(rest, depth)
        if self.containers and line.strip(" >"):
            for container in self.containers:
                container.block.last = self.number
                if container.enclosing_list is not None:
                    container.enclosing_list.last = self.number

    def _continue_containers(self, rest: str) -> tuple[str, int]:
        for depth, container in enumerate(self.containers):
            if container.indent is None:
                if not (quote := QUOTE.match(rest)):
                    return rest, depth
                rest = rest[quote.end() :]
            elif rest[: container.indent].strip(" ") or not (rest.strip() or len(container.block)):
                return rest, depth
            else:
                rest = rest[container.indent :]
        return rest, len(self.containers)

    def _open_containers(self, rest: str, depth: int) -> tuple[str, int]:
        while depth < MAX_NESTING and (mark := rest.lstrip()[:1]) in CONTAINER_MARKS:
            if mark == ">" and (marker := QUOTE.match(rest)):
                self.containers.append(_Container(self._add("blockquote", depth)))
            elif not (marker := ITEM.match(rest)) or not self._open_item(marker, depth):
                break
            rest, depth = rest[marker.end() :], depth + 1
        return rest, depth

    def _open_item(self, item: re.Match[str], depth: int) -> bool:
        """False if the line is a rule, or goes on with a paragraph."""
        bullet, digits, delimiter = item.groups()
        has_text, number = item.string[item.end() :].strip(), int(digits) if digits else 1
        if bullet and RULE.match(item.string):
            return False
        if (not has_text or number != 1) and self._open_leaf("p", depth):
            return False
        parent, marker = self._close_to(depth), bullet or delimiter
        siblings = parent[-1] if len(parent) else None
        if not (isinstance(siblings, Block) and siblings.marker == marker):
            siblings = self._append(parent, "ul" if bullet else "ol", marker)
            if number != 1:
                siblings.set("start", str(number))
        indent = item.end() if has_text else len(item[0].rstrip()) + 1
        self.containers.append(_Container(self._append(siblings, "li"), indent, siblings))
        return True

    def _read_leaf(self, rest: str, depth: int) -> None:
        text, leaf = rest.strip(), self.leaf
        # A paragraph goes on even where a line leaves out its quote's mark or its item's indent.
        is_open = leaf and (leaf.block.tag == "p" or depth == len(self.containers))
        tag = leaf.block.tag if leaf and is_open else ""
        if not text:
            if leaf and tag == "pre":
                leaf.lines.append("")
            else:
                self._close_to(depth)
        elif rest.startswith("    "):
            if leaf and tag in ("p", "pre"):
                self._extend(leaf, text if tag == "p" else rest[4:])
            else:
                self._start("pre", depth, [rest[4:]])
        elif text[0] in LEAF_MARKS and self._read_marked(rest, text, depth):
            pass
        elif leaf and tag == "table":
            self._add_row(leaf, text, "td", self.number)
        elif text[0] == "[" and (definition := DEFINITION.match(rest)):
            block = self._add("p", depth)
            block.text = text
            block.attrib.update(definition.groupdict(""))
        elif leaf and tag == "p":
            self._extend(leaf, text)
        else:
            self._start("p", depth, [text])

    def _read_marked(self, rest: str, text: str, depth: int) -> bool:
        """Whether it is a fence, a heading, a rule, or the line under a heading or a header."""
        mark, paragraph = text[0], self._open_leaf("p", depth)
        if mark in "`~" and (fence := FENCE.match(rest)):
            leaf = self._start("pre", depth, [])
            leaf.block.marker, leaf.indent = fence[2], len(fence[1])
            leaf.block.set("info", fence[3].strip())
        elif mark == "#" and (heading := HEADING.match(rest)):
            self._add(f"h{len(heading[1])}", depth).text = _heading_text(rest[heading.end() :])
        elif paragraph and UNDERLINE.match(rest):
            paragraph.block.tag = "h1" if mark == "=" else "h2"
            paragraph.block.last = self.number
            self.close_leaf()
        elif mark in "-*_" and RULE.match(rest):
            self._add("hr", depth)
        elif paragraph and (columns := _columns_under(paragraph.lines[-1], text)):
            self._start_table(paragraph, columns, depth)
        else:
            return False
        return True

    def _continue_fence(self, leaf: _Leaf, rest: str) -> None:
        leaf.block.last = self.number
        fence = FENCE.match(rest)
        if fence and fence[2].startswith(leaf.block.marker) and not fence[3].strip():
            self.close_leaf()
        else:
            leaf.lines.append(rest[: leaf.indent].lstrip(" ") + rest[leaf.indent :])

    def _start_table(self, paragraph: _Leaf, columns: list[str], depth: int) -> None:
        header = paragraph.lines.pop()
        paragraph.block.last -= 1
        if not paragraph.lines:
            del self._close_to(depth)[-1]
        table = self._start("table", depth, [])
        table.block.first -= 1
        table.columns = columns
        self._add_row(table, header, "th", self.number - 1)

    def _add_row(self, table: _Leaf, line: str, tag: str, number: int) -> None:
        cells = split_cells(line)
        cells += [""] * (len(table.columns) - len(cells))
        self.cells += len(cells)
        if len(cells) > MAX_TABLE_COLUMNS:
            raise LimitExceeded(
                f"The table row on line {number} has {len(cells):,} columns, "
                f"and the limit is {MAX_TABLE_COLUMNS} columns."
            )
        if self.cells > MAX_TABLE_CELLS:
            raise LimitExceeded(
                f"The tables pass the limit of {MAX_TABLE_CELLS:,} cells on line {number}."
            )
        table.block.last = self.number
        row = self._append(table.block, "tr")
        row.first = row.last = number
        # GitHub drops surplus cells. They are kept, because an invention can stand in one.
        for text, align in zip_longest(cells, table.columns):
            cell = SubElement(row, tag, align=align) if align else SubElement(row, tag)
            cell.text = text

    def _open_leaf(self, tag: str, depth: int) -> _Leaf | None:
        is_open = self.leaf and self.leaf.block.tag == tag and depth == len(self.containers)
        return self.leaf if is_open else None

    def _extend(self, leaf: _Leaf, line: str) -> None:
        leaf.lines.append(line)
        leaf.block.last = self.number

    def _start(self, tag: str, depth: int, lines: list[str]) -> _Leaf:
        self.leaf = _Leaf(self._append(self._close_to(depth), tag), lines)
        return self.leaf

    def _add(self, tag: str, depth: int) -> Block:
        return self._append(self._close_to(depth), tag)

    def _append(self, parent: Element, tag: str, marker: str = "") -> Block:
        block = Block(tag)
        block.first = block.last = self.number
        block.marker = marker
        parent.append(block)
        return block

    def _close_to(self, depth: int) -> Element:
        if self.leaf:
            self.close_leaf()
        del self.containers[depth:]
        return self.containers[-1].block if depth else self.root

    def close_leaf(self) -> None:
        leaf, self.leaf = self.leaf, None
        if leaf is None or not leaf.lines:
            return
        leaf.block.text = text = "\n".join(leaf.lines).rstrip("\n")
        if leaf.block.tag != "pre" and len(text) > MAX_PARAGRAPH_CHARACTERS:
            raise LimitExceeded(
                f"The paragraph that starts on line {leaf.block.first} has {len(text):,} "
                f"characters, and the limit is {MAX_PARAGRAPH_CHARACTERS:,} characters a paragraph."
            )


def _heading_text(text: str) -> str:
    text = text.strip()
    without_hashes = text.rstrip("#")
    return without_hashes.strip() if without_hashes[-1:] in ("", " ") else text


def _columns_under(header: str, line: str) -> list[str] | None:
    columns = alignments(line)
    return columns if columns and len(columns) == len(split_cells(header)) else None
