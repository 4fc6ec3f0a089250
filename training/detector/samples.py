"""Crops of the corpus, worn as remote desktops and saved screenshots wear them, with targets."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from detector.corpus import CORPUS
from polysight.sources.pixels.detector.inputs import planes_of
from polysight.sources.pixels.detector.outputs import BOXES, CELL, GLYPHS, REACH, Layer

HEIGHT, WIDTH = 256, 320
IGNORED = -100
SHARES = {"web": 33, "business": 27, "native": 4, "lined": 14, "desktop": 4, "apps": 8}
SHARES |= {"qt": 7, "gtk": 8, "tk": 4, "swing": 3, "win32": 3}
_XS, _YS = (np.arange(side // CELL, dtype=np.float32) * CELL + CELL / 2 for side in (WIDTH, HEIGHT))
_KEPT, _CROPS_PER_SCREEN = 96, 8
# How much a cell counts, beside the background's 1. Small things have few cells.
_WEIGHT_OF_A_THING = 24

Screen = tuple[np.ndarray, list[list[str]], np.ndarray]


def is_set_aside(path: Path) -> bool:
    """These screens are for calibration."""
    return int(path.stem) % 16 == 15


def load(path: Path) -> Screen:
    labels = json.loads(path.read_text())
    boxes = np.array([label[1:] for label in labels], np.float32).reshape(-1, 4)
    image = cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_COLOR_RGB)
    words = [label[0].split() for label in labels]
    if ["frame"] in words and random.random() < 0.1:
        # A menu or a dialog is often captured alone, without what is round it.
        last = len(words) - words[::-1].index(["frame"])
        left, top, right, bottom = boxes[last - 1].astype(int)
        if right - left > 40 and bottom - top > 40 and path.parent.name == "web":
            return (
                image[top:bottom, left:right],
                words[last:],
                boxes[last:] - (left, top, left, top),
            )
    return image, words, boxes


def _cells(low: float, high: float, count: int) -> slice:
    """Those whose centres lie between the two, or else the nearest one."""
    first, end = int((low + CELL / 2 - 0.01) // CELL), int((high + CELL / 2 - 0.01) // CELL)
    if end <= first:
        first = int((low + high) / 2 // CELL)
        end = first + 1
    return slice(min(max(first, 0), count), max(end, 0))


def _layer_targets(layer: Layer, words: list[list[str]], boxes: np.ndarray) -> np.ndarray:
    """For each cell: the kind, a weight, two states and four distances."""
    owner = np.zeros((len(_YS), len(_XS)), np.intp)
    table = [[0, 1, 0, 0, 0, 0, 0, 0], [IGNORED, 0, 0, 0, 0, 0, 0, 0]]
    for (kind, *states), (left, top, right, bottom) in zip(words, boxes.tolist(), strict=True):
        cells = _cells(top, bottom, len(_YS)), _cells(left, right, len(_XS))
        if kind in layer.kinds:
            owner[cells] = len(table)
            weight = (
                _WEIGHT_OF_A_THING * CELL**2 / max((right - left) * (bottom - top), 64)
            ) ** 0.5
            # A box that is neither checked nor clear is to leave the network in doubt.
            flags = [float(state in states) for state in layer.states]
            flags[0] += 0.5 * ("mixed" in states)
            table.append(
                [layer.kinds.index(kind), max(weight, 0.6), *flags, left, top, right, bottom]
            )
        elif kind == "frame":
            owner[cells] = 0
        elif kind == "unknown" and all(one in layer.kinds for one in states):
            owner[cells] = 1
    targets = np.array(table, np.float32)[owner]
    sides = targets[..., 4:]
    sides[..., 0], sides[..., 2] = _XS - sides[..., 0], sides[..., 2] - _XS
    sides[..., 1], sides[..., 3] = _YS[:, None] - sides[..., 1], sides[..., 3] - _YS[:, None]
    np.clip(sides, -CELL / 2, REACH, out=sides)
    return targets


def _frame_targets(words: list[list[str]], boxes: np.ndarray) -> np.ndarray:
    edges = np.zeros((len(_YS), len(_XS), 4), np.float32)
    for (kind, *_), (left, top, right, bottom) in zip(words, boxes.tolist(), strict=True):
        if kind == "frame":
            rows, columns = _cells(top, bottom, len(_YS)), _cells(left, right, len(_XS))
            edges[rows, columns] = 0
            for side, x in ((0, left), (2, right)):
                edges[rows, _cells(x - CELL, x + CELL, len(_XS)), side] = 1
            for side, y in ((1, top), (3, bottom)):
                edges[_cells(y - CELL, y + CELL, len(_YS)), columns, side] = 1
    return edges


def worn(image: np.ndarray) -> np.ndarray:
    chance = random.random
    if chance() < 0.15:
        image = np.ascontiguousarray(image[..., random.sample(range(3), 3)])
    if chance() < 0.04:
        image = 255 - image
    if chance() < 0.04:
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if chance() < 0.4:
        curve = np.linspace(0, 1, 256) ** random.uniform(0.65, 1.5)
        low, high = random.uniform(0, 45), 255 - random.choice([0, random.uniform(0, 35)])
        image = cv2.LUT(image, (low + curve * (high - low)).astype(np.uint8))
    if chance() < 0.06:  # Enlarged by a system that scales an old program's picture.
        zoom = random.uniform(0.65, 0.9)
        small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        image = cv2.resize(small, image.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    if chance() < 0.06:
        image = image & random.choice([0xF8, 0xF8, 0xF0, 0xE0])
    if chance() < 0.25:
        _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, random.randint(30, 92)])
        image = cv2.imdecode(data, cv2.IMREAD_COLOR)
    return image


def _crop(screen: Screen) -> tuple[np.ndarray, ...]:
    image, words, boxes = screen
    scale = 1.0 if random.random() < 0.58 else 2 ** random.uniform(-0.6, 0.6)
    width, height = round(WIDTH / scale), round(HEIGHT / scale)
    x, y = random.uniform(0, image.shape[1]), random.uniform(0, image.shape[0])
    if len(boxes) and random.random() < 0.65:
        # Each kind gets a like share of attention, however rare it is.
        kind = random.choice([*{w[0] for w in words}, "button", "field"])
        alike = [box for box, w in zip(boxes, words, strict=True) if w[0] == kind] or list(boxes)
        left, top, right, bottom = random.choice(alike)
        x = random.uniform(left, right) + random.uniform(-0.4, 0.4) * width
        y = random.uniform(top, bottom) + random.uniform(-0.4, 0.4) * height
    x = int(max(0, min(x - width / 2, image.shape[1] - width + random.randrange(32))))
    y = int(max(0, min(y - height / 2, image.shape[0] - height)))
    crop = image[y : y + height, x : x + width]
    below, beside = height - crop.shape[0], width - crop.shape[1]
    crop = cv2.copyMakeBorder(crop, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    if scale != 1:
        method = random.choice([cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC])
        crop = cv2.resize(crop, (WIDTH, HEIGHT), interpolation=method)
    boxes = (boxes - (x, y, x, y)) * ((WIDTH / width, HEIGHT / height) * 2)
    near = np.flatnonzero((boxes[:, 2:] > -CELL).all(1) & (boxes[:, :2] < (WIDTH, HEIGHT)).all(1))
    words, boxes = [words[index] for index in near], boxes[near]
    layers = (_layer_targets(layer, words, boxes) for layer in (BOXES, GLYPHS))
    return planes_of(worn(crop)), *layers, _frame_targets(words, boxes)


def batches(size: int) -> Iterator[list[np.ndarray]]:
    """Without end. Screens that are harvested meanwhile are taken in."""
    kept: list[Screen] = []
    while True:
        found = {
            source: [p for p in (CORPUS / source).glob("*.json") if not is_set_aside(p)]
            for source in SHARES
        }
        shares = [share if found[source] else 0 for source, share in SHARES.items()]
        for _ in range(200):
            for source in random.choices(list(SHARES), shares, k=-(-size // _CROPS_PER_SCREEN)):
                kept = [*kept[-_KEPT:], load(random.choice(found[source]))]
            crops = [_crop(random.choice(kept)) for _ in range(size)]
            yield [np.stack(part) for part in zip(*crops, strict=True)]
