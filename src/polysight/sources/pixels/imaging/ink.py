"""A phrase's ink, freed of its colours."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.edges import INK_CONTRAST
from polysight.sources.pixels.imaging.patches import Image, part, ring

FAINT = 60
"""Weaker ink than this is a glyph's soft edge."""


@dataclass(frozen=True, slots=True, eq=False)
class Ink:
    pixels: Image
    """0 for paper and 255 for the strongest ink, cut to the ink."""
    box: Rect


def lift(gray: Image, box: Rect) -> Ink | None:
    """The ink in `box`; None if there is none."""
    area = part(gray, box)
    levels = ring(gray, box)
    paper = int(np.partition(levels, len(levels) // 2)[len(levels) // 2])
    darker, lighter = cv2.subtract(_flat(area, paper), area), cv2.subtract(area, _flat(area, paper))
    pixels = darker if cv2.sumElems(darker)[0] >= cv2.sumElems(lighter)[0] else lighter
    if pixels.max() <= INK_CONTRAST:
        return None
    return trimmed(pixels, box)


def _flat(like: Image, value: int) -> Image:
    return np.full(like.shape, value, np.uint8)


def trimmed(pixels: Image, box: Rect) -> Ink | None:
    strongest = int(pixels.max())
    if strongest < INK_CONTRAST:
        return None
    pixels = cv2.convertScaleAbs(pixels, alpha=255 / strongest)
    tight = Rect(*cv2.boundingRect((pixels > FAINT // 2).view(np.uint8)))
    return Ink(part(pixels, tight), tight.moved(box.x, box.y))


def spans(flags: ArrayLike) -> list[tuple[int, int]]:
    """The start and the end of each run of true values."""
    steps = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(steps[::2], steps[1::2], strict=True))


def is_one_piece(pixels: Image) -> bool:
    """False where paper runs through from top to bottom, as it does between letters."""
    return len(spans(pixels.max(axis=0) > 2 * FAINT)) < 2
