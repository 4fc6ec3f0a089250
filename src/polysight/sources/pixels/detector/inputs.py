"""What the network is given, in training and in use."""

import cv2
import numpy as np

from polysight.sources.pixels.imaging.patches import Image

PLANES = 5
_STEPS = np.arange(-128, 128)
_LIFTED = (128 + 140 * _STEPS / (np.abs(_STEPS) + 14)).astype(np.uint8)


def planes_of(picture: Image) -> Image:
    """Red, green and blue, and the steps in brightness across and down, as bytes round 128.

    Small steps are lifted, because a border may be very faint and is a border all the same.
    """
    gray = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    shifted = cv2.copyMakeBorder(gray, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    steps = (cv2.addWeighted(gray, 1, one, -1, 128) for one in (shifted[1:, :-1], shifted[:-1, 1:]))
    planes = np.empty((*gray.shape, PLANES), np.uint8)
    parts = [picture, *(cv2.LUT(step, _LIFTED) for step in steps)]
    cv2.mixChannels(parts, [planes], np.arange(PLANES).repeat(2).tolist())
    return planes
