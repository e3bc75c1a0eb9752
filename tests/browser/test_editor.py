import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from reviewqueue.briefings.actions import revise
from tests.browser.pages import assert_usable, button, expect_status, follow, link, log_in, stored
from tests.support import texts

DRAFT = "Phone about TTK10002 instead."


@pytest.fixture
def page(visit, editor, blocked):
    """The editor, with unsaved text that its preview has caught up with."""
    page = visit(editor, f"{blocked.get_absolute_url()}edit/")
    source(page).fill(DRAFT)
    expect(page.locator(".briefing")).to_have_text(DRAFT)
    return page


def source(page):
    return page.get_by_label("Source")


def test_choosing_a_finding_selects_its_line(visit, screen, editor, store):
    briefing = store("Café 😀 and a line so long that it wraps. " * 4 + "\n" * 80 + texts.BLOCKED)
    page = visit(editor, f"{briefing.get_absolute_url()}edit/", screen)
    page.get_by_text("No case has the number").click()
    expect(source(page)).to_be_focused()
    selected = source(page).evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert selected == "- Phone them back about TTK99999 before noon."
    assert source(page).evaluate("box => box.scrollTop") > 0


def test_a_draft_survives_a_reload_until_it_is_discarded(page):
    page.reload()
    expect(source(page)).to_have_value(DRAFT)
    expect(page.locator(".briefing")).to_have_text(DRAFT)
    button(page, "Discard it").click()
    expect(source(page)).to_have_value(texts.BLOCKED)
    page.reload()
    expect(source(page)).to_have_value(texts.BLOCKED)


def test_a_saved_draft_does_not_come_back_over_a_later_revision(page, admin, blocked):
    follow(button(page, "Save and recheck"))
    revise.edit(admin, blocked, texts.CLEAN, 2)
    follow(link(page, "Edit"))
    expect(source(page)).to_have_value(texts.CLEAN)


def test_a_draft_survives_an_expired_login(page, editor, blocked, expected_statuses):
    expected_statuses.update([401, 403])
    Session.objects.all().delete()
    source(page).fill(f"{DRAFT} Soon.")
    expect(page.get_by_text("Your login has expired.")).to_be_visible()
    follow(button(page, "Save and recheck"))
    expect(page.get_by_label("Content", exact=True)).to_have_value(f"{DRAFT} Soon.")

    follow(link(page, "Log in again"))
    log_in(page, editor)
    follow(button(page, "Save and recheck"))
    assert stored(blocked).revision.content == f"{DRAFT} Soon."


@pytest.mark.parametrize("reloads", [False, True], ids=["at once", "after a reload"])
def test_a_draft_survives_a_conflicting_save(page, admin, blocked, expected_statuses, reloads):
    expected_statuses.add(409)
    revise.edit(admin, blocked, texts.CLEAN, 1)
    if reloads:
        page.reload()
    follow(button(page, "Save and recheck"))
    expect(page.get_by_role("alert")).to_contain_text("admin saved revision 2")
    expect(page.locator(".diff .removed")).to_contain_text("Retest")
    assert stored(blocked).revision.content == texts.CLEAN
    assert_usable(page)

    follow(button(page, "Save and recheck"))
    expect_status(page, "Ready")
    assert stored(blocked).revision.content == DRAFT
