"""Dates, weekdays and relative days, as the days that they can mean."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from grounding.evidence.english import CALENDAR, MONTHS, WEEKDAYS, word_set
from grounding.markup.document import Span
from grounding.markup.searching import lowered

Day = tuple[int, int]
"""A month and a day. People leave the year out, so it is not compared."""

_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS.split(), 1)}
_WEEKDAY_NUMBERS = {name[:3]: number for number, name in enumerate(WEEKDAYS.split())}
_OFFSETS = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_REACHES = {"last": range(-13, 0), "next": range(1, 14)}
MONTH_WORDS = frozenset([*MONTHS.split(), *_MONTH_NUMBERS, "sept"])
DATE_WORDS = CALENDAR - word_set("day days week weeks morning afternoon evening noon pm")


def _names(names: str, short: str) -> str:
    spellings = [*names.title().split(), *short.split()]
    return "|".join([*spellings, *map(str.upper, spellings)])


_MONTH = _names(MONTHS, "Jan Feb Mar Apr Jun Jul Aug Sept Sep Oct Nov Dec")
_WEEKDAY = _names(WEEKDAYS, "Mon Tues Tue Wed Thurs Thur Thu Fri")
_NOT_A_DAY = r"(?![0-9%]|[:.,][0-9]|[^\W\d]|[ ]?[ap]\.?m\b)"
_DAY = "[0-3]?[0-9]"
_ORDINAL = "(?:st|nd|rd|th)?"
_MAY_BEGIN = re.compile(
    r"[0-9ADFJL-OSTWYlnty](?<![\w$€£#/.:-].)"
    r"(?:(?<=[0-9])(?:[0-9]?(?![0-9])|[0-9]{3}[-/])"
    r"|(?<=[A-Z])(?i:a[nrsty]|e[bcdpsx]|u[egln]|o[dmnv]|pr|ct|h[iu]|ri)"
    r"|he [0-9]|ast|ext|his|est|o[dmn])"
)
"""Where `_DATE` is tried. A search for the whole pattern would stop at every letter."""
_DATE = re.compile(
    rf"""
    (?:
      (?:(?P<named>{_WEEKDAY}|Sat|Sun)\.?,?\ (?:the\ )?)?
      (?:
        (?P<iso>(?:19|20)[0-9]{{2}}[-/][01][0-9][-/][0-3][0-9])(?![0-9])
      | (?P<month>{_MONTH})\.?\ \ ?(?P<day>{_DAY}){_ORDINAL}{_NOT_A_DAY}
        (?:(?:\ ?[-–]\ ?|\ (?:or|and|to)\ )(?P<until>{_DAY}){_ORDINAL}{_NOT_A_DAY})?
        (?:,?\ (?P<year>(?:19|20)[0-9]{{2}})\b)?
      | (?:(?P<since>{_DAY}){_ORDINAL}(?:\ ?[-–]\ ?|\ (?:or|and|to)\ ))?
        (?P<day2>{_DAY}){_ORDINAL}[ -]?(?:of\ )?(?P<month2>{_MONTH})(?![^\W\d])
        (?:[ -](?P<year2>(?:19|20)[0-9]{{2}})\b)?
      | (?P<figures>{_DAY}(?P<mark>[-/.]){_DAY})
        (?P<year3>(?P=mark)(?:20)?[0-9]{{2}})?(?![0-9%]|[-/.:][0-9]|[A-Za-z])
      )
    | (?: (?:{_WEEKDAY}),?\ (?:the\ )?
        | (?:(?<=\b(?:on|by|to|On|By)\ )|(?<=(?:until|since)\ ))the\ )
      (?P<nth>{_DAY})(?:(?:st|nd|rd|th)\b|(?<!the\ .)(?<!the\ ..)(?<!,\ .)(?<!,\ ..)(?=\t))
      (?=[^\w\ -]|$|\ (?:and|at|but|or|so|to|if|when|for|with|is|as)\b|\ \W)
    | (?:(?P<which>[Ll]ast|[Nn]ext|[Tt]his)\ )?(?P<weekday>{_WEEKDAY})\b
    | (?P<relative>(?i:yesterday|last\ night|today|tonight|tomorrow))\b
    )
    """,
    re.VERBOSE,
)
# "24/7" and "3-4 visits" are no dates, so figures without a year need a word before them.
_BEFORE_FIGURES = re.compile(
    r"(?:\b(?i:due|on|by|until|since|eta|from|of|target|deadline|opened|for)\b:? |\t|^)$"
)
_SHARED_WEEK = re.compile(r"\b(last|next) \w+day (?:and|or|to) $", re.IGNORECASE)
_SHIFTED = re.compile(
    r"\b(?:after|before|from|every|each|a|following|previous|that|(?:weeks?|fortnight)(?: on)?) $",
    re.IGNORECASE,
)
_SHIFTED_AFTER = re.compile(
    r"(?: (?:and|or|to) \w+day)? (?:of |after next|week\b|next week|last week"
    r"|is the (?:last|first))"
)


class Mention(NamedTuple):
    span: Span
    form: Literal["date", "weekday", "relative"]
    days: frozenset[Day]
    dates: tuple[date, ...] = ()
    """For a weekday or a relative day, what it can mean."""
    wrong_weekday: date | None = None
    """The date, when the weekday that stands before it is not its own."""


def day_of(when: date) -> Day:
    return when.month, when.day


def spoken(when: date) -> str:
    return f"{when:%A}, {when:%B} {when.day}"


def dates_told(text: str, span: Span, today: date | None) -> Iterator[Mention]:
    """Those of a briefing, which must be beyond doubt."""
    for match in _dates_in(text, *span):
        before = text[max(match.start() - 16, span.start) : match.start()]
        if match["figures"] and not (match["year3"] or match["named"]):
            is_padded = len(match["figures"]) == 5 or match["mark"] == "/"
            if match["mark"] == "." or not (is_padded and _BEFORE_FIGURES.search(before)):
                continue
        mention = _mention(match, today)
        if mention.days and (
            mention.form == "date"
            or not (_SHIFTED.search(before) or _SHIFTED_AFTER.match(text, match.end()))
        ):
            yield mention


def days_in(text: str, today: date | None, stamp: Iterable[Day] = ()) -> frozenset[Day]:
    """Every day that a text of the input can mean."""
    return frozenset(stamp).union(*[days for _, days in placed_days(text, today, stamp)])


def placed_days(
    text: str, today: date | None, stamp: Iterable[Day]
) -> list[tuple[int, frozenset[Day]]]:
    """Each with its position. A note's "Friday" counts from the note's own dates too."""
    placed, loose = [], []
    for match in _dates_in(text, 0, len(text)):
        if match["weekday"] or match["relative"] or match["nth"]:
            loose.append(match)
        elif match["mark"] != "." or match["year3"]:
            placed.append((match.start(), _mention(match, today).days))
    if loose and today:
        fixed = sorted(set(stamp).union(*[days for _, days in placed]))[:8]
        origins = {today, *filter(None, [nearest(day, today) for day in fixed])}
        for match in loose:
            meant = [_mention(match, origin).days for origin in origins]
            placed.append((match.start(), frozenset().union(*meant)))
    return placed


def _dates_in(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    while beginning := _MAY_BEGIN.search(text, start, end):
        match = _DATE.match(text, beginning.start(), end)
        start = match.end() if match else beginning.start() + 1
        if match:
            yield match


@lru_cache(maxsize=1024)
def nearest(day: Day, today: date) -> date | None:
    found = []
    for year in (today.year - 1, today.year, today.year + 1):
        with suppress(ValueError):
            found.append(date(year, *day))
    return min(found, key=lambda when: abs(when - today), default=None)


def is_to_come(day: Day, today: date) -> bool:
    """Today counts."""
    return (nearest(day, today) or date.min) >= today


def _mention(match: re.Match[str], today: date | None) -> Mention:
    span = Span(*match.span())
    if word := match["relative"]:
        return Mention(span, "relative", *_relative_day(lowered(word).casefold(), today))
    if word := match["weekday"]:
        shared = _SHARED_WEEK.search(match.string, max(match.start() - 24, 0), match.start())
        which = match["which"] or (shared[1] if shared else "")
        reach = _REACHES.get(which.lower(), range(-7, 8))
        return Mention(span, "weekday", *_weekdays(word[:3].lower(), today, reach))
    if nth := match["nth"]:
        months = [(today.month + shift) % 12 + 1 for shift in (-2, -1, 0)] if today else []
        return Mention(span, "date", frozenset((month, int(nth)) for month in months))
    days, year = _days(match)
    days = [(month, day) for month, day in days if 1 <= month <= 12 and 1 <= day <= 31]
    return Mention(span, "date", frozenset(days), (), _wrong_weekday(match, days, year, today))


_Meant = tuple[frozenset[Day], tuple[date, ...]]


@lru_cache(maxsize=256)
def _relative_day(word: str, today: date | None) -> _Meant:
    return _after(today, [_OFFSETS[word]])


@lru_cache(maxsize=1024)
def _weekdays(name: str, today: date | None, reach: range) -> _Meant:
    first = (_WEEKDAY_NUMBERS[name] - today.weekday() - reach.start) % 7 if today else 0
    return _after(today, reach[first::7])


def _after(today: date | None, offsets: Iterable[int]) -> _Meant:
    dates = tuple(today + timedelta(days) for days in offsets) if today else ()
    return frozenset(map(day_of, dates)), dates


def _days(match: re.Match[str]) -> tuple[list[Day], str | None]:
    if iso := match["iso"]:
        return [(int(iso[5:7]), int(iso[8:]))], iso[:4]
    if figures := match["figures"]:
        one, other = map(int, figures.split(match["mark"]))
        return [(one, other), (other, one)], match["year3"] and f"20{match['year3'][-2:]}"
    month = _MONTH_NUMBERS[(match["month"] or match["month2"])[:3].lower()]
    written = filter(None, match.group("since", "day", "day2", "until"))
    return [(month, int(day)) for day in written], match["year"] or match["year2"]


def _wrong_weekday(
    match: re.Match[str], days: list[Day], year: str | None, today: date | None
) -> date | None:
    origin = date(int(year), 7, 2) if year else today
    if not (match["named"] and origin):
        return None
    dates = list(filter(None, (nearest(day, origin) for day in days)))
    named = _WEEKDAY_NUMBERS[match["named"][:3].lower()]
    return dates[0] if dates and all(when.weekday() != named for when in dates) else None
