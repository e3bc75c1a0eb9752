"""`[records.NAME]`: a type of record."""

import re
from functools import cached_property
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PrivateAttr,
    model_validator,
)

from grounding.markup.folding import fold, readable
from grounding.profile.section import KeyFault, Name, Pattern, Section, Value, web_address
from grounding.profile.sources import Source

PLACEHOLDER = re.compile(r"\{([^{}:/]+)(:text)?\}")
BaseUrl = Annotated[str, AfterValidator(web_address)]


def _link_template(template: str) -> str:
    template = template.strip("/")
    marked = PLACEHOLDER.sub("\0", template)
    if marked == template or re.search(r"[{}\s]|^[^?#]*://|#.*#", marked):
        raise ValueError(
            "expected a path under base_url with a placeholder, such as "
            '"cases/{id}", "tickets.php?id={id}" or "#ticket/zoom/{id}"'
        )
    if re.search(r"\?(?:[^#]*[&;])?[^&;=#]*\0[^&;=#]*=", marked):
        raise ValueError('expected a placeholder as a parameter\'s value, such as "?id={id}"')
    return template


def _prefix(prefix: str) -> str:
    if not re.fullmatch("[A-Z]+", prefix):
        raise ValueError('expected capital letters, such as "TTK"')
    return prefix


def _choices(choices: object) -> object:
    values = list(choices.values()) if isinstance(choices, dict) else choices
    if not (isinstance(values, list) and values and all(isinstance(v, str | int) for v in values)):
        raise ValueError(
            'expected a list of values, or a table such as { 1 = "new", 7 = "closed" }'
        )
    return choices


class Work(Section):
    owner: Name
    state: Name
    closed: tuple[Value, ...]
    cues: tuple[Name, ...] = ("case", "ticket")
    nobody: tuple[Value, ...] = ()
    owner_type: Name | None = None

    def is_closed(self, state: str) -> bool:
        return readable(fold(state)).casefold() in self._closed_states

    @cached_property
    def _closed_states(self) -> set[str]:
        return {readable(fold(state)).casefold() for state in self.closed}


class RecordType(Section):
    source: Name | None = None
    table: Name | None = None
    where: Name | None = None
    key: Name = "id"
    title: Name | None = None
    show: tuple[Name, ...] = ()
    base_url: BaseUrl | None = None
    aliases: tuple[BaseUrl, ...] = ()
    links: tuple[Annotated[str, AfterValidator(_link_template)], ...] = ()
    prefixes: tuple[Annotated[str, AfterValidator(_prefix)], ...] = ()
    min_digits: int = Field(default=1, ge=1, le=64, strict=True)
    spaced: bool = Field(default=False, strict=True)
    pattern: Pattern | None = None
    bare: bool = Field(default=False, strict=True)
    cues: tuple[Name, ...] = ()
    number_column: Name | None = None
    digits_column: Name | None = None
    named: bool = Field(default=False, strict=True)
    belongs_to: dict[str, Name] = {}
    work: Work | None = None
    choices: dict[
        Name, Annotated[tuple[Value, ...] | dict[str, Name], BeforeValidator(_choices)]
    ] = {}
    _name: str = PrivateAttr("")
    _named_source: Source | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.prefixes and self.pattern:
            raise KeyFault("pattern", "expected either prefixes or pattern, not both")
        has_numbers = self.prefixes or self.pattern or self.bare
        if has_numbers and not (self.number_column or self.digits_column):
            raise KeyFault("number_column", "expected this or digits_column, to look numbers up")
        if self.cues and not (self.bare or self.work):
            raise KeyFault("cues", "expected only beside bare or work")
        if self.named and not self.title:
            raise KeyFault("title", "expected the column that holds the name, as named is true")
        if self.source and not self.table:
            raise KeyFault("table", f"expected the name that {self.source} has for these records")
        if self.where and not self.table:
            raise KeyFault("where", "expected only beside table; imported files take no SQL")
        return self

    def __hash__(self) -> int:
        return hash(self.name)

    def word_for(self, column: str, value: str) -> str:
        """What people call a stored code."""
        words = self.choices.get(column)
        return words.get(value, value) if isinstance(words, dict) else value

    @cached_property
    def name(self) -> str:
        return self._name

    @cached_property
    def named_source(self) -> Source | None:
        """None for a table in the default database, and for imported records."""
        return self._named_source

    @cached_property
    def home(self) -> str:
        """The same for two types just when they read the same rows."""
        return f"{self.source}:{self.table}" if self.source else self.table or self.name

    @cached_property
    def label(self) -> str:
        return self.name.replace("_", " ")

    @cached_property
    def cue_words(self) -> tuple[str, ...]:
        """The words after which an id is one of its numbers."""
        of_work = self.work.cues if self.work else ()
        if self.work and "cues" in self.work.model_fields_set:
            return _distinct(*self.cues, *of_work)
        return self.cues or _distinct(*of_work, self.label if self.bare else None)

    @cached_property
    def relations(self) -> tuple[tuple[str, str], ...]:
        """The types that a record belongs to or is owned by, each with the column of its key."""
        work = self.work
        owner = [(work.owner_type, work.owner)] if work and work.owner_type else []
        return *self.belongs_to.items(), *owner

    @cached_property
    def lookup_columns(self) -> tuple[str, ...]:
        """The columns by which citations find a row."""
        in_links = [match[1] for link in self.links for match in PLACEHOLDER.finditer(link)]
        return _distinct(self.key, self.number_column, self.digits_column, *in_links)

    @cached_property
    def indexed_columns(self) -> tuple[str, ...]:
        """The columns by which any row is asked for."""
        return _distinct(*self.lookup_columns, self.work.owner if self.work else None)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Every column that the check reads."""
        work = (self.work.owner, self.work.state) if self.work else ()
        return _distinct(
            *self.lookup_columns,
            self.title,
            *self.show,
            *self.belongs_to.values(),
            *work,
            *self.choices,
        )


def _distinct(*columns: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for column in columns if column))
