"""Tell the words that were written from the letters that the recogniser sees in icons."""

from __future__ import annotations

import re
import statistics
import unicodedata

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.icons import text_odds
from polysight.sources.pixels.imaging.edges import kernel
from polysight.sources.pixels.imaging.ink import FAINT, is_one_piece, spans
from polysight.sources.pixels.imaging.patches import Image, part
from polysight.sources.pixels.ocr.likeness import likeness
from polysight.sources.pixels.ocr.recognition import Word, recognize
from polysight.sources.pixels.ocr.signs import read_sign

_SMALLEST_ICON = 11
_SIGNS = frozenset("+×÷%±√π()[]{}<>/*^!?#$€£¥&@")
_LAST_ALPHABETIC = 0x52F
"""The end of Cyrillic."""
_PLAIN_IDEOGRAPHS = frozenset(
    "一二三十口回日目田曰白自且凸凹品中山上下工王丰人个小士土卜门川亘画由四"
)
"""Alone, these are far more often icons."""
_WIDEST = {"Q": 0.92, "v": 1.15, "V": 1.15, "M": 1.5, "W": 1.7, "m": 1.9, "w": 1.9}
"""Width over height. A square Q is a magnifying glass, and a wide V opens a list."""
_NUMERALS_AS_SIGNS = str.maketrans("二一十", "=−+")
_PLUS_OR_MINUS = re.compile(r"\+[1Il|][-−]")


def read_ink(ink: Image, *, leads: bool) -> list[Word]:
    """The words in one phrase. `leads` is true where its place suggests an icon."""
    height, width = ink.shape
    leads = leads and is_one_piece(ink)
    if not leads and (sign := read_sign(ink)):
        return [Word(sign, Rect(0, 0, width, height), 1.0)]
    if height < 5 or _is_bars(ink) or _is_stripes(ink) or _is_spinner(ink) or is_icon(ink):
        return []
    words = [word for word in recognize(ink) if not _is_misread_icon(word, ink)]
    if len(words) == 1 and len(words[0].text) == 1:
        return _lone(words[0], ink, leads)
    if leads:
        return [w for w in words if w.confidence > 0.95 and w.text.isalnum() and w.text.isascii()]
    if (
        len(words) == 1
        and len(words[0].text) == 2
        and width < 1.25 * height
        and words[0].confidence < 0.9
    ):
        return []
    return [
        word._replace(text=_with_signs(word.text))
        for word in words
        if word.confidence >= (0.55 if len(word.text) > 2 else 0.65) and not _is_picture(word.text)
    ]


def is_icon(ink: Image) -> bool:
    """Whether it is so surely one that the recogniser need not be asked."""
    height, width = ink.shape
    return height >= _SMALLEST_ICON and width < 1.6 * height and text_odds(ink) < 0.004


def _is_misread_icon(word: Word, ink: Image) -> bool:
    """One icon, or a row of them, which reads as about a character each."""
    box, own = word.box, part(ink, word.box)
    if box.height < _SMALLEST_ICON or (word.confidence > 0.98 and word.text.isascii()):
        return False
    # Letters stand closer together than icons do.
    inked = cv2.dilate((own > FAINT).view(np.uint8), kernel(3, 1)).any(axis=0)
    pieces = [own[:, start:end] for start, end in spans(inked) if end - start > 0.6 * box.height]
    if len(word.text) > 2 * len(pieces) + 1 or any(p.shape[1] > 3 * box.height for p in pieces):
        return False
    return bool(pieces) and statistics.median(map(text_odds, pieces)) < 0.1


def _with_signs(text: str) -> str:
    """Among other ideographs, 一, 二 and 十 are numerals. Elsewhere they are misread signs."""
    signed = text.translate(_NUMERALS_AS_SIGNS)
    if any(unicodedata.east_asian_width(character) == "W" for character in signed):
        return text
    return "+/−" if _PLUS_OR_MINUS.fullmatch(signed) else signed


def _is_bars(ink: Image) -> bool:
    """Whether every column is even, as in a caret, a separator or the ticks of a scale."""
    body = ink[1:-1] if len(ink) > 12 else ink
    return int((body.max(axis=0) - body.min(axis=0)).max()) < 70


def _is_stripes(ink: Image) -> bool:
    """As a stack of progress bars is. In a line of text, nearly every row has ink."""
    height, width = ink.shape
    return height > 48 and width > 2 * height and bool((ink.max(axis=1) > 127).mean() < 0.4)


def _is_spinner(ink: Image) -> bool:
    """A ring that fades on one side. It is new in every frame, so no memory spares its reading."""
    height, width = ink.shape
    down, across = height // 3, width // 3
    if height < _SMALLEST_ICON or abs(width - height) > height // 4:
        return False
    if (
        ink[down:-down, across:-across].max() > FAINT
        or ink[:: height - 1, :: width - 1].max() > FAINT
    ):
        return False
    halves = np.array_split(ink, 2)
    return any(one.max() < 150 for half in halves for one in np.array_split(half, 2, axis=1))


def _is_picture(text: str) -> bool:
    return all(c in "三≡口凸凹" or unicodedata.category(c) == "So" for c in text)


def _lone(word: Word, ink: Image, leads: bool) -> list[Word]:
    text = unicodedata.normalize("NFKC", word.text)
    width, height = word.box.width, word.box.height
    if text == "×" or (text in "xX" and (width >= height or ink.shape[1] >= ink.shape[0])):
        # The cross that closes a window is bolder than a multiplication sign.
        text, believed = "×", ink.mean() < 0.5 * 255 and likeness(ink, "×") > 0.55 and not leads
    elif _is_ideograph(text):
        believed = word.confidence > 0.99 and text not in _PLAIN_IDEOGRAPHS and not leads
    elif not (text in _SIGNS or (text.isalnum() and ord(text[0]) <= _LAST_ALPHABETIC)):
        believed = False
    elif not text.isascii():
        believed = word.confidence > (0.5 if text in _SIGNS else 0.9) and not leads
    elif text in _SIGNS:
        believed = word.confidence > 0.5 and likeness(ink, text) > 0.3 and not leads
    else:
        believed = _is_letter(text, word.confidence, ink, leads)
    # Out of all context, the recogniser's second guesses are mostly the same letter's other case.
    others = tuple(other for other in word.alternatives if other.lower() != text.lower())
    return [word._replace(text=text, alternatives=others)] if believed else []


def _is_ideograph(text: str) -> bool:
    return len(text) == 1 and "\u4e00" <= text <= "\u9fff"


def _is_letter(text: str, confidence: float, ink: Image, leads: bool) -> bool:
    height, width = ink.shape
    if width > _WIDEST.get(text, 1.2) * height:
        return False
    alike = likeness(ink, text)
    # Most icons are square, and only the widest letters are.
    if leads or (width > 0.9 * height and height > 10):
        if text in "0Oo":
            return alike > 0.89
        return (confidence > 0.45 and alike > 0.82) or (confidence > 0.995 and alike > 0.52)
    return (
        (confidence > 0.4 and alike > 0.75)
        or (confidence > 0.85 and alike > 0.3)
        or confidence > 0.99
    )
