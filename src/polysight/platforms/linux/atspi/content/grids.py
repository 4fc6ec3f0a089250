"""Tables and lists."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from polysight.model.content import Grid, Place, TableRequest, join_headers
from polysight.model.deadline import Deadline
from polysight.model.detections import Detection
from polysight.platforms.linux.atspi import element, spec, tables
from polysight.platforms.linux.atspi.app import BULK_PATIENCE
from polysight.platforms.linux.atspi.content import batches, sheets, virtual, writer
from polysight.platforms.linux.atspi.content.spans import cells_in
from polysight.platforms.linux.atspi.content.words import (
    OUT_OF_TIME,
    STILL_LOADING,
    ask_each,
    cell_words,
    drawn_cell_words,
    has_loaded,
)
from polysight.platforms.linux.atspi.nodes import Node, as_box, as_flags, as_name, as_path
from polysight.platforms.linux.atspi.quirks import is_list_marker
from polysight.platforms.linux.atspi.roles import KINDS, Role
from polysight.platforms.linux.atspi.walk import Budget, Walker

_CHANGED = "the rows changed while they were read"
_READINGS = 3
_CHUNK = 2000
_MOST_CHILDREN, _MOST_IN_QT = 60_000, 200_000
"""ATK's bridge lists no more than 65,536. Qt lists any number, and does nothing else meanwhile."""
_MOST_HEADER_ROWS, _MOST_SPACERS = 4, 2
_COLUMN_HEADERS = (10, 57)


async def read_table(node: Node, request: TableRequest, deadline: Deadline) -> Grid | None:
    if node.app.quirks.web and not await has_loaded(node, deadline):
        return Grid(cut=STILL_LOADING)
    for _ in range(_READINGS):
        grid = await _read_once(node, request, deadline)
        if grid is None or grid.cut != _CHANGED:
            break
    return grid


async def _read_once(node: Node, request: TableRequest, deadline: Deadline) -> Grid | None:
    rows, columns = await node.ask(spec.ROW_COUNT, spec.COLUMN_COUNT)
    if not isinstance(rows, int) or not isinstance(columns, int) or min(rows, columns) < 0:
        return await _read_list(node, request, deadline)
    if columns >= tables.SHEET_COLUMNS:
        return await sheets.read(node, Place(rows, columns), request, deadline)
    quirks = node.app.quirks
    if quirks.toolkit == "libreoffice" and (text := await writer.read(node, request, deadline)):
        return text
    if not (quirks.virtual_tables or quirks.web):
        return None
    if quirks.web and not await _is_whole(node, rows):
        return None
    keys: list[int] = []
    grid = Grid(row_keys=keys)
    if quirks.parents_clip:
        grid.may_grow = not await batches.load_all(node, request.most_rows(columns), deadline)
    elif quirks.web:
        await batches.load_page(node, request.most_rows(columns), deadline)
    rows = (await node.ask(spec.ROW_COUNT))[0] or 0
    first = await _read_headers(node, grid, rows, columns, deadline)
    cells = await _all_cells(node, rows, columns) if rows <= request.max_rows * 2 else None
    stride, most = max(1, _CHUNK // max(1, columns)), request.most_rows(columns)
    for start in range(first, rows if grid.column_keys else 0, stride):
        if len(keys) > most:
            break
        if deadline.expired:
            grid.cut = OUT_OF_TIME
            break
        span = range(start, min(rows, start + stride))
        paths = {row: cells[row] for row in span} if cells else await cells_in(node, span, columns)
        shown = await _shown_rows(node, paths, grid.column_keys[0])
        words = await _words(node, [paths[row] for row in shown], grid.column_keys, deadline)
        if deadline.expired:
            grid.cut = OUT_OF_TIME
            break
        blank = [paths[row] for row, texts in zip(shown, words, strict=True) if not any(texts)]
        if quirks.web and await _are_not_laid_out(node, blank):
            return None
        grid.rows += words
        keys += shown
    grid.total = rows - first
    if not grid.cut and (await node.ask(spec.ROW_COUNT))[0] != rows:
        grid.cut = _CHANGED
    return grid.within(request)


async def find_cell(
    table: Detection, node: Node, key: Place, deadline: Deadline
) -> Detection | None:
    app = node.app
    (columns,) = await node.ask(spec.COLUMN_COUNT)
    in_sheet = (columns or 0) >= tables.SHEET_COLUMNS
    if columns is None:
        path = as_path((await node.ask(spec.child_at(key.row)))[0])
    elif app.quirks.web:
        path = (await cells_in(node, range(key.row, key.row + 1), columns))[key.row][key.column]
    elif not in_sheet and await writer.is_in_text(node):
        path = await writer.find_cell(node, key)
    else:
        made = await _made_cell(node, key, columns, in_sheet)
        return await _described(table, made, deadline) if made else None
    return await _described(table, Node(app, path, node), deadline) if path else None


async def _made_cell(table: Node, key: Place, columns: int, in_sheet: bool) -> Node | None:
    if in_sheet:
        cell = await tables.sheet_cell(table, key)
    else:
        cell = (await tables.fetch(table, [key], columns)).get(key)
    if cell is not None:
        cell.cell, cell.in_sheet = (key.row, key.column), in_sheet
    return cell


async def _described(table: Detection, cell: Node, deadline: Deadline) -> Detection | None:
    if not await Walker(cell.app, Budget(deadline), hidden=True).identify([cell]):
        return None
    return await element.reread(replace(table, parent=table, ref=""), cell, deadline)


async def _read_headers(node: Node, grid: Grid, rows: int, columns: int, deadline: Deadline) -> int:
    """Note the columns that show, in the order in which they do. Gives the first row of data."""
    app = node.app
    grid.column_keys = range(columns)
    if app.quirks.web:
        heads, has_columns = [], False
        for row in (await cells_in(node, range(min(rows, _MOST_HEADER_ROWS)), columns)).values():
            (words,) = await _words(node, [row], grid.column_keys, deadline)
            kinds = await ask_each(app, [path or spec.NULL_PATH for path in row], spec.ROLE)
            is_head = [role in _COLUMN_HEADERS for role in kinds]
            if not any(is_head) or any(w and not h for w, h in zip(words, is_head, strict=True)):
                break
            if has_columns and len(set(row)) == 1:
                break  # One cell across, under the columns' headers, starts a group of rows.
            has_columns = len(set(row)) > 1
            heads.append(words)
        grid.columns = join_headers(heads)
        return len(heads)
    if node.kind == "List":
        return 0
    references = await node.ask(*map(spec.header_at, range(columns)))
    paths = [as_path(reference) or spec.NULL_PATH for reference in references]
    names = [as_name(name) for name in await ask_each(app, paths, spec.NAME)]
    if not any(names):
        about = (spec.method("Table", "GetColumnDescription", "i", n) for n in range(columns))
        names = [as_name(name) for name in await node.ask(*about)]
    if app.quirks.parents_clip:
        # Qt counts hidden columns, and keeps the model's order when they are dragged.
        boxes = await ask_each(app, paths, spec.EXTENTS[app.quirks.space])
        placed = sorted((box[0], n) for n, box in enumerate(boxes) if box and box[2] > 0)
        grid.column_keys = [n for _, n in placed] or grid.column_keys
    grid.columns = [names[column] for column in grid.column_keys]
    return 0


async def _all_cells(node: Node, rows: int, columns: int) -> list[list[str | None]] | None:
    """GTK 3 and Qt list the cells as children, which saves a call for each."""
    (count,) = await node.ask(spec.CHILD_COUNT)
    if not node.app.quirks.toolkit.startswith(("gtk", "qt")) or node.guest:
        return None
    # The headers are a row. Qt's table has those of its rows as a column.
    width = next((n for n in (columns, columns + 1) if n * (rows + 1) == count), 0)
    if not width or count > (_MOST_IN_QT if node.app.quirks.parents_clip else _MOST_CHILDREN):
        return None
    (listing,) = await node.app.ask([(node.address, spec.CHILDREN)], BULK_PATIENCE)
    if len(listing or ()) != count:
        return None
    paths = [as_path(reference) for reference in listing]
    return [paths[end - columns : end] for end in range(2 * width, count + 1, width)]


async def _shown_rows(node: Node, rows: dict[int, list[str | None]], column: int) -> list[int]:
    if not node.app.quirks.parents_clip or node.unshown or node.box is None:
        return list(rows)
    paths = [cells[column] or spec.NULL_PATH for cells in rows.values()]
    boxes = await ask_each(node.app, paths, spec.EXTENTS[node.app.quirks.space])
    return [row for row, box in zip(rows, boxes, strict=True) if as_box(box)]


async def _are_not_laid_out(node: Node, rows: Sequence[Sequence[str | None]]) -> bool:
    """With `content-visibility`, a page fills its cells only as they come near the view."""
    paths = [row[0] or spec.NULL_PATH for row in rows]
    boxes = await ask_each(node.app, paths, spec.EXTENTS[node.app.quirks.space])
    return sum(as_box(box) is None for box in boxes) > _MOST_SPACERS


async def _words(
    node: Node, rows: Sequence[Sequence[str | None]], columns: Sequence[int], deadline: Deadline
) -> list[list[str]]:
    paths = list(dict.fromkeys(path for row in rows for n in columns if (path := row[n])))
    found: dict[str | None, str] = {None: ""}
    read = drawn_cell_words if node.app.quirks.drawn_ticks else cell_words
    found.update(zip(paths, await read(node.app, paths, deadline), strict=True))
    return [[found[row[column]] for column in columns] for row in rows]


async def _read_list(node: Node, request: TableRequest, deadline: Deadline) -> Grid | None:
    app = node.app
    # GTK 4 makes only the rows near the view. A tree's rows are nested.
    if node.role not in (Role.LIST, Role.LIST_BOX) or app.quirks.stale_pages:
        return None
    (count,) = await node.ask(spec.CHILD_COUNT)
    if app.quirks.web and not await _is_whole(node, count or 0):
        return None
    keys: list[int] = []
    grid = Grid(total=count, row_keys=keys, column_keys=[0])
    for start in range(0, count or 0, _CHUNK):
        if len(keys) > request.most_rows(1):
            break
        span = range(start, min(count, start + _CHUNK))
        paths = [
            as_path(each) or spec.NULL_PATH for each in await node.ask(*map(spec.child_at, span))
        ]
        kinds = await ask_each(app, paths, spec.ROLE)
        if app.quirks.web and any(KINDS.get(role) != "ListItem" for role in kinds):
            return None
        states = await ask_each(app, paths, spec.STATE)
        shown = [
            (row, path)
            for row, path, state in zip(span, paths, states, strict=True)
            if app.quirks.toolkit != "gtk3" or as_flags(state) & spec.Flag.VISIBLE
        ]
        words = await cell_words(app, [path for _, path in shown], deadline)
        if deadline.expired:
            grid.cut = OUT_OF_TIME
            break
        grid.rows += [[_without_marker(text) if app.quirks.web else text] for text in words]
        keys += [row for row, _ in shown]
    return grid.within(request)


def _without_marker(text: str) -> str:
    marker, _, rest = text.partition(" ")
    return rest if is_list_marker(marker) else text


async def _is_whole(node: Node, rows: int) -> bool:
    """Whether a page has made all the rows. Its tree does not say how far an element scrolls."""
    app, extents = node.app, spec.EXTENTS[node.app.quirks.space]
    attributes, box, parent = await node.ask(spec.ATTRIBUTES, extents, spec.PARENT)
    stated = (attributes or {}).get("rowcount", "0")
    if not stated.isdigit() or int(stated) > rows + 1:
        return False
    if rows > virtual.MADE_AT_ONCE or not rows:
        return True
    if (attributes or {}).get("tag") not in ("table", "ul", "ol", "select") or not as_box(box):
        return False
    (count,) = await node.ask(spec.COLUMN_COUNT)
    places = [0, min(1, rows - 1), rows // 2, max(rows - 2, 0), rows - 1]
    parts = await node.ask(*(spec.cell_at(n, 0) if count else spec.child_at(n) for n in places))
    paths = [as_path(each) or spec.NULL_PATH for each in (*parts, parent)]
    *boxes, outer = [as_box(each) for each in await ask_each(app, paths, extents)]
    (siblings,) = await ask_each(app, paths[-1:], spec.CHILD_COUNT)
    words = await cell_words(app, paths[:-1], Deadline(BULK_PATIENCE))
    pitch = max(
        (each.height for each, text in zip(boxes, words, strict=True) if each and text), default=0
    )
    # The rows that are not there leave room: in a spacer, in the table or in a box around it.
    room = [each.height for each in boxes if each]
    if boxes[0] and boxes[-1]:
        # The last row may be a total that sticks to the view.
        room.append(box[3] - (max(each.bottom for each in boxes if each) - boxes[0].y))
    if outer and siblings == 1 and (await ask_each(app, paths[-1:], spec.ROLE))[0] == Role.SECTION:
        room.append(outer.height - box[3])
    return not pitch or max(room, default=0) <= 4 * pitch
