"""The model-labelled cases in tests/data."""

import tomllib

import pytest

import grounding
from grounding.kinds import FABRICATIONS
from tests.grounding.notation import labels
from tests.support.crm import DATA

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(DATA.glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
]


@pytest.mark.parametrize("case", CASES)
def test_a_case_gets_its_findings_and_no_other(case, profile, records):
    given = {name: case[name] for name in ("prompt", "sources", "rep_ids") if name in case}
    report = grounding.check(case["content"], profile, records, **given)

    got = [x for x in labels(report).split() if x.partition("@")[0] not in case.get("may", [])]
    assert sorted(got) == sorted(case["expect"])
    first_lines = [finding.lines[0] for finding in report.findings if finding.lines]
    assert first_lines == sorted(first_lines)
    for finding in report.findings:
        assert finding.text
        assert finding.message
        assert finding.fatal == (finding.kind in FABRICATIONS)
