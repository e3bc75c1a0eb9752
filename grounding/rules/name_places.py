"""Where a briefing says what a cited record is called: on its link, or before it in brackets."""

import re
from collections.abc import Iterator

from grounding.citations.citation import Citation
from grounding.evidence.briefing import ResolvedBriefing
from grounding.markup.document import Span
from grounding.records.record import Record
from grounding.rules.name_parts import FAMILY, HONORIFICS, JOINERS, LEGAL_FORMS
from grounding.rules.name_shapes import WORD
from grounding.rules.references import other_record_named

SHORTENED = LEGAL_FORMS | {"bros", "jr", "sr"}
TITLES = HONORIFICS | {"st", "mt"}
OPENING_BRACKET = re.compile(r"[ \0]*[(\[][ \0]*(?:[A-Za-z]+:? )?\0?$")
CLOSING_BRACKET = re.compile(r"[ \0]*[)\],;:·•|–—]|\0? - ")
BETWEEN_WORDS = re.compile(r"\0? \0?|-| & ")
OPENING_VERB = re.compile(
    r"(?:Ask|Call|Chase|Contact|Email|Invite|Meet|Message|Phone|Ping|Remind|Ring|See|Tell|Text"
    r"|Thank|Update|Visit|View|Review|Check|Invoice|Quote|Nudge|Notify|Help|For|From|At|With"
    r"|Then|Also|Today|Yesterday|Tomorrow)[ \0]+(?=[^\W_])"
)
LONGEST_NAME = 160


def names_beside(briefing: ResolvedBriefing, citation: Citation, record: Record) -> Iterator[Span]:
    is_titled = briefing.document.text.endswith(f" {record.title} (", 0, citation.span.start)
    before = None if is_titled else _before_brackets(briefing, citation)
    for span in (_link_text(briefing, citation, record), before):
        if span:
            # The verb of "Call Summit Homes" has a capital, but is no part of the name.
            verb = OPENING_VERB.match(briefing.document.text, *span)
            yield Span(verb.end(), span.end) if verb else span


def _link_text(briefing: ResolvedBriefing, citation: Citation, record: Record) -> Span | None:
    if not citation.link or other_record_named(briefing, citation.link, record):
        return None
    words = [
        word
        for word in WORD.finditer(briefing.document.text, *citation.span)
        if not briefing.references.touches(Span(*word.span()))
    ]
    capitalised = [word for word in words if _is_capitalised(word[0])]
    if not capitalised:
        return None
    name = Span(capitalised[0].start(), capitalised[-1].end())
    ordinary = [word for word in words if word[0].islower() and word[0] not in JOINERS]
    # "their Salesforce page" is a description, but "call Summit Ridge Homes" holds a name.
    if ordinary and (len(capitalised) < 2 or any(name.holds(Span(*w.span())) for w in ordinary)):
        return None
    return None if briefing.references.touches(name) else name


def _before_brackets(briefing: ResolvedBriefing, citation: Citation) -> Span | None:
    text = briefing.document.text
    earliest = max(citation.span.start - LONGEST_NAME, 0)
    if not CLOSING_BRACKET.match(text, citation.span.end):
        return None
    bracket = OPENING_BRACKET.search(text, max(citation.span.start - 24, 0), citation.span.start)
    if not bracket:
        return None
    name = _capitalised_words_before(text, earliest, bracket.start())
    if not name or briefing.references.touches(name):
        return None
    # A link's text is judged against the link's own record.
    link = briefing.link_around(Span(name.end - 1, name.end))
    return None if link and link.record else name


def _capitalised_words_before(text: str, earliest: int, end: int) -> Span | None:
    words = list(WORD.finditer(text, earliest, end))
    if not words:
        return None
    ending = text[words[-1].end() : end]
    if ending and not (ending == "." and words[-1][0].lower() in SHORTENED):
        return None
    start, following = None, None
    for word in reversed(words):
        if following:
            between = text[word.end() : following.start()]
            before_legal_form = between == ", " and following[0].lower() in LEGAL_FORMS
            is_shortened = between == ". " and (word[0].lower() in TITLES or len(word[0]) == 1)
            if not (BETWEEN_WORDS.fullmatch(between) or before_legal_form or is_shortened):
                break
        if _is_capitalised(word[0]):
            start = word.start()
        elif not (following and _joins(word[0], following[0])):
            break
        following = word
    return None if start is None else Span(start, words[-1].end())


def _joins(word: str, following: str) -> bool:
    """Inside a name, as in "Route 9 Diner" and "Baker and Sons"."""
    if word == "and":
        return following.lower() in FAMILY | LEGAL_FORMS
    return word.isdigit() or word in JOINERS - {"the"}


def _is_capitalised(word: str) -> bool:
    """So are "eBay" and "3M"."""
    return word[0].isupper() or word[1:2].isupper()
