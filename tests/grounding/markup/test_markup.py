"""Briefings render as on GitHub, lose no words, and can only ever be text."""

import re

import cmarkgfm
import pytest
from hypothesis import given, settings, strategies as st

from grounding.check import read
from grounding.display.assembly import annotate
from grounding.display.html import sanitize, to_html, without_highlights
from tests.grounding.pages import Page
from tests.support.crm import CRM


def ours(content):
    return Page(to_html(read(content)))


@pytest.mark.parametrize(
    "content",
    [
        "**Calls:**\n- a\n  - b\n    - c\n- d",
        "**a** and **b c:** d, [ **e** ](/f) `**g**`",
        "**a **b** c** and ** d** **e **",
        "**a [b** c](/d) **e** `f **g` h**",
        "1. a\n   - b\n2. c\n  - d",
        "1. a\n\n   more\n\n2. b",
        "9. a\n10. b\n    - c",
        "1) a\n2. b\n- c\n* d\n+ e",
        "Sales rose in\n2026. They did.",
        "- a\nlazy\n- b",
        "-\ta\n\t- b",
        "-\n  a\n-",
        "- # a\n  b\n- ***\n  c",
        "- a\n\n      code",
        "- a\n  ```\n  b\n\n  ```\n- c",
        "- a\n  | b | c |\n  |---|---|\n  | d | e |\n- f",
        "> a\nb\n> > c\n>\n> - d",
        "a\n---\nb\n===\n* * *\n___",
        "#a\n# b #\n####### c\n   ## d",
        "a\n| b | c |\n|:-|-:|\n| d |\ne\n## f",
        "a | b\n--- | ---\n`c\\|d` | e\n- f",
        "| a | b |\n|---|\n| c | d |",
        "| a |\n|---|\n\n| b |",
        "a\n````\n```\n````\n~~~\nnever closed",
    ],
)
def test_blocks_have_the_structure_that_github_gives_them(content):
    github = Page(cmarkgfm.github_flavored_markdown_to_html(content))
    assert ours(content).structure == github.structure
    assert ours(content).text.split() == github.text.split()


@pytest.mark.parametrize(
    "content",
    [
        "***a** b* ~~c~~ _d_ snake_case_name 2 * 3 * 4",
        "**[a](/b)**: **`c`**, *[d **e**](/f)*",
        r"\*a\* \[b\](c) \\ \a &amp;lt; &copy; &#65; &nosuch;",
        "`` a`b `` `*c*` `[d](e)` `&amp;`",
        "[a](/b_(c) 'a') [e] [f](g h) <https://example.net/_i_>",
    ],
)
def test_inline_markup_shows_the_text_that_github_shows(content):
    assert ours(content).text == Page(cmarkgfm.github_flavored_markdown_to_html(content)).text


MARKS = ["*", "**", "_", "~~", "`", "[", "]", "\\", "<", ">", "|", " ", " ", "\n", "\n\n"]
MARKS += ["\n- ", "\n> ", "\n# ", "\n|-|-|\n", "\n    ", "\n---\n", "<!--", "]: ", "\n~~~\n"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*MARKS, *["word"] * 6]), max_size=30))
def test_rendering_loses_no_words(pieces):
    content = "".join(f"W{n}x" if piece == "word" else piece for n, piece in enumerate(pieces))
    assert re.findall(r"W\d+x", ours(content).text) == re.findall(r"W\d+x", content)


@pytest.mark.parametrize(
    "content",
    [
        "<script>alert(1)</script><img src=x onerror=alert(1)>",
        "![a](https://example.net/a.png) ![b][c]\n\n[c]: https://example.net/c.png",
        "[a](javascript:alert(1)) [b](JaVa&#115;cript:x) [c](data:text/html,x) <javascript:x>",
        '[a](https://example.net/"onclick="x) https://example.net/"onclick="x',
        '<mark class="fatal" data-findings="0">a</mark><span id="highlight-0"></span>',
        '<span class="agrees end" data-sentence="7">a</span>',
        "```<script>\n</code></pre><mark>\n```\n`<img src=x>` &lt;script&gt;",
        "a\x02klzzwxh:0000\x03 *b* \x0260\x03script\x0262\x03 &#2;60&#3;",
        "| <br onload=x> |\n|-|\n| <style> | a{: .fatal} |",
    ],
)
def test_a_briefing_cannot_run_script_load_an_image_or_forge_a_highlight(examine, content):
    page = Page(annotate(examine(content)).html)
    assert not {"script", "img", "style", "mark"} & set(page.events)
    names = [name for name, _ in page.attributes]
    assert set(names) <= {"href", "class", "tabindex", "data-sentence"}
    assert page.events.count("span") + page.events.count("tr") == names.count("data-sentence")
    assert {value for name, value in page.attributes if name == "class"} <= {"table-scroll"}
    assert all(value.startswith("https://") for name, value in page.attributes if name == "href")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("TTK10001, TTK99999 and TTK99999.", "TTK10001, «TTK99999» and «TTK99999»."),
        (
            "[TTK10001](/support_cases/123) [TTK10001](/support_cases/124) TTK10001",
            "TTK10001 «TTK10001» TTK10001",
        ),
        ("CN5 and CN55x and CN42", "«CN5» and CN55x and CN42"),
        ("**TTK**99999", "«TTK»«99999»"),
        ("ﬃ ½ 🔥\u200b ＴＴＫ99999² &amp; b", "ﬃ ½ 🔥\u200b «ＴＴＫ99999»² & b"),
        ("`a TTK99999 b`", "a «TTK99999» b"),
        (f"({CRM}/orders/9).", f"(«{CRM}/orders/9»)."),
        ("| a | b |\n|-|-|\n| c | [d](/orders/9) | CN5 |", "a b c «d» «CN5»"),
    ],
)
def test_only_the_wrong_occurrence_is_highlighted(examine, content, expected):
    html = annotate(examine(content)).html
    assert " ".join(Page(html).highlighted.split()) == expected
    assert Page(sanitize(html)).highlighted == Page(html).highlighted
    assert Page(without_highlights(html)).highlighted == Page(html).text


def test_an_altered_row_is_highlighted_in_the_cell_that_changed(examine):
    table = "| Metric | Day | Week |\n|-|-|-|\n| Calls taken | 36 | {} |"
    html = annotate(examine(table.format(36), prompt=table.format(35))).html
    assert "Calls taken 36 «36»" in Page(html).highlighted


def test_a_real_citation_carries_the_record_as_the_check_saw_it(examine):
    annotations = annotate(examine("Ask about TTK10004."))
    (card,) = annotations.cards
    assert '<span data-cards="0" tabindex="0">TTK10004</span>' in annotations.html
    assert (card.title, card.url) == ("Cold spot near the shower", f"{CRM}/support_cases/126")
    assert dict(card.facts) == {
        "State": "open",
        "Owner": "Marcus Oyelaran",
        "Customer": "CN43 (Lindqvist Flooring LLC)",
    }
