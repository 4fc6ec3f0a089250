"""Reads screenshots with whichever Polysight is on the path, and writes what it found as JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

from polysight import Rect, fusion
from polysight.model.deadline import Deadline
from polysight.model.frames import Frame
from polysight.model.reading import Scene, View
from polysight.model.windows import WindowInfo
from polysight.selectors import find_best

if "--first-release" in sys.argv:
    from polysight.sources.ocr import OcrReader
    from polysight.sources.parser import ParserReader
else:
    from polysight.sources.pixels.ocr import OcrReader
    from polysight.sources.pixels.parser import ParserReader


def scene_of(picture, **options):
    bounds = Rect(0, 0, *picture.size)
    window = WindowInfo(1, "", 1, "", bounds, bounds)
    view = View(window, Frame(np.array(picture.convert("RGB")), bounds), [bounds])
    return Scene([window], Deadline(600), views=[view], **options)


def controls_in(picture):
    scene = scene_of(picture)
    found = [d for reader in (OcrReader(), ParserReader({})) for d in reader.read(scene).detections]
    return fusion.merge(found, scene.windows)


def described(control):
    return {
        "role": control.role,
        "name": control.name,
        "box": control.bounds,
        "checked": "unclear" if "unclear" in control.states else "checked" in control.states,
        "confidence": getattr(control, "confidence", 1.0),
    }


if __name__ == "__main__" and "--time-ocr" in sys.argv:
    for line in sys.stdin:
        scene, began = scene_of(Image.open(line.strip())), time.process_time()
        OcrReader().read(scene)
        print(time.process_time() - began, flush=True)
elif __name__ == "__main__":
    for path, selectors in json.load(sys.stdin).items():
        controls = controls_in(Image.open(Path(path)))
        matches = [list(map(described, find_best(one, controls).controls)) for one in selectors]
        print(json.dumps({"controls": list(map(described, controls)), "matches": matches}))
