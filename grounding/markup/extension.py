"""Python-Markdown set up to read what models write, as GitHub would.

Raw HTML is never parsed and no image is made, so a briefing's text can only ever be text.
"""

import html
import re
import threading
from html.entities import html5
from typing import Any, cast
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown, treeprocessors
from markdown.inlinepatterns import (
    DelimiterProcessor,
    InlineProcessor,
    SimpleTagInlineProcessor,
    SubstituteTagInlineProcessor,
)
from markdown.util import ETX, STX, AtomicString, Registry

from grounding.markup.blocks import GitHubBlocks

# Repeats are possessive and stop at the next opener, which keeps matching linear.
# Each opens with a plain character, so that a search skips prose at once.
CODE = r"`(?<!``)(?P<ticks>`*+)(?P<code>.+?)(?<!`)`(?P=ticks)(?!`)"
LINK_TEXT = r"(?:!\[|\[)(?P<text>(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+)\]"
LINK = (
    LINK_TEXT + r"\(\s*+(?:<(?P<angled>[^<>\n]*+)>|(?P<target>(?:[^\s()]++|\([^\s()]*+\))*+))"
    r"""(?:\s++(?P<title>"[^"]*+"|'[^']*+'|\([^()]*+\)))?\s*+\)"""
)
REFERENCE = LINK_TEXT + r"(?:\[(?P<label>[^\[\]]*+)\])?"
AUTOLINK = r"<(?:(?P<address>(?i:https?://|mailto:|tel:)[^\s<>|]+)|(?P<email>[\w.+-]++@[\w.-]++))>"

_PLAIN_BOLD = re.compile(r"\*(?<!\S\*)\*(?!\s)[^*`()\[\]<>]++(?<!\s)\*\*(?!\*)")
"""It overlaps no other markup. Where all emphasis is such, no delimiters need be paired."""
_LITERAL = re.compile(
    rf"\\(?P<escaped>[!-/:-@\[-`{{-~\n])|{CODE}|://[^\s`\\\[\]()<>*]*+", re.DOTALL
)
_INNER_UNDERSCORE = re.compile(r"_(?=_{0,2}[A-Za-z0-9/])")
_UNDERSCORE = f"{STX}{ord('_')}{ETX}"
_ENCODED = re.compile(rf"{STX}([0-9]+){ETX}|&(#[0-9]{{1,7}}|#[xX][0-9a-fA-F]{{1,6}}|\w{{1,32}});")
_STASHED = re.compile(f"{STX}[a-z]")
_CONTROL_BYTES = bytes([*range(0x09), 0x0B, 0x0C, *range(0x0E, 0x20), 0x7F])
_BIDI = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_UNSHOWN = re.compile(f"[{_CONTROL_BYTES.decode()}{_BIDI}]")
"""Controls: some are Python-Markdown's own markers, and some would reorder a number's digits."""

Handled = tuple[Element | None, int, int]


class _Code(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> Handled:  # type: ignore[override]
        code = Element("code")
        text = m["code"]
        padded = text[0] == text[-1] == " " and text.strip()
        code.text = AtomicString(text[1:-1] if padded else text)
        return code, m.start(), m.end()


class _Link(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> Handled:  # type: ignore[override]
        rest = data[m.end("text") : m.end()]
        target = None if _STASHED.search(rest) else self.target(m)
        if target is None:
            return None, m.start(), m.start() + 1
        link = Element("a", href=target, newlines=str(rest.count("\n")))
        link.set("title", m.groupdict().get("title") or "")
        link.text = m["text"] if m["text"].strip() else AtomicString(target + m["text"])
        return link, m.start(), m.end()

    def target(self, m: re.Match[str]) -> str | None:
        return m["angled"] or m["target"] or ""


class _Reference(_Link):
    definitions: dict[str, Element]

    def target(self, m: re.Match[str]) -> str | None:
        definition = self.definitions.get(_label(m["label"] or m["text"]))
        if definition is None:
            return None
        definition.set("used", "")
        return _protect_literals(definition.attrib["target"])


class _Autolink(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> Handled:  # type: ignore[override]
        if _STASHED.search(m[0]):
            return None, m.start(), m.start() + 1
        link = Element("a", href=m["address"] or f"mailto:{m['email']}")
        link.text = AtomicString(m[0][1:-1])
        return link, m.start(), m.end()


class _InlineMarkup(treeprocessors.InlineProcessor):
    """Tries on each text only the patterns whose marks it holds, and on most texts none."""

    def run(self, tree: Element, ancestors: list[str] | None = None) -> Element:
        patterns = self.md.inlinePatterns
        definitions = cast(_Reference, patterns["reference"]).definitions = {}
        texts = []
        for element in tree.iter():
            if (label := element.get("label")) is not None:
                definitions.setdefault(_label(label), element)
            elif element.text and element.tag != "pre":
                texts.append(element)
        alike: dict[tuple[str, ...], list[Element]] = {}
        for element in texts:
            element.text = text = _protect_literals(element.text or "")
            if names := _patterns_for(text, bool(definitions)):
                alike.setdefault(names, []).append(element)
        for names, elements in alike.items():
            # It is only counted and indexed, at which a `Registry` is slow.
            self.inlinePatterns = cast(Any, [patterns[name] for name in names])
            (holder := Element("div")).extend(elements)
            super().run(holder)
        return tree


def _patterns_for(text: str, has_definitions: bool) -> tuple[str, ...]:
    """In the order in which they are tried."""
    names: tuple[str, ...] = ("code",) if "`" in text else ()
    if "[" in text:
        names += ("link", "reference") if has_definitions else ("link",)
    if "<" in text:
        names += ("autolink", "break")
    if "_" in text or "~" in text:
        names += ("emphasis",)
    elif "*" in text:
        names += ("emphasis",) if "*" in _PLAIN_BOLD.sub("", text) else ("bold",)
    return names


class BriefingExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.parser.blockprocessors = Registry()
        md.parser.blockprocessors.register(GitHubBlocks(md.parser), "blocks", 0)
        emphasis: Any = md.inlinePatterns["em_strong"]
        assert isinstance(emphasis, DelimiterProcessor)
        emphasis.add("~", "del", double=True)
        md.inlinePatterns = Registry()
        patterns = {
            "code": _Code(CODE),
            "link": _Link(LINK),
            "reference": _Reference(REFERENCE),
            "autolink": _Autolink(AUTOLINK),
            "break": SubstituteTagInlineProcessor(r"<[bB][rR] ?/?>", "br"),
            "bold": SimpleTagInlineProcessor(r"(\*\*)([^*]++)\*\*", "strong"),
            "emphasis": emphasis,
        }
        for position, (name, pattern) in enumerate(patterns.items()):
            md.inlinePatterns.register(pattern, name, -position)
        md.treeprocessors.register(_InlineMarkup(md), "inline", 20)


class _Parser(threading.local):
    """One for each thread: a Markdown instance is slow to make, and keeps state while it runs."""

    def __init__(self) -> None:
        self.markdown = Markdown(extensions=[BriefingExtension()])


_parser = _Parser()


def parse(lines: list[str]) -> Element:
    """The tree of these lines. Its text, outside code, still needs `decode`."""
    root = Element("div")
    _parser.markdown.parser.parseChunk(root, _shown("\n".join(lines)))
    return _parse_inline(root)


def parse_cell(text: str) -> Element:
    """Like `parse`, for the text of a table's cell."""
    root = Element("tr")
    SubElement(root, "td").text = _UNSHOWN.sub("", text)
    return _parse_inline(root)[0]


def _parse_inline(root: Element) -> Element:
    try:
        _parser.markdown.treeprocessors["inline"].run(root)
    except RecursionError:
        _parser.markdown = Markdown(extensions=[BriefingExtension()])  # It stopped half-way.
        raise
    return root


def _shown(text: str) -> str:
    """Bytes are looked through many times faster, and few texts hold a control."""
    data = text.encode(errors="surrogatepass")
    is_clean = len(data.translate(None, _CONTROL_BYTES)) == len(data)
    return text if is_clean and not any(map(text.__contains__, _BIDI)) else _UNSHOWN.sub("", text)


def _protect_literals(text: str) -> str:
    """Hide escaped punctuation, and underscores inside addresses, from the inline patterns."""

    def protect(match: re.Match[str]) -> str:
        if escaped := match["escaped"]:
            return escaped if escaped == "\n" else f"{STX}{ord(escaped)}{ETX}"
        if match["code"]:
            return match[0]
        return _INNER_UNDERSCORE.sub(_UNDERSCORE, match[0])

    return _LITERAL.sub(protect, text) if "\\" in text or "_" in text else text


def decode(text: str) -> str:
    """One line of text with its escapes and entities as the characters that they stand for."""
    return _ENCODED.sub(_decode, text) if "&" in text or STX in text else text


def decode_source(source: str) -> str:
    """A link's target as it is read from the source."""
    return decode(_protect_literals(_UNSHOWN.sub("", source)))


def _decode(match: re.Match[str]) -> str:
    if match[1]:
        return chr(int(match[1]))
    decoded = html.unescape(match[0]) if match[2][0] == "#" else html5.get(match[0][1:], match[0])
    return " " if decoded in ("\n", "\r") else _UNSHOWN.sub("", decoded)


def _label(text: str) -> str:
    return " ".join(decode(text).replace("\\", "").casefold().split())
