"""Joining the pages of a scrolled table. Rows go by their place, as they may read alike."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from statistics import median, median_low, mode
from typing import NamedTuple

from polysight.model.geometry import Rect

_LEAST_AGREEMENT = 0.6
_AMPLE_PROOF = 3
_WORD_GAP = 0.7
"""Of a line's height. Words that are further apart in every row stand in different columns."""


class Piece(NamedTuple):
    """A cell, or one word of it."""

    box: Rect
    text: str
    is_cell: bool = True
    heads: bool = False
    words: tuple[Piece, ...] = ()
    """Of a cell whose edges are only a guess."""

    def moved(self, dx: int) -> Piece:
        words = tuple(word.moved(dx) for word in self.words)
        return self._replace(box=self.box.moved(dx, 0), words=words)


class RowLine(NamedTuple):
    y: float
    """Of its middle."""
    height: int
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces if piece.text)

    def is_at(self, y: float) -> bool:
        return abs(self.y - y) <= max(3, self.height / 3)

    def moved(self, dy: float) -> RowLine:
        return self._replace(y=self.y + dy)


def lines_of(pieces: Iterable[Piece]) -> list[RowLine]:
    groups: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.center.y):
        last = groups[-1][0].box if groups else None
        if last and piece.box.center.y - last.center.y < max(last.height, piece.box.height) / 2:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [
        RowLine(
            median(piece.box.center.y for piece in group),
            max(piece.box.height for piece in group),
            tuple(sorted(group, key=lambda piece: piece.box.x)),
        )
        for group in groups
    ]


def on_their_lines(cells: Sequence[Piece], words: Collection[Piece]) -> list[Piece]:
    """Guessed cells, at the height of their words. Their edges are less sure than that.

    Among rows of one line, one whose every cell has several, or whose lines are a row's height
    apart, is taken for as many rows.
    """
    rows = [
        {cell: lines_of(w for w in words if cell.box.holds(w.box.center)) for cell in row.pieces}
        for row in lines_of(cells)
    ]
    depths = [min(filter(None, map(len, row.values())), default=0) for row in rows]
    usual, placed = median([cell.box.height for cell in cells] or [0]), list[Piece]()
    for row, depth in zip(rows, depths, strict=True):
        boxes = [word.box for lines in row.values() for line in lines for word in line.pieces]
        middles = [line.y for line in lines_of(Piece(box, "") for box in boxes)]
        is_parted = any(below - above > usual for above, below in pairwise(middles))
        if (depth > 1 or is_parted) and depths.count(1) > len(depths) / 2:
            placed += [
                _level_with(cell, [word.box for word in line.pieces])._replace(
                    text=line.text, words=line.pieces
                )
                for cell, lines in row.items()
                for line in lines
            ]
        elif boxes:
            placed += [
                _level_with(cell, boxes)._replace(
                    words=tuple(w for one in lines for w in one.pieces)
                )
                for cell, lines in row.items()
            ]
        else:
            placed += [cell for cell in row if cell.box.height > usual / 2]
    return placed


def _level_with(cell: Piece, boxes: Sequence[Rect]) -> Piece:
    around = Rect.around(boxes)
    return cell._replace(box=cell.box._replace(y=around.y, height=around.height))


def is_unmoved(before: Sequence[RowLine], after: Sequence[RowLine]) -> bool:
    """Whether two looks show the same page. A few lines may be read differently."""
    same = sum(any(_is_same(old, new, 0) for old in before) for new in after)
    # Twins match wherever the page stands, so they excuse no difference.
    return same >= max(len(before), len(after)) - len({line.text for line in after}) // 8


def repeats(lines: Sequence[RowLine]) -> bool:
    """Whether they are one row, or a few, over and over. Such a page can move and look the same."""
    texts = [line.text for line in lines]
    return any(texts[period:] == texts[:-period] for period in range(1, len(texts) // 2 + 1))


def fixed_lines(before: Sequence[RowLine], after: Sequence[RowLine]) -> int:
    """How many of the first lines stayed put in a scroll, as a header does."""
    count = 0
    for old, new in zip(before, after, strict=False):
        # A row in a run of twins only seems to have stayed.
        twins = max(sum(line.text == old.text for line in page) for page in (before, after))
        if not _is_same(old, new, 0) or twins > 1:
            break
        count += 1
    return count


class Fit(NamedTuple):
    shift: float
    proof: int
    """How often the text changes from line to line in both alike, less the lines that differ."""


def fits(known: Sequence[RowLine], page: Sequence[RowLine], least: float, most: float) -> list[Fit]:
    """The distances, within these limits, by which `page` fits onto what is known."""
    near = [
        old for old in known if page and page[0].y + least - 99 < old.y < page[-1].y + most + 99
    ]
    offered = sorted(old.y - new.y for new in page for old in near if old.text == new.text)
    scores: dict[Fit, float] = {}
    for shift in _distinct([shift for shift in offered if least <= shift <= most]):
        shared = [new for new in page if near[0].y - 3 <= new.y + shift <= near[-1].y + 3]
        agree = [new if any(_is_same(old, new, shift) for old in near) else None for new in shared]
        changes = sum(bool(a and b and a.text != b.text) for a, b in pairwise(agree))
        count = len(agree) - agree.count(None)
        score = count / len(shared) if count >= min(2, len(near) - 1) and shared else 0
        scores[Fit(shift, changes - agree.count(None))] = score
    best = max([_LEAST_AGREEMENT, *scores.values()])
    # One misread line must not let a few twins outdo a whole page.
    return [
        fit
        for fit, score in scores.items()
        if score == best or (score >= _LEAST_AGREEMENT and fit.proof >= _AMPLE_PROOF)
    ]


def _distinct(shifts: Sequence[float]) -> list[float]:
    """The middle one of each group. Lines that were read from pixels are a little out of place."""
    groups: list[list[float]] = []
    for shift in shifts:
        if not groups or shift - groups[-1][-1] > 3 or shift - groups[-1][0] > 8:
            groups.append([])
        groups[-1].append(shift)
    return list(map(median_low, groups))


def proven(found: Sequence[Fit]) -> float | None:
    """The one shift that the rows vouch for. Twins fit onto each other, and prove nothing."""
    if not found:
        return None
    best, *others = sorted(found, key=lambda fit: -fit.proof)
    is_sure = best.proof >= _AMPLE_PROOF and others[0].proof <= 1 if others else best.proof > 0
    return best.shift if is_sure else None


def _is_same(old: RowLine, new: RowLine, shift: float) -> bool:
    return old.is_at(new.y + shift) and old.text == new.text


def without_empty_margins(
    header: Sequence[RowLine], body: Sequence[RowLine]
) -> tuple[list[RowLine], list[RowLine]]:
    """A drawn grid goes on below its last row and beyond its last column."""
    filled = [(n, p) for n, line in enumerate((*header, *body)) for p in line.pieces if p.text]
    end = max((n + 1 for n, _ in filled), default=0)
    right = max((piece.box.right for _, piece in filled), default=0)
    lines = [
        line._replace(pieces=tuple(piece for piece in line.pieces if piece.box.center.x < right))
        for line in (*header, *body)[:end]
    ]
    return lines[: len(header)], lines[len(header) :]


def ends_in_a_caption(lines: Sequence[RowLine]) -> bool:
    """A lone phrase that follows evenly spaced rows, out of step, is under the table."""
    *steps, last = [below.y - above.y for above, below in pairwise(lines)] or [0]
    if len(steps) < 3 or len({piece.box.x for piece in lines[-1].pieces if piece.text}) > 1:
        return False
    pitch = median(steps)
    is_even = all(abs(step - pitch) <= pitch / 4 for step in steps)
    return is_even and last > pitch and abs(last - round(last / pitch) * pitch) > pitch / 4


def with_blank_lines(lines: Sequence[RowLine]) -> list[RowLine]:
    """A row with nothing in it shows only as a gap between evenly spaced ones."""
    steps = [below.y - above.y for above, below in pairwise(lines)]
    pitch = median(steps) if len(steps) > 2 else 0
    if not pitch or any(abs(step - round(step / pitch) * pitch) > pitch / 4 for step in steps):
        return list(lines)
    filled = [lines[0]]
    for line, step in zip(lines[1:], steps, strict=True):
        missing = range(round(step / pitch) - 1, 0, -1)
        filled += [RowLine(line.y - n * pitch, line.height, ()) for n in missing] + [line]
    return filled


def columns_of(header: Sequence[RowLine], body: Sequence[RowLine]) -> list[range]:
    """The stretch across that each column takes up."""
    filled, headed = _stretches(body), _stretches(header)
    columns: list[range] = []
    lacking = None
    for stretch in _stretches([*header, *body]):
        has_values = any(_overlap(stretch, other) for other in filled)
        has_header = any(_overlap(stretch, other) for other in headed)
        # A header and its values may be set to different sides of their column.
        if (has_values, has_header) == lacking:
            columns[-1], lacking = range(columns[-1].start, stretch.stop), None
        else:
            columns.append(stretch)
            lacking = (not has_values, not has_header)
    return columns


def in_even_columns(header: Sequence[RowLine], body: Sequence[RowLine]) -> list[RowLine]:
    """Each page's cells are guessed anew, and far less well once the header has scrolled away."""

    def is_guessed(line: RowLine) -> bool:
        return len(line.pieces) > 1 and any(piece.words for piece in line.pieces)

    if any(map(is_guessed, header)):
        pattern = body[:3]
    elif guessed := list(filter(is_guessed, body)):
        usual = mode(len(line.pieces) for line in guessed)
        pattern = [next(line for line in guessed if len(line.pieces) == usual)]
    else:
        return list(body)
    columns = columns_of(header, pattern)
    return [_cut_to(columns, line) for line in body]


def _cut_to(columns: Sequence[range], line: RowLine) -> RowLine:
    """With each guessed cell that spans several of `columns` in its phrases, one to a column."""
    pieces: list[Piece] = []
    for piece in line.pieces:
        own = range(piece.box.x, piece.box.right)
        spans = piece.words and sum(_overlap(own, column) for column in columns) > 1
        for phrase in _phrases(piece.words) if spans else [piece]:
            x = phrase.box.center.x
            column = min(columns, key=lambda each: max(each.start - x, x - each.stop))
            box = phrase.box._replace(x=column.start, width=len(column))
            pieces.append(phrase._replace(box=box, is_cell=True))
    return line._replace(pieces=tuple(pieces))


def _phrases(words: Sequence[Piece]) -> list[Piece]:
    stretches = _stretches([RowLine(0, 0, tuple(words))])
    groups = [[word for word in words if word.box.center.x in each] for each in stretches]
    return [
        Piece(Rect.around(word.box for word in group), " ".join(word.text for word in group))
        for group in groups
    ]


def cells_of(line: RowLine, columns: Sequence[range]) -> list[str]:
    return [
        " ".join(p.text for p in line.pieces if p.text and p.box.center.x in column)
        for column in columns
    ]


def _stretches(lines: Sequence[RowLine]) -> list[range]:
    found: list[range] = []
    for piece in sorted((p for line in lines for p in line.pieces), key=lambda p: p.box.x):
        box = piece.box
        # Neighbouring cells may share their border.
        reach = -min(4, box.width // 3) if piece.is_cell else _WORD_GAP * box.height
        if found and box.x - found[-1].stop < reach:
            found[-1] = range(found[-1].start, max(found[-1].stop, box.right))
        else:
            found.append(range(box.x, box.right))
    return found


def _overlap(a: range, b: range) -> bool:
    return min(a.stop, b.stop) - max(a.start, b.start) > min(len(a), len(b)) / 2
