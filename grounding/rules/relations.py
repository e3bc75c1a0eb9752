"""Records cited together that do not belong together."""

import re
from collections import defaultdict
from collections.abc import Iterator

from grounding.citations.citation import Citation
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Sentence
from grounding.evidence.english import ORDERS
from grounding.kinds import Kind
from grounding.records.record import same_key
from grounding.rules.fault import Fault
from grounding.rules.references import other_record_named
from grounding.wording import capitalized

_ORDER = f"(?:{'|'.join(sorted(ORDERS))})"
NEXT_TASK = re.compile(
    rf" ?(?:(?:and )?then|but|while|whereas|before|after(?:wards?)?|next"
    rf"|and {_ORDER}|{_ORDER} (?!for\b|of\b))\b"
)
ANOTHER_TASK = re.compile(rf"\b(?:(?:and|or) (?:also )?{_ORDER}|(?:before|after) [a-z]+ing)\b")


def unrelated_records(briefing: ResolvedBriefing) -> Iterator[Fault]:
    parent_types = {name for _, record in briefing.cited for name in record.type.belongs_to}
    readings = briefing.statements.readings if parent_types else []
    crowded = (each for each in readings if _has_strangers(each.citations))
    for sentence in (sentence for reading in crowded for sentence in reading.sentences):
        for citations in _tasks(briefing, sentence):
            if len(citations) > 1 and any(
                c.type and c.type.name in parent_types for c in citations
            ):
                citations = [c for c in citations if not _is_mismatched(briefing, c)]
                for type_name in sorted(parent_types):
                    yield from _strangers(briefing, citations, type_name)


def _has_strangers(citations: list[Citation]) -> bool:
    """Whether any of their records is of a type that another belongs to, and is not that one."""
    keys = defaultdict(set)
    for citation in citations:
        if citation.record:
            keys[citation.record.type.name].add(citation.record.key)
    return len(citations) > 1 and any(
        keys[name] - {citation.record.row[column]}
        for citation in citations
        if citation.record
        for name, column in citation.record.type.belongs_to.items()
    )


def _tasks(briefing: ResolvedBriefing, sentence: Sentence) -> list[list[Citation]]:
    """The citations of each task or statement in it. A table's row is one."""
    tasks: list[list[Citation]] = [[]]
    for clause in sentence.clauses:
        if not sentence.is_row and NEXT_TASK.match(clause.text):
            tasks.append([])
        since = clause.span.start
        for citation in clause.citations:
            if not sentence.is_row and ANOTHER_TASK.search(
                briefing.document.text, since, citation.span.start
            ):
                tasks.append([])
            tasks[-1].append(citation)
            since = citation.span.start
        if not sentence.is_row and clause.text.endswith(";"):
            tasks.append([])
    return tasks


def _strangers(
    briefing: ResolvedBriefing, citations: list[Citation], type_name: str
) -> Iterator[Fault]:
    parents = [c.record for c in citations if c.type and c.type.name == type_name]
    if len({parent and parent.identity for parent in parents}) != 1 or not (parent := parents[0]):
        return
    for citation in citations:
        child = citation.record
        if not child or type_name not in child.type.belongs_to or child.identity == parent.identity:
            continue
        key = child.row[child.type.belongs_to[type_name]]
        if not key or same_key(parent.key, key):
            continue
        true_parent = briefing.resolver.related(type_name, key)
        truth = true_parent.described if true_parent else f"{parent.type.label} {key}"
        yield Fault(
            Kind.UNRELATED_RECORDS,
            (child.identity, parent.identity),
            child.name,
            capitalized(f"{child.name} belongs to {truth}, not to {parent.described}."),
            (citation.span,),
        )


def _is_mismatched(briefing: ResolvedBriefing, citation: Citation) -> bool:
    """Such a link is reported already, and nobody can say which half was meant."""
    around = briefing.link_around(citation.span)
    if not (around and around.link and around.record):
        return False
    return other_record_named(briefing, around.link, around.record) is not None
