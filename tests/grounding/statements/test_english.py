import random
from datetime import date, timedelta

import pytest

from grounding.evidence.dates import dates_told
from grounding.evidence.english import WORD, only_words, stems, stems_of
from grounding.markup.document import Span

PIECES = ["Shipped", "café", "a", "xxxx", "Straße", "配送", "’", "—", "_", "7", "²", "\0", " "]


def test_the_quick_ways_to_cut_words_agree_with_the_pattern():
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices([*PIECES, "\ud800"], k=chance.randrange(7)))
        assert stems_of(text) == stems(WORD.findall(text))
        assert only_words(text).split() == WORD.findall(text.lower())
        assert len(only_words(f"İ{text}")) == len(text) + 1


@pytest.mark.parametrize(
    ("text", "first", "last"), [("Friday", -7, 7), ("last Friday", -13, -1), ("next Friday", 1, 13)]
)
def test_a_weekday_is_each_such_day_within_its_reach(text, first, last):
    for today in (date(2026, 6, day) for day in range(8, 15)):
        near = (today + timedelta(days) for days in range(first, last + 1))
        [told] = dates_told(text, Span(0, len(text)), today)
        assert told.dates == tuple(when for when in near if when.weekday() == 4)
