"""Finds everything in a document that points at a record."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from grounding.citations.links import LinkReader, link_reader
from grounding.citations.numbers import Number, NumberReader, bare_number, number_reader
from grounding.citations.targets import Target
from grounding.markup.addresses import absolute, bare_addresses, is_route, with_scheme
from grounding.markup.document import Cover, Document, Link, Span
from grounding.markup.folding import DASHES, readable
from grounding.profile import Profile, RecordType
from grounding.records.record import Lookup, Record, canonical

LEADING_DIGITS = re.compile(rf"[0-9]{{3,}}+(?:$|(?<!\b20[0-9][0-9])(?=: | [-{DASHES}] ))")
"""A link's text that is a number, or begins with one. Fewer digits are a footnote's."""


@dataclass(eq=False)
class Citation:
    """One occurrence of a number, a bare address or a link."""

    span: Span
    text: str
    """The number as written, or the whole address without any wrapper."""
    number: Number | None = None
    target: Target | None = None
    link: Link | None = None
    """The link whose target this is."""
    record: Record | None = None
    """Set once it is looked up."""

    def __post_init__(self) -> None:
        cited = self.number or self.target
        self._likeliest_type = cited.type if cited else None
        self.lookups: tuple[Lookup, ...] = cited.lookups if cited else ()
        self.is_guess = bool(cited and cited.is_guess)

    @property
    def type(self) -> RecordType | None:
        return self.record.type if self.record else self._likeliest_type

    @property
    def is_missing(self) -> bool:
        return self.record is None and bool(self.lookups) and not self.is_guess

    @property
    def identity(self) -> Hashable:
        """The same for every spelling of one citation."""
        if self.number:
            return self.type and self.type.name, self.number.canonical
        if self.target and (self.record or self.is_missing):
            return self.type and self.type.name, tuple(map(canonical, self.target.values))
        page, _, fragment = self.text.partition("#")
        return self.text if is_route(fragment) or page.endswith("/") else page


def find_citations(document: Document, profile: Profile) -> list[Citation]:
    """In reading order, a link before the numbers and addresses in its text."""
    links = link_reader(profile)
    citations = []
    for link in document.links:
        address = absolute(link.target, profile.base_url, *links.hosts)
        if address.startswith(("http:", "https:")):
            address, target = links.follow(address)
            citations.append(Citation(link.span, address, target=target, link=link))
    by_link = {citation.link: citation for citation in citations}
    written = [link.written_at for link in document.links if link.written_at]
    in_address = Cover(len(document.text), written)
    for span in bare_addresses(document.text, *links.hosts):
        if not in_address.touches(span):
            address, target = links.follow(with_scheme(document[span]))
            citations.append(Citation(span, address, target=target))
        in_address.add(span)
    for span, found in _numbers(document, number_reader(profile), citations):
        if in_address.touches(span):
            continue
        if not (text := document[span]).isalnum():
            text = readable(text)
        number: Number | None = found
        if not text[0].isalpha() and (around := by_link.get(document.link_around(span))):
            number = _in_link(found, text, around, links)
        if number:
            citations.append(Citation(span, text, number=number))
    return sorted(citations, key=lambda citation: citation.span.start)


def _numbers(
    document: Document, reader: NumberReader, links: list[Citation]
) -> Iterator[tuple[Span, Number]]:
    """A bare number may also have its cue in a column's header, or in the link that it is on."""
    if reader.bare is None:
        return reader.find(document.text)
    by_end: dict[int, tuple[Span, Number]] = {}
    for citation in links:
        type_ = citation.type
        digits = LEADING_DIGITS.match(document.text, *citation.span) if citation.link else None
        if digits and type_ and type_.bare:
            by_end[digits.end()] = Span(*digits.span()), Number(type_, "", digits[0])
    by_end |= {span.end: (span, number) for span, number in reader.find(document.text)}
    for cell in reader.bare.in_columns(document):
        if cell.types:
            by_end[cell.span.end] = cell.span, bare_number(cell)
        elif (found := by_end.get(cell.span.end)) and found[1].is_bare:
            del by_end[cell.span.end]
    return (found for found in by_end.values() if not reader.ignores(found[1]))


def _in_link(number: Number, text: str, link: Citation, links: LinkReader) -> Number | None:
    """What digits in a link's text are, given where the link goes. None if they are only its id."""
    target = link.target
    if not number.is_bare:
        # In "TTK10001, [33105](/cases/33105)" the digits drop no prefix.
        return None if target and text in target.values and text != str(number) else number
    target = target or links.read_elsewhere(link.text)
    fits = (target, *target.equals) if target else ()
    types = [fit.type for fit in fits if fit.type in (number.type, *number.other_types)]
    is_its_id = number.rest in re.findall("[0-9]+", link.text.split("/", 3)[-1])
    if not (target and types):
        return None if is_its_id and text.startswith("#") else number
    columns = {types[0].number_column, types[0].digits_column}
    if number.rest in target.values and columns.isdisjoint(target.template.columns):
        return None
    return number._replace(type=types[0], other_types=tuple(types[1:]))
