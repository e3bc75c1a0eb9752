"""True sentences that look like faults, and the faults beside them."""

import pytest

from grounding.profile import parse_profile
from tests.grounding.statements.desk import PROFILE

FILING = "TK5002: I will file the claim on 12 March."
HEADED = "09/03/2027 13:15 - Hugo Marsh re TK5002\nPricing: the crane rate is still missing."
RENT = "TK5002: $400 received. Omar will pay the remaining $290 of $690."

TRUE = [
    ("TK5002: the audit is on 2027-03-22.", "On TK5002, the audit is a week on Monday."),
    (FILING, "On TK5002, the claim is to be filed on Friday."),
    (
        '[2027-03-05] TK5002 Omar said "it is dark".\n[2027-03-09] TK5002 Told Omar: 2027-03-11.',
        "On TK5002, Omar told you on Friday.",
    ),
    ("Mar  4 16:30:00 mail[TK5002]: the lamps were boxed", "TK5002's lamps were boxed Thursday."),
    (
        "TK5002: they said they would answer by 9 March.",
        "On TK5002, they said they'd reply by yesterday.",
    ),
    ("TK5001: Irene has moved 11 bookings so far.", "On TK5001, Ms. Falk has moved 11 bookings."),
    (HEADED, "On TK5002, Hugo still lacks a crane rate."),
    ("", "PO7002 has been delivered and is confirmed."),
    ("", "# Carbon desk\n\n**Low**\n- TK5003 can wait."),
    ("", "| Shop | Work |\n|---|---|\n| Quillon | Forks (urgent, open); saddle (low, on hold) |"),
    (RENT, "On TK5002, Omar has paid $400 of the $690."),
    ("TK5002: we ask $5,860 a year. Omar offered $5,400.", "TK5002 is $460 a year short."),
    ("TK5002: storage is $25 a week, for 39 weeks.", "TK5002 has run up $975."),
    ("", "No call needed: TK5004."),
]
FALSE = [
    (FILING, "On TK5002, the claim is to be filed on Monday.", "unsourced_date: Monday"),
    (HEADED, "On TK5001, Hugo inspected the forks.", "misplaced_detail: Hugo"),
    ("", "Omar is still waiting on TK5004, no work has started.", "closed_case: TK5004"),
    ("", "TK5004 has had no call back.", "closed_case: TK5004"),
    ("", "Chase TK5004 before the shop closes.", "closed_case: TK5004"),
    ("", "TK5001 needs a 15 kW spare heater.", "unsourced_detail: 15 kW"),
    ("", "TK5001 reads 140F too.", "unsourced_detail: 140F"),
    ("", "TK5001 needs 40 ft more hose.", "unsourced_detail: 40 ft"),
    ("TK5002: storage is $25 a week.", "TK5002 needs a $9,975 pump.", "unsourced_detail: $9,975"),
    ("TK5002: paid $50 a while ago.", "TK5002 needs a $350 pump.", "unsourced_detail: $350"),
    ("TK5002: up FİVE percent.", "TK5002 costs $77.", "unsourced_detail: $77"),
    (f"TK5002: up 1{',000' * 1500}% now.", "TK5002 costs $77.", "unsourced_detail: $77"),
]


@pytest.mark.parametrize(("note", "content"), TRUE)
def test_a_true_sentence_gets_no_finding(said, note, content):
    assert said(content, sources=[note]) == []


@pytest.mark.parametrize(("note", "content", "finding"), FALSE, ids=lambda text: text[:40])
def test_the_fault_beside_it_gets_one(said, note, content, finding):
    assert said(content, sources=[note]) == [finding]


def test_a_dotless_i_is_read_as_an_i(said):
    notes = ["TK5002: we sent fıve pumps."]
    assert said("TK5002 got seven pumps tonıght.", sources=notes) == ["wrong_count: seven"]


def test_a_logged_message_keeps_its_escaped_quotation(desk):
    line = r'2027-03-09T09:00:00 ref=TK5002 msg="Omar says \"dark lamps are no option\" again"'
    [*_, passage] = desk("TK5002.", sources=[line]).briefing.passages.all
    assert ("msg", 'Omar says "dark lamps are no option" again') in passage.fields


def test_cases_are_counted_apart_from_other_work(said):
    work = 'work = { owner = "shop_id", state = "status", closed = ["delivered"] }\nchoices.status'
    given = {"profile": parse_profile(PROFILE.replace("choices.status", work)), "rep_ids": []}
    assert said("You have four active tickets.", **given) == []
    assert said("You have nine active tickets.", **given) == ["wrong_count: nine"]


@pytest.mark.parametrize("rep", ["\ud800", "tessa@example.com"])
def test_a_rep_id_in_any_form_leaves_the_verdict_alone(desk, rep):
    assert desk("Call about TK9999.", rep_ids=[rep]).report.verdict == "blocked"
