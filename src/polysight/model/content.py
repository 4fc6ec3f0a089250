"""The whole content of a table, a sheet or a document, as opposed to the part in view."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

from polysight.model.deadline import Deadline
from polysight.model.detections import Detection
from polysight.model.errors import InvalidArgumentError
from polysight.model.geometry import Rect

MAX_CELLS = 1_000_000
"""Of one table. The rows beyond are left out, and the table says so."""
_CELL_NAME = re.compile(r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,6})")


def column_letters(column: int) -> str:
    """`A` for 0, `AA` for 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


class Place(NamedTuple):
    """A cell's row and column, from 0."""

    row: int
    column: int

    @classmethod
    def named(cls, name: str) -> Place | None:
        """The place of a name such as `B7`; None if it is no such name."""
        match = _CELL_NAME.fullmatch(name)
        if match is None:
            return None
        column = 0
        for letter in match[1].upper():
            column = column * 26 + ord(letter) - ord("A") + 1
        return cls(int(match[2]) - 1, column - 1)

    def __str__(self) -> str:
        return f"{column_letters(self.column)}{self.row + 1}"


class CellRange(NamedTuple):
    rows: range
    columns: range

    @classmethod
    def between(cls, a: Place, b: Place) -> CellRange:
        return cls(*(range(min(pair), max(pair) + 1) for pair in zip(a, b, strict=True)))

    @classmethod
    def named(cls, name: str) -> CellRange:
        """`A1:C20`, or one cell."""
        parts = name.split(":") if isinstance(name, str) else []
        corners = [place for part in parts if (place := Place.named(part.strip()))]
        if len(corners) != len(parts) or len(corners) not in (1, 2):
            raise InvalidArgumentError(
                f'a cell is written like "B7" and a range like "A1:C20", not {name!r:.60}'
            )
        return cls.between(corners[0], corners[-1])


@dataclass(frozen=True, slots=True)
class TableRequest:
    area: CellRange | None = None
    """Only for a sheet. Without it, a sheet's driver reads nothing and gives `Grid.cursor`."""
    formulas: bool = False
    max_rows: int = MAX_CELLS
    numbers: bool = False
    """A sheet's numbers without their format, with a point."""
    shown_only: bool = False
    """Leave out a sheet's hidden rows and columns, as is always done in other tables."""

    def most_rows(self, columns: int) -> int:
        return min(self.max_rows, MAX_CELLS // max(1, columns))

    def limit(self, columns: int) -> str:
        """Why no more than `most_rows` are read."""
        if self.most_rows(columns) == self.max_rows:
            return f"max_rows is {self.max_rows:,}"
        return f"the limit is {MAX_CELLS:,} cells"


@dataclass(slots=True)
class Grid:
    """A table as a source read it. Hidden rows and columns are left out."""

    columns: list[str] = field(default_factory=list)
    """The headers; empty if it has none."""
    rows: list[list[str]] = field(default_factory=list)
    """An empty cell is "". A cell that spans several places stands in each of them."""
    cut: str = ""
    """Why these are not all the rows; empty if they are."""
    total: int | None = None
    """How many rows the app says that there are."""
    row_keys: Sequence[int] = ()
    column_keys: Sequence[int] = ()
    """For each row and each column, the number by which `find_cell` knows it."""
    is_sheet: bool = False
    tells_headers: bool = True
    """False if the source gives a header as it gives any row."""
    cursor: Place | None = None
    """A sheet's current cell, if it is in view. The keys are then those of the cells in view."""
    edited: str | None = None
    """What the editor of a sheet's cell holds, while one is open."""
    clipped: Sequence[Place] = ()
    """The places in `rows` of formulas that only the cell's editor shows whole."""
    may_grow: bool = False
    """The app may load more rows at its end. A turn of the wheel shows the driver the way there."""

    def within(self, request: TableRequest) -> Grid:
        """Itself, less the rows beyond the request's limit."""
        width = len(self.rows[0]) if self.rows else 0
        if len(self.rows) > (most := request.most_rows(width)):
            del self.rows[most:]
            self.cut = request.limit(width)
        return self


def join_headers(rows: Sequence[Sequence[str]]) -> list[str]:
    """One header for each column, such as `Q1 Units`. A title across them all is left out."""
    titles = [row for row in rows[:-1] if len(row) > 1 and len(set(row)) == 1]
    columns = zip(*(row for row in rows if row not in titles), strict=False)
    return [" ".join(" ".join(dict.fromkeys(parts)).split()) for parts in columns]


class WholeText(NamedTuple):
    text: str
    cut: str = ""
    """Why this is not all of it; empty if it is."""
    unmade: Sequence[tuple[Rect, str]] = ()
    """Where a list may have made only the rows near those in view, and what it adds to `text`."""


@runtime_checkable
class ContentReader(Protocol):
    """A driver that reads more of an element than its readings list.

    None means that it has no such way for this element, and the engine turns the pages instead.
    Whatever a method scrolls, it puts back. Passwords are masked.
    """

    def read_table(
        self, detection: Detection, request: TableRequest, deadline: Deadline
    ) -> Grid | None:
        """A table, grid, list, tree or sheet. At the deadline, the rows so far, with `cut`."""

    def find_cell(self, detection: Detection, key: Place, deadline: Deadline) -> Detection | None:
        """One cell of the table just read, in view or not. It may scroll, to make the row exist."""

    def read_text(self, detection: Detection, deadline: Deadline) -> WholeText | None:
        """All the text of a document, a page or a part of one, with a line for each block."""


@runtime_checkable
class FileTaker(Protocol):
    def set_files(self, detection: Detection, paths: Sequence[str], deadline: Deadline) -> bool:
        """Give files to a file field, or the one that this opens. False if out of reach."""
