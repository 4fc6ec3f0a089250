"""A control whose content is wanted, and the ways to ask for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from polysight import fusion
from polysight.engine.act import raw_input
from polysight.engine.act.wheel import Wheel
from polysight.engine.core import Engine
from polysight.engine.diagnosis import describe, listing
from polysight.engine.observe.look import Look, observe
from polysight.engine.observe.snapshot import Snapshot, circumstances
from polysight.engine.resolve import claims
from polysight.engine.resolve.query import Target
from polysight.model.content import ContentReader
from polysight.model.controls import Control
from polysight.model.deadline import Deadline
from polysight.model.detections import Detection, State
from polysight.model.errors import AmbiguousSelectorError, ElementNotFoundError, StaleRefError
from polysight.model.geometry import Rect
from polysight.model.roles import COLLECTIONS

_READING_SECONDS = 120.0


def reading_time(engine: Engine, timeout: float | None) -> Deadline:
    """The usual timeout is for waiting on a control, and is too short for a long table."""
    return engine.deadline(max(engine.timeout, _READING_SECONDS) if timeout is None else timeout)


@dataclass(frozen=True, slots=True)
class Holder:
    engine: Engine
    control: Control
    snapshot: Snapshot
    area: Rect | None = None
    """The part of it that is meant, if not all."""

    @classmethod
    def of(cls, target: Target) -> Holder:
        return cls(target.engine, target.control, target.snapshot)

    def __str__(self) -> str:
        return describe(self.control)

    def readers(self) -> Iterator[tuple[ContentReader, Detection]]:
        for element in self.control.elements if self.area is None else ():
            if isinstance(driver := self.engine.readers[element.source], ContentReader):
                yield driver, element

    def look(self, hidden: bool = False) -> Snapshot:
        stack = self.engine.stack()
        windows = [window for window in stack if window.id == self.control.window.id]
        if not windows:
            raise StaleRefError(f"the window of {self} was closed")
        look = Look(circumstances(self.snapshot).sources, self.engine.timeout, hidden=hidden)
        return observe(self.engine, windows, stack, look)

    def with_all_parts(self) -> Holder:
        """The same control in a look that lists what is scrolled away, if a source can."""
        if not self.control.elements:
            return self
        snapshot = self.look(hidden=True)
        if (control := control_of(self.control.elements[0], snapshot)) is None:
            raise StaleRefError(f"{self} is gone")
        return replace(self, control=control, snapshot=snapshot)

    def the_table(self) -> Holder:
        """Itself, or the one table in it. A table goes before a list."""
        if self.control.role in COLLECTIONS:
            return self
        if not self.control.children:  # As is the window of an app that does not answer.
            claims.require_elements_read(self.snapshot, f"what {self} holds")
            return self
        found = self._tables()
        # A page's other tables may be scrolled away. A window's are seldom.
        if self.area is None and any(c.role == "Document" and c.in_page for c in self._parts()):
            self = self.with_all_parts()
            found = self._tables()
        if len(found) > 1:
            summary = f"{self} holds {len(found)} tables or lists"
            raise AmbiguousSelectorError(summary, *listing("", found), "use one of these selectors")
        claims.require_elements_read(self.snapshot, f"how many tables {self} holds")
        return replace(self, control=found[0], area=None) if found else self

    def wheel(self) -> Wheel:
        if self.control.bounds is None or not self.control.visible:
            self = self.with_all_parts()  # It may have been found while its page was loading.
        control = self.control
        box = self.area or control.bounds
        if box is None or not control.visible or not control.window.placed:
            raise ElementNotFoundError(
                f"{self} can only be read by scrolling it, and it is not in view",
                "use scroll_into_view() first",
            )
        if modal := fusion.modal_over(control.window, self.engine.stack()):
            raise raw_input.behind_modal(self.engine, modal, str(self))
        return Wheel(self.engine, control.window, box, self.snapshot.controls)

    def _parts(self) -> list[Control]:
        return [self.control, *self.control.descendants()]

    def _tables(self) -> list[Control]:
        inner = [
            control
            for control in self.control.descendants()
            if control.role in COLLECTIONS and State.HIDDEN not in control.states
            if self.area is None or (control.bounds and self.area.holds(control.bounds.center))
        ]
        inner = [control for control in inner if control.role != "List"] or inner
        return [control for control in inner if not any(a in inner for a in control.ancestors())]


def control_of(element: Detection, snapshot: Snapshot) -> Control | None:
    same = (
        control
        for control in snapshot.controls
        for found in control.elements
        if found.source is element.source and found.handle == element.handle
    )
    return next(same, None)
