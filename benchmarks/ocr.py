"""OCR against rapidocr's defaults, and what reading pixels adds to a snapshot and to a click."""

import itertools
import json
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
from harness import (
    APPS,
    SYSTEM_PYTHON,
    Peer,
    Seconds,
    Timing,
    figure,
    limit,
    race,
    report,
    with_first_release,
)
from PIL import Image, ImageDraw, ImageFont

from polysight import Desktop
from polysight.model.deadline import Deadline
from polysight.model.frames import Frame
from polysight.model.geometry import Rect
from polysight.model.reading import Scene, View
from polysight.model.roles import BUTTON_LIKE
from polysight.model.windows import WindowInfo
from polysight.sources.pixels.networks import Network
from polysight.sources.pixels.ocr import OcrReader

HERE = Path(__file__).parent
# Both engines get the same allowance for glyphs that only a dictionary could tell apart.
ALIKE = str.maketrans("×−一二十|I", "x--=+ll", " &_")


def windows(folder):
    yield "KCalc", ["kcalc"]
    yield "gnome-calculator", ["gnome-calculator"]
    yield "gtk3-widget-factory", ["gtk3-widget-factory"]
    yield "a GTK 3 form", [SYSTEM_PYTHON, APPS / "controls_gtk3.py", folder / "log"]
    yield "a Qt 6 form", [SYSTEM_PYTHON, APPS / "controls_qt6.py", folder / "log"]


def at_rest(app):
    """The app's window, once its tree has stopped changing."""
    window, last = app.window().wait(), None
    while (now := [(d.name, d.bounds) for d in window.snapshot("u").detections]) != last or not now:
        last = now
        time.sleep(0.5)
    return window


def labels_of(window):
    """The names that the tree gives. Those of icons are not drawn, so neither engine finds them."""
    named = window.snapshot("u").detections
    return [
        (found.name, found.bounds)
        for found in named
        if found.kind in BUTTON_LIKE | {"Text"}
        and found.bounds
        and 0 < len(found.name.strip()) < 40
        and not (found.parent and found.parent.kind in BUTTON_LIKE)
    ]


def recalled(labels, texts):
    def plain(text):
        return text.translate(ALIKE).casefold()

    def read_at(box):
        inside = [
            (place.x, text)
            for text, place in texts
            if box.intersection(place.grown(-1) if place.height > 4 else place)
        ]
        return plain("".join(text for _, text in sorted(inside)))

    return {(name, box) for name, box in labels if plain(name) in read_at(box)}


def networks_alone(work, allowed):
    with mock.patch.object(Network, "outputs", autospec=True, side_effect=Network.outputs) as runs:
        work()

    def again():
        for run in runs.call_args_list:
            Network.outputs(*run.args)

    limit("its networks alone", race({"runs": again}, rounds=3, cpu=True)["runs"], allowed)


def first_read(title, window, peer, picture):
    window.screenshot(picture)
    timings = race(
        {"polysight": lambda: window.snapshot("o", fresh=True), "rapidocr": lambda: peer(picture)},
        rounds=5,
        cpu=True,
    )
    report(f"First OCR of {title}, CPU time", timings, ours="polysight", faster_by=8)
    networks_alone(lambda: window.snapshot("o", fresh=True), timings["rapidocr"].median / 8)
    labels = labels_of(window)
    ours = recalled(labels, [(word.name, word.bounds) for word in window.snapshot("o").detections])
    origin = window.bounds
    lines = [
        (text, Rect.from_edges(*edges).moved(*origin[:2])) for text, edges in json.loads(peer.said)
    ]
    theirs = recalled(labels, lines)
    figure(f"labels read, of {len(labels)}", f"polysight {len(ours)}, rapidocr {len(theirs)}")
    if missed := theirs - ours:
        figure("read by rapidocr alone", ", ".join(sorted(name for name, _ in missed)))


def after_typing(title, window, peer, picture):
    field = window.locator("role:Edit && visible:true", "u").first()
    numbers = itertools.count(1001)

    def type_something():
        field.fill("")
        field.type(f"order {next(numbers)}")
        time.sleep(0.2)
        window.screenshot(picture)

    def read():
        began = time.process_time()
        words = window.snapshot("o").detections
        seconds = time.process_time() - began
        typed = field.value().split()[1]
        assert any(word.name == typed for word in words), f"{typed} was not read"
        return Seconds(seconds)

    contestants = {"polysight": read, "rapidocr": lambda: peer(picture)}
    timings = race(contestants, rounds=5, before=type_something)
    report(f"OCR of {title} after typing, CPU time", timings, ours="polysight", faster_by=100)


def full_of_text(peer, picture):
    """A thousand words of prose at 1920 x 1080."""
    words = re.findall("[A-Za-z]+", Path("/usr/share/common-licenses/GPL-3").read_text())[:1000]
    page = Image.new("RGB", (1920, 1080), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 14)
    for line in range(40):
        text = " ".join(words[25 * line : 25 * line + 25])
        ImageDraw.Draw(page).text((10, 10 + 26 * line), text, "black", font)
    page.save(picture)
    area, found = Rect(0, 0, *page.size), []
    window = WindowInfo(1, "Prose", 1, "bench", area, area)
    views = [View(window, Frame(np.asarray(page), area), [area])]

    def read(**hints):
        scene = Scene([window], Deadline(600), views=views, fresh=True, **hints)
        found[:] = OcrReader().read(scene).detections

    command = [sys.executable, HERE / "_sight_reader.py", "--first-release", "--time-ocr"]
    with Peer(command, with_first_release()) as first:
        peers = {"rapidocr": lambda: peer(picture), "first release": lambda: first(picture)}
        timings = race({"polysight": read, **peers}, rounds=3, cpu=True)
    for name, aim in (("rapidocr", None), ("first release", 3)):
        pair = {each: timings[each] for each in ("polysight", name)}
        report("OCR of a screen full of text, CPU time", pair, ours="polysight", faster_by=aim)
    networks_alone(read, timings["first release"].median / 3)
    right = Counter(words) & Counter(word.name for word in found)
    figure("words read, of 1,000", str(right.total()))
    ImageDraw.Draw(page).text((10, 1055), "Continue", "black", font)
    views = [View(window, Frame(np.asarray(page), area), [area])]
    contestants = {
        "all of it": read,
        "a label under it, to click": lambda: read(only_name="Continue"),
        "a word in its middle, to wait for": lambda: read(
            only_name="provision", first_will_do=True
        ),
    }
    timings = race(contestants, rounds=3, warm_up=0, cpu=True)
    for way in list(contestants)[1:]:
        pair = {name: timings[name] for name in (way, "all of it")}
        report("Finding one word on that screen, CPU time", pair, ours=way)


def unchanged(window):
    contestants = {
        "tree and OCR": lambda: window.snapshot("uo"),
        "tree": lambda: window.snapshot("u"),
    }
    report(
        "Snapshot of an unchanged KCalc",
        race(contestants, rounds=41),
        ours="tree and OCR",
        at_most=1.5,
    )


def clicks(desktop, window):
    """Each OCR click comes from a new client, which has read nothing yet."""
    selector = 'role:Button && name="7"'
    by_tree = window.locator('role:Button && name="Seven" || role:Button && name="7"', "u")
    samples = {"through the tree": [], "through a first OCR read": []}
    for _ in range(5):
        with Desktop(env=desktop.env) as client:
            by_pixels = client.window(pid=window.pid).wait().locator(selector, "op")
            for taken, locator in zip(samples.values(), (by_tree, by_pixels), strict=True):
                time.sleep(0.5)  # The key's animation would slow the other contestant.
                began = time.perf_counter()
                locator.click()
                taken.append(time.perf_counter() - began)
    desktop.mouse.move(0, 0)  # Or a tooltip would cover part of the next window.
    time.sleep(0.5)
    shown = [found.name for found in window.snapshot("u").detections]
    assert any(text.count("7") == 10 for text in shown), f"ten sevens were not entered: {shown}"
    timings = {name: Timing(taken) for name, taken in samples.items()}
    report("One click on a KCalc key, models loaded", timings, ours="through the tree")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Desktop.virtual(timeout=60) as desktop,
        Peer([sys.executable, HERE / "_rapidocr_peer.py"]) as peer,
    ):
        picture = Path(folder, "window.png")
        for title, argv in windows(Path(folder)):
            with desktop.launch([str(part) for part in argv]) as app:
                window = at_rest(app)
                first_read(title, window, peer, picture)
                if title == "KCalc":
                    unchanged(window)
                    clicks(desktop, window)
                elif "GTK 3" in title or "gtk3" in title:
                    after_typing(title, window, peer, picture)
        full_of_text(peer, picture)


if __name__ == "__main__":
    main()
