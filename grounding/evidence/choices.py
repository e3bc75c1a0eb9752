"""The values that a column such as a state or a priority can hold, as people write them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from grounding.evidence.english import stems_of, word_set
from grounding.lazy import cached_property
from grounding.markup.folding import caseless, fold
from grounding.profile import RecordType
from grounding.records.record import Record

CLOSED = word_set("closed solved resolved completed")
"""People use these for any way in which a case ends."""
MAX_GUESSED = 12
_LIKELY_COLUMN = re.compile("stat|stage|phase|priority|severity|urgency|impact", re.IGNORECASE)
_WORDS = re.compile(r"[a-z]{2,20}(?: [a-z]{2,20}){0,3}|p[0-9]")


class Column(NamedTuple):
    name: str
    phrases: tuple[str, ...]
    is_in_order: bool
    """The profile lists them, so an earlier one may be a step that the record has passed."""


@lru_cache(maxsize=1024)
def phrase(value: str) -> str:
    """ "on_hold", "OnHold" and "3 On Hold" are all "on hold"."""
    value = re.sub(
        "(?<=[a-z])(?=[A-Z])", " ", re.sub(r"^[0-9]+[ .-]+(?=[A-Za-z])", "", fold(value))
    )
    return " ".join(re.split(r"[\W_]+", caseless(value))).strip()


def phrase_of(record: Record, column: str) -> str:
    return phrase(record.type.word_for(column, record.row[column]))


class Choices:
    """The profile's, or else those that these records show."""

    def __init__(self, records: Iterable[Record]) -> None:
        by_type = defaultdict(list)
        for record in records:
            by_type[record.type.name].append(record)
        self.columns = {some[0].type: _columns(some[0].type, some) for some in by_type.values()}

    def values_of(self, record: Record) -> set[str]:
        return {phrase_of(record, column.name) for column in self.columns.get(record.type, ())}

    @cached_property
    def phrases(self) -> frozenset[str]:
        columns = (column for columns in self.columns.values() for column in columns)
        return frozenset(phrase for column in columns for phrase in column.phrases)

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(" ".join(self.phrases))


def _columns(type_: RecordType, records: list[Record]) -> list[Column]:
    columns, state = [], type_.work.state if type_.work else None
    for name in filter(
        None, dict.fromkeys([state, *type_.choices, *type_.show * (not type_.named)])
    ):
        if listed := type_.choices.get(name):
            words = list(listed.values() if isinstance(listed, dict) else listed)
        else:
            values = [value for record in records if (value := record.row[name])]
            words = sorted(set(values))
            repeats = len(words) < len(values)
            is_likely = _LIKELY_COLUMN.search(name) or (repeats and "".join(words).islower())
            if name != state and (len(words) > MAX_GUESSED or not is_likely):
                continue
        if type_.work and name == state:
            words += [*(type_.word_for(name, code) for code in type_.work.closed), "closed", "open"]
        if phrases := tuple(dict.fromkeys(filter(_WORDS.fullmatch, map(phrase, words)))):
            columns.append(Column(name, phrases, bool(listed)))
    return columns
