"""Cuts plain text into parts: headings, rows, items, log lines, mail and notes."""

import re

from grounding.evidence.delimited import Delimited, with_whole_cells
from grounding.evidence.parts import LONGEST_LABEL, MAX_DEPTH, PAIR, Part
from grounding.markup.tables import alignments, split_cells

LOGGED = re.compile(
    r"(?:\S{1,30}+ ++){0,4}?\S{0,12}?"
    r"(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|[A-Z][a-z]{2} +[0-9]{1,2}"
    r"|[0-9]{1,2}[ /-][A-Z][a-z]{2}(?:[ /-][0-9]{2,4})?)(?:,? |[T:])[0-9]{1,2}:[0-9]{2}"
)
"""A date and a time, after at most a level, a host or a record's number."""
_LEVELS = ("TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "FATAL")
_UNTIMED = re.compile(rf"\[?(?:{'|'.join(_LEVELS)})[]: ]|1[0-9]{{9}}(?:\.?[0-9]{{3,6}})? ")
"""A log line that opens with its level alone, or with seconds since 1970."""
_LABELLED = re.compile(r""""?([A-Za-z][A-Za-z _-]{0,30}+)"?: +(.*)""")
_HEADING = re.compile(
    r"(#{1,6}) |\*\*[^*]+\*\*:?$|[-=]{2,} *\w.*[-=]{2}$|[A-Z][A-Z 0-9(),/&-]{3,60}:?$"
)
_BREAK = re.compile(r"[-=*_`{}\[\], >]*+(?:json|xml|csv|yaml)?")
_BULLET = re.compile(r"(?:[-*+•]|[0-9]{1,3}[.)]) +")
_STAMPED = re.compile(
    r"[\[(]?(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*+,? )?(?:[0-9]{1,4}[-/.:][0-9]{1,2}"
    r"|[0-9]{1,2}[A-Z]{3}[0-9]{0,4} |[0-9]{1,2}-[A-Z][a-z]{2}-[0-9]{2}"
    r"|(?:[A-Z][a-z]{2} +[0-9]{1,2}|[0-9]{1,2} [A-Z][a-z]{2})"
    r"(?:,? [0-9]{4})?(?:,? [0-9]{1,2}:|[\])]))"
)
_NUMBERED = re.compile(r"(?:[A-Za-z]+:? )?[\[#*]*[A-Z]{0,6}[-# ]?[0-9]{3,}+(?![-/.,:][0-9])")
_NEXT_NUMBER = re.compile(r" (?<=[^A-Z]\. )(?=\[?[A-Z]{2,6}[-#]?[0-9]{3})")
_MAIL_HEADERS = ("From:", "Subject:", "Date:", "Sent:", "To:")


def _unquoted(value: str) -> str:
    return value[1:-1].replace('\\"', '"') if value.startswith(('"', "'")) else value


def _one_for_each_number(line: str) -> list[str]:
    """ "HD-1001 is a leak. HD-1002 is a fuse." is two notes."""
    return _NEXT_NUMBER.split(line) if ". " in line and _NUMBERED.match(line) else [line]


def _is_logged(line: str, label: str) -> bool:
    if _STAMPED.match(line) or ((not label or label in _LEVELS) and LOGGED.match(line)):
        return True
    return bool(_UNTIMED.match(line) or (line.count("=") > 1 and PAIR.match(line)))


def _is_wrapped(before: str, line: str) -> bool:
    return len(before) < 1_000 and (
        before.endswith((":", ",")) or (before[-1].isalnum() and line[:1].islower())
    )


class Lines:
    """Plain text. A row, a log line or an item is a part, and other lines join the one before."""

    def __init__(self, parts: list[Part], root: Part | None) -> None:
        self.parts, self.root = parts, root
        self.headings: list[tuple[int, Part]] = []
        self.open: list[tuple[float, Part]] = []
        """The parts of this paragraph that a later line may belong to, with their indents."""
        self.header: list[str] = []
        self.delimited = Delimited()
        self.stamped: Part | None = None
        """The last part that opened with a time."""

    def read(self, given: list[str]) -> None:
        whole = with_whole_cells(given)
        lines = [piece for line in whole for piece in _one_for_each_number(line)]
        for raw, following in zip(lines, [*lines[1:], ""], strict=False):
            line = raw.strip()
            if not line or _BREAK.fullmatch(line):
                self._end_paragraph()
            elif heading := _HEADING.match(line):
                self._heading(len(heading[1] or "") or 6).add("", line.strip("#*=- "))
                self._end_paragraph()
            elif (row := self._cells(line, following.strip()))[0]:
                self._row(*row)
            elif not alignments(line):
                self._line(line.lstrip("> "), len(raw) - len(raw.lstrip()), not following.strip())

    def _heading(self, level: int) -> Part:
        self.headings = [heading for heading in self.headings if heading[0] < level]
        part = self._part(self._parent(-1), is_heading=True)
        self.headings.append((level, part))
        return part

    def _parent(self, indent: float) -> Part | None:
        while self.open and (self.open[-1][0] >= indent or len(self.open) > MAX_DEPTH):
            self.open.pop()
        above = self.open or self.headings
        return above[-1][1] if above else self.root

    def _part(self, parent: Part | None, is_heading: bool = False) -> Part:
        self.parts.append(Part(parent, [], is_heading))
        return self.parts[-1]

    def _end_paragraph(self) -> None:
        self.open, self.header, self.delimited = [], [], Delimited()

    def _cells(self, line: str, following: str) -> tuple[list[str], bool]:
        """If it is a row, its cells, and whether they are plainly a header."""
        if line.startswith("|") or line.count(" | ") > 1:
            return [] if alignments(line) else split_cells(line), alignments(following) is not None
        return self.delimited.read(line, following)

    def _row(self, cells: list[str], is_header: bool) -> None:
        if is_header or not (self.header or re.search("[0-9]{2}|@", "".join(cells))):
            self.header = [cell[:LONGEST_LABEL] for cell in cells]
            return
        part = self._part(self._parent(0.5))
        if not self.header and LOGGED.match(cells[0]):
            self.open.append((0.5, part))
            self.stamped = part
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
        is_a_title = is_alone and _NUMBERED.match(line)
        if is_mail or (is_a_title and not line.endswith(".")):
            self.open = [(indent, self._heading(7))]
        elif bullet or _is_logged(line, label):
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
        if len(pairs := PAIR.findall(text) if "=" in text else []) < 2:
            part.add(label, text)
            return
        part.is_object = True
        part.add(label, PAIR.sub("", text))
        for name, value in pairs:
            part.add(name, _unquoted(value))

    def _is_its_message(self, line: str, indent: float) -> bool:
        """A note may stand under the line that has its time, its author and its record."""
        is_under = self.open and self.open[-1] == (indent + 0.5, self.stamped)
        numbered = is_under and _NUMBERED.match(line)
        return bool(is_under) and (not numbered or (numbered[0] == line and ":" in line))

    def _starts_another(self, label: str, line: str, indent: float) -> bool:
        above = [part for depth, part in self.open if depth <= indent]
        if not above or not above[-1].fields:
            return True
        return label == above[-1].fields[0][0] if label else bool(_NUMBERED.match(line))

    def _start(self, indent: float) -> None:
        part = self._part(self._parent(indent))
        self.open.append((indent, part))
