"""One of a type's `links`: what fits it, what nearly does, and a record's address by it."""

import re
from collections.abc import Sequence
from itertools import count
from urllib.parse import quote

from grounding.citations.pages import Page, decoded
from grounding.profile import PLACEHOLDER, RecordType
from grounding.records.record import Record

FIRST_MARK = 0xE000
MARK = re.compile("([\ue000-\uf8ff])")
"""Stands for a placeholder while a template is taken apart: a column may be called "Ticket #"."""
WILDCARD = re.compile(r"(?<![^/#=])\*(?![^/?#&;])")
PLAIN_WORD = re.compile(r"[^\W\d]+(?:[-. ][^\W\d]+)*")
PAGES = {"new", "create", "search", "list", "index", "all", "-1"}
"""Values that name a page even where any text could be a key. ServiceNow's new record is -1."""


class Template:
    def __init__(self, type_: RecordType, text: str) -> None:
        self.type, self.text = type_, text
        marks = map(chr, count(FIRST_MARK))
        self._placeholders = {next(marks): match for match in PLACEHOLDER.finditer(text)}
        in_order = iter(self._placeholders)
        self.shape = PLACEHOLDER.sub(lambda _: next(in_order), text)
        """The same for two types' templates that differ only in their columns."""
        before, hash_, fragment = self.shape.partition("#")
        path, _, query = before.partition("?")
        page = Page(decoded(path).strip("/"), query, fragment)
        self.has_fragment = bool(hash_)
        route, self.parameters = page.route(self.has_fragment), page.parameters(self.has_fragment)
        held = [
            self._placeholders[m] for m in MARK.findall(route + "".join(self.parameters.values()))
        ]
        self.columns = [placeholder[1] for placeholder in held]
        self.takes_text = [bool(placeholder[2]) for placeholder in held]
        self.words = page.segments(self.has_fragment)
        self.has_words = any(map(str.isalnum, MARK.sub("", self.shape)))
        self.particularity = self.has_fragment + len(self.parameters), -self.words.count("*")
        """Of two templates that an address fits, the one that says more of it is meant."""
        self.start = re.split(f"{MARK.pattern}|\\*", page.path)[0]
        """How the path of each of its pages begins."""
        self._route = re.compile(self._expression(route, exact=True))
        is_number = self.columns == [type_.number_column] and self.takes_text == [True]
        if not route and is_number and (type_.prefixes or type_.pattern):
            # Jira adds ?selectedIssue=OPS-12 to any page, and a number says what it is by itself.
            self._route = re.compile(".*")
        self._values = {
            name: re.compile(self._expression(value, exact=True, in_query=True))
            for name, value in self.parameters.items()
        }
        places = count()
        marked = MARK.sub(lambda _: f"{{{next(places)}}}", self.shape)
        self._format, self._wildcard_count = WILDCARD.subn(lambda _: f"{{{next(places)}}}", marked)
        self.segments = [self.loosely(word) for word in self.words]

    def fit(self, page: Page) -> tuple[str, ...] | None:
        """The placeholders' values, if the page is one of this template's."""
        if not (match := self._route.fullmatch(page.route(self.has_fragment))):
            return None
        values = match.groups()
        given = page.parameters(self.has_fragment) if self._values else {}
        for name, pattern in self._values.items():
            if name not in given or not (match := pattern.fullmatch(given[name])):
                return None
            values += match.groups()
        return None if self.names_a_page(values) else values

    def resemblance(self, segments: list[str]) -> tuple[int, list[str]]:
        """How many leading segments are like this template's, and the values in them."""
        count, values = 0, list[str]()
        for pattern, segment in zip(self.segments, segments, strict=False):
            if not (match := pattern.fullmatch(segment)):
                break
            count += 1
            values += match.groups()
        return count, values

    def loosely(self, piece: str, in_query: bool = False) -> re.Pattern[str]:
        """For a segment or a parameter's value, as a model may misspell it."""
        return re.compile(self._expression(piece, exact=False, in_query=in_query), re.IGNORECASE)

    def names_a_page(self, values: Sequence[str]) -> bool:
        if all(map(str.isdecimal, values)):
            return False
        for column, takes_text, value in zip(self.columns, self.takes_text, values, strict=False):
            any_text_is_a_key = takes_text and column != self.type.number_column
            if value.lower() in PAGES or (not any_text_is_a_key and PLAIN_WORD.fullmatch(value)):
                return True
        return False

    def wildcards(self, page: Page) -> tuple[str, ...]:
        """What a page has where this template has `*`."""
        if "*" not in self.words:
            return ()
        pairs = zip(self.words, page.segments(self.has_fragment), strict=False)
        return tuple(segment for word, segment in pairs if word == "*")

    def fill(self, record: Record, wildcards: Sequence[str] = ()) -> str | None:
        """None if a column is empty, or nothing says what stands for a `*`."""
        values = [record.row.get(match[1], "") for match in self._placeholders.values()]
        if len(wildcards) != self._wildcard_count or not all(values):
            return None
        values += wildcards
        return self._format.format(
            *[v if v.isdigit() and v.isascii() else quote(v, "") for v in values]
        )

    def _expression(self, template: str, exact: bool, in_query: bool = False) -> str:
        # A value may be a whole query itself, to which more can be added.
        in_query = in_query or "?" in template
        any_text = "([^/&^]{1,500}?)" if in_query else "([^/]{1,500}?)"
        expression = ""
        for piece in re.split(f"{MARK.pattern}|({WILDCARD.pattern})", template):
            if placeholder := self._placeholders.get(piece):
                expression += "([0-9]+)" if exact and not placeholder[2] else any_text
            elif piece == "*":
                expression += "[^/]++"
            elif piece:
                expression += re.escape(piece) if exact else _misspellings(piece)
        return expression + "(?:[&^].*)?" * in_query


def _misspellings(literal: str) -> str:
    """Allows `-` for `_`, singular for plural or the reverse, and a script without its ending."""

    def either_number(word: str) -> str:
        if word.endswith(("ies", "y")):
            return re.sub("(ies|y)$", "(?:y|ies|ys)", word)
        return re.sub("e?s?$", "(?:e|s|es)?", word, count=1) if len(word) > 2 else word

    name, *ending = re.split(r"(?<=\w)(\.(?:php|aspx?|do|pl|cgi|jspa?))$", literal.lower())
    return "".join(
        "[-_]?" if piece in "-_" else either_number(piece) if piece.isalpha() else re.escape(piece)
        for piece in re.findall(r"[a-z]+|.", name)
    ) + (f"(?:{re.escape(ending[0])})?" if ending else "")
