from playwright.sync_api import expect

from tests.browser.pages import (
    assert_usable,
    button,
    expect_status,
    follow,
    link,
    log_in,
    press_and_follow,
    stored,
)
from tests.support import texts


def test_a_new_arrival_appears_and_leaves_the_selection_and_focus(visit, manager, ready, store):
    page = visit(manager, address=None)
    page.clock.install()
    page.goto("/")
    page.keyboard.type("jx")
    store(texts.CLEAN, recipient="8", recipient_name="Marcus")
    page.clock.fast_forward(5_000)
    expect(page.get_by_label("Select Marcus")).not_to_be_checked()
    expect(page.get_by_label("Select Dana")).to_be_checked()
    expect(link(page, "Dana")).to_be_focused()
    expect(button(page, "Approve")).to_have_text("Approve 1 selected")


def test_bulk_approval_lists_what_it_held_back(visit, screen, manager, ready, store, crm):
    overtaken = store("Phone about TTK10002.", recipient="8", recipient_name="Marcus")
    degraded = store(texts.DEGRADED, recipient="9", recipient_name="Priya")
    page = visit(manager, f"/?team={ready.team_id}", screen)
    page.get_by_label("Select all with no findings").check()
    crm.execute("UPDATE support_cases SET state = 'closed' WHERE id = 124")
    follow(button(page, "Approve 2 selected"))

    expect(page.locator("h1")).to_have_text("Approved 1, held back 1")
    expect(page.locator("p", has_text="Marcus")).to_contain_text("TTK10002 is closed")
    assert_usable(page)
    assert [stored(b).status for b in (ready, overtaken, degraded)] == ["approved", *["ready"] * 2]
    follow(link(page, "Back to the queue"))
    expect(page.get_by_label("Team")).to_have_value(str(ready.team_id))


def test_one_key_undoes_a_bulk_approval(visit, manager, ready, store):
    other = store(texts.CLEAN, recipient="8", recipient_name="Marcus")
    page = visit(manager, "/")
    page.keyboard.press("s")
    press_and_follow(page, "a")
    assert [stored(b).status for b in (ready, other)] == ["approved"] * 2
    press_and_follow(page, "u")
    expect(page.get_by_text("Undid 2 of 2.")).to_be_visible()
    assert [stored(b).status for b in (ready, other)] == ["ready"] * 2


def test_after_a_strike_the_undo_key_means_the_strike(visit, screen, manager, ready, store):
    degraded = store(texts.DEGRADED, recipient="8", recipient_name="Marcus")
    page = visit(manager, ready.get_absolute_url(), screen)
    follow(button(page, "Approve"))
    follow(button(page, "Strike this item"))
    assert_usable(page)
    press_and_follow(page, "u")
    expect(page.locator(".briefing")).to_contain_text("TTK10003")
    assert (stored(ready).status, stored(degraded).revision_number) == ("approved", 3)


def test_the_forms_work_without_javascript(visit, screen, admin, ready, store):
    blocked = store(texts.BLOCKED, recipient="8", recipient_name="Marcus")
    page = visit(None, "/", screen, java_script_enabled=False)
    log_in(page, admin)
    page.get_by_label("Select Dana").check()
    follow(button(page, "Approve selected"))
    follow(link(page, "Back to the queue"))
    page.get_by_label("Search").fill("Marcus")
    follow(button(page, "Show"))
    follow(link(page, "Marcus"))
    button(page, "Reject").click()
    follow(button(page, "Reject and go on"))
    assert stored(blocked).status == "rejected"

    follow(button(page, "Undo"))
    follow(link(page, "Edit"))
    page.get_by_label("Source").fill(texts.DEGRADED)
    follow(button(page, "Save and recheck"))
    follow(button(page, "Strike this item"))
    expect_status(page, "Ready")
    follow(button(page, "Approve"))
    assert [stored(b).status for b in (ready, blocked)] == ["approved", "approved"]
