"""The recogniser: from the ink of one line to its characters, each with what else it could be."""

from __future__ import annotations

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from polysight.sources.pixels.imaging.patches import Image
from polysight.sources.pixels.networks import Network, load

LOW, HIGH = 32, 48
"""The rows of its input. Low ones take two thirds of the time, and suit all but the hard cases."""
INK_HEIGHT = 38
"""In a high input. A low one is as wide, because letters need their columns to stay apart."""

_STEP = 8
"""It answers once for this many columns of its input."""
_NARROWEST_INPUT = {LOW: 56, HIGH: 88}
_WIDEST_INPUT = 4000
_RIVAL = 0.2
"""The odds from which another character counts."""


class Character(NamedTuple):
    text: str
    x: float
    confidence: float
    rivals: str = ""


def recogniser() -> Network:
    return load(Path(__file__).with_name("recogniser.onnx"))


@cache
def _alphabet() -> str:
    """What each class stands for. The first is CTC's blank."""
    return " {} ".format(recogniser().metadata["character"].replace("\n", ""))


def line_input(ink: Image, stretch: float, rows: int) -> tuple[Image, int, int]:
    """What the recogniser is shown, the column at which the ink starts, and the ink's width."""
    height, width = ink.shape
    zoom = (INK_HEIGHT if width > 1.5 * height else 32) / max(height, 7)
    wide = min(max(round(width * zoom * stretch), 2), _WIDEST_INPUT)
    high = max(round(height * zoom * rows / HIGH), 2)
    method = cv2.INTER_CUBIC if high > height else cv2.INTER_AREA
    canvas = np.zeros((rows, -(-(wide + 2 * _STEP) // _STEP) * _STEP), np.float32)
    top, left = (rows - high) // 2, (canvas.shape[1] - wide) // 2
    canvas[top : top + high, left : left + wide] = cv2.resize(
        ink, (wide, high), interpolation=method
    )
    batch = np.zeros((1, 3, rows, max(canvas.shape[1], _NARROWEST_INPUT[rows])), np.float32)
    # It was trained on lines that are padded with grey, and misreads a single glyph without that.
    batch[..., : canvas.shape[1]] = 1 - canvas / 127.5
    return batch, left, wide


def read_characters(ink: Image, stretch: float, rows: int) -> list[Character]:
    batch, left, wide = line_input(ink, stretch, rows)
    # The edge of the padding is no letter, though it may be read as one.
    odds = recogniser().run(batch)[0][: (left + wide + _STEP // 2) // _STEP + 1]
    best = odds.argmax(axis=1).tolist()
    characters: list[Character] = []
    for step, (before, index) in enumerate(pairwise([0, *best])):
        if not index:
            continue
        x = ((step + 0.5) * _STEP - left) * ink.shape[1] / wide
        seen = Character(
            _alphabet()[index], x, float(odds[step, index]), _rivals(odds[step], index)
        )
        if index != before:
            characters.append(seen)
        elif seen.confidence > characters[-1].confidence:
            characters[-1] = seen._replace(x=characters[-1].x)
    return characters


def _rivals(odds: Image, best: int) -> str:
    likely = np.flatnonzero(odds >= _RIVAL).tolist() if odds[best] <= 1 - _RIVAL else ()
    return "".join(_alphabet()[index] for index in likely if index != best).replace(" ", "")
