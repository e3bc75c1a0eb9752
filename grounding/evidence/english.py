"""The little English that statements need: stems, grammar words, numbers and verbs."""

import re
from collections.abc import Iterable

from grounding.markup.folding import caseless
from grounding.markup.searching import lowered


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WORD = re.compile(r"[^\W\d_]{2,40}")
CAPITALISED = re.compile(
    r"[A-ZÀ-ÞĀ-Ž](?<![\w@.].)[^\W\d_]++(?:(?:['’]s)?(?: & |[ -])[A-ZÀ-ÞĀ-Ž][^\W\d_]++)*+"
)
_ASCII_LETTERS = bytes(c if c > 127 or chr(c).isalpha() else 32 for c in range(256)).lower()
_FOREIGN_MARK = re.compile(r"[^\x00-\x7f](?<=[\W\d])")
_LONE_LETTER = re.compile(" [^ ](?![^ ])")
_LONGEST_WORD = 40
_CACHED_WORDS = 50_000
MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_UNITS += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_UNITS.split())}
NUMBER_WORDS |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
NUMBER = rf"(?:{_TENS.replace(' ', '|')})[- ](?:{'|'.join(_UNITS.split()[1:10])})"
NUMBER = rf"(?:{NUMBER}|{'|'.join(NUMBER_WORDS)}|[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,4}}|[0-9]{{1,6}})"

GRAMMAR = word_set(
    """a about above after again against ago ahead all almost along already also although always am
    an and another any anyone anything are aren around as at away back be because been before being
    below between both but by can cannot could couldn did didn do does doesn doing don down during
    each either else enough even ever every everything few first for from further had hadn has hasn
    have haven having he her here hers herself him himself his how however if in inside instead into
    is isn it its itself just last later least less let ll many may maybe me might more most much
    must my nearly neither never next no nobody none nor not nothing now of off on once only onto or
    other others our ours out over own per perhaps please plus quite rather re really roughly same
    shall she should since so some someone something soon still such than that the their theirs them
    then there these they thing things this those though through till to together too under unless
    until up upon us ve very via vs was wasn we were weren what when where whether which while who
    whom whose why will with within without won would wouldn yes yet you your yours yourself"""
)
CALENDAR = word_set(
    f"""{MONTHS} {WEEKDAYS} jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu
    thur thurs fri today tomorrow yesterday tonight morning afternoon evening noon night day days
    week weeks pm"""
)
_LIGHT = word_set(
    """get gets got getting go goes going went gone make makes made take takes took taken come comes
    came coming give gives gave given keep put see need needs needed want wants wanted say says said
    like good well way time new open due note notes date text http https www com"""
)
_FOREIGN = word_set(
    """und der das ist nicht mit für von den auf bitte heute eine wird le les des est et une pour
    avec dans sur que pas vous el los las del por para con una hoy está het een van niet voor op
    naar zijn il che della sono não uma com os och att är på ikke og er jest nie się"""
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in """began:begin bought:buy broke:break broken:break brought:bring built:build
    caught:catch chose:choose drove:drive fell:fall felt:feel flew:fly found:find froze:freeze
    heard:hear held:hold kept:keep left:leave lost:lose met:meet paid:pay ran:run rang:ring
    rebuilt:rebuild saw:see seen:see sent:send shut:shut sold:sell spent:spend spoke:speak
    spoken:speak stole:steal stolen:steal stuck:stick threw:throw thrown:throw told:tell
    grew:grow knew:know drew:draw blew:blow tore:tear wore:wear stood:stand struck:strike
    lent:lend dealt:deal shook:shake sank:sink became:become forgot:forget burnt:burn
    understood:understand withdrew:withdraw won:win wrote:write written:write""".split()  # noqa: SIM905
)
_PAST = frozenset(_IRREGULAR) | word_set(
    "was were went gave got came took made said did had agreed"
)
ORDERS = word_set(
    """acknowledge add address agree aim answer apologise apologize approve arrange ask assign
    avoid be bear begin block book bring call cancel catch chase check clarify clear close collect
    complete confirm consider contact continue coordinate create deal decide dial discuss do draft
    drop email ensure escalate expect explain file find finish fix flag focus follow forward get
    give go handle have hold inform invite issue keep lead leave let line lock log look make mark
    meet mention message monitor move note notify nudge offer phone pick ping plan please point
    prepare prioritise prioritize promise propose pull push put raise reach read reassure recommend
    refer refund remember remind reply request reschedule resolve respond return review ring run
    save say schedule see send set share solve sort speak spend start stay submit suggest tackle
    take talk tell text thank touch track try turn update use verify visit wait waive walk warn
    watch work wrap write"""
)
"""Verbs with which advice to a rep begins."""

_NO_CONTENT = GRAMMAR | CALENDAR | _LIGHT | frozenset(NUMBER_WORDS)
_ENDING = re.compile(
    r"(?<=...)(?:ations?|ements?|ments?|ions?|ing|ied|ies|ed|es|al|(?<![su])s|e|y)$"
)


class _Stems(dict[str, str]):
    def __missing__(self, word: str) -> str:
        found = _stem(caseless(word[:_LONGEST_WORD]))
        if len(self) >= _CACHED_WORDS:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = found
        return found


def _stem(word: str) -> str:
    if len(word) < 2 or word in _NO_CONTENT:
        return ""
    word = _IRREGULAR.get(word, word)
    for _ in range(2):
        word = _ENDING.sub("", word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


stem = _Stems().__getitem__
"""What a word shares with its other forms. Empty for one that says nothing of a record."""


def stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(None, map(stem, words)))


def stems_of(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(stem, _letters(text).split())))


def words_of(text: str) -> frozenset[str]:
    """Without case or accents."""
    return frozenset(caseless(_letters(text)).split())


def only_words(text: str) -> str:
    """In lower case and as long, with blanks for all but its words. Any stretch splits quickly."""
    return _LONE_LETTER.sub("  ", f" {_letters(text)}")[1:]


def _letters(text: str) -> str:
    if not text.isascii():
        text = _FOREIGN_MARK.sub(" ", text).replace("İ", "I").lower()  # İ would become two.
    return text.encode().translate(_ASCII_LETTERS).decode()


def is_past(word: str) -> bool:
    """`word` is in lower case."""
    return word in _PAST or (word.endswith("ed") and len(word) > 4 and not word.endswith("eed"))


def is_english(distinct: frozenset[str], text: str) -> bool:
    """Of a text's `only_words`. One of bare labels and numbers counts as English."""
    if _FOREIGN.isdisjoint(distinct):
        return True
    words = text.split()
    return sum(map(_FOREIGN.__contains__, words)) * 2 <= sum(map(GRAMMAR.__contains__, words))


def number_value(written: str) -> int:
    """Of what `NUMBER` matched."""
    if written[0].isdigit():
        return int(written.replace(",", ""))
    return sum(NUMBER_WORDS[word] for word in re.split("[- ]", lowered(written).casefold()))
