"""Labels from a program's tree. It places no icon and no mark, so those are found by their ink."""

from collections.abc import Iterator

import cv2
import numpy as np

from detector.corpus import Label
from polysight import Control, Rect
from polysight.sources.pixels.imaging.patches import part

_KINDS = {"Button": "button", "SplitButton": "button", "Edit": "field", "ComboBox": "dropdown"}
_KINDS |= {"Spinner": "spinner", "TabItem": "tab", "MenuItem": "menuitem", "Hyperlink": "link"}
_KINDS |= {"Slider": "slider", "CheckBox": "checkbox", "RadioButton": "radio"}
_UNKNOWN = {"Table", "DataGrid", "List", "Tree", "ScrollBar", "Image", "Document", "HeaderItem"}
"""A tree tells too little of how these are drawn."""
_FEWEST = 3


def _blobs(gray: np.ndarray, box: Rect) -> list[Rect]:
    area = part(gray, box)
    if not area.size:
        return []
    ink = (np.abs(area - np.median(area)) > 14).view(np.uint8)
    boxes = cv2.connectedComponentsWithStats(ink)[2][1:, :4].tolist()
    return sorted(Rect(*one).moved(max(box.x, 0), max(box.y, 0)) for one in boxes)


def _has_a_margin(box: Rect, gray: np.ndarray) -> bool:
    return not _blobs(gray, Rect(box.x + 2, box.y + 5, 4, box.height - 10))


def _labels(control: Control, box: Rect, gray: np.ndarray) -> Iterator[tuple[str, Rect]]:
    kind = _KINDS.get(control.role)
    states = "".join(f" {s}" for s in ("checked", "mixed", "disabled") if s in control.states)
    if kind in ("checkbox", "radio"):
        mark = next(iter(_blobs(gray, box)), None)
        is_square = mark and 9 < mark.height < 24 and abs(mark.width - mark.height) < 3
        # A button that stays down is a check box to the tree.
        if is_square and box.width > 2 * box.height and mark.x - box.x < 10:
            yield kind + states, mark
        else:
            yield "unknown", box
    elif not kind or box.height > 120:
        yield "unknown", box
    else:
        if kind == "tab" and not _has_a_margin(box, gray):  # GTK gives only its label's box.
            box = Rect(box.x - 8, box.y - 3, box.width + 16, box.height + 6)
        states = " selected" * (kind == "tab" and "selected" in control.states)
        yield kind + states + " disabled" * ("disabled" in control.states), box
        ink = _blobs(gray, box.grown(-3))
        if kind == "button" and ink and box.width < 1.3 * box.height < 52:
            side = max(*(whole := Rect.around(ink))[2:], 12)
            yield "icon", Rect(whole.center.x - side // 2, whole.center.y - side // 2, side, side)
        else:
            yield "unknown icon", box


def labels_of(controls: list[Control], window: Rect, gray: np.ndarray) -> list[Label]:
    """Empty where the tree has too little to learn from."""
    found = []
    for control in controls:
        box = control.visible and control.bounds and control.bounds.intersection(window)
        is_part = any(
            above.role in {*_KINDS, *_UNKNOWN} - {"TabItem"} for above in control.ancestors()
        )
        if box and min(box[2:]) > 5 and not is_part and control.role in {*_KINDS, *_UNKNOWN}:
            found += _labels(control, box.moved(-window.x, -window.y), gray)
    if sum(not kind.startswith("unknown") for kind, _ in found) < _FEWEST:
        return []
    return [(kind, box.x, box.y, box.right, box.bottom) for kind, box in found]
