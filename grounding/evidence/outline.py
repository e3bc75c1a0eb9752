"""Cuts the model's input into nested parts, in any format: JSON, tags, tables, logs, notes."""

import html
import json
import re
from collections.abc import Iterable

from grounding.evidence.lines import Lines
from grounding.evidence.parts import LONGEST_LABEL, MAX_DEPTH, PAIR, Part

MAX_LINES = 50_000
"""Of plain text, in all. What is left of each text after them is one part."""
MAX_FALSE_STARTS = 20
"""Of JSON in one text. Each may cost a pass over the rest of it."""

_JSON_START = re.compile(r"""[{\[]\s{0,80}+[{"]""")
_TAG = re.compile(
    r"""<(/?)([A-Za-z][\w:.-]{0,60}+)((?:\s++[\w:.-]++(?:=| = )(?:"[^"<]*+"|'[^'<]*+'))*+)"""
    r"\s*+(/?)>"
)
_IN_PROSE = {"p", "br", "b", "i", "u", "em", "strong", "span"}
"""Rich text in a cell or a log line has these, and they give it no structure."""
_OF_A_FIELD = {"id", "name", "type", "Type", "class"}
_PROSE_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_IN_PROSE))})(?: [^<>]{{0,200}}+)?/?>")


def outline(texts: Iterable[str]) -> list[Part]:
    """In reading order, each part after its parent."""
    reader = _Reader()
    for text in texts:
        reader.read(text, None, 0)
    return reader.parts


class _Reader:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.room = MAX_LINES
        self.decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)

    def part(self, parent: Part | None, is_heading: bool = False, is_object: bool = False) -> Part:
        self.parts.append(Part(parent, [], is_heading, is_object))
        return self.parts[-1]

    def read(self, text: str, parent: Part | None, depth: int) -> None:
        closed = set(re.findall(r"</([A-Za-z][\w:.-]{0,60})>", text)) if "</" in text else set()
        if not (closed or "/>" in text) or _JSON_START.match(text.lstrip()):
            self._untagged(text, parent, depth)
        elif closed and closed <= _IN_PROSE:
            self._untagged(html.unescape(_PROSE_TAG.sub(" ", text)), parent, depth)
        else:
            self._tagged(text, closed, parent, depth)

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
        if not text or text.isspace():
            return
        lines = text.split("\n", self.room)
        rest = lines.pop() if len(lines) > self.room else ""
        self.room -= len(lines)
        Lines(self.parts, parent).read(lines)
        if rest:
            self.part(None).add("", rest)

    def _json(
        self, value: object, label: str, part: Part, depth: int, is_new: bool = False
    ) -> None:
        if depth > MAX_DEPTH:
            part.add(label, "…")
        elif isinstance(value, dict):
            own = part if is_new else self.part(part, is_object=True)
            if any(map(str.isdigit, label)):  # An object may be filed under its record's number.
                own.add("", label)
            for name, member in value.items():
                key = name[:LONGEST_LABEL]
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
        text = _without_cdata(text)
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
            label, attributes = _local(tag[2]), _attributes(tag[3])
            inner = (
                html.unescape(text[done : following.start()].strip())
                if is_leaf and following
                else ""
            )
            # A short value is a field of the element round it, whatever its own attributes.
            if inner and " " not in inner and attributes.keys() <= _OF_A_FIELD:
                label = attributes.get("name", label)[:LONGEST_LABEL]
            elif attributes or not is_leaf:
                part = self.part(part, is_object=True)
                for name, value in attributes.items():
                    part.add(name, value)
            if is_leaf and following:
                self._text(label, inner, part, depth)
                done, skipped = following.end(), following
            elif not tag[4] and len(stack) < MAX_DEPTH:
                stack.append((tag[2], part))
        self._untagged(text[done:], parent, depth)


def _without_cdata(text: str) -> str:
    """What such a section holds is text, even where it looks like a tag."""
    first, *others = text.split("<![CDATA[")
    sections = (other.partition("]]>") for other in others)
    return first + "".join(html.escape(inner, quote=False) + rest for inner, _, rest in sections)


def _attributes(text: str) -> dict[str, str]:
    return (
        {_local(name): html.unescape(value[1:-1]) for name, value in PAIR.findall(text)}
        if text
        else {}
    )


def _local(name: str) -> str:
    """Without its namespace."""
    return name.rpartition(":")[2]
