"""Take the highlight off selected text. It hugs the letters, and would swallow or part them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.edges import INK_CONTRAST, kernel
from polysight.sources.pixels.imaging.patches import Image, part

_EVEN, _WHITE = 6, 248
_LOWEST, _HIGHEST = 13, 64
_MOST_CORNERS = 2000


class Highlight(NamedTuple):
    box: Rect
    fill: int
    ink: int
    paper: int


def find_highlights(gray: Image) -> list[Highlight]:
    if gray.shape[0] <= _LOWEST or gray.shape[1] < 6:
        return []
    # A top left corner is an even block, unlike what lies above it and to its left.
    spread = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, kernel(4, 2), anchor=(0, 0))[1:, 1:]
    own = gray[1:, 1:]
    apart = cv2.min(cv2.absdiff(own, gray[:-1, 1:]), cv2.absdiff(own, gray[1:, :-1]))
    corners = cv2.findNonZero(cv2.bitwise_and(_over(apart, INK_CONTRAST), ~_over(spread, _EVEN)))
    if corners is None:
        return []
    xs, ys = corners.reshape(-1, 2).T.astype(np.intp) + 1
    paper, beside, higher = (
        gray[np.maximum(ys - rise, 0), xs - back].astype(np.int16)
        for rise, back in ((1, 0), (0, 1), (3, 0))
    )
    # A thin line above is a border, unless it is the white of a field that is barely higher.
    on_paper = (abs(beside - paper) <= _EVEN) & ((abs(higher - paper) <= _EVEN) | (paper > _WHITE))
    points = zip(xs[on_paper].tolist(), ys[on_paper].tolist(), strict=True)
    return [found for x, y in islice(points, _MOST_CORNERS) if (found := _highlight_at(gray, x, y))]


def _over(levels: Image, level: int) -> Image:
    return cv2.threshold(levels, level, 255, cv2.THRESH_BINARY)[1]


def without(gray: Image, highlights: Iterable[Highlight]) -> Image:
    """With their text in plain ink on the paper around them."""
    plain = gray
    for box, fill, ink, paper in highlights:
        plain = gray.copy() if plain is gray else plain
        share = np.clip((part(gray, box).astype(np.float32) - fill) / (ink - fill), 0, 1)
        part(plain, box)[:] = paper + share * ((0 if paper > 127 else 255) - paper)
    return plain


def _highlight_at(gray: Image, x: int, y: int) -> Highlight | None:
    fill, paper = int(gray[y, x]), int(gray[y - 1, x])
    if (fill > paper) == (paper > 127):
        return None
    top, above = (gray[row, x:].astype(np.int16) for row in (y, y - 1))
    width = _length((abs(top - fill) <= _EVEN) & (abs(above - paper) <= _EVEN))
    area = gray[y : y + _HIGHEST + 1, x : x + width].astype(np.int16)
    is_whole = width >= 4 and (width == len(top) or abs(top[width] - paper) <= _EVEN)
    height = _length(abs(area - paper).max(axis=1) > _EVEN) if is_whole else 0
    if not _LOWEST <= height < min(len(area), _HIGHEST):
        return None
    steps = area[:height] - fill
    filled, inked = abs(steps) <= _EVEN, np.flatnonzero((abs(steps) > 2 * INK_CONTRAST).any(axis=0))
    is_block = filled[-1, 0] and filled[-1, -1] and filled[-1].mean() > 0.7 and filled.mean() > 0.45
    sides = gray[y : y + height, [x - 1, min(x + width, gray.shape[1] - 1)]].astype(np.int16)
    if not (inked.size and is_block) or (abs(sides - paper) <= _EVEN).mean() < 0.5:
        return None
    nearer, further = sorted((int(inked[0]), width - 1 - int(inked[-1])))
    box = Rect(x, y, width, height)
    if nearer > max(2, height // 8) or further > height // 2 or _may_be_an_icon(gray, box, paper):
        return None
    # A pictogram has solid parts, where letters have only strokes.
    strong = (abs(steps) > abs(steps).max() // 2).view(np.uint8)
    if cv2.erode(strong, kernel(side := max(4, height // 4), side), borderValue=(0,)).any():
        return None
    return Highlight(box, fill, fill + int(steps.flat[abs(steps).argmax()]), paper)


def _length(flags: Image) -> int:
    """Of the run of true values at the start."""
    return len(flags) if flags.all() else int(flags.argmin())


def _may_be_an_icon(gray: Image, box: Rect, paper: int) -> bool:
    """A square, such as a filled check box, with no letter against it."""
    x, y, width, height = box
    beside = (part(gray, Rect(left, y, 2, height)).astype(np.int16) for left in (x - 2, x + width))
    return abs(width - height) <= 1 and not any(
        (abs(side - paper) > INK_CONTRAST).any() for side in beside
    )
