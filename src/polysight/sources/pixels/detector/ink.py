"""Roughly where words and upright rules are: enough to tell rows and columns apart."""

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.patches import Image, part

_CONTRAST, _FULL_INK = 28, 165
FAINTEST_RULE = 4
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
    ruled = (cv2.absdiff(area[:, 1:], area[:, :-1]) >= FAINTEST_RULE).mean(axis=0) > 0.75
    return [max(box.x, 0) + 1 + int(x) for x in np.flatnonzero(ruled)]


def level_rules_in(gray: Image, box: Rect) -> list[int]:
    return rules_in(gray.T, turned(box))


def turned(box: Rect) -> Rect:
    return Rect(box.y, box.x, box.height, box.width)


def paper_of(gray: Image, box: Rect) -> int:
    return int(np.bincount(part(gray, box).ravel(), minlength=1).argmax())
