"""Tables in LibreOffice Writer.

Its tree has a table for each page in view, and names each cell by its place, as in B7. The
paragraphs in them lead to their neighbours, on every page.
"""

from __future__ import annotations

import re
from collections import defaultdict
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


async def is_in_text(table: Node) -> bool:
    app = table.app
    return app.quirks.toolkit == "libreoffice" and bool(await first_paragraph(app, table.path))


async def read(table: Node, request: TableRequest, deadline: Deadline) -> Grid | None:
    """None if it is no table of a text document."""
    app = table.app
    if (start := await first_paragraph(app, table.path)) is None:
        return None
    name = _without_page(as_name((await table.ask(spec.NAME))[0]))
    places: dict[str, Place] = {}

    async def is_inside(paragraph: str) -> bool:
        if place := await _place_of(app, paragraph, name):
            places[paragraph] = place
        return place is not None

    if not await is_inside(start):
        return None
    cells: dict[Place, list[str]] = defaultdict(list)
    paragraphs = await flow(app, start, deadline, is_inside)
    for path, text in zip(paragraphs, await ask_each(app, paragraphs, WHOLE_TEXT), strict=True):
        cells[places[path]].append(as_name(text))
    if len(cells) == 1 and not deadline.expired:
        return None  # In a drawing's table, no paragraph leads out of its cell.
    rows, columns = (range(max(sides) + 1) for sides in zip(*cells, strict=True))
    grid = Grid(row_keys=rows, column_keys=columns, tells_headers=False)
    grid.cut = OUT_OF_TIME if deadline.expired else ""
    grid.rows = [["\n".join(cells[Place(row, column)]) for column in columns] for row in rows]
    return grid.within(request)


async def find_cell(table: Node, key: Place) -> str:
    """By its name, since the rows are counted anew on each page."""
    app = table.app
    (listing,) = await table.ask(spec.CHILDREN)
    paths = paths_in(listing)
    for path, name in zip(paths, await ask_each(app, paths, spec.NAME), strict=True):
        if _place(as_name(name)) == key:
            return path
    raise ElementNotFoundError(
        f"row {key.row + 1} of the table is not on this page, or not in view", "scroll to it first"
    )


def _place(cell_name: str) -> Place | None:
    found = _CELL_NAME.match(cell_name)
    return found and Place(int(found[2]) - 1, _COLUMNS.index(found[1]))


def _without_page(name: str) -> str:
    return re.sub(r"-\d+$", "", name)


async def _place_of(app: BusApp, paragraph: str, table_name: str) -> Place | None:
    """Of the table's cell that holds it, perhaps by way of another table."""
    node, below = Node(app, paragraph, None), ""
    while path := as_path((await node.ask(spec.PARENT))[0]):
        node = Node(app, path, None)
        role, name = await node.ask(spec.ROLE, spec.NAME)
        if role not in (Role.TABLE, Role.TABLE_CELL):
            break
        if role == Role.TABLE and _without_page(as_name(name)) == table_name:
            return _place(below)
        below = as_name(name)
    return None
