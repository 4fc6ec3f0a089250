"""What an icon's neighbours say about it: between Cut and Paste, something like Copy is Copy."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from polysight.fusion.runs import box_of
from polysight.fusion.spatial import in_lines
from polysight.model.detections import Detection
from polysight.model.frames import Frame
from polysight.model.geometry import Rect
from polysight.sources.pixels.icons.thumbnail import thumbnail

SURE = 0.5
"""A name must be likelier than all else together."""

# None of these destroys anything, so Delete, Remove and Close must be plain from their own pixels.
_GROUPS = [
    {"New", "Open", "Save", "Print"},
    {"Cut", "Copy", "Paste"},
    {"Undo", "Redo"},
    {"Bold", "Italic", "Underline"},
    {"Align Left", "Center", "Align Right", "Justify"},
    {"Zoom In", "Zoom Out"},
    {"Back", "Forward", "Up", "Home", "Refresh"},
    {"Up", "Down"},
    {"First", "Back", "Forward", "Last"},
    {"Play", "Pause", "Stop"},
]
_LIKELIER = 10
"""How many times likelier a meaning is beside one of its group than anywhere."""
_REACH = 6
"""In sides of an icon, which is about three places along a toolbar."""
_SMALLEST_SIDE = 16
_SQUARES = {"Maximize": "Maximize", "Stop": "Maximize", "Restore": "Restore", "Copy": "Restore"}


class Guess(NamedTuple):
    name: str
    odds: float


def in_company(guesses: Sequence[Guess], boxes: Sequence[Rect]) -> list[Guess]:
    """With better odds for each doubtful guess that a sure neighbour bears out."""
    guesses = _without_stray_pages(guesses, boxes)
    # A window has each command once. Of two icons that may be it, either could be the wrong one.
    claims = Counter(guess.name for guess in guesses if _likelier(guess.odds) >= SURE)
    weighed = list(guesses)
    for line in in_lines(range(len(boxes)), boxes.__getitem__):
        sure = [place for place in line if guesses[place].odds >= SURE]
        for place in set(line).difference(sure):
            name, odds = guesses[place]
            near = {guesses[other].name for other in sure if _is_near(boxes[place], boxes[other])}
            if claims[name] == 1 and any(name in group and near & group for group in _GROUPS):
                weighed[place] = Guess(name, _likelier(odds))
    return weighed


def _without_stray_pages(guesses: Sequence[Guess], boxes: Sequence[Rect]) -> list[Guess]:
    """Many commands are drawn as a page. Where Open and Save are shown, New stands with them."""
    placed = list(zip(guesses, boxes, strict=True))
    kin = [box for (name, odds), box in placed if name in ("Open", "Save") and odds >= SURE]
    return [
        guess._replace(odds=0.0)
        if guess.name == "New" and len(kin) > 1 and not any(_is_near(box, one) for one in kin)
        else guess
        for guess, box in placed
    ]


def name_window_buttons(icons: Sequence[Detection], bars: Sequence[Rect], frame: Frame) -> None:
    """A dash, a square and a cross in a row are a window's buttons: the dash removes nothing.

    At the end of a title bar, whatever stands midway between the other two is the square.
    """
    for line in in_lines(icons, box_of):
        for dash, square, cross in zip(line, line[1:], line[2:], strict=False):
            first, middle, last = (box_of(icon) for icon in (dash, square, cross))
            if cross.name != "Close" or last.x - first.x >= 12 * last.width:
                continue
            is_midway = abs(first.center.x + last.center.x - 2 * middle.center.x) < last.width
            ends_a_bar = any(bar.grown(last.width).holds(first.center) for bar in bars)
            is_dash = dash.name == "Remove" or (not dash.name and _is_flat(frame, first))
            if is_dash and (square.name in _SQUARES or (is_midway and ends_a_bar)):
                dash.name, square.name = "Minimize", _SQUARES.get(square.name, "Maximize")
                dash.labels = square.labels = ()


def _is_flat(frame: Frame, box: Rect) -> bool:
    seen = thumbnail(frame.pixels, frame.to_pixels(box))
    if seen is None:
        return False
    ink = Rect(*cv2.boundingRect((seen[0] > 0.6).view(np.uint8)))
    return 2 * ink.height <= ink.width


def _likelier(odds: float) -> float:
    return _LIKELIER * odds / (_LIKELIER * odds + 1 - odds)


def _is_near(one: Rect, other: Rect) -> bool:
    side = max(one.width, one.height, _SMALLEST_SIDE)
    return math.dist(one.center, other.center) <= _REACH * side
