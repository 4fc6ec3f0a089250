"""All the text of a control, scrolled away too."""

from __future__ import annotations

from dataclasses import replace

from polysight.engine.content import stitching, tables
from polysight.engine.content.holder import Holder
from polysight.engine.content.pages import Pager
from polysight.engine.content.stitching import Piece
from polysight.engine.resolve import reading
from polysight.model.content import TableRequest, WholeText
from polysight.model.controls import Control
from polysight.model.coverage import UNMADE_ROWS
from polysight.model.deadline import Deadline
from polysight.model.detections import State
from polysight.model.errors import IncompleteReadingError
from polysight.model.roles import COLLECTIONS

_HOLDERS = frozenset({"Group", "Pane", "Custom", "StatusBar"})
_LEAST_SCROLLED_LINES = 4


def text_of(holder: Holder, deadline: Deadline) -> str:
    """A table has a line for each row, with tabs between the cells."""
    text, cut, _ = _read(holder, deadline)
    if cut:
        raise IncompleteReadingError(f"not all the text of {holder} was read: {cut}")
    # A page may show a password again, which its own field would not.
    return text if text == holder.control.text else holder.engine.secrets.masked(text)


def _read(holder: Holder, deadline: Deadline) -> WholeText:
    control = holder.control
    own = reading.text_of(control)
    if control.role in COLLECTIONS:
        grid = tables.read(holder, TableRequest(), deadline, header=False).grid
        header = [grid.columns] if any(grid.columns) and not grid.is_sheet else []
        return WholeText("\n".join(map("\t".join, header + grid.rows)), grid.cut)
    parts = {part.role for part in control.children}
    if control.role == "DataItem" and not control.text and parts == {"Edit"}:
        return _of_parts(holder, deadline)
    if _may_be_scrolled_pixels(control):
        with holder.engine.turn():
            return Pager(holder.wheel(), lambda: holder.look().controls).read_text(deadline)
    is_holder = control.role == "Document" or (control.role in _HOLDERS and not control.drawn)
    if State.PASSWORD in control.states or not (is_holder or State.TRUNCATED in control.states):
        return WholeText(own)
    for driver, element in holder.readers():
        if (whole := driver.read_text(element, deadline)) is not None:
            whole = _with_unmade_rows(holder, whole, deadline)
            return whole if whole.text or control.role == "Document" else WholeText(own)
    if not is_holder or control.value:
        return WholeText(own, "it is too long" if State.TRUNCATED in control.states else "")
    return _of_parts(holder.with_all_parts(), deadline) if control.children else WholeText(own)


def _with_unmade_rows(holder: Holder, whole: WholeText, deadline: Deadline) -> WholeText:
    text, cut, unmade = whole
    for area, made in unmade:
        if made not in text:  # It lies around one that has been read.
            continue
        shown = area.intersection(holder.control.window.bounds)
        if shown is None or shown.area < area.area / 2 or holder.engine.quiet:
            return WholeText(text, f"{UNMADE_ROWS}, and that list is out of the wheel's reach")
        with holder.engine.turn():
            pager = Pager(replace(holder, area=shown).wheel(), lambda: holder.look().controls)
            rows = pager.read_text(deadline)
        first, _, rest = rows.text.partition("\n")
        # A header that stays put may be no part of the list, and the room no more than a margin.
        read = rest if first in text and first not in made and pager.header_lines else rows.text
        if pager.has_turned and len(read) > len(made):
            text = text.replace(made, read, 1)
        cut = cut or rows.cut
    return WholeText(text, cut)


def _of_parts(holder: Holder, deadline: Deadline) -> WholeText:
    lines: list[str] = []
    pending = holder.control.children[::-1]
    cut = next((gap.reason for gap in holder.snapshot.coverage.gaps if gap.cause == "cut"), "")
    while pending:
        part = pending.pop()
        if State.HIDDEN in part.states or part.role in ("ScrollBar", "Image"):
            continue
        if part.role in COLLECTIONS:
            text, why, _ = _read(Holder(holder.engine, part, holder.snapshot), deadline)
            lines, cut = [*lines, text], cut or why
        elif part.text:
            lines.append(part.text)
        else:
            pending += part.children[::-1]
    return WholeText("\n".join(filter(None, lines)), cut)


def _may_be_scrolled_pixels(control: Control) -> bool:
    """A drawn box that its lines fill. One with room to spare has nothing scrolled away."""
    if not control.drawn or control.bounds is None or State.PASSWORD in control.states:
        return False
    parts = (Piece(part.bounds, part.text) for part in control.descendants() if part.bounds)
    lines = stitching.lines_of(part for part in parts if part.text)
    return (
        len(lines) >= _LEAST_SCROLLED_LINES
        and control.bounds.bottom - lines[-1].y < 4 * lines[-1].height
    )
