"""Links that stay written out in the rendered text: other dialects', and Markdown's in code."""

import re

from grounding.markup.document import Cover, Document, Link, Span
from grounding.markup.folding import EDGE

_RELATIVE = r"\.{0,2}/|#?[A-Za-z][\w.-]{0,80}+(?:/|\?(?=\w++=))(?=[\w/.?=&;-]{0,200}?\d)"
_START = rf"(?:(?i:https?:|mailto:|tel:|www\.)|{_RELATIVE})"
_TARGET = rf"\0?(?P<target>{_START}[^\s\0<>|()\[\]\"'“”]*+)(?<![.,;:!?])\0?"
_TEXT = r"(?P<text>[^\[\]\n]{0,300}+)"
_PIPE = r" ?[|\t] ?"
"""In a table, the pipe has split the link over two cells."""

DIALECTS = {
    "Markdown": rf"\[{_TEXT}\](?:[ \n]?\0?\( ?|: )<?{_TARGET}",
    "Markdown, back to front": rf"\((?P<text>[^()\n]{{1,300}}+)\)\[{_TARGET}\]",
    "Slack": rf"<{_TARGET}{_PIPE}(?P<text>[^<>\n]{{0,300}}+)>",
    "HTML": rf"<[aA]\s(?:[^<>]{{0,300}}?\s)?(?i:href) ?= ?[\"'“”]?{_TARGET}[^<>]{{0,300}}+>"
    r"(?:(?P<text>(?:[^<]|<(?!/?[aA]\b)){0,500}+)</[aA]>)?",
    "Jira": rf"\[(?P<text>[^\[\]|\t\n]{{1,300}}+)[|\t] ?{_TARGET}[\]|]",
    "BBCode": rf"\[(?i:url)=\"?{_TARGET}\"?\]{_TEXT}\[/",
    "MediaWiki and Org": rf"\[{_TARGET}(?: |\]\[){_TEXT}\]",
    "Textile": rf"\"(?P<text>[^\"\n]{{1,300}}+)\":(?P<target>{_START}[^\s\0<>|()\"]*[\w/])",
}
# Each starts with a fixed character, so a text that lacks it is not searched.
_PATTERNS = [(pattern.lstrip("\\")[0], re.compile(pattern)) for pattern in DIALECTS.values()]


def add_written_links(document: Document) -> None:
    """They are shown as they are written, and are checked as links."""
    text = document.text
    matches = [
        match
        for opener, pattern in _PATTERNS
        if (start := text.find(opener)) >= 0
        for match in pattern.finditer(text, start)
    ]
    if not matches:
        return
    taken = Cover(len(text), [link.span for link in document.links])
    for match in matches:
        address = Span(*match.span("target"))
        span = Span(*match.span("text")) if (match["text"] or "").strip(f" {EDGE}") else address
        if not taken.touches(span):
            taken.add(span)
            taken.add(address)
            document.links.append(Link(match["target"], span, address))
    document.links.sort(key=lambda link: link.span.start)
