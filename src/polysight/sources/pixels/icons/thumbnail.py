"""What the icon network is shown. Training uses the same function."""

from __future__ import annotations

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.patches import Image, part

SIDE = 32
_INKED_SIDE = 28
_FAINTEST = 16
_LARGEST_DOT = 4
_TO_OPPONENTS = np.array([[0.3, 0.59, 0.11], [1, -1, 0], [-0.5, -0.5, 1]], np.float32)


def thumbnail(rgb: Image, box: Rect) -> Image | None:
    """The ink in `box`, centred and stretched to full contrast; None where there is hardly any.

    Its four planes say how a pixel differs from the paper: at all, in brightness, in red against
    green, and in blue against yellow.
    """
    area = part(rgb, box.grown(1))
    if min(area.shape[:2]) < 3:
        return None
    rim = np.concatenate((area[0], area[-1], area[:, 0], area[:, -1]))
    paper = np.partition(rim, len(rim) // 2, axis=0)[len(rim) // 2]
    change = area.astype(np.float32) - paper
    red, green, blue = cv2.split(np.abs(change))
    ink = np.maximum(np.maximum(red, green), blue)
    strongest = float(ink.max())
    if strongest < _FAINTEST:
        return None
    inked = Rect(*cv2.boundingRect((ink > 0.2 * strongest).view(np.uint8)))
    if max(inked.width, inked.height) <= _LARGEST_DOT:  # Enlarged, it would pass for Stop.
        return None
    planes = np.dstack((part(ink, inked), cv2.transform(part(change, inked), _TO_OPPONENTS)))
    zoom = _INKED_SIDE / max(inked.width, inked.height)
    width, height = (max(round(side * zoom), 1) for side in inked[2:])
    method = cv2.INTER_LINEAR if zoom > 1 else cv2.INTER_AREA
    square = np.zeros((SIDE, SIDE, 4), np.float32)
    place = Rect((SIDE - width) // 2, (SIDE - height) // 2, width, height)
    part(square, place)[:] = cv2.resize(planes, (width, height), interpolation=method) / strongest
    return square.transpose(2, 0, 1)
