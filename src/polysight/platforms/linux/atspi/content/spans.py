"""The cells of a table by their places.

Firefox may lay a table out before it has heard of its spans, and keeps that: the cells beside a
spanned one then stand too far left. It does give the spans themselves.
"""

from __future__ import annotations

from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.app import BULK_PATIENCE
from polysight.platforms.linux.atspi.nodes import Node, as_path

Rows = dict[int, list[str | None]]
_TALLEST_SPAN = 100


async def cells_in(table: Node, rows: range, columns: int) -> Rows:
    """A cell stands in each place that it spans."""
    given = await _as_given(table, rows, columns)
    if not table.app.quirks.web or all(all(row) or not any(row) for row in given.values()):
        return given
    above = range(max(0, rows.start - _TALLEST_SPAN), rows.start)
    placed = await _laid_out(table, await _as_given(table, above, columns) | given, columns)
    return {row: placed[row] for row in rows}


async def _as_given(table: Node, rows: range, columns: int) -> Rows:
    calls = [(table.address, spec.cell_at(row, n)) for row in rows for n in range(columns)]
    paths = map(as_path, await table.app.ask(calls, BULK_PATIENCE))
    return {row: [next(paths) for _ in range(columns)] for row in rows}


async def _laid_out(table: Node, given: Rows, columns: int) -> Rows:
    starts: dict[str, tuple[int, int]] = {}
    for row, paths in given.items():
        for column, path in enumerate(paths):
            if path:
                starts.setdefault(path, (row, column))
    calls = [
        (table.address, spec.method("Table", f"Get{side}ExtentAt", "ii", *start))
        for start in starts.values()
        for side in ("Row", "Column")
    ]
    extents = (max(1, extent or 1) for extent in await table.app.ask(calls, BULK_PATIENCE))
    placed: Rows = {row: [None] * columns for row in given}
    for path, (row, _) in starts.items():
        height, width = next(extents), next(extents)
        if None not in placed[row]:
            continue
        left = placed[row].index(None)
        for line in filter(None, map(placed.get, range(row, row + height))):
            line[left : left + width] = [path] * min(width, columns - left)
    return placed
