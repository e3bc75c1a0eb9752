"""What the model was given, indexed once so that scanning it stays linear."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from grounding.citations.foreign_ids import LETTERS_AND_DIGITS
from grounding.citations.numbers import Number, number_reader
from grounding.evidence.english import words_of
from grounding.lazy import cached_property
from grounding.markup.folding import DASHES, EDGE, caseless, fold, squeeze
from grounding.profile import Profile
from grounding.records.record import Record

JSON_ESCAPE = re.compile(r"\\(?<!\\\\)\\*+(?:u([0-9a-fA-F]{4})|([nrt])|(?=[!-~]))")
# 12.5 and 8:00 are one token each, so that neither vouches for record 12 or record 8.
TOKEN = re.compile(r"[a-z0-9]++(?:(?<=[0-9])(?:\.(?!0\b)|:)[0-9]++)*+|[^\W\x00-\x7f]++")
ENCODED_MARK = re.compile("%(?:25)?(?:2f|3d|23)")
"""In a wrapped address, what stands before a key."""
JOINED_ID = re.compile(
    rf"(?<![a-z0-9])(?:[a-z]{{1,6}} #?(?=[0-9]))?[a-z0-9]++"
    rf"(?:(?:[-_#{DASHES}]|(?<=[0-9])/)[a-z0-9]++)*+"
)


class Given:
    def __init__(self, profile: Profile, prompt: str | None, sources: Sequence[str] | None) -> None:
        self.profile = profile
        self.prompt = prompt
        self.is_complete = sources is not None
        self.texts = [prompt or "", *(sources or ())]
        self._together: dict[tuple[str, Record], bool] = {}

    @cached_property
    def text(self) -> str:
        """Folded, with JSON's and Markdown's escapes undone. Tabs stay, as they make columns."""
        unescaped = JSON_ESCAPE.sub(_unescape, "\n".join(self.texts))
        return "\n".join(map(_fold_line, unescaped.split("\n"))).replace(EDGE, "")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def caseless(self) -> str:
        return "\n".join(map(caseless, self.lines))  # Most lines are ASCII, and quick.

    @cached_property
    def numbers(self) -> dict[str, Number]:
        """The profile's numbers in the input, by their squeezed form."""
        return {squeeze(str(n)): n for _, n in number_reader(self.profile).find(self.text)}

    def has_token(self, value: str) -> bool:
        value = caseless(fold(value))
        if value in self._tokens:
            return True
        parts = TOKEN.findall(value)
        return len(parts) > 1 and self._tokens.issuperset(parts) and value in self.caseless

    def has_word(self, word: str) -> bool:
        """`word` is in lower case. It may be a plural, or a name cut short."""
        forms = [word, f"{word}s", word.removesuffix("s")]
        return not self._words.isdisjoint(forms) or word in self._short_names

    def has_number(self, number: str) -> bool:
        return self.has_token(number) or squeeze(number) in self.numbers

    def has_record(self, record: Record) -> bool:
        return self.has_token(record.key) or any(
            map(self.has_number, record.known_numbers(self.profile))
        )

    def has_spelling(self, token: str) -> bool:
        """Whether it has this misspelt number, letter for letter."""
        return token in self._spellings

    def has_id(self, foreign_id: str) -> bool:
        """Whether it has this id in any spelling."""
        return self.has_token(foreign_id) or squeeze(caseless(foreign_id)) in self._joined_ids

    def has_digits(self, foreign_id: str) -> bool:
        runs = re.findall("[0-9]+", foreign_id)
        return "".join(runs) in self._digits or all(
            (run.lstrip("0") or run) in self._digits for run in runs
        )

    def has_together(self, words: str, record: Record) -> bool:
        """Whether one line has all of these words, and the record's number or key."""
        if (words, record) not in self._together:
            self._together[words, record] = not self.lines_with(words).isdisjoint(
                self.lines_of(record)
            )
        return self._together[words, record]

    def lines_of(self, record: Record) -> set[int]:
        """The indexes in `lines` of those that have its number or key."""
        numbers = record.known_numbers(self.profile)
        spellings = {record.key, *numbers}
        spellings |= {re.sub("(?<=[A-Z])(?=[0-9])", " ", number) for number in numbers}
        return set().union(*map(self.lines_with, spellings))

    def lines_with(self, words: str) -> set[int]:
        tokens = TOKEN.findall(caseless(fold(words)))
        found = sorted((self._lines_by_token.get(token, set()) for token in tokens), key=len)
        return found[0].intersection(*found[1:]) if len(found) > 1 else next(iter(found), set())

    @cached_property
    def _words(self) -> frozenset[str]:
        return words_of(self.text)

    @cached_property
    def _short_names(self) -> set[str]:
        names = set(re.findall(r"[A-Z][a-z]{4,}", self.text))
        return {name[:end].lower() for name in names for end in range(3, len(name) + 1)}

    @cached_property
    def _spellings(self) -> set[str]:
        return {match[0] for match in LETTERS_AND_DIGITS.finditer(self.text)}

    @cached_property
    def _tokens(self) -> set[str]:
        return set(TOKEN.findall(ENCODED_MARK.sub(" ", " ".join(set(self.caseless.split())))))

    @cached_property
    def _lines_by_token(self) -> dict[str, set[int]]:
        lines = defaultdict(set)
        for index, line in enumerate(self.caseless.split("\n")):
            for token in TOKEN.findall(line):
                lines[token].add(index)
        return lines

    @cached_property
    def _joined_ids(self) -> set[str]:
        ids: Iterable[str] = (id_ for id_ in set(JOINED_ID.findall(self.caseless)) if len(id_) > 3)
        return {
            squeeze(form) for id_ in ids if not id_.isalpha() for form in (id_, id_.split()[-1])
        }

    @cached_property
    def _digits(self) -> str:
        return " ".join(set(re.findall("[0-9]+", self.caseless)))


def _fold_line(line: str) -> str:
    return "\t".join(map(fold, line.split("\t"))) if "\t" in line else fold(line)


def _unescape(match: re.Match[str]) -> str:
    if match[1]:
        code = int(match[1], 16)
        return " " if 0xD800 <= code <= 0xDFFF else chr(code)
    return {"n": "\n", "r": " ", "t": "\t"}.get(match[2], "")
