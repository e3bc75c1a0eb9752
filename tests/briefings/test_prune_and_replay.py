from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from reviewqueue.briefings.actions.decide import reject, undo
from reviewqueue.briefings.actions.errors import Refused
from reviewqueue.briefings.actions.revise import edit
from reviewqueue.briefings.models import Briefing, Check, Finding, ModelInput, Score
from tests.support.crm import PROFILE
from tests.support.texts import BLOCKED, CLEAN, DEGRADED


def run(*arguments):
    call_command(*arguments, stdout=(output := StringIO()))
    return output.getvalue()


@pytest.fixture
def old_rejected(store, manager):
    briefing = store(BLOCKED, prompt="Private.", date=timezone.localdate() - timedelta(days=91))
    reject(manager, briefing, 1, "Invented.")
    return briefing


@pytest.fixture
def changed_profile(tmp_path):
    text = PROFILE.read_text(encoding="utf-8").replace('ignore = ["CN22"', 'ignore = ["TTK99999"')
    path = tmp_path / "new.toml"
    path.write_text(text.replace('closed = ["closed"]', 'closed = ["closed", "pending"]'), "utf-8")
    return str(path)


def test_prune_takes_only_old_finished_input_and_keeps_the_figures(old_rejected, store, manager):
    waiting, recent = store(CLEAN, date=old_rejected.date), store(CLEAN)
    reject(manager, recent, 1, "No.")
    figures = list(Score.objects.values()), list(Finding.objects.values())
    assert "Would prune 1 " in run("prune", "--days=90", "--dry-run")
    assert "Pruned 1 " in run("prune", "--days=90")
    assert set(ModelInput.objects.values_list("pk", flat=True)) == {waiting.pk, recent.pk}
    assert (list(Score.objects.values()), list(Finding.objects.values())) == figures


def test_a_pruned_briefing_is_read_only(old_rejected, admin, client_of, changed_profile):
    run("prune", "--days=90")
    with pytest.raises(Refused, match="read-only"):
        undo(admin, old_rejected, old_rejected.decision_id)
    with pytest.raises(Refused, match="read-only"):
        edit(admin, old_rejected, CLEAN, 1, old_rejected.decision_id)
    assert "TTK99999" in client_of(admin).get(old_rejected.get_absolute_url()).text
    output = run("replay", "--profile", changed_profile)
    assert "Replayed: 0" in output
    assert "Skipped as pruned: 1" in output


def test_replay_prints_gains_and_losses_and_changes_nothing(store, changed_profile):
    store(BLOCKED), store("Call about TTK10002."), store(DEGRADED)
    before = list(Briefing.objects.values()), Check.objects.count()
    output = run("replay", "--profile", changed_profile)
    assert "blocked -> clean\n  - No case has the number TTK99999. [missing_case_number]" in output
    assert "clean -> degraded\n  + TTK10002 is closed (pending). [closed_case]" in output
    assert "Replayed: 3. Findings gained: 1, lost: 1." in output
    assert (list(Briefing.objects.values()), Check.objects.count()) == before


def test_replay_does_not_blame_the_profile_for_a_change_in_the_records(ready, crm, changed_profile):
    crm.execute("UPDATE support_cases SET state = 'closed' WHERE id = 123")
    assert "gained: 0, lost: 0" in run("replay", "--profile", changed_profile)


def test_a_profile_changed_in_place_is_compared_with_the_stored_checks(
    blocked, changed_profile, settings
):
    settings.GROUNDING_PROFILE = changed_profile
    assert "gained: 0, lost: 1" in run("replay", "--profile", changed_profile)


def test_replay_names_a_profile_that_it_cannot_read(db):
    with pytest.raises(CommandError, match=r"nowhere\.toml"):
        run("replay", "--profile", "nowhere.toml")
