"""Where edges show text, once borders, check boxes and arrows are taken out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.arrows import is_arrow
from polysight.sources.pixels.imaging.blobs import find_blobs
from polysight.sources.pixels.imaging.edges import INK_CONTRAST, clear_edges, edges_of
from polysight.sources.pixels.imaging.frames import Outline, find_outlines
from polysight.sources.pixels.imaging.leading import single_lines, unchained
from polysight.sources.pixels.imaging.marks import find_marks
from polysight.sources.pixels.imaging.patches import Image, part
from polysight.sources.pixels.imaging.phrases import Phrase
from polysight.sources.pixels.imaging.textures import find_textures, is_on_even_paper

_FRAME_CONTRAST = 4
_TALLEST_ROOM = 40


@dataclass(frozen=True, slots=True, eq=False)
class InkLayout:
    outlines: list[Outline]
    phrases: list[Phrase]
    textures: list[Rect]


def lay_out(gray: Image, covers: Sequence[Rect] = ()) -> InkLayout:
    faint, edges = clear_edges(gray, _FRAME_CONTRAST, INK_CONTRAST)
    for cover in covers:
        part(edges, cover.grown(1))[:] = 0
    outlines = find_outlines(gray, faint)
    del faint
    walls = np.zeros_like(edges)
    for outline in filter(_is_regular, outlines):
        _erase_border(outline, gray, edges, walls)
    blobs = find_blobs(gray, edges, walls)
    marks = find_marks(gray, edges_of(gray, _FRAME_CONTRAST), blobs.boxes)
    taken = [mark.box.grown(1) for mark in marks]
    for box in taken:
        part(walls, box)[:] = 1
    outlines += [_outline_of(box) for box in blobs.hollows]
    outlines = [outline for outline in outlines if not _within(outline.inside, taken)]
    outlines.sort(key=lambda outline: -outline.inside.area)
    loose = [
        box
        for box in blobs.boxes
        if not (walls[box.y, box.x] and _within(box, taken)) and not _is_scrap(box, walls, outlines)
        if not _is_stub(box, gray, walls)
    ]
    arrows = [box for box in loose if is_arrow(gray, box) and _stands_apart(box, edges)]
    loose = [box for box in loose if box not in arrows]
    phrases = [
        p
        for p in single_lines(unchained(loose, edges), walls, edges)
        if not _is_speck(p.box, outlines)
    ]
    textures = find_textures(gray, blobs.tangles, [phrase.box for phrase in phrases])

    def is_clear(box: Rect) -> bool:
        return not any(area.holds(box.center) for area in textures) or is_on_even_paper(gray, box)

    return InkLayout(
        [
            o
            for o in outlines
            if o.inside.width > 2 * o.inside.height or not _within(o.inside, textures)
        ],
        [phrase for phrase in phrases if is_clear(phrase.box)],
        textures,
    )


def _outline_of(box: Rect) -> Outline:
    x, y, width, height = inside = box.grown(-2)
    corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    return Outline(box, inside, np.array(corners, np.int32)[:, None])


def _stands_apart(box: Rect, edges: Image) -> bool:
    """False for an accent, and for a part of a letter or an icon."""
    own = Rect(box.x, box.y, box.width + 1, box.height + 1)
    return cv2.countNonZero(part(edges, own.grown(3))) == cv2.countNonZero(part(edges, own))


def _is_scrap(box: Rect, walls: Image, outlines: list[Outline]) -> bool:
    """What is left of a border: a deep bevel, or the end of a box that a caret has cut off."""
    if box.height >= 15 and 2 * box.width < box.height and _is_a_side(box, outlines):
        return True
    if box.height < 18:
        return False
    if box.width <= 5:
        return bool(part(walls, box.grown(2)).any())
    reach = box.grown(2)
    return box.height > 24 and any(
        2 * inside.area > box.area and reach.encloses(inside) for _, inside, _ in outlines
    )


def _is_stub(box: Rect, gray: Image, walls: Image) -> bool:
    """The end of a rule that runs out of a box. A dash has paper on both sides."""
    if box.height > 2 or not part(walls, box.grown(2)).any():
        return False
    ends = (part(gray, Rect(x, box.y, 6, 1)) for x in (box.x - 3, box.right - 3))
    return any(end.size == 6 and np.ptp(end) <= _FRAME_CONTRAST for end in ends)


def _is_a_side(box: Rect, outlines: list[Outline]) -> bool:
    return any(
        max(abs(box.y - outer.y), abs(box.bottom - outer.bottom)) <= 3
        and (box.x <= outer.x + 1 < box.right or box.x < outer.right - 1 <= box.right)
        for outer, _, _ in outlines
    )


def _is_speck(box: Rect, outlines: list[Outline]) -> bool:
    """A dot alone is text only as the label of a key."""
    if max(box.width, box.height) > 4:
        return False
    return not any(
        inside.encloses(box.grown(3))
        and inside.width < 200
        and inside.encloses(box.grown(inside.height // 6))
        and abs(inside.center.x - box.x) <= 4
        for _, inside, _ in outlines
    )


def _within(box: Rect, others: list[Rect]) -> bool:
    return any(other.encloses(box) for other in others)


def _is_regular(outline: Outline) -> bool:
    """Whether its corners are at most rounded. What lies in a larger notch is not its border."""
    inside = outline.inside
    xs, ys = outline.hull[:, 0].T
    radius = min(inside.width, inside.height, 120) / 2 + 3
    sides = (
        (xs[ys <= ys.min() + 1], inside.x, inside.right),
        (xs[ys >= ys.max() - 1], inside.x, inside.right),
        (ys[xs <= xs.min() + 1], inside.y, inside.bottom),
        (ys[xs >= xs.max() - 1], inside.y, inside.bottom),
    )
    return all(max(side.min() - start, end - side.max()) <= radius for side, start, end in sides)


def _erase_border(outline: Outline, gray: Image, edges: Image, walls: Image) -> None:
    """Move a box's border from `edges` to `walls`, which frees the text that touches it."""
    x, y, width, height = outline.outer
    area = part(edges, Rect(x, y, width + 1, height + 1))
    border = np.full_like(area, 255)
    hull = outline.hull - np.array((x, y), np.int32)
    cv2.fillConvexPoly(border, hull, (0,))
    if len(hull) > 12:
        # The hull of a curve cuts across the steps of its edge.
        cv2.polylines(border, [hull], True, (255,))
    # A side turns its corners into borders that neighbours have claimed already.
    drawn = cv2.bitwise_or(area, part(walls, Rect(x, y, width + 1, height + 1)))
    for letter in _letters_on(border, drawn, outline, gray):
        part(border, letter)[:] = 0
    crossed = cv2.countNonZero(cv2.bitwise_and(area, border))
    faint = crossed < 0.9 * (width + height)
    if faint and crossed:
        # Strong ink on a faint border is something else, such as a label under a halo.
        strong = edges_of(part(gray, Rect(x, y, width + 1, height + 1)), 2 * INK_CONTRAST)
        area &= ~border | strong
    elif crossed:
        area &= ~border
    if not (faint and _is_disc(outline)):
        part(walls, Rect(x, y, width + 1, height + 1))[:] |= border


def _letters_on(border: Image, edges: Image, outline: Outline, gray: Image) -> Iterator[Rect]:
    """On noisy or shaded paper, the room beside a label passes for a box with a letter as its side.

    Unlike a side, a letter turns no corner, and the rest of its word lies beyond it.
    """
    x, y, width, height = outline.outer
    if height > _TALLEST_ROOM:
        return
    for row in cv2.connectedComponentsWithStats(cv2.bitwise_and(edges, border))[2][1:, :4].tolist():
        piece = Rect(*row)
        if piece.width < width / 2 and 4 < piece.height <= outline.inside.height + 1:
            beyond = x - 3 if piece.center.x < width / 2 else x + width
            rest = part(gray, Rect(beyond, y + piece.y, 4, piece.height))
            if rest.size and np.ptp(rest) > 2 * INK_CONTRAST:
                yield Rect(piece.x - 2, piece.y, piece.width + 4, piece.height)


def _is_disc(outline: Outline) -> bool:
    return bool(cv2.contourArea(outline.hull) < 0.8 * outline.inside.area)
