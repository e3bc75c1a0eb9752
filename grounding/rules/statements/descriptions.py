"""A citation beside the description of another record."""

import re
from collections.abc import Iterator

from grounding.citations.citation import Citation
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause, Sentence
from grounding.evidence.dossiers import Dossier, families, in_order
from grounding.evidence.english import stems_of
from grounding.evidence.matching import CONVINCING, Matcher
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.rules.fault import Fault

_APART = re.compile(
    r"(?i)\b(?:and|or|than|like|unlike|before|after|besides|with|also|plus|as|same|until|while|then)\b"
)
LONGEST_APPOSITION = 6
MAX_CITED = 50
"""A sentence with more records is a list, and describes none of them."""


def description_mismatches(briefing: ResolvedBriefing) -> Iterator[Fault]:
    statements = briefing.statements
    if len(statements.passages.looked_up) < 2:
        return
    clauses = (statements.clause_at(citation.span.start) for citation, _ in briefing.cited)
    for sentence in dict.fromkeys(clause.sentence for clause in clauses if clause):
        if not any(statements.matcher.has_rare(clause.stems) for clause in sentence.clauses):
            continue
        cited = _cited(statements, sentence)
        firsts = {
            (clause, cited[c]): c
            for clause in sentence.clauses
            for c in clause.citations[::-1]
            if c in cited
        }
        if len(firsts) > MAX_CITED:
            continue
        for (clause, dossier), citation in firsts.items():
            words = _description(statements, clause, citation, cited)
            if rival := _rival(statements.matcher, words, dossier, set(cited.values())):
                told, meant = dossier.record, rival.record
                message = f"These words describe {meant.described}, not {told.described}."
                identity = (told.identity, meant.identity)
                yield Fault(
                    Kind.DESCRIPTION_MISMATCH,
                    identity,
                    told.name,
                    message,
                    (citation.span,),
                    citation,
                )


def _cited(statements: Statements, sentence: Sentence) -> dict[Citation, Dossier]:
    citations = (c for clause in sentence.clauses for c in clause.citations)
    found = {c: statements.dossiers.of(c.record) for c in citations if c.record}
    return {citation: d for citation, d in found.items() if d and not d.is_party}


def _description(
    statements: Statements, clause: Clause, citation: Citation, cited: dict[Citation, Dossier]
) -> str:
    """The words that stand round a citation and no other."""
    text, clauses, span = statements.reader.plain, clause.sentence.clauses, citation.span
    if clause.sentence.is_row and len(set(cited.values())) == 1:
        cells = (other for other in clauses if not (other.is_advice or "it" in other.words))
        return " , ".join(map(statements.plain_text, cells))
    others = [
        c.span for c in clause.citations if cited.get(c, cited[citation]) is not cited[citation]
    ]
    start = max(
        [clause.span.start, span.start - 200, *(s.end for s in others if s.end <= span.start)]
    )
    words = _APART.split(text[start : span.start])[-1]
    if not (others or words.rstrip("\0 ").endswith("(")):
        words += " " + _APART.split(text[span.start : min(clause.span.end, span.end + 200)])[0]
    if stems_of(words) - statements.matcher.labels.keys():
        return words
    # "Her grinders, SO-7, …" and "SO-7: toaster"
    place = clauses.index(clause)
    before, after = clauses[place - 1 : place], clauses[place + 1 : place + 2]
    is_a_label = before and after and before[0].text.endswith(": ")
    beside = after if is_a_label or not before else before
    plain = (
        c for c in beside if not (c.citations or c.is_advice) and len(c.words) <= LONGEST_APPOSITION
    )
    return "".join(map(statements.plain_text, plain))


def _rival(matcher: Matcher, text: str, dossier: Dossier, cited: set[Dossier]) -> Dossier | None:
    """The record of the input whose title these words are, where they are not this one's."""
    words = stems_of(text).difference(*(parent.title_stems for parent in dossier.parents))
    if not (words and (dossier.passages or dossier.record.title)):
        return None
    scores, kin = matcher.scores(words), families(matcher.named_in(f" {text}"))
    rivals = [
        d for d in in_order(scores) if d.type is dossier.type and d.passages and d not in cited
    ]
    rivals = [rival for rival in rivals if not words.isdisjoint(rival.title_stems)]
    if not (rival := max(rivals, key=lambda d: scores[d] + (d in kin), default=None)):
        return None
    if rival in kin and dossier.parents and dossier not in kin:  # Its customer is named too.
        return rival if scores[rival] >= 1 else None
    own, telling = scores.get(dossier, 0), (words & rival.title_stems) - dossier.own_stems
    is_plain = len(telling) >= 2 and scores[rival] >= 3 * own
    is_only_theirs = not own and telling == words & rival.title_stems
    return rival if scores[rival] >= CONVINCING and (is_plain or is_only_theirs) else None
