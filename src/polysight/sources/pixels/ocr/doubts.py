"""What else a word could be. The recogniser's own odds tell only part of that.

It leans on context, so it reads the O in 1O0 as a zero and is sure of it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import cv2

from polysight.model.lookalikes import swaps
from polysight.sources.pixels.imaging.ink import FAINT, spans
from polysight.sources.pixels.imaging.patches import Image
from polysight.sources.pixels.ocr.characters import Character

_CODE = re.compile(r"(?=.*[0-9])(?=.*[A-Z](?![a-z]{2}))|[a-z]*0[a-z]{3}")
"""Digits with capitals, as in PO-1001. There context says nothing of which ones are letters."""
_NUMBER = re.compile(r"[-+]?[0-9.,]+")
_WIDEST_BAR, _WIDEST_ZERO, _WIDEST_BOLD_ZERO, _TOUCHING = 0.18, 0.86, 0.98, 1.2
"""Width over height. What is wider than any O is several digits that touch."""


def as_digits(characters: list[Character]) -> list[Character]:
    """A number in which an i could as well be a 1 is read as the number. The doubt stays."""
    digits = [
        c._replace(text="1", rivals=c.rivals.replace("1", "i"))
        if c.text == "i" and "1" in c.rivals
        else c
        for c in characters
    ]
    is_number = _NUMBER.fullmatch("".join(c.text for c in digits))
    return digits if is_number and sum(c.text.isdigit() for c in characters) > 1 else characters


def alternatives(characters: Sequence[Character], ink: Image) -> tuple[str, ...]:
    """The other readings of a word on the line `ink`, each with one character changed."""
    text = "".join(character.text for character in characters)
    changes = [(at, rival) for at, character in enumerate(characters) for rival in character.rivals]
    is_code = bool(_CODE.match(text))
    changes += [
        (at, other)
        for at, other in swaps(text)
        if (is_code and text[at] != "1") or _has_the_other_shape(characters[at], ink)
    ]
    return tuple(dict.fromkeys(text[:at] + other + text[at + 1 :] for at, other in changes))


def _has_the_other_shape(character: Character, ink: Image) -> bool:
    """Whether a 0 is as round as an O, or a 1 a plain bar."""
    columns = spans(ink.max(axis=0) > 2 * FAINT)
    if character.text not in "01" or not columns:
        return False
    start, end = min(columns, key=lambda span: max(span[0] - character.x, character.x - span[1]))
    moments = cv2.moments(ink[:, start:end])
    # Spreads, unlike boxes, are measured to a fraction of a pixel.
    roundness = math.sqrt(moments["mu20"] / max(moments["mu02"], 1))
    if character.text == "1":
        return roundness < _WIDEST_BAR
    is_bold = moments["m00"] > 0.48 * 255 * (end - start) * len(ink)
    return (_WIDEST_BOLD_ZERO if is_bold else _WIDEST_ZERO) < roundness < _TOUCHING
