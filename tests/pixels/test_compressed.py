"""Crowded forms as a remote desktop or a saved screenshot shows them: through JPEG."""

import io

import numpy as np
import pytest
from PIL import Image

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging import edges
from polysight.sources.pixels.ocr import OcrReader
from support.painting import Painting, font

BUTTONS = ["OK", "Period", "Insert", "Help", "Remove", "Item", "Total"]
VALUES = ["3551.62", "Print", "BANK1786", "285.92", "Cancel", "7423.73", "Freight"]
LINKS = ["Bank ID", "Price No", "Delete ID", "Batch No", "Year ID", "Close No", "Save ID"]


def write(painting, x, box, text, underlined=""):
    baseline = box.center.y + 4
    painting.text(x, baseline, text, 12, anchor="ls")
    if underlined:
        right = x + font(12).getlength(underlined) - 1
        painting.draw.line((x, baseline + 1, right, baseline + 1), "black")


@pytest.mark.parametrize("quality", [60, 75, 90])
def test_each_text_is_read_whole_and_once(quality):
    painting, expected = Painting(400, 160, "#ece9d8"), {}
    for row, (label, value, link) in enumerate(zip(BUTTONS, VALUES, LINKS, strict=True)):
        button, field, line = (Rect(10 + 126 * n, 10 + 19 * row, 110, 20) for n in range(3))
        for y in range(button.height):
            painting.box(Rect(button.x, button.y + y, button.width, 1), (255 - y * y // 13,) * 3)
        painting.box(button, None, "#003c74", 3)
        write(painting, button.x + 32, button, label, label[0])
        painting.box(field, "white", "#7f9db9")
        x = field.x + 3 if row % 2 else field.right - 4 - int(font(12).getlength(value))
        write(painting, x, field, value)
        painting.draw.line((line.x, line.bottom - 1, line.right, line.bottom - 1), "#8899aa")
        write(painting, line.x + 4, line, link, link)
        expected |= {button: label, field: value, line: link}
    painting.image.save(stream := io.BytesIO(), "JPEG", quality=quality)
    painting.image = Image.open(stream)
    words = sorted(OcrReader().read(painting.scene()).detections, key=lambda word: word.bounds)
    read = {box: " ".join(w.name for w in words if box.holds(w.bounds.center)) for box in expected}
    assert read == expected


def test_edges_are_the_same_wherever_the_bands_part(monkeypatch):
    painting = Painting(300, 420)
    for line in range(24):
        painting.text(10 + line, 5 + 17 * line, "Payments on hold 1,204.50", 13)
    painting.image.save(stream := io.BytesIO(), "JPEG", quality=60)
    gray = np.asarray(Image.open(stream).convert("L"))

    def found():
        faint, strong = edges.clear_edges(gray, 4, 26)
        return [faint, strong, *edges.level_and_upright(gray, strong)]

    whole = found()
    monkeypatch.setattr(edges, "_BAND", 1)
    assert np.array_equal(found(), whole)
