"""Words that are put in someone's mouth, and that nobody said."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from grounding.evidence.briefing import ResolvedBriefing
from grounding.evidence.clauses import Clause
from grounding.evidence.english import WORD, stems_of
from grounding.evidence.entries import Entry
from grounding.evidence.statements import Statements
from grounding.kinds import Kind
from grounding.markup.document import Span
from grounding.markup.folding import caseless
from grounding.rules.fault import Agreement, Outcome
from grounding.rules.statements.telling import misstated
from grounding.wording import shortened

FEWEST_WORDS = 4
CLOSE = 82
"""Of 100, letter by letter."""
MOST_WORDS = 0.7
MAX_COMPARED = 5

_SPOKEN = re.compile(
    r"(?i:\b(?:sa(?:id|ys|ying)|t(?:old|ells)|wr(?:ote|ites|itten|iting)|ask(?:ed|s|ing)|warn(?:ed|s)"
    r"|complain\w+|repl(?:ied|ies)|add(?:ed|s)|stat(?:ed|es|ing)|not(?:ed|es|ing)|report(?:ed|s)"
    r"|describ\w+|call(?:ed|s) it|puts? it|insist\w+|mention(?:ed|s)|comment(?:ed|s)|messaged"
    r"|summed|emailed|according to"
    r"|point(?:ed|s) out|argu(?:ed|es)|explain(?:ed|s))\b|(?:\b(?:his|her|their|own)"
    r"|['’]s) (?:\w+ )?(?:words|view|worry|verdict|position|request|message|complaint|question"
    r"|summary|reaction)|\b(?:[a-z]+ed|rang|wrote)(?: \w+){0,4} to say|\bdid (?:write|say))"
    r"|\bper [A-Z]"
)
_SUGGESTED = re.compile(
    r"(?i)\b(?:try|say|tell|ask|suggest\w*|open(?:er|ing)?|wording|script|lead|reply|respond|send"
    r"|(?:something|phrase|line)s? like|write|use|example|e\.g|such as|template|subject|titled?"
    r"|entitled|named|article|search\w*|mark|draft|(?<!the )message|pitch|talking|angle)\b"
    r"|^\W*(?:to|for) |\b(?:the|an?|any) $"
)
_SPOKEN_OR_SUGGESTED = ("say", "write")
_PROPOSED = re.compile(
    r"(?i)\b(?:try|could|might|can|way to|worth|consider) (?:saying|put|ask|add)"
)
_WORDING = re.compile(
    r"(?i)wording|script|to say|talking points|suggest|opener|lines|phras|drafts?\b"
)
_REPORTS = re.compile(r"\b(?:was|left|kept) [^:(]*+[:(] ?$")
"""As in "Warren was blunt:"."""
_THIRD_PERSON = re.compile(r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er)\b")
_TO_A_CUSTOMER = re.compile(
    r"(?i)\byour\b|\b(?:I|we)['’](?:ll|m|re)\b(?!.* (?:my|our|another) )|\?"
)


def unsourced_quotations(briefing: ResolvedBriefing) -> Iterator[Outcome]:
    statements = briefing.statements
    for span in statements.reader.quotations:
        quoted = briefing.document.words(span)
        words = WORD.findall(quoted)
        is_title = sum(word[0].isupper() for word in words) * 2 > len(words)
        if is_title or len(quoted.split()) < FEWEST_WORDS:
            continue
        pieces = [p for p in re.split(r"\.\.\.|…|\[[^\[\]]*\]", quoted) if len(p.split()) > 2]
        if all(_has_a_match(briefing, piece) for piece in pieces or [quoted]):
            yield Agreement(span)
        elif (clause := statements.clause_at(span.start)) and _is_in_a_mouth(
            statements, clause, span
        ):
            message = f"Nobody in the model's input said “{shortened(quoted.rstrip(',.'))}”."
            yield misstated(briefing, Kind.UNSOURCED_QUOTATION, span, message)


def _is_in_a_mouth(statements: Statements, clause: Clause, span: Span) -> bool:
    text, sentence = statements.reader.own_words, clause.sentence
    opening = clause if sentence.is_row else sentence
    before = clause.header + text[max(opening.span.start, span.start - 120) : span.start - 1]
    after = text[span.end + 1 : min(opening.span.end, span.end + 60)]
    spoken = max((match.end() for match in _SPOKEN.finditer(before)), default=0)
    # In "she rang to say", the verb is hers.
    suggested = (
        m
        for m in _SUGGESTED.finditer(before)
        if m[0] not in _SPOKEN_OR_SUGGESTED or m.end() != spoken
    )
    if any(match.end() >= spoken - 2 for match in suggested):
        return False
    if _PROPOSED.search(before):
        return False
    if spoken or _SPOKEN.search(after):
        return True
    # With no verb of speech, what is told of a record is its people's, unless it is a script.
    is_advice = any(other.is_advice for other in sentence.clauses if other.span.start < span.start)
    is_named = bool(statements.matcher.named_in(before))
    if is_advice or _WORDING.search(sentence.lead) or not (is_named or clause.is_sure):
        return False
    earlier = text[max(sentence.block.span.start, span.start - 120) : span.start]
    if not WORD.search(before) and _SUGGESTED.search(earlier):
        return False
    if _REPORTS.search(before) and (is_named or _THIRD_PERSON.search(before)):
        return True
    is_addressed = _TO_A_CUSTOMER.search(statements.reader.document[span])
    return clause.is_fact and not (is_addressed and (before.endswith(": ") or not is_named))


def _has_a_match(briefing: ResolvedBriefing, quoted: str) -> bool:
    statements, words, plain = (
        briefing.statements,
        stems_of(quoted),
        caseless(quoted).strip(" .,!?"),
    )
    if any(plain in caseless(record.title) for _, record in briefing.cited[:100]):
        return True
    if not words:
        return plain in briefing.given.caseless
    found = statements.concordance.entries_with(words)
    if not found:
        return all(word in statements.concordance for word in words)

    def is_close(entry: Entry) -> bool:
        if len(words) > 2 and len(found[entry]) >= MOST_WORDS * len(words):
            return True
        text = caseless(entry.text[:2000])
        return len(text) >= len(plain) * 0.8 and fuzz.partial_ratio(plain, text) >= CLOSE

    return any(map(is_close, sorted(found, key=lambda entry: -len(found[entry]))[:MAX_COMPARED]))
