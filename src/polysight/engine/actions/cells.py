"""Entering text in a table's cell, which is no field until its editor is opened."""

import re

from polysight.engine import windowing
from polysight.engine.act import leftovers
from polysight.engine.act.attempt import Attempt
from polysight.engine.act.spec import Effect, Seen
from polysight.engine.act.verify import watch
from polysight.engine.actions.blocks import FillRange, bare_formula
from polysight.engine.actions.meaning import keeps_meaning, readings, stands_for
from polysight.engine.actions.numbers import as_number
from polysight.engine.resolve.not_yet import Unsettled
from polysight.model.detections import Detection, State
from polysight.model.errors import ActionFailedError
from polysight.model.quoting import quote
from polysight.model.roles import COLLECTIONS, FIELDS, ITEMS

_EDITOR_SECONDS = 3.0
_CHANGED_BY_TYPING = re.compile(r"[^\W\d]|--|^(?:0\d+|\d{16,}|\d+/\d+)$")
"""A sheet corrects words and dashes as they are typed, and reads these digits as another number."""


def select_all(attempt: Attempt) -> str:
    return "Meta+A" if attempt.on_mac else "Ctrl+A"


def fill(attempt: Attempt, text: str) -> Effect:
    if not {"\n", "\r", "\t"}.isdisjoint(text):
        raise attempt.unsupported("Enter or Tab would leave the cell")
    if _in_sheet(attempt):
        if not text.startswith("=") and _CHANGED_BY_TYPING.search(text):
            return _paste(attempt, text)
        attempt.take_focus()
        attempt.type(text)
        # Delete takes back a suggested completion, or empties the cell if nothing was typed.
        attempt.press("Delete Enter" if text else "Delete")
    else:
        _open_editor(attempt)
        popups = _popups(attempt)
        attempt.press(f"{select_all(attempt)} Backspace")
        attempt.type(text)
        if _popups(attempt) - popups:
            attempt.press("Escape")  # A list of completions would take the Enter.
        attempt.press("Enter")
    return holds(attempt, text)


def holds(attempt: Attempt, text: str) -> Effect:
    """A cell may show what it holds in a format of its own."""
    in_sheet = _in_sheet(attempt)

    def shown(now: Seen) -> str:
        return (now.value if in_sheet or not now.name else now.name) or ""

    def holds_it(now: Seen) -> bool | None:
        facts = now.attributes if isinstance(now, Detection) else {}
        if in_sheet and text.startswith("=") and "formula" in facts:
            given, held = _bare_formula(text[1:]), _bare_formula(facts["formula"])
            # Calc 7.4 tells a formula only up to its first colon.
            return given == held or (None if held == given.partition(":")[0] else False)
        if shown(now) == text:
            return True
        number = as_number(facts.get("number"))
        if number is not None and stands_for(text, number):
            return True
        return bool(readings(text)) and keeps_meaning(text, shown(now))

    if (now := watch(attempt, holds_it, "the cell holds something else")) is None:
        return Effect()
    is_same = shown(now) == text or text.startswith("=")
    return Effect(seen=True, note="" if is_same else f"the app shows it as {quote(shown(now), 80)}")


def _popups(attempt: Attempt) -> set[int]:
    stack, pid = attempt.engine.stack(), attempt.window.pid
    return {window.id for window in stack if window.kind == "popup" and window.pid == pid}


def _in_sheet(attempt: Attempt) -> bool:
    return (cell := attempt.control.in_tree) is not None and "sheet" in cell.attributes


def _paste(attempt: Attempt, text: str) -> Effect:
    assert attempt.control.parent is not None
    sheet = attempt.on(attempt.control.parent, attempt.target.snapshot)
    try:
        return FillRange(attempt.control.name, [[text]]).by_input(sheet)
    finally:
        attempt.sent, attempt.route = sheet.sent, sheet.route


def _bare_formula(formula: str) -> str:
    # A sheet closes the last brackets itself, and its tree puts a backslash before some signs.
    return bare_formula(formula.replace("\\", "")).rstrip(")")


def _open_editor(attempt: Attempt) -> None:
    """Keys sent to a table with no editor open would search it, or activate a row."""
    table = next(
        (above for above in attempt.control.ancestors() if above.role in COLLECTIONS), None
    )
    if attempt.control.drawn:
        raise attempt.unsupported("pixels do not show its editor; double-click it and type")
    if table is None or State.FOCUSABLE not in table.states | attempt.control.states:
        raise attempt.unsupported("its table takes no keys")
    windows_before = {window.id for window in attempt.engine.stack()}

    def require_no_dialog() -> None:
        for window in attempt.engine.stack():
            is_new = window.id not in windows_before and window.pid == attempt.window.pid
            if is_new and window.kind not in ("popup", "tooltip"):
                raise ActionFailedError(
                    f"{attempt.name} opened {attempt.engine.describe(window)} instead of an "
                    "editor, so nothing was typed",
                    "that window is still open: fill its field, or close it",
                )

    def is_open() -> bool:
        # Most toolkits do not list the editor, but it takes the focus from all that they do list.
        controls = attempt.look([attempt.window]).controls
        require_no_dialog()
        holders = [c for c in controls if State.FOCUSED in c.states and c.role not in ITEMS]
        if not holders and State.FOCUSABLE not in table.states:
            return False  # This table would not say so if it had the focus itself.
        now = attempt.now() if holders else None
        boxes = [box for seen in (attempt.control, now) if seen and (box := seen.bounds)]
        return windowing.has_focus(attempt.engine, attempt.window) and all(
            c.role in FIELDS and c.bounds and any(map(c.bounds.intersection, boxes))
            for c in holders
        )

    def click() -> None:
        try:
            attempt.click()
        except Unsettled:
            attempt.sent = False  # It has only been selected, which is harmless to repeat.
            raise
        finally:
            require_no_dialog()
        # The editor of the next row would look just like its own.
        if attempt.has_moved() and not _is_current(attempt):
            raise ActionFailedError(
                f"{attempt.name} moved as it was clicked, so nothing was typed",
                "the click may have landed on what took its place",
            )

    click()
    windowing.give_focus(attempt.engine, attempt.window)
    if is_open():
        return
    attempt.press("F2")
    if is_open():
        return
    # GTK opens it on a second click, if that comes too late to make a double click.
    leftovers.keep_clicks_apart(attempt.engine, attempt.control)
    if is_open():
        return
    click()
    if not attempt.engine.until(is_open, _EDITOR_SECONDS):
        raise ActionFailedError(f"{attempt.name} opened no editor, so nothing was typed")


def _is_current(attempt: Attempt) -> bool:
    # In GTK 3 an open editor has taken the focus, and only whole rows are selected.
    return attempt.has_state(State.SELECTED if attempt.toolkit == "gtk3" else State.FOCUSED)
