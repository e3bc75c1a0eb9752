"""Real cases that are given as the recipient's work today, and are not."""

import re
from collections.abc import Iterator
from functools import lru_cache

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.choices import phrase
from grounding.evidence.clauses import Clause
from grounding.evidence.english import ORDERS, WORD
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.markup.folding import caseless
from grounding.records.record import Record
from grounding.rules.fault import Fault
from grounding.wording import capitalized

OVER = (
    "closed|closures?|resolved|solved|completed|finished|done|fixed|settled|wrapped up|cancell?ed"
    "|(?:wraps|closes|completes|settles|resolves)(?! ?[.,;\n]| (?:at|on|for|in)\\b|$)"
    "|withdrew|dealt with|out of the way|behind you"
    "|off (?:your|the) (?:list|plate|queue|desk|books|board)|nothing (?:left|more|further)"
    "|wins|cleared|sorted|put to bed|signed off"
    "|needs? no(?:thing)?|no (?:action|further (?:action|work|steps)"
    "|(?:further )?(?:call|work) (?:is )?(?:needed|required))"
)
NOT_YET = re.compile(
    r"\b(?:not|never|to|be|get|once|until|when|if|unless)\b(?: \w+)? $|n['’]t \w* ?$"
)
LOOKS_BACK = re.compile(r"(?m)^\W*yesterday\b")
NOBODYS = re.compile(
    r"unassigned|unowned|unclaimed|no (?:owner|one|assignee)|nobody|not (?:yet |been )*assigned"
)
ANOTHERS = re.compile(
    r"another rep|colleague|someone else|somebody else|teammate|not yours|not on your"
)


def stale_cases(briefing: ResolvedBriefing) -> Iterator[Fault]:
    if not briefing.rep_ids:
        return
    for citation, case in briefing.cited:
        if not (work := case.type.work):
            continue
        state, owner = case.row[work.state], briefing.resolver.owner_name(case)
        is_closed = work.is_closed(state)
        if owner and briefing.is_own(case) and not is_closed:
            continue
        clause = briefing.statements.clause_at(citation.span.start)
        if is_closed:
            word = case.type.word_for(work.state, state)
            if clause and _says_it_is_over(briefing, clause, word):
                continue
            kind, truth = Kind.CLOSED_CASE, "is closed"
            if word.casefold() != "closed":
                truth += f" ({word})"
        elif clause and _says_whose_it_is(briefing, clause, case, owner):
            continue
        else:
            kind = Kind.MISATTRIBUTED_CASE
            truth = f"belongs to another rep, {owner}" if owner else "is assigned to nobody"
        message = capitalized(f"{case.name} {truth}.")
        yield Fault(kind, case.identity, case.name, message, (citation.span,))


def _said_of(clause: Clause) -> str:
    """The clauses of its sentence, up to any that turn to another task."""
    clauses = clause.sentence.clauses
    place, text = clauses.index(clause), clause.text
    for other in reversed(clauses[:place]):
        if other.is_advice or (other.citations and other.text.rstrip().endswith(";")):
            break
        text = other.text + text
    for other in clauses[place + 1 :]:
        if other.subject != clause.subject and clause.stems:
            break
        text += other.text
    return caseless(text)


def _says_it_is_over(briefing: ResolvedBriefing, clause: Clause, state: str) -> bool:
    over = re.compile(rf"\b(?:{OVER}|{re.escape(phrase(state)) or OVER})\b")
    said, lead = _said_of(clause), caseless(clause.sentence.lead)
    if ORDERS.intersection(WORD.findall(lead.rpartition("\n")[2])[:1]):
        lead = ""  # "Chase these:" makes them work, whatever heading stands above.
    block, sentence = clause.sentence.block.span, clause.sentence.span
    above = briefing.document.text[block.start : sentence.start].rstrip("\n ")
    if not briefing.citations_in(Span(block.start, sentence.start)) and len(above) < 60:
        lead += f"\n{caseless(above)}"  # A label on the line above.
    if clause.is_advice and not over.search(caseless(clause.text)):
        # "Thank her for HD-7, closed yesterday" knows it, and "Closed: …; now ring HD-7" does not.
        said, lead = said[said.index(caseless(clause.text)) :], ""
    following = briefing.statements.after(clause.sentence)
    if following and following.subject == clause.subject:
        said += caseless(briefing.document[following.span])
    text = f"{lead}\n{said}"
    is_told = any(
        not NOT_YET.search(text[max(m.start() - 24, 0) : m.start()]) for m in over.finditer(text)
    )
    return is_told or (clause.is_fact and bool(LOOKS_BACK.search(lead)))


def _says_whose_it_is(briefing: ResolvedBriefing, clause: Clause, case: Record, owner: str) -> bool:
    said = [clause.sentence.lead, briefing.document[clause.sentence.span]]
    following = briefing.statements.after(clause.sentence)
    if following and following.subject == clause.subject:
        said.append(briefing.document[following.span])
    is_nobodys, is_anothers, words = _owners_in("\n".join(said))
    if not owner:
        return is_nobodys
    return is_anothers or not words.isdisjoint(WORD.findall(caseless(owner)))


@lru_cache(maxsize=4)
def _owners_in(text: str) -> tuple[bool, bool, frozenset[str]]:
    """Read once for all the cases of a sentence."""
    said = caseless(text)
    return bool(NOBODYS.search(said)), bool(ANOTHERS.search(said)), frozenset(WORD.findall(said))
