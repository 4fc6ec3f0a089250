"""Take underlines out of a phrase. They turn F into E, and spaces into underscores."""

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.edges import kernel
from polysight.sources.pixels.imaging.ink import FAINT, spans
from polysight.sources.pixels.imaging.patches import Image, part


def erase_underlines(pixels: Image) -> bool:
    """Unlike an underscore, an underline has a letter above it."""
    height = pixels.shape[0]
    if height < 9:
        return False
    erased = _erase_rule(pixels)
    solid = (pixels > FAINT).view(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats(solid)
    pieces = [Rect(*row[:4]) for row in stats.tolist()[1:]]
    for bar in pieces:
        if bar.y < 0.7 * height or bar.height > max(2, height // 8) or bar.width < 3 * bar.height:
            continue
        above = solid[: bar.y, bar.x : bar.right]
        tallest = max((end - start for start, end in spans(above.any(axis=1))), default=0)
        if tallest > 0.3 * height and above.any(axis=0).mean() > 0.4:
            part(pixels, Rect(bar.x - 1, bar.y, bar.width + 2, bar.height + 1))[:] = 0
            erased = True
    return erased


def _erase_rule(pixels: Image) -> bool:
    """Erase a link's underline and leave the tails of letters that run through it."""
    height, width = pixels.shape
    top = int(0.7 * height)
    if width < 2 * height:
        return False
    low = (pixels[top:] > 2 * FAINT).view(np.uint8)
    rule = cv2.morphologyEx(low, cv2.MORPH_OPEN, kernel(height * 3 // 2 | 1, 1), borderValue=(0,))
    erased = False
    for start, end in spans(rule.any(axis=1)):
        above = pixels[top + start - 1]
        line = rule[start:end].max(axis=0) > 0
        # Serifs that touch form a run too, but no gap parts them from their letters.
        if (above[line] > FAINT).mean() < 0.25 and pixels[:top, line].any(axis=0).mean() > 0.4:
            rows = pixels[top + start : top + end]
            # It goes on in crumbs between the tails, which it may skip.
            inked = cv2.threshold(rows.max(axis=0, keepdims=True), FAINT, 1, cv2.THRESH_BINARY)[1]
            joined = cv2.dilate(inked, kernel(height // 2 | 1, 1))[0] > 0
            for left, right in spans(joined):
                if line[left:right].any():
                    rows[:, left:right] = np.minimum(rows, above)[:, left:right]
            erased = True
    return erased
