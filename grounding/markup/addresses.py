"""Web addresses that stand bare in a document's text, and where a browser would take a link."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from urllib.parse import urljoin, urlsplit

from grounding.markup.document import Span

_LETTERS = "\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f"
_UNSPACED_SCRIPTS = "\u3041-\u30fa\u3400-\u9fff\uac00-\ud7a3"
_CHARACTER = rf"[A-Za-z0-9!$%&'*+,./:;=@_~{_LETTERS}-]"
# Chinese or Japanese straight after an id is the sentence going on, but after "/" it is the path.
_PIECE = rf"{_CHARACTER}|(?<![A-Za-z0-9])[{_UNSPACED_SCRIPTS}]++|\({_CHARACTER}*+\)"
_PIECE += r"|\{[0-9A-Fa-f-]{32,36}+\}"  # A GUID in braces.
_PLAIN = "[A-Za-z0-9/_=&%-]++"  # Most of any address, taken in one step.
_REST = rf"(?:{_PLAIN}|(?![,;]https?://|\.\.\.)(?:{_PIECE}))*+"
_REST += rf"(?:[?#](?:{_PLAIN}|{_PIECE}|[?#]|\[\w*+\])*+)?"
_COMMON_DOMAINS = "com|net|org|edu|gov|io|co|app|dev|info|biz|example|eu|uk|de|fr|nl|ca|au|us|ai"
_SCHEME = re.compile("(https?):/*", re.IGNORECASE)
_PLAIN_PATH = re.compile(r"(?:[\w-]++/?)++")
_END_OF_HOST = re.compile("[:/?#]")
_POSSESSIVE = re.compile(r"(?<=[0-9])'s$")


@cache
def _address_pattern(own_hosts: tuple[str, ...]) -> re.Pattern[str]:
    hosts = rf"(?:[a-z0-9-]{{1,63}}+\.){{1,8}}(?:{_COMMON_DOMAINS})"
    hosts += r"|(?:[a-z0-9-]{2,63}+\.){2,8}[a-z]{2,12}"
    own = "|".join(map(re.escape, filter(None, own_hosts))) or "(?!)"
    port = "(?::[0-9]{1,5})?"
    start = rf"www\.(?=\w)|(?i:{own}){port}(?=/|[?#]\w)|(?:{hosts}){port}/"
    return re.compile(
        r"(?:[hH][tT][tT][pP][sS]?://(?=[^\W_])|(?<![A-Za-z0-9@-])(?<![A-Za-z0-9]\.)"
        rf"(?:{start})){_REST}"
    )


def bare_addresses(text: str, *hosts: str) -> Iterator[Span]:
    """Addresses with a scheme, with "www.", or with a path under `hosts` or a likely host."""
    pattern = _address_pattern(hosts)
    for word in _words_with_hints(text):
        for match in pattern.finditer(text, *word):
            address, start = match[0].rstrip("!?#'*,.:;_~"), match.start()
            if address.endswith("'s"):
                address = _POSSESSIVE.sub("", address)
            yield Span(start, start + len(address))


def _words_with_hints(text: str) -> Iterator[tuple[int, int]]:
    """The pattern is slow, so it only sees the words that have a slash or "www." in them."""
    slash, www, end = text.find("/"), text.find("www."), 0
    while slash >= 0 or www >= 0:
        hint = slash if www < 0 or 0 <= slash < www else www
        start = max(text.rfind(" ", end, hint), end)
        end = space if (space := text.find(" ", hint)) >= 0 else len(text)
        yield start, end
        if 0 <= slash < end:
            slash = text.find("/", end)
        if 0 <= www < end:
            www = text.find("www.", end)


def with_scheme(address: str) -> str:
    """With the scheme in lower case and two slashes after it, as a browser would mend it."""
    if address.startswith("https://") and address[8:9] != "/":
        return address
    if scheme := _SCHEME.match(address):
        return f"{scheme[1].lower()}://{address[scheme.end() :]}"
    return f"https://{address}"


def is_route(fragment: str) -> bool:
    """Whether a fragment names a page of a one-page app, and not a place on a page."""
    return "/" in fragment or "=" in fragment


def absolute(target: str, base_url: str, *other_hosts: str) -> str:
    """Where a link goes. Empty if it goes nowhere."""
    target = target.replace("\\", "/")
    if not target or (target.startswith("#") and not (base_url and is_route(target))):
        return ""
    if _SCHEME.match(target) and "/." not in (target := with_scheme(target)):
        return target
    first = _END_OF_HOST.split(target, maxsplit=1)[0].lower()
    if first == _host_of(base_url) or first in other_hosts or first.startswith("www."):
        target = f"//{target}"
    if _PLAIN_PATH.fullmatch(target):  # The general case is slow.
        return f"{base_url}/{target}"
    try:
        return urljoin(f"{base_url}/", target)
    except ValueError:
        return ""


@lru_cache(maxsize=8)
def _host_of(url: str) -> str | None:
    return urlsplit(url).hostname
