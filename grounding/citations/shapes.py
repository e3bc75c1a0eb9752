"""Matches a page against the templates of one base URL: exactly, or as a model misspelt one."""

import re
from functools import lru_cache

from grounding.citations.numbers import NumberReader
from grounding.citations.pages import Page
from grounding.citations.targets import Target, looks_like_a_key, one_of, serves_any_type
from grounding.citations.templates import MARK, PLAIN_WORD, Template
from grounding.markup.folding import squeeze

LEADING_ID = re.compile(r"[0-9]+(?![A-Za-z0-9])")
CHILD = re.compile(r"[A-Za-z][\w-]*/[0-9]+")
ACTIONS = {"view", "show", "edit", "detail", "details", "id"}
"""Words that models put between a resource and its id."""
SEARCHES = {"q", "query", "search", "s", "term", "jql", "filter", "text", "fulltext"}
"""Parameters whose value is looked for, and need not exist."""


class Shapes:
    def __init__(self, templates: list[Template], numbers: NumberReader) -> None:
        self.numbers = numbers
        paths = [t for t in templates if t.has_words and not t.parameters]

        @lru_cache(maxsize=64)
        def starting_like(segment: str) -> list[Template]:
            return [template for template in paths if template.segments[0].fullmatch(segment)]

        @lru_cache(maxsize=64)
        def starting_with(segment: str) -> list[Template]:
            return [t for t in templates if segment.startswith(t.start.partition("/")[0])]

        self._starting_like, self._starting_with = starting_like, starting_with
        self._queries = [_Query(t) for t in templates if t.parameters]
        self._longest = max((len(t.segments) for t in templates), default=0)

    def exact(self, page: Page) -> Target | None:
        fits = []
        for template in self._starting_with(page.path.partition("/")[0]):
            if page.path.startswith(template.start) and (values := template.fit(page)):
                fits.append(Target(template, values, wildcards=template.wildcards(page)))
        if len(fits) > 1:
            most = max(fit.template.particularity for fit in fits)
            fits = [fit for fit in fits if fit.template.particularity == most]
        return one_of(fits, self.numbers) if fits else None

    def inexact(self, page: Page) -> Target | None:
        return self._by_path(page) or self._by_query(page)

    def _by_path(self, page: Page) -> Target | None:
        outer = page.segments(False)
        whole = page.segments(True) if page.fragment else outer
        alike = []
        for template in self._starting_like(whole[0]) if whole else ():
            if segments := whole if template.has_fragment else outer:
                count, values = template.resemblance(segments)
                if values and (not serves_any_type(template) or looks_like_a_key(values[-1])):
                    alike.append((template, count, values))
        if not alike:
            return None
        template, count, values = max(
            alike, key=lambda fit: (fit[1], len(fit[2]) == len(fit[0].columns))
        )
        rest = (whole if template.has_fragment else outer)[count:]
        if values[-1].lower() in ACTIONS and rest and not PLAIN_WORD.fullmatch(rest[0]):
            values[-1] = rest.pop(0)
        incomplete = len(values) < len(template.columns)
        if template.names_a_page(values) or (incomplete and not rest):
            return self._parent(page, count, template)
        if rest and (subpage := self._subpage(page, template, rest)):
            return subpage
        if incomplete and (parent := self._parent(page, count + len(rest), template)):
            return parent._replace(misshapen=True)
        child = "/".join(rest) if CHILD.fullmatch("/".join(rest)) else ""
        twins = [other for other, _, _ in alike if other.shape == template.shape]
        return one_of([self._misshapen(t, page, values, child) for t in twins], self.numbers)

    def _subpage(self, page: Page, template: Template, rest: list[str]) -> Target | None:
        """A page of the record's own that the CRM can be trusted to serve."""
        if "//" in page.path:
            return None
        child, in_fragment = "/".join(rest), template.has_fragment
        parent = page.cut(len(page.segments(in_fragment)) - len(rest), in_fragment)
        # As in notes/7, and in #ticket/zoom/13/456, where a one-page app opens one message.
        if CHILD.fullmatch(child) or (in_fragment and child.isdigit()):
            target = self.exact(parent)
            return target and target._replace(child=child)
        # As in Case/ID/related/Emails/view, for Case/ID/view.
        if len(rest) > 2 and rest[-1] == template.words[-1] and not in_fragment:
            return self.exact(Page(f"{parent.path}/{rest[-1]}"))
        return None

    def _parent(self, page: Page, length: int, like: Template) -> Target | None:
        ends = range(min(length - 1, self._longest), 0, -1)
        parents = (self.exact(page.cut(end, like.has_fragment)) for end in ends)
        return next(filter(None, parents), None)

    def _by_query(self, page: Page) -> Target | None:
        # A board's further pages take ?selectedIssue= as the board does.
        ends = range(min(len(page.segments(False)) - 1, self._longest), 0, -1)
        for end in ends if page.query and self._queries else ():
            parent = self.exact(page.cut(end, False)._replace(query=page.query))
            if parent and parent.template.parameters:
                return parent
        fits = [
            self._misshapen(query.template, page, values, "")
            for query in self._queries
            if (values := query.values_in(page, self.numbers))
            and not query.template.names_a_page(values)
        ]
        return one_of(fits, self.numbers) if fits else None

    def _misshapen(self, template: Template, page: Page, values: list[str], child: str) -> Target:
        ids, number = [], None
        for value, takes_text in zip(values, template.takes_text, strict=False):
            if value.isdigit() and value.isascii() and not self.numbers.patterns:
                ids.append(value)
            elif (template.parameters or not takes_text) and (
                number := self.numbers.read(value) or self.numbers.read(value.upper())
            ):
                ids = values
                break
            elif takes_text:
                ids.append(value)
            elif digits := LEADING_ID.match(value):
                ids.append(digits[0])
        return Target(template, tuple(ids), number, True, child, template.wildcards(page))


class _Query:
    """A template with parameters, as a model may get it wrong."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self.fixed: dict[str, re.Pattern[str]] = {}
        self.open: dict[str, re.Pattern[str]] = {}
        for name, value in template.parameters.items():
            patterns = self.open if MARK.search(value) else self.fixed
            patterns[squeeze(name)] = template.loosely(value, in_query=True)
        self.id_names = ("id", f"{squeeze(template.type.name)}id")

    def values_in(self, page: Page, numbers: NumberReader) -> list[str]:
        """Empty for a list, and for another resource that the same script serves."""
        template = self.template
        segments = page.segments(template.has_fragment)
        count, values = template.resemblance(segments)
        if count < len(template.segments) or (segments and not count):
            return []
        given = {squeeze(name): v for name, v in page.parameters(template.has_fragment).items()}
        agree = [bool(p.fullmatch(given[name])) for name, p in self.fixed.items() if name in given]
        if not all(agree) or (self.fixed and not agree):
            return []
        for name, pattern in self.open.items():
            if match := pattern.fullmatch(given.get(name, "")):
                values += match.groups()
            elif name not in given and (stray := self._stray(given, segments[count:], numbers)):
                values.append(stray)
        return values if len(values) == len(template.columns) else []

    def _stray(self, given: dict[str, str], rest: list[str], numbers: NumberReader) -> str:
        """An id under another name or in the path, or one of the type's numbers."""
        ids = [given.get(name, "") for name in self.id_names] + rest[:1]
        for name, value in given.items():
            number = None if name in SEARCHES else numbers.read(value.rpartition("=")[2])
            if number and number.type is self.template.type and not str(number).isdigit():
                ids.append(value.rpartition("=")[2])
        return next((id_ for id_ in ids if any(map(str.isdigit, id_))), "")
