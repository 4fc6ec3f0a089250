"""Part lines of text that are set so tightly that they touch."""

from collections.abc import Iterator, Sequence

import numpy as np

from polysight.fusion.spatial import BoxIndex
from polysight.model.geometry import Rect
from polysight.sources.pixels.imaging.patches import Image, part
from polysight.sources.pixels.imaging.phrases import Phrase, find_phrases

_LOWEST_LINE = 7


def unchained(blobs: list[Rect], edges: Image) -> list[Rect]:
    """`blobs`, cut where the tail of one letter touches the head of a letter on the next line."""
    if not blobs:
        return []
    table = np.array(blobs)
    letters = table[table[:, 3] >= _LOWEST_LINE]
    tall = max(2 * _LOWEST_LINE + 3, 1.55 * np.median(letters[:, 3])) if len(letters) else np.inf
    return [
        piece
        for blob in blobs
        for piece in (_cut(blob, letters, edges) if blob.height >= tall else [blob])
    ]


def _cut(blob: Rect, letters: Image, edges: Image) -> list[Rect]:
    x, y, width, height = letters.T
    gap = np.maximum(x - blob.right, blob.x - x - width)
    middle = y + height // 2
    near = letters[(gap < 0.8 * height) & (middle > blob.y) & (middle < blob.bottom)]
    boxes = list(map(Rect._make, near.tolist()))
    # The dots and holes of large letters are no lines of their own.
    least = (
        0.2 * blob.height
        if sum(box.height > 0.6 * blob.height for box in boxes) < 2
        else 0.36 * blob.height
    )
    beside = [box for box in boxes if least < box.height < blob.height / 1.5]
    pieces, top, line = [], blob.y, None
    for box in sorted(beside, key=lambda box: box.bottom):
        if line and box.y >= line.bottom and not _is_one_glyph(line, box, blob):
            strip = edges[line.bottom : box.y + 2, blob.x : blob.right + 1]
            weight = np.count_nonzero(strip, axis=1)
            if weight.min() <= 4 + blob.width // 5:
                neck = line.bottom + len(weight) - 1 - int(weight[::-1].argmin())
                pieces.append(Rect.from_edges(blob.x, top, blob.right, neck - 1))
                top, line = neck, box
        line = line or box
    pieces.append(Rect.from_edges(blob.x, top, blob.right, blob.bottom))
    return [_narrowed(piece, edges) for piece in pieces if piece.height > 0]


def _is_one_glyph(upper: Rect, lower: Rect, blob: Rect) -> bool:
    """The dots of a large colon, or the holes of a large B."""
    return abs(upper.x - lower.x) <= 1 and (upper[2:] == lower[2:] or blob.height > 28)


def _narrowed(box: Rect, edges: Image) -> Rect:
    columns = np.flatnonzero(part(edges, box).max(axis=0))
    if not columns.size:
        return box
    return Rect(box.x + int(columns[0]), box.y, int(columns[-1] - columns[0]) + 1, box.height)


def single_lines(blobs: Sequence[Rect], walls: Image, edges: Image) -> Iterator[Phrase]:
    """The phrases of `blobs`, with none that spans two lines or repeats a part of another."""
    phrases = dict.fromkeys(_parted(blobs, walls, edges))
    index = BoxIndex((phrase.box, phrase) for phrase in phrases)
    for phrase in phrases:
        box = phrase.box
        around = (other for other, _ in index.holding(box, 0.9) if other.area > box.area)
        if all(other.height > 2 * box.height for other in around):
            yield phrase


def _parted(blobs: Sequence[Rect], walls: Image, edges: Image) -> Iterator[Phrase]:
    for phrase in find_phrases(blobs, walls):
        box = phrase.box
        seam = _seam(part(edges, box))
        if seam is None:
            yield phrase
            continue
        own = [blob for blob in blobs if box.encloses(blob)]
        above = box._replace(height=seam)
        for half in (above, *box.without([above])):
            yield from _parted([*filter(None, map(half.intersection, own))], walls, edges)


def _seam(edges: Image) -> int | None:
    """A row between two full ones that fewer strokes cross than there could be letters."""
    height, width = edges.shape
    margin = max(_LOWEST_LINE, min(height // 4, 12))
    if height <= 2 * margin + 2 or width < height:
        return None
    weight = np.count_nonzero(edges, axis=1)
    row = margin + int(weight[margin:-margin].argmin())
    strokes = np.count_nonzero(edges[row, 1:] > edges[row, :-1])
    # An underline is full too, but only for a row or two.
    fullest = (np.sort(side)[-min(5, len(side))] for side in (weight[:row], weight[row:]))
    parted = min(fullest) > max(2.2 * weight[row], 0.08 * width)
    return (
        row
        if parted and strokes < 0.75 * width / height + 1 and weight[row] < 0.2 * width
        else None
    )
