"""The system's pointer and keyboard, guarded."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import cast

from polysight import fusion
from polysight.engine import windowing
from polysight.engine.act.page_dialogs import DIALOG_KINDS, DialogGuard, DialogOpenedError
from polysight.engine.core import Engine
from polysight.engine.observe.views import capture
from polysight.engine.scopes import Scope
from polysight.engine.steps import ActionResult
from polysight.engine.waiting import raise_if_cancelled
from polysight.model.errors import (
    ActionFailedError,
    ConnectionLostError,
    ElementObscuredError,
    InvalidArgumentError,
    PolysightError,
    UnsupportedActionError,
)
from polysight.model.geometry import Point
from polysight.model.keys import Chord
from polysight.model.windows import WindowInfo
from polysight.platforms.protocols import MouseButton

_KEYS_AHEAD = 16
"""So many keys at most wait in the queue of an app that freezes."""
_BUSY_SECONDS = 5.0
_PRESS_SECONDS = 0.06
_FILE_NAME = re.compile(r"/|\w\.[A-Za-z]\w{0,4}\Z")
_REST_SECONDS, _MOST_RESTS = 0.25, 3
_DRAG_STEPS = 12
_DRAG_STEP_SECONDS = 0.02


def check_text(text: str) -> str:
    """Refuse, before anything is sent, what no app can hold. The text itself may be a secret."""
    if not isinstance(text, str):
        raise InvalidArgumentError(f"text must be a string, not {type(text).__name__}")
    for position, character in enumerate(text):
        if character == "\0" or "\ud800" <= character <= "\udfff":
            fault = "a NUL" if character == "\0" else "half a surrogate pair"
            raise InvalidArgumentError(f"the text has {fault} at position {position}")
    return text


def as_point(pair: object) -> Point:
    try:
        x, y = cast("tuple[float, float]", pair)
        return Point(round(x), round(y))
    except (TypeError, ValueError, OverflowError):
        raise InvalidArgumentError(f"{pair!r} is not a point") from None


def window_under(engine: Engine, point: Point) -> WindowInfo | None:
    """The window that raw pointer input at `point` reaches, if input may go there."""
    system = engine.platform.windows
    monitors = system.monitors()
    if not any(monitor.bounds.holds(point) for monitor in monitors):
        raise InvalidArgumentError(
            f"the point {tuple(point)} is on no monitor",
            "monitors: " + ", ".join(str(tuple(monitor.bounds)) for monitor in monitors),
        )
    return _permitted(engine, engine.window_now(system.window_at(point)))


def focused_window(engine: Engine) -> WindowInfo | None:
    """The window that raw keys reach, if input may go there."""
    return _permitted(engine, engine.window_now(engine.platform.windows.focused()))


def _permitted(engine: Engine, window: WindowInfo | None) -> WindowInfo | None:
    if engine.permits is not None and (window is None or not engine.permits(window)):
        raise UnsupportedActionError("that input would reach something that is not an allowed app")
    return window


def require_no_modal(engine: Engine, window: WindowInfo, subject: str) -> None:
    if modal := fusion.modal_over(window, engine.stack()):
        raise behind_modal(engine, modal, subject)


def behind_modal(engine: Engine, modal: WindowInfo, subject: str) -> ElementObscuredError:
    return ElementObscuredError(
        f"{subject} is behind {engine.describe(modal)}, which is modal", "answer that dialog first"
    )


def focus_scope(scope: Scope, seconds: float) -> WindowInfo | None:
    """Give the keyboard to the scope's foremost window, and return that window."""
    engine = scope.engine
    if scope.is_desktop:
        return focused_window(engine)
    windows, stack = scope.await_windows(seconds)
    focused = engine.platform.windows.focused()
    ordinary = [w for w in windows if w.kind not in ("popup", "tooltip")] or windows
    window = next((w for w in ordinary if w.id == focused), ordinary[0])
    modal = fusion.modal_over(window, stack)
    window = modal if modal is not None and modal in windows else window
    require_no_modal(engine, window, engine.describe(window))
    windowing.require_answer(engine, window)
    windowing.give_focus(engine, window)
    return window


def type_text(
    engine: Engine,
    window: WindowInfo | None,
    text: str,
    *,
    aimed: bool = False,
    seconds: float = _BUSY_SECONDS,
    before_answer: Callable[[str], None] | None = None,
) -> ActionResult:
    """Text that is not `aimed` at an element may be meant for a prompt that is open already.

    `before_answer` is told the progress before each later key that could press a button.
    """
    dialogs = DialogGuard(engine, window, () if aimed else ("prompt",))
    # Platforms send one key for this pair.
    characters = text.replace("\r\n", "\n").replace("\r", "\n")
    typed = 0

    def guard() -> None:
        nonlocal typed
        raise_if_cancelled()
        progress = f"typing stopped after {typed} of {len(characters)} characters"
        may_answer = characters[typed : typed + 1] <= " "
        dialogs.before_key(progress, may_answer)
        if before_answer and may_answer and 0 < typed < len(characters):
            try:
                before_answer(progress)
            finally:  # A browser's own dialog may have opened meanwhile, and is no failure.
                dialogs.before_key(progress, may_answer=False)
        if window is not None and typed and typed % _KEYS_AHEAD == 0:
            sent = f"{typed} of {len(characters)} characters were sent"
            windowing.require_handled(engine, window, _BUSY_SECONDS, sent)
        if window is not None and not windowing.has_focus(engine, window):
            raise _focus_lost(engine, progress, "character" if typed else "")
        typed += 1

    with suppress(DialogOpenedError), _released_on_error(engine):
        dialogs.type(characters, guard)
    engine.recent.click = None
    engine.recent.typed_in = window if text[-1:].isprintable() else None
    if window is not None:
        with _after_input():
            windowing.require_handled(engine, window, seconds, "the text was sent")
        if window.kind == "dialog" and _FILE_NAME.search(text):
            _await_rest(engine, window)
    return dialogs.result()


def _await_rest(engine: Engine, window: WindowInfo) -> None:
    """GTK's file dialog checks a name 150 ms after its last key, and takes no Enter until then."""
    last = None
    with suppress(PolysightError):
        for _ in range(_MOST_RESTS):
            before, last = last, capture(engine, window.bounds).pixels.tobytes()
            if before == last:
                return
            engine.pause(_REST_SECONDS)


def press_keys(
    engine: Engine,
    window: WindowInfo | None,
    chords: Sequence[Chord],
    *,
    aimed: bool = False,
    seconds: float = _BUSY_SECONDS,
) -> ActionResult:
    """Keys that are not `aimed` at an element may be meant for a dialog that is open already."""
    dialogs = DialogGuard(engine, window, () if aimed else DIALOG_KINDS)
    for index, chord in enumerate(chords):
        raise_if_cancelled()
        progress = f"stopped after {index} of {len(chords)} keys"
        with _after_input(index > 0):
            try:
                dialogs.before_key(progress, may_answer=aimed or index > 0)
            except DialogOpenedError:
                break
            # A key may open a menu or a dialog of the same app, and the next is meant for that.
            if window is not None and not windowing.has_focus(engine, window):
                holder = engine.window_now(engine.platform.windows.focused())
                if not index or holder is None or holder.pid != window.pid:
                    raise _focus_lost(engine, progress, "key" if index else "")
            with _released_on_error(engine):
                engine.platform.input.press(chord)
        if chord not in (("Delete",), ("Backspace",)):
            engine.recent.typed_in = None
        if window is not None:
            sent = f"{index + 1} of {len(chords)} keys were sent"
            with _after_input():
                windowing.require_handled(engine, window, seconds, sent)
    return dialogs.result()


def click(
    engine: Engine, window: WindowInfo, point: Point, button: MouseButton, count: int, quick: bool
) -> None:
    """Unless it may be `quick`, a single click lasts as long as a person's."""
    pointer = engine.platform.input
    if engine.platform.name == "wayland":
        # The first motion only enters a surface, and a GTK menu picks its item by the next.
        pointer.move(_step_towards(point, window.bounds.center))
    if quick or count > 1 or button != "left":
        pointer.click(point, button, count)
    elif held_click := getattr(pointer, "held_click", None):
        held_click(point, _PRESS_SECONDS)
    else:
        with _released_on_error(engine):
            pointer.move(point)
            pointer.button(button, True)
            held = engine.deadline(_PRESS_SECONDS)
            engine.platform.windows.responds(window, 3 * _PRESS_SECONDS)
            engine.pause(held.remaining)
            pointer.button(button, False)
    engine.recent.click, engine.recent.typed_in = (window.id, point, engine.clock.now()), None


@contextmanager
def holding(engine: Engine, keys: Sequence[str]) -> Iterator[None]:
    with _released_on_error(engine):
        for key in keys:
            engine.platform.input.key(key, True)
        yield
        for key in reversed(keys):
            engine.platform.input.key(key, False)


def drag(
    engine: Engine,
    start: Point,
    end: Point,
    button: MouseButton = "left",
    keep_up: Callable[[], object] = tuple,
    onward: Callable[[], Point] | None = None,
) -> None:
    """`keep_up` waits for the app, which must see the pointer travel to believe in a drag.

    `onward` is called at `end`, with the button down, and gives the point to go on to.
    """
    pointer = engine.platform.input

    def travel(start: Point, end: Point) -> None:
        # Drop targets accept on one motion event and act on a later one, hence the wiggle.
        path = [_between(start, end, step / _DRAG_STEPS) for step in range(1, _DRAG_STEPS + 1)]
        for point in [*path, _step_towards(end, start), end]:
            keep_up()
            engine.pause(_DRAG_STEP_SECONDS)
            pointer.move(point)

    pointer.move(start)
    with _released_on_error(engine):
        pointer.button(button, True)
        with _after_input():
            travel(start, end)
            if onward is not None:
                travel(end, onward())
            keep_up()
            engine.pause(5 * _DRAG_STEP_SECONDS)
            pointer.button(button, False)


def _between(start: Point, end: Point, share: float) -> Point:
    return Point(*(round(a + (b - a) * share) for a, b in zip(start, end, strict=True)))


def _step_towards(point: Point, goal: Point) -> Point:
    """One pixel back along the way, since the pixel beyond its end may be on no monitor."""
    return Point(*(a + (b > a) - (b < a) for a, b in zip(point, goal, strict=True)))


def _focus_lost(engine: Engine, progress: str, last: str) -> ActionFailedError:
    holder = engine.window_now(engine.platform.windows.focused())
    return ActionFailedError(
        f"{progress}: {engine.describe(holder)} took the keyboard focus",
        f"the last {last} that was sent may have gone to it instead" if last else "",
    )


@contextmanager
def _released_on_error(engine: Engine) -> Iterator[None]:
    try:
        yield
    except BaseException:
        engine.platform.input.release_all()
        raise


@contextmanager
def _after_input(sent: bool = True) -> Iterator[None]:
    """A platform knows only what its own last call had sent when the connection dropped."""
    try:
        yield
    except ConnectionLostError as error:
        raise (error.after_input() if sent else error) from None
