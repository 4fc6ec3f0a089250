"""Photographs and textures, where edges cannot tell text from its background."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.patches import Image, ring

_REACH = 20
_SMALLEST_AREA = 6000


def find_textures(gray: Image, dense: Sequence[Rect], phrases: Sequence[Rect]) -> list[Rect]:
    """The areas around `dense` tangles of edges, and around phrases that lie on no even paper."""
    whole = Rect(0, 0, gray.shape[1], gray.shape[0])
    mottled = [box for box in phrases if box.area > 150 and _is_mottled(ring(gray, box))]
    areas = joined(seed.grown(_REACH).intersection(whole) or seed for seed in (*dense, *mottled))
    return sorted(area for area in areas if area.area >= _SMALLEST_AREA)


def joined(boxes: Iterable[Rect]) -> list[Rect]:
    """With one box around any that overlap."""
    areas: list[Rect] = []
    for area in boxes:
        while touching := [other for other in areas if other.intersection(area)]:
            areas = [other for other in areas if other not in touching]
            area = Rect.around((area, *touching))
        areas.append(area)
    return areas


def is_on_even_paper(gray: Image, box: Rect) -> bool:
    return int(np.ptp(ring(gray, box.grown(1)))) <= 8


def _is_mottled(levels: Image) -> bool:
    """A border or a highlight adds one or two tones to the paper. A picture has many."""
    if int(levels.max()) - int(levels.min()) < 48:
        return False
    # JPEG's ripples add many too, but those cancel out over a few pixels.
    levels = cv2.medianBlur(levels[None], 5)[0]
    shares = np.bincount(levels >> 3) / len(levels)
    return bool(shares.max() < 0.4 and np.count_nonzero(shares > 0.03) >= 6)
