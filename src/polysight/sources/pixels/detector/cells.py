"""Running the network, and after a change only where the picture changed."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.detector.inputs import planes_of
from polysight.sources.pixels.detector.outputs import ALIGNMENT, CELL
from polysight.sources.pixels.imaging.patches import Image, part
from polysight.sources.pixels.networks import Network, load

MODEL = Path(__file__).with_name("detector.onnx")
_SWAY = 3 * ALIGNMENT
"""How far a change alters what the network says, to speak of."""


class Cells(NamedTuple):
    picture: Image
    """Grown to whole multiples of the alignment."""
    outputs: Image


def network() -> Network:
    return load(MODEL)


def read_cells(pixels: Image, before: Cells | None = None) -> Cells:
    below, beside = (-side % ALIGNMENT for side in pixels.shape[:2])
    picture = cv2.copyMakeBorder(pixels, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    if before is None or before.picture.shape != picture.shape:
        return Cells(picture, _run(picture))
    whole = Rect(0, 0, picture.shape[1], picture.shape[0])
    stale = _stale(picture, before.picture)
    seen = [box.grown(_SWAY).intersection(whole) or whole for box in stale]
    if sum(box.area for box in seen) >= whole.area:
        return Cells(picture, _run(picture))
    outputs = before.outputs.copy()
    for box, around in zip(stale, seen, strict=True):
        fresh = _run(part(picture, around))
        _cells_of(outputs, box)[:] = _cells_of(fresh, box.moved(-around.x, -around.y))
    return Cells(picture, outputs)


def _run(picture: Image) -> Image:
    return np.asarray(network().run(planes_of(picture)[None])[0])


def _stale(now: Image, before: Image) -> list[Rect]:
    """Aligned boxes round everything that a changed pixel may sway."""
    rows, columns = (side // ALIGNMENT for side in now.shape[:2])
    changed = (now != before).reshape(rows, ALIGNMENT, -1).any(axis=1)
    tiles = changed.reshape(rows, columns, -1).any(axis=2).astype(np.uint8)
    swayed = cv2.dilate(tiles, np.ones((2 * _SWAY // ALIGNMENT + 1,) * 2, np.uint8))
    boxes = cv2.connectedComponentsWithStats(swayed)[2][1:, :4] * ALIGNMENT
    return [Rect(*box) for box in boxes.tolist()]


def _cells_of(outputs: Image, box: Rect) -> Image:
    return outputs[:, box.y // CELL : box.bottom // CELL, box.x // CELL : box.right // CELL]
