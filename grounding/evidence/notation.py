"""Numbers and currencies, as different countries write them."""

import re
from collections.abc import Iterator

Reading = tuple[float, float]
"""A value that some digits can mean, and the step of their last digit."""

CODES = (
    "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES "
    "KRW KWD LKR MXN MYR NGN NOK NZD PKR PLN QAR RMB RSD RUB SAR SEK SGD THB TWD UAH USD VND ZAR"
).replace(" ", "|")
WORDLIKE_CODES = "COP|MAD|PEN|PHP|RON|TRY"
"""These need three digits: "TRY 2 times", "PHP 8"."""
SIGNS = "$£¤¥৳฿\u20a0-\u20c0"
LETTERS = r"[Kk]r\.?|zł|Kč|S?Fr\.|Rs\.?"
CURRENCY_BEFORE = re.compile(
    rf"(?:[{SIGNS}]|(?<![A-Za-z])(?:{CODES}|{LETTERS}|RM|Rp|(?P<wordlike>{WORDLIKE_CODES})))"
    r" ?[-−]?\Z"
)
CURRENCY_WORDS = (
    "dollars?|euros?|bucks|quid|pounds sterling|yen|yuan|rupees|francs|pesos|kron(?:or|er|a|e)|"
    "zlot[yi]s?|reais|rand|dirhams|ro?ubles|shekels|baht|forints?"
)
# In "2 $50 credits", the sign is the next figure's.
CURRENCY_AFTER = re.compile(
    rf"(?:[.,][-–—]{{1,2}})? ?(?:[A-Z]{{0,2}}[{SIGNS}](?! ?[0-9])|[円元원]"
    rf"|(?:{CODES}|{LETTERS}|(?P<wordlike>{WORDLIKE_CODES}))(?![A-Za-z]| ?[0-9])"
    rf"|-?(?:US |[A-Z][a-z]+ (?=[a-z]))?(?i:{CURRENCY_WORDS})\b"
    r"|(?P<cents>¢|(?:cents?|pence)\b))"
)

SCALES = {
    name: size
    for size, names in {
        1e3: "k thousand tsd 千",
        1e4: "万",
        1e5: "l lakh lakhs",
        1e6: "m mm mn mln mil mio million millions millionen",
        1e7: "cr crore crores",
        1e8: "億 亿",
        1e9: "b bn bln md mrd billion billions",
        1e12: "tn trillion",
    }.items()
    for name in names.split()
}
SCALE = (
    r"(?:[ -]?(?=[BbCcKkLlMmTt千万億亿])(?P<scale>(?i:"
    + "|".join(sorted(SCALES, key=len, reverse=True))
    + rf"))(?:(?<=io|rd|sd)\.)?(?!(?!{CODES})[A-Za-z&]|(?<= .)-))?"
)
# The first digit stands before the looks behind, so that a search skips prose at once.
NUMBER = (
    rf"(?P<number>[0-9](?<![0-9].)(?:(?<![A-Za-z].)|(?<=[0-9]x.|Rs.|kr.|RM.|Rp.)|(?<=(?:{CODES}).))"
    r"[0-9]{0,17}+(?:[.,'’][0-9]{1,20}+){0,40}+)(?![0-9])"
)
FIGURE = re.compile(NUMBER + SCALE)
SPACED_FIGURE = re.compile(
    r"(?P<number>[0-9](?<![0-9.,].)[0-9]{0,2}+(?: [0-9]{3}(?![0-9])){1,4}(?:[.,][0-9]{1,2})?)"
    rf"(?![0-9]){SCALE}"
)
_GROUPED = re.compile(
    r"([1-9][0-9]{0,2}(?:(?:,[0-9]{2}){1,4}(?=,))?([,.'’ ])[0-9]{3}(?:\2[0-9]{3}){0,5})"
    r"(?:(?!\2)[.,]([0-9]+))?"
)
_PLAIN = re.compile(r"(?:[0-9]++|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5})\.[0-9]{1,2}")
_DECIMAL = re.compile(r"([0-9]+)[.,]([0-9]+)")
_MINUS = re.compile(r"(?:(?<![\w°])[-−–]|minus )\Z")
_FIELD = re.compile("[^,]+")
_SPACED = re.compile(" (?<=[0-9] )[0-9]{3}")

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {"a": 1, "an": 1}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_WORD = "|".join(sorted(_WORDS.keys() - {"a", "an"}, key=len, reverse=True))
SPELT = (
    rf"(?P<spelt>(?:half an?|an?|{_WORD})\b"
    rf"(?:[ -](?:(?<=d )and )?(?:{_WORD}|hundred|thousand|million|billion)\b){{0,12}}+)"
)


def every_figure(text: str) -> Iterator[re.Match[str]]:
    """Some overlap: "1 840" may be one figure or two, and "42,310.50" two fields of a CSV file."""
    for figure in FIGURE.finditer(text):
        yield figure
        if "," in figure[0] and _may_be_fields(figure):
            for field in _FIELD.finditer(text, *figure.span("number")):
                yield from FIGURE.finditer(text, *field.span())
    if _SPACED.search(text):
        yield from SPACED_FIGURE.finditer(text)


def readings(number: str) -> list[Reading]:
    """1,840.50 and 1.840,50 are one value, 1.840 may be either of two, and 10.2.3 is none."""
    if number.isdigit():
        return [(float(number), 1.0)]
    if _PLAIN.fullmatch(number):
        return [(float(number.replace(",", "")), 0.1 if number[-2] == "." else 0.01)]
    found = []
    if grouped := _GROUPED.fullmatch(number):
        found.append(_reading(re.sub("[^0-9]", "", grouped[1]), grouped[3] or ""))
    if (decimal := _DECIMAL.fullmatch(number)) and not (grouped and "," in number):
        found.append(_reading(*decimal.groups()))
    return found


def scale_of(figure: re.Match[str]) -> float:
    return SCALES[figure["scale"].lower()] if figure["scale"] else 1


def sign_of(figure: re.Match[str]) -> int:
    start = figure.start()
    return -1 if _MINUS.search(figure.string, max(start - 6, 0), start) else 1


def currency_before(text: str, figure: re.Match[str]) -> re.Match[str] | None:
    start = figure.start()
    return _if_sure(CURRENCY_BEFORE.search(text, max(start - 5, 0), start), figure)


def currency_after(text: str, figure: re.Match[str]) -> re.Match[str] | None:
    return _if_sure(CURRENCY_AFTER.match(text, figure.end()), figure)


def spelt_reading(words: str) -> Reading:
    """Of "two hundred and fifty thousand"."""
    total, group, step = 0.0, 0.0, 1.0
    for word in re.findall("[a-z]+", words.lower()):
        if word == "hundred":
            group, step = group * 100, 100
        elif word in SCALES:
            total, group, step = total + group * SCALES[word], 0, step * SCALES[word]
        elif word in _WORDS:
            group, step = group + _WORDS[word], 1
    share = 0.5 if words.lower().startswith("half") else 1
    return (total + group) * share, step * share


def _may_be_fields(figure: re.Match[str]) -> bool:
    start, end = figure.span()
    before, after = figure.string[max(start - 1, 0) : start], figure.string[end : end + 2]
    is_line = before in ("", "\n") and after[:1] in ("", "\n")
    is_between_fields = before in (",", "-", ":") or bool(re.match(r',[^\s"]', after))
    return is_line or is_between_fields or not readings(figure["number"])


def _reading(whole: str, decimals: str) -> Reading:
    return float(f"{whole}.{decimals}"), 10.0 ** -len(decimals)


def _if_sure(currency: re.Match[str] | None, figure: re.Match[str]) -> re.Match[str] | None:
    is_word = currency and currency["wordlike"] and sum(map(str.isdigit, figure["number"])) < 3
    return None if is_word else currency
