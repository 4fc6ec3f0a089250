"""Signs that are made of a few shapes, drawn afresh each time in proportions of their own.

The sets draw these much alike, with thin strokes, whereas desktop programs also have fat arrows.
Each drawing is a square of ink from 0 to 1, as in `painting`.
"""

import random
import subprocess
from collections.abc import Callable
from functools import cache, partial

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from training.icons.sets import SIDE

FAMILIES = [
    *("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "Carlito", "Open Sans", "Inter"),
    *("Liberation Sans", "Liberation Serif", "Liberation Mono", "Noto Sans CJK SC"),
]
Spot = tuple[float, float]


class _Sheet:
    """Shapes are given in pixels of the icon, and drawn twice as large to smooth them."""

    def __init__(self) -> None:
        self._picture = Image.new("L", (2 * SIDE, 2 * SIDE))
        self._draw = ImageDraw.Draw(self._picture)

    def shape(self, *corners: Spot) -> None:
        self._draw.polygon([(2 * x, 2 * y) for x, y in corners], 255)

    def box(self, left: float, top: float, right: float, bottom: float) -> None:
        self.shape((left, top), (right, top), (right, bottom), (left, bottom))

    def line(self, points: list[Spot], width: float) -> None:
        self._draw.line([(2 * x, 2 * y) for x, y in points], 255, round(2 * width), "curve")

    def letter(self, text: str, foot: Spot, pattern: str, size: int, weight: int = 0) -> None:
        place = 2 * foot[0], 2 * foot[1]
        self._draw.text(place, text, 255, font(pattern, 2 * size), "ms", stroke_width=weight)

    def arrow(self, path: list[Spot], shaft: float, wing: float, is_open: bool = False) -> None:
        """Its tip is the path's last point. `wing` is half the width of its head."""
        tip, before = np.array(path[-1]), np.array(path[-2])
        along = (tip - before) / np.linalg.norm(tip - before)
        neck, across = tip - along * wing * 1.1, along[::-1] * (wing, -wing)
        head = [tuple(neck + across), path[-1], tuple(neck - across)]
        if is_open:
            self.line(head, shaft)
        else:
            self.shape(*head)
        self.line([*path[:-1], path[-1] if is_open else tuple(neck + along)], shaft)

    def ink(self) -> np.ndarray:
        return np.asarray(self._picture.reduce(2), np.float32) / 255


def _head(chance: random.Random, scale: float = 1) -> tuple[float, float, bool]:
    if chance.random() < 0.3:
        return chance.uniform(2.5, 7) * max(scale, 0.7), chance.uniform(11, 17) * scale, True
    wing = chance.uniform(11, 21) * scale
    return wing * chance.uniform(0.3, 1.05), wing, False


def _forward(chance: random.Random) -> np.ndarray:
    sheet = _Sheet()
    sheet.arrow([(chance.uniform(2, 13), 24), (44, 24)], *_head(chance))
    return sheet.ink()


def _last(chance: random.Random) -> np.ndarray:
    sheet, bar, half = _Sheet(), chance.uniform(3, 9), chance.uniform(14, 21)
    tip = 45 - bar - chance.uniform(-1, 4)
    sheet.box(45 - bar, 24 - half, 45, 24 + half)
    manner, tail = chance.random(), chance.uniform(3, 14)
    if manner < 0.5:
        sheet.arrow([(tail / 2, 24), (tip, 24)], *_head(chance, 0.9))
    elif manner < 0.65:
        sheet.line([(tip - half, 24 - half), (tip - 2, 24), (tip - half, 24 + half)], bar * 0.8)
    else:
        for start, end in [(tail, tip)] if manner < 0.85 else [(2, tip / 2 + 3), (tip / 2, tip)]:
            sheet.shape((start, 24 - half), (end, 24), (start, 24 + half))
    return sheet.ink()


def _redo(chance: random.Random) -> np.ndarray:
    """It rises from the left, and bends over to the right."""
    sheet, (shaft, wing, is_open) = _Sheet(), _head(chance, 0.7)
    top, bottom = wing + 2, chance.uniform(38, 46) - shaft / 2
    left, middle = 2 + shaft / 2, chance.uniform(18, 25)
    turns = np.radians(np.linspace(chance.uniform(-100, 10), 90, 12))
    half = (bottom - top) / (1 - np.sin(turns[0])) if turns[0] > -0.6 else (bottom - top) / 2
    bend = [(middle - (middle - left) * np.cos(a), top + half * (1 - np.sin(a))) for a in turns]
    sheet.arrow([*bend, (45, top + chance.uniform(0, 6))], shaft, wing, is_open)
    return sheet.ink()


def _sort(chance: random.Random) -> np.ndarray:
    sheet, is_left = _Sheet(), chance.random() < 0.55
    shaft_at, start = (11, 25) if is_left else (37, 2)
    ends = [(shaft_at, 3), (shaft_at, 45)]
    sheet.arrow(ends[:: chance.choice((1, 1, 1, -1))], *_head(chance, 0.5))
    if chance.random() < 0.5:
        marks = chance.choice(("AZ", "AZ", "ZA", "az", "19", "91"))
        family = chance.choice(FAMILIES) + chance.choice(("", ":bold", ":bold"))
        for mark, foot in zip(marks, (22, 45), strict=True):
            sheet.letter(mark, (start + 10, foot), family, 27)
        return sheet.ink()
    count = chance.randint(3, 5)
    thick = 40 / count * chance.uniform(0.3, 0.7)
    widths = np.linspace(chance.uniform(4, 10), 21, count)[:: chance.choice((1, -1))]
    if chance.random() < 0.35:  # Dots in place of lines.
        start, widths = start + (0 if is_left else 21 - thick), np.full(count, thick)
    for top, width in zip(np.linspace(4, 44 - thick, count), widths, strict=True):
        sheet.box(start, top, start + width, top + thick)
    return sheet.ink()


def _full_screen(chance: random.Random) -> np.ndarray:
    """One corner, four times."""
    sheet, manner = _Sheet(), chance.random()
    if manner < 0.55:
        inner = chance.uniform(15, 21)
        sheet.arrow([(inner, inner), (3, 3)], *_head(chance, 0.42))
    elif manner < 0.75:
        reach = chance.uniform(13, 20)
        sheet.shape((3, 3), (reach, 3), (3, reach))
    else:
        reach = chance.uniform(12, 19)
        sheet.line([(5, reach), (5, 5), (reach, 5)], chance.uniform(3, 7))
    if chance.random() < 0.25:
        sheet.line([(16, 24), (16, 16), (24, 16)], chance.uniform(2, 6))
    return np.max([np.rot90(sheet.ink(), turns) for turns in range(4)], axis=0)


def _paragraph(lean: float | None, chance: random.Random) -> np.ndarray:
    """`lean` is where its short lines stand, from 0 at the left to 1. None where it has none."""
    sheet, count, margin = _Sheet(), chance.randint(3 + (lean is None), 7), chance.uniform(2, 6)
    thick, full = 40 / count * chance.uniform(0.25, 0.7), 48 - 2 * margin
    for row, top in enumerate(np.linspace(5, 43 - thick, count)):
        share = chance.uniform(0.4, 0.82) if row % 2 else chance.choice((1, 1, 0.87))
        width = full if lean is None else full * share
        left = margin + (full - width) * (lean or 0)
        sheet.box(left, top, left + width, top + thick)
    return sheet.ink()


def _letter(meaning: str, chance: random.Random) -> np.ndarray:
    """Its initial, or the small a that themes use for every language."""
    sheet, letter = _Sheet(), chance.choice((meaning[0], "a", "a"))
    is_bold = meaning == "Bold" or (letter == "a" and chance.random() < 0.6)
    family = chance.choice(FAMILIES) + ":bold" * is_bold
    sheet.letter(letter, (24, 36), family, 52 if letter == "a" else 40, chance.randint(0, 2))
    if meaning == "Underline":
        left, _, width, _ = cv2.boundingRect((sheet.ink() > 0.5).view("u1"))
        top, wider = chance.uniform(39, 42), chance.randint(0, 4)
        sheet.box(left - wider, top, left + width + wider, top + chance.uniform(2, 5))
    # Not every typeface has italics, so all are slanted here.
    lean = chance.uniform(0.2, 0.35) * (meaning == "Italic")
    wide = chance.uniform(0.95, 1.2)
    matrix = np.float32([[wide, -lean, 24 * (1 - wide + lean)], [0, 1, 0]])
    return cv2.warpAffine(sheet.ink(), matrix, (SIDE, SIDE))


def _turned(draw: Callable[[random.Random], np.ndarray], turns: int, chance: random.Random):
    return np.rot90(draw(chance), turns).copy()


SIGNS: dict[str, Callable[[random.Random], np.ndarray]] = {
    "Forward": _forward,
    "Up": partial(_turned, _forward, 1),
    "Back": partial(_turned, _forward, 2),
    "Down": partial(_turned, _forward, 3),
    "Last": _last,
    "First": partial(_turned, _last, 2),
    "Redo": _redo,
    "Undo": lambda chance: _redo(chance)[:, ::-1].copy(),
    "Sort": _sort,
    "Full Screen": _full_screen,
    "Align Left": partial(_paragraph, 0),
    "Center": partial(_paragraph, 0.5),
    "Align Right": partial(_paragraph, 1),
    "Justify": partial(_paragraph, None),
    **{meaning: partial(_letter, meaning) for meaning in ("Bold", "Italic", "Underline")},
}


@cache
def font(pattern: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_font_file(pattern), size)


@cache
def _font_file(pattern: str) -> str:
    return subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True)
