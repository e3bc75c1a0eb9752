"""Corrections of what a sentence states, and strikes of any sentence."""

import pytest

from grounding.display import gather_evidence
from grounding.fixes import FixKind, apply_edits, strikes_between, suggest_fixes

DESK = "https://desk.example.com"
CORRECTED = [
    ("TK5002 is {}. The other is on hold.", "on hold", "pending"),
    ("- **TK5002**, dynamo lamps. *{}*, pending.", "Urgent", "Normal"),
    ("TK5001 {}, so relax.", "was closed yesterday", "is open"),
    ("TK5001 {}.", "has already been solved", "is open"),
    ("- TK5002: {}.", "closed on March 9", "pending"),
    ("PO7001 was {} and paid for.", "delivered", "confirmed"),
    ("PO7001 {}.", "has already shipped", "is confirmed"),
    ("TK5001 is now {} at last.", "closed", "open"),
    ("The carbon forks are {}-priority job.", "a low", "an urgent"),
    ("{} TK5001.", "Bruno has taken over", "Tessa Okoro owns"),
    ("TK5001 is assigned to {}.", "Bruno", "Tessa Okoro"),
    ("PO7001 comes to {}.", "$4,120.50", "$4,210.50"),
    ("Ring Irene about the forks on {}.", "(312) 555-0199", "(312) 555-0111"),
    ("Write to Omar at {}.", "omar@velodrom.example", "omar@velodrome.example"),
    ("TK5002 is due {}.", "Friday", "March 16"),
    ("| Ticket | Due |\n|---|---|\n| TK5003 | {} |", "Mar 18", "March 19"),
    ("PO7001 comes to {}.\n\nPO7002 comes to $1,830.", "$1,830", "$4,210.50"),
    ("Plan for {}, March 10.", "Thursday", "Wednesday"),
    ("You have {} open tickets.", "five", "three"),
    (f"Gareth inspected {{}} forks on [TK5001]({DESK}/tickets/1?tab=9).", "9", "6"),
    ("Ring Irene about the forks on {}.", "(312) 555-0122", "(312) 555-0111"),
    (
        "Ring Irene about the forks on {}.",
        "[(312) 555-0122](tel:3125550122)",
        "[(312) 555-0111](tel:3125550111)",
    ),
    ("Write to Omar at <{}>.", "irene@quillon.example", "omar@velodrome.example"),
    ("Write to Omar at [{0}](mailto:{0}).", "irene@quillon.example", "omar@velodrome.example"),
    ("Chase the dynamo lamps ({}).", "TK5003", "TK5002"),
    ("Chase the dynamo lamps ({}).", f"[TK5003]({DESK}/tickets/3)", f"[TK5002]({DESK}/tickets/2)"),
]
STORY = "TK5001 is urgent. Gareth inspected it. Ring Irene. TK5002 can wait. Sofia rewired it."


def offered(examination, kind):
    fixes = (fix for fix in suggest_fixes(examination) if fix.kind is kind)
    return {fix.label: apply_edits(examination.document.source, fix.edits) for fix in fixes}


@pytest.mark.parametrize(("template", "wrong", "right"), CORRECTED)
def test_a_correction_removes_the_finding_and_changes_nothing_else(desk, template, wrong, right):
    choices = offered(desk(template.format(wrong)), FixKind.CHOICE)
    assert list(choices.values()) == [template.format(right)]
    assert desk(template.format(right)).report.findings == ()


@pytest.mark.parametrize(
    "content",
    [
        *("You closed TK5001.", "TK5001 was closed by Irene.", "The forks are expected Friday."),
        *("TK5001 was handed to Bruno.", "TK5001 needs a $673 part."),
    ],
)
def test_none_is_offered_that_would_be_nonsense_or_a_guess(desk, content):
    examination = desk(content)
    assert examination.report.findings
    assert offered(examination, FixKind.CHOICE) == offered(examination, FixKind.SAFE) == {}


def test_an_invented_total_is_given_with_the_records_own(desk):
    [finding] = desk("PO7001 comes to $4,120.50.").report.findings
    assert finding.message.endswith("in a cited record. PO7001's total is $4,210.50.")


def test_a_wrong_details_card_strikes_its_sentence_and_not_the_paragraph(desk):
    strikes = offered(desk(STORY.replace("inspected it", "inspected nine forks")), FixKind.STRIKE)
    assert strikes == {"Strike this sentence": STORY.replace("Gareth inspected it. ", "")}


@pytest.mark.parametrize(
    ("content", "number", "expected"),
    [
        (STORY, 1, {"sentence": STORY.replace("Gareth inspected it. ", ""), "paragraph": ""}),
        (
            STORY,
            0,
            {
                "passage": "TK5002 can wait. Sofia rewired it.",
                "sentence": STORY.removeprefix("TK5001 is urgent. "),
                "paragraph": "",
            },
        ),
        (
            "- Ring TK9999. They want a refund.\n- Rest.",
            0,
            {"item": "- Rest.", "sentence": "- They want a refund.\n- Rest."},
        ),
        ("- **One. Two** too.\n- Rest.", 1, {"item": "- Rest."}),
        ("| a |\n|-|\n| b. C |\n| d |", 1, {"row": "| a |\n|-|\n| d |"}),
        ("Hi.\n\n| a |\n|-|\n| b |", 1, {"table": "Hi.\n"}),
        ("# Day\n\n## One\n\nText.\n\n## Two\n\nMore.", 1, {"section": "# Day\n\n## Two\n\nMore."}),
    ],
)
def test_any_sentence_can_be_struck_first_with_what_leans_on_it(desk, content, number, expected):
    examination = desk(content)
    sentence = gather_evidence(examination).sentences[number]
    strikes = strikes_between(examination, sentence.start, sentence.end)
    left = [(strike.what, apply_edits(content, strike.edits).strip()) for strike in strikes]
    assert left == [(what, text.strip()) for what, text in expected.items()]
