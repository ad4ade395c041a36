"""Using the page by the names of its controls. Each action ends with the page at rest."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)

# Evidence, senses and notices arrive once the page is no longer busy, and may move what is being clicked.
WATCH = """
let pending = 0;
const count = (step) => document.documentElement.toggleAttribute("data-fetching", (pending += step) > 0);
for (const [owner, name] of [[window, "fetch"], [Response.prototype, "json"], [Response.prototype, "blob"]]) {
  const original = owner[name];
  owner[name] = function (...given) {
    count(1);
    return original.apply(this, given).finally(() => count(-1));
  };
}
// A toast stays until the next one, however slow the machine.
const schedule = setTimeout;
window.setTimeout = (action, ms, ...rest) => (ms > 1000 ? 0 : schedule(action, ms, ...rest));
"""


def settle(page):
    page.wait_for_selector("html:not([data-fetching]) > body[class]:not([aria-busy])")


def visit(page, api, fragment=""):
    page.goto(f"{api.base_url.join('/')}#{fragment}")
    settle(page)


def reload(page):
    page.reload()
    settle(page)


def click(control):
    control.click()
    settle(control.page)


def choose(page, name):
    click(page.locator("#candidates .name", has_text=name))


def press(page, name):
    click(page.get_by_role("button", name=name, exact=isinstance(name, str)))


def open_tab(page, name):
    click(page.get_by_role("tab", name=name))


def give(page, examples):
    page.get_by_role("combobox").fill(examples)
    key(page, "Enter")
    expect(page.locator("#seeds")).to_contain_text(examples.split(", ")[-1])


def key(page, name):
    page.keyboard.press(name)
    settle(page)


def open_editor(page, name):
    open_tab(page, "Accepted")
    press(page, f"Edit {name}")


def hold(page, pattern):
    """Keeps back the first request that matches. The function that is returned waits for its route."""
    held = []
    # The route stays, as ending it would race with the page's next request.
    page.route(pattern, lambda route: route.continue_() if held else held.append(route))

    def first():
        while not held:
            page.wait_for_timeout(10)
        return held[0]

    return first
