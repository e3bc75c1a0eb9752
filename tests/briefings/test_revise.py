import pytest
from django.core.exceptions import PermissionDenied

from reviewqueue.briefings.actions.decide import approve
from reviewqueue.briefings.actions.errors import Conflict, Refused
from reviewqueue.briefings.actions.feedback import mark_false_alarm, report_miss
from reviewqueue.briefings.actions.revise import apply_all_safe_fixes, apply_fix, edit, undo_strike
from reviewqueue.briefings.actions.submit import submit_retry
from tests.support.crm import CRM
from tests.support.texts import BLOCKED, CLEAN, DEGRADED, STATISTICS


def fix(user, briefing, label):
    labels = [fix.label for fix in briefing.latest_check.annotations.fixes]
    apply_fix(user, briefing, briefing.latest_check, labels.index(label))


def test_an_edit_is_checked_and_the_old_revision_is_kept(blocked, editor):
    edit(editor, blocked, CLEAN, 1)
    assert blocked.status == "ready"
    assert [revision.content for revision in blocked.revisions.all()] == [BLOCKED, CLEAN]


def test_unchanged_text_makes_no_revision(blocked, editor):
    edit(editor, blocked, BLOCKED.replace("\n", "\r\n"), 1)
    assert blocked.revision_number == 1


def test_an_edit_cancels_the_decision_that_the_editor_saw(ready, manager, editor):
    approve(manager, ready, ready.latest_check)
    with pytest.raises(Conflict, match="manager has already approved"):
        edit(editor, ready, BLOCKED, 1)
    edit(editor, ready, BLOCKED, 1, ready.decision_id)
    assert (ready.status, ready.decision) == ("blocked", None)
    assert ready.decisions.get().cancelled_at is not None


def test_a_late_retry_does_not_replace_an_edit(blocked, editor):
    edit(editor, blocked, "Call about TTK99998.", 1)
    with pytest.raises(Conflict):
        submit_retry("generator", blocked, CLEAN, [])


def test_managers_strike_and_editors_fix(store, manager, editor):
    briefing = store(f"{DEGRADED}- See {CRM}/support-cases/124")
    with pytest.raises(PermissionDenied):
        edit(manager, briefing, CLEAN, 1)
    with pytest.raises(PermissionDenied):
        fix(manager, briefing, "Mend the link")
    with pytest.raises(PermissionDenied):
        fix(editor, briefing, "Strike this item")
    fix(editor, briefing, "Mend the link")
    fix(manager, briefing, "Strike this item")
    assert briefing.revision.content == f"- {CLEAN}\n- See {CRM}/support_cases/124"
    assert briefing.is_clean


def test_a_fix_for_an_earlier_revision_is_refused(store, admin):
    briefing = store(DEGRADED)
    seen = briefing.latest_check
    edit(admin, briefing, f"# Today\n\n{DEGRADED}", 1)
    with pytest.raises(Conflict):
        apply_fix(admin, briefing, seen, 0)


def test_a_struck_row_is_not_dropped_even_after_later_edits(store, manager, editor):
    briefing = store(STATISTICS.replace("36", "39"), prompt=STATISTICS)
    fix(manager, briefing, "Strike this row")
    edit(editor, briefing, f"# Today\n\n{briefing.revision.content}", 2)
    assert "Calls taken" not in briefing.revision.content
    assert briefing.is_clean


def test_strikes_are_undone_latest_first_with_the_rows_that_they_excused(store, manager):
    content = f"{DEGRADED}\n{STATISTICS.replace('36', '39')}"
    briefing = store(content, prompt=STATISTICS)
    fix(manager, briefing, "Strike this item")
    struck_once = briefing.revision.content
    fix(manager, briefing, "Strike this row")
    undo_strike(manager, briefing, 3)
    assert (briefing.revision.content, briefing.revision.struck_rows) == (struck_once, [])
    undo_strike(manager, briefing, 4)
    assert briefing.revision.content == content
    assert len(briefing.latest_check.report.findings) == 2
    with pytest.raises(Refused, match="no strike"):
        undo_strike(manager, briefing, 5)


def test_undoing_a_strike_never_overwrites_an_edit_or_a_decision(store, manager, editor):
    briefing = store(DEGRADED)
    fix(manager, briefing, "Strike this item")
    approve(manager, briefing, briefing.latest_check)
    with pytest.raises(Conflict, match="already approved"):
        undo_strike(manager, briefing, 2)
    edit(editor, briefing, CLEAN, 2, briefing.decision_id)
    with pytest.raises(Conflict, match="saved revision 3"):
        undo_strike(manager, briefing, 2)
    with pytest.raises(Refused, match="no strike"):
        undo_strike(manager, briefing, 3)


def test_the_only_line_cannot_be_struck(store, manager):
    with pytest.raises(Refused, match="blank"):
        fix(manager, store("Phone about TTK10003."), "Strike this paragraph")


def test_apply_all_makes_one_revision_and_chooses_nothing(store, editor):
    table = STATISTICS.replace("36", "39").replace("| Calls missed | 3 | 2 |\n", "")
    briefing = store(f"Call about TTK10011.【4:0†source】\n\n{table}", prompt=STATISTICS)
    apply_all_safe_fixes(editor, briefing, briefing.latest_check)
    assert briefing.revision.content == f"Call about TTK10011.\n\n{STATISTICS}"
    assert (briefing.revision_number, briefing.status) == (2, "blocked")


def test_a_sentence_kept_without_its_invented_number_stays_in_view(blocked, editor):
    edit(editor, blocked, BLOCKED.replace(" about TTK99999", ""), 1)
    edit(editor, blocked, f"# Today\n\n{blocked.revision.content}", 2)
    (claim,) = blocked.latest_check.annotations.kept_claims
    assert (claim.sentence, claim.cited) == ("Phone them back before noon.", "TTK99999")
    assert (blocked.status, blocked.is_clean) == ("ready", False)


def test_feedback_is_kept_once_and_lifts_no_block(blocked, manager):
    for _ in range(2):
        mark_false_alarm(manager, blocked, blocked.latest_check, 0)
    report_miss(manager, blocked, blocked.latest_check, "before noon", "")
    kept = blocked.feedback.order_by("pk").values_list("type", "text")
    assert list(kept) == [("false_alarm", "TTK99999"), ("miss", "before noon")]
    with pytest.raises(Refused):
        approve(manager, blocked, blocked.latest_check)
