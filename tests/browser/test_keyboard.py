from playwright.sync_api import expect

from reviewqueue.briefings.actions import decide, revise
from tests.browser.pages import assert_usable, expect_status, press_and_follow, stored
from tests.support import texts


def test_a_mixed_queue_is_cleared_with_the_keyboard_alone(visit, admin, store):
    contents = {
        "Ann": texts.CLEAN,
        "Bo": texts.CLEAN,
        "Cy": texts.DEGRADED,
        "Di": texts.BLOCKED,
        "Ed": texts.BLOCKED,
    }
    briefings = [store(text, recipient=who, recipient_name=who) for who, text in contents.items()]
    page = visit(admin)
    keys, title = page.keyboard, page.locator("h1").first

    keys.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    assert_usable(page)
    keys.press("Escape")
    keys.type("jjkx")
    press_and_follow(page, "a")
    expect(title).to_have_text("Approved 1")
    press_and_follow(page, "q")

    keys.press("j")
    for key, name in [("Enter", "Bo"), ("a", "Cy"), ("u", "Bo"), ("j", "Cy"), ("k", "Bo")]:
        press_and_follow(page, key)
        expect(title).to_have_text(f"{name} Ready")
    press_and_follow(page, "a")
    keys.type("f")
    keys.press("Tab")
    keys.press("Tab")
    press_and_follow(page, "Enter")
    expect(page.locator(".briefing")).not_to_contain_text("TTK10003")
    press_and_follow(page, "a")

    expect(title).to_have_text("Di Blocked")
    keys.press("a")
    expect(page.get_by_text("It cannot be approved")).to_be_focused()
    keys.type("rjust a fake")
    press_and_follow(page, "Control+Enter")

    press_and_follow(page, "e")
    keys.press("f")
    keys.press("Tab")
    keys.press("Enter")
    keys.type("- Say hello.")
    press_and_follow(page, "Control+Enter")
    press_and_follow(page, "a")

    expect(page.get_by_role("navigation", name="Status")).to_have_text(
        "Ready 0 Blocked 0 Decided 5"
    )
    assert [stored(b).status for b in briefings] == [*["approved"] * 3, "rejected", "approved"]
    assert briefings[3].decision.reason == "just a fake"


def test_the_undo_key_on_a_decided_briefing_means_that_briefing(visit, manager, store):
    first, last = store(texts.CLEAN), store(texts.CLEAN, recipient="8")
    for briefing in (first, last):
        decide.approve(manager, briefing, briefing.latest_check)
    page = visit(manager, first.get_absolute_url())
    assert_usable(page)
    press_and_follow(page, "u")
    expect_status(page, "Ready")
    assert (stored(first).status, stored(last).status) == ("ready", "approved")


def test_the_undo_key_leaves_an_approval_alone_once_this_briefing_has_changed(visit, admin, store):
    approved, other = store(texts.CLEAN), store(texts.CLEAN, recipient="8")
    decide.approve(admin, approved, approved.latest_check)
    page = visit(admin, other.get_absolute_url())
    expect(page.locator('[data-key="u"]')).to_have_count(1)
    revise.edit(admin, other, f"{texts.CLEAN} Soon.", 1)
    page.reload()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    expect(page.locator('[data-key="u"]')).to_have_count(0)


def test_a_key_that_is_held_down_approves_one_briefing(visit, manager, store):
    first, second = store(texts.CLEAN), store(texts.CLEAN, recipient="8")
    page = visit(manager, first.get_absolute_url())
    with page.expect_navigation():
        page.keyboard.down("a")
    page.keyboard.down("a")
    press_and_follow(page, "q")
    assert (stored(first).status, stored(second).status) == ("approved", "ready")
