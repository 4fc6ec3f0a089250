"""The same click and fill from Python, with a trace on, and through MCP's session layer."""

import itertools
import tempfile
import time
from pathlib import Path

from harness import SYSTEM_PYTHON, Seconds, race, report

from polysight import Desktop
from polysight.session.host import Host, Settings
from polysight.session.toolbox import Toolbox

BUTTON, FIELD = 'role:Button && name="Key 77"', 'role:Edit && name="Note"'


def through(toolbox, tool, **arguments):
    """The call's time, less the wait for changes and their report."""
    watcher = toolbox.client.watcher
    waited = []

    def timed_report(settled, report=watcher.report):
        began = time.perf_counter()
        lines = report(settled)
        waited.append(time.perf_counter() - began)
        return lines

    watcher.report = timed_report
    began = time.perf_counter()
    reply = toolbox.call(tool, arguments)
    taken = time.perf_counter() - began
    del watcher.report
    assert not reply.failed, reply.text
    return Seconds(taken - sum(waited))


def main():
    with tempfile.TemporaryDirectory() as folder, Desktop.virtual(timeout=30) as desktop:
        log = Path(folder, "log")
        script = Path(__file__).with_name("_tree_buttons.py")
        app = desktop.launch([SYSTEM_PYTHON, script, "gtk3", log])
        app.locator(BUTTON).wait()
        texts = (f"Order {number}" for number in itertools.count(100))
        with (
            Desktop(env=desktop.env, trace=Path(folder, "run.zip")) as tracing,
            Desktop(env=desktop.env) as served,
        ):
            traced, toolbox = tracing.window(pid=app.pid), Toolbox(Host(Settings(), served))
            actions = {
                "click": {
                    "plain": lambda: app.locator(BUTTON).click(),
                    "with a trace": lambda: traced.locator(BUTTON).click(),
                    "MCP": lambda: through(toolbox, "click_element", selector=BUTTON, pid=app.pid),
                },
                "fill": {
                    "plain": lambda: app.locator(FIELD).fill(next(texts)),
                    "with a trace": lambda: traced.locator(FIELD).fill(next(texts)),
                    "MCP": lambda: through(
                        toolbox, "fill", selector=FIELD, pid=app.pid, text=next(texts)
                    ),
                },
            }
            for action, contestants in actions.items():
                # Each is far enough from the last not to be a double click.
                timings = race(contestants, rounds=23, before=lambda: time.sleep(0.45))
                for way in ("with a trace", "MCP"):
                    pair = {name: timings[name] for name in (way, "plain")}
                    report(f"A default {action} in GTK 3", pair, ours=way, at_most=1.3)
        assert log.read_text().count("Key 77") == 72


if __name__ == "__main__":
    main()
