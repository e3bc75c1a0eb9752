"""Promises, offers and concessions that nobody made."""

import re
from collections.abc import Iterator
from itertools import islice

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.dossiers import MAX_ENTRIES, families, in_order
from grounding.evidence.english import stem, stems, stems_of, word_set
from grounding.evidence.entries import Entry
from grounding.evidence.statements import Statements
from grounding.evidence.synonyms import alike
from grounding.evidence.worth import is_a_total
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.markup.searching import starts_of
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.telling import misstated, names_of

_VERBS = "promised offered agreed waived refunded credited committed guaranteed assured reimbursed"
_PROMISE = re.compile(
    r"\b(?P<doer>[Ww]e|[Yy]ou|I|was|were|been|and|[A-Z][a-z]+)(?:['’](?:ve|d))?"
    r"(?: (?:have|had|has|did|already|also|then|personally))* "
    rf"(?P<verb>{_VERBS.replace(' ', '|')}|(?<=did )promise"
    rf"|(?:told|said)(?=.{{1,40}}(?:\bwould|\bwill|['’]d|['’]ll)\b))\b"
    r"(?P<what>[^;]*)"
)
_CUES = word_set(f"{_VERBS} told said promise")
_ONLY_ACTIVE = word_set("agreed told said committed assured")
"""What "was agreed" need not be our doing, as what "was waived" is."""
_NOT_MADE = re.compile(
    r"(?i)\b(?:not|never|no|nothing|nobody|what|whatever|anything|can|could|should|may)\b|n['’]t"
)
_MADE = "promis|offer|agree|approv|issu|confirm|waived|refunded|credited"
_PLEDGED = re.compile(
    r"(?i)promis|offer|agree|waiv|refund|credit|commit|guarant|assur|\btold|reimburs|goodwill|pledg"
    r"|\bsaid (?:I|we)(?: would|['’]d) (?!not)"
)
_INTENDED = re.compile(
    r"(?i)\b(?:will|would|shall|due|owed?|by|to)\b|['’]ll\b|schedul|book|arrang|approv|confirm|sent|issu"
)
_GRANTED = re.compile(
    r"(?i)free|no (?:extra )?(?:charge|cost)|\b(?:will|we|our|us)\b|loan|discount|% off|half"
)
_REFUSED = re.compile(r"(?i)\b(?:we|I) (?:cannot|can['’]t|won['’]t|(?:will|would) not)\b")
_ASKED = re.compile(r"(?i)\b(?:whether|asked|asks|asking|wants|request\w*|demand\w*)\b")
_OF_THE_SUM = re.compile("(?:agreed|offered)(?: to (?!waive|refund|credit|cover)[a-z]+)?")
_FREE = stem("free")
_NO_CHARGE = re.compile("no (?:extra )?(?:charge|cost)")
_REDUCED = re.compile("half[ -](?:price|off)|per cent off|% off")
_CONCESSIONS = [
    stems_of("free waive complimentary expense goodwill gratis"),
    stems_of("refund reimburse credit money cover pay absorb"),
    stems_of("discount reduction percent"),
    stems_of("loan loaner temporary"),
    stems_of("compensation compensate"),
]
"""What costs the company something, each in its several words."""


def unsourced_promises(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements = briefing.statements
    for clause in _may_promise(statements):
        match = _PROMISE.search(statements.own_text(clause))
        if not (match and _is_ours(statements, clause, match)):
            continue
        told = _words(
            match.string[0 if match["doer"] == "you" else match.start("verb") :]
        ) - stems_of("promised offered agreed told assured committed guaranteed")
        following = clause.sentence.clauses[clause.sentence.clauses.index(clause) + 1 :]
        more = following[0] if following and re.match("and an? ", following[0].text) else None
        told |= _words(more.text) if more else frozenset()
        told -= stems(statements.matcher.names.keys() & clause.words)
        entries = list(islice(_evidence(statements, clause, told), 2 * MAX_ENTRIES + 1))
        span = clause.at(
            match.start("verb"), match.start("what") + len(match["what"].rstrip(" .,:\t\n"))
        )
        span = Span(span.start, more.span.start + len(more.text.rstrip(" .,"))) if more else span
        thing = _words(match["what"]).difference(*_CONCESSIONS, statements.matcher.name_stems)
        if _is_the_record_itself(briefing, clause, span):
            continue
        if any(_bears_out(entry, told, thing) for entry in entries):
            yield Agreement(span)
        elif len(entries) <= 2 * MAX_ENTRIES:
            where = f"input on {names_of(clause.subject)}" if clause.is_sure else "model's input"
            message = f"The {where} has nothing like “{briefing.document.words(span)}”."
            yield misstated(briefing, Kind.UNSOURCED_PROMISE, span, message)


def _may_promise(statements: Statements) -> Iterator[Clause]:
    text = statements.reader.only_words
    starts = (
        start
        for verb in _CUES & statements.words
        for start in starts_of([verb], text)
        if not (verb in _ONLY_ACTIVE and text.endswith(("was ", "were ", "been "), 0, start))
    )
    return filter(None, dict.fromkeys(map(statements.clause_at, sorted(starts))))


def _is_ours(statements: Statements, clause: Clause, match: re.Match[str]) -> bool:
    if clause.is_condition or _NOT_MADE.search(match.string[: match.start("verb")][-60:]):
        return False
    if match["doer"].lower() in ("we", "you", "i"):
        return True
    if match["doer"].istitle():
        return match["doer"].lower() in statements.dossiers.staff_words
    if match["doer"] == "and":
        return any(not {"we", "you"}.isdisjoint(other.words) for other in clause.sentence.clauses)
    is_passive = match["verb"] not in _ONLY_ACTIVE
    return is_passive and clause.is_sure and not match["what"].startswith(" by ")


def _is_the_record_itself(briefing: ResolvedBriefing, clause: Clause, promise: Span) -> bool:
    """As in "the $900 we agreed to lend", where that is what the record is worth."""
    if not _OF_THE_SUM.fullmatch(briefing.document[promise]):
        return False
    before = briefing.sums_in(Span(clause.span.start, promise.start))[-1:]
    return any(is_a_total(amount, (d.record for d in clause.subject)) for amount in before)


def _words(text: str) -> frozenset[str]:
    return stems_of(_REDUCED.sub("discount", _NO_CHARGE.sub("free", text)))


def _evidence(statements: Statements, clause: Clause, told: frozenset[str]) -> Iterator[Entry]:
    if not clause.is_sure:
        yield from (entry for passage in statements.passages.all for entry in passage.entries)
        return
    for dossier in in_order(families(clause.subject)):
        yield from (e for e in dossier.entries if not e.is_field or _PLEDGED.search(str(e)))
    yield from (e for e in statements.dossiers.general.entries[:MAX_ENTRIES] if told & e.stems)


def _bears_out(entry: Entry, told: frozenset[str], thing: frozenset[str]) -> bool:
    text = str(entry)
    has, conceded = _words(text), [words for words in _CONCESSIONS if not words.isdisjoint(told)]
    if any(words.isdisjoint(has) for words in conceded):
        return False
    if conceded:
        if thing and thing.isdisjoint(has) and _FREE in told and _FREE not in has:
            return False  # A fee that was waived is no free delivery.
        if re.search(_MADE, text, re.IGNORECASE):
            return True
        return not (_ASKED.search(text) or _REFUSED.search(text)) and bool(
            _PLEDGED.search(text) or _GRANTED.search(text)
        )
    # The same promise is often retold in other words, so any promise bears out a harmless one.
    return bool(
        _PLEDGED.search(text)
        or (_INTENDED.search(text) and (not told or any(alike(word) & has for word in told)))
    )
