"""Split a screen into blobs of ink (glyphs, words, icons) and the lines drawn around them.

Screens are crisp, so edges find text of any colour in a fraction of a neural detector's time,
with exact bounds and without missing lone characters.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.edges import kernel, level_and_upright
from polysight.sources.pixels.imaging.patches import Image, part

_TALLEST_GLYPH = 150
_RULE = 57
"""No glyph has a straight horizontal edge this long."""
_SIDE = 15
_MOST_DOTS = 600


@dataclass(frozen=True, slots=True, eq=False)
class Blobs:
    boxes: list[Rect]
    walls: Image
    """Not zero on borders and rules, which no phrase crosses."""
    hollows: list[Rect]
    """Borders around a label that are too broken or too tight to close in an even area."""
    tangles: list[Rect]
    """Large and dense, as in a photograph."""


def find_blobs(gray: Image, edges: Image, walls: Image) -> Blobs:
    """Adds the lines that it finds to `walls`."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(edges, connectivity=4)
    labels = labels.astype(np.min_scalar_type(len(stats)))
    level, upright = level_and_upright(gray, edges)
    # The strokes of a large glyph have straight edges too, but not two side by side.
    ruled, thinly_ruled = (
        set(labels[:, ::4][rules[:, ::4] > 0].tolist())
        for rules in (cv2.erode(level, kernel(_RULE, rows), borderValue=(0,)) for rows in (1, 2))
    )
    blobs = Blobs([], walls, [], [])
    for label in _worth_a_look(stats, edges.shape):
        x, y, width, height, _ = stats[label].tolist()
        box = Rect(x, y, width, height)
        long = label in thinly_ruled or (label in ruled and width > 1.2 * height)
        if (
            long
            or height > _TALLEST_GLYPH
            or (height > 60 and width > 2 * height)
            or (height > 40 and width < 5)
        ):
            own = (part(labels, box) == label).view(np.uint8)
            _take_apart(own, part(level, box), part(upright, box), box, blobs)
        elif height > 16 and width > 1.45 * height and _is_hollow(part(labels, box), label):
            part(walls, box)[part(labels, box) == label] = 1
            blobs.hollows.append(_ink_box(box))
        else:
            blobs.boxes.append(_ink_box(box))
    return blobs


def _worth_a_look(stats: Image, shape: tuple[int, ...]) -> list[int]:
    """Every label; but on a dotted background, only those dots that may be punctuation."""
    small = stats[:, 2:4].max(axis=1) <= 5
    keep = np.ones(len(stats), bool)
    if small.sum() > max(_MOST_DOTS, len(stats) // 2):
        near_letters = np.zeros(shape, bool)
        for x, y, width, height, _ in stats[~small & (stats[:, 3] < 60)].tolist():
            part(near_letters, Rect(x, y, width, height).grown(3))[:] = True
        keep = ~small | near_letters[stats[:, 1], stats[:, 0]]
    labels: list[int] = (np.flatnonzero(keep[1:]) + 1).tolist()
    return labels


def _ink_box(box: Rect) -> Rect:
    return Rect(box.x, box.y, max(box.width - 1, 1), max(box.height - 1, 1))


def _is_hollow(labels: Image, label: int) -> bool:
    height, width = labels.shape
    dx, dy = max(min(width, height) // 4, 5), max(height // 4, 5)
    middle = labels[dy:-dy, dx:-dx]
    if (middle == label).any() or not middle.any():
        return False
    hull = cv2.convexHull(cv2.findNonZero((labels == label).view(np.uint8)))
    return bool(cv2.contourArea(hull) > 0.74 * (width - 1) * (height - 1))


def _take_apart(own: Image, level: Image, upright: Image, box: Rect, blobs: Blobs) -> None:
    """Take the straight lines out of a structure, and keep the text that touched them."""
    across = _runs(level & own, _SIDE + 6, 1)
    underline = box.height < 48 and not across[: box.height // 2].any()
    if underline:
        across &= level  # Spares the tails that run through it.
    down = np.zeros_like(own) if underline else _runs(upright & own, 1, _SIDE)
    rest, walls = cv2.subtract(own, cv2.bitwise_or(across, down)), own
    contours = cv2.findContours(rest, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    outer = (one for one in contours if cv2.contourArea(one, oriented=True) <= 0)
    pieces = [piece for one in outer if (piece := Rect(*cv2.boundingRect(one))).height >= 7]
    # A bar is an I or an l among the letters of a link, and elsewhere a side.
    narrowest = (2 if sum(piece.width > 3 for piece in pieces) > 1 else 3) if underline else 4
    for piece in pieces:
        if piece.width < narrowest:
            continue
        density = cv2.countNonZero(part(rest, piece)) / piece.area
        if min(piece.width, piece.height) > 48:
            if density > 0.2:
                blobs.tangles.append(piece.moved(box.x, box.y))
        elif underline or (density > 0.4 and not _is_corner(piece, across, down)):
            blobs.boxes.append(_ink_box(piece).moved(box.x, box.y))
            part(walls, piece)[:] = 0
    part(blobs.walls, box)[:] |= walls


def _runs(mask: Image, width: int, height: int) -> Image:
    """The straight runs in `mask` of at least that size, and the pixel at each of their ends."""
    cores = cv2.erode(mask, kernel(width, height), borderValue=(0,))
    return cv2.dilate(cores, kernel(width + 2 * (width > 1), height + 2 * (height > 1)))


def _is_corner(piece: Rect, across: Image, down: Image) -> bool:
    """Whether this is the bend between two lines, or the end of a box too low to have a side."""
    if piece.width > 1.5 * piece.height:
        return False
    near = piece.grown(1)
    lines = part(across, near).max(axis=1)
    half = len(lines) // 2
    if lines[:half].any() and lines[half:].any():
        return True
    return bool(lines.any() and part(down, near).any() and piece.height < 14)
