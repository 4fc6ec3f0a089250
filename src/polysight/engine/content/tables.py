"""Reading a whole table, by the best means that there is."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from polysight.engine.content import sheets
from polysight.engine.content.holder import Holder
from polysight.engine.content.pages import Pager
from polysight.model.content import ContentReader, Grid, TableRequest
from polysight.model.deadline import Deadline
from polysight.model.detections import Detection
from polysight.model.errors import (
    ElementNotFoundError,
    ElementObscuredError,
    InvalidArgumentError,
    UnsupportedActionError,
)
from polysight.model.roles import BUTTON_LIKE, COLLECTIONS, FIELDS

_A_VALUE = re.compile(r"[\W\d]*\d[\W\d]*")
_MOST_TITLE_ROWS = 5
_LEAST_SECONDS = 2.0


@dataclass(slots=True)
class WholeTable:
    grid: Grid
    means: tuple[ContentReader, Detection] | Pager
    """What read it, and can find one of its cells."""
    note: str = ""


def read(
    holder: Holder, request: TableRequest, deadline: Deadline, header: bool | None = None
) -> WholeTable:
    """`header` says whether the first row is one, where the app does not."""
    if holder.control.role_known and holder.control.role in BUTTON_LIKE | FIELDS:
        raise UnsupportedActionError(f"{holder} is no table, list or sheet")
    if deadline.remaining < _LEAST_SECONDS:
        deadline = holder.engine.deadline(_LEAST_SECONDS)
    if request.area is not None and not header:
        return _read(holder, request, deadline)
    # A header, and a title above it, do not count as rows.
    spare = replace(request, max_rows=request.max_rows + _MOST_TITLE_ROWS + 1)
    table = _read(holder, spare, deadline)
    grid = table.grid
    is_unknown = grid.is_sheet or not grid.tells_headers
    if (header and (grid.is_sheet or not any(grid.columns))) or (header is None and is_unknown):
        _take_header(table, surely=bool(header))
    if grid.cut == spare.limit(len(grid.column_keys)):
        grid.cut = request.limit(len(grid.column_keys))
    grid.within(request)
    return table


def _read(holder: Holder, request: TableRequest, deadline: Deadline) -> WholeTable:
    for driver, element in holder.readers():
        if (grid := driver.read_table(element, request, deadline)) is None:
            continue
        table = WholeTable(grid, (driver, element))
        if grid.is_sheet and request.area is None:
            with holder.engine.turn():
                sheet = sheets.Sheet(holder, driver, element)
                table.grid, table.note = sheet.read_used(grid, request, deadline)
        elif grid.clipped:
            sheets.Sheet(holder, driver, element).unclip(grid, deadline)
        elif grid.may_grow and not grid.cut:
            table.grid = _with_all_loaded(
                holder, grid, partial(driver.read_table, element, request, deadline)
            )
        _require_sheet(holder, request, grid.is_sheet)
        return table
    _require_sheet(holder, request, False)
    with holder.engine.turn():
        pager = Pager(holder.wheel(), lambda: holder.look().controls)
        grid = pager.read(request, deadline)
    is_drawn = any(control.drawn for control in pager.controls)
    may_be_empty = holder.control.role in COLLECTIONS and not is_drawn
    if not (grid.rows or any(grid.columns) or may_be_empty):
        grid.cut = grid.cut or "no row could be made out"
    stated = max(
        (found.attributes.get("rowcount", "") for found in holder.control.elements), default=""
    )
    if not grid.cut and stated.isdecimal() and int(stated) > len(grid.rows) + pager.header_lines:
        grid.total = int(stated) - pager.header_lines
        grid.cut = f"the page says that there are {grid.total:,} rows"
    if is_drawn and holder.control.role == "Window" and _is_scattered(grid):
        grid.cut = grid.cut or "no table could be made out, so these are all the window's words"
    notes = ("it was read from pixels" * is_drawn, pager.caption and f"under it: {pager.caption!r}")
    return WholeTable(grid, pager, "; ".join(filter(None, notes)))


def _is_scattered(grid: Grid) -> bool:
    cells = [cell for row in grid.rows if any(row) for cell in row]
    return 2 * sum(map(bool, cells)) <= len(cells)


def _require_sheet(holder: Holder, request: TableRequest, is_sheet: bool) -> None:
    if (request.area or request.formulas) and not is_sheet:
        raise InvalidArgumentError(f"only a sheet has ranges and formulas, and {holder} is none")


def _with_all_loaded(holder: Holder, grid: Grid, read_again: Callable[[], Grid | None]) -> Grid:
    try:
        with holder.engine.turn():
            wheel = holder.wheel()
            if not wheel.turn(0, 1):
                return grid
            wheel.turn(0, -1)
        grid, why = read_again() or grid, "its scroll bar was not found"
    except (ElementNotFoundError, ElementObscuredError, UnsupportedActionError) as error:
        why = error.summary
    if grid.may_grow and not grid.cut:
        grid.cut, grid.total = f"it may load more rows when it is scrolled, and {why}", None
    return grid


def _take_header(table: WholeTable, surely: bool) -> None:
    """The first row that names every column, if only a title and blank rows stand above it."""
    grid = table.grid
    width = len(grid.column_keys)
    for index, row in enumerate(grid.rows[: _MOST_TITLE_ROWS + 1]):
        names = [name for name in row if name]
        if len(names) < min(2, width):
            continue
        fullest = max(sum(map(bool, each)) for each in grid.rows[index : index + _MOST_TITLE_ROWS])
        is_likely = len(names) > 0.6 * fullest and not any(map(_A_VALUE.fullmatch, names))
        if surely or (is_likely and (width > 1 or grid.is_sheet)):
            if title := " ".join(filter(None, (name for r in grid.rows[:index] for name in r))):
                table.note = "; ".join(filter(None, (table.note, f"above its header: {title!r}")))
            grid.columns, grid.rows = row, grid.rows[index + 1 :]
            grid.row_keys = grid.row_keys[index + 1 :]
            grid.total = grid.total and grid.total - index - 1
        return
