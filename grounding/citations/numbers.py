"""Finds the profile's numbers, such as TTK10001, in folded text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from grounding.citations.bare import BareReader, Digits
from grounding.citations.series import NEXT, YEAR, continuations
from grounding.markup.document import Span
from grounding.markup.folding import DASHES, EDGE, fold, squeeze
from grounding.profile import Profile, RecordType
from grounding.records.record import Lookup, forms

WORD_BEFORE = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]?[a-z]++\Z")
LETTER_AND_DASH = re.compile("[A-Z]-")
OPENERS = frozenset(f' \t\n{EDGE}([",:/')
"""After one of these, a prefix is no part of another word or id."""
NO_DIGIT = re.compile("[^0-9]")
SUFFIX = re.compile(r"-([0-9]++)(-[0-9])?")
MONTH = re.compile(rf"{YEAR.pattern}(?:(?:0[1-9]|1[0-2])(?:[0-3][0-9])?)?")
LAST_DIGITS = re.compile(r"(.*[^0-9]|)([0-9]+)")
PADDED_FROM = 5
"""A lower `min_digits` only keeps prose out. From here it may be a width that zeros fill."""
MAX_WIDTH = 10


class Number(NamedTuple):
    type: RecordType
    prefix: str
    """Empty for a bare number, and for a type with a `pattern`."""
    rest: str
    """The digits, or all that the pattern matched."""
    other_types: tuple[RecordType, ...] = ()
    """Those that a bare number may be of instead."""
    is_guess: bool = False
    """It is too short to be sure of, and cites a record only if there is one."""

    def __str__(self) -> str:
        return self.prefix + self.rest

    @property
    def is_bare(self) -> bool:
        return self.type.bare and not self.prefix and self.rest.isdigit()

    @property
    def canonical(self) -> str:
        """The same however many zeros it is written with."""
        return self.prefix + (self.rest.lstrip("0") or "0")

    @property
    def lookups(self) -> tuple[Lookup, ...]:
        type_, lookups = self.type, []
        if column := type_.number_column:
            otherwise = None if type_.digits_column else self._otherwise(column)
            lookups.append(Lookup(type_, {column: self._spellings()}, otherwise))
        if (column := type_.digits_column) and (digits := self._digits()):
            lookups.append(Lookup(type_, {column: forms(digits)[::-1]}, self._otherwise(column)))
        for other in self.other_types:
            lookups += Number(other, "", self.rest).lookups
        return tuple(lookups)

    def _digits(self) -> str:
        return self.rest if self.prefix else NO_DIGIT.sub("", self.rest)

    def _spellings(self) -> tuple[str, ...]:
        spellings = self._whole(self.rest)
        if len(self.rest) < self.type.min_digits and self.rest.isdigit():
            spellings += self._whole(self.rest.zfill(self.type.min_digits))
        return spellings

    def _whole(self, rest: str) -> tuple[str, ...]:
        """What `number_column` may hold for these digits."""
        if self.prefix:
            joined = (self.prefix + rest, f"{self.prefix}-{rest}")
            return (*joined, rest) if self.type.bare else joined
        prefixes = self.type.prefixes if self.is_bare else ()
        return (*forms(rest), *(p + joint + rest for p in prefixes for joint in ("", "-")))

    def _otherwise(self, column: str) -> Callable[[], list[Lookup]] | None:
        """INC10001 is INC0010001, though nothing says how wide the column's numbers are."""
        type_ = self.type
        is_row_id = column == type_.key and (not self.prefix or column == type_.digits_column)
        is_full = self.rest[0] == "0" and len(self.rest) == type_.min_digits
        return None if is_row_id or is_full else partial(self._padded, column)

    def _padded(self, column: str) -> list[Lookup]:
        if not (parts := LAST_DIGITS.fullmatch(self.rest)):
            return []
        digits = parts[2].lstrip("0")
        padded = [parts[1] + digits.zfill(width) for width in range(len(digits) + 1, MAX_WIDTH + 1)]
        values = tuple(value for rest in padded for value in self._whole(rest))
        return [Lookup(self.type, {column: values})] if values else []


class NumberReader:
    def __init__(self, profile: Profile) -> None:
        self.ignored = {squeeze(fold(token)) for token in profile.ignore}
        types = profile.records.values()
        self.by_prefix = {prefix: type_ for type_ in types for prefix in type_.prefixes}
        self.patterns = [(type_, re.compile(type_.pattern)) for type_ in types if type_.pattern]
        self.prefixed = re.compile(
            rf"({'|'.join(self.by_prefix) or '(?!)'})"
            rf"( *+# *+| ++|[-{DASHES}]?)([0-9]++)(?![A-Za-z])"
        )
        self.bare = BareReader(profile) if any(type_.bare for type_ in types) else None

    def find(self, text: str) -> Iterator[tuple[Span, Number]]:
        found = self._candidates(text)
        if self.bare or self.patterns:
            found = _one_for_each_end(found)
        return (each for each in found if not self.ignores(each[1])) if self.ignored else found

    def read(self, token: str) -> Number | None:
        """The number that this token is, whole. Digits alone are one only by a `pattern`."""
        whole = (number for span, number in self._formatted(token) if span == (0, len(token)))
        return next((number for number in whole if not self.ignores(number)), None)

    def ignores(self, number: Number) -> bool:
        prefix, rest = number.prefix, number.rest
        return (prefix.lower() + rest if prefix else squeeze(rest)) in self.ignored

    def _candidates(self, text: str) -> Iterator[tuple[Span, Number]]:
        if self.bare is None:
            return self._formatted(text)
        return chain(
            (found for found in self._formatted(text) if not found[1].is_bare),
            ((found.span, bare_number(found)) for found in self.bare.find(text)),
        )

    def _formatted(self, text: str) -> Iterator[tuple[Span, Number]]:
        for match in self.prefixed.finditer(text):
            prefix, between, digits = match.groups()
            type_, (start, end) = self.by_prefix[prefix], match.span()
            is_short = len(digits) < type_.min_digits
            if is_short and not _may_be_padded(type_):
                continue
            is_joined = not between or (between == "-" and text[end : end + 1] != "-")
            is_plain = is_joined and text[start - 1 : start] in OPENERS
            if not (is_plain or _is_number(match, type_)):
                continue
            if not is_short or (len(digits) >= PADDED_FROM and len(prefix) >= 3):
                yield Span(start, end), Number(type_, prefix, digits)
                if NEXT.match(text, end):
                    for span, more in continuations(text, end, digits):
                        yield span, Number(type_, prefix, more)
            elif between in ("", "-"):
                yield Span(start, end), Number(type_, prefix, digits, is_guess=True)
        for type_, pattern in self.patterns:
            for match in pattern.finditer(text):
                if match[0] and EDGE not in match[0] and _stands_clear(match):
                    yield Span(*match.span()), Number(type_, "", match[0])
                    yield from _continued(match, type_)


def bare_number(found: Digits) -> Number:
    return Number(found.types[0], "", found.digits, found.types[1:], found.is_guess)


@lru_cache(maxsize=8)
def number_reader(profile: Profile) -> NumberReader:
    return NumberReader(profile)


def _one_for_each_end(found: Iterator[tuple[Span, Number]]) -> Iterator[tuple[Span, Number]]:
    """The first, as "SO #5" holds "#5"."""
    taken = set()
    for span, number in found:
        if span.end not in taken:
            taken.add(span.end)
            yield span, number


def _may_be_padded(type_: RecordType) -> bool:
    return type_.min_digits >= PADDED_FROM and bool(type_.number_column) and not type_.digits_column


def _is_number(match: re.Match[str], type_: RecordType) -> bool:
    text, start = match.string, match.start()
    if start and (before := text[start - 1]).isascii() and before.isalnum():
        return type_.spaced and bool(WORD_BEFORE.search(text, max(start - 24, 0), start))
    return type_.spaced or not _is_prose(match)


def _is_prose(match: re.Match[str]) -> bool:
    between, digits = match[2], match[3]
    before = match.string[max(match.start() - 2, 0) : match.start()]
    if LETTER_AND_DASH.match(before) or (between not in ("", "-") and "#" not in between):
        return True
    if between != "-" or not (suffix := SUFFIX.match(match.string, match.end())):
        return False
    # SO-2026-0815 is somebody else's number, but SO-729425-1 and SO-729425-729430 are ours.
    is_ours = len(suffix[1]) <= 2 or (len(suffix[1]) == len(digits) and suffix[1] > digits)
    return not is_ours or len(digits) < 4 or bool(suffix[2] or MONTH.fullmatch(digits))


def _continued(match: re.Match[str], type_: RecordType) -> Iterator[tuple[Span, Number]]:
    if (parts := LAST_DIGITS.fullmatch(match[0])) and parts[1]:
        for span, digits in continuations(match.string, match.end(), parts[2]):
            if match.re.fullmatch(parts[1] + digits):
                yield span, Number(type_, "", parts[1] + digits)


def _stands_clear(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 1, 0) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    return not re.search("[A-Za-z0-9]", before + after)
