"""Holds the manual to the code."""

import re
import subprocess
import sys

import pytest
from django.core.management import get_commands

import grounding
from grounding.kinds import FABRICATIONS
from grounding.profile import PrecomputedTable, Profile, RecordType, Work, parse_profile
from tests.support.crm import DATA, PROFILE, ROOT, Crm

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def kinds_table():
    rows = (
        f"| `{kind}` | {'Yes' if kind in FABRICATIONS else 'No'} | {kind.meaning} "
        f"| {kind.example} |"
        for kind in grounding.Kind
    )
    return "\n".join(["| Kind | Blocks | When | Example |", "|---|---|---|---|", *rows])


def test_the_table_of_kinds_is_the_one_that_the_kinds_give():
    assert kinds_table() in page("findings"), f"Put this in docs/findings.md:\n{kinds_table()}"


def test_every_profile_key_is_explained():
    keys = {
        key for part in (Profile, RecordType, Work, PrecomputedTable) for key in part.model_fields
    }
    text = page("profile") + page("sections") + page("sources")
    assert {key for key in keys if not re.search(rf"`\[?{key}[`.]", text)} == set()


def test_every_setting_and_command_is_named():
    source = (ROOT / "reviewqueue" / "settings.py").read_text(encoding="utf-8")
    names = re.findall(r'(?:_text|_number)\(\s*"([A-Z_]+)"', source)
    assert {name for name in names if name not in page("deployment")} == set()
    ours = [name for name, app in get_commands().items() if app.startswith("reviewqueue")]
    manual = "".join(PAGES.values())
    assert {name for name in ours if not re.search(f"(reviewqueue|make) {name}", manual)} == set()


def test_the_public_names_are_the_ones_promised():
    promised = page("api").partition("- from `grounding`:")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", promised)) == set(grounding.__all__)


def test_the_first_profile_is_valid():
    example = re.search(r"```toml\n(.*?)```", page("profile"), re.DOTALL)[1]
    assert list(parse_profile(example).records) == ["ticket"]


def test_the_librarys_example_runs(tmp_path):
    (tmp_path / "profile.toml").write_bytes(PROFILE.read_bytes())
    Crm(f"sqlite:///{tmp_path}/crm.sqlite3").execute((DATA / "crm.sql").read_text(encoding="utf-8"))
    example = re.search(r"```python\n(.*?)```", page("api"), re.DOTALL)[1]
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{example}"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert output == "blocked ['No case has the number TTK99999.']\n"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`]*`", "", PAGES[path], flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_to_headings_find_them(path):
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    links = re.findall(r"\]\(([\w/.-]*)#([\w-]+)\)", PAGES[path])
    assert [(n, a) for n, a in links if a not in anchors(path.parent / n if n else path)] == []
