"""Sums of money that are real, and not the subject's."""

import re
from collections.abc import Iterator

from grounding.evidence.amounts import Amount, rounds_from, values_in
from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import MAX_ENTRIES, Dossier, families, with_parents
from grounding.evidence.english import stem
from grounding.evidence.entries import Entry, read_once
from grounding.evidence.retelling import echoes
from grounding.evidence.statements import Statements
from grounding.evidence.synonyms import alike
from grounding.evidence.worth import TOTAL, is_a_total, totals_of
from grounding.kinds import Kind
from grounding.rules.fault import Agreement, Fault, Outcome
from grounding.rules.statements.prices import for_another_thing, priced_in
from grounding.rules.statements.referring import names_the_record
from grounding.rules.statements.telling import misplaced, misstated, name_of

_OF_ANOTHER = re.compile(r"\bof the [$€£]")
_IS_WORTH = re.compile(
    r"(?i)\b(?:(?:comes?|came|amounts?) to|total(?:s|l?ing|l?ed)?(?: is| of|:)?|worth|valued at"
    r"|stands at)(?: (?:about|around|roughly|nearly|almost|just (?:over|under)))? *$"
)


def wrong_sums(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements = briefing.statements
    for amount in briefing.sums:
        if not (clause := statements.clause_at(amount.span.start)):
            continue
        cited = [citation.record for citation in clause.citations if citation.record]
        if is_a_total(amount, cited):
            yield Agreement(amount.span)
            continue
        if not clause.is_sure:
            continue
        if fault := for_another_thing(briefing, clause, amount):
            yield fault
            continue
        if any(rounds_from(amount, dossier.sums) for dossier in statements.scope_of(clause)):
            yield Agreement(amount.span)
        elif not briefing.totals.explain(amount):
            holders = statements.holders_of_sum(amount)
            # Of a sum that the complete input lacks altogether, "unsourced" says more.
            if holders or not briefing.given.is_complete:
                fault = _wrong_total(briefing, clause, amount)
                yield from [fault] if fault else _misplaced(briefing, clause, amount, holders)


def _wrong_total(briefing: ResolvedBriefing, clause: Clause, amount: Amount) -> Fault | None:
    if not (truth := true_total(briefing, clause, amount)):
        return None
    (stated, right), written = truth, briefing.document.words(amount.span)
    return misstated(briefing, Kind.WRONG_VALUE, amount.span, f"{stated}, not {written}.", right)


def true_total(
    briefing: ResolvedBriefing, clause: Clause, amount: Amount
) -> tuple[str, str] | None:
    """Where it is told as its subject's total: what the record says, and the sum to put in."""
    is_cited = any(other.citations for other in clause.sentence.clauses)
    if len(clause.subject) != 1 or not (clause.is_fact and is_cited):
        return None
    [dossier], start = clause.subject, amount.span.start - clause.span.start
    if cue := _IS_WORTH.search(clause.text[max(start - 40, 0) : start]):
        is_its_total = names_the_record(briefing.statements, clause, start - len(cue[0]), dossier)
    else:
        is_its_total = bool(TOTAL.fullmatch(clause.header)) and not clause.stems
    if not is_its_total or len(totals := totals_of(dossier.record)) != 1:
        return None
    [(column, value)], written = totals.items(), briefing.document.words(amount.span)
    right = re.sub(r"[0-9](?:[0-9,.' ]*[0-9])?(?:[kKmM]\b)?", f"{value:,.2f}", written, count=1)
    return f"{name_of(dossier)}'s {column.replace('_', ' ')} is {right}", right


def _misplaced(
    briefing: ResolvedBriefing, clause: Clause, amount: Amount, holders: list[Dossier]
) -> Iterator[Fault]:
    statements = briefing.statements
    if "and" in clause.words and len(briefing.sums_in(clause.span)) > 1:
        return  # "Forks cost $740 and lamps $185" is about two things.
    is_general = rounds_from(amount, statements.dossiers.general.sums)
    if (
        not briefing.given.is_complete
        or is_general
        or clause.may_have_stayed_with(holders)
        or any(_may_mean(statements, clause, h) for h in holders)
    ):
        return
    if _retells_its_note(statements, clause, amount, holders):
        return
    if families(clause.subject).isdisjoint(holders) or _displaces_one(briefing, clause, amount):
        yield misplaced(briefing, amount.span, holders, clause.subject)


def _retells_its_note(
    statements: Statements, clause: Clause, amount: Amount, holders: list[Dossier]
) -> bool:
    """A note on one record may go on to another matter, or another customer."""
    words = frozenset().union(*(other.stems for other in clause.sentence.clauses))
    notes = [entry for holder in holders for entry in holder.entries[:MAX_ENTRIES]]
    names = frozenset().union(*(d.title_stems for d in with_parents(clause.subject) if d.is_party))
    near = families(clause.subject)
    named = echoes(names, notes, priced_in) if near.isdisjoint(holders) else []
    theirs = (echo.sentence for values, echo in named if rounds_from(amount, values))
    if any(statements.matcher.named_in(sentence) & near for sentence in theirs):
        return True
    found = echoes(words - statements.matcher.name_stems, notes, priced_in)
    own = frozenset().union(*(dossier.own_stems for dossier in with_parents(clause.subject)))
    return any(
        (len(echo.shared) > 1 or (echo.shared & clause.stems) - own) and rounds_from(amount, values)
        for values, echo in found
    )


def _may_mean(statements: Statements, clause: Clause, holder: Dossier) -> bool:
    """Whether anything but the sum ties the clause to the record that has it."""
    scores, subject = statements.matcher.scores(clause.stems), clause.subject
    beside = clause.sentence.subject
    if clause.about.is_anchored and (clause.citations or holder not in families(subject)):
        beside = frozenset() if clause.citations else beside & clause.about.context
    shares_a_note = any(
        not set(dossier.passages).isdisjoint(holder.passages) for dossier in subject
    )
    is_likelier = scores.get(holder, 0) > max(scores.get(dossier, 0) for dossier in subject)
    words = clause.stems.difference(*(each.own_stems for each in with_parents(subject)))
    is_likelier |= holder.is_party and not words.isdisjoint(holder.own_stems)
    return holder in beside or shares_a_note or is_likelier or _has_its_label(clause, holder)


def _has_its_label(clause: Clause, holder: Dossier) -> bool:
    """ "She accepted the proposal and paid the deposit" tells of both."""
    label = stem(holder.type.label.split()[-1])
    is_of_another_type = all(d.type is not holder.type for d in clause.subject)
    is_told = any(alike(label) & other.stems for other in clause.sentence.clauses)
    is_told |= clause.has_the_title_of(holder)
    return is_of_another_type and is_told and holder in families(clause.subject)


@read_once
def _signed_sums(entry: Entry) -> list[float]:
    return sorted(values_in(" ".join(re.findall(r"[$€£]\S+", entry.text))))


def _displaces_one(briefing: ResolvedBriefing, clause: Clause, amount: Amount) -> bool:
    """A customer's sums are often told together. It is wrong only in the place of the subject's."""
    is_quoted = briefing.statements.reader.own_words[amount.span.start] == " "
    if clause.before(amount.span).endswith(" a ") and not clause.about.is_anchored:
        return False  # "With a $900 job at stake" brings in another thing.
    customers = {parent for dossier in clause.subject for parent in dossier.parents}
    if (
        is_quoted
        or clause.is_condition
        or len(customers) > 1
        or _OF_ANOTHER.search(briefing.document.text, *clause.span)
    ):
        return False
    told = briefing.sums_in(clause.sentence.span)
    own = [sorted(totals_of(dossier.record).values()) for dossier in clause.subject]
    for entry in briefing.statements.entries_for(clause):
        if not entry.is_field and not clause.stems.isdisjoint(entry.stems):
            own.append(_signed_sums(entry))
    return any(sums and not any(rounds_from(amount, sums) for amount in told) for sums in own)
