"""What the browser tests do on any page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
AXE = Axe()
END_TRANSITIONS = "document.getAnimations().forEach(a => a.transitionProperty && a.finish())"


def button(page, name):
    return page.get_by_role("button", name=name).first


def link(page, name):
    return page.get_by_role("link", name=name).first


def follow(control):
    """Chooses what leads to another page, and waits until that page's scripts have run."""
    with control.page.expect_navigation():
        control.click()


def press_and_follow(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def log_in(page, user):
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill("a long password")
    follow(button(page, "Log in"))


def expect_status(page, status):
    expect(page.locator("h1 .status")).to_have_text(status)


def stored(briefing):
    briefing.refresh_from_db()
    return briefing


def assert_usable(page):
    """It fits the screen's width, and has no serious axe violation, light or dark."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    for scheme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        page.evaluate(END_TRANSITIONS)
        # Preloading would inject styles, which the content security policy refuses.
        results = AXE.run(page, options={"resultTypes": ["violations"], "preload": False, **rules})
        serious = [
            (violation["id"], node["html"][:120], node["failureSummary"])
            for violation in results.response["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        assert serious == [], f"{page.url}, {scheme}: {serious}"
