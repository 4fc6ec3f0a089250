"""How far a table goes, whatever part of it the network saw. Its rules and its ink say so."""

from __future__ import annotations

from itertools import pairwise
from math import remainder
from statistics import median

import cv2
import numpy as np

from polysight.fusion.spatial import in_lines
from polysight.model.geometry import Rect
from polysight.sources.pixels.detector.ink import (
    FAINTEST_RULE,
    level_rules_in,
    paper_of,
    rules_in,
    turned,
)
from polysight.sources.pixels.detector.splitting import columns_of
from polysight.sources.pixels.imaging.ink import spans
from polysight.sources.pixels.imaging.patches import Image, part

_FEWEST_RULES, _BORDER, _JITTER = 5, 12, 4
_CROSSING = np.ones((1, 5), np.uint8)
_GUTTER = np.ones((1, 9), np.uint8)
"""A narrower gap may lie between the columns of one table."""


def ruled_extent(gray: Image, rows: Rect, count: int) -> Rect:
    """So many rows, with all that their lines run on into: sideways, and downwards."""
    inner = rows._replace(x=rows.x + _BORDER, width=max(rows.width - 2 * _BORDER, 0))
    _, end = _reach(gray.T, turned(rows), rules_in(gray, inner))
    bottom, pitch = rows.bottom, rows.height / count
    for line in level_rules_in(gray, Rect.from_edges(rows.x, rows.bottom, rows.right, end)):
        bottom = line if line - bottom < 1.5 * pitch else bottom
    tall = rows._replace(height=bottom - rows.y)
    if len(lines := level_rules_in(gray, tall)) < 0.8 * count:
        return rows
    left, right = _reach(gray, tall, lines)
    return Rect.from_edges(left, rows.y, right, bottom)


def _reach(
    gray: Image, box: Rect, lines: list[int], fewest: int = _FEWEST_RULES
) -> tuple[int, int]:
    """Where level lines that cross the box begin and end."""
    if len(lines) < fewest:
        return box.x, box.right
    ruled = _where_drawn(gray, lines)
    before, after = ruled[: max(box.x, 0)][::-1], ruled[box.right :]
    return box.x - int(np.append(before, 0).argmin()), box.right + int(np.append(after, 0).argmin())


def last_ruled(gray: Image, box: Rect) -> tuple[int, int]:
    """How far to the right its level lines go within it, and how far down its upright ones."""

    def end(gray: Image, box: Rect) -> int:
        if not (lines := level_rules_in(gray, box)):
            return box.right
        drawn = np.flatnonzero(_where_drawn(gray, lines)[: box.right])
        return int(drawn[-1]) + 1 if drawn.size and drawn[-1] > box.center.x else box.right

    return end(gray, box), end(gray.T, turned(box))


def _where_drawn(gray: Image, lines: list[int]) -> Image:
    """For each x, whether most of these level lines pass it."""
    steps = cv2.absdiff(gray[lines], gray[np.subtract(lines, 1)])
    ruled = ((steps >= FAINTEST_RULE).mean(axis=0) > 0.75).view(np.uint8)
    # An upright line leaves a gap where it crosses them.
    closed: Image = cv2.morphologyEx(ruled[None], cv2.MORPH_CLOSE, _CROSSING)[0]
    return closed


def parted(gray: Image, table: Rect, ink: list[Rect]) -> list[Rect]:
    """Its parts, if its rules and its shading break off between groups of columns."""
    # A splitter between frozen columns and the others ends where the table does.
    area = part(gray, Rect(table.x, table.y - _JITTER, table.width, table.height + 2 * _JITTER))
    drawn = (np.ptp(area, axis=0) > 2 * FAINTEST_RULE).view(np.uint8)
    left = max(table.x, 0)
    sides = [
        Rect.from_edges(left + start, table.y, left + end, table.bottom)
        for start, end in spans(cv2.morphologyEx(drawn[None], cv2.MORPH_CLOSE, _GUTTER)[0])
    ]
    columns = (columns_of([box for box in ink if side.holds(box.center)]) for side in sides)
    return sides if len(sides) > 1 and all(len(some) > 1 for some in columns) else []


def next_header(gray: Image, head: Rect, headers: list[Rect], ink: list[Rect]) -> int | None:
    """Where a second table begins under this header, at one of `headers` or a line like it.

    A selected row may pass for one, but keeps step or has rules that run on into it. So may a row
    of totals, but no rows follow it.
    """
    under = [box for box in ink if head.x <= box.center.x <= head.right and box.center.y > head.y]
    phrases = [columns_of(line) for line in in_lines(under, lambda box: box)]
    lines = [Rect.around(some) for some in phrases]

    def are_rows(start: int) -> bool:
        filled = sum(len(some) > 1 for some in phrases[start : start + 3])
        return filled == 3 and keeps_step(lines[start : start + 3])

    def is_set_off(place: int) -> bool:
        """In the header's colour, after a gap that no blank rows would make."""
        before, last, own = (line.center.y for line in lines[place - 2 : place + 1])
        pitch = max(last - before, 1)
        paper, *below = (paper_of(gray, line) for line in lines[place : place + 3])
        is_odd = own - last - pitch >= _BORDER and abs(remainder(own - last, pitch)) > _JITTER
        return (
            is_odd and are_rows(place - 3) and paper == paper_of(gray, head) and paper not in below
        )

    left, right = head.x - _JITTER, head.right + _JITTER
    for place, line in enumerate(lines[3:], 3):
        is_header = any(box.holds(phrases[place][0].center) for box in headers)
        if are_rows(place) and not are_rows(place - 2) and (is_header or is_set_off(place)):
            gap = Rect.from_edges(left, lines[place - 1].bottom, right, line.y)
            if not rules_in(gray, gap):
                return line.center.y - head.height // 2
    return None


def keeps_step(lines: list[Rect]) -> bool:
    before, now = (below.center.y - above.center.y for above, below in pairwise(lines))
    return abs(now - before) <= _JITTER


def titled_extent(head: Rect, bands: list[Rect], ink: list[Rect], gray: Image) -> Rect:
    """`head`, with a title next to it under which words stand level with the rows."""
    titles = columns_of([box for box in ink if head.y < box.center.y < head.bottom])
    body = [box for box in ink if bands[0].y < box.center.y < bands[-1].bottom]
    own = [box.center.y for box in body if head.x < box.center.x < head.right]
    reach = 3 * head.height
    for title in titles:
        is_after = title.center.x - head.right > 0 and title.x - head.right < reach
        if not (is_after or (title.center.x < head.x and head.x - title.right < reach)):
            continue
        outside = [
            b for b in body if (b.x > head.right - _JITTER if is_after else b.right < head.x)
        ]
        under = [c for c in columns_of(outside) if c.x < title.right and title.x < c.right]
        words = [box.center.y for box in outside if any(c.holds(box.center) for c in under)]
        level = sum(any(abs(y - other) <= _JITTER for other in own) for y in words)
        if level >= max(2, 0.9 * len(words)):
            whole = Rect.around([title, *under]).grown(_JITTER)
            # Rows that are out of view may have longer words.
            lines = level_rules_in(gray, Rect(title.x, head.bottom - _JITTER, title.width, 8))
            end = _reach(gray, whole, lines, 1)[1] if is_after else head.right
            beyond = [other.x - _JITTER for other in titles if other.x > whole.right]
            return Rect.from_edges(min(head.x, whole.x), head.y, min([end, *beyond]), head.bottom)
    return head


def rows_in_step(rows: list[Rect], ink: list[Rect]) -> list[Rect]:
    """`rows`, with the lines of ink above and below that keep their pace."""
    whole = Rect.around(rows)
    pitch = round(median(below.center.y - above.center.y for above, below in pairwise(rows)))
    across = [box for box in ink if whole.x <= box.center.x <= whole.right]
    middles = [Rect.around(line).center.y for line in in_lines(across, lambda box: box)]

    def beyond(last: Rect, step: int) -> list[Rect]:
        found: list[Rect] = []
        at = min(middles, key=lambda y: abs(y - last.center.y), default=last.center.y)
        while pitch > 2 * _JITTER and (
            near := [y for y in middles if abs(y - at - step) <= _JITTER]
        ):
            at = near[0]
            found.append(Rect(whole.x, at - pitch // 2, whole.width, pitch))
        return found

    return [*beyond(rows[0], -pitch)[::-1], *rows, *beyond(rows[-1], pitch)]
