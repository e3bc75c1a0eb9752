"""Where a link leads, and whose key it holds when its template alone does not say."""

import re
from functools import partial
from typing import NamedTuple

from grounding.citations.numbers import Number, NumberReader
from grounding.citations.templates import Template
from grounding.profile import RecordType
from grounding.records.record import Lookup, is_opaque, lookup_of
from grounding.records.salesforce_ids import both_lengths

ANY_OBJECT = re.compile(r"\b(?:lightning/r|sObject)/(?:\*/)?\{")
"""Salesforce serves a record of any object at these, as it does at /{Id}."""
OBJECTS = {
    "500": "case",
    "001": "account|customer|compan|organi[sz]ation",
    "003": "contact",
    "005": "user",
    "006": "opportunit",
    "00Q": "lead",
    "00T": "task",
    "800": "contract",
    "801": "order",
}
"""How the ids of Salesforce's standard objects begin, and what a profile would call each."""
ANY_PROJECT = re.compile(r"(?i:browse|issue|project)|\*")
"""A tracker serves the issues of all its projects at such an address."""
PROJECT_KEY = re.compile(r"[A-Za-z]\w++-[0-9]++")


class Target(NamedTuple):
    """Where a link in a record's shape leads."""

    template: Template
    values: tuple[str, ...]
    number: Number | None = None
    """One of our numbers, standing where an id belongs."""
    misshapen: bool = False
    child: str = ""
    wildcards: tuple[str, ...] = ()
    equals: tuple["Target", ...] = ()
    """The other templates that it fits as well."""
    spares: tuple["Target", ...] = ()
    """Those that it fits, though its key does not look like theirs."""
    is_guess: bool = False
    """It may lead to something that the profile does not know, so finding no row proves nothing."""

    @property
    def type(self) -> RecordType:
        return self.number.type if self.number else self.template.type

    @property
    def is_whole(self) -> bool:
        """Whether it holds enough to be looked up."""
        return bool(self.number) or len(self.values) == len(self.template.columns)

    @property
    def lookups(self) -> tuple[Lookup, ...]:
        if self.number:
            return self.number.lookups
        if not self.is_whole:
            return ()
        lookup = lookup_of(self.type, dict(zip(self.template.columns, self.values, strict=True)))
        if self.spares:
            lookup = lookup._replace(otherwise=partial(_every_lookup_of, self.spares))
        return (lookup, *_lookups_of(self.equals)) if self.equals else (lookup,)

    def as_type(self, type_: RecordType | None) -> "Target":
        """The reading of it under which a record of this type was found."""
        return next((t for t in (self, *self.equals, *self.spares) if t.type is type_), self)


def _lookups_of(targets: tuple[Target, ...]) -> list[Lookup]:
    return [lookup for target in targets for lookup in target.lookups]


def _every_lookup_of(targets: tuple[Target, ...]) -> list[Lookup]:
    likely = _lookups_of(targets)
    return likely + [other for lookup in likely if lookup.otherwise for other in lookup.otherwise()]


def one_of(fits: list[Target], numbers: NumberReader) -> Target:
    """One target for all the templates that an address fits."""
    if len(fits) == 1 and not fits[0].template.takes_text[-1]:
        return fits[0]
    owners = [target for target in fits if _holds_its_key(target, len(fits) > 1, numbers)]
    first, *equals = owners or fits
    spares = [target for target in fits if owners and target not in owners]
    if spelt := _respelt(first, numbers):
        spares.append(spelt)
    return first._replace(equals=tuple(equals), spares=tuple(spares), is_guess=not owners)


def serves_any_type(template: Template) -> bool:
    return not template.has_words or bool(ANY_OBJECT.search(template.text))


def looks_like_a_key(value: str) -> bool:
    return sum(map(str.isdigit, value)) >= 4 or is_opaque(value)


def _holds_its_key(target: Target, is_shared: bool, numbers: NumberReader) -> bool:
    template, type_ = target.template, target.type
    if target.number or not target.is_whole or not template.takes_text[-1]:
        return True
    value = target.values[-1]
    if template.columns[-1] == type_.number_column and (type_.prefixes or type_.pattern):
        number = numbers.read(value) or numbers.read(value.upper())
        if number and (number.type is type_ or is_shared):
            return number.type is type_
        if PROJECT_KEY.fullmatch(value) and ANY_PROJECT.search(template.shape):
            return False
    if both_lengths(value) and (is_shared or serves_any_type(template)):
        return _is_object(type_, value[:3].upper())
    return looks_like_a_key(value) or not serves_any_type(template)


def _is_object(type_: RecordType, key_prefix: str) -> bool:
    names = " ".join([type_.name, type_.table or "", *type_.links]).lower()
    named = [
        prefix for prefix, name in OBJECTS.items() if re.search(rf"(?<![a-z])(?:{name})", names)
    ]
    return key_prefix in (named or ["500"] * bool(type_.work))


def _respelt(target: Target, numbers: NumberReader) -> Target | None:
    """The link read by its number, which finds INC0010001 for inc10001."""
    if target.number or not target.values or target.template.columns != [target.type.number_column]:
        return None
    number = numbers.read(target.values[0].upper())
    return target._replace(number=number) if number and number.type is target.type else None
