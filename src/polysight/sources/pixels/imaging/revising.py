"""Where the text is, laid out again only around what has changed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import cv2

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.changes import changed_boxes
from polysight.sources.pixels.imaging.highlights import Highlight, find_highlights, without
from polysight.sources.pixels.imaging.layout import lay_out
from polysight.sources.pixels.imaging.patches import Image, Patch, fingerprint, part
from polysight.sources.pixels.imaging.phrases import Phrase
from polysight.sources.pixels.imaging.textures import joined
from polysight.sources.pixels.memo import Memo
from polysight.sources.pixels.networks import return_freed_memory

T = TypeVar("T")
_GRID = 16
_MARGIN = 4
_LARGEST_FIELD = 60_000
_MOST_CHANGES = 24


class TextLayout(NamedTuple):
    phrases: frozenset[Phrase]
    textures: list[Rect]
    boxes: frozenset[Rect]
    """The outside of each outlined box."""
    highlights: frozenset[Highlight]


class TextLayouts:
    """Remembers the last picture of each size, which is mostly the last of each window."""

    def __init__(self) -> None:
        self._last: Memo[tuple[Image, TextLayout]] = Memo(4)
        self._parts: Memo[TextLayout] = Memo(256)

    def of(self, patch: Patch, *, fresh: bool) -> TextLayout:
        key = patch.gray.shape, patch.covers
        last = None if fresh else self._last.get(key)
        whole = Rect(0, 0, *patch.gray.shape[::-1])
        layout = last and self._revised(patch, whole, *last)
        if not layout:
            return_freed_memory()
            layout = _layout_of(patch.gray, whole, patch.covers)
            return_freed_memory()
        self._last.put(key, (patch.gray, layout))
        return layout

    def _revised(
        self, patch: Patch, whole: Rect, before: Image, layout: TextLayout
    ) -> TextLayout | None:
        """None where the surroundings of a change do not explain it, so that all must be redone.

        A part laid out by itself has faults at its edges. They are the same before and after the
        change, so only the difference between the two is taken.
        """
        changes = changed_boxes(cv2.absdiff(before, patch.gray), 15)
        if len(changes) > _MOST_CHANGES:
            return None
        areas = joined(_surroundings(change, layout, whole) for change in changes)
        if 4 * sum(area.area for area in areas) > whole.area:
            return None
        if any(texture.intersection(change) for texture in layout.textures for change in changes):
            return None
        phrases, textures, boxes, highlights = layout
        for area in areas:
            then, now = (self._part(gray, area, patch.covers) for gray in (before, patch.gray))
            own = [change.grown(2) for change in changes if area.encloses(change)]
            touched = {p for p in phrases if any(map(p.box.intersection, own))}
            gone, new = then.phrases - now.phrases, now.phrases - then.phrases
            agrees = touched <= then.phrases and gone <= phrases and then.textures == now.textures
            if not agrees or any(_is_cut(phrase.box, area, whole) for phrase in new):
                return None
            phrases = _changed(phrases, then.phrases, now.phrases)
            boxes = _changed(boxes, then.boxes, now.boxes)
            highlights = _changed(highlights, then.highlights, now.highlights)
        return TextLayout(phrases, textures, boxes, highlights)

    def _part(self, gray: Image, area: Rect, covers: tuple[Rect, ...]) -> TextLayout:
        key = fingerprint(part(gray, area)), area, covers
        if (layout := self._parts.get(key)) is None:
            self._parts.put(key, layout := _layout_of(gray, area, covers))
        return layout


def _changed(known: frozenset[T], then: frozenset[T], now: frozenset[T]) -> frozenset[T]:
    return (known - (then - now)) | (now - then)


def _layout_of(gray: Image, area: Rect, covers: Sequence[Rect]) -> TextLayout:
    x, y = area[:2]
    selected = find_highlights(own := part(gray, area))
    ink = lay_out(without(own, selected), [cover.moved(-x, -y) for cover in covers])
    return TextLayout(
        frozenset(phrase._replace(box=phrase.box.moved(x, y)) for phrase in ink.phrases),
        [texture.moved(x, y) for texture in ink.textures],
        frozenset(outline.outer.moved(x, y) for outline in ink.outlines),
        frozenset(each._replace(box=each.box.moved(x, y)) for each in selected),
    )


def _surroundings(change: Rect, layout: TextLayout, whole: Rect) -> Rect:
    """With the field that it lies in, or else with the rest of its lines."""
    fields = [box for box in layout.boxes if box.area < _LARGEST_FIELD and box.encloses(change)]
    if fields:
        return min(fields, key=_area).grown(_MARGIN + 2).intersection(whole) or whole
    area = _with_its_lines(change, layout.phrases)
    # On a grid, the same part comes up again and is remembered.
    left, top, right, bottom = (e // _GRID for e in (area.x, area.y, area.right, area.bottom))
    snapped = Rect.from_edges(*(e * _GRID for e in (left - 1, top - 1, right + 2, bottom + 2)))
    return snapped.intersection(whole) or whole


def _with_its_lines(change: Rect, phrases: Iterable[Phrase]) -> Rect:
    rows = change.grown(2)
    level = {p.box for p in phrases if p.box.y < rows.bottom and rows.y < p.box.bottom}
    while near := {box for box in level if box.grown(2 * box.height).intersection(change)}:
        change, level = Rect.around((change, *near)), level - near
    return change


def _is_cut(box: Rect, area: Rect, whole: Rect) -> bool:
    return not area.encloses(box.grown(_MARGIN).intersection(whole) or box)


def _area(box: Rect) -> int:
    return box.area
