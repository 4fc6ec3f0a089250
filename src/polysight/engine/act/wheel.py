"""Turning the pages of a scrolled area with the wheel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from polysight.engine import windowing
from polysight.engine.core import Engine
from polysight.engine.observe.views import capture
from polysight.engine.waiting import SETTLE_SECONDS, raise_if_cancelled
from polysight.model.controls import Control
from polysight.model.deadline import Deadline
from polysight.model.errors import ElementObscuredError, UnsupportedActionError
from polysight.model.geometry import Point, Rect
from polysight.model.roles import COLLECTIONS, ITEMS
from polysight.model.windows import WindowInfo

_FRAME_SECONDS = 0.035
_FIRST_CHANGE_SECONDS = 0.25
_JITTER = 3
"""Pixels by which a box read from pixels may differ without anything having moved."""
_BURST = 200
"""Notches sent before the app is given time to catch up."""
# Under the wheel these change their value, or their page, instead of letting the area scroll.
_TURNED_BY_WHEEL = frozenset({"Slider", "Spinner", "ComboBox", "TabItem"})

Page = dict[str, int]
"""How far down each uniquely named thing in the area is."""


class Wheel:
    """The wheel, over one area of a window."""

    def __init__(
        self, engine: Engine, window: WindowInfo, area: Rect, controls: Sequence[Control]
    ) -> None:
        self.engine, self.window, self.area = engine, window, area
        self._point = self._resting_place(controls)

    def turn(self, across: int, down: int) -> bool:
        """Turn it, and wait for the area to come to rest. False if no pixel changed."""
        engine, pointer = self.engine, self.engine.platform.input
        if engine.quiet:
            raise UnsupportedActionError("that takes the wheel, and this desktop's route is quiet")
        windowing.require_answer(engine, self.window)
        self._require_on_top()
        pointer.move(self._point)
        before = self._picture()
        while across or down:
            raise_if_cancelled()
            burst = [max(-_BURST, min(_BURST, notches)) for notches in (across, down)]
            pointer.wheel(*burst)
            windowing.let_input_land(engine, self.window)
            across, down = across - burst[0], down - burst[1]
        patience = self.engine.deadline(_FIRST_CHANGE_SECONDS)
        while (latest := self._picture()) == before and not patience.expired:
            self.engine.pause(_FRAME_SECONDS / 2)
        changed, patience = latest != before, self.engine.deadline(SETTLE_SECONDS)
        while latest != before and not patience.expired:
            self.engine.pause(_FRAME_SECONDS)
            before, latest = latest, self._picture()
        return changed

    def pages(
        self, look: Callable[[], Sequence[Control]], deadline: Deadline, way: int = 1
    ) -> Iterator[None]:
        """Yield at each new page: to the end that `way` points to, then the other way.

        If the caller takes all the pages, the area ends where it began.
        `look` gives the controls as they are now. Each page overlaps the one before.
        """
        controls = look()
        first, reach = self._page(controls), self._reach(controls)
        stride, per_notch = 1, 0.0
        for direction in (way, -way):
            page, travelled, last_shift = first, 0, 0.0
            while not deadline.expired:
                self.turn(0, direction * stride)
                previous, page = page, self._page(look())
                if page == previous:
                    break
                travelled += stride
                yield
                moves = (abs(page[name] - previous[name]) for name in page.keys() & previous)
                shifts = [shift for shift in moves if shift > _JITTER]
                last_shift = median(shifts) if shifts else stride * per_notch
                if not per_notch and shifts:
                    per_notch = max(1.0, last_shift) / stride
                    stride, last_shift = max(1, int(reach / per_notch)), 0.0
            if travelled:
                # The last turn may have met the end before all its notches were used.
                unused = stride - round(last_shift / per_notch) if last_shift and per_notch else 0
                self.turn(0, direction * (max(0, unused) - travelled))
                first = self._page(look())
                yield

    def _reach(self, controls: Sequence[Control]) -> float:
        """How far one look sees. A list may have made many rows beyond those that show."""
        lists = (c for c in controls if c.role in COLLECTIONS and c.bounds == self.area)
        rows = [row.visible for each in lists for row in each.descendants() if row.role in ITEMS]
        return self.area.height * max(0.75, 0.3 * len(rows) / max(1, sum(rows)))

    def _page(self, controls: Sequence[Control]) -> Page:
        inside = [
            (control.name or control.value or "", control.bounds.y)
            for control in controls
            if control.visible and control.window.id == self.window.id
            if control.bounds and self.area.intersection(control.bounds)
            if control.role != "ScrollBar"
        ]
        counts = Counter(name for name, _ in inside)
        return {name: top for name, top in inside if name and counts[name] == 1}

    def _picture(self) -> bytes:
        return capture(self.engine, self.area).pixels.tobytes()

    def _resting_place(self, controls: Sequence[Control]) -> Point:
        """A point that no such control passes under as the area scrolls."""
        area = self.area
        rows = [
            control.bounds
            for control in controls
            if control.role in ITEMS and control.window.id == self.window.id
            if control.bounds and control.visible and area.holds(control.bounds.center)
        ]
        # A browser's tree gives a table's whole height, though a scroller shows only some rows.
        if rows and (shown := Rect.around(rows)).height < area.height / 2:
            area = area.intersection(area._replace(y=shown.y, height=shown.height)) or area
        lanes = [
            Rect(control.bounds.x - 2, area.y, control.bounds.width + 4, area.height)
            for control in controls
            if control.role in _TURNED_BY_WHEEL and control.window.id == self.window.id
            if control.bounds and control.visible and area.holds(control.bounds.center)
        ]
        free = max(area.without(lanes), key=lambda part: part.width, default=None)
        return free.center if free else Point(area.right - 2, area.center.y)

    def _require_on_top(self) -> None:
        system = self.engine.platform.windows
        if system.window_at(self._point) != self.window.id:
            windowing.bring_forward(self.engine, self.window)
        if (top := system.window_at(self._point)) != self.window.id:
            cover = self.engine.describe(self.engine.window_now(top))
            raise ElementObscuredError(f"the area to scroll is covered by {cover}")
