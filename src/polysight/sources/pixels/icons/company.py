"""What an icon's neighbours say about it: between Cut and Paste, something like Copy is Copy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from polysight.fusion.spatial import in_lines
from polysight.model.geometry import Rect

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


def _likelier(odds: float) -> float:
    return _LIKELIER * odds / (_LIKELIER * odds + 1 - odds)


def _is_near(one: Rect, other: Rect) -> bool:
    side = max(one.width, one.height, _SMALLEST_SIDE)
    return abs(one.center.x - other.center.x) <= _REACH * side
