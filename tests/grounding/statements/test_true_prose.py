"""True sentences that look like faults, and the faults beside them."""

import pytest

from grounding.profile import parse_profile
from tests.grounding.statements.desk import PROFILE

FILING = "TK5002: I will file the claim on 12 March."
HEADED = "09/03/2027 13:15 - Hugo Marsh re TK5002\nPricing: the crane rate is still missing."
FAIR = "On TK5002, Omar has fair staff to pay on 23 March."
STAFF = "Colleagues: Carmen Diaz (billing), Sione Tupou (workshop)."
JIBE = "your people could not mend a pump"
REFUSED = "TK5002: I said we cannot refund it."
QUARTER = "a quarter of a million dollars"
PERMIT = "On TK5002, Omar needs the permit tomorrow."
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
    ("", "Hey Tessa, the forks come first."),
    ("", "The lamps must last until New Year's Eve."),
    ("TK5002: Luca tries a source in Umbria.", "On TK5002, Luca's Umbrian lead may help."),
    ("", "TK5002 needs a call. Open with an apology."),
    ("", "Quillon's forks are urgent. The vets owe $1,830."),
    ("TK5002: Omar compares us with two other bidders.", "TK5002 is between three bidders."),
    ("TK5002: billed twice. My third time of asking.", "On TK5002, Omar has asked three times."),
    ("TK5002: staying three nights.", "On TK5002, Omar has two more nights."),
    ("TK5002: 75 lamps at $39.", "On TK5002, sixty lamps at $39 would be $2,340."),
    ("TK5002: billed $38.50 for 24 lamps, not $31.", "On TK5002, the difference is $180."),
    ("TK5002: Omar was charged $35 twice.", "TK5002 is over $70 of fees."),
    ("PO7003: the penalty is half the price.", "Omar's lamps are late. His penalty is $480."),
    ("TK5002: send the names by 12 March.", "Omar's lamps need names. The deadline is Friday."),
    ("TK5002: the fair is on 18 March.\nTK5002: wages go out on 23 March.", FAIR),
    ("TK5002: survey booked 16MAR.", "The lamps get surveyed on Tuesday."),
    ("TK5002: I said I would tell him by 11 March.", "On TK5002, you told him he'd know Thursday."),
    ("TK5002: summary on 12 March.", "| Due | What |\n|---|---|\n| Friday | Summary, TK5002 |"),
    ("", "TK5002 comes first. One due today."),
    ("ref=TK5002 drawn=1094.00 matures_on=2027-09-01", "On TK5002, Omar has drawn $1,094."),
    ("TK5002: $290 paid, and a $35 fee.", "TK5002 is owed $360: $290 plus two fees of $35."),
    ("TK5002: Omar cuts from 55 seats to 45.", "On TK5002, Omar drops ten seats."),
    ("[2027-03-09] TK5002: Sofia's fix.", "The lamps are working after Sofia's fix on Tuesday."),
    ("TK5002: Omar wants it on the 15th of the month.", "On TK5002, Omar asked for the 15th."),
    ("TK5002: 16 or 18 March.", "On TK5002, he picks Monday or Thursday of next week."),
    ("TK5002: Quillon still owes $3,480.", "On the forks, $3,480 is unpaid."),
    ("TK5002: 620 m of 900 m of cable is laid.", "TK5002 has 280 m of cable to go."),
    (
        "TK5002: surfaces dusty. Audit 18 March.",
        "On TK5002, checking surfaces tomorrow would help.",
    ),
    ("", "# Lamps\n\nRewired on Monday\n- Nothing else."),
    ("TK5002: visit on 12 March. Omar wants the permit the day before.", PERMIT),
    ("", "PO7002 is delivered. With a $960 job at stake, be kind."),
    ("", "PO7003 is the $960 we agreed to lend."),
    ("Quillon: $262,000 a year.", "Quillon is worth over a quarter of a million dollars."),
    ("TK5001: Lorraine decides.", "Next: calling Omar on the lamps, asking Lorraine to decide."),
]
FALSE = [
    (FILING, "On TK5002, the claim is to be filed on Monday.", "unsourced_date: Monday"),
    (HEADED, "On TK5001, Hugo inspected the forks.", "misplaced_detail: Hugo"),
    (STAFF, "On TK5002, Carmen sorted out the wiring.", "misplaced_detail: Carmen"),
    (STAFF, "On TK5002, Sione rewired it.", "misplaced_detail: Sione"),
    ("", "Irene's problems: her saddle invoice is urgent.", "wrong_value: urgent"),
    (
        "TK5002: billed $38.50, not $31.",
        "On TK5002, the difference is $55.",
        "unsourced_detail: $55",
    ),
    ("", "TK5002 is logged as urgent.", "wrong_value: urgent"),
    ("", "Ask about the lamps, a low-priority ticket.", "wrong_value: low"),
    ("TK5002: a low-voltage lamp is ordered.", "TK5002. Low priority.", "wrong_value: Low"),
    ("", "Ask Irene (omar@velodrome.example).", "misplaced_detail: omar@velodrome.example"),
    ("", f'Omar was blunt: "{JIBE}"', f"unsourced_quotation: {JIBE}"),
    ("", f'Omar phoned twice to say, "{JIBE}"', f"unsourced_quotation: {JIBE}"),
    ("", "On PO7003 ($960) we waived the fee.", "unsourced_promise: waived the fee"),
    (REFUSED, "On TK5002, we promised a refund.", "unsourced_promise: promised a refund"),
    ("", "Chase TK5004: no further progress since Monday.", "closed_case: TK5004"),
    ("", "TK5001 comes first. The parts are $185.", "misplaced_detail: $185"),
    ("", "| Due | Ticket |\n|---|---|\n| March 5 | TK5002 |", "wrong_value: March 5"),
    ("TK5002: Irene recommended us.", "TK5001 costs $185.", "misplaced_detail: $185"),
    ("", "On TK5001, Gareth found nine forks that could crack.", "wrong_count: nine"),
    ("", "On TK5001, Gareth inspected nine more forks.", "wrong_count: nine"),
    ("TK5002: Omar phoned twice.", "TK5002 needs a $370 pump.", "unsourced_detail: $370"),
    ("TK5002: lamps are 50% dimmer.", "TK5002 needs a $915 pump.", "unsourced_detail: $915"),
    ("", "TK5001 needs another $3,470.50 part.", "unsourced_detail: $3,470.50"),
    ("", f"PO7001 totals {QUARTER}.", f"unsourced_detail: {QUARTER}"),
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


@pytest.mark.parametrize("wait", ["awaiting", "waiting on the", "waiting for"])
def test_any_way_of_waiting_is_the_same_state(said, wait):
    states = PROFILE.replace('"pending"', '"awaiting_shop"').replace("on hold", "awaiting maker")
    profile = parse_profile(states)
    assert said(f"TK5002 is {wait} shop.", profile=profile) == []
    assert said(f"TK5002 is {wait} maker.", profile=profile) == [f"wrong_value: {wait} maker"]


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
