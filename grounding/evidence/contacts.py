"""Phone numbers and email addresses, read so that any spelling compares equal."""

import re
from collections.abc import Iterator

import phonenumbers

from grounding.markup.document import Span
from grounding.markup.folding import DASHES

EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}+@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}")
DIALLED = re.compile(
    r"[+(0-9](?<![\w$€£+-].)(?<![0-9][/.,:].)(?:(?<=\+) ?\(?[0-9]|(?<=\()[0-9]|(?<=[0-9]))[0-9]*+"
    # What follows may be a time or a count: "555-0142 10:30", "555-0142 (2nd try)".
    rf"(?:[ ().{DASHES}-]{{1,3}}[0-9]++(?![^\Wx]|[:/][0-9]|%)){{0,8}}+(?![^\Wx]|[:/][0-9]|%)"
)
LOCAL = r"(?!\d00.\d\d00)[2-9]\d\d[-. ]\d{4}"
"""Seven digits that are no round range, such as 500-2000."""
NORTH_AMERICAN = re.compile(r"(?:1\D*)?(?:\d{3}\D*)?\d{3}\D*\d{4}")
PLAINLY_NORTH_AMERICAN = re.compile(r"(?:\([2-9][0-9]{2}\) |[2-9][0-9]{2}-)[0-9]{3}-[0-9]{4}")
WITH_TRUNK_ZERO = re.compile(
    r"[(0](?<![\w.,:/-].)(?:(?<=0)|0)[1-9][0-9]{0,4}\)?(?:[ -][0-9]{2,8}){1,4}\b"
)
NO_DIGIT = re.compile("[^0-9]")
DIGIT_RUN = re.compile(rf"[0-9](?:[ ()./{DASHES}-]{{0,3}}[0-9]){{6,}}+")
PHONE_WORD = re.compile(
    r"\b(?:call|cell|contact|dial|fax|mobile|phone|reach|ring|tel|text)", flags=re.IGNORECASE
)
OTHER_NUMBER_BEFORE = re.compile(
    r"\b(?:account|id|invoice|order|part|po|ref|reference|rma|serial|sku|tracking)\b"
    r"(?: (?:no\.?|number|is))?[ :#]*$",
    re.IGNORECASE,
)
DATE_OR_RANGE = re.compile(
    r"(?:19|20)\d\d([-.])\d\d?\1\d\d?(?!\d)|\d\d?([-.])\d\d?\2(?:19|20)\d\d|(?:\d{1,3}\.){3}\d{1,3}$"
    r"|\d+\.\d+$|\d{4,5} ?\W ?\d{4,5}$|(?:\d\d? )+\d\d?$(?<!\d\d \d\d \d\d \d\d)"
)


def email_addresses(text: str) -> Iterator[tuple[Span, str]]:
    for match in EMAIL.finditer(text) if "@" in text else ():
        address = match[0].lstrip("'._")
        if not address.endswith((".png", ".jpg", ".gif", ".svg", ".pdf")):
            yield Span(match.end() - len(address), match.end()), address.lower()


def phone_numbers(text: str, region: str) -> Iterator[tuple[Span, str]]:
    """Each number, with the digits that any spelling of it has."""
    for match in DIALLED.finditer(text):
        if (
            len(match[0]) < 7
            or len(NO_DIGIT.sub("", match[0])) < 7
            or DATE_OR_RANGE.match(match[0])
        ):
            continue
        before = text[max(match.start() - 40, 0) : match.start()].rpartition("\n")[2]
        if match[0][0] not in "+(" and OTHER_NUMBER_BEFORE.search(before):
            continue
        if before.endswith("#") and not PHONE_WORD.search(before[-12:]):
            continue
        is_announced = bool(PHONE_WORD.search(before))
        if match[0].isdigit() and not is_announced:
            continue
        # The library is slow, so it only sees what could be a number, and is not plainly one.
        if region in ("US", "CA") and PLAINLY_NORTH_AMERICAN.fullmatch(match[0]):
            yield Span(*match.span()), NO_DIGIT.sub("", match[0])
            continue
        found = phonenumbers.PhoneNumberMatcher(match[0], region, phonenumbers.Leniency.POSSIBLE)
        for phone in found:
            is_home = phone.number.country_code == 1 and "+" not in phone.raw_string
            if is_home and not NORTH_AMERICAN.fullmatch(phone.raw_string.lstrip("(")):
                continue
            is_local = phonenumbers.is_possible_number_with_reason(phone.number) != (
                phonenumbers.ValidationResult.IS_POSSIBLE
            )
            if not is_local or (is_announced and re.fullmatch(LOCAL, match[0])):
                span = Span(match.start() + phone.start, match.start() + phone.end)
                yield span, str(phone.number.national_number)


def foreign_numbers(text: str) -> Iterator[tuple[Span, str]]:
    """Those with a trunk zero, which need a `phone_region` to be read as phone numbers."""
    for match in WITH_TRUNK_ZERO.finditer(text):
        if len(digits := NO_DIGIT.sub("", match[0])) >= 9:
            yield Span(*match.span()), digits[1:]


def dialled_digits(text: str) -> str:
    """The digits of whatever could be a phone number, to search for one."""
    return " ".join({NO_DIGIT.sub("", run) for run in DIGIT_RUN.findall(text)})
