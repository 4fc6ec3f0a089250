"""The icon networks, and the names that their classes answer to."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from polysight.fusion.runs import box_of
from polysight.model.detections import WEAK, Detection, PixelRole
from polysight.model.geometry import Rect
from polysight.model.reading import View
from polysight.sources.pixels.icons.company import SURE, Guess, in_company, name_window_buttons
from polysight.sources.pixels.icons.thumbnail import thumbnail
from polysight.sources.pixels.imaging.patches import Image, fingerprint, part
from polysight.sources.pixels.memo import Memo
from polysight.sources.pixels.networks import load

MODEL = Path(__file__).with_name("icons.onnx")
SIEVE = Path(__file__).with_name("sieve.onnx")
"""Its smaller twin, for OCR, which asks about every blot and needs no more than text or icon."""
_TEXT = 0.5
_BATCH = 8
_NO_GUESS = Guess("", 0.0)
_guessed: Memo[Guess] = Memo(2048)

_BARE = "Close Add Remove Help Information Back Forward Up Down Bold Italic Underline More"
LETTER_LIKE = frozenset(_BARE.split())
"""Meanings that are often drawn as a bare character."""

# A synonym must not be able to do harm in its meaning's place: a cross is never "Delete".
SYNONYMS = {
    "Open": ("Folder", "Browse"),
    "Delete": ("Trash",),
    "Search": ("Find",),
    "Close": ("Cancel",),
    "Add": ("Plus",),
    "Remove": ("Minus",),
    "OK": ("Confirm", "Apply"),
    "Settings": ("Preferences", "Options"),
    "Refresh": ("Reload",),
    "Back": ("Previous", "Left"),
    "Forward": ("Next", "Right"),
    "Information": ("Info", "About"),
    "Mail": ("Email",),
    "Attach": ("Attachment",),
    "Calendar": ("Date",),
    "Clock": ("History",),
    "User": ("Account", "Profile"),
    "Favorite": ("Star",),
    "Play": ("Run",),
    "Center": ("Align Center",),
    "Picture": ("Image",),
    "Comment": ("Chat",),
    "Log Out": ("Sign Out",),
}


def name_icons(rgb: Image, boxes: Sequence[Rect]) -> list[Guess | None]:
    """The meaning of the icon that each box hugs; None where it has no common one, or is unsure."""
    guesses = in_company(_guesses(rgb, boxes), boxes)
    return [guess if guess.odds >= SURE else None for guess in guesses]


def _guesses(rgb: Image, boxes: Sequence[Rect]) -> list[Guess]:
    """The likeliest meaning of each, by its own pixels alone."""
    keys = [fingerprint(part(rgb, box.grown(1))) for box in boxes]
    known = {key: guess for key in keys if (guess := _guessed.get(key))}
    new = {key: box for key, box in zip(keys, boxes, strict=True) if key not in known}
    shown = [(key, seen) for key, box in new.items() if (seen := thumbnail(rgb, box)) is not None]
    for start in range(0, len(shown), _BATCH):
        some, thumbnails = zip(*shown[start : start + _BATCH], strict=True)
        network, names = load(MODEL), _meanings(MODEL)
        for key, odds, text in zip(some, *network.outputs(np.stack(thumbnails)), strict=True):
            name = names[best := int(odds[:-1].argmax())]
            is_text = text >= _TEXT and not (name in LETTER_LIKE and odds[best] >= SURE)
            known[key] = _NO_GUESS if is_text else Guess(name, float(odds[best]))
            _guessed.put(key, known[key])
    return [known.get(key, _NO_GUESS) for key in keys]


def give_names(found: Sequence[Detection], views: Sequence[View]) -> None:
    """Name each icon among `found` that has a common meaning."""
    for view in views:
        icons = [one for one in found if one.role == PixelRole.ICON and one.window is view.window]
        boxes = [view.frame.to_pixels(box_of(icon)) for icon in icons]
        for icon, meaning in zip(icons, name_icons(view.frame.pixels, boxes), strict=True):
            if meaning:
                icon.name, icon.labels = meaning.name, SYNONYMS.get(meaning.name, ())
                # What has a meaning is an icon, however faintly its box was seen.
                icon.confidence = max(icon.confidence, WEAK)
        bars = [box_of(o) for o in found if o.window is view.window and "TitleBar" in o.resembles]
        name_window_buttons(icons, bars, view.frame)


def text_odds(ink: Image) -> float:
    """How likely it is that `ink` is a few characters rather than an icon."""
    printed = cv2.cvtColor(255 - np.pad(ink, 1), cv2.COLOR_GRAY2RGB)
    seen = thumbnail(printed, Rect(1, 1, *ink.shape[::-1]))
    if seen is None:
        return 0.0
    (odds,), (text,) = load(SIEVE).outputs(seen[None])
    # Training leaves open whether a bare cross or plus is text.
    return 1.0 if _meanings(SIEVE)[int(odds.argmax())] in LETTER_LIKE else float(text)


def _meanings(model: Path) -> list[str]:
    """The last is "other"."""
    return load(model).metadata["meanings"].split("\n")
