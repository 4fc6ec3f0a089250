"""Take a spelling checker's red waves off the text. They turn v into y, and tie words to rules."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

_LEAST_RED, _MOST_RED = (200, 0, 0), (255, 170, 170)
_ACROSS, _DOWN = 4, 2
"""A wave crosses a grid of points this far apart, which is quicker to search than every pixel."""
_HIGHEST = 8
_NEIGHBOURS = np.ones((5, 5), np.uint8)


def erase_squiggles(rgb: NDArray[Any], gray: NDArray[Any]) -> None:
    rows, columns = gray.shape[0] // _DOWN, gray.shape[1] // _ACROSS
    if not rows or not columns:
        return
    whole = rgb[: rows * _DOWN, : columns * _ACROSS]
    points = cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_NEAREST)
    red = cv2.dilate(cv2.inRange(points, _LEAST_RED, _MOST_RED), _NEIGHBOURS)
    for outline in cv2.findContours(red, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        top, across = y * _DOWN, slice(x * _ACROSS, (x + width) * _ACROSS)
        place = slice(top, top + height * _DOWN), across
        above = rgb[max(top - _HIGHEST, 0) : top + _DOWN, across, 0]
        if width > 5 and (height - 4) * _DOWN <= _HIGHEST and _is_wave(rgb[place], above):
            # In the red channel it is as pale as light paper, and in the green as dark as dark.
            gray[place] = rgb[place][..., 0 if np.median(gray[place]) > 127 else 1]


def _is_wave(area: NDArray[Any], above: NDArray[Any]) -> bool:
    """One thin line that rises and falls, under ink of another colour."""
    red = cv2.inRange(area, _LEAST_RED, _MOST_RED)
    x, y, width, height = cv2.boundingRect(red)
    line = red[y : y + height, x : x + width] > 0
    strokes = (np.diff(line, axis=0, prepend=False) & line).sum(axis=0)
    is_thin = line.mean() < 0.7 and (strokes == 1).mean() > 0.85
    return bool(3 <= height <= width / 2.5 and is_thin and np.ptp(above) > 100)
