"""Tables and lists, from the headers and rows that the network saw and the ink in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean, median

from polysight.fusion.spatial import in_lines, share_inside
from polysight.model.detections import WEAK, PixelRole
from polysight.model.geometry import Rect
from polysight.sources.pixels.detector.extents import (
    keeps_step,
    last_ruled,
    next_header,
    parted,
    rows_in_step,
    ruled_extent,
    titled_extent,
)
from polysight.sources.pixels.detector.ink import level_rules_in, paper_of, rules_in
from polysight.sources.pixels.detector.shapes import Shape
from polysight.sources.pixels.detector.splitting import columns_of
from polysight.sources.pixels.imaging.patches import Image

_FEWEST_ROWS_WITHOUT_HEADER = 3
_NARROWEST, _LOWEST = 12, 9
_RULED_COLUMNS = 4
"""A rule or two may only part off a scroll bar or a frozen column."""
_SURE_HEADER = 0.7
_Maker = Callable[[list[Shape], list[Rect], Image], Iterator[Shape]]


def with_grids(shapes: list[Shape], ink: list[Rect], gray: Image) -> list[Shape]:
    """Each table's headers and rows give way to the table and its cells. Lists get a box."""
    rows = [shape for shape in shapes if shape.is_a("ListItem")]
    headers = [shape for shape in shapes if shape.is_a("HeaderItem")]
    made: list[Shape] = []
    tables: list[Rect] = []

    def is_free(shape: Shape) -> bool:
        return sum(share_inside(shape.box, table) for table in tables) <= 0.5

    def add(make: _Maker, seen: list[Shape], ink: list[Rect]) -> bool:
        found = list(_side_by_side(make, seen, ink, gray))
        for table in found:
            # From a sheet's row numbers, the rules lead into the same cells again.
            if is_free(table[0]):
                tables.append(table[0].box)
                made.extend(table)
        return bool(found)

    sure = [header.box for header in headers if header.confidence >= _SURE_HEADER]
    for bar in _bars(headers):
        if all(map(is_free, bar)):
            head = Rect.around(header.box for header in bar)
            end = next_header(gray, head, sure, ink) or len(gray)
            above = [row for row in rows if row.box.center.y < end]
            add(partial(_table_under, above), bar, [box for box in ink if box.center.y < end])
    for stack in _stacks([row for row in rows if is_free(row) and row.confidence >= WEAK]):
        if not add(_table_without_header, stack, ink) and len(stack) > 1:
            box = Rect.around(row.box for row in stack)
            made.append(Shape(PixelRole.FRAME, box, ("List",), _sureness(stack)))
    return [s for s in shapes if not s.is_a("ListItem", "HeaderItem") or is_free(s)] + made


def _side_by_side(
    make: _Maker, seen: list[Shape], ink: list[Rect], gray: Image
) -> Iterator[list[Shape]]:
    """The table that `make` gives, or one for each side if bare paper runs down through it."""
    if not (table := list(make(seen, ink, gray))):
        return
    if not (sides := parted(gray, table[0].box, ink)):
        yield table
    for side in sides:
        own = [one._replace(box=box) for one in seen if (box := one.box.intersection(side))]
        if own and (table := list(make(own, [box for box in ink if side.holds(box.center)], gray))):
            yield table


def _sureness(shapes: Sequence[Shape]) -> float:
    return fmean(shape.confidence for shape in shapes)


def _bars(headers: list[Shape]) -> Iterator[list[Shape]]:
    for line in in_lines(headers, lambda header: header.box):
        bars = [[line[0]]]
        for before, header in pairwise(line):
            if header.box.x - before.box.right > 3 * header.box.height:
                bars.append([])
            bars[-1].append(header)
        yield from (bar for bar in bars if max(header.confidence for header in bar) >= WEAK)


def _stacks(rows: list[Shape]) -> list[list[Shape]]:
    stacks: list[list[Shape]] = []
    for row in sorted(rows, key=lambda row: row.box.y):
        slot = row.box.moved(0, -row.box.height)
        above = (
            s
            for s in stacks
            if max(share_inside(slot, s[-1].box), share_inside(s[-1].box, slot)) > 0.4
        )
        if (stack := next(above, None)) is None:
            stacks.append(stack := [])
        stack.append(row)
    return stacks


def _table_under(
    rows: list[Shape], bar: list[Shape], all_ink: list[Rect], gray: Image
) -> Iterator[Shape]:
    head = Rect.around(header.box for header in bar)
    ink = [box for box in all_ink if head.x <= box.center.x <= head.right]
    # A header that was seen in one piece with the next has a title for each.
    titles = columns_of([box for box in ink if head.holds(box.center)])
    below = [
        row for row in rows if row.box.center.y > head.bottom and _overlap_across(row.box, head)
    ]
    bands = _bands(head, below, [box for box in ink if box.center.y > head.bottom])
    if not titles or not bands:
        return
    sureness = max(header.confidence for header in bar)
    ruled = ruled_extent(gray, Rect.around(bands), len(bands))
    whole = Rect.around((ruled, titled_extent(head, bands, all_ink, gray)))
    if whole.width > head.width + _NARROWEST:
        # The first or the last headers were missed, or seen only in part.
        bar = [*bar]
        bar[0] = bar[0]._replace(box=Rect.around((bar[0].box, bar[0].box._replace(x=whole.x))))
        bar[-1] = bar[-1]._replace(box=bar[-1].box._replace(width=whole.right - bar[-1].box.x))
        yield from _table_under(rows, bar, all_ink, gray)
        return
    bands = _as_ruled(bands, ruled.bottom, gray)
    rules = rules_in(gray, Rect.around((head, *bands)))
    edges = _edges(head.x, rules, head.right)
    # What lies on a rule is a bit of the header's own border.
    worded = [title for title in titles if not any(title.x <= x <= title.right for x in rules)]
    if len(edges) > max(_RULED_COLUMNS, len(worded)):
        gutter = edges[1] - edges[0]
        is_numbered = all(t.center.x > edges[1] for t in worded) and _is_shaded(edges, bands, gray)
        if is_numbered and _is_lettered(edges, worded, bands):
            yield from _table(*_cells_of_sheet(edges, bands, gray), sureness)
        else:
            is_gutter = is_numbered and gutter < 1.6 * median(band.height for band in bands)
            yield from _table(edges[is_gutter:], bands, sureness, head)
        return
    body = [box for box in ink if head.bottom < box.center.y < bands[-1].bottom]
    seen = [x for header in bar for x in (header.box.x, header.box.right)]
    rules = rules or rules_in(gray, head)
    rules = [x for x in rules if not any(title.x <= x <= title.right for title in titles)]
    # Where titles have no rule between them, the columns part all the same.
    splits = [
        _split(one, other, seen, body)
        for one, other in pairwise(titles)
        if not any(one.right < x < other.x for x in rules)
    ]
    # A sort arrow passes for a title, but the words under it run on.
    splits = [x for x in splits if 2 * sum(box.x < x < box.right for box in body) < len(bands)]
    # A first column without a title parts from its neighbour too.
    splits += [
        header.box.right
        for header in bar[:1]
        if header.box.right < titles[0].x and not any(head.x + 4 < x < titles[0].x for x in rules)
    ]
    if len(edges := _edges(head.x, [*rules, *splits], head.right)) > 2:
        yield from _table(edges, _without_status(bands, edges, body, gray), sureness, head)


def _without_status(
    bands: list[Rect], edges: list[int], ink: list[Rect], gray: Image
) -> list[Rect]:
    """A window's status bar keeps step with the rows, but all its text runs across columns."""
    *rows, last = bands
    if not rows or len(gray) - last.bottom > last.height:
        return bands
    phrases = columns_of([box for box in ink if last.holds(box.center)])
    crossed = [sum(phrase.x < x < phrase.right for x in edges) for phrase in phrases]
    is_apart = all(paper_of(gray, row) != paper_of(gray, last) for row in rows[-3:])
    return rows if is_apart and all(crossed) and sum(crossed) > 1 else bands


def _edges(start: int, cuts: list[int], end: int, least: int = _NARROWEST) -> list[int]:
    edges = [start]
    for cut in sorted(cuts):
        if cut - edges[-1] > least < end - cut:
            edges.append(cut)
    return [*edges, end]


def _is_lettered(edges: list[int], titles: list[Rect], bands: list[Rect]) -> bool:
    """As a sheet is: one letter over each of many columns, which are wider than its numbers."""
    gutter, *widths = (right - left for left, right in pairwise(edges))
    is_wide = median(widths) > max(gutter, 2.5 * median(band.height for band in bands))
    is_single = len(titles) > _RULED_COLUMNS and median(t.width / t.height for t in titles) < 1.2
    return is_wide and is_single


def _is_shaded(edges: list[int], bands: list[Rect], gray: Image) -> bool:
    """Whether the first column has another paper than the rest, as row numbers have."""

    def paper(band: Rect, left: int, right: int) -> int:
        return paper_of(gray, Rect.from_edges(left, band.y, right, band.bottom))

    some = bands[:: 1 + len(bands) // 8]
    shaded = sum(paper(band, *edges[:2]) != paper(band, edges[1], edges[-1]) for band in some)
    return shaded > 0.75 * len(some)


def _cells_of_sheet(
    edges: list[int], bands: list[Rect], gray: Image
) -> tuple[list[int], list[Rect]]:
    """Without its letters, its row numbers, and scroll bars that were taken for a part of it."""
    cells = Rect.from_edges(edges[1], bands[0].y, edges[-1], bands[-1].bottom)
    right, bottom = last_ruled(gray, cells)
    edges = _edges(edges[1], edges[2:-1], right)
    return edges, [band for band in bands if band.center.y < bottom] or bands


def _as_ruled(bands: list[Rect], end: int, gray: Image) -> list[Rect]:
    """Where lines are drawn between most rows, they are surer than what the network saw."""
    x, y, width, _ = Rect.around(bands)
    lines = level_rules_in(gray, Rect.from_edges(x, max(y - _LOWEST, 0), x + width, end))
    # A header that was seen too tall would leave too little of the first row.
    cuts = _edges(max((line for line in lines if line <= y), default=y), lines, end, _LOWEST)
    if len(cuts) - 1 < max(0.6 * len(bands), _FEWEST_ROWS_WITHOUT_HEADER):
        return bands
    return [Rect(x, top, width, bottom - top) for top, bottom in pairwise(cuts)]


def _overlap_across(one: Rect, other: Rect) -> bool:
    return min(one.right, other.right) - max(one.x, other.x) > min(one.width, other.width) / 2


def _bands(head: Rect, rows: list[Shape], ink: list[Rect]) -> list[Rect]:
    """The rows under a header: lines of ink that lie in a row or keep step, and empty rows."""
    lines = [Rect.around(line) for line in in_lines(ink, lambda box: box)]
    sure = [row.box for row in rows if row.confidence >= WEAK]
    empty = (box for box in sure if not any(box.y <= line.center.y <= box.bottom for line in lines))
    marks = sorted(
        [*lines, *(Rect.around(same) for same in in_lines(empty, lambda box: box))],
        key=lambda box: box.center.y,
    )
    kept: list[Rect] = []
    vouched, last = 0, head
    for mark in marks:
        holder = next(
            (row.box for row in rows if row.box.y <= mark.center.y <= row.box.bottom), None
        )
        if (holder or mark).y - last.bottom > 1.5 * max(head.height, last.height):
            break
        continues = kept and holder is last and mark.width < 0.7 * kept[-1].width
        if continues and mark.y - kept[-1].bottom < 0.7 * mark.height:
            kept[-1] = Rect.around((kept[-1], mark))  # A cell's second line.
        else:
            kept.append(mark)
        in_step = vouched == len(kept) - 1 > 0 and keeps_step([head, *kept][-3:])
        vouched, last = len(kept) if holder or in_step else vouched, holder or mark
    if not (kept := kept[:vouched]):
        return []
    pitch = median([b.center.y - a.center.y for a, b in pairwise(kept)] or [head.height])
    end = max(kept[-1].center.y + pitch / 2, kept[-1].bottom)
    cuts = [head.bottom, *(_between(a, b) for a, b in pairwise(kept)), end]
    return [Rect.from_edges(head.x, top, head.right, bottom) for top, bottom in pairwise(cuts)]


def _between(above: Rect, below: Rect) -> float:
    return min(max((above.center.y + below.center.y) / 2, above.bottom), max(below.y, above.bottom))


def _split(one: Rect, other: Rect, seen: list[int], body: list[Rect]) -> int:
    """Between two titles: where least text is cut, and there nearest to a header's seen edge."""
    between = [x for x in seen if one.right <= x <= other.x]
    likely = median(between) if between else other.x - other.height / 2
    near = [box for box in body if box.x < other.x and box.right > one.right]
    return min(
        range(one.right, max(other.x, one.right) + 1),
        key=lambda x: (sum(box.x < x < box.right for box in near), abs(x - likely)),
    )


def _table_without_header(stack: list[Shape], ink: list[Rect], gray: Image) -> Iterator[Shape]:
    if len(stack) < _FEWEST_ROWS_WITHOUT_HEADER:
        return
    rows = rows_in_step([row.box for row in stack], ink)
    whole = ruled_extent(gray, Rect.around(rows), len(rows))
    edges = _edges(whole.x, rules_in(gray, whole), whole.right)
    if len(edges) <= _RULED_COLUMNS:
        ink = [box for box in ink if whole.holds(box.center)]
        columns = columns_of(ink)
        filled = [sum(column.holds(box.center) for box in ink) for column in columns]
        if sum(2 * n >= len(rows) for n in filled) < 2:
            return
        splits = ((one.right + other.x) // 2 for one, other in pairwise(columns))
        edges = [whole.x, *splits, whole.right]
    bands = _as_ruled(rows, whole.bottom, gray)
    yield from _table(edges, bands, _sureness(stack))


def _table(
    edges: list[int], bands: list[Rect], confidence: float, head: Rect | None = None
) -> Iterator[Shape]:
    def shape(role: str, box: Rect, **place: int) -> Shape:
        attributes = {name: str(number) for name, number in place.items()}
        return Shape(PixelRole.FRAME, box, (role,), confidence, attributes=attributes)

    yield shape(
        "Table", Rect.from_edges(edges[0], (head or bands[0]).y, edges[-1], bands[-1].bottom)
    )
    for column, (left, right) in enumerate(pairwise(edges)):
        if head:
            yield shape("HeaderItem", Rect(left, head.y, right - left, head.height), column=column)
        for row, band in enumerate(bands):
            box = Rect(left, band.y, right - left, band.height)
            yield shape("DataItem", box, row=row, column=column)
