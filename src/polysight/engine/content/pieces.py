"""What one look shows of a table: its cells, or else its words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from polysight.engine.content import stitching
from polysight.engine.content.stitching import Piece
from polysight.model.controls import Control
from polysight.model.detections import PixelRole, State
from polysight.model.geometry import Rect
from polysight.model.roles import ITEMS

_MOST_LOOSE = 0.3


def pieces_in(area: Rect, window: int, controls: Sequence[Control]) -> list[Piece]:
    """The cells that show in `area`; where no source knows of cells, the words."""
    inside = [
        (control.bounds, control)
        for control in controls
        if control.visible and control.window.id == window
        if control.bounds and area.holds(control.bounds.center)
    ]
    cells = [
        (
            Piece(box, control.text or control.name, heads=control.role == "HeaderItem"),
            control.drawn,
        )
        for box, control in inside
        if control.role in ITEMS or control.role == "HeaderItem"
        if not any(inner.role in ("DataItem", "HeaderItem") for inner in control.children)
    ]
    bars = [box for box, control in inside if control.role == "ScrollBar" and not control.drawn]
    words = [
        Piece(box, found.name, is_cell=False)
        for found in dict.fromkeys(found for control in controls for found in control.detections)
        if found.window.id == window and found.role == PixelRole.WORD and (box := found.bounds)
        if area.holds(box.center) and not any(bar.holds(box.center) for bar in bars)
    ]
    marks = [
        _tick(box, control)
        for box, control in inside
        if control.role == "CheckBox" and control.drawn
        for beside in [box._replace(width=box.width + 2 * box.height)]
        if not any(beside.intersection(word.box) for word in words)
    ]
    # A word that lies across a rule is in neither cell's text.
    strays = [box.center for box, control in inside if control.role == "Text" and control.drawn]
    guessed = [
        _filled(cell._replace(text="") if any(map(cell.box.holds, strays)) else cell, words, marks)
        for cell, drawn in cells
        if drawn
    ]
    known = [cell for cell, drawn in cells if not drawn]
    loose = [w for w in words if not any(cell.box.holds(w.box.center) for cell in guessed)]
    # Cells that were made out in only a part of the area would lose the rest.
    is_patchy = not known and len(loose) > _MOST_LOOSE * len(words)
    if any(not cell.heads for cell, _ in cells) and not is_patchy:
        rows = [] if known else [range(cell.box.y, cell.box.bottom) for cell in guessed]
        beside = [word for word in loose if any(word.box.center.y in row for row in rows)]
        return stitching.on_their_lines(guessed, words) + beside + known
    if words:
        return [*words, *marks]
    labels = (Piece(box, c.text, False) for box, c in inside if c.text and not c.children)
    return list(labels)


def _tick(box: Rect, mark: Control) -> Piece:
    state = "true" if State.CHECKED in mark.states else "false"
    return Piece(box, "?" if State.UNCLEAR in mark.states else state, is_cell=False)


def _filled(cell: Piece, *kinds: Iterable[Piece]) -> Piece:
    """A guessed cell has no text if what it shows was given to another control."""
    for pieces in () if cell.text else kinds:
        if lines := stitching.lines_of(p for p in pieces if cell.box.holds(p.box.center)):
            return cell._replace(text=" ".join(line.text for line in lines))
    return cell
