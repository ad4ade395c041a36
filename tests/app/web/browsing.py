"""Using the page by the names of its controls."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect
expect.set_options(timeout=60_000)


def visit(page, api, fragment=""):
    page.goto(f"{api.base_url.join('/')}#{fragment}")
    settle(page)


def settle(page):
    page.wait_for_selector("body[class]:not([aria-busy])")


def choose(page, name):
    """Select a candidate. The evidence of the one before stays, dimmed, until its own arrives."""
    page.locator("#candidates .name", has_text=name).click()
    page.wait_for_selector("#panel .reasons:not(.stale)")


def press(page, name):
    page.get_by_role("button", name=name, exact=isinstance(name, str)).click()
    settle(page)


def give(page, examples):
    page.get_by_role("combobox").fill(examples)
    page.keyboard.press("Enter")
    expect(page.locator("#seeds")).to_contain_text(examples.split(", ")[-1])
    settle(page)


def key(page, name):
    page.keyboard.press(name)
    settle(page)


def open_editor(page, name):
    page.get_by_role("tab", name="Accepted").click()
    press(page, f"Edit {name}")
