"""Patterns are only tried where a match can be, and find all that a full search would."""

import re

import pytest

from grounding import load_profile
from grounding.check import read
from grounding.citations.foreign_ids import find_foreign_ids
from grounding.markup.addresses import bare_addresses
from grounding.markup.searching import lowered, starts_of
from tests.support.crm import PROFILE


@pytest.mark.parametrize("prefix", ["TKT", "XTTK", "ttk", "\u0422\u0422\u041a"])
@pytest.mark.parametrize("joint", ["", "-", "#", " #", "# ", " # "])
def test_a_misspelt_prefix_is_found_however_it_is_joined(prefix, joint):
    written = f"{prefix}{joint}10001"
    found = find_foreign_ids(read(f"ab1 {written} TTK10002"), load_profile(PROFILE), [])
    assert [id_.text for id_ in found] == [written]


def test_words_are_found_where_a_search_that_ignores_case_finds_them():
    text = "\u0130\u0130 T\u0130CKET, t\u0131cket, Stra\u00dfe: CASEcase"
    expected = [match.start() for match in re.finditer("(?i)ticket|case", text)]
    assert list(starts_of(["case", "ticket"], lowered(text))) == expected == [3, 11, 27, 31]


def test_addresses_with_a_slash_and_with_www_are_found_in_any_order():
    addresses = ["www.a.com", "b.com/1", "https://www.c.com/2", "www.d.com", "e.com/3"]
    text = " and/or ".join(addresses)
    assert [text[start:end] for start, end in bare_addresses(text)] == addresses
