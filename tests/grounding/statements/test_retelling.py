"""Details that are compared with the note which their clause retells."""

import pytest

from grounding.profile import parse_profile
from tests.grounding.statements.desk import PROFILE, as_notes

HEARING = (
    "TK5002: Omar needs the lamps for a trade fair on 2027-03-18. The courier comes 2027-03-12."
)
APPROVED = "TK5001: Paula Weiss asked for photos. Anton Reiss approved the fork exchange."
PRICES = "TK5001: The excess is $250. A loan frame costs $410."
STAFF = "Colleagues: Carmen Diaz (billing), Hugo Marsh (workshop)."

FALSE = [
    (HEARING, "Omar needs the lamps for a trade fair on March 13.", "unsourced_date: March 13"),
    (HEARING, "On the lamps, the trade fair is on the 17th.", "unsourced_date: the 17th"),
    (HEARING, "On the lamps, remind Omar that the trade fair is Monday.", "unsourced_date: Monday"),
    (APPROVED, "On TK5001, Paula approved the fork exchange.", "misplaced_detail: Paula"),
    (STAFF, "On TK5002, Carmen rewired the hub.", "misplaced_detail: Carmen"),
    (PRICES, "TK5001 carries a $410 excess.", "misplaced_detail: $410"),
    ("TK5002: 9 of 12 lamps are back.", "On TK5002, ten of twelve are back.", "wrong_count: ten"),
    ("TK5002: found 2 other faults.", "TK5002 has five other faults.", "wrong_count: five"),
    ("", "Velodrome's paperwork (TK5003) can wait.", "description_mismatch: TK5003"),
    ("", "Velodrome Works, PO7001: on its way.", "description_mismatch: PO7001"),
    ("", "| A | B |\n|---|---|\n| PO7001 | Velodrome Works |", "description_mismatch: PO7001"),
    ("", "Quillon's dynamo lamps can wait.", "misplaced_detail: Quillon"),
    ("", "TK5002 is an urgent one.", "wrong_value: urgent"),
    (
        "",
        "On the forks, you said you would pay for the courier.",
        "unsourced_promise: said you would pay for the courier",
    ),
    (
        "",
        'TK5002. Mood: "we are done with this brand"',
        "unsourced_quotation: we are done with this brand",
    ),
    (PRICES, "TK5001 will cost $673.", "unsourced_detail: $673"),
    ("TK5002: 7 lamps, $175.", "TK5002 works out at $31 a lamp.", "unsourced_detail: $31"),
    ("", "PO7001 is a $4,300 order.", "unsourced_detail: $4,300"),
    ("", "The two orders that matter come to $2,815.", "unsourced_detail: $2,815"),
]
TRUE = [
    (HEARING, "Omar needs the lamps for a trade fair on March 18."),
    (HEARING, "On the lamps, the trade fair is Thursday the 18th."),
    (HEARING, "On the lamps, the trade fair is a week tomorrow."),
    (HEARING, "The lamps are for a trade fair, so the deadline is March 16."),
    ("TK5001: the helmets go by sea on 2027-03-12.", "PO7001 goes by sea on March 12."),
    (APPROVED, "On TK5001, Anton approved the fork exchange."),
    (STAFF, "Ask Carmen who rewired the hub on TK5002."),
    (PRICES, "TK5001 carries a $250 excess."),
    (PRICES, "With a loan frame, TK5001 goes from $250 to $660."),
    ("TK5002: we would waive half.", "TK5002 would cost us $92.50."),
    ("TK5002: 7 lamps, $175.", "TK5002 works out at $25 a lamp."),
    ("TK5002: a lamp is EUR 20 each.", "TK5002 needs four more, €80 in all."),
    ("", "PO7001 is a $4,200 order."),
    ("", "The two orders that matter come to $6,040.50."),
    (
        "TK5001: the steerer is 30 mm; it should be 28 mm.",
        "On TK5001, the steerer is 2 mm too wide.",
    ),
    ("TK5002: 9 of 12 lamps are back.", "On TK5002, three lamps to go."),
    ("TK5002: 43 lamps sold.\nTK5002: 8 of them hum.", "On TK5002, eight lamps hum."),
    ("TK5002: sent 48 lamps.", "On TK5002, we sent four dozen lamps."),
    ("", "Quillon's paperwork (TK5003) can wait."),
    ("", "Velodrome's dynamo lamps can wait."),
    ("", "No call needed: TK5004."),
    ("", "TK5004 came off your list yesterday."),
    ("", "TK5002, open since March 5."),
    ("", "TK5004 (hangers, solved) or TK5002 (lamps, pending) can wait."),
    ("", 'On TK5002, try saying: "The lamps went out to the shop this week."'),
    ("", "Reply about the lamps to Omar and Irene."),
]


@pytest.mark.parametrize(("note", "content", "finding"), FALSE)
def test_a_detail_that_the_note_gives_otherwise_gets_one_finding(said, note, content, finding):
    assert said(content, sources=[note]) == [finding]


@pytest.mark.parametrize(("note", "content"), TRUE)
def test_what_is_retold_or_worked_out_truly_gets_none(said, note, content):
    assert said(content, sources=[note]) == []


def test_the_finding_quotes_the_sentence_that_is_retold(desk):
    content = "On TK5001, Paula approved the fork exchange."
    [finding] = desk(content, sources=[APPROVED]).report.findings
    assert finding.message == (
        "The input on TK5001 has Anton Reiss for this, not Paula. "
        "It says: Anton Reiss approved the fork exchange."
    )


def test_customers_on_lines_of_one_paragraph_keep_their_own_numbers(said):
    prompt = as_notes().replace("example\n\nVelodrome Works (SH12)", "example\nVelodrome Works")
    content = "Ring Irene about the forks on {}."
    assert said(content.format("(312) 555-0111"), prompt=prompt) == []
    assert said(content.format("(312) 555-0122"), prompt=prompt) == [
        "misplaced_detail: (312) 555-0122"
    ]


def test_a_number_from_another_country_is_still_somebodys(said):
    notes = ["TK5001: the depot is on 0161 496 0111.", "TK5002: the depot is on 0161 496 0122."]
    assert said("TK5001: ring 0161 496 0111.", sources=notes) == []
    assert said("TK5001: ring 0161 496 0122.", sources=notes) == ["misplaced_detail: 0161 496 0122"]


def test_a_priority_with_a_digit_is_compared(said):
    grades = 'priority = { low = "P4", normal = "P3", high = "P2", urgent = "P1" }'
    profile = parse_profile(
        PROFILE.replace('priority = ["low", "normal", "high", "urgent"]', grades)
    )
    assert said("TK5002 is a P3.", profile=profile) == []
    assert said("TK5002 is a P1.", profile=profile) == ["wrong_value: P1"]


def test_lines_of_a_chat_are_passages(said):
    lines = [f"[Tue Mar 9 09:0{n}] Tessa: TK500{n} seen to with care today" for n in range(1, 6)]
    chat = "\n".join([*lines, *(f"[Tue Mar 9 10:0{n}] PO700{n} was looked over" for n in (1, 2))])
    assert said("The dynamo lamps are solved.", sources=[chat]) == ["wrong_value: solved"]


@pytest.mark.parametrize(
    ("content", "source"),
    [("It is $5.", "It is $5 million."), ("It is 5 ft.", "It is 15 ft."), ("It is -5°F.", "5°F")],
)
def test_a_piece_of_another_figure_vouches_for_nothing(said, content, source):
    [finding] = said(content, sources=[source])
    assert finding.startswith("unsourced_detail")
