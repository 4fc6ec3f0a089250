"""The OCR source. It loads nothing heavy until it reads."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from polysight.model.detections import Detection, PixelRole
from polysight.model.reading import Reading, Scene
from polysight.selectors.names import fold
from polysight.selectors.words import has_words
from polysight.sources.pixels.memo import Memo
from polysight.sources.pixels.networks import return_freed_memory
from polysight.sources.spec import Source

if TYPE_CHECKING:
    from polysight.sources.pixels.imaging.revising import TextLayouts
    from polysight.sources.pixels.ocr.recognition import Word
    from polysight.sources.pixels.ocr.tesseract import Tesseract

_PATCHES_KEPT = 32
_PHRASES_KEPT = 8192


class OcrReader:
    """One detection per word. Remembers whole patches and single phrases by their pixels."""

    def __init__(self, env: Mapping[str, str] | None = None) -> None:
        self._env = os.environ if env is None else env
        self._patches: Memo[list[Word]] = Memo(_PATCHES_KEPT)
        self._phrases: Memo[list[Word]] = Memo(_PHRASES_KEPT)

    def warm_up(self) -> None:
        """Load the libraries and the recogniser now. Blocks, so call it from a thread."""
        import polysight.sources.pixels.ocr.words  # noqa: F401
        from polysight.sources.pixels.ocr.characters import recogniser

        recogniser()

    @cached_property
    def _tesseract(self) -> Tesseract:
        from polysight.sources.pixels.ocr.tesseract import Tesseract

        return Tesseract(self._env)

    @cached_property
    def _layouts(self) -> TextLayouts:
        from polysight.sources.pixels.imaging.revising import TextLayouts

        return TextLayouts()

    def read(self, scene: Scene) -> Reading:
        from polysight.sources.pixels.imaging.highlights import without
        from polysight.sources.pixels.imaging.patches import Patch
        from polysight.sources.pixels.ocr.words import (
            SecondReading,
            read_words,
            too_long,
            without_the_top,
        )

        reading = Reading()
        phrases: Memo[list[Word]] = Memo(_PHRASES_KEPT) if scene.fresh else self._phrases
        titles = (view.window.title for view in scene.views)
        languages, lacking = self._tesseract.languages(scene.sought, titles)
        for reason in lacking:
            reading.coverage.add(reason, "failed")
        second = SecondReading(languages, partial(self._tesseract.read, languages, scene.deadline))
        unread = 0
        for view in scene.views:
            if (patch := Patch.of(view)) is None:
                continue
            words = None if scene.fresh else self._patches.get((patch.key, languages))
            if words is None:
                layout = self._layouts.of(patch, fresh=scene.fresh)
                patch = replace(patch, gray=without(patch.gray, layout.highlights))
                read = partial(read_words, patch, layout, phrases, scene.deadline, second)
                name = scene.only_name
                passed = too_long(patch, layout, name, phrases) if name else set()
                words, left = read(passed)
                while passed and scene.first_will_do and not (left or _holds(words, name)):
                    words, left = read(passed := without_the_top(passed))
                reading.coverage.passed_over += [patch.to_desktop(each.box) for each in passed]
                unread += left
                return_freed_memory()
                if not (left or passed):
                    self._patches.put((patch.key, languages), words)
            reading.detections += [
                Detection(
                    Source.OCR,
                    PixelRole.WORD,
                    word.text,
                    patch.to_desktop(word.box),
                    view.window,
                    attributes={"confidence": f"{word.confidence:.2f}"},
                    confidence=word.confidence,
                    alternatives=word.alternatives,
                )
                for word in words
            ]
        if unread:
            reading.coverage.add(f"time ran out with {unread} pieces of text unread")
        return reading

    def close(self) -> None:
        self._patches.clear()
        self._phrases.clear()
        vars(self).pop("_layouts", None)


def _holds(words: list[Word], name: str) -> bool:
    return has_words(fold(" ".join(word.text for word in words)), fold(name))
