"""Reading the accessibility tree, and pressing a button, against pyatspi and xa11y."""

import random
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import psutil
from harness import SYSTEM_PYTHON, Peer, figure, floor, limit, race, report

from polysight import Desktop
from polysight.platforms.linux.atspi.wire import BusConnection
from polysight.runtime import loop

HERE = Path(__file__).parent
SNAPSHOT_TARGETS = {"gtk3-widget-factory": 10, "kcalc": 6, "gnome-calculator": 3}


def bare_calls(work, allowed):
    """Send the questions of `work` again, with none of Polysight's own work between them."""
    with mock.patch.object(
        BusConnection, "ask", autospec=True, side_effect=BusConnection.ask
    ) as ask:
        work()

    async def again():
        for call in ask.call_args_list:
            await BusConnection.ask(*call.args)

    timings = race(
        {"calls": lambda: loop.run(again(), 30)}, rounds=15, before=lambda: time.sleep(0.3)
    )
    limit("its calls alone", timings["calls"], allowed)


def snapshots(desktop, pyatspi, xa11y, program):
    with desktop.launch([program]) as app:
        app.locator("role:Button", "u").first().wait()
        time.sleep(1)  # Apps go on working for a while after their first paint.
        timings = race(
            {
                "polysight": lambda: app.snapshot("u", fresh=True),
                "pyatspi": lambda: pyatspi(f"walk {app.pid}"),
                "xa11y": lambda: xa11y(f"walk {app.pid}"),
            }
        )
        title = f"Fresh tree snapshot of {program}"
        report(title, timings, ours="polysight", faster_by=SNAPSHOT_TARGETS[program])
        floor([psutil.Process(app.pid)], lambda: app.snapshot("u", fresh=True))
        allowed = timings["pyatspi"].median / SNAPSHOT_TARGETS[program]
        bare_calls(lambda: app.snapshot("u", fresh=True), allowed)
        listed = len(app.snapshot("u").detections)
        figure("nodes: polysight, pyatspi, xa11y", f"{listed}, {pyatspi.said}, {xa11y.said}")
        pruned = race({"pyatspi": lambda: pyatspi(f"walk-showing {app.pid}")})["pyatspi"]
        figure("pyatspi, skipping what is hidden", f"{pruned}; {pyatspi.said} nodes")


def presses(desktop, pyatspi, xa11y, toolkit, log):
    log.touch()
    command = [SYSTEM_PYTHON, str(HERE / "_tree_buttons.py"), toolkit, str(log)]
    with desktop.launch(command) as app:
        app.locator('name="Key 199"', "u").wait()
        asked = []
        # A search that stops at its first match pays by position, so all three get the same keys.
        keys = [f"Key {number}" for number in random.Random(6).sample(range(200), 26)]

        def await_presses():
            end = time.monotonic() + 10
            while log.read_text().splitlines() != asked:
                assert time.monotonic() < end, "the app did not record exactly the presses made"
                time.sleep(0.01)
            time.sleep(0.05)

        def button():
            return app.locator(f'role:Button && name="{asked[-1]}"')

        def next_key():
            await_presses()
            asked.append(keys[len(asked) // 4])

        timings = race(
            {
                "polysight": lambda: button().invoke(),
                "polysight, click": lambda: button().click(),
                "pyatspi, unchecked": lambda: pyatspi(f"press {app.pid} {asked[-1]}"),
                "xa11y": lambda: xa11y(f"press {app.pid} {asked[-1]}"),
            },
            rounds=len(keys) - 1,
            before=next_key,
        )
        await_presses()
        click = timings.pop("polysight, click")
        title = f"Find, check and invoke among 200 buttons, {toolkit}"
        report(title, timings, ours="polysight", faster_by=8)

        def press():
            asked.append(keys[0])
            button().invoke()

        floor([psutil.Process(app.pid)], press)
        bare_calls(press, timings["pyatspi, unchecked"].median / 8)
        await_presses()
        title = f"Find, check and click with the pointer, as by default, {toolkit}"
        report(
            title, {"polysight": click, "xa11y": timings["xa11y"]}, ours="polysight", faster_by=1
        )
        figure(
            "times as fast as pyatspi's press",
            f"{timings['pyatspi, unchecked'].median / click.median:.1f}",
        )

        def next_note():
            asked.append(f"Order {len(asked)}")

        field = app.locator('role:Edit && name="Note"')
        contestants = {
            "polysight": lambda: field.fill(asked[-1]),
            "xa11y, unchecked": lambda: xa11y(f"fill {app.pid} {asked[-1]}"),
        }
        timings = race(contestants, rounds=15, before=next_note)
        assert field.value() == asked[-1]
        title = f"Find, check, fill by keys and read back, as by default, {toolkit}"
        report(title, timings, ours="polysight", faster_by=1)


def main():
    script = HERE / "_tree_peers.py"
    with (
        tempfile.TemporaryDirectory() as scratch,
        Desktop.virtual(timeout=30) as desktop,
        Peer([SYSTEM_PYTHON, script, "pyatspi"], desktop.env) as pyatspi,
        Peer([sys.executable, script, "xa11y"], desktop.env) as xa11y,
    ):
        for program in SNAPSHOT_TARGETS:
            snapshots(desktop, pyatspi, xa11y, program)
        for toolkit in ("gtk3", "qt5"):
            presses(desktop, pyatspi, xa11y, toolkit, Path(scratch, toolkit))


if __name__ == "__main__":
    main()
