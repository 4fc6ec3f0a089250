"""Roughly where words and upright rules are: enough to tell rows and columns apart."""

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.patches import Image, part

_CONTRAST, _FULL_INK = 28, 165
_FAINTEST_RULE, _FEWEST_RULES, _BORDER = 4, 5, 12
_CROSSING = np.ones((1, 5), np.uint8)
_RULE = np.ones((21, 1), np.uint8)
_LETTER_GAP = np.ones((1, 5), np.uint8)


def words_in(gray: Image, glyphs: list[Rect]) -> list[Rect]:
    """Only steps from left to right count, so level lines drop out by themselves."""
    if gray.shape[1] < 2:
        return []
    ink: Image = cv2.absdiff(gray[:, 1:], gray[:, :-1])
    cv2.threshold(ink, _CONTRAST, 1, cv2.THRESH_BINARY, dst=ink)
    ink -= cv2.morphologyEx(ink, cv2.MORPH_OPEN, _RULE)
    for glyph in glyphs:
        part(ink, glyph.grown(2))[:] = 0
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, _LETTER_GAP)
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = map(cv2.boundingRect, outlines)
    return [Rect(x, y, wide, high) for x, y, wide, high in boxes if wide > 3 and 5 < high < 48]


def holds_pale_words(gray: Image, box: Rect) -> bool:
    area = part(gray, box._replace(height=box.height - 4))
    return bool(area.size) and 2 * _CONTRAST < int(np.ptp(area)) < _FULL_INK


def rules_in(gray: Image, box: Rect) -> list[int]:
    """Where upright lines run through most of the box's height."""
    area = part(gray, box)
    if min(area.shape) < 2:
        return []
    ruled = (cv2.absdiff(area[:, 1:], area[:, :-1]) >= _FAINTEST_RULE).mean(axis=0) > 0.75
    return [max(box.x, 0) + 1 + int(x) for x in np.flatnonzero(ruled)]


def level_rules_in(gray: Image, box: Rect) -> list[int]:
    return rules_in(gray.T, _turned(box))


def ruled_extent(gray: Image, rows: Rect, count: int) -> Rect:
    """So many rows, with all that their lines run on into: sideways, and downwards."""
    inner = rows._replace(x=rows.x + _BORDER, width=max(rows.width - 2 * _BORDER, 0))
    _, end = _reach(gray.T, _turned(rows), rules_in(gray, inner))
    bottom, pitch = rows.bottom, rows.height / count
    for line in level_rules_in(gray, Rect.from_edges(rows.x, rows.bottom, rows.right, end)):
        bottom = line if line - bottom < 1.5 * pitch else bottom
    tall = rows._replace(height=bottom - rows.y)
    if len(lines := level_rules_in(gray, tall)) < 0.8 * count:
        return rows
    left, right = _reach(gray, tall, lines)
    return Rect.from_edges(left, rows.y, right, bottom)


def _reach(gray: Image, box: Rect, lines: list[int]) -> tuple[int, int]:
    """Where level lines that cross the box begin and end."""
    if len(lines) < _FEWEST_RULES:
        return box.x, box.right
    ruled = _where_drawn(gray, lines)
    before, after = ruled[: max(box.x, 0)][::-1], ruled[box.right :]
    return box.x - int(np.append(before, 0).argmin()), box.right + int(np.append(after, 0).argmin())


def last_ruled(gray: Image, box: Rect) -> tuple[int, int]:
    """How far to the right its level lines go within it, and how far down its upright ones."""

    def end(gray: Image, box: Rect) -> int:
        if not (lines := level_rules_in(gray, box)):
            return box.right
        drawn = np.flatnonzero(_where_drawn(gray, lines)[: box.right])
        return int(drawn[-1]) + 1 if drawn.size and drawn[-1] > box.center.x else box.right

    return end(gray, box), end(gray.T, _turned(box))


def _where_drawn(gray: Image, lines: list[int]) -> Image:
    """For each x, whether most of these level lines pass it."""
    steps = cv2.absdiff(gray[lines], gray[np.subtract(lines, 1)])
    ruled = ((steps >= _FAINTEST_RULE).mean(axis=0) > 0.75).view(np.uint8)
    # An upright line leaves a gap where it crosses them.
    closed: Image = cv2.morphologyEx(ruled[None], cv2.MORPH_CLOSE, _CROSSING)[0]
    return closed


def _turned(box: Rect) -> Rect:
    return Rect(box.y, box.x, box.height, box.width)


def paper_of(gray: Image, box: Rect) -> int:
    return int(np.bincount(part(gray, box).ravel(), minlength=1).argmax())
