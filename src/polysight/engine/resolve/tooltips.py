"""The `tooltip:` selector: resting the pointer on controls, and reading what appears."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from weakref import WeakKeyDictionary

from polysight import selectors
from polysight.engine import windowing
from polysight.engine.core import Engine
from polysight.engine.observe.snapshot import Snapshot, circumstances
from polysight.engine.observe.views import capture_views
from polysight.engine.resolve.hovering import read_tooltip
from polysight.model.controls import Control
from polysight.model.deadline import Deadline
from polysight.model.detections import State
from polysight.model.geometry import Rect
from polysight.model.reading import View
from polysight.model.roles import BUTTON_LIKE
from polysight.selectors import Selector
from polysight.selectors.atoms import Conditions
from polysight.selectors.probes import values_of, without_tooltip
from polysight.sources.registry import Readers

_LARGEST_ICON = 72
_MOST_KEPT = 2000
_kept: WeakKeyDictionary[Readers, dict[Hashable, str]] = WeakKeyDictionary()
"""The tooltips of each desktop, by the place and the looks of their controls."""


class Tooltips:
    """What one search has learned of tooltips, and how it learns more."""

    def __init__(self, engine: Engine, selector: Selector, deadline: Deadline) -> None:
        self._engine, self._selector, self._deadline = engine, selector, deadline
        self._kept = _kept.setdefault(engine.readers, {})
        self._fresh: dict[Hashable, str] = {}
        self._places: dict[Hashable, list[Rect]] = {}
        self._may_ask_again = True

    def learn(self, snapshot: Snapshot, may_hover: bool) -> bool:
        """Give the controls their tooltips. True if it hovered, so that `snapshot` is old."""
        engine, seen = self._engine, circumstances(snapshot)
        if self._matches([control for control in snapshot.controls if control.visible], whole=True):
            return False  # The tree or the page told it.
        worth = _worth_hovering(self._selector, snapshot.controls)
        views = seen.views or capture_views(engine, seen.windows, seen.stack)
        keys = {c: self._key(c, views) for c in worth}
        for control, key in keys.items():
            control.tooltip = self._fresh.get(key[0], self._kept.get(key, ""))
        # What an earlier search saw may rule a control out, but a match or a miss is checked.
        matches = self._matches(worth)
        if not matches and self._fresh and self._may_ask_again:
            # An app that was busy shows no tooltip in time.
            self._may_ask_again = False
            self._fresh = {place: tip for place, tip in self._fresh.items() if tip}
        due = [
            control
            for control, key in keys.items()
            if key[0] not in self._fresh
            if not matches or control in matches or key not in self._kept
        ]
        # The unknown come first, so that a search which ran out of time is carried on by the next.
        unknown = [control for control in due if keys[control] not in self._kept]
        if may_hover and any(self._hover(some, keys) for some in (unknown, due)):
            return True
        if due:
            advice = "allow a longer timeout, or narrow the selector"
            why = advice if may_hover else "this call may not move the pointer"
            seen.coverage.add(f"{len(due)} controls were not hovered over; {why}", "cut")
        return False

    def _key(self, control: Control, views: Mapping[int, View]) -> tuple[Hashable, Hashable]:
        """Its place, and its looks."""
        assert control.bounds is not None
        window, view = control.window, views.get(control.window.id)
        face = view.frame.crop(control.bounds) if view else None
        box = control.bounds.moved(-window.bounds.x, -window.bounds.y)
        # A box that pixels suggest moves a little from one look to the next.
        places = self._places.setdefault(window.identity, [])
        same = (seen for seen in places if seen.holds(box.center) and box.holds(seen.center))
        if (place := next(same, None)) is None:
            places.append(place := box)
        return (window.identity, place), face and hash(face.pixels.tobytes())

    def _matches(self, controls: Sequence[Control], whole: bool = False) -> set[Control]:
        """Those with a tooltip that is asked for; none unless each is found."""
        tests = map(Conditions(controls).test, values_of(self._selector, "tooltip"))
        found = [
            {c for c in controls if (hit := test(c)) and not (whole and hit.partial)}
            for test in tests
        ]
        return set().union(*found) if all(found) else set()

    def _hover(self, due: Sequence[Control], keys: Mapping[Control, tuple[Hashable, ...]]) -> bool:
        engine, before = self._engine, len(self._fresh)
        if not due or self._deadline.expired:
            return False
        if len(self._kept) > _MOST_KEPT:
            self._kept.clear()
        with engine.turn():
            home = engine.platform.input.position()
            try:
                for window in dict.fromkeys(control.window for control in due):
                    windowing.bring_forward(engine, window)  # Qt shows none in the background.
                    for control in (c for c in due if c.window == window):
                        if (tip := read_tooltip(engine, control, self._deadline)) is not None:
                            self._fresh[keys[control][0]] = self._kept[keys[control]] = tip
            finally:
                engine.platform.input.move(home)
        return len(self._fresh) > before


def _worth_hovering(selector: Selector, controls: Sequence[Control]) -> list[Control]:
    """Icons and small buttons; or whatever the rest of the selector picks."""
    rest, picks = without_tooltip(selector)
    return [
        control
        for control in selectors.find_all(rest, controls)
        if control.bounds and State.OBSCURED not in control.states and control.parent is not None
        if control.window.kind != "tooltip"  # It goes as soon as the pointer moves.
        if picks or (control.role in BUTTON_LIKE | {"Image"} and _is_icon(control))
    ]


def _is_icon(control: Control) -> bool:
    assert control.bounds is not None
    in_a_button = control.parent is not None and control.parent.role in ("Button", "Hyperlink")
    worded = control.drawn and len(control.text) > 2
    small = max(control.bounds[2:]) <= _LARGEST_ICON
    return small and not (in_a_button or worded or control.role == "MenuItem")
