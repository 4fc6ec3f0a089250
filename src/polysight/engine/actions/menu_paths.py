"""Choosing from nested menus, a level at a time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from polysight import selectors
from polysight.engine.act import raw_input
from polysight.engine.act.path import perform
from polysight.engine.act.spec import ActionSpec, Options
from polysight.engine.actions.clicking import Click, Hover
from polysight.engine.diagnosis import listing
from polysight.engine.observe.look import Look, observe
from polysight.engine.observe.snapshot import Snapshot
from polysight.engine.resolve import claims, reading
from polysight.engine.resolve.not_yet import Missed
from polysight.engine.resolve.query import Query, Target
from polysight.engine.resolve.search import Search
from polysight.engine.steps import ActionResult
from polysight.engine.waiting import attempts
from polysight.model.controls import Control
from polysight.model.detections import State
from polysight.model.errors import (
    AmbiguousSelectorError,
    ElementNotFoundError,
    InvalidArgumentError,
    PolysightError,
)
from polysight.model.keys import parse_keys
from polysight.model.quoting import quote

_MOST_LEVELS = 8
_NAMED = 25
_BAR_DEPTH = 70
"""A drawn menu bar lies this near to the top of its window."""
_JITTER = 4
_SUBMENU_SECONDS = 1.0
_OPENS = frozenset({State.EXPANDED, State.COLLAPSED})


def labels_of(path: str | Sequence[str]) -> list[str]:
    labels = re.split(r"\s*>\s*", path.strip()) if isinstance(path, str) else path
    if (
        not isinstance(labels, list | tuple)
        or not 0 < len(labels) <= _MOST_LEVELS
        or not all(isinstance(label, str) and label.strip() for label in labels)
    ):
        raise InvalidArgumentError(
            f'a menu path is like "File > Save" or ["File", "Save"], not {path!r:.80}'
        )
    return list(labels)


def choose(query: Query, labels: Sequence[str], options: Options) -> ActionResult:
    """From the menu bar of the query's scope, or from the context menu of what it means."""
    scope, engine = query.scope, query.scope.engine
    within = Query(scope, sources=query.sources)
    with engine.turn():
        popups = _popups(within)
        closed: list[Sequence[Control]] = []
        """What there was before each menu that has been opened."""
        try:
            before: Sequence[Control] | None = None
            if query.selector or query.is_anchored:
                before = _look(within).controls
                perform(Click("right"), query, options)
                closed.append(before)
            for level, label in enumerate(labels[:-1]):
                item = _Item(within, label, before, " > ".join(labels[:level]))
                opener = replace(within, base=item)
                target = reading.resolve(opener, options.timeout)
                if State.EXPANDED in target.control.states:
                    before = [
                        c for c in target.snapshot.controls if c.window == target.control.window
                    ]
                    continue
                if not _opens_on_hover(target, opener, options):
                    perform(_opening(target, is_in_a_menu=before is not None), opener, options)
                closed.append(before := target.snapshot.controls)
            last = _Item(within, labels[-1], before, " > ".join(labels[:-1]))
            return perform(Click(), replace(within, base=last), options)
        except PolysightError:
            _close(within, popups, closed)
            raise


def _opening(target: Target, is_in_a_menu: bool) -> ActionSpec:
    """A click on what turns out to be a command would carry it out."""
    item = target.control
    if _has_menu(item):
        return Click()
    # Where no title of a bar says that it has a menu, as in pixels, only a click can tell.
    bar = next((above for above in item.ancestors() if above.role == "MenuBar"), None)
    is_a_command = bar is not None and any(map(_has_menu, bar.descendants()))
    return Hover() if is_a_command or is_in_a_menu or item.window.kind == "popup" else Click()


def _opens_on_hover(target: Target, opener: Query, options: Options) -> bool:
    """GTK may open a submenu as the button goes down, and close it again as it comes up."""
    item, engine = target.control, target.engine
    is_shut = item.window.kind == "popup" and State.COLLAPSED in item.states
    if not is_shut or (options.route or engine.route) not in (None, "pointer"):
        return False
    popups = _popups(opener)
    perform(Hover(), opener, options)
    return bool(engine.until(lambda: _popups(opener) - popups, _SUBMENU_SECONDS))


def _has_menu(control: Control) -> bool:
    popups = (found.attributes.get("aria-haspopup", "false") for found in control.detections)
    return bool(control.states & _OPENS) or any(popup != "false" for popup in popups)


@dataclass(frozen=True, slots=True)
class _Item:
    within: Query
    label: str
    before: Sequence[Control] | None
    """What there was before its menu was opened."""
    above: str

    def __str__(self) -> str:
        return f"menu {quote(' > '.join(filter(None, (self.above, self.label))), 200)}"

    def resolve(self, search: Search, acting: bool) -> Target:
        snapshot = _look(self.within)
        items = self.items(snapshot)
        match = selectors.find_best(f"name:{quote(self.label)}", items)
        found = match.controls if match.whole else []
        if self.before is None and len(found) > 1:
            found = (
                [c for c in found if c.window.kind == "popup"]
                or _in_bar(found, self.within)
                or found
            )
        if len(found) > 1:
            raise AmbiguousSelectorError(f"{len(found)} items match {self}", *listing("", found))
        claims.require_elements_read(snapshot, f"which item is {self}")
        if not found:
            names = ", ".join(quote(item.name, 40) for item in items[:_NAMED] if item.name)
            error = ElementNotFoundError(
                f"there is no {self} in {self.within.scope}",
                f"the items there: {names}" if names else "no menu was seen",
            )
            raise Missed(lambda: error)
        return Target(self.within.scope.engine, found[0], snapshot)

    def items(self, snapshot: Snapshot) -> list[Control]:
        shown = [c for c in snapshot.controls if c.visible and c.parent and c.bounds]
        if self.before is None:
            shown = list(self.within.scope.narrow(shown))
        else:
            windows = {control.window.id for control in self.before}
            opened = [c for c in shown if c.window.id not in windows and c.window.kind != "tooltip"]
            shown = opened or [control for control in shown if self._is_new(control)]
        return [
            control
            for control in shown
            if control.role == "MenuItem"
            or (control.drawn and control.role not in ("Edit", "Window"))
            or (control.role == "Button" and self.before is None and _has_menu(control))
            or (control.role in ("Button", "Hyperlink") and self.before and control.in_page)
        ]

    def _is_new(self, control: Control) -> bool:
        assert control.bounds is not None
        near = control.bounds.grown(_JITTER)
        return not any(
            old.visible
            and old.name == control.name
            and old.bounds
            and near.holds(old.bounds.center)
            for old in self.before or ()
        )


def _in_bar(items: list[Control], within: Query) -> list[Control]:
    def depth(item: Control) -> int:
        frames = (above.bounds for above in item.ancestors() if above.role == "Window")
        frame = within.scope.area or next(frames, None) or item.window.bounds
        return (item.bounds or frame).y - frame.y

    return [item for item in items if item.role == "MenuItem"] or [
        item for item in items if depth(item) < _BAR_DEPTH
    ]


def _look(within: Query) -> Snapshot:
    engine = within.scope.engine
    windows, stack = within.scope.await_windows(engine.timeout)
    return observe(engine, windows, stack, Look(within.sources, engine.timeout))


def _popups(within: Query) -> set[int]:
    windows = within.scope.select(within.scope.engine.stack())
    return {window.id for window in windows if window.kind == "popup"}


def _close(within: Query, popups: set[int], closed: Sequence[Sequence[Control]]) -> None:
    """Escape closes one level. With no menu open it might cancel a dialog."""
    engine = within.scope.engine

    def what_is_open() -> object:
        if (windows := _popups(within) - popups) or not closed:
            return windows
        # A page's menu is no window of its own, and nor is one on a remote desktop.
        items = _Item(within, "", closed[0], "").items(_look(within))
        is_menu = any(item.role == "MenuItem" for item in items) or len(items) > 1
        return len(items) if is_menu else 0

    with suppress(PolysightError):
        for _ in range(len(closed) + 1):
            if not (opened := what_is_open()):
                return
            if isinstance(opened, int):
                if engine.quiet:
                    return  # Escape reaches such a menu only with the focus.
                raw_input.focus_scope(within.scope, 0)
            # An open menu holds the keyboard, whichever window has the focus.
            engine.platform.input.press(parse_keys("Escape")[0])
            for _ in attempts(engine.deadline(1.0)):
                if what_is_open() != opened:
                    break
