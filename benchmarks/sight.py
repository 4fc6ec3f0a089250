"""What OCR and the detector make of held-out apps and themes, beside the first release's rules."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import icons
from _sight_reader import ParserReader, scene_of
from _sight_screens import FOLDER, ROLES, capture
from harness import figure, race, report, with_first_release
from PIL import Image, ImageDraw

from polysight import Rect
from polysight.fusion.spatial import overlap
from polysight.model.detections import WEAK
from polysight.model.quoting import quote

FAMILIES = list(dict.fromkeys(ROLES.values()))


def selectable(truth):
    """The controls that their role and name tell apart."""
    counts = Counter((one["role"], one["name"]) for one in truth)
    return [
        t for t in truth if t["scored"] and t["name"].strip() and counts[t["role"], t["name"]] == 1
    ]


def read_all(truths, first_release):
    asked = {
        str(path): [f"role:{t['role']} && name={quote(t['name'], 999)}" for t in selectable(truth)]
        for path, truth in truths.items()
    }
    command, env = [sys.executable, Path(__file__).with_name("_sight_reader.py")], dict(os.environ)
    if first_release:
        command, env = [*command, "--first-release"], with_first_release()
    answers = subprocess.check_output(command, input=json.dumps(asked), text=True, env=env)
    return list(map(json.loads, answers.splitlines()))


def hits(found, real):
    """Whether a click on what was found lands on the real control."""
    x, y, width, height = real["box"]
    # Some style sheets draw the mark as a part of the label, in front of the label's own box.
    lead = 2 * height if ROLES[real["role"]] == "marks" and width > 1.25 * height else 0
    return Rect(x - lead, y, width + lead, height).grown(2).holds(Rect(*found["box"]).center)


def holds_only(found, real, truth):
    """A tree may give only the label of a tab, which the right box then surrounds."""
    box = Rect(*found["box"])
    return [t for t in truth if t["scored"] and box.holds(Rect(*t["box"]).center)] == [real]


def is_same(found, real):
    """A mark is only a part of its control, and so are the words of a tab, a link or a menu."""
    family = ROLES[real["role"]]
    least = {"marks": 0, "others": 0.15}.get(family, 0.4)
    pressed = {family, ROLES[found["role"]]} <= {"buttons", "others"}
    fits = overlap(Rect(*found["box"]), Rect(*real["box"])) >= least
    return (pressed or ROLES[found["role"]] == family) and hits(found, real) and fits


def score(truth, answer):
    tally, free = Counter(), list(truth)
    found = [one for one in answer["controls"] if one["role"] in ROLES]
    judged = Rect.around(Rect(*one["box"]) for one in truth if one["scored"]).grown(16)
    tally.update(("real", ROLES[one["role"]]) for one in truth if one["scored"])
    for one in sorted(found, key=lambda one: -one["confidence"]):
        real = next(
            (t for t in sorted(free, key=lambda t: not t["scored"]) if is_same(one, t)), None
        )
        if (real and not real["scored"]) or not judged.holds(Rect(*one["box"]).center):
            continue
        band = min(int(one["confidence"] * 10), 9) // 2 * 2
        tally.update([("band", band), ("band right" if real else "band wrong", band)])
        if one["confidence"] >= WEAK:
            tally["reported", ROLES[one["role"]]] += 1
            if real:
                free.remove(real)
                tally.update([("found", ROLES[real["role"]]), ("right", ROLES[one["role"]])])
                if ROLES[real["role"]] == "marks":
                    verdict = "right" if one["checked"] == real["checked"] else "wrong"
                    tally["state", "unclear" if one["checked"] == "unclear" else verdict] += 1
    for real, matches in zip(selectable(truth), answer["matches"], strict=True):
        tally["selectors"] += 1
        if len(matches) == 1 and matches[0]["confidence"] >= WEAK:
            is_right = hits(matches[0], real) or holds_only(matches[0], real, truth)
            tally["resolved" if is_right else "wrong"] += 1
            tally["outside"] += not hits(matches[0], real)
    return tally


def share(part, whole):
    return f"{part / max(whole, 1):.1%} ({part} of {whole})"


def print_tally(title, tally):
    print(f"\n{title}")
    for name, families in [("all controls", FAMILIES), *((one, [one]) for one in FAMILIES)]:
        found, real, right, reported = (
            sum(tally[what, family] for family in families)
            for what in ("found", "real", "right", "reported")
        )
        figure(name, f"found {share(found, real)}, precision {share(right, reported)}")
    for how in ("right", "unclear", "wrong"):
        figure(f"marks whose state is {how}", share(tally["state", how], tally["found", "marks"]))
    figure("selectors that find their control", share(tally["resolved"], tally["selectors"]))
    figure("selectors that find a wrong one", share(tally["wrong"], tally["selectors"]))
    figure("whose middle is outside the tree's box", share(tally["outside"], tally["selectors"]))
    for band in (band for band in range(0, 10, 2) if tally["band", band]):
        name = f"real, at confidence {band / 10:.1f} to {band / 10 + 0.2:.1f}"
        figure(name, share(tally["band right", band], tally["band", band]))


def speed(path):
    frame, tile = Image.new("RGB", (1920, 1080)), Image.open(path)
    for x in range(0, frame.width, tile.width):
        for y in range(0, frame.height, tile.height):
            frame.paste(tile, (x, y))
    reader, whole, typed = ParserReader({}), scene_of(frame, fresh=True), []
    for number in range(12):
        ImageDraw.Draw(frame).text((900 + 6 * number, 500), "x", "black")
        typed.append(scene_of(frame))
    reads = {
        "whole": lambda: reader.read(whole),
        "after a keystroke": lambda: reader.read(typed.pop()),
    }
    report("The detector on a 1080p frame, in CPU time", race(reads, cpu=True))


def main():
    truths = {path: json.loads(path.with_suffix(".json").read_text()) for path in capture()}
    for title, first_release in (("The first release's rules", True), ("The detector", False)):
        tallies = map(score, truths.values(), read_all(truths, first_release))
        print_tally(f"{title}, on {len(truths)} screens", sum(tallies, Counter()))
    speed(FOLDER / "factory-greybird.png")
    icons.main()


if __name__ == "__main__":
    main()
