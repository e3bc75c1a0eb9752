"""What the model's input says about a name: whose it is, and whether it is a name at all."""

import re
from collections.abc import Iterator
from itertools import chain

from grounding.citations.links import link_reader
from grounding.citations.numbers import number_reader
from grounding.evidence.given import Given
from grounding.lazy import cached_property
from grounding.profile import RecordType
from grounding.records.record import Record

MAX_LINES = 10
"""Of those that have a name, and of the fields either side of one."""
REACH = 200
FIELD = re.compile(r"""[\s*"'<-]*+[A-Za-z][\w ]{0,30}+["'*]*+[:=>]""")
BLOCK_EDGE = re.compile(r"\s*+(?:$|[{}#]|---|</|<\w++>$)")
NAMING_FIELD = "name|company|organi[sz]ation|client|account|contact"
WHOLE_VALUE = re.compile(r"""\s*+(?:$|[,;.|"'<\]()–—-])""")


class Naming:
    def __init__(self, given: Given, briefing_text: str) -> None:
        self.given, self.briefing_text = given, briefing_text
        self.numbers, self.links = number_reader(given.profile), link_reader(given.profile)

    def is_common(self, word: str) -> bool:
        """Written in lower case, it is one of this company's ordinary words."""
        return word in self._lower_case or f"{word}s" in self._lower_case

    def ties(self, words: str, record: Record) -> bool:
        """Whether one line has both, or the words are a field of the record's block."""
        if not (lines := sorted(self.given.lines_with(words))[:MAX_LINES]):
            return False
        if self.given.has_together(words, record):
            return True
        fields = [index for index in lines if FIELD.match(self.given.lines[index])]
        own = self.given.lines_of(record) if fields else set()
        return any(self._anchor(index, own, record.type) in own for index in fields)

    def calls_a_record(self, name: str, type_: RecordType) -> bool:
        """Whether it gives exactly this as the name of some record of this type."""
        field = rf"(?i:{NAMING_FIELD}|{re.escape(type_.label)})[\"'*]*[:=>][ \"'*]*\Z"
        for index in sorted(self.given.lines_with(name))[:MAX_LINES]:
            before, found, after = self.given.lines[index].partition(name)
            before, after = before[-REACH:], after[:REACH]
            if found and WHOLE_VALUE.match(after):
                beside = [*before.rstrip(" :,|\t(–—-").split()[-1:], *_bracketed(after)]
                if re.search(field, before) or any(
                    type_ in self._types_in(word) for word in beside
                ):
                    return True
        return False

    def _anchor(self, index: int, own: set[int], type_: RecordType) -> int | None:
        """The nearest line of its block that has a record of this type, above for choice."""
        above = range(index, max(index - MAX_LINES, -1), -1)
        below = range(index + 1, min(index + MAX_LINES, len(self.given.lines)))
        for near in chain(self._within_block(above), self._within_block(below)):
            if near in own or type_ in self._types_in(self.given.lines[near][: 5 * REACH]):
                return near
        return None

    def _within_block(self, indexes: range) -> Iterator[int]:
        for index in indexes:
            line = self.given.lines[index]
            is_edge = BLOCK_EDGE.match(line)
            if not is_edge or (indexes.step < 0 and line.startswith("#")):
                yield index
            if is_edge:
                return

    def _types_in(self, text: str) -> set[RecordType]:
        types = {target.type for _, target in self.links.find(text)}
        return types | {number.type for _, number in self.numbers.find(text)}

    @cached_property
    def _lower_case(self) -> set[str]:
        words = {*self.given.text.split(), *self.briefing_text.split()}
        return {word.strip("\"'()[].,;:!?") for word in words if word.islower()}


def _bracketed(after: str) -> list[str]:
    return re.findall(r"\A(?:\]| )\(([^()\s]++)\)", after)
