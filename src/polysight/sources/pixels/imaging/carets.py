"""Take the caret out of a phrase, so that its words are the same whether or not it shows."""

import numpy as np

from polysight.sources.pixels.imaging.ink import FAINT, spans
from polysight.sources.pixels.imaging.patches import Image

_EVEN = 12
"""How much the tone of a caret may vary."""


def erase_caret(pixels: Image) -> bool:
    """A caret is an even bar or block from above the letters to below their baseline."""
    height, width = pixels.shape
    if height < 10:
        return False
    # Only a caret reaches the top rows, so what is there must be one bar.
    # A lone 1 or 4 rises a row above the rest of itself too.
    head = pixels[: 2 if height >= 14 and width < 1.2 * height else 1]
    bars = spans(head.max(axis=0) > FAINT // 2)
    if len(bars) != 1:
        return False
    start, end = bars[0]
    if end - start > max(2, height // 10) and (end < width or not start):
        return False
    tone = int(head[0, start])
    column = pixels[:, start:end].astype(np.int16)
    like = np.abs(column - tone) <= _EVEN
    if not like[: len(head)].all() or column[-2:].max(axis=0).min() < tone - _EVEN:
        return False
    rest = pixels.copy()
    rest[:, start:end] = _uncovered(pixels, start, end, tone)
    near = slice(max(start - 1, 0), end + 1)
    is_bare = pixels[:, near].max(axis=1) <= 2 * FAINT
    if tone > 2 * FAINT and is_bare[-3:-1].any() and not is_bare[: height * 2 // 3].any():
        # An I above its mnemonic's underline reaches as far, but is broken at the baseline.
        # The side of a sheet's cursor is broken below that, by its handle.
        broken, letter = int(is_bare.argmax()), rest[:, : height * 2 // 3].max(axis=1) > FAINT
        if start or letter[broken - 1] or not letter[broken - 2]:
            return False
        rest[broken:, near] = 0
    inked = rest > FAINT
    weight = inked.sum(axis=1)
    if np.count_nonzero(weight) < 0.35 * height or weight[-2:].max() >= 0.4 * weight.max():
        return False
    if _is_a_stroke(inked, start, end):
        return False
    pixels[:] = rest
    return True


def _uncovered(pixels: Image, start: int, end: int, tone: int) -> Image:
    column = pixels[:, start:end].astype(np.float32)
    if tone < 225:
        # GTK 4 fades its caret in and out.
        return np.clip((column - tone) * 255 / (255 - tone), 0, 255).astype(np.uint8)
    if column[:-1].min() < tone - FAINT:
        # Qt inverts what lies under it.
        return np.clip(tone - column, 0, 255).astype(np.uint8)
    sides = np.pad(pixels, ((0, 0), (1, 1)))
    crossing: Image = np.minimum(sides[:, start], sides[:, end + 1])[:, None]
    return crossing


def _is_a_stroke(inked: Image, start: int, end: int) -> bool:
    """The stem of a dollar sign, or a | with a space on both sides."""
    height, width = inked.shape
    if start and end < width:
        crossings = spans(inked[:, start - 1] & inked[:, end])
        if len(crossings) > 1 and crossings[0][0] < 0.25 * height:
            return True
    columns = inked.max(axis=0)
    space = height // 4
    spaced = not columns[max(start - space, 0) : end + space].any()
    return bool(spaced and columns[:start].any() and columns[end:].any())
