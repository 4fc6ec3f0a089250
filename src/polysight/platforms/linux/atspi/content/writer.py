"""Tables in LibreOffice Writer.

Its tree has a table for each page in view, and the paragraphs in them lead to their neighbours, on
every page. A cell's name, such as B7, gives its row. Its letter only counts the cells of that row,
so after a merged cell it is no column.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from string import ascii_lowercase, ascii_uppercase

from polysight.model.content import Grid, Place, TableRequest
from polysight.model.deadline import Deadline
from polysight.model.errors import ElementNotFoundError
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.app import BusApp
from polysight.platforms.linux.atspi.content.words import (
    OUT_OF_TIME,
    WHOLE_TEXT,
    ask_each,
    first_paragraph,
    flow,
    paths_in,
)
from polysight.platforms.linux.atspi.nodes import Node, as_name, as_path
from polysight.platforms.linux.atspi.roles import Role

_CELL_NAME = re.compile(r"([A-Za-z])(\d+)")
_COLUMNS = ascii_uppercase + ascii_lowercase
_SPAN_AT = "GetRowColumnExtentsAtIndex"
_UNEVEN = "merged cells give its pages different numbers of columns, so some may be misplaced"


async def is_in_text(table: Node) -> bool:
    app = table.app
    return app.quirks.toolkit == "libreoffice" and bool(await first_paragraph(app, table.path))


async def read(table: Node, request: TableRequest, deadline: Deadline) -> Grid | None:
    """None if it is no table of a text document."""
    app = table.app
    if (start := await first_paragraph(app, table.path)) is None:
        return None
    name = _without_page(as_name((await table.ask(spec.NAME))[0]))
    owners: dict[str, tuple[str, str]] = {}

    async def is_inside(paragraph: str) -> bool:
        if owner := await _owner(app, paragraph, name):
            owners[paragraph] = owner
        return owner is not None

    if not await is_inside(start):
        return None
    paragraphs = await flow(app, start, deadline, is_inside)
    parts = {part for part, _ in owners.values()}
    layouts = {part: await _layout(Node(app, part, None)) for part in parts}
    cells: dict[Place, list[str]] = defaultdict(list)
    for path, text in zip(paragraphs, await ask_each(app, paragraphs, WHOLE_TEXT), strict=True):
        part, cell = owners[path]
        for place in layouts[part].get(cell, ()):
            cells[place].append(as_name(text))
    if not cells or (len(cells) == 1 and not deadline.expired):
        return None  # In a drawing's table, no paragraph leads out of its cell.
    rows, columns = (range(max(sides) + 1) for sides in zip(*cells, strict=True))
    grid = Grid(row_keys=rows, column_keys=columns, tells_headers=False)
    widths = {
        len({at.column for some in each.values() for at in some}) for each in layouts.values()
    }
    grid.cut = OUT_OF_TIME if deadline.expired else _UNEVEN if len(widths) > 1 else ""
    grid.rows = [["\n".join(cells[Place(row, column)]) for column in columns] for row in rows]
    return grid.within(request)


async def find_cell(table: Node, key: Place) -> str:
    for path, places in (await _layout(table)).items():
        if key in places:
            return path
    raise ElementNotFoundError(
        f"row {key.row + 1} of the table is not on this page, or not in view", "scroll to it first"
    )


async def _layout(part: Node) -> dict[str, list[Place]]:
    """The places of each cell of a table's part on one page."""
    paths = paths_in((await part.ask(spec.CHILDREN))[0])
    names = await ask_each(part.app, paths, spec.NAME)
    named = {n: place for n, name in enumerate(names) if (place := _place(as_name(name)))}
    if len(set(Counter(place.row for place in named.values()).values())) <= 1:
        return {paths[n]: [place] for n, place in named.items()}
    spans = await part.ask(*(spec.method("Table", _SPAN_AT, "i", n) for n in named))
    return {
        paths[n]: [Place(row + down, left + on) for down in range(tall) for on in range(wide)]
        for (n, (row, _)), span in zip(named.items(), spans, strict=True)
        if span
        for _, _, left, tall, wide, _ in [span]
    }


def _place(cell_name: str) -> Place | None:
    found = _CELL_NAME.match(cell_name)
    return found and Place(int(found[2]) - 1, _COLUMNS.index(found[1]))


def _without_page(name: str) -> str:
    return re.sub(r"-\d+$", "", name)


async def _owner(app: BusApp, paragraph: str, table_name: str) -> tuple[str, str] | None:
    """The table's part and cell that hold it, perhaps by way of another table.

    A cell that a merged one covers is not in the tree, but its paragraph is.
    """
    node, below = Node(app, paragraph, None), ""
    while path := as_path((await node.ask(spec.PARENT))[0]):
        node = Node(app, path, None)
        role, name = await node.ask(spec.ROLE, spec.NAME)
        if role not in (Role.TABLE, Role.TABLE_CELL):
            break
        if role == Role.TABLE and _without_page(as_name(name)) == table_name:
            return path, below
        below = path
    return None
