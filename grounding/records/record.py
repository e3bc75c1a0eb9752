"""A record, and the question that finds one."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from grounding.lazy import cached_property
from grounding.profile import Profile, RecordType
from grounding.records.salesforce_ids import both_lengths

Row = Mapping[str, str]
"""A record's `RecordType.columns`, as text. NULL is the empty string."""

DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
UUID = re.compile(r"\{?" + "-?".join(f"([0-9a-f]{{{n}}})" for n in (8, 4, 4, 4, 12)) + r"\}?")


class Lookup(NamedTuple):
    """Asks for the row in which every one of these columns holds one of its values."""

    type: RecordType
    values: Mapping[str, tuple[str, ...]]
    otherwise: "Callable[[], Iterable[Lookup]] | None" = None
    """Less likely questions, which are asked only if this one finds nothing."""


class Record:
    """A row, as the type that it was cited as."""

    def __init__(self, type_: RecordType, row: Row) -> None:
        self.type, self.row = type_, row
        self.identity = type_.home, row.get(type_.key, "")
        """A record is its table and key, so two types can share one."""

    @property
    def key(self) -> str:
        return self.identity[1]

    @property
    def title(self) -> str:
        return self.row[self.type.title] if self.type.title else ""

    @cached_property
    def numbers(self) -> list[str]:
        """The numbers that lead to it, the usual one first."""
        type_, numbers = self.type, []
        if type_.number_column:
            numbers.append(self.row[type_.number_column])
        if type_.digits_column and (digits := self.row[type_.digits_column]):
            numbers += [prefix + digits.zfill(type_.min_digits) for prefix in type_.prefixes]
            numbers += [digits] if type_.bare else []
        return [number for number in numbers if number]

    @cached_property
    def name(self) -> str:
        """What people call it: TTK10001, #35436, order 100234 or, for want of those, its title."""
        type_, number = self.type, next(iter(self.numbers), "")
        if number.isdigit() and type_.bare:
            return f"#{number}" if type_.work else f"{type_.label} #{number}"
        if number and (type_.pattern or not number.isdigit()):
            return number
        number = number or self.row.get(type_.digits_column or "", "")
        if not number and self.title and is_opaque(self.key):
            return self.title
        return f"{type_.label} {number or self.key}"

    @property
    def described(self) -> str:
        return f"{self.name} ({self.title})" if self.title not in ("", self.name) else self.name

    def known_numbers(self, profile: Profile) -> list[str]:
        """Its own number, or else those that its key makes under any type that shares its table."""
        if (column := self.type.number_column) and self.row[column]:
            return [self.row[column]]
        twins = [
            Record(type_, self.row)
            for type_ in profile.records.values()
            if (type_.home, type_.key) == (self.type.home, self.type.key)
            and {type_.number_column, type_.digits_column} <= {None, *self.row}
        ]
        return [number for twin in twins or [self] for number in twin.numbers]


def lookup_of(type_: RecordType, values: Mapping[str, str]) -> Lookup:
    """Asks for these columns' values in any of their forms."""
    usual = {column: forms(value) for column, value in values.items()}
    if all(map(str.isdigit, values.values())) or not any(map(rare_forms, values.values())):
        return Lookup(type_, usual)
    rare = {column: rare_forms(value) or usual[column] for column, value in values.items()}
    return Lookup(type_, usual, lambda: [Lookup(type_, rare)])


def forms(value: str) -> tuple[str, ...]:
    """The ways in which a column may hold this value: 0042 may be the integer 42."""
    if value.isascii() and value.isdigit():
        stripped = value.lstrip("0") or "0"
        return (value,) if stripped == value else (value, stripped)
    if uuid := UUID.fullmatch(value.lower()):
        usual = "-".join(uuid.groups())
        return tuple(dict.fromkeys([value, usual, usual.upper(), "".join(uuid.groups())]))
    return tuple(dict.fromkeys([value, *both_lengths(value), without_padding(value)]))


def rare_forms(value: str) -> tuple[str, ...]:
    """Further ways in which a text column may hold a GUID."""
    if not (uuid := UUID.fullmatch(value.lower())):
        return ()
    usual = "-".join(uuid.groups())
    return f"{{{usual}}}", f"{{{usual.upper()}}}", "".join(uuid.groups()).upper()


def canonical(value: str) -> str:
    """The same for all the forms of one key."""
    if value.isdigit():
        return value.lstrip("0") or "0"
    if uuid := UUID.fullmatch(value.lower()):
        return "-".join(uuid.groups())
    return next(iter(both_lengths(value)), None) or without_padding(value)


def is_opaque(key: str) -> bool:
    """Whether it is a key that nobody says aloud."""
    return bool(UUID.fullmatch(key.lower()) or both_lengths(key))


def all_forms(values: Iterable[str]) -> set[str]:
    return {form for value in values for form in forms(value)}


def without_padding(value: str) -> str:
    """A numeric(10,2) column holds the key 42 as 42.00."""
    return value.rstrip("0").removesuffix(".") if DECIMAL.fullmatch(value) else value


def same_key(one: str, other: str) -> bool:
    """Whether two texts are one key, as a person and a database may each write it."""
    if canonical(one) == canonical(other):
        return True
    # Some systems tell two ids apart by letter case alone, but none two logins or addresses.
    is_login = "@" in one or not any(map(str.isdigit, one))
    return is_login and one.casefold() == other.casefold()


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (float, Decimal)) and str(value).endswith(".0"):
        return str(value)[:-2]
    return str(value).strip()
