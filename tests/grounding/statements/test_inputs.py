import pytest
from hypothesis import given, settings, strategies as st

from grounding.evidence.outline import MAX_LINES
from tests.grounding.statements.desk import FORMATS

TRUE = """\
Irene's forks come first. Gareth inspected six forks on Monday, and the replacements cost $740.
They are expected tomorrow. Ring her on (312) 555-0111.

Sofia rewired the hub for Omar's dynamo lamps, at $185.
"""
MISTAKES = [
    ("Gareth", "Sofia", "misplaced_detail"),
    ("Monday", "Friday", "unsourced_date"),
    ("six", "nine", "wrong_count"),
    ("$740", "$185", "misplaced_detail"),
    ("tomorrow", "March 18", "unsourced_date"),
    ("555-0111", "555-0122", "misplaced_detail"),
]


@pytest.mark.parametrize("form", FORMATS)
def test_an_input_in_any_format_gives_the_same_findings(desk, form):
    assert desk(TRUE, prompt=FORMATS[form]).report.findings == ()
    for true, false, kind in MISTAKES:
        report = desk(TRUE.replace(true, false), prompt=FORMATS[form]).report
        assert [finding.kind for finding in report.findings] == [kind], false


def test_what_stands_past_the_last_line_that_is_cut_still_vouches(said):
    source = "-\n" * MAX_LINES + "Surveyor Lorraine Kemp charged $377."
    assert said("Lorraine Kemp charged $377.", sources=[source]) == []
    assert said("Lorraine Kemp charged $388.", sources=[source]) == ["unsourced_detail: $388"]


PIECES = st.sampled_from(
    [
        *(
            "TK5001",
            "PO7002",
            "Irene",
            "forks",
            "is",
            "due",
            "closed",
            "Friday",
            "March 31",
            "31/2",
        ),
        *(
            "9999-12-31",
            "$740",
            "two",
            "tickets",
            '"',
            "said",
            "you promised",
            "(",
            ")",
            "|",
            "|---|",
        ),
        *(
            "\n",
            "\n\n",
            "- ",
            "## ",
            ", ",
            ". ",
            ": ",
            "\t",
            "{",
            "}",
            "[",
            "]",
            '{"a": ',
            "<a>",
            "</a>",
        ),
        *("<b/>", "a=1", "İ", "’s", "Bruno owns", "0 days late", "of", "yours", "Sat, Feb 29"),
    ]
)
TEXTS = st.lists(PIECES, max_size=25).map(" ".join)


@settings(max_examples=150)
@given(TEXTS, TEXTS)
def test_any_briefing_and_input_get_the_same_report_every_time(desk, content, source):
    assert desk(content, sources=[source]).report == desk(content, sources=[source]).report


def test_an_input_that_names_too_many_records_gives_no_count(said):
    many = " ".join(f"TK{number}" for number in range(6000, 6600))
    assert said("You have five open tickets.", sources=[many]) == []


def test_an_input_that_runs_all_its_records_together_raises_no_false_alarm(said):
    assert (
        said(f"{TRUE}You have three open tickets.", prompt=" ".join(FORMATS["log"].split())) == []
    )
