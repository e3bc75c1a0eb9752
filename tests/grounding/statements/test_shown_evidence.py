"""The marks in a briefing's sentences, and what each sentence is shown to rest on."""

import re
from xml.etree.ElementTree import fromstring

import pytest

from grounding.display import annotate, gather_evidence, marked, sanitize, without_highlights
from grounding.display.evidence import MAX_QUOTED_CHARACTERS, MAX_SENTENCES
from grounding.display.html import to_html
from grounding.display.quoting import MAX_QUOTE_CHARACTERS, MAX_QUOTES
from grounding.profile import parse_profile
from tests.grounding.pages import Page
from tests.grounding.statements.desk import FORMATS, PROFILE, as_notes

INVENTED = "Irene threatened legal action over TK5001."
LAYOUTS = {
    "One. Two! Three?": ["One.", "Two!", "Three?"],
    "**Bold. Runs *on.* Still** here. End": ["Bold.", "Runs on.", "Still here.", "End"],
    "[A link. With a stop](/tickets/1) ends. `Code. Too`": [
        *("A link. With a stop ends.", "Code.", "Too")
    ],
    "# Title\n\n- a\n  - b. C\n\n> d\ne": ["Title", "a", "b.", "C", "d", "e"],
    "| a | b |\n|-|-|\n| c. D | |\n| | |\n| | *e* |\n\nf": ["ab", "c. D", "e", "f"],
    "```python\nx = 1\n\ny = 2\n```\n\nAfter.": ["x = 1", "y = 2", "After."],
    "ﬃ ½ 🔥. Café。Next": ["ﬃ ½ 🔥.", "Café。", "Next"],
}


def tree(html):
    return fromstring(f"<body>{re.sub('<(br|hr)>', '', html)}</body>")


def texts(html, path):
    return ["".join(element.itertext()).strip() for element in tree(html).iterfind(path)]


def quoted(evidence, number=0):
    return [evidence.quotes[position] for position in evidence.sentences[number].quotes]


@pytest.mark.parametrize("content", LAYOUTS)
def test_each_sentence_is_one_element_with_its_own_evidence(desk, content):
    examination = desk(content)
    html = annotate(examination).html
    assert texts(html, ".//*[@data-sentence]") == LAYOUTS[content]
    numbers = re.findall(r'data-sentence="(\d+)"', sanitize(html))
    assert list(map(int, numbers)) == list(range(len(gather_evidence(examination).sentences)))
    assert Page(html).text == Page(to_html(examination.document)).text


def test_what_agrees_and_what_has_no_source_are_marked_and_advice_is_not(desk):
    content = f"TK5002 is **pending**. {INVENTED} Threaten the courier with legal action."
    examination = desk(content)
    annotations = annotate(examination)
    html = sanitize(annotations.html)
    assert "pending" in texts(html, ".//*[@class='agrees end']")
    assert [(each.sentence, each.text) for each in annotations.unsourced] == [(1, INVENTED)]
    assert len(texts(html, ".//*[@class='unsourced end']")) == 1
    assert annotations.agreed == html.count("agrees end")
    assert examination.report.verdict == "clean"


def test_no_mark_reaches_the_reader(desk):
    examination = desk(f"TK5002 is pending. {INVENTED}\n\n| a |\n|-|\n| TK5003 is solved |")
    assert without_highlights(annotate(examination).html) == without_highlights(
        to_html(examination.document)
    )


def test_no_count_claims_what_was_not_looked_for(desk):
    assert annotate(desk(INVENTED, sources=None)).unsourced is None
    german = annotate(desk("Das Ticket TK5002 ist nicht dringend, und der Kunde wird warten."))
    assert (german.agreed, german.unsourced) == (None, None)


@pytest.mark.parametrize("form", FORMATS)
def test_a_sentence_with_no_number_rests_on_its_records_and_its_note(desk, form):
    content = "Sofia rewired the hub of Omar's dynamo lamps."
    evidence = gather_evidence(desk(content, prompt=FORMATS[form]))
    cards = [evidence.cards[position] for position in evidence.sentences[0].cards]
    assert [card.name for card in cards] == ["TK5002", "SH12"]
    first, *_ = quotes = quoted(evidence)
    assert "Sofia Brandt rewired the hub" in first.text
    assert first.caption == "TK5002 (Dynamo lamps flicker)"
    assert not any("Gareth" in quote.text for quote in quotes)


def test_a_subject_that_is_only_carried_on_from_far_is_shown_as_unsure(desk):
    content = "TK5001 and TK5002 wait. Sofia rewired the dynamo hub. Fine. Good. Splendid."
    evidence = gather_evidence(desk(content))
    near, far = evidence.sentences[2], evidence.sentences[4]
    assert (near.is_unsure, far.is_unsure) == (False, True)
    assert evidence.cards[far.cards[0]].name == "TK5002"


def test_another_records_passage_says_whose_it_is(desk):
    evidence = gather_evidence(desk("On TK5003, an electrician rewired the hub."))
    [caption] = [quote.caption for quote in quoted(evidence) if "rewired" in quote.text]
    assert caption.startswith("TK5002")


def test_a_rounded_sum_leads_to_the_note_with_the_subjects_sums(desk):
    evidence = gather_evidence(desk("TK5002 set us back nearly $200."))
    assert "$185" in quoted(evidence)[0].text


def test_a_row_of_figures_is_shown_whole_under_its_heading(desk):
    table = "| Metric | Day |\n|-|-|\n| Calls taken | 36 |\n| Calls missed | 3 |"
    evidence = gather_evidence(desk(table, prompt=f"{as_notes()}\n\n# Phones\n\n{table}"))
    [quote] = quoted(evidence, 1)
    assert (quote.caption, quote.text) == ("Phones", "Metric: Calls taken · Day: 36")


def test_input_that_no_sentence_matches_is_not_gathered(desk):
    prompt = f"Write Tessa a briefing. Never mention the merger.\n\n{as_notes()}"
    evidence = gather_evidence(desk("Tessa's briefing\n\nSofia rewired the hub.", prompt=prompt))
    assert [quote.text[:23] for quote in evidence.quotes] == ["2027-03-05: Electrician"]


def test_passages_are_few_and_short_and_cut_round_what_matches(desk):
    things = ("axle", "brake", "crank", "pedal", "stem", "tyre")
    filler = "lorem ipsum " * 500
    notes = "\n".join(f"- {filler}the {thing} snapped {filler}" for thing in things)
    evidence = gather_evidence(desk(f"TK5001: {' '.join(things)}", prompt=f"## TK5001\n{notes}"))
    assert len(evidence.quotes) == MAX_QUOTES
    for quote in evidence.quotes:
        assert len(quote.text) <= MAX_QUOTE_CHARACTERS
        assert re.fullmatch("….* snapped .*…", quote.text)


@pytest.mark.parametrize("padding", [1, 30], ids=["sentences", "characters"])
def test_past_the_limits_a_sentence_can_be_chosen_and_has_no_passages(desk, padding):
    lines = [f"Crate {1000 + n} left dock {5000 + n}." for n in range(MAX_SENTENCES + 1)]
    prompt = "\n".join(f"- {line}{' and so forth' * padding}" for line in lines)
    evidence = gather_evidence(desk("\n\n".join(lines), prompt=prompt))
    assert len(evidence.sentences) == len(lines)
    assert evidence.sentences[-1].quotes is None
    assert sum(len(q.text) for q in evidence.quotes) < MAX_QUOTED_CHARACTERS + 2_000


def test_a_sentence_knows_its_findings(desk):
    evidence = gather_evidence(desk("Hello. TK5002 is on hold.\n\n| a |\n|-|\n| TK9999 |"))
    assert [sentence.findings for sentence in evidence.sentences] == [(), (0,), (), (1,)]


@pytest.mark.parametrize(
    ("passage", "sentence", "expected"),
    [
        ("Ray replaced a fan motor.", "Replace fan motors", "Ray «replaced» a «fan motor»."),
        ("Quoted $1,265.00 on 2026-06-09", "9 units for $1265", "Quoted $«1,265.00» on 2026-06-09"),
        ("She said: I cannot go on.", '"I cannot go on"', "She said: I «cannot go on»."),
        ("It is in the van.", "It was the cat", "It is in the van."),
    ],
)
def test_shared_words_figures_and_phrases_are_marked(passage, sentence, expected):
    pieces = marked(passage, sentence)
    assert "".join(f"«{text}»" if is_shared else text for text, is_shared in pieces) == expected


def test_a_card_calls_a_customer_with_no_number_by_its_name(desk):
    profile = parse_profile(PROFILE.replace('prefixes = ["SH"]\ndigits_column = "id"\n', ""))
    [card] = annotate(desk("Chase TK5001.", profile=profile)).cards
    assert ("Shop", "Quillon Cycles") in card.facts


def test_what_the_notes_only_deny_has_no_source(desk):
    content = "On TK5002, the shipping address is confirmed."
    denied, given = (f"TK5002: shipping address {word}." for word in ("not confirmed", "confirmed"))
    [words] = annotate(desk(content, sources=[denied])).unsourced
    assert words.text == "the shipping address is confirmed."
    assert annotate(desk(content, sources=[given])).unsourced == ()


def test_a_name_or_a_day_does_not_agree_for_an_event_that_the_notes_lack(desk):
    note = "2027-03-09 TK5002: the carrier wants photos."
    assert (
        annotate(desk("On TK5002, Omar mailed the photos yesterday.", sources=[note])).agreed == 0
    )
    told = "On TK5002, the carrier wanted photos yesterday."
    assert annotate(desk(told, sources=[note])).agreed == 1


def test_a_sentence_with_no_source_shows_what_the_notes_do_say(desk):
    quotes = quoted(gather_evidence(desk("A courier crashed into TK5002.")))
    assert any("rewired the hub" in quote.text for quote in quotes)


def test_a_wrong_total_is_shown_beside_the_row_that_has_it_right(desk):
    rows = '[{"number": "PO7001", "total": 4210.5}, {"number": "PO7002", "total": 1830}]'
    first, *_ = quoted(gather_evidence(desk("PO7001 comes to $1,830.", prompt=rows)))
    assert first.text == "number: PO7001 · total: 4210.5"


def test_a_row_with_the_recipients_name_rests_on_its_own_row(desk):
    table = "| Time | Covering |\n|---|---|\n| 9:00 | Tessa Okoro |"
    prompt = f"Write a short briefing for Tessa Okoro today.\n\n{table}\n\n{as_notes()}"
    [quote] = quoted(gather_evidence(desk(f"TK5001 is open.\n\n{table}", prompt=prompt)), 2)
    assert quote.text == "Time: 9:00 · Covering: Tessa Okoro"


@pytest.mark.parametrize(
    ("content", "marks"),
    [
        ("On TK5002, Sofia rewired the hub and agreed to a rebate on the hub.", 1),
        ("On TK5002, Sofia rewired the hub with a tester from the depot.", 1),
        ("On TK5002, Omar has told Sofia that he will sue the workshop.", 1),
        ("On TK5002, you could ask whether a courier crashed.", 0),
        ("On TK5001, Irene grumbled.", 0),
    ],
)
def test_an_addition_to_a_true_event_is_marked_and_a_paraphrase_is_not(desk, content, marks):
    assert len(annotate(desk(content)).unsourced) == marks
