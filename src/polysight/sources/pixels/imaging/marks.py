"""Check boxes and radio buttons: a small square or ring, with or without something inside."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.edges import edges_of
from polysight.sources.pixels.imaging.patches import Image, part

MarkShape = Literal["square", "round"]

_STRONG_CONTRAST = 56
_SMALLEST, _LARGEST_UNLABELLED, _LARGEST = 10, 20, 48


class Mark(NamedTuple):
    box: Rect
    shape: MarkShape
    checked: bool


def find_marks(gray: Image, faint_edges: Image, ink: Sequence[Rect]) -> list[Mark]:
    marks: list[Mark] = []
    # Faint edges show pale marks. Strong ones part a mark from the focus line that touches it.
    for contour in chain.from_iterable(
        cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        for edges in (faint_edges, edges_of(gray, _STRONG_CONTRAST))
    ):
        x, y, width, height = cv2.boundingRect(contour)
        if not _SMALLEST < height <= _LARGEST or abs(width - height) > 1 + height // 28:
            continue
        box = Rect(x, y, width - 1, height - 1)
        if any(mark.box.encloses(box) for mark in marks):
            continue
        if (shape := _shape_of(contour, box)) and _stands_like_a_mark(gray, box, shape, ink):
            checked = _is_checked(gray, box, shape)
            if checked is not None:
                marks.append(Mark(box, "square" if shape == "square" else "round", checked))
    return [
        mark
        for mark in marks
        if not any(other is not mark and other.box.encloses(mark.box) for other in marks)
    ]


def _shape_of(contour: Image, box: Rect) -> str | None:
    # A faint border has gaps, so the hull is what counts.
    hull = cv2.convexHull(contour)
    area = cv2.contourArea(hull)
    if (
        area < 0.5 * box.area
        or -cv2.contourArea(contour, oriented=True) < (0.84 if box.height > 13 else 0.9) * area
    ):
        return None
    # Unlike D or e, a mark has its weight in the middle.
    moments = cv2.moments(hull)
    dx = moments["m10"] / moments["m00"] - box.x - box.width / 2
    dy = moments["m01"] / moments["m00"] - box.y - box.height / 2
    if max(abs(dx), abs(dy)) > 0.03 * box.height:
        return None
    if area > 0.93 * box.area:
        return "square"
    if area < 0.66 * box.area:
        return "diamond"
    radius = cv2.minEnclosingCircle(contour)[1]
    return "round" if area > 0.8 * np.pi * radius**2 else None


def _stands_like_a_mark(gray: Image, box: Rect, shape: str, ink: Sequence[Rect]) -> bool:
    """Apart from other ink, unlike a letter, and of a size with the text beside it."""
    top, bottom = box.center.y - 1, box.center.y + box.height // 4
    level = [other for other in ink if other.y <= bottom and top < other.y + other.height]
    if any(o.height < 4 * box.height and o.encloses(box.grown(3)) for o in level):
        return False  # The hole in a large letter.
    own = box.grown(1)
    beside = [
        (max(other.x - box.right, box.x - other.right), other)
        for other in level
        if not own.holds(other.center) and min(other.width, other.height) > 1
    ]
    if any(gap < max(3, box.height // 10) and o.height <= 2 * box.height for gap, o in beside):
        return False
    large_letters = [o for gap, o in beside if gap < box.height and o.height > 2 * box.height]
    if any(o.width > box.width and abs(o.bottom - box.bottom) <= 2 for o in large_letters):
        return False  # A full stop.
    if _is_letter(gray, box, [o for gap, o in beside if gap < 2.5 * box.height]):
        return False
    label = [o.height for gap, o in beside if gap < 4 * box.height and o.height < 3 * box.height]
    if not label:
        return 12 <= box.height <= _LARGEST_UNLABELLED and (
            box.width == box.height or shape == "square"
        )
    if box.height <= _LARGEST_UNLABELLED:
        return box.width >= box.height or box.height > min(label) + 1
    near = [o.height for gap, o in beside if gap < 1.2 * box.height and o.height < 3 * box.height]
    return bool(near) and 2.3 * max(near) >= box.height > 0.8 * max(near)


def _is_letter(gray: Image, box: Rect, text: list[Rect]) -> bool:
    """An O is no taller than the letters beside it, is level with them, and is in their ink."""
    slack = 1 + box.height // 20
    level = [o for o in text if abs(o.y - box.y) <= slack or abs(o.bottom - box.bottom) <= slack]
    if not level or min(o.y for o in level) > box.y + slack:
        return False
    if not any(abs(o.bottom - box.bottom) <= slack or o.bottom > box.bottom + 2 for o in level):
        return False
    across = part(gray, box.grown(1))[box.height // 2]
    side = 2 + box.width // 6
    own = min(int(np.ptp(across[:side])), int(np.ptp(across[-side:])))
    theirs = max(int(np.ptp(part(gray, other.grown(1)))) for other in level)
    paper = int(gray[box.y, max(box.x - 1, 0)])
    bare = np.abs(part(gray, box.grown(-2)).astype(np.int16) - paper) < 12
    return 0.68 * theirs < own < 1.16 * theirs and bool(bare.mean() > 0.25)


def _is_checked(gray: Image, box: Rect, shape: str) -> bool | None:
    """None where what is inside is no tick, dash or dot."""
    area = part(gray, box)
    height, width = area.shape
    rows, columns = np.ogrid[:height, :width]
    dy, dx = np.abs(rows - (height - 1) / 2), np.abs(columns - (width - 1) / 2)
    distance = {"round": np.hypot(dx, dy), "square": np.maximum(dx, dy), "diamond": dx + dy}[shape]
    radius = min(width, height) / 2
    inner = distance <= radius - max(2.6, 0.3 * radius)
    darkest, lightest = int(area[inner].min()), int(area[inner].max())
    light = area > (darkest + lightest) // 2
    if lightest - darkest < 32:
        # A disabled box has a pale tick.
        if (
            lightest - darkest > 14
            and shape == "square"
            and _is_pale_tick(area, light & inner, inner)
        ):
            return True
        surround = int(gray[max(box.y - 1, 0), max(box.x - 1, 0)])
        return _is_filled(area, distance, radius, surround)
    if shape == "square":
        rim = inner & (distance > distance[inner].max() - 1)
        drawn = (inner & (light != (light[rim].mean() > 0.5))).view(np.uint8)
        if cv2.connectedComponents(drawn)[0] > 4:
            drawn = inner.view(np.uint8) ^ drawn  # A bold cross takes up most of the rim.
        return True if _is_tick(area, drawn) else None
    for tone in (light & inner, ~light & inner):
        if cv2.connectedComponents(tone.view(np.uint8))[0] != 2:
            continue
        x, y, wide, high = cv2.boundingRect(tone.view(np.uint8))
        centred = max(abs(2 * x + wide - width), abs(2 * y + high - height)) <= 2
        solid = tone.sum() > 0.62 * wide * high and tone[height // 2, width // 2]
        if centred and solid and wide >= high - 1:
            return True
    return None


def _is_tick(area: Image, drawn: Image) -> bool:
    """A tick, a cross, a dash or a block: in the middle, in one colour, wider than a digit."""
    height, width = area.shape
    _, _, wide, high = cv2.boundingRect(drawn)
    if wide <= max(0.78 * high, 0.4 * width if width > 24 else 0):
        return False
    rows, columns = np.nonzero(drawn)
    if (
        max(abs(rows.mean() + 0.5 - height / 2), abs(columns.mean() + 0.5 - width / 2))
        > 0.14 * width
    ):
        return False
    core = area[cv2.erode(drawn, np.ones((3, 3), np.uint8)) > 0]
    return cv2.connectedComponents(drawn)[0] <= 3 and (core.size < 12 or core.std() < 9)


def _is_pale_tick(area: Image, light: Image, inner: Image) -> bool:
    """Unlike a shaded face, a tick is the lesser part of the inside."""
    drawn = light if 2 * light.sum() < inner.sum() else inner ^ light
    return bool(drawn.sum() > 0.1 * inner.sum()) and _is_tick(area, drawn.view(np.uint8))


def _is_filled(area: Image, distance: Image, radius: float, surround: int) -> bool | None:
    """Whether an even middle is a fill. None for a plain patch of colour."""
    rings = [
        area[(distance > start - 1) & (distance <= start)]
        for start in np.arange(radius, radius / 2 - 1, -1)
    ]
    middle = int(area[len(area) // 2, area.shape[1] // 2])
    upright = area[:, area.shape[1] // 2].astype(np.int16)
    # Motif draws no tick: a chosen mark is pressed in, and darker than the panel.
    if upright[:3].min() < middle - 20 < surround - 30 and upright[-3:].max() > surround + 20:
        return True
    bordered = any(np.ptp(ring) > 60 or abs(np.median(ring) - middle) > 8 for ring in rings)
    if not bordered:
        return False if middle > 235 or abs(middle - surround) < 30 else None
    return abs(middle - surround) > 70 and middle < 200
