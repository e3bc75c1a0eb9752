"""People and companies that are nowhere in the input."""

import re
from collections.abc import Iterator

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.english import is_past, word_set
from grounding.evidence.everyday import is_everyday
from grounding.evidence.people import Name, given_names
from grounding.kinds import Kind
from grounding.rules.fault import Fault
from grounding.rules.statements.telling import misstated

_FIRMS = word_set(
    """inc llc llp ltd limited corp corporation co company gmbh plc group holdings associates
    brothers bros sons partners industries enterprises services solutions systems supply supplies
    logistics consulting contractors technologies labs"""
)
_EVERYONES = word_set(
    """slack zoom teams outlook excel gmail google microsoft salesforce zendesk jira hubspot
    servicenow redmine whatsapp linkedin docusign fedex dhl english christmas easter thanksgiving
    halloween juneteenth eastern pacific central european american british wi fi"""
)
"""Names that a model may use without being given them."""
_TITLED = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof)\.? $")
_POSSESSED = re.compile(r"['’]s \w+(?:[ie]an|ish|ese|ic)$")
"""In "Luca's Umbrian lead", only Luca is a name."""
_GREETING = re.compile(
    r"(?i)\b(?:morning|afternoon|hi|hello|hey|dear|thanks|luck|job|work|done|day|regards|cheers|best"
    r"|(?:briefing|plan|focus|brief|prepared) for),? \0?$"
)
_ACTS = re.compile(r"['’]s\b| (?:says|wants|has|is)\b| ([a-z]+)")
LONGEST_GREETING = 80


def unsourced_names(briefing: ResolvedBriefing) -> Iterator[Fault]:
    statements, given, greeted = briefing.statements, briefing.given, set[str]()
    for name in statements.names:
        if _is_only_words(briefing, name):
            continue
        own = name.words[:-1] if _ends_in_an_adjective(briefing, name) else name.words
        unknown = [w for w in own if w not in greeted and not _is_known(briefing, w)]
        if not (unknown and (clause := statements.clause_at(name.span.start))):
            continue
        if _is_greeted(briefing, clause, name):
            greeted.update(name.words)  # The recipient's name need not be in the input.
        elif _is_a_name(briefing, clause, name, unknown) and not given.has_word(
            "".join(name.words)
        ):
            written = briefing.document.words(name.span)
            message = f"{written} is not in the model's input or in a cited record."
            yield misstated(briefing, Kind.UNSOURCED_NAME, name.span, message)


def _ends_in_an_adjective(briefing: ResolvedBriefing, name: Name) -> bool:
    return bool(_POSSESSED.search(briefing.document[name.span]))


def _is_only_words(briefing: ResolvedBriefing, name: Name) -> bool:
    """Such as a heading's."""
    start = name.span.start
    if name.words[1:] and name.words[-1] == "eve":
        return True
    return (
        given_names().isdisjoint(name.words)
        and all(map(is_everyday, name.words))
        and not _TITLED.search(briefing.document.text, max(start - 7, 0), start)
    )


def _is_known(briefing: ResolvedBriefing, word: str) -> bool:
    dossiers = briefing.statements.dossiers
    return (
        word in _EVERYONES
        or word in dossiers.column_words
        or word in dossiers.general.words
        or briefing.given.has_word(word)
    )


def _is_greeted(briefing: ResolvedBriefing, clause: Clause, name: Name) -> bool:
    sentence, start = clause.sentence, name.span.start
    is_opening = sentence.span.start == 0 and sentence.span.end < LONGEST_GREETING
    is_title = is_opening and not (
        sentence.subject or any(c.is_past or c.is_advice for c in sentence.clauses)
    )
    return is_title or bool(_GREETING.search(briefing.document.text[max(start - 24, 0) : start]))


def _is_a_name(briefing: ResolvedBriefing, clause: Clause, name: Name, unknown: list[str]) -> bool:
    text, (start, end), words = briefing.document.text, name.span, name.words
    first = words[len(words) > 2 and is_everyday(words[0])]  # After a role: "Adjuster Carl Jessup".
    is_rare = any(not is_everyday(word) and len(word) > 2 for word in unknown)
    if first in given_names() or _TITLED.search(text, max(start - 7, 0), start):
        is_place = text[max(start - 3, 0) : start] == "in " or len(words) > 3
        return (first in unknown or is_rare) and not is_place
    if not is_rare:
        return False
    if len(words) > 1 and words[-1] in _FIRMS:
        return True
    # Headings and labels take capitals whatever their words. With no records, so do places.
    opens = start - clause.sentence.span.start < 3
    is_label = clause.sentence.block.tag[0] == "h" or (opens and clause.text.rstrip().endswith(":"))
    if is_label or not briefing.statements.dossiers.by_identity:
        return False
    if len(words) > 1:
        return first in unknown and not (opens and len(unknown) == 1 and not clause.is_fact)
    acts = _ACTS.match(text, end)
    return bool(
        acts and is_past(acts[1] or "was") and clause.is_sure and start - clause.span.start > 2
    )
