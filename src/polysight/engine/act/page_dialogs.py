"""Keeping real keys out of a page's dialog, which Space, Enter or Escape would answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from polysight.engine import windowing
from polysight.engine.act.proven import BROWSERS
from polysight.engine.core import Engine
from polysight.engine.resolve.not_yet import Unsettled
from polysight.engine.steps import ActionResult
from polysight.model.detections import State
from polysight.model.errors import ActionFailedError, ElementObscuredError
from polysight.model.windows import WindowInfo

if TYPE_CHECKING:
    from polysight.engine.act.attempt import Attempt

_ECHO_SECONDS = 1.0
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
"""The platform refuses a text with one of these, before any of it is typed."""
DIALOG_KINDS = ("alert", "confirm", "prompt", "beforeunload")


class DialogOpenedError(Exception):
    """Ends a run of keys early. The result tells the caller of it."""


class DialogGuard:
    """For one run of keys. They may go to a dialog of the `welcome` kinds that is open by now."""

    def __init__(self, engine: Engine, window: WindowInfo | None, welcome: Collection[str]) -> None:
        self._engine, self._window = engine, window
        watch = None
        if window is not None and (pages := engine.readers.pages):
            watch = pages.watch_dialogs(window, engine.stack())
        shown = watch.dialog if watch else None
        self._watch = watch
        self._welcome = shown if shown and shown.kind in welcome else None
        self._started = False
        self._note = ""

    def before_key(self, progress: str, may_answer: bool) -> None:
        """A dialog opens a little after its key, so a key that could answer it waits for that."""
        if self._watch is None or self._window is None:
            return
        if may_answer:
            windowing.let_input_land(self._engine, self._window)
            if not self._watch.catch_up():
                raise ActionFailedError(f"{progress}: the page is not responding")
        if (dialog := self._watch.dialog) not in (None, self._welcome):
            if not self._started:
                raise ElementObscuredError(f"{dialog} is open", "accept or dismiss it first")
            self._note = f"{progress}: the page opened a dialog"
            raise DialogOpenedError
        self._started = True

    def type(self, text: str, guard: Callable[[], None]) -> None:
        """A dialog may open just as a space or an Enter is sent, so the page itself gets those."""
        keyboard = self._engine.platform.input
        if self._watch is None or self._welcome is not None or _CONTROL.search(text):
            keyboard.type(text, guard)
            return
        for index, run in enumerate(re.findall(r"[ \n]|[^ \n]+", text)):
            if run not in " \n" or (run == "\n" and not index):  # That may choose from a list.
                keyboard.type(run, guard)
                continue
            guard()
            if not self._watch.enter(run):
                keyboard.type(run, lambda: None)

    def result(self) -> ActionResult:
        dialog = None
        if self._watch is not None:
            self._watch.catch_up(briefly=True)
            dialog = self._watch.dialog
        opened = dialog.message if dialog and dialog is not self._welcome else None
        return ActionResult("keyboard", "", "sent", self._note, opened)


def modal_guard(attempt: Attempt) -> Callable[[str], None] | None:
    """A modal that the page itself draws takes the focus, while the window keeps it."""
    states, field = attempt.control.states, attempt.control.in_page
    if field is None or State.EDITABLE not in states or State.OBSCURED in states:
        return None

    def is_covered() -> bool:
        """This costs far less than the reading of the whole page that tells of a modal."""
        with suppress(Unsettled):
            return attempt.page.obstacle() is not None
        return True

    def guard(progress: str) -> None:
        if is_covered() and attempt.has_state(State.OBSCURED):
            raise ActionFailedError(
                f"{progress}: the page put a dialog over {attempt.name}",
                "the last letters may have gone to that dialog",
            )

    return guard


def safe_pieces(attempt: Attempt, text: str) -> Iterator[str]:
    """Where a browser is not connected, give `text` a word at a time, up to its first Tab.

    A field that shows the last word is not waiting in a dialog that opened meanwhile.
    """
    control, typed = attempt.control, 0
    if attempt.toolkit in BROWSERS and not control.in_page and control.value is not None:
        for word in re.findall(r"(?:\r\n|\s)\S*|\S+", text.partition("\t")[0]):
            before = attempt.now()
            yield word
            typed += len(word)
            line = re.split(r"[\r\n]", text[:typed])[-1]
            if typed < len(text) and not _goes_on(attempt, line, before.value if before else None):
                raise ActionFailedError(
                    f"typing stopped after {typed} of {len(text)} characters: "
                    f"{attempt.name} lost the focus",
                    "the page may have opened a dialog",
                )
    if typed < len(text) or not text:
        yield text[typed:]


def _goes_on(attempt: Attempt, line: str, before: str | None) -> bool:
    def is_shown() -> bool:
        value = now.value if (now := attempt.now()) else None
        return value is not None and value != before and line in value

    if attempt.engine.until(is_shown, _ECHO_SECONDS):
        return True
    # A mask or a password never shows it. Under a dialog the field itself still claims the focus.
    field, controls = attempt.control.in_tree, attempt.look([attempt.window]).controls
    holders = [c.in_tree for c in controls if State.FOCUSED in c.states and c.in_tree]
    return field is not None and any(holder.handle == field.handle for holder in holders)
