"""All that the detector makes of one patch."""

from __future__ import annotations

from statistics import median

import cv2

from polysight.fusion.spatial import BoxIndex, share_inside
from polysight.model.detections import WEAK, PixelRole
from polysight.model.geometry import Rect
from polysight.sources.pixels.detector.cells import Cells, read_cells
from polysight.sources.pixels.detector.frames import frames_in
from polysight.sources.pixels.detector.grids import with_grids
from polysight.sources.pixels.detector.ink import words_in
from polysight.sources.pixels.detector.outputs import BOXES, GLYPHS
from polysight.sources.pixels.detector.shapes import Shape, shape_of
from polysight.sources.pixels.detector.splitting import centred_in_bars, split, under_its_label
from polysight.sources.pixels.detector.things import things_in
from polysight.sources.pixels.imaging.patches import Image, Patch

_ENOUGH_WORDS = 5
_ZOOMS = ((19, 2.0), (15, 1.5), (9, 1.0), (0, 2 / 3))
"""How much smaller a window is read, from which height of its text: 9 to 14 at a scale of 100%."""
_MOST_ENLARGED = 1_000_000
"""In pixels. A larger window would take too long."""
_WORTH_SHOWING = 0.35
_SURE_ON_A_PICTURE = 0.9
_SURE_WITHOUT_A_TITLE = 0.7


def find_shapes(patch: Patch, before: Cells | None) -> tuple[list[Shape], Cells]:
    """The shapes, in the patch's pixels, and what to pass as `before` for the window's next one."""
    pixels: Image = patch.frame.pixels
    gray = patch.gray
    if (zoom := _zoom_for(gray)) != 1:
        # The network sees too little of a very large control, and has too few cells for a tiny one.
        method = cv2.INTER_AREA if zoom > 1 else cv2.INTER_CUBIC
        pixels, gray = (
            cv2.resize(one, None, fx=1 / zoom, fy=1 / zoom, interpolation=method)
            for one in (pixels, gray)
        )
    cells = read_cells(pixels, before)
    shapes = [
        shape._replace(box=box)
        for shape in _shapes_in(cells, gray)
        if (box := patch.admit(Rect(*(round(zoom * number) for number in shape.box))))
    ]
    return shapes, cells


def _zoom_for(gray: Image) -> float:
    heights = [word.height for word in words_in(gray, []) if word.width > word.height]
    if len(heights) < _ENOUGH_WORDS:
        return 1
    zoom = next(zoom for least, zoom in _ZOOMS if median(heights) >= least)
    return zoom if gray.size <= _MOST_ENLARGED else max(zoom, 1)


def _shapes_in(cells: Cells, gray: Image) -> list[Shape]:
    """Windows and menus from the front, then the rest from the top."""
    whole = Rect(0, 0, gray.shape[1], gray.shape[0])
    things = (thing for layer in (BOXES, GLYPHS) for thing in things_in(cells.outputs, layer, gray))
    shapes = [
        shape_of(thing, gray)._replace(box=box)
        for thing in things
        if (box := thing.box.intersection(whole))
    ]
    shapes = _without_rings(_off_pictures(shapes))
    glyphs = [s.box for s in shapes if s.role != PixelRole.FRAME and s.confidence >= WEAK]
    ink = words_in(gray, glyphs)
    indexes = [BoxIndex((box, None) for box in boxes) for boxes in (ink, glyphs)]
    shapes = [part for shape in shapes for part in split(shape, *indexes)]
    shapes = [under_its_label(s, indexes[0], gray) if s.is_a("Edit") else s for s in shapes]
    shapes = centred_in_bars(shapes, indexes[0])
    windows: list[Shape] = []
    found: list[Shape] = []
    for box, seen in frames_in(cells.outputs, gray):
        held = [shape for shape in shapes if share_inside(shape.box, box) > 0.7]
        if role := _role_of_frame(box, seen, held):
            windows.append(Shape(PixelRole.FRAME, box, (role,), seen))
            found += with_grids(held, [word for word in ink if box.holds(word.center)], gray)
            shapes = [shape for shape in shapes if share_inside(shape.box, box) <= 0.7]
            ink = [word for word in ink if not box.holds(word.center)]
    found = [s for s in found + with_grids(shapes, ink, gray) if s.confidence >= _WORTH_SHOWING]
    found.sort(key=lambda shape: (shape.box.y, shape.box.x, -shape.box.area))
    return windows + found


def _off_pictures(shapes: list[Shape]) -> list[Shape]:
    """A photograph is full of things that look a little like icons and marks."""
    pictures = [
        shape
        for shape in shapes
        if shape.role == PixelRole.FRAME and shape.is_a("Image") and shape.confidence >= WEAK
    ]
    return [
        shape
        for shape in shapes
        if (shape.confidence >= _SURE_ON_A_PICTURE and not shape.is_a("Image"))
        or not any(p is not shape and share_inside(shape.box, p.box) > 0.7 for p in pictures)
    ]


def _without_rings(shapes: list[Shape]) -> list[Shape]:
    """The focus ring or group box round a check box and its label is no field and no button."""
    marks = BoxIndex(
        (s.box, s) for s in shapes if s.role == PixelRole.MARK and s.confidence >= WEAK
    )

    def is_ring(shape: Shape) -> bool:
        near = marks.touching(shape.box) if shape.is_a("Edit", "Button") else []
        return any(
            mark.confidence > shape.confidence - 0.1
            and shape.box.y < box.center.y < shape.box.bottom
            for box, mark in near
        )

    return [shape for shape in shapes if not is_ring(shape)]


def _role_of_frame(box: Rect, seen: float, held: list[Shape]) -> str:
    """What a frame holds says whether it is a window, a menu, or only a panel."""
    sure = [shape for shape in held if shape.confidence >= WEAK]
    if any(shape.is_a("TitleBar") and shape.box.y - box.y < shape.box.height for shape in sure):
        return "Window"
    if sum(shape.box.area for shape in sure if shape.is_a("MenuItem")) > 0.4 * box.area:
        return "Menu"
    is_dialog = seen >= _SURE_WITHOUT_A_TITLE and any(shape.is_a("Button") for shape in sure)
    return "Window" if is_dialog else ""
