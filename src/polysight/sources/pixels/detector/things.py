"""From what each cell says to whole things, however long they are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from polysight.fusion.spatial import overlap
from polysight.model.geometry import Rect
from polysight.sources.pixels.detector.borders import along_its_line, between_rules, snapped
from polysight.sources.pixels.detector.ink import holds_pale_words
from polysight.sources.pixels.detector.outputs import CELL, REACH, SIDE_OFFSET, Layer
from polysight.sources.pixels.imaging.patches import Image

_LEAST_LIKELY = 0.35
_CORE_DEPTH = 14
_TOLD_BY_THEIR_END = ("dropdown", "spinner")
_LONGEST_END = 40
_BORDERED = ("button", "field", "dropdown", "spinner", "picture")
_STACKED = ("field", "dropdown")
_MAYBE_A_FIELD = 0.25
_SNAP = 4


class Thing(NamedTuple):
    box: Rect
    kinds: dict[str, float]
    """How likely each kind is, the likeliest first."""
    states: dict[str, float]
    agreement: float
    """The share of the cells in the middle of the box that took part: low for a stray guess."""
    borders: int = 0
    """How many of its sides are drawn."""

    @property
    def kind(self) -> str:
        return next(iter(self.kinds))


def things_in(outputs: Image, layer: Layer, gray: Image) -> list[Thing]:
    """`outputs` is channels by rows by columns."""
    logits = outputs[layer.kind_channels]
    kinds = np.exp(logits - logits.max(axis=0))
    kinds /= kinds.sum(axis=0)
    sides = np.expm1(np.minimum(outputs[layer.side_channels] + SIDE_OFFSET, 3)) * CELL
    count, owners = _join(kinds[0] < 1 - _LEAST_LIKELY, sides)
    rows, columns = np.nonzero(owners)
    if not len(rows):
        return []
    order = np.argsort(owners[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    owner = owners[rows, columns] - 1
    starts = np.searchsorted(owner, np.arange(count))

    def mean(values: Image, weights: Image) -> Image:
        return np.asarray(
            np.add.reduceat(values * weights, starts, axis=-1) / np.add.reduceat(weights, starts)
        )

    edges, depths = [], []
    for side, (cells, sign) in enumerate(((columns, -1), (rows, -1), (columns, 1), (rows, 1))):
        outward = sign * (cells + 0.5) * CELL
        depths.append(np.maximum.reduceat(outward, starts)[owner] - outward)
        # The cells that are nearest to a side know best where it is.
        edges.append(sign * mean(outward + sides[side, rows, columns], np.exp(-depths[-1] / 6)))
    even = np.ones(len(rows))
    likely = mean(kinds[:, rows, columns], even)
    at_end = mean(kinds[:, rows, columns], depths[2] < _LONGEST_END)
    told = np.isin(np.array(layer.kinds)[at_end.argmax(axis=0)], _TOLD_BY_THEIR_END)
    likely[:, told] = 0.65 * at_end[:, told] + 0.35 * likely[:, told]
    states = mean(
        1 / (1 + np.exp(-outputs[layer.state_channels][:, rows, columns].clip(-20))), even
    )
    pieces = [
        _Stretch(Rect.from_edges(*box), cells, its_kinds, its_states)
        for box, cells, its_kinds, its_states in zip(
            np.transpose(edges).tolist(), np.bincount(owner), likely.T, states.T, strict=True
        )
    ]
    things: list[Thing] = []
    fields: list[Rect] = []
    for piece in _wholes(pieces):
        for thing in _on_its_borders(piece.thing(layer), gray):
            if thing.kind == "field":
                # Two lengths of one field come to the same ends.
                if any(overlap(thing.box, field) > 0.5 for field in fields):
                    continue
                fields.append(thing.box)
            things.append(thing)
    return things


def _on_its_borders(thing: Thing, gray: Image) -> Iterator[Thing]:
    """Several, if it is a stack of fields that share their borders."""
    if thing.kind in ("item", "field") and thing.kinds["field"] >= _MAYBE_A_FIELD:
        # Stacked fields look like the rows of a list, but those have no box each.
        boxes = between_rules(gray, thing.box)
        if all(all(snapped(gray, box, _SNAP)[1]) for box in boxes):
            both = thing.kinds["field"] + thing.kinds["item"]
            thing = thing._replace(kinds={"field": both} | thing.kinds | {"field": both, "item": 0})
    if thing.kind in _STACKED and thing.box.y < _SNAP and thing.kinds[thing.kind] < 0.5:
        return  # A raised menu bar, with its one or two words, looks a little like a field.
    if thing.kind not in _BORDERED:
        yield thing
        return
    for one in between_rules(gray, thing.box) if thing.kind in _STACKED else [thing.box]:
        rough, drawn = snapped(gray, one, _SNAP)
        if box := along_its_line(gray, rough, drawn) if thing.kind == "field" else rough:
            kinds = thing.kinds
            is_underlined = drawn[3] and not drawn[1]
            if thing.kind == "field" and is_underlined and holds_pale_words(gray, box):
                # Over a rule, a heading would be in full ink. These words are a placeholder.
                kinds = {kind: chance / 3 for kind, chance in kinds.items()}
                kinds["field"] += 2 / 3
            yield thing._replace(box=box, kinds=kinds, borders=sum(drawn))


def _join(inside: Image, sides: Image) -> tuple[int, Image]:
    """Number the groups of neighbouring cells that take each other for parts of one thing.

    Cells near a side are left out, as they may be in two minds about which thing they belong to.
    """
    left, top, right, bottom = sides
    for near, far in ((left, right), (top, bottom)):
        inside = inside & (np.minimum(near, far) >= np.minimum((near + far) / 2 - 5, _CORE_DEPTH))

    def links(ahead: Image, behind: Image, low: Image, high: Image) -> Image:
        reaches = np.minimum(ahead[:, :-1], behind[:, 1:]) > CELL - 1
        shared = np.minimum(low[:, :-1], low[:, 1:]) + np.minimum(high[:, :-1], high[:, 1:])
        joint = np.maximum(low[:, :-1], low[:, 1:]) + np.maximum(high[:, :-1], high[:, 1:])
        return np.asarray(reaches & (shared > 0.6 * joint))

    # Cells go on the even places of a grid of twice the size, and their links between them.
    grid = np.zeros((2 * inside.shape[0] - 1, 2 * inside.shape[1] - 1), np.uint8)
    grid[::2, ::2] = inside
    grid[::2, 1::2] = inside[:, :-1] & inside[:, 1:] & links(right, left, top, bottom)
    grid[1::2, ::2] = inside[:-1] & inside[1:] & links(bottom.T, top.T, left.T, right.T).T
    count, owners = cv2.connectedComponents(grid, connectivity=4)
    return count - 1, owners[::2, ::2]


class _Stretch(NamedTuple):
    box: Rect
    cells: int
    kinds: Image
    states: Image

    def thing(self, layer: Layer) -> Thing:
        ranked = sorted(zip(self.kinds[1:].tolist(), layer.kinds[1:], strict=True), reverse=True)
        # The middle of a large thing is out of sight of its sides, so less is asked of it.
        across, down = (
            min(max((side - 2 * _CORE_DEPTH) / CELL, 1), most)
            for side, most in ((self.box.width, 1000), (self.box.height, REACH / CELL / 2))
        )
        return Thing(
            self.box,
            {kind: chance for chance, kind in ranked},
            dict(zip(layer.states, self.states.tolist(), strict=True)),
            min(1.0, float(self.cells) / (0.6 * across * down)),
        )

    def continues(self, other: _Stretch) -> bool:
        """Whether the two are lengths of one long thing, with some unsure cells between them."""
        shared, both = self.box.intersection(other.box), Rect.around((self.box, other.box))
        if shared is None or self.kinds[1:].argmax() != other.kinds[1:].argmax():
            return False
        return (shared.height > 0.75 * both.height and shared.width > 2 * _CORE_DEPTH) or (
            shared.width > 0.75 * both.width and shared.height > 2 * _CORE_DEPTH
        )

    def joined(self, other: _Stretch) -> _Stretch:
        cells = self.cells + other.cells
        kinds = (self.kinds * self.cells + other.kinds * other.cells) / cells
        return _Stretch(Rect.around((self.box, other.box)), cells, kinds, self.states)


def _wholes(pieces: list[_Stretch]) -> Iterator[_Stretch]:
    """One piece for each thing: the one with most cells takes in or drives out its rivals."""
    pieces = [p for p in pieces if min(p.box.width, p.box.height) >= CELL / 2]
    pieces.sort(key=lambda piece: -piece.cells * (1 - piece.kinds[0]))
    edges = [(p.box.x, p.box.y, p.box.right, p.box.bottom) for p in pieces]
    left, top, right, bottom = np.array(edges).reshape(-1, 4).T.copy()
    free = np.ones(len(pieces), bool)
    for index, piece in enumerate(pieces):
        if not free[index]:
            continue
        free[index], grown = False, True
        while grown:
            box, grown = piece.box, False
            meets = (left < box.right) & (right > box.x) & (top < box.bottom) & (bottom > box.y)
            for rival in (free & meets).nonzero()[0].tolist():
                other = pieces[rival]
                shared = (box.intersection(other.box) or box).area
                if shared < 0.8 * other.box.area and piece.continues(other):
                    piece, free[rival], grown = piece.joined(other), False, True
                elif shared > 0.5 * min(other.box.area, box.area):
                    is_part = other.box.area < box.area / 2 and other.kinds[1:].max() > 0.8
                    free[rival] = is_part and other.kinds.argmax() != piece.kinds.argmax()
        yield piece
