"""Text that was read from pixels: when it proves something, and how a field settles a doubt."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher

from polysight.engine.act.attempt import Attempt
from polysight.engine.act.pasting import borrowed_clipboard
from polysight.model.controls import Control
from polysight.model.detections import State
from polysight.model.errors import AppNotRespondingError, SourceUnavailableError
from polysight.model.lookalikes import swaps
from polysight.selectors.lookalikes import outline

_COPY_SECONDS = 1.5
_SURELY_A_FIELD = 0.7
_TWO_LINES = 56
"""Something taller may be a terminal, where Ctrl+C interrupts, or a list, where End selects."""


def _is_read_from_pixels(control: Control, text: str) -> bool:
    if control.drawn or text in control.drawn_names:
        return text not in control.names
    return text == control.value and all(found.value is None for found in control.elements)


def other_reading(control: Control, text: str, holds: Callable[[str], bool]) -> str | None:
    """What else the control's `text` could be, if `holds` would then say otherwise."""
    return next((other for other in _readings(control, text) if holds(other) != holds(text)), None)


def _readings(control: Control, text: str) -> Iterator[str]:
    own = [control] if _is_read_from_pixels(control, text) else []
    for shown in (*own, *(part for part in control.descendants() if part.drawn)):
        for word in shown.detections:
            # Scripts that are written without spaces join their words.
            whole = rf"(?<![!-~]){re.escape(word.name)}(?![!-~])" if word.alternatives else "(?!)"
            for found in re.finditer(whole, text):
                for other in word.alternatives:
                    yield text[: found.start()] + other + text[found.end() :]


def is_worth_copying(
    control: Control, text: str, holds: Callable[[str], bool], wanted: str = ""
) -> bool:
    """Whether it is a drawn field, and the verdict on its `text` hangs on a look-alike.

    A field holds codes and names, so here no context is trusted.
    """
    if not is_drawn_value(control, text):
        return False
    variants = [text[:at] + other + text[at + 1 :] for at, other in swaps(text)]
    looks_like_it = wanted not in text and outline(wanted) in outline(text)
    return looks_like_it or any(
        holds(other) != holds(text) for other in (*variants, *_readings(control, text))
    )


def is_drawn_value(control: Control, text: str) -> bool:
    """Whether pixels gave `text`, in a field that it could be copied from."""
    return _is_plain_field(control) and bool(text) and _is_read_from_pixels(control, text)


def _is_plain_field(control: Control) -> bool:
    return (
        control.role == "Edit"
        and control.confidence >= _SURELY_A_FIELD
        and control.bounds is not None
        and control.bounds.height < _TWO_LINES
        and State.PASSWORD not in control.states
    )


def may_copy(attempt: Attempt) -> bool:
    """Whether the keys are harmless, and the clipboard can be put back without a loss."""
    engine = attempt.engine
    if engine.permits is not None or engine.quiet or not attempt.may_use_input:
        return False
    with suppress(AppNotRespondingError, SourceUnavailableError):
        is_plain = getattr(engine.platform.clipboard, "is_plain", None)
        return not has_open_list(attempt) and is_plain is not None and is_plain()
    return False


def has_open_list(attempt: Attempt) -> bool:
    return any(w.kind == "popup" and not w.minimized for w in attempt.engine.stack())


def copied_text(attempt: Attempt, reading: str) -> str | None:
    """The text of the focused field that reads as `reading`; None if it does not give it."""
    if not may_copy(attempt):
        return None
    with borrowed_clipboard(attempt.engine) as clipboard:
        clipboard.set("")
        attempt.press("Meta+A Meta+C" if attempt.on_mac else "End Shift+Home Ctrl+C")
        text = attempt.engine.until(clipboard.get, _COPY_SECONDS)
        attempt.press("Right" if attempt.on_mac else "End")
    # Where the field did not have the focus after all, something else was copied.
    blocks = SequenceMatcher(None, outline(reading), outline(text[:2000]), autojunk=False)
    shared = sum(block.size for block in blocks.get_matching_blocks())
    return text if text and "\n" not in text and shared >= 0.6 * len(outline(reading)) else None
