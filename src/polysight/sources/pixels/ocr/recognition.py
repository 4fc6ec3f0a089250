"""From a phrase's ink to its words, each with its own bounds."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.ink import FAINT, spans
from polysight.sources.pixels.imaging.patches import Image
from polysight.sources.pixels.ocr.characters import (
    HIGH,
    INK_HEIGHT,
    LOW,
    Character,
    read_characters,
)
from polysight.sources.pixels.ocr.doubts import alternatives, as_digits

_MOST_SQUEEZE, _LEAST_SQUEEZE = 0.62, 0.86
_CLOSEST_LETTERS = 11
"""In columns of the input. Nearer than this, the second l of "all" is lost."""
_STRETCH = 1.25
"""Narrow letters may get too few steps, so a doubtful phrase is read again larger."""
_SURE = 0.85


class Word(NamedTuple):
    text: str
    box: Rect
    confidence: float
    alternatives: tuple[str, ...] = ()


def recognize(ink: Image) -> list[Word]:
    """The words of one line, with boxes in the pixels of `ink`."""
    length = ink.shape[1] / ink.shape[0]
    characters = read_characters(ink, _squeeze_for(ink), LOW if length > 1.5 else HIGH)
    if 1.5 < length < 9 and _weakest(characters) < _SURE:
        characters = max(characters, read_characters(ink, _STRETCH, HIGH), key=_certainty)
    if not any(character.text != " " for character in characters):
        return []
    solid = ink > FAINT
    columns = spans(solid.any(axis=0))
    gaps = [(before[1], after[0]) for before, after in pairwise(columns)]
    words: list[Word] = []
    left = 0
    for group, right in _groups(characters, gaps, *ink.shape):
        start, end = _written_part(group, columns, left, right, ink.shape[0])
        box = Rect(*cv2.boundingRect(solid[:, start:end].astype(np.uint8))).moved(start, 0)
        if box.area:
            group = as_digits(group)
            confidence = sum(character.confidence for character in group) / len(group)
            text = "".join(character.text for character in group)
            words.append(Word(text, box, confidence, alternatives(group, ink)))
        left = right
    return words


def _squeeze_for(ink: Image) -> float:
    """Time grows with width, so a phrase is made as narrow as its closest two letters allow."""
    height, width = ink.shape
    if width <= 3 * height:
        return 1
    middles = [(start + end) / 2 for start, end in spans(ink.max(axis=0) > 2 * FAINT)]
    closest = min((after - before for before, after in pairwise(middles)), default=1)
    needed = _CLOSEST_LETTERS / (closest * INK_HEIGHT / max(height, 7))
    return min(max(needed, _MOST_SQUEEZE), _LEAST_SQUEEZE)


def _weakest(characters: list[Character]) -> float:
    return min((c.confidence for c in characters if c.text != " "), default=1)


def _certainty(characters: list[Character]) -> float:
    """Rises with each character that is likely, so that dropping a hard one does not win."""
    return sum(character.confidence - 0.6 for character in characters)


def _written_part(
    group: list[Character], columns: list[tuple[int, int]], left: int, right: int, height: int
) -> tuple[int, int]:
    """The columns of a word, without an icon beside it that the recogniser passed over."""
    for (_, end), (start, _) in pairwise(columns):
        if start - end >= max(3, height // 5):
            if left < start < group[0].x - 0.1 * height and end - left > 0.6 * height:
                left = start
            elif group[-1].x + 0.1 * height < end < right and right - start > 0.6 * height:
                right = end
    return left, right


def _space_between(before: str, after: str) -> float:
    """The share of the line's height from which a gap is a space."""
    if (before >= "\u2190") != (after >= "\u2190") and (before.isalnum() or after.isalnum()):
        return 0.3
    if before.islower() and after.isdigit():
        return 0.42
    return 0.62 if before.isalnum() and after.isalnum() else 0.9


def _groups(
    characters: list[Character], gaps: list[tuple[int, int]], height: int, width: int
) -> list[tuple[list[Character], int]]:
    """Each word's characters, and the column at which it ends.

    A word ends where the recogniser read a space, or where the paper shows one that it skipped.
    """
    groups: list[tuple[list[Character], int]] = []
    group: list[Character] = []
    spaced = False
    for character in characters:
        if character.text.isspace():
            spaced = True
            continue
        if group:
            start, end = group[-1].x, character.x
            between = [(b - a, (a + b) // 2) for a, b in gaps if start < (a + b) / 2 < end]
            # A narrow point leaves so much paper around it that it reads as spaced.
            spaced = spaced and not (group[-1].text.isdigit() and character.text in ".,")
            if spaced and not between:
                between = [(b - a, (a + b) // 2) for a, b in gaps if a <= end and start <= b]
            size, middle = max(between, default=(0, round((start + end) / 2)))
            if spaced or size >= max(_space_between(group[-1].text, character.text) * height, 4):
                groups.append((group, middle))
                group = []
        group.append(character)
        spaced = False
    return [*groups, (group, width)]
