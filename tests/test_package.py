import subprocess
import sys
import zipfile
from io import StringIO

from django.core.management import call_command

from tests.support.crm import ROOT


def test_the_wheel_has_every_file_that_the_app_reads(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    prefixes = {
        "grounding": "",
        "reviewqueue": "",
        "static": "reviewqueue/",
        "templates": "reviewqueue/",
    }
    needed = {
        prefix + path.relative_to(ROOT).as_posix()
        for folder, prefix in prefixes.items()
        for path in (ROOT / folder).rglob("[!.]*.*")
        if path.suffix != ".pyc"
    }
    assert "reviewqueue/static/css/base.css" in needed
    assert needed - packed == set()


def test_the_migrations_match_the_models(db):
    output = StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=output)
    assert output.getvalue() == "No changes detected\n"
