"""Finds ids that are in none of the profile's formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from grounding.citations.bare import IDIOMS
from grounding.citations.citation import Citation
from grounding.citations.numbers import Number, number_reader
from grounding.markup.document import Cover, Document, Span
from grounding.markup.folding import DASHES, squeeze
from grounding.markup.searching import lowered, starts_of
from grounding.profile import Profile

IDIOM_BEFORE = re.compile(rf"\b(?:{IDIOMS})[ \0-]+$", re.IGNORECASE)
JOINER = rf"[-_#]|(?<=[0-9])/(?=[0-9])|(?<=[A-Z])[{DASHES}](?=[0-9])"
ID = rf"(?P<id>[A-Za-z0-9]++(?:(?:{JOINER})[A-Za-z0-9]++)*+)"
GAP = r"[ \0]*+"
NEXT_IN_LIST = re.compile(rf"{GAP}(?:,? ?(?:and|or|&) |[,/]){GAP}(?P<hash>#?){ID}")
# "Open cases: FY2027 target" names a period, and no case.
PERIOD = re.compile(
    r"(?:(?:[CF]Y|[MQY]TD|Q[1-4]|H[12])[-_]?){1,2}20[0-9]{2}(?:[-_]?(?:Q[1-4]|H[12])|[-/][0-9]{2})?",
    re.IGNORECASE,
)
LOOK_ALIKES = str.maketrans(
    "АВСЕНІЈКМОРЅТХУԚԜΑΒΕΖΗΙΚΜΝΟΡΤΥΧ",
    "ABCEHIJKMOPSTXYQWABEZHIKMNOPTYX",
)
LETTER = "A-Za-z\u0370-\u052f"
LETTERS_AND_DIGITS = re.compile(
    rf"(?<![{LETTER}0-9])([{LETTER}]{{2,16}}+)(?: ?# ?|-)?([0-9]++)(?![A-Za-z])"
)
MAX_LEAD = 16 + len(" # ")
"""How far before its digits such an id may start."""


@dataclass(frozen=True)
class ForeignId:
    span: Span
    text: str
    after_cue: bool = False
    meant: tuple[Number, ...] = ()
    """Our numbers that it may be a misspelling of."""
    only_if_real: bool = False
    """A prefix that is one letter off counts only when one of `meant` exists."""


def find_foreign_ids(
    document: Document, profile: Profile, citations: list[Citation]
) -> list[ForeignId]:
    misspelt = {id_.span: id_ for id_ in _misspelt_numbers(document, profile)}
    after_cues = [
        ForeignId(
            span, document.words(span), True, misspelt[span].meant if span in misspelt else ()
        )
        for span in _after_cues(document.text, profile)
    ]
    if not (after_cues or misspelt):
        return []
    # The text of a record link is judged by the link's own rules.
    judged = [c.span for c in citations if c.target or not (c.link or c.is_guess)]
    taken, found = Cover(len(document.text), judged), []
    for id_ in [*after_cues, *misspelt.values()]:
        if not taken.touches(id_.span) and squeeze(id_.text) not in number_reader(profile).ignored:
            taken.add(id_.span)
            found.append(id_)
    return found


@lru_cache(maxsize=8)
def _cues(profile: Profile) -> tuple[set[str], re.Pattern[str]]:
    """How they begin, and the pattern of one that stands before an id."""
    cues = {cue for type_ in profile.records.values() if type_.work for cue in type_.cue_words}
    stems = [cue.removesuffix("y") for cue in sorted(cues)]
    words = "|".join(map(re.escape, stems)) or "(?!)"
    return set(map(lowered, stems)), re.compile(
        rf"(?i:\b(?:{words})(?:y|ies|e?s|\(s\))?)(?![A-Za-z0-9]){GAP}:?{GAP}"
        rf"(?P<marker>(?i:(?:no\b\.?|nos\.|numbers?\b|ids?\b|#){GAP}:?{GAP}){{1,2}})?(?={ID})"
    )


def _after_cues(text: str, profile: Profile) -> Iterator[Span]:
    (stems, pattern), searched = _cues(profile), 0
    for start in starts_of(stems, lowered(text)):
        if start < searched or not (match := pattern.match(text, start)):
            continue
        searched = match.end()
        if IDIOM_BEFORE.search(text, max(match.start() - 14, 0), match.start()):
            continue
        if not _is_id(match["id"], marked=bool(match["marker"])):
            continue
        yield Span(*match.span("id"))
        shape, end = _shape(match["id"]), match.end("id")
        while (following := NEXT_IN_LIST.match(text, end)) and _shape(following["id"]) == shape:
            if _is_id(following["id"], marked=bool(following["hash"])):
                yield Span(*following.span("id"))
            end = following.end()


def _is_id(token: str, marked: bool) -> bool:
    if sum(map(str.isdigit, token)) < 4:
        return False
    return marked or not (token[0].isdigit() or PERIOD.fullmatch(token))


def _shape(token: str) -> str:
    return re.sub("[0-9]+", "0", token)


@lru_cache(maxsize=8)
def _suspects(profile: Profile) -> re.Pattern[str]:
    """The digits of `LETTERS_AND_DIGITS`, unless plainly ours. Digits are rarer than letters."""
    after_letters = "|".join(
        f"(?<=[{LETTER}]{{2}}{joint}.)" for joint in ("", "[-#]", "(?: #|# )", " # ")
    )
    not_ours = "".join(
        rf"(?<!(?<![{LETTER}]){prefix}{joint}.)"
        for prefix in number_reader(profile).by_prefix
        for joint in ("", "-")
    )
    return re.compile(rf"[0-9](?<![0-9].)(?:{after_letters}){not_ours}[0-9]*+(?![A-Za-z])")


def _misspelt_numbers(document: Document, profile: Profile) -> Iterator[ForeignId]:
    ours, end = number_reader(profile).by_prefix, 0
    for suspect in _suspects(profile).finditer(document.text):
        start, end = max(suspect.start() - MAX_LEAD, end), suspect.end()
        matches = list(LETTERS_AND_DIGITS.finditer(document.text, start, end))
        if not (matches and (match := matches[-1]).end() == end):
            continue
        letters, digits = match.groups()
        if letters in ours:
            continue
        spelt = letters.upper().translate(LOOK_ALIKES)
        is_ours = spelt in ours
        prefixes = [spelt] if is_ours else ours if letters.isupper() else []
        meant = tuple(
            Number(ours[prefix], prefix, digits)
            for prefix in prefixes
            if len(prefix) >= 3
            and len(digits) >= ours[prefix].min_digits
            and OSA.distance(spelt, prefix) <= 1
        )
        if meant:
            yield ForeignId(Span(*match.span()), match[0], meant=meant, only_if_real=not is_ours)
