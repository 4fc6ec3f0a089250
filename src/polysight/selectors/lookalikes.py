"""Matching what OCR read through the glyphs that it confuses.

No class of glyphs holds two digits, so different digits never match each other.
"""

import re
from functools import lru_cache

from polysight.model.lookalikes import CYRILLIC_AS_LATIN

_GLYPHS = CYRILLIC_AS_LATIN | str.maketrans(
    {
        **dict.fromkeys("I1|", "l"),
        "0": "O",
        "二": "=",
        "×": "x",
        "’": "'",
        **dict.fromkeys("一−–—", "-"),
    }
)
# Confused only inside a real word: alone, or in a code such as B12, each means itself.
_GLYPHS_IN_WORDS = str.maketrans("582", "SBZ")
_EDGE_PUNCTUATION = ".,:;…!?()[]\"'"
_NUMBERING = re.compile(r"(?<=[a-z])1(?![a-z])")
"""The 1 that ends the letters of a name, as in a1.txt, is no misread l or i."""
_SPACE_NOT_IN_A_NUMBER = re.compile(r"(?<!\d) | (?!\d)")


def shape(word: str) -> str:
    """The same for words that look the same."""
    if len(word) >= 3 and sum(map(str.isalpha, word)) >= max(len(word) - 1, 3):
        word = word.translate(_GLYPHS_IN_WORDS)
    return word.translate(_GLYPHS).replace("rn", "m").replace("vv", "w")


def outline(name: str) -> str:
    """An index key: the same for all names that can match as wholes, and for a few more."""
    letters = name.replace(" ", "").translate(_GLYPHS_IN_WORDS).translate(_GLYPHS).casefold()
    return letters.replace("i", "l").replace("m", "rn").replace("w", "vv")


@lru_cache(maxsize=8192)
def _word_alike(wanted: str, seen: str, any_case: bool) -> bool:
    if wanted == seen or (any_case and wanted.casefold() == seen.casefold()):
        return True
    wanted, seen = (_NUMBERING.sub("¹", word) for word in (wanted, seen))
    if not any_case:
        return shape(wanted) == shape(seen)
    # Only a capital I looks like an l, so "Mail" must not match "Mall" by way of "MAIL".
    spellings = {wanted.lower(), wanted.capitalize()}
    if not wanted.isupper() or len(wanted) <= 2:
        spellings.add(wanted)
    if seen.replace("l", "").isupper() and sum(map(str.isupper, seen)) >= 2:
        spellings.add(wanted.upper())
    readings = {shape(seen).casefold()}
    if sum(map(str.isalpha, seen)) >= 3:
        readings.add(shape(seen.replace("1", "i")).casefold())
    return any(shape(spelling).casefold() in readings for spelling in spellings)


def _words(text: str) -> list[str]:
    return [word.strip(_EDGE_PUNCTUATION) or word for word in text.split()]


def _without_ending(text: str) -> str:
    return text.rstrip(":.… ") or text


def reads_as(wanted: str, seen: str, *, any_case: bool) -> bool:
    """Whether OCR could have read all of `wanted` as `seen`. Both are cleaned."""
    if any_case:
        wanted, seen = _without_ending(wanted), _without_ending(seen)
    wanted_words, seen_words = wanted.split(), seen.split()
    if len(wanted_words) != len(seen_words):
        # OCR drops and adds spaces.
        wanted_words = _SPACE_NOT_IN_A_NUMBER.sub("", wanted).split()
        seen_words = _SPACE_NOT_IN_A_NUMBER.sub("", seen).split()
    return len(wanted_words) == len(seen_words) and all(
        _word_alike(a, b, any_case) for a, b in zip(wanted_words, seen_words, strict=True)
    )


def reads_within(wanted: str, seen: str, *, any_case: bool) -> bool:
    """Whether some run of whole words in `seen` could be `wanted`."""
    wanted_words, seen_words = _words(wanted), _words(seen)
    return any(
        all(_word_alike(word, seen_words[at + n], any_case) for n, word in enumerate(wanted_words))
        for at in range(len(seen_words) - len(wanted_words) + 1)
    )
