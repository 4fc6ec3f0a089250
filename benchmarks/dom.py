"""A DOM snapshot of a 5,000-element page, against Playwright's aria snapshot of the same tab.

Playwright lists the whole page. A Polysight snapshot lists what shows, and the look that a locator
takes after a miss lists everything, so both are timed.
"""

import tempfile
import time
from pathlib import Path

from harness import limit, race, report
from playwright.sync_api import sync_playwright

from polysight import Desktop
from polysight.engine.observe.look import Look, observe
from polysight.runtime import loop
from polysight.sources.dom.nodes import STYLE_NAMES
from polysight.sources.spec import Source

ROW = "<tr><td>Order {0}<td><a href='#{0}'>Open {0}</a><button>Delete {0}</button>"


def debugging_url(profile: Path) -> str:
    note = profile / "DevToolsActivePort"
    while not note.exists():
        time.sleep(0.05)
    return f"http://127.0.0.1:{note.read_text().split()[0]}"


def snapshots() -> None:
    with tempfile.TemporaryDirectory() as folder, Desktop.virtual(timeout=60) as desktop:
        page, profile = Path(folder, "orders.html"), Path(folder, "profile")
        page.write_text("<title>Orders</title><table>" + "".join(map(ROW.format, range(1000))))
        args = ["--remote-debugging-port=0", f"--user-data-dir={profile}"]
        with desktop.launch_browser(page, args) as browser, sync_playwright() as playwright:
            peer = playwright.chromium.connect_over_cdp(debugging_url(profile))
            body = peer.contexts[0].pages[0].locator("body")
            engine = desktop._engine
            (tab,) = engine.readers.pages._links[0].pages.values()

            async def bare() -> None:
                asked = {"computedStyles": STYLE_NAMES, "includePaintOrder": True}
                await tab.send("DOMSnapshot.captureSnapshot", asked)

            def whole_page() -> None:
                stack = engine.stack()
                look = Look(frozenset({Source.DOM}), 60, hidden=True)
                assert len(observe(engine, stack, stack, look).detections) > 5000

            timings = race(
                {
                    "polysight, what shows": lambda: browser.snapshot("d"),
                    "polysight, the whole page": whole_page,
                    "playwright": body.aria_snapshot,
                    "bare": lambda: loop.run(bare(), 60),
                },
                rounds=21,
            )
    for ours in ("polysight, what shows", "polysight, the whole page"):
        pair = {name: timings[name] for name in (ours, "playwright")}
        report("DOM snapshot of a 5,000-element page", pair, ours=ours, at_most=0.7)
    limit("the browser's snapshot", timings["bare"], 0.7 * timings["playwright"].median)


def far_button() -> None:
    lines = "".join(f"<p><b>Line</b> {number}</p>" for number in range(5000))
    button = '<button onclick="document.title = ++clicks; scrollTo(0, 0)">Finish</button>'
    with tempfile.TemporaryDirectory() as folder, Desktop.virtual(timeout=60) as desktop:
        page = Path(folder, "lines.html")
        page.write_text(f"<script>clicks = 0</script>{lines}{button}")
        with desktop.launch_browser(page) as browser:
            contestants = {
                sources: browser.locator("role:Button && name:Finish", sources).click
                for sources in ("auto", "d")
            }
            timings = race(contestants, rounds=7, cpu=True, before=lambda: time.sleep(0.3))
            desktop.window(title="16").wait(timeout=10)  # It has had exactly those clicks.
    title = "A click on the last button of a page of 20,000 nodes, CPU time"
    report(title, timings, ours="auto", at_most=1.2)


if __name__ == "__main__":
    snapshots()
    far_button()
