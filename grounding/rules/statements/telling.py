"""How the rules on statements word and build their faults."""

from collections.abc import Iterable

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import Dossier, in_order
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.rules.fault import Correction, Fault
from grounding.wording import capitalized, shortened


def misstated(
    briefing: ResolvedBriefing, kind: Kind, span: Span, message: str, right: str = ""
) -> Fault:
    """`right` is what belongs in the span's place, where that is known."""
    text, message = briefing.document.words(span), capitalized(shortened(message, 400))
    return Fault(kind, message, text, message, (span,), Correction(right) if right else None)


def misplaced(
    briefing: ResolvedBriefing, span: Span, holders: Iterable[Dossier], subject: Iterable[Dossier]
) -> Fault:
    first, *others = holders = in_order(holders)
    whose = names_of(holders) if others or first.is_party else first.record.described
    written = briefing.document.words(span)
    message = f"The input has {written} for {whose}, not for {names_of(subject)}."
    return misstated(briefing, Kind.MISPLACED_DETAIL, span, message)


def told_otherwise(
    briefing: ResolvedBriefing, kind: Kind, clause: Clause, span: Span, note: str
) -> Fault:
    """For a detail that the note which its clause retells does not have."""
    subject, written = names_of(clause.subject), briefing.document.words(span)
    message = f"The input on {subject} does not give {written} for this. It says: {note}"
    return misstated(briefing, kind, span, message)


def name_of(dossier: Dossier) -> str:
    record = dossier.record
    return record.title if dossier.is_party and record.title else record.name


def names_of(dossiers: Iterable[Dossier]) -> str:
    """Several records of one customer go by the customer's name."""
    first, *others = in_order(dossiers)
    shared = set(first.parents or [first]).intersection(*(d.parents or [d] for d in others))
    if others and shared:
        return name_of(in_order(shared)[0])
    return " and ".join([*map(name_of, [first, *others[:1]]), *["others"] * (len(others) > 1)])
