"""Reading an area that scrolls sideways a strip at a time, as if it were wide enough for all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from polysight.engine.act.wheel import Wheel
from polysight.engine.content.stitching import Piece, RowLine, lines_of
from polysight.model.deadline import Deadline

_STRIDE = 0.5
"""Of the width that scrolls. The rest is seen twice, so that no word is only seen cut."""
_JITTER = 2
_NOWHERE = -(2**20)
_FIRST_BURST, _LARGEST_BURST = 3, 2000
_LEAST_AGREEMENT, _LEAST_LEAD = 0.6, 0.1
_UNFITTING = "it scrolls sideways, and the columns out of view could not be fitted on"


class _Stop(NamedTuple):
    notches: int
    shift: int
    """Both count from the left end."""


class Strips:
    def __init__(self, wheel: Wheel, look: Callable[[], list[RowLine]]) -> None:
        self._wheel, self._look = wheel, look
        self._stops = [_Stop(0, 0)]
        self._at = 0
        """Notches from the left end, or more."""
        self._home = 0
        self._edge = wheel.area.x
        """Columns to the left of this stay put."""

    @property
    def are_several(self) -> bool:
        return len(self._stops) > 1

    def survey(self, start: list[RowLine], deadline: Deadline) -> str:
        """Find the places from which all the columns show. Why there are none, if that is so."""
        page, burst = start, _FIRST_BURST
        while not deadline.expired and (now := self._turned(-burst, page)):
            page, burst = now, min(4 * burst, _LARGEST_BURST)
        passed, notches = [(self._stops[0], page)], 1
        while True:
            now = self._turned(notches, page)
            self._at += notches  # Blank columns look the same wherever they stand.
            if now is None:
                break
            # A sheet goes on beyond its last column.
            if all(likes and piece.box.x <= self._edge + 3 for piece, likes in _pairs(page, now)):
                self._go(self._at - notches)
                break
            if len(passed) == 1:
                self._edge = max(self._edge, _frozen_until(page, now))
            moved = _shift(page, now, self._edge, self._wheel.area.right)
            if moved is None and notches > 1:
                self._go(self._at - notches)
                notches //= 2
                continue
            if moved is None or deadline.expired:
                self._stops = self._stops[:1]
                self._go(0)
                return _UNFITTING
            stop = _Stop(self._at, passed[-1][0].shift + moved)
            passed.append((stop, page := now))
            reach = _STRIDE * (self._wheel.area.right - self._edge)
            if len(self._stops) > 1 and stop.shift - self._stops[-2].shift <= reach:
                self._stops.pop()
            self._stops.append(stop)
            notches = max(1, int(reach * passed[1][0].notches / passed[1][0].shift))
        if len(passed) > 1:
            self._home = self._notches_to(start, passed)
        return ""

    def page(self) -> list[RowLine]:
        """The lines in view, with each piece where it would be if nothing had scrolled."""
        pieces: list[Piece] = []
        for before, stop in zip([None, *self._stops], self._stops, strict=False):
            self._go(stop.notches)
            lines = self._look()
            if len(self._stops) == 1:
                return lines
            if before is None:
                pieces = [piece for line in lines for piece in line.pieces]
                continue
            seam = (self._edge + stop.shift + self._wheel.area.right + before.shift) // 2
            # A cell that runs out of view may have swallowed the start of the next.
            border, start = self._wheel.area.right + before.shift - 8, self._edge + stop.shift
            cut = [p.box.x - 3 for p in pieces if start + 3 < p.box.x < border < p.box.right]
            seam = min([seam, *cut])
            pieces = [piece for piece in pieces if piece.box.x < seam]
            pieces += _beyond(lines_of(pieces), lines, stop.shift, seam)
        return lines_of(pieces)

    def show(self, column: range) -> int:
        """Bring a column into view. Gives how far to the left of its place it then is."""
        middle = (column.start + column.stop - self._edge - self._wheel.area.right) / 2
        stop = min(self._stops, key=lambda each: abs(each.shift - middle))
        self._go(stop.notches)
        return stop.shift

    def go_home(self) -> None:
        self._go(self._home)

    def _go(self, notches: int) -> None:
        # The last turn may have been a short one, so the way back leads by the left end.
        if notches < self._at:
            self._wheel.turn(-self._at, 0)
            self._at = 0
        if notches > self._at:
            self._wheel.turn(notches - self._at, 0)
            self._at = notches

    def _turned(self, notches: int, before: list[RowLine]) -> list[RowLine] | None:
        """None if nothing moved."""
        if not self._wheel.turn(notches, 0):
            return None
        after = self._look()
        return None if _is_unmoved(before, after) else after

    def _notches_to(self, start: list[RowLine], passed: list[tuple[_Stop, list[RowLine]]]) -> int:
        per_notch = passed[1][0].shift / passed[1][0].notches
        for stop, page in passed:
            if _is_unmoved(page, start):
                return stop.notches
        for stop, page in passed:
            if moved := _shift(page, start, self._edge, self._wheel.area.right):
                return round((stop.shift + moved) / per_notch)
        return 0


def _pairs(before: Sequence[RowLine], after: Sequence[RowLine]) -> list[tuple[Piece, list[int]]]:
    """Each piece of `after`, with how far to the left of its likes on that line it stands."""
    return [
        (piece, [old.box.x - piece.box.x for old in olds if old.text == piece.text])
        for line in after
        for olds in [[old for other in before if other.is_at(line.y) for old in other.pieces]]
        for piece in line.pieces
        if piece.text
    ]


def _has(shifts: Sequence[int], shift: int) -> bool:
    return any(abs(each - shift) <= _JITTER for each in shifts)


def _is_blank(lines: Sequence[RowLine]) -> bool:
    return not any(line.text for line in lines)


def _is_unmoved(before: Sequence[RowLine], after: Sequence[RowLine]) -> bool:
    """A few words may be read differently. Headers tell columns of equal values apart."""
    if _is_blank(before) != _is_blank(after):
        return False
    pairs = _pairs(before, after)
    moved = [shifts for _, shifts in pairs if not _has(shifts, 0)]
    return len(moved) <= len(pairs) // 8 and sum(map(bool, moved)) < 2


def _frozen_until(before: Sequence[RowLine], after: Sequence[RowLine]) -> int:
    """Where the first columns end, if they stayed put."""
    pairs = sorted(_pairs(before, after), key=lambda pair: pair[0].box.x)
    still = next((n for n, (_, shifts) in enumerate(pairs) if not _has(shifts, 0)), 0)
    return (
        max(piece.box.right for piece, _ in pairs[:still]) if still > len(after) / 2 else _NOWHERE
    )


def _shift(
    before: Sequence[RowLine], after: Sequence[RowLine], left: int, right: int
) -> int | None:
    """How far the columns between these edges have moved left, if only one distance fits."""
    pairs = [(piece, shifts) for piece, shifts in _pairs(before, after) if piece.box.x > left + 3]
    votes = Counter(shift for _, shifts in pairs for shift in shifts if shift > _JITTER)
    scores: dict[int, float] = {}
    for shift, count in votes.most_common(20):
        if count > 1 and not _has(list(scores), shift):
            shared = [shifts for piece, shifts in pairs if piece.box.center.x + shift < right - 20]
            scores[shift] = sum(_has(each, shift) for each in shared) / max(len(shared), 2)
    best, second, *_ = *sorted(scores.values(), reverse=True), 0, 0
    if best < _LEAST_AGREEMENT or (best - second < _LEAST_LEAD and (best < 1 or second == 1)):
        return None
    return max(scores, key=scores.__getitem__)


def _beyond(
    known: Sequence[RowLine], strip: Sequence[RowLine], shift: int, seam: int
) -> list[Piece]:
    """The pieces of a strip from the seam on. One that begins just there may be known already."""
    found = []
    for line in strip:
        ends = [other.pieces[-1].box for other in known if other.is_at(line.y)]
        for piece in line.pieces:
            x = piece.box.x + shift
            if x >= seam - 2 * _JITTER and all(x > end.x + 2 * _JITTER for end in ends):
                found.append(piece.moved(shift))
    return found
