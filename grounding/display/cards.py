"""A record as people are shown it."""

from functools import lru_cache
from weakref import WeakKeyDictionary

from grounding.citations.links import link_reader
from grounding.citations.resolver import Resolver
from grounding.display.stored import Card
from grounding.records.record import Record
from grounding.wording import capitalized

_CARDS: WeakKeyDictionary[Record, Card] = WeakKeyDictionary()
"""The highlights and the evidence show the same records, which last for one check."""


def card_for(record: Record, resolver: Resolver) -> Card:
    """The record's related records must have been fetched."""
    if (card := _CARDS.get(record)) is None:
        card = _CARDS[record] = _card(record, resolver)
    return card


def _card(record: Record, resolver: Resolver) -> Card:
    type_, facts = record.type, []
    if type_.work:
        facts.append(("State", _shown(record, type_.work.state)))
        facts.append(("Owner", resolver.owner_name(record) or "Nobody"))
    for type_name, column in type_.belongs_to.items():
        parent = resolver.related(type_name, record.row[column])
        facts.append((_label(type_name), _as_a_fact(parent) if parent else record.row[column]))
    facts += [(_label(column), _shown(record, column)) for column in type_.show]
    return Card(
        type=type_.label,
        name=capitalized(record.name),
        title="" if record.title == record.name else record.title,
        url=link_reader(resolver.profile).address_of(record),
        facts=tuple([fact for fact in facts if fact[1]]),
    )


def _as_a_fact(parent: Record) -> str:
    """Its label names the type already, so "customer 201" would say it twice."""
    if parent.title and not parent.numbers:
        return parent.title
    return parent.described.removeprefix(f"{parent.type.label} ")


def _shown(record: Record, column: str) -> str:
    return record.type.word_for(column, record.row[column])


@lru_cache(maxsize=1024)
def _label(name: str) -> str:
    return capitalized(name.replace("_", " "))
