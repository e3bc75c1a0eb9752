"""Cuts the model's input into nested parts, in any format: JSON, tags, tables, logs, notes."""

import csv
import html
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from grounding.markup.folding import EDGE, fold
from grounding.markup.tables import alignments, split_cells

MAX_DEPTH = 30
MAX_FALSE_STARTS = 20
"""Of JSON in one text. Each may cost a pass over the rest of it."""

_JSON_START = re.compile(r"""[{\[]\s{0,80}+[{"]""")
_TAG = re.compile(
    r"""<(/?)([A-Za-z][\w:.-]{0,60}+)((?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'))*+)\s*+(/?)>"""
)
_PAIR = re.compile(
    r"""(?<![\w?&/-])([A-Za-z][\w:.-]{0,40}+)=("(?:[^"\\]|\\.)*+"|'[^']*+'|[^\s,;|]*+)"""
)
_LABELLED = re.compile(r""""?([A-Za-z][A-Za-z _-]{0,30}+)"?: +(.*)""")
_HEADING = re.compile(
    r"(#{1,6}) |\*\*[^*]+\*\*:?$|[-=]{2,} *\w.*[-=]{2}$|[A-Z][A-Z 0-9(),/&-]{3,60}:?$"
)
_BREAK = re.compile(r"[-=*_`{}\[\], >]*+(?:json|xml|csv|yaml)?")
_BULLET = re.compile(r"(?:[-*+•]|[0-9]{1,3}[.)]) +")
_STAMPED = re.compile(
    r"[\[(]?(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*+,? )?(?:[0-9]{1,4}[-/.:][0-9]{1,2}"
    r"|(?:[A-Z][a-z]{2} +[0-9]{1,2}|[0-9]{1,2} [A-Z][a-z]{2})"
    r"(?:,? [0-9]{4})?(?:,? [0-9]{1,2}:|[\])]))"
)
_NUMBERED = re.compile(r"(?:[A-Za-z]+:? )?[\[#*]*[A-Z]{0,6}[-# ]?[0-9]{3,}+(?![-/.,:][0-9])")
_NEXT_NUMBER = re.compile(r" (?<=[^A-Z]\. )(?=\[?[A-Z]{2,6}[-#]?[0-9]{3})")
_MAIL_HEADERS = ("From:", "Subject:", "Date:", "Sent:", "To:")


@dataclass(eq=False, slots=True)
class Part:
    parent: "Part | None"
    fields: list[tuple[str, str]] = field(default_factory=list)
    """Each a label, which may be empty, and a text."""
    is_heading: bool = False
    is_object: bool = False
    """Its fields are one thing, such as a note and its date."""

    def add(self, label: str, text: str) -> None:
        text = text.replace("\n", " ")
        if not ((both := label + text).isascii() and both.isprintable()):
            label, text = fold(label).replace(EDGE, ""), fold(text).replace(EDGE, "")
        if text := text.strip():
            self.fields.append((label, text))


def outline(texts: Iterable[str]) -> list[Part]:
    """In reading order, each part after its parent."""
    reader = _Reader()
    for text in texts:
        reader.read(text, None, 0)
    return reader.parts


class _Reader:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)

    def part(self, parent: Part | None, is_heading: bool = False, is_object: bool = False) -> Part:
        self.parts.append(Part(parent, [], is_heading, is_object))
        return self.parts[-1]

    def read(self, text: str, parent: Part | None, depth: int) -> None:
        closed = set(re.findall(r"</([A-Za-z][\w:.-]{0,60})>", text)) if "</" in text else set()
        if (closed or "/>" in text) and not _JSON_START.match(text.lstrip()):
            self._tagged(text, closed, parent, depth)
        else:
            self._untagged(text, parent, depth)

    def _untagged(self, text: str, parent: Part | None, depth: int) -> None:
        done = position = failures = 0
        while failures < MAX_FALSE_STARTS and (start := _JSON_START.search(text, position)):
            try:
                value, position = self.decoder.raw_decode(text, start.start())
            except (ValueError, RecursionError):
                position, failures = start.end(), failures + 1
                continue
            self._plain(text[done : start.start()], parent)
            self._json(value, "", self.part(parent, is_object=True), depth, is_new=True)
            done = position
        self._plain(text[done:], parent)

    def _plain(self, text: str, parent: Part | None) -> None:
        if text and not text.isspace():
            _Lines(self, parent).read(text)

    def _json(
        self, value: object, label: str, part: Part, depth: int, is_new: bool = False
    ) -> None:
        if depth > MAX_DEPTH:
            part.add(label, "…")
        elif isinstance(value, dict):
            own = part if is_new else self.part(part, is_object=True)
            if any(map(str.isdigit, label)):  # An object may be filed under its record's number.
                own.add("", label)
            for key, member in value.items():
                if isinstance(member, str) and depth < MAX_DEPTH:
                    self._text(key, member, own, depth + 1)
                else:
                    self._json(member, key, own, depth + 1)
        elif isinstance(value, list):
            for member in value:
                self._json(member, label, part, depth + 1)
        elif value is not None:
            self._text(label, str(value), part, depth)

    def _text(self, label: str, text: str, part: Part, depth: int) -> None:
        is_document = text.count("\n") > 1 or (text[:1] in "{[" and _JSON_START.match(text))
        if is_document and depth < MAX_DEPTH:
            self.read(text, part, depth + 10)
        else:
            part.add(label, text)

    def _tagged(self, text: str, closed: set[str], parent: Part | None, depth: int) -> None:
        tags = [tag for tag in _TAG.finditer(text) if tag[4] or tag[2] in closed]
        stack, done, skipped = [("", self.part(parent))], 0, None
        for tag, following in zip(tags, [*tags[1:], None], strict=False):
            if tag is skipped:
                continue
            self._untagged(html.unescape(text[done : tag.start()]), stack[-1][1], depth)
            done, part = tag.end(), stack[-1][1]
            if tag[1]:
                names = [name for name, _ in stack]
                if tag[2] in names:
                    del stack[len(names) - 1 - names[::-1].index(tag[2]) :]
                continue
            is_leaf = following and following[1] and following[2] == tag[2] and not tag[4]
            if tag[3] or not is_leaf:
                part = self.part(part, is_object=True)
                for name, value in _PAIR.findall(tag[3]):
                    part.add(name, html.unescape(value[1:-1]))
            if is_leaf and following:
                inner = html.unescape(text[done : following.start()].strip())
                self._text(tag[2], inner.removeprefix("<![CDATA[").removesuffix("]]>"), part, depth)
                done, skipped = following.end(), following
            elif not tag[4] and len(stack) < MAX_DEPTH:
                stack.append((tag[2], part))
        self._untagged(text[done:], parent, depth)


def _unquoted(value: str) -> str:
    return value[1:-1].replace('\\"', '"') if value.startswith(('"', "'")) else value


def _one_for_each_number(line: str) -> list[str]:
    """ "HD-1001 is a leak. HD-1002 is a fuse." is two notes."""
    return _NEXT_NUMBER.split(line) if ". " in line and _NUMBERED.match(line) else [line]


def _is_wrapped(before: str, line: str) -> bool:
    return len(before) < 1_000 and (
        before.endswith((":", ",")) or (before[-1].isalnum() and line[:1].islower())
    )


class _Lines:
    """Plain text. A row, a log line or an item is a part, and other lines join the one before."""

    def __init__(self, reader: _Reader, root: Part | None) -> None:
        self.reader, self.root = reader, root
        self.headings: list[tuple[int, Part]] = []
        self.open: list[tuple[float, Part]] = []
        """The parts of this paragraph that a later line may belong to, with their indents."""
        self.header: list[str] = []
        self.stamped: Part | None = None
        """The last part that opened with a time."""

    def read(self, text: str) -> None:
        lines = [piece for line in text.split("\n") for piece in _one_for_each_number(line)]
        for raw, following in zip(lines, [*lines[1:], ""], strict=True):
            line = raw.strip()
            if not line or _BREAK.fullmatch(line):
                self.open, self.header = [], []
            elif heading := _HEADING.match(line):
                self._heading(len(heading[1] or "") or 6).add("", line.strip("#*=- "))
                self.open, self.header = [], []
            elif cells := self._cells(line, following.strip()):
                self._row(cells, alignments(following.strip()) is not None)
            elif not alignments(line):
                self._line(line.lstrip("> "), len(raw) - len(raw.lstrip()), not following.strip())

    def _heading(self, level: int) -> Part:
        self.headings = [heading for heading in self.headings if heading[0] < level]
        part = self.reader.part(self._parent(-1), is_heading=True)
        self.headings.append((level, part))
        return part

    def _parent(self, indent: float) -> Part | None:
        while self.open and (self.open[-1][0] >= indent or len(self.open) > MAX_DEPTH):
            self.open.pop()
        above = self.open or self.headings
        return above[-1][1] if above else self.root

    def _cells(self, line: str, following: str) -> list[str]:
        if line.startswith("|") or line.count(" | ") > 1:
            return [] if alignments(line) else split_cells(line)
        for mark in ",\t;":
            width = len(self.header) or len(line.split(mark))
            is_header = ". " not in line and f"{mark} " not in line and mark in following
            if width > 2 and line.count(mark) >= width - 1 and (self.header or is_header):
                try:
                    return next(csv.reader([line], delimiter=mark))
                except csv.Error:
                    break
        return []

    def _row(self, cells: list[str], is_underlined: bool) -> None:
        if is_underlined or not (self.header or re.search("[0-9]{2}|@", "".join(cells))):
            self.header = cells
            return
        part = self.reader.part(self._parent(0.5))
        labels = self.header if len(self.header) == len(cells) else [""] * len(cells)
        for label, cell in zip(labels, cells, strict=True):
            labelled = not label and _LABELLED.match(cell)
            part.add(*(labelled.groups() if labelled else (label, cell)))

    def _line(self, line: str, indent: float, ends_paragraph: bool) -> None:
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        labelled = _LABELLED.match(line)
        label, text = labelled.groups() if labelled else ("", line)
        is_alone = not (self.open or bullet) and ends_paragraph and len(line) < 100
        is_mail = not self.open and line.startswith(_MAIL_HEADERS)
        if is_mail or (is_alone and _NUMBERED.match(line) and not line.endswith(".")):
            self.open = [(indent, self._heading(7))]
        elif bullet or _STAMPED.match(line):
            self._start(indent + 0.5)  # Under a line of text, at the same indent, it is its item.
            self.stamped = None if bullet else self.open[-1][1]
        elif self._is_its_message(line, indent):
            pass
        elif self._starts_another(label, line, indent):
            self._start(indent)
        else:
            self._parent(indent + 0.25)
        part = self.open[-1][1]
        if not label and part.fields and _is_wrapped(part.fields[-1][1], text):
            label, before = part.fields.pop()
            text = f"{before} {text}"
        if len(pairs := _PAIR.findall(text) if "=" in text else []) < 2:
            part.add(label, text)
            return
        part.is_object = True
        part.add(label, _PAIR.sub("", text))
        for name, value in pairs:
            part.add(name, _unquoted(value))

    def _is_its_message(self, line: str, indent: float) -> bool:
        """A note may stand under the line that has its time, its author and its record."""
        is_under = self.open and self.open[-1] == (indent + 0.5, self.stamped)
        return bool(is_under) and not _NUMBERED.match(line)

    def _starts_another(self, label: str, line: str, indent: float) -> bool:
        above = [part for depth, part in self.open if depth <= indent]
        if not above or not above[-1].fields:
            return True
        return label == above[-1].fields[0][0] if label else bool(_NUMBERED.match(line))

    def _start(self, indent: float) -> None:
        part = self.reader.part(self._parent(indent))
        self.open.append((indent, part))
