"""Tables in LibreOffice Writer.

Its tree has a table for each page in view, and the paragraphs in them lead to their neighbours, on
every page. A cell's name, such as B7, gives its row. Its letter only counts the cells of that row,
so after a merged cell it is no column.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import chain, product, takewhile

from polysight.model.content import Grid, Place, TableRequest
from polysight.model.deadline import Deadline
from polysight.model.errors import ElementNotFoundError
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.app import BusApp
from polysight.platforms.linux.atspi.content.paragraphs import first_paragraph, flow, forgotten
from polysight.platforms.linux.atspi.content.words import (
    OUT_OF_TIME,
    WHOLE_TEXT,
    ask_each,
    paths_in,
)
from polysight.platforms.linux.atspi.nodes import Node, as_name, as_path
from polysight.platforms.linux.atspi.roles import Role

_CELL_NAME = re.compile(r"[A-Za-z]+(\d+)")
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
    parts = dict.fromkeys(owners[path][0] for path in paragraphs)
    layouts = [await _layout(Node(app, part, None)) for part in parts]
    holders, homes = _joined(layouts)
    paragraphs = [path for path in paragraphs if owners[path][1] in homes]
    texts = [as_name(text) for text in await ask_each(app, paragraphs, WHOLE_TEXT)]
    cells: dict[str, list[str]] = defaultdict(list)
    for path, text in zip(paragraphs, texts, strict=True):
        cells[homes[owners[path][1]]].append(text)
    if not cells or (len(cells) == 1 < len(homes) and not deadline.expired):
        return None  # In a drawing's table, no paragraph leads out of its cell.
    rows, columns = (range(max(sides) + 1) for sides in zip(*holders, strict=True))
    grid = Grid(row_keys=rows, column_keys=columns, tells_headers=False)
    is_even = len({max(at.column for at in chain(*each.values())) for each in layouts if each}) == 1
    grid.cut = OUT_OF_TIME if deadline.expired else "" if is_even else _UNEVEN
    grid.cut = grid.cut or await forgotten(app, paragraphs, texts)
    for row, column in product(rows[1:], columns if is_even else ()):
        # A span leaves out the rows on later pages, and those with no cell of their own.
        holders.setdefault(Place(row, column), holders.get(Place(row - 1, column), ""))
    grid.rows = [
        ["\n".join(cells[holders.get(Place(row, column), "")]) for column in columns]
        for row in rows
    ]
    return grid.within(request)


def _joined(layouts: list[dict[str, list[Place]]]) -> tuple[dict[Place, str], dict[str, str]]:
    """The cell at each place, and the cell that each one is, or continues from the page before.

    The header rows that later pages repeat are left out.
    """
    holders: dict[Place, str] = {}
    homes: dict[str, str] = {}
    for layout in layouts:
        reached = max((place.row for place in holders), default=0)
        for cell, places in layout.items():
            if places[0].row >= reached:
                homes[cell] = holders.get(places[0], cell)
                holders |= dict.fromkeys(places, homes[cell])
    return holders, homes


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
    found = (_CELL_NAME.match(as_name(name)) for name in names)
    rows = {n: int(name[1]) - 1 for n, name in enumerate(found) if name}
    (columns,) = await part.ask(spec.COLUMN_COUNT)
    if set(Counter(rows.values()).values()) == {columns}:
        return {paths[n]: [Place(row, n % columns)] for n, row in rows.items()}
    spans = await part.ask(*(spec.method("Table", _SPAN_AT, "i", n) for n in rows))
    cells = {
        paths[n]: (Place(row, left), tall, wide)
        for (n, row), span in zip(rows.items(), spans, strict=True)
        if span
        for _, _, left, tall, wide, _ in [span]
    }
    taken = {corner for corner, _, _ in cells.values()}
    layout: dict[str, list[Place]] = {}
    for path, (corner, tall, wide) in cells.items():
        # Beside a cell that is merged downwards, Writer gives spans that reach over others.
        across = (Place(corner.row, corner.column + on) for on in range(1, wide))
        top = [corner, *takewhile(lambda place: place not in taken, across)]
        lower = ([Place(at.row + down, at.column) for at in top] for down in range(1, tall))
        layout[path] = [*top, *chain(*takewhile(taken.isdisjoint, lower))]
        taken.update(layout[path])
    return layout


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
