"""Qt's models and pages may load their rows in batches, one each time the view reaches its end.

Nothing tells such a model from another, so every view is taken to its end and back.
"""

from __future__ import annotations

import asyncio

from polysight.model.deadline import Deadline
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.content.words import ask_each
from polysight.platforms.linux.atspi.nodes import Node, as_box, as_flags, as_path
from polysight.platforms.linux.atspi.roles import Role

_FIRST_ID, _NEIGHBOURS = 2**31, 24
_LAYOUT_SECONDS = 1.0
_LULL_SECONDS, _LARGEST_BATCH = 0.6, 500


async def load_all(table: Node, most_rows: int, deadline: Deadline) -> bool:
    """False if there may be more rows, and the scroll bar that would bring them is not known."""
    (rows,) = await table.ask(spec.ROW_COUNT)
    if not rows or rows > most_rows or await _shows_its_end(table, rows):
        return True
    if (bar := await _scroll_bar(table)) is None:
        return False
    start, end = await bar.ask(spec.NUMBER, spec.MAXIMUM)
    try:
        while rows <= most_rows and not deadline.expired:
            await bar.ask(spec.set_number(end))
            if rows == (rows := (await table.ask(spec.ROW_COUNT))[0] or 0):
                break
            # The bar learns of the new rows at the view's next layout.
            patience = deadline.at_most(_LAYOUT_SECONDS)
            while end == (end := (await bar.ask(spec.MAXIMUM))[0] or 0.0) and not patience.expired:
                await asyncio.sleep(0.005)
    finally:
        await bar.ask(spec.set_number(start))
    return True


async def _shows_its_end(table: Node, rows: int) -> bool:
    (columns,) = await table.ask(spec.COLUMN_COUNT)
    last = await table.ask(*(spec.cell_at(rows - 1, n) for n in range(min(columns or 0, 3))))
    paths = [table.path, *filter(None, map(as_path, last))]
    frame, *cells = map(as_box, await ask_each(table.app, paths, spec.EXTENTS[spec.SCREEN]))
    return any(frame and cell and cell.bottom <= frame.bottom for cell in cells)


async def _scroll_bar(table: Node) -> Node | None:
    """A view does not list it as a child. It is known from an event, or else by its number, which
    is near the view's if they were shown together."""
    app, (prefix, _, number) = table.app, table.path.rpartition("/")
    if bar := await _own_bar(table, app.turned[::-1]):
        return bar
    middle = int(number) if number.isdecimal() else 0
    near = range(max(_FIRST_ID, middle - _NEIGHBOURS), middle + _NEIGHBOURS)
    return await _own_bar(table, [f"{prefix}/{each}" for each in near])


async def _own_bar(table: Node, paths: list[str]) -> Node | None:
    app = table.app
    paths = [path for path in paths if app.roles.get(path, Role.SCROLL_BAR) == Role.SCROLL_BAR]
    for path, role in zip(paths, await ask_each(app, paths, spec.ROLE), strict=True):
        if role != Role.SCROLL_BAR:
            continue
        bar = Node(app, path, table)
        holder, extents, state = await bar.ask(spec.PARENT, spec.EXTENTS[spec.SCREEN], spec.STATE)
        (view,) = await ask_each(app, [as_path(holder) or spec.NULL_PATH], spec.PARENT)
        box = as_box(extents)
        is_upright = box and box.height > box.width and as_flags(state) & spec.Flag.VISIBLE
        if as_path(view) == table.path and is_upright:
            return bar
    return None


async def load_page(table: Node, most_rows: int, deadline: Deadline) -> None:
    """A page's table may fetch more rows whenever its last one comes into view."""
    extents = spec.EXTENTS[spec.SCREEN]
    (rows,) = await table.ask(spec.ROW_COUNT)
    if not rows or rows > _LARGEST_BATCH or (last := await _first_cell(table, rows - 1)) is None:
        return
    # Not the very first or last row: a header or a total may stick to the view.
    anchor = await _first_cell(table, rows // 2) or last
    near_end = await _first_cell(table, max(rows - 2, 0)) or last
    ends = await ask_each(table.app, [last.path, near_end.path], spec.STATE)
    home = as_box((await anchor.ask(extents))[0])
    if home is None or all(as_flags(state) & spec.Flag.SHOWING for state in ends):
        return
    try:
        while last is not None and rows <= most_rows and not deadline.expired:
            await last.ask(spec.SCROLL_TO)
            patience = deadline.at_most(_LULL_SECONDS)
            while rows == (now := (await table.ask(spec.ROW_COUNT))[0] or 0):
                if patience.expired:
                    return
                await asyncio.sleep(0.03)
            rows, last = now, await _first_cell(table, now - 1)
    finally:
        await anchor.ask(spec.method("Component", "ScrollToPoint", "uii", spec.SCREEN, *home[:2]))


async def _first_cell(table: Node, row: int) -> Node | None:
    path = as_path((await table.ask(spec.cell_at(row, 0)))[0])
    return Node(table.app, path, table) if path else None
