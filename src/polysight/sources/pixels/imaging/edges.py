"""Where the tone steps from one pixel to the next, and which of those steps are only noise."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from polysight.sources.pixels.imaging.patches import Image

INK_CONTRAST = 26
_RIPPLE, _RIPPLE_REACH = 0.25, 11
"""JPEG leaves steps of up to this share of a strong one, within a square of this side."""
_STEADY, _SHORTEST_LINE = 0.3, 9
_WAVER = 0.45
_NEIGHBOURHOOD, _NOISY = 41, 8
"""Where this many in 255 of the pixels around are stray steps, the picture was compressed."""
_BAND, _SWAY = 500_000, 32
"""The pixels that are worked on at once, and the rows beyond them that bear on the result."""


def kernel(width: int, height: int) -> Image:
    return np.ones((height, width), np.uint8)


def edges_of(gray: Image, contrast: int) -> Image:
    """255 where a pixel differs from those to its left and above: ink, grown right and down."""
    return _over(_steps(gray, 2, 2), contrast)


def clear_edges(gray: Image, *contrasts: int) -> list[Image]:
    """Without the ripples round compressed ink, which would join it to all that is near."""
    return _in_bands(gray, lambda band: _clear_edges(gray[band], contrasts))


def _in_bands(gray: Image, work: Callable[[slice], Sequence[Image]]) -> list[Image]:
    """A dozen copies of a whole screen would fit no cache, and double the memory in use."""
    wholes: list[Image] = []
    height = max(_BAND // gray.shape[1], 4 * _SWAY)
    for top in range(0, len(gray), height):
        start = max(top - _SWAY, 0)
        results = work(slice(start, top + height + _SWAY))
        wholes = wholes or [np.empty_like(gray, order="C") for _ in results]
        for whole, result in zip(wholes, results, strict=True):
            whole[top : top + height] = result[top - start :][:height]
    return wholes


def _clear_edges(gray: Image, contrasts: Sequence[int]) -> list[Image]:
    steps, across, down = (_steps(gray, *shape) for shape in ((2, 2), (2, 1), (1, 2)))
    ripples = _share(cv2.dilate(steps, kernel(_RIPPLE_REACH, _RIPPLE_REACH)), _RIPPLE)
    # A pale line is no ripple, whatever dark ink is near it.
    for along, over, line in (
        (across, down, (_SHORTEST_LINE, 1)),
        (down, across, (1, _SHORTEST_LINE)),
    ):
        even = cv2.compare(along, _share(over, _STEADY), cv2.CMP_LT)
        lines: Image = cv2.morphologyEx(even, cv2.MORPH_OPEN, kernel(*line))
        ripples &= ~lines
    # In a crisp picture, weak steps are only the soft rims of letters, and belong to them.
    rims = cv2.dilate(cv2.compare(steps, ripples, cv2.CMP_GT), kernel(3, 3))
    stray = cv2.bitwise_and(_over(steps, 3), cv2.bitwise_not(rims))
    ripples &= _over(cv2.blur(stray, (_NEIGHBOURHOOD,) * 2), _NOISY)
    return [cv2.compare(steps, np.maximum(ripples, least), cv2.CMP_GT) for least in contrasts]


def level_and_upright(gray: Image, edges: Image) -> list[Image]:
    """Along a line the tone wavers, but by far less than it changes across it."""

    def running(band: slice) -> list[Image]:
        across, down = _steps(gray[band], 2, 1), _steps(gray[band], 1, 2)
        return [
            edges[band] & cv2.compare(along, most, cv2.CMP_LE)
            for along, over in ((across, down), (down, across))
            for most in [np.maximum(_share(over, _WAVER), INK_CONTRAST // 2)]
        ]

    return _in_bands(gray, running)


def _steps(gray: Image, width: int, height: int) -> Image:
    return cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, kernel(width, height))


def _share(steps: Image, share: float) -> Image:
    return cv2.convertScaleAbs(steps, alpha=share)


def _over(levels: Image, level: int) -> Image:
    return cv2.threshold(levels, level, 255, cv2.THRESH_BINARY)[1]
