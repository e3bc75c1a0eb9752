"""Numbers with no prefix: "ticket 35436" and "#35436", but not "Priority #2" or "order #100234".

What is read here can block a briefing, so the fewer the digits, the clearer their place must be.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grounding.citations import bare_words as words
from grounding.citations.series import FOLLOWING, GRAMMAR, MORE_DIGITS, NEXT, YEAR, continuations
from grounding.markup.document import Document, Span
from grounding.markup.searching import lowered, starts_of
from grounding.profile import Profile, RecordType

SURE = 5
"""With so many digits and no separator, a figure is no count and no year."""
IDIOMS = "in|any|best|worst|base|upside|downside|use|test|edge|business"
IDIOM = re.compile(rf"\b(?:{IDIOMS})[ -]case|\b(?:per|each|every|average) ", re.IGNORECASE)
MARKER = r"(?:[ \0_]*+(?:nos?\b\.?|nr\b\.?|numbers?\b|ids?\b|ref\b\.?)){0,2}"
WORD_BEFORE = re.compile(
    r"(?:(?P<earlier>[^\W\d_]++)[ \0]++)??(?P<word>[^\W\d_]++)"
    r"(?i: numbers?| nos?\.?| ids?| ref\.?)?(?P<gap>\.?[ \0]*+[:(]?[ \0]*+)\Z"
)
STARTS = re.compile(r"(?:\A|[\n\t(\[,;.\"|-])[ \0]*+\Z")
OF_SO_MANY = re.compile(r" (?:out )?of (?:the )?[0-9]")
CELL = re.compile(r"[ \0]*+(#?([0-9]++))[ \0]*+")
Types = tuple[RecordType, ...]


class Digits(NamedTuple):
    span: Span
    digits: str
    types: Types
    """Those that it may be a number of, the likeliest first."""
    is_guess: bool = False


class BareReader:
    def __init__(self, profile: Profile) -> None:
        bare = (type_ for type_ in profile.records.values() if type_.bare)
        self.types = tuple(sorted(bare, key=lambda type_: not type_.work))
        self._by_cue: dict[str, Types] = {}
        self._plurals: set[str] = set()
        for type_ in self.types:
            for cue in dict.fromkeys(cue.lower() for cue in type_.cue_words):
                self._plurals.update(plurals := _plurals(cue))
                for form in (cue, *plurals):
                    self._by_cue[form] = (*self._by_cue.get(form, ()), type_)
        others = {t.label.split()[-1].lower() for t in profile.records.values() if not t.work}
        self._things = (words.NUMBERED_THINGS | others) - set(self._by_cue)
        cues = "|".join(map(re.escape, sorted(self._by_cue, key=len, reverse=True))) or "(?!)"
        cue = rf"(?<![^\W_])(?P<cue>{cues})(?![^\W_])(?P<marker>{MARKER})"
        self._anchor = re.compile(
            rf"(?:{cue}(?P<gap>\"?[ \0]*+[:=\t(]?[ \0\"]*+)|(?<![\w&#/])(?=#[0-9]))"
            r"(?P<number>(?P<hash>#:?[ \0]*+)?(?P<digits>[0-9]++))(?![A-Za-z])",
            re.IGNORECASE,
        )
        forms = {lowered(form) for form in self._by_cue}
        self._openers = ["#", *(f for f in forms if not f.startswith(tuple(forms - {f})))]
        self._header = re.compile(rf"{cue}(?P<hash> ?#)?", re.IGNORECASE)

    def find(self, text: str) -> Iterator[Digits]:
        position = 0
        for start in starts_of(self._openers, lowered(text)):
            if start < position or not (match := self._anchor.match(text, start)):
                continue
            types = self._after_cue(match) if match["cue"] else self._after_hash(match)
            first = Digits(Span(*match.span("number")), match["digits"], types)
            is_plural = (match["cue"] or "").lower() in self._plurals
            # A list that is another thing's is passed over whole: "orders #100234 and #100235".
            is_list = bool(types) or (not match["cue"] and len(first.digits) > 2)
            further = list(_further(text, first, is_plural)) if is_list else []
            if is_plural and not _is_marked(match) and _is_tally(match, types, bool(further)):
                types, further = (), []
            position = (further or [first])[-1].span.end
            for found in [first, *further] if types else ():
                is_guess = len(found.digits) == 1 < types[0].min_digits
                yield found._replace(is_guess=is_guess)

    def in_columns(self, document: Document) -> Iterator[Digits]:
        """Cells that hold a figure alone, whose header says what it is. No types: none of ours."""
        for table in document.tables:
            header, *rows = table.rows
            for index, heading in enumerate(map(document.words, header.cells)):
                match = self._header.fullmatch(heading)
                if not (match or self._is_thing((heading.lower().split() or [""])[0])):
                    continue
                for row in (row for row in rows if index < len(row.cells)):
                    if cell := CELL.fullmatch(document.text, *row.cells[index]):
                        types = self._under(match, cell) if match else ()
                        if types or not match:
                            yield Digits(Span(*cell.span(1)), cell[2], types)

    def _under(self, header: re.Match[str], cell: re.Match[str]) -> Types:
        cue, length = header["cue"].lower(), len(cell[2])
        if cell[1].startswith("#"):
            return self._by_cue.get(cue, ())
        shortest = SURE if cue in self._plurals and not header["marker"] else 2
        return tuple(t for t in self._by_cue.get(cue, ()) if length >= max(t.min_digits, shortest))

    def _after_cue(self, match: re.Match[str]) -> Types:
        text, digits, start = match.string, match["digits"], match.start()
        types = self._by_cue.get(match["cue"].lower(), ())
        begins = STARTS.search(text, max(start - 4, 0), start)
        if not types or _is_part_of_a_figure(match):
            return ()
        if "\t" in match["gap"] and not (begins and len(digits) >= types[0].min_digits):
            return self._by_length(digits) if match["hash"] and len(digits) > 2 else ()
        if len(digits) >= SURE:
            return types
        if _is_marked(match):
            is_label = begins and len(digits) == 1 < types[0].min_digits
            return () if is_label or OF_SO_MANY.match(text, match.end()) else types
        before = text[max(start - 10, 0) : match.end("cue")]
        if any(idiom.end() >= len(before) - len(match["cue"]) for idiom in IDIOM.finditer(before)):
            return ()
        if "(" in match["gap"] or (begins and len(digits) == 1 < types[0].min_digits):
            return ()
        # "Known issue: 404 on login" names no issue.
        if ":" in match["gap"] and (_word_after(match) and not (begins and len(digits) > 3)):
            return ()
        return () if _counts_something(match) else types

    def _after_hash(self, match: re.Match[str]) -> Types:
        text, digits, start = match.string, match["digits"], match.start()
        if _is_part_of_a_figure(match) or not (types := self._by_length(digits)):
            return ()
        before = WORD_BEFORE.search(text, max(start - 40, 0), start)
        word, gap = (before["word"].lower(), before["gap"]) if before else ("", "")
        is_new_sentence = gap.startswith(".") and word not in words.ABBREVIATIONS
        if before and self._is_thing(word) and not is_new_sentence:
            # "Their order (#100234)" is an order's, and "Damaged order (#35436)" a ticket's title.
            earlier = (before["earlier"] or "the").lower()
            if "(" not in gap or earlier in words.DETERMINERS:
                return ()
        if len(digits) > 2:
            return types
        if (word and not gap.strip(" \0") and word not in words.LEADS_TO_A_RECORD) or (
            word in words.RANKED and ":" in gap and not _word_after(match)
        ):
            return ()
        after = _word_after(match).lower()
        # "#1: ring Dana" and "#2 Billing" number a list's items.
        is_item = len(digits) == 1 and not word and after not in words.VERBS and _begins_line(match)
        is_rank = after.removesuffix("s") in words.RANKED or OF_SO_MANY.match(text, match.end())
        return () if is_item or is_rank else types

    def _by_length(self, digits: str) -> Types:
        return tuple(type_ for type_ in self.types if len(digits) >= type_.min_digits)

    def _is_thing(self, word: str) -> bool:
        return word in self._things or word.removesuffix("s") in self._things


def _plurals(cue: str) -> tuple[str, ...]:
    return f"{cue}s", f"{cue}es", f"{cue}(s)", f"{cue.removesuffix('y')}ies"


def _is_marked(match: re.Match[str]) -> bool:
    return bool(match["hash"] or match["marker"])


def _is_tally(match: re.Match[str], types: Types, has_more: bool) -> bool:
    """As in "Open tickets: 12", but not "tickets 12 and 13"."""
    length = len(match["digits"])
    is_field = match["gap"].strip(" \0") and types and length < max(types[0].min_digits, 3)
    return length < SURE and (bool(is_field) or not has_more)


def _begins_line(match: re.Match[str]) -> bool:
    return match.string[max(match.start() - 1, 0) : match.start()] in ("", "\n", "\t")


def _word_after(match: re.Match[str]) -> str:
    following = FOLLOWING.match(match.string, match.end())
    return (following and following["word"]) or ""


def _is_part_of_a_figure(match: re.Match[str]) -> bool:
    """A date, a time, a phone number, a decimal or a percentage."""
    text, digits = match.string, match["digits"]
    if more := MORE_DIGITS.match(text, match.end()):
        goes_on = len(more[2]) == len(digits) > 3 and not YEAR.fullmatch(digits)
        is_suffix = more[1] == "-" and len(digits) >= SURE and len(more[2]) <= 2
        return more[1] in ".:" or not (goes_on or is_suffix)
    following = FOLLOWING.match(text, match.end())
    unit = (following and following["unit"]) or ""
    return unit in ("%", "°") or (bool(unit) and unit != '"' and len(digits) < SURE)


def _counts_something(match: re.Match[str]) -> bool:
    word, digits = _word_after(match), match["digits"]
    if words.MEASURES.fullmatch(word.lower()) or OF_SO_MANY.match(match.string, match.end()):
        return True
    is_plural = word.islower() and word.endswith("s") and word not in words.VERBS
    return is_plural and (len(digits) < 4 or bool(YEAR.fullmatch(digits)))


def _further(text: str, first: Digits, is_plural: bool) -> Iterator[Digits]:
    """The rest of its list. After "tickets", a list's numbers may differ in length."""
    end, digits = first.span.end, first.digits
    while item := NEXT.match(text, end):
        is_alike = len(item["digits"]) == len(digits)
        if item["hash"]:
            goes_on = (is_alike or is_plural) and not (item["range"] and " " in item["range"])
            goes_on = goes_on and "\n" not in item["joint"] and not _is_part_of_a_figure(item)
        elif is_plural and not item["range"] and (not is_alike or len(digits) < 4):
            is_near = abs(len(item["digits"]) - len(digits)) <= 1 or len(digits) < 4
            goes_on = is_near and not (_is_part_of_a_figure(item) or _counts_on(item))
        else:
            goes_on = any(True for _ in continuations(text, end, digits))
        if not goes_on:
            return
        end, digits = item.end(), item["digits"]
        yield Digits(Span(item.start("hash"), end), digits, first.types)


def _counts_on(item: re.Match[str]) -> bool:
    """As in "tickets 12 and 13, 2 of them urgent"."""
    word = _word_after(item)
    return word == "of" or _counts_something(item) or bool(word and not GRAMMAR.fullmatch(word))
