"""Files each passage of the input under the records that it is about."""

import re
from collections.abc import Iterable
from string import ascii_uppercase

from grounding.evidence.choices import Choices
from grounding.evidence.dossiers import Dossier, Dossiers, families, with_parents
from grounding.evidence.english import CAPITALISED
from grounding.evidence.matching import MAX_SHARERS, NOBODY, Matcher, Subject
from grounding.evidence.passages import Passage, Passages
from grounding.lazy import cached_property
from grounding.records.record import Record

MAX_MATCHED = 1_000
"""Passages without a number that are filed by their words. Further ones belong to no record."""
MAX_OWNERS = 5
"""Of one passage."""
LONG_NOTE = 30
"""In words. Such a note may cite one record and tell of its customer's others too."""
_BARE_DIGITS = re.compile(r"[0-9](?<![\w$€£.,/-].)[0-9]{3,11}(?![\w/-]|[.,][0-9])")


class _ByNumber:
    def __init__(self, dossiers: Dossiers) -> None:
        self._dossiers = dossiers

    @cached_property
    def whole(self) -> dict[str, Dossier]:
        return {n.replace("-", ""): d for d in self._dossiers for n in d.record.numbers}

    @cached_property
    def digits(self) -> dict[str, Dossier]:
        return {number.lstrip(ascii_uppercase): d for number, d in self.whole.items()}


def file_passages(
    passages: Passages, dossiers: Dossiers, cited: Iterable[Record], choices: Choices
) -> Matcher:
    by_name = {name: dossiers.of(r) for name, r in passages.records(dossiers.resolver).items()}
    for record in cited:
        dossiers.of(record)
    by_number = _ByNumber(dossiers)

    about: dict[Passage | None, Subject] = {None: NOBODY}
    loose = []
    for passage in passages.all:
        own = {by_name.get(name) or by_number.whole.get(str(name)) for name in passage.names}
        about[passage] = about[passage.parent]
        if any(own):
            about[passage] = _owners({*filter(None, own), *about[passage]})
        for dossier in filter(None, own):
            dossier.is_given = True
        # Whatever is said among many records may be any record's.
        is_crowded = any(own) and not about[passage]
        dossiers.are_told_apart &= not (is_crowded and passage.text.count(" ") > 4 * len(own))
        fields = passage.part.fields
        if any(own) and len(fields) == 1 and fields[0][1].count(" ") > LONG_NOTE:
            about[passage] |= _titled(passage, families(about[passage]), about[passage])
        if about[passage] or passage.names:
            _file(passage, about[passage], dossiers)
        elif passage.part.fields:
            loose.append(passage)
    # An input may give its records by ids that are no numbers of the profile.
    types = {dossier.type for dossier in dossiers if not (dossier.is_party or dossier.children)}
    dossiers.are_told_apart &= types <= {dossier.type for dossier in dossiers if dossier.is_given}
    matcher = Matcher(dossiers, choices)
    if dossiers.by_identity:
        loose = _by_customer(passages, loose[:MAX_MATCHED], matcher) + loose[MAX_MATCHED:]
    for passage in loose[:MAX_MATCHED] if dossiers.by_identity else ():
        about[passage] = _guess(passage, matcher, by_number, about.get(passage.parent, NOBODY))
    for passage in loose:
        _file(passage, about.get(passage, NOBODY), dossiers)
    if any(map(about.get, loose)):
        for dossier in dossiers:
            dossier.forget()
        return Matcher(dossiers, choices)
    return matcher


def _by_customer(passages: Passages, loose: list[Passage], matcher: Matcher) -> list[Passage]:
    """Lines with no blank between them are apart where each opens with another customer's name."""
    pieces: dict[Passage, list[Passage]] = {}
    for passage in loose:
        fields, starts, last = passage.part.fields, [], NOBODY
        for place, (label, text) in enumerate(() if passage.part.is_object else fields):
            opening = CAPITALISED.match(label or text)
            if opening and (named := matcher.called(opening[0], True)) and named.isdisjoint(last):
                starts.append(place)
                last = named
        if len(starts) > 1:
            pieces[passage] = passage.cut_before(starts[1:])
    if pieces:
        passages.all = [piece for each in passages.all for piece in pieces.get(each, [each])]
    return [piece for each in loose for piece in pieces.get(each, [each])]


def _owners(named: set[Dossier]) -> Subject:
    """A ticket's row names its customer too, and is still the ticket's."""
    owners = named - {parent for dossier in named for parent in dossier.parents}
    return frozenset(owners) if len(owners) <= MAX_OWNERS else NOBODY


def _file(passage: Passage, owners: Subject, dossiers: Dossiers) -> None:
    for evidence in owners or [dossiers.general]:
        evidence.passages.append(passage)


def _guess(passage: Passage, matcher: Matcher, by_number: _ByNumber, above: Subject) -> Subject:
    text = passage.text
    digits = [d for d in _BARE_DIGITS.findall(text) if not re.fullmatch("(19|20)..", d)]
    if numbered := set(filter(None, (by_number.digits.get(each) for each in digits))):
        return _owners(numbered)
    named = matcher.named_in(text)
    if above and named <= families(above):
        return above
    near = families(named)
    if not named or len(near) > 4 * MAX_SHARERS:
        return NOBODY
    # What is not plainly one record's is its customer's, and so vouches for all of theirs.
    return _owners({*named, *_titled(passage, near, named)})


def _titled(passage: Passage, near: Subject, known: Subject) -> Subject:
    """Those of `near` with a word of whose title the passage goes beyond the `known` records."""
    words = passage.own_stems.difference(*(d.name_stems for d in with_parents(known)))
    titled = (d for d in near if d.record.title and not d.is_party and d.title_stems & words)
    return frozenset(titled) if len(near) <= 4 * MAX_SHARERS else NOBODY
