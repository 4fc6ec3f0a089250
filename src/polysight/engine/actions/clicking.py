"""Clicks, hovering, focus and key presses."""

from dataclasses import dataclass
from typing import get_args

from polysight.engine import windowing
from polysight.engine.act import glances, raw_input
from polysight.engine.act.attempt import Attempt
from polysight.engine.act.proven import BROWSERS
from polysight.engine.act.spec import ActionSpec, Effect, parameter
from polysight.model.detections import Action, State
from polysight.model.errors import ElementDisabledError, InvalidArgumentError
from polysight.model.geometry import Rect
from polysight.model.keys import MODIFIERS, parse_keys
from polysight.platforms.protocols import MouseButton

# A tree's default action on these is not a click: on a GTK entry it is the Enter key.
_CLICKED_AT_A_POINT = frozenset({"Edit", "Spinner", "Slider", "Document", "Window"})
_ACTIVATING = (Action.INVOKE, Action.SELECT, Action.TOGGLE)
_OTHER_CLICKS = {("left", 2): Action.DOUBLE_CLICK, ("right", 1): Action.RIGHT_CLICK}
PRESSED_BY_KEY = frozenset({"Button", "CheckBox", "RadioButton", "Hyperlink"})
_REACTION_SECONDS = 1.0


@dataclass(frozen=True)
class Click(ActionSpec):
    """Click it."""

    name = "click"
    limit = "only the pointer can give that click"

    button: MouseButton = parameter("Which button", "left")
    count: int = parameter("2 for a double click, 3 for a triple one", 1)
    modifiers: tuple[str, ...] = parameter("Keys to hold, such as Ctrl or Shift", ())
    position: tuple[float, float] | None = parameter("x and y from its top left corner", None)

    def __post_init__(self) -> None:
        if self.button not in get_args(MouseButton):
            buttons = ", ".join(get_args(MouseButton))
            raise InvalidArgumentError(f"{self.button!r} is not one of {buttons}")
        if self.count not in (1, 2, 3):
            raise InvalidArgumentError(f"count is 1, 2 or 3, not {self.count!r}")
        names = [self.modifiers] if isinstance(self.modifiers, str) else self.modifiers or ()
        keys = [key for name in names for chord in parse_keys(name) for key in chord]
        if not set(keys) <= set(MODIFIERS):
            raise InvalidArgumentError(f"the modifiers are {', '.join(MODIFIERS)}")
        object.__setattr__(self, "modifiers", tuple(dict.fromkeys(keys)))
        if self.position is not None:
            object.__setattr__(self, "position", tuple(raw_input.as_point(self.position)))

    @property
    def _is_plain(self) -> bool:
        return self == Click()

    def has_key(self, attempt: Attempt) -> bool:
        is_button = self._is_plain and attempt.control.role in PRESSED_BY_KEY
        return is_button and attempt.offers(Action.FOCUS)

    def by_driver(self, attempt: Attempt) -> Effect | None:
        if not self._is_plain:
            other = _OTHER_CLICKS.get((self.button, self.count))
            bare = not self.modifiers and self.position is None
            return Effect() if other and bare and attempt.perform(other) else None
        if attempt.control.role in _CLICKED_AT_A_POINT and attempt.trying != "dom":
            return Effect() if not attempt.may_use_input and attempt.perform(Action.FOCUS) else None
        return self.effect(attempt) if any(map(attempt.perform, _ACTIVATING)) else None

    def by_input(self, attempt: Attempt) -> Effect:
        if attempt.trying == "keyboard" and self._is_plain:
            return press_by_key(attempt)
        windows = {window.id for window in attempt.engine.stack()}
        attempt.click(self.button, self.count, self._spot(attempt), self.modifiers)
        if attempt.control.drawn and self._is_plain and not attempt.options.force:
            _require_reaction(attempt, windows)
        return self.effect(attempt)

    def effect(self, attempt: Attempt) -> Effect:
        control = attempt.control
        if control.role != "TabItem" or control.drawn or not self._is_plain:
            return Effect()
        # A disabled Qt tab looks enabled. A page need not keep its tabs' states up to date.
        tells = attempt.toolkit not in {"", *BROWSERS}
        return Effect(
            lambda now: State.SELECTED in now.states or (False if tells else None),
            "it did not open, and may be disabled",
        )

    def _spot(self, attempt: Attempt) -> Rect | None:
        box = attempt.control.bounds
        if self.position is None or box is None or not attempt.control.visible:
            return None
        x, y = raw_input.as_point(self.position)
        if not (0 <= x < box.width and 0 <= y < box.height):
            raise InvalidArgumentError(
                f"{(x, y)} is outside {attempt.name}, which is {box.width} x {box.height}"
            )
        return Rect(box.x + x, box.y + y, 1, 1)


@dataclass(frozen=True)
class Invoke(ActionSpec):
    """Press it without ever using the pointer."""

    name = "invoke"
    input = None
    limit = "invoke never uses the pointer; click() does"

    def by_driver(self, attempt: Attempt) -> Effect | None:
        states, ways = attempt.control.states, list(_ACTIVATING)
        if attempt.control.role == "TreeItem" and {State.EXPANDED, State.COLLAPSED} & states:
            ways.insert(0, Action.COLLAPSE if State.EXPANDED in states else Action.EXPAND)
        return Effect() if any(map(attempt.perform, ways)) else None

    def by_input(self, attempt: Attempt) -> Effect:
        return press_by_key(attempt) if attempt.trying == "keyboard" else super().by_input(attempt)


@dataclass(frozen=True)
class Hover(ActionSpec):
    """Rest the pointer on it."""

    name = "hover"
    harmless = True

    def by_driver(self, attempt: Attempt) -> Effect | None:
        return Effect() if attempt.perform(Action.HOVER) else None

    def by_input(self, attempt: Attempt) -> Effect:
        point, pointer = attempt.aim(), attempt.engine.platform.input
        # Some apps start a tooltip's timer only on a motion that follows the pointer's arrival.
        monitors = attempt.engine.platform.windows.monitors()
        beside = point._replace(x=point.x - 1)
        if not any(monitor.bounds.holds(beside) for monitor in monitors):
            beside = point._replace(x=point.x + 1)
        for step in (beside, point):
            pointer.move(step)
            windowing.let_input_land(attempt.engine, attempt.window)
        return Effect()


@dataclass(frozen=True)
class Focus(ActionSpec):
    """Give it the keyboard focus."""

    name = "focus"
    input = "keyboard"

    def by_driver(self, attempt: Attempt) -> Effect | None:
        # Where input is allowed, its window has to get the focus too.
        focused = not attempt.may_use_input and attempt.perform(Action.FOCUS)
        return self._effect(attempt) if focused else None

    def by_input(self, attempt: Attempt) -> Effect:
        attempt.take_focus()
        return self._effect(attempt)

    @staticmethod
    def _effect(attempt: Attempt) -> Effect:
        if not attempt.control.role_known or attempt.control.parent is None:
            return Effect()
        return Effect(lambda now: State.FOCUSED in now.states or None)


@dataclass(frozen=True)
class Press(ActionSpec):
    """Focus it and press keys."""

    name = "press"
    input = "keyboard"
    limit = "press sends real keys"

    keys: str = parameter("Such as Enter, or Ctrl+A Delete")

    def __post_init__(self) -> None:
        parse_keys(self.keys)

    def by_input(self, attempt: Attempt) -> Effect:
        attempt.take_focus()
        attempt.press(self.keys)
        return Effect()


def _require_reaction(attempt: Attempt, windows: set[int]) -> None:
    """Pixels show that a button is disabled only by its grey words, which a live one may have."""
    engine = attempt.engine

    def reacted() -> bool:
        return glances.was_repainted(attempt) or windows != {w.id for w in engine.stack()}

    # In a menu, pixels may show an item as no more than a text.
    is_pressed = attempt.control.role in {*PRESSED_BY_KEY, "MenuItem"}
    is_suspect = (is_pressed or attempt.window.kind == "popup") and glances.looks_disabled(attempt)
    if is_suspect and not engine.until(reacted, _REACTION_SECONDS):
        raise ElementDisabledError(f"{attempt.name} is greyed out, and did not react to the click")


def press_by_key(attempt: Attempt) -> Effect:
    attempt.take_focus(pointer=False)
    attempt.press("Enter" if attempt.control.role in ("Hyperlink", "MenuItem") else "Space")
    return Effect()
