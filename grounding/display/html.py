"""A document as HTML, with highlights put in by position after all text is escaped."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

import nh3

from grounding.display.sentence_tags import SentenceTags
from grounding.markup.addresses import absolute, bare_addresses, with_scheme
from grounding.markup.document import Document, Link, Run, Span
from grounding.markup.folding import fold

SCHEMES = {"http", "https", "mailto", "tel"}
STRUCTURE = {"p", "br", "hr", "ul", "ol", "li", "blockquote", "pre", "code", "em", "strong", "del"}
STRUCTURE |= {"a", "table", "thead", "tbody", "tr", "th", "td", *(f"h{n}" for n in range(1, 7))}
ATTRIBUTES = {"a": {"href"}, "ol": {"start"}, "th": {"align"}, "td": {"align"}}

_PLAIN = nh3.Cleaner(tags=STRUCTURE, attributes=ATTRIBUTES, url_schemes=SCHEMES)
_HIGHLIGHTED = nh3.Cleaner(
    tags=STRUCTURE | {"mark", "span", "div"},
    attributes=ATTRIBUTES
    | {
        "a": {"href", "data-cards"},
        "mark": {"data-findings"},
        "span": {"id", "data-cards", "data-sentence", "tabindex"},
        "tr": {"data-sentence"},
        "div": {"tabindex"},
        "pre": {"tabindex"},
    },
    allowed_classes={
        "mark": {"fatal", "lesser"},
        "span": {"agrees", "unsourced", "end"},
        "div": {"table-scroll"},
    },
    url_schemes=SCHEMES,
)


def sanitize(html: str) -> str:
    """Stored HTML made safe to show, with its highlights."""
    return _HIGHLIGHTED.clean(html)


def without_highlights(html: str) -> str:
    """Stored HTML made safe to send to its reader."""
    return _PLAIN.clean(html)


class Highlight(NamedTuple):
    span: Span
    finding: int
    fatal: bool


class QuietMark(NamedTuple):
    span: Span
    name: Literal["agrees", "unsourced"]


class CardMark(NamedTuple):
    span: Span
    card: int


class _Autolink(NamedTuple):
    span: Span
    address: str


_Mark = Highlight | QuietMark | CardMark | _Autolink


def to_html(
    document: Document,
    base_url: str = "",
    highlights: Sequence[Highlight | QuietMark] = (),
    cards: Sequence[CardMark] = (),
    sentences: Sequence[Span] = (),
) -> str:
    link_cards: dict[Link, list[int]] = defaultdict(list)
    marks: list[_Mark] = list(highlights)
    for card in cards:
        if (link := document.link_around(card.span)) and not link.written_at:
            link_cards[link].append(card.card)
        else:
            marks.append(card)
    for span in bare_addresses(document.text):
        marks.append(_Autolink(span, with_scheme(document[span])))
    painter, html = _Painter(marks, sentences), SentenceTags(document, sentences)
    for part in document.parts:
        if isinstance(part, str):
            html.tag(part)
        elif isinstance(part, Link):
            html.tag(_link_tag(absolute(part.target, base_url), link_cards.get(part, [])))
        else:
            for position, piece in painter.paint(part):
                html.text(position, piece)
    return "".join(html.written)


class _Painter:
    """Cuts text wherever a mark starts or ends, and wraps each piece in what covers it."""

    def __init__(self, marks: list[_Mark], sentences: Sequence[Span]) -> None:
        self.waiting = sorted(marks, key=attrgetter("span"), reverse=True)
        self.active: list[_Mark] = []
        edges = {position for mark in marks for position in mark.span}
        self.cuts = sorted(edges.union(sentence.start for sentence in sentences))
        self.anchored: set[int] = set()

    def paint(self, run: Run) -> Iterator[tuple[int, str]]:
        start, end = run.span
        cuts = self.cuts[bisect_right(self.cuts, start) : bisect_left(self.cuts, end)]
        for position, until, shown in _cut(run, cuts) if cuts else [(start, end, run.shown)]:
            if self.active:
                self.active = [mark for mark in self.active if mark.span.end > position]
            while self.waiting and self.waiting[-1].span.start <= position:
                if (mark := self.waiting.pop()).span.end > position:
                    self.active.append(mark)
            piece = escape(shown, quote=False)
            if self.active:
                piece = self._wrap(piece, run.linkable)
                for mark in reversed(self.active):
                    if isinstance(mark, QuietMark):
                        names = mark.name + " end" * (mark.span.end <= until)
                        piece = f'<span class="{names}">{piece}</span>'
            yield position, piece

    def _wrap(self, piece: str, linkable: bool) -> str:
        highlights, cards, address = [], [], ""
        for mark in self.active:
            if isinstance(mark, Highlight):
                highlights.append(mark)
            elif isinstance(mark, CardMark):
                cards.append(mark.card)
            elif isinstance(mark, _Autolink):
                address = address or mark.address
        if highlights:
            findings = sorted({highlight.finding for highlight in highlights})
            severity = "fatal" if any(highlight.fatal for highlight in highlights) else "lesser"
            anchors = "".join(
                f'<span id="highlight-{n}"></span>' for n in findings if n not in self.anchored
            )
            self.anchored.update(findings)
            piece = (
                f'{anchors}<mark class="{severity}" data-findings="{_numbers(findings)}">'
                f"{piece}</mark>"
            )
        if address and linkable:
            return f"{_link_tag(address, cards)}{piece}</a>"
        if cards:
            return f'<span data-cards="{_numbers(cards)}" tabindex="0">{piece}</span>'
        return piece


def _cut(run: Run, cuts: list[int]) -> list[tuple[int, int, str]]:
    """Where each piece starts and ends, and what it shows."""
    offsets = pairwise([0, *_shown_offsets(run, cuts), len(run.shown)])
    shown = [run.shown[first:last] for first, last in offsets]
    return list(zip([run.span.start, *cuts], [*cuts, run.span.end], shown, strict=True))


def _shown_offsets(run: Run, cuts: list[int]) -> list[int]:
    if run.shown.isascii():
        return [cut - run.span.start for cut in cuts]
    ends = list(accumulate(map(len, map(fold, run.shown)), initial=run.span.start))
    return [bisect_left(ends, cut) for cut in cuts]


def _link_tag(address: str, cards: list[int]) -> str:
    href = f' href="{escape(address)}"' if address.partition(":")[0].lower() in SCHEMES else ""
    return f'<a{href} data-cards="{_numbers(cards)}">' if cards else f"<a{href}>"


def _numbers(numbers: list[int]) -> str:
    return " ".join(map(str, dict.fromkeys(numbers)))
