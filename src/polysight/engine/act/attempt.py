"""One try at an action on a resolved target, and the means by which it can be sent."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from polysight.engine import windowing
from polysight.engine.act import glances, leftovers, page_dialogs, raw_input, scrolling
from polysight.engine.act.pointer import Aim, History
from polysight.engine.act.proven import QUICK_CLICKS, toolkit_of
from polysight.engine.act.spec import Options, Seen
from polysight.engine.diagnosis import describe
from polysight.engine.observe.look import Look, observe
from polysight.engine.observe.snapshot import Snapshot, circumstances
from polysight.engine.resolve.not_yet import WORTH_WAITING_OUT, Final, Unsettled
from polysight.engine.resolve.query import Target
from polysight.engine.steps import ActionResult, Route, Step
from polysight.model.controls import Control
from polysight.model.deadline import Deadline
from polysight.model.detections import Action, Detection, State
from polysight.model.errors import (
    ActionFailedError,
    ConnectionLostError,
    ElementDisabledError,
    ElementObscuredError,
    NotSentError,
    StaleRefError,
    UnsupportedActionError,
)
from polysight.model.geometry import Point, Rect
from polysight.model.keys import Chord, parse_keys
from polysight.model.reading import Argument
from polysight.model.roles import BUTTON_LIKE
from polysight.model.windows import WindowInfo
from polysight.platforms.protocols import MouseButton
from polysight.sources.spec import Sees

REAL_INPUT = ("pointer", "keyboard")
_CALL_SECONDS = 5.0
_CERTAINLY_UNSENT = (NotSentError, ElementObscuredError, ElementDisabledError, StaleRefError)
# A page's driver sends these without its pointer, so a cover does not stop them.
_KEYED = (Action.FOCUS, Action.SET_TEXT, Action.SET_NUMBER, Action.SELECT_OPTION)
_UNPRESSED = (Action.HOVER, Action.SCROLL)


class Attempt:
    def __init__(
        self, target: Target, step: Step, options: Options, deadline: Deadline, history: History
    ) -> None:
        self.engine, self.target, self.step = target.engine, target, step
        self.options, self.deadline, self.history = options, deadline, history
        self.control = target.control
        self.window = target.control.window
        self.name = describe(target.control)
        self.page = scrolling.PageScroller(self)
        self.trying: Route | None = options.route
        self.quiet = False
        """The desktop's own route forbids moving the focus, also through a tree."""
        self.toolkit = toolkit_of(next(iter(self.control.elements), None))
        self.sent = False
        """Once true, the action is never tried again."""
        self.route: Route | None = None
        """By which it was sent, and `used` is the detection."""
        self.used: Detection | None = None
        self.dialog: str | None = None
        self.cut_short = ""
        self._refusals: list[str] = []

    @property
    def may_use_input(self) -> bool:
        return self.options.route in (None, *REAL_INPUT)

    @property
    def by_default(self) -> bool:
        """Whether the caller has left the route to us."""
        return self.options.route is None and self.target.chosen is None

    @property
    def on_mac(self) -> bool:
        """Whether the desktop is one, which need not be so of this machine."""
        return self.engine.platform.name == "macos"

    def on(self, control: Control, snapshot: Snapshot) -> Attempt:
        """A part of this action that is aimed at another control: a menu, an option."""
        target = Target(self.engine, control, snapshot)
        part = Attempt(target, self.step, self.options, self.deadline, self.history)
        part.quiet = self.quiet
        return part

    @contextmanager
    def at_most_once(self) -> Iterator[None]:
        try:
            yield
        except WORTH_WAITING_OUT as obstacle:
            if self.sent and isinstance(obstacle, ConnectionLostError):
                raise Final(obstacle.after_input()) from None
            raise Final(obstacle) if self.sent else obstacle from None

    def announce(self) -> None:
        self.step.snapshot, self.step.control = self.target.snapshot, self.control
        self.engine.about_to_send(self.step)

    def unsupported(self, reason: str = "") -> UnsupportedActionError:
        route = f" by the route {self.options.route!r}" if self.options.route else ""
        seen = ", ".join(dict.fromkeys(d.source.spec.title for d in self.control.detections))
        return UnsupportedActionError(
            f"cannot {self.step.action} {self.name}{route}",
            reason,
            *self._refusals,
            f"it is seen by: {seen or 'the window system'}",
        )

    # Looking again.

    def look(self, windows: Sequence[WindowInfo], sought: Sequence[str] = ()) -> Snapshot:
        """A new look by the same sources. With `sought` it includes what is scrolled away."""
        stack, wanted = self.engine.stack(), {window.id for window in windows}
        sources = circumstances(self.target.snapshot).sources
        look = Look(sources, self.deadline.remaining, hidden=bool(sought), sought=sought)
        return observe(self.engine, [w for w in stack if w.id in wanted], stack, look)

    def now(self) -> Seen | None:
        """The target as it is at this moment; None if it is gone."""
        if elements := sorted(self.control.elements, key=lambda found: found is not self.used):
            return self._refreshed(*elements)
        window = self.engine.window_now(self.window.id)
        if window is None or self.control.bounds is None:
            return None
        before = self.window.bounds
        spot = self.control.bounds.moved(window.bounds.x - before.x, window.bounds.y - before.y)
        alike = [
            (shared.area, control)
            for control in self.look([window]).controls
            if control.role == self.control.role and control.bounds
            if (shared := control.bounds.intersection(spot)) and 2 * shared.area >= spot.area
        ]
        return max(alike, key=lambda pair: pair[0])[1] if alike else None

    def has_state(self, state: State) -> bool:
        return (now := self.now()) is not None and state in now.states

    def has_moved(self) -> bool:
        """Since it was found. A click that was aimed at it may then have missed."""
        now = self.now() if self.control.elements else None
        return now is not None and all(now.bounds != was.bounds for was in self.control.elements)

    def page_dialog(self) -> str | None:
        """The text of the dialog that the action has opened in a page."""
        pages, told = self.engine.readers.pages, self.route == "dom"
        if self.dialog is None and self.sent and pages is not None and not told:
            self.dialog = pages.dialog_after_input(self.window)
        return self.dialog

    # Through a page or a tree.

    def drivers(self) -> Iterator[Detection]:
        """The target's elements that may carry this action, best first."""
        chosen = self.target.chosen
        route = self.options.route or (None if self.trying in REAL_INPUT else self.trying)
        for element in self.control.elements:
            own = chosen if chosen and chosen.source is element.source else element
            if route == own.source.spec.route or (route is None and chosen in (None, own)):
                yield own

    def offers(self, action: Action) -> bool:
        return any(action in detection.actions for detection in self.drivers())

    def perform(self, action: Action, argument: Argument = None) -> bool:
        """False means that certainly nothing was sent."""
        for detection in self.drivers():
            if self._send(detection, action, argument):
                self.sent, self.route, self.used = True, detection.source.spec.route, detection
                return True
        return False

    def prepare(self, action: Action, argument: Argument = None) -> bool:
        """Like `perform`, for what is harmless to repeat and only clears the way, on any route."""
        return any(self._send(each, action, argument) for each in self.control.elements)

    # With the system's pointer and keys.

    def aim(self, area: Rect | None = None, pressing: bool = False) -> Point:
        """A point where the pointer hits the target, or `area` in it, right now."""
        if not self.may_use_input:
            raise self.unsupported()
        if State.OFFSCREEN in self.control.states:
            raise scrolling.approach(self)
        glances.require_painted(self)
        aim = Aim(self.target, self.history, self.options.force, pressing)
        try:
            point = aim.point(area)
        except ElementObscuredError as error:
            if not self.sent:
                self.page.uncover(error.summary)
            raise
        self.page.require_same_row()
        self.route, self.used = "pointer", aim.detection
        return point

    def click(
        self,
        button: MouseButton = "left",
        count: int = 1,
        area: Rect | None = None,
        modifiers: Sequence[str] = (),
    ) -> None:
        """An `area` is a part that is meant, such as the arrow of a combo box."""
        if self.options.route == "keyboard" and self.control.role in BUTTON_LIKE:
            raise self.unsupported()
        leftovers.keep_clicks_apart(self.engine, self.control)
        point = self.aim(area, pressing=area is None)
        self.sent = True
        with raw_input.holding(self.engine, modifiers):
            quick = self.toolkit in QUICK_CLICKS
            raw_input.click(self.engine, self.window, point, button, count, quick)
            sent = f"{self.name} was clicked"
            windowing.require_handled(self.engine, self.window, self.deadline.remaining, sent)

    def take_focus(self, pointer: bool = True) -> bool:
        """Make keys reach the target. True if it had the focus already."""
        engine, chosen = self.engine, self.target.chosen
        windowing.require_answer(engine, self.window)
        element = next(iter(self.control.elements), None)
        if element is not None or self.control.parent is None:
            windowing.give_focus(engine, self.window)
            glances.require_painted(self)
            self.route, self.used = "keyboard", chosen or element
            if State.EDITABLE in self.control.states and not self.sent:
                self.page.bring_in()  # Or else the first key would scroll to the caret.
            if self.control.parent is None or self.has_state(State.FOCUSED):
                return True
            if not self.sent:
                others = self.target.snapshot.controls
                leftovers.require_no_open_menu(engine, self.control, self.name, others)
            by_pixels = chosen is not None and chosen.source.drawn
            wants_click = pointer and (by_pixels or self.options.route == "pointer")
            asked = not wants_click and self.prepare(Action.FOCUS)
            if asked and engine.until(lambda: self.has_state(State.FOCUSED), 1.0):
                return False
        if not pointer or self.control.role in BUTTON_LIKE:
            raise self.unsupported(f"{self.name} cannot be focused without pressing it")
        # A spin box has its buttons on the right, and they may take up half of it.
        box = self.control.bounds if self.control.role == "Spinner" else None
        self.click(area=box and box._replace(width=max(1, box.width // 3)))
        windowing.give_focus(engine, self.window)
        tells_focus = State.FOCUSABLE in self.control.states and self.control.role == "Edit"
        if (tells_focus or self.has_moved()) and not engine.until(
            lambda: self.has_state(State.FOCUSED), windowing.ANSWER_SECONDS
        ):
            raise ActionFailedError(f"{self.name} did not take the focus, so no key was sent")
        return False

    def press(self, keys: str | Sequence[Chord]) -> None:
        chords = parse_keys(keys) if isinstance(keys, str) else keys
        self._send_keys(partial(raw_input.press_keys, self.engine, self.window, chords))

    def type(self, text: str) -> None:
        send = partial(raw_input.type_text, before_answer=page_dialogs.modal_guard(self))
        for piece in page_dialogs.safe_pieces(self, text):
            self._send_keys(partial(send, self.engine, self.window, piece))

    def _send_keys(self, send: Callable[..., ActionResult]) -> None:
        if not self.may_use_input:
            raise self.unsupported("it takes real key presses")
        self.sent, self.route = True, "keyboard"
        if self.dialog is None:
            keyed = send(aimed=True, seconds=self.deadline.remaining)
            self.dialog, self.cut_short = keyed.dialog, keyed.note
        elif not self.cut_short:
            self.cut_short = "the page opened a dialog, so the remaining keys were not sent"

    def _send(self, detection: Detection, action: Action, argument: Argument) -> bool:
        in_page = detection.source.spec.sees is Sees.PAGES
        if self.quiet and action is Action.FOCUS:
            self._refusals.append("this desktop's route never moves the focus")
            return False
        if self.quiet and action is Action.SELECT and Action.SELECT_UNFOCUSED in detection.actions:
            action = Action.SELECT_UNFOCUSED
        # Any element of a page takes a real click, whether or not it is known to listen.
        if action not in detection.actions and not (in_page and action is Action.INVOKE):
            return False
        scrolls, points = action is Action.SCROLL_INTO_VIEW, in_page and action not in _KEYED
        if not (scrolls or points or self.sent):
            scrolling.beforehand(self, action)
        already_sent, self.sent = self.sent, True
        driver = self.engine.readers.driver(detection.source)
        try:
            self.dialog = driver.perform(detection, action, argument, self._patience())
        except _CERTAINLY_UNSENT as error:
            self.sent = already_sent
            if isinstance(error, StaleRefError):
                raise Unsettled(f"{self.name} keeps being replaced") from error
            if points and not scrolls and isinstance(error, ElementObscuredError | NotSentError):
                self.page.free(f"{self.name}: {error.summary}", action not in _UNPRESSED)
            forced = self.options.force and isinstance(error, ElementObscuredError)
            if not forced and not isinstance(error, NotSentError):
                raise
            self._refusals.append(error.summary)
            return False
        self.sent = already_sent
        if settle := getattr(driver, "settle", None):
            self.engine.unfinished.add(settle)
        return True

    def _refreshed(self, first: Detection, other: Detection | None = None) -> Detection | None:
        now = self.engine.readers.driver(first.source).refresh(first, self._patience())
        if now is None or now.value is not None or other is None or other.value is None:
            return now
        # Chromium's tree has no value for an ARIA combo box, and its page has.
        second = self.engine.readers.driver(other.source).refresh(other, self._patience())
        return replace(now, value=second.value) if second else now

    def _patience(self) -> Deadline:
        return self.engine.deadline(max(self.deadline.remaining, _CALL_SECONDS))
