"""Moving a box's sides onto the lines that are drawn there, which the network places roughly."""

from itertools import pairwise

import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.patches import Image, part

_FAINTEST = 3
_INK = 28
_WORD = 12
_RULE = 12
_LOWEST = 11
"""No field is lower."""


def snapped(gray: Image, box: Rect, reach: int) -> tuple[Rect, list[bool]]:
    """The box with each side on the outermost clear line in reach, and which sides have one."""
    # Corners may be round.
    inset = min(box.width, box.height, 32) // 4
    rows = slice(max(box.y + inset, 0), max(box.bottom - inset, 0))
    columns = slice(max(box.x + inset, 0), max(box.right - inset, 0))
    sides, lines = [box.x, box.y, box.right, box.bottom], [False] * 4
    for side, at in enumerate(sides):
        across = slice(max(at - reach - 1, 0), max(at + reach + 1, 0))
        strip = gray[across, columns] if side % 2 else gray[rows, across].T
        if len(strip) < 2 or not strip.size:
            continue
        steps = np.maximum(strip[1:], strip[:-1]) - np.minimum(strip[1:], strip[:-1])
        # What three quarters of the side reach: text and icons do not run so far.
        steps = np.sort(steps, axis=1, kind="stable")[:, steps.shape[1] // 4].tolist()
        least = max(0.4 * max(steps), _FAINTEST)
        if clear := [line for line, step in enumerate(steps) if step >= least]:
            sides[side] = across.start + 1 + clear[0 if side < 2 else -1]
            lines[side] = True
    moved = Rect.from_edges(*sides)
    return moved if min(moved.width, moved.height) > reach else box, lines


def between_rules(gray: Image, box: Rect) -> list[Rect]:
    """The box, cut at each thin line that crosses it from side to side."""
    area = part(gray, Rect(box.x + 4, box.y, box.width - 8, box.height)).astype(np.int16)
    if len(area) < 2 * _LOWEST or not area.size:
        return [box]
    above, below = area[2:-2] - area[:-4], area[2:-2] - area[4:]
    is_line = (np.minimum(above, below) > _RULE) | (np.maximum(above, below) < -_RULE)
    cuts = [box.y]
    for y in (np.flatnonzero(is_line.mean(axis=1) > 0.85) + max(box.y, 0) + 2).tolist():
        if min(y - cuts[-1], box.bottom - y) >= _LOWEST:
            cuts.append(y)
    return [Rect(box.x, a, box.width, b - a) for a, b in pairwise([*cuts, box.bottom])]


def along_its_line(gray: Image, field: Rect, drawn: list[bool]) -> Rect | None:
    """The field with its open ends where its bottom line ends.

    None if that line runs on under text, as a heading's rule or a group box does.
    """
    if not drawn[3] or (drawn[0] and drawn[2]) or not 0 < field.bottom < len(gray):
        return field
    steps = np.abs(gray[field.bottom].astype(np.int16) - gray[field.bottom - 1])
    middle = min(max(field.center.x, 0), len(steps) - 1)
    breaks = np.flatnonzero(steps < max(steps[middle] / 2, _FAINTEST))
    left = int(breaks[breaks <= middle].max(initial=-1)) + 1
    if drawn[0]:
        # Without a top, that side may be the last letter of its label.
        left = field.x if drawn[1] else max(left, field.x)
    right = field.right if drawn[2] else int(breaks[breaks >= middle].min(initial=len(steps)))
    if right - left < field.width / 2:
        return field
    for start, end in ((left, field.x), (field.right, right)):
        if end - start > _WORD:
            beyond = part(gray, Rect(start, field.y + 3, end - start, field.height - 6))
            inked = (np.abs(np.diff(beyond.astype(np.int16))) > _INK).any(axis=0)
            if inked.sum() > _WORD:
                return None
    return Rect(left, field.y, right - left, field.height)
