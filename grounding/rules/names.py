"""A name that is not the cited record's.

The records and the input are asked first. Only when they say nothing does a phrase's shape decide.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz import fuzz

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.everyday import is_everyday
from grounding.evidence.naming import Naming
from grounding.kinds import Kind
from grounding.lazy import cached_property
from grounding.markup.document import Span
from grounding.markup.folding import caseless, fold
from grounding.records.record import Record
from grounding.rules.fault import Fault
from grounding.rules.name_parts import FAMILY, FIRMS, HONORIFICS, JOINERS, LEGAL_FORMS, TRADES
from grounding.rules.name_places import names_beside
from grounding.rules.name_shapes import Shape, shape_of, stems, unusual_words
from grounding.wording import shortened

FILLERS = LEGAL_FORMS | JOINERS | HONORIFICS
GENERIC = FIRMS | TRADES | FAMILY
IN_A_SENTENCE = re.compile(r"\b(?:Call|Email|Phone|Ring|Ask|[a-z]{2,}+) \0?\Z")
GOES_ON = re.compile(r"\0?(?: \([^()\n]*+\))? (?:is|are|ha[sd]|have|[a-z]{2,}(?:s|ed))\b")
LOWER_CASE_WORD = re.compile(r"\b[^\W\d_A-Z]{3,}\b")


def name_mismatches(briefing: ResolvedBriefing) -> Iterator[Fault]:
    judge = _Judge(briefing)
    for citation, record in briefing.cited:
        if not (record.type.named and record.title):
            continue
        for span in names_beside(briefing, citation, record):
            name = briefing.document.words(span)
            if judge.is_another_name(name, span, record):
                subject = record.name if record.numbers else f"This {record.type.label}"
                message = f"{subject} is {record.title}, not {shortened(name)}."
                identity = (caseless(name), record.identity)
                yield Fault(Kind.NAME_MISMATCH, identity, name, message, (span,))


class _Judge:
    def __init__(self, briefing: ResolvedBriefing) -> None:
        self.briefing = briefing
        self.naming = Naming(briefing.given, briefing.document.text)
        self._shapes: dict[str, Shape] = {}

    def is_another_name(self, name: str, span: Span, record: Record) -> bool:
        if name == record.title or not (written := _telling(name)):
            return False
        title = _telling(record.title) or tuple(stems(record.title))
        if set(written) <= set(title):
            return False
        # "Harbor Point" shares a word with Harbor View, but not if it is a customer itself.
        if written not in self._titles and (
            _resembles(written, title) or not self._reads_as_a_name(name, span, record)
        ):
            return False
        return not self._belongs_with(name, record)

    def _reads_as_a_name(self, name: str, span: Span, record: Record) -> bool:
        if name not in self._shapes:
            self._shapes[name] = shape_of(name, self.naming.is_common)
        shape, written, text = self._shapes[name], _telling(name), self.briefing.document.text
        if shape is Shape.NAME and self._is_english:
            return True
        if shape is not Shape.LABEL and written in self._short_titles:
            return True
        is_labelled = len(written) == 1 and shape is Shape.LABEL and not name.isupper()
        if not is_labelled and self.naming.calls_a_record(name, record.type):
            return True
        if not self._is_english:
            return stems(name)[-1] in LEGAL_FORMS
        # A label stands apart. English gives capitals inside a sentence only to names.
        return shape is Shape.UNSURE and bool(
            IN_A_SENTENCE.search(text, max(span.start - 20, 0), span.start)
            or GOES_ON.match(text, span.end)
        )

    def _belongs_with(self, name: str, record: Record) -> bool:
        """As its contact does, or its branch, by its own columns or by the input."""
        unusual = set(unusual_words(name, self.naming.is_common)) - set(_telling(record.title))
        words = sorted(unusual or _telling(name))
        kin = [record, *self._children[record.type.name, record.key]]
        values = (value for each in kin for value in each.row.values())
        if any(set(words) <= set(_telling(value[:500])) for value in values if "@" not in value):
            return True
        return any(self.naming.ties(" ".join(words), each) for each in kin)

    @cached_property
    def _titles(self) -> set[tuple[str, ...]]:
        """Of the named records that were looked up."""
        return {_telling(r.title) for r in self.briefing.resolver.records if r.type.named}

    @cached_property
    def _short_titles(self) -> set[tuple[str, ...]]:
        return {title[:end] for title in self._titles for end in range(1, len(title))}

    @cached_property
    def _children(self) -> dict[tuple[str, str], set[Record]]:
        children = defaultdict(set)
        for _, record in self.briefing.cited:
            for type_name, column in record.type.belongs_to.items():
                children[type_name, record.row[column]].add(record)
        return children

    @cached_property
    def _is_english(self) -> bool:
        words = LOWER_CASE_WORD.findall(self.briefing.document.text, 0, 1500)
        return len(words) < 12 or sum(map(is_everyday, words)) > len(words) * 0.4


@lru_cache(maxsize=1024)
def _telling(phrase: str) -> tuple[str, ...]:
    return tuple(word for word in stems(fold(phrase)) if word not in FILLERS)


@lru_cache(maxsize=1024)
def _resembles(written: tuple[str, ...], title: tuple[str, ...]) -> bool:
    """By a distinctive word, by initials, or with its words run together, parted or cut short."""
    own = [word for word in title if word not in GENERIC] or list(title)
    distinctive = [word for word in own if not is_everyday(word, business_only=True)] or own
    # The ratio allows a slip of spelling, and "Mueller" for "Müller".
    if any(fuzz.ratio(one, other) >= 83 for one in written for other in distinctive):
        return True
    initials, joined = "".join(word[:1] for word in title), "".join(written)
    if any(len(word) > 1 and initials.startswith(word) for word in written):
        return True
    short = "".join(word for word in written if word not in GENERIC)
    return "".join(own[:2]) in joined or (len(short) > 2 and "".join(title).startswith(short))
