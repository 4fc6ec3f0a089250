"""Typed text with an Enter or a Tab in it, which submits a field or runs on into the next."""

from __future__ import annotations

import re
from collections.abc import Hashable

from polysight.engine.act.attempt import Attempt
from polysight.engine.act.proven import BROWSERS
from polysight.engine.act.spec import Effect
from polysight.engine.actions.echoes import Echo, is_one_line, may_run_on
from polysight.model.controls import Control
from polysight.model.detections import State
from polysight.model.errors import ActionFailedError

_RUN = re.compile(r"(?!\Z)([^\t\r\n]*)(\r\n|[\t\r\n]|)")
_MOVING_SECONDS, _TAB_SECONDS = 0.5, 2.0
"""A Tab nearly always moves the focus, so it is worth a longer wait than an Enter."""


def leaves(control: Control, text: str) -> bool:
    return _is_field(control) and not {"\t", "\r", "\n"}.isdisjoint(text)


def type_along(attempt: Attempt, text: str, at_end: bool) -> Effect:
    """Each field is read back before the key that submits or leaves it, while that still can be."""
    field, note = attempt, ""
    try:
        for run in _RUN.finditer(text):
            words, key = run.groups()
            if State.PASSWORD in field.control.states:
                attempt.engine.secrets.remember(words, field.control.elements)
            if words:
                field.type(words)
            if words and _is_field(field.control):
                note = Echo(field, words, whole=False, at_end=at_end).effect().note or note
            goes_on = run.end() < len(text)
            before = field.now() if goes_on and not field.control.drawn else None
            if key:
                field.type(key)
            attempt.sent, attempt.route = True, "keyboard"
            attempt.dialog, attempt.cut_short = field.dialog, field.cut_short
            if goes_on and (attempt.dialog is not None or attempt.control.drawn):
                attempt.type(text[run.end() :])
                break
            if goes_on:
                progress = f"typing stopped after {run.end()} of {len(text)} characters"
                field, at_end = _next(field, key, before.value if before else None, progress), False
    finally:
        attempt.step.secret |= may_run_on(text)
    return Effect(note=note)


def _is_field(control: Control) -> bool:
    if control.drawn:
        return control.role == "Edit" and is_one_line(control)
    is_editable = State.EDITABLE in control.states and control.role != "DataItem"
    return (is_editable or control.role == "Spinner") and is_one_line(control)


def _next(last: Attempt, key: str, value: str | None, progress: str) -> Attempt:
    """On what has the focus once the key has moved it or emptied the field, else on the window."""
    found = last

    def has_moved() -> bool:
        nonlocal found
        snapshot = last.look([last.window])
        holders = [c for c in snapshot.controls if State.FOCUSED in c.states and c.elements]
        found = last.on([*snapshot.controls[:1], *holders][-1], snapshot)
        # A browser's tree lags, so the same field may show another value or one more element.
        was_emptied = key != "\t" and found.control.value != value
        return bool(holders) and (_handles(found).isdisjoint(_handles(last)) or was_emptied)

    last.engine.until(has_moved, _TAB_SECONDS if key == "\t" else _MOVING_SECONDS)
    is_unwatched = last.toolkit in BROWSERS and not last.control.in_page
    if is_unwatched and _is_in_a_page(last.control) and not _is_in_a_page(found.control):
        raise ActionFailedError(
            f"{progress}: the page no longer has the focus", "it may have opened a dialog"
        )
    return found


def _is_in_a_page(control: Control) -> bool:
    return any(above.role == "Document" for above in control.ancestors())


def _handles(attempt: Attempt) -> set[Hashable]:
    return {element.handle for element in attempt.control.elements}
