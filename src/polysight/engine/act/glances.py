"""What the pixels of one control show about input, where no source can be asked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polysight.engine.act.proven import BROWSERS, toolkit_of
from polysight.engine.observe.snapshot import circumstances
from polysight.engine.observe.views import capture, windows_over
from polysight.engine.resolve.not_yet import Unsettled
from polysight.model.frames import Frame
from polysight.model.geometry import Rect
from polysight.sources.spec import Sees

if TYPE_CHECKING:
    from polysight.engine.act.attempt import Attempt

_FAINT = 3.3
"""WCAG's contrast ratio. The disabled text of Tk has 1.8, Swing's 2.5 and GTK's 3."""
_PALE = 4.8
"""A browser's placeholder has 4.6."""
_GREY = 24
_BORDER = 4


def was_repainted(attempt: Attempt) -> bool:
    """Whether it looks otherwise than when it was found; true where that cannot be told."""
    then = _as_found(attempt, attempt.control.bounds)
    return then is None or bool((capture(attempt.engine, then.bounds).pixels != then.pixels).any())


def looks_disabled(attempt: Attempt) -> bool:
    """Whether its words are a faint grey."""
    return _is_grey(attempt, _FAINT)


def may_be_a_placeholder(attempt: Attempt) -> bool:
    return _is_grey(attempt, _PALE)


def is_full(attempt: Attempt) -> bool:
    """Whether its words leave no more room than a field's padding, so more may be out of sight."""
    words, box = _words(attempt), attempt.control.bounds
    return words is not None and box is not None and box.width - words.width < box.height


def _words(attempt: Attempt) -> Rect | None:
    words = [d.bounds for d in attempt.control.detections if d.source.spec.sees is Sees.WORDS]
    boxes = [box for box in words if box]
    return Rect.around(boxes) if boxes else None


def _is_grey(attempt: Attempt, most_contrast: float) -> bool:
    import numpy as np

    if (then := _as_found(attempt, _words(attempt))) is None:
        return False
    light = (then.pixels.mean(axis=2) / 255) ** 2.2 + 0.05
    contrast = np.maximum(light / np.median(light), np.median(light) / light)
    ink = then.pixels.reshape(-1, 3)[contrast.argmax()]
    return bool(contrast.max() < most_contrast and np.ptp(ink) < _GREY)


def holds_only_a_caret(attempt: Attempt) -> bool:
    """Whether it is empty but for one thin upright line, which need not blink."""
    import numpy as np

    box = attempt.control.bounds
    if box is None or min(box.width, box.height) <= 3 * _BORDER:
        return False
    inside = Rect(box.x + 2, box.y + _BORDER, box.width - 2 * _BORDER, box.height - 2 * _BORDER)
    grey = capture(attempt.engine, inside).pixels.mean(axis=2)
    columns = np.flatnonzero((abs(grey - np.median(grey)) > 96).any(axis=0))
    return 0 < len(columns) <= 3 and int(np.ptp(columns)) <= 3


def require_painted(attempt: Attempt) -> None:
    """A browser drops input until it has first painted a page, which its tree lists before.

    Its tree also lists the buttons of a dialog that has faded out.
    """
    control, engine = attempt.control, attempt.engine
    if toolkit_of(control.in_tree) not in BROWSERS or control.in_page or not control.window.placed:
        return
    page = next((above for above in control.ancestors() if above.role == "Document"), None)
    if page is None or windows_over(control.window, engine.stack()):
        return
    always_drawn = control.role in ("Button", "Hyperlink") and control.visible
    around = control.bounds.grown(2) if control.bounds and always_drawn else None
    for box in (control.bounds, around or (page.bounds and page.bounds.grown(-2 * _BORDER))):
        if box is None or min(box.width, box.height) < 1:
            return
        pixels = capture(engine, box).pixels
        if (pixels != pixels[0, 0]).any():
            return
    if not attempt.options.force:
        raise Unsettled(f"{attempt.name} has not been painted, or has faded out")


def _as_found(attempt: Attempt, box: Rect | None) -> Frame | None:
    view = circumstances(attempt.target.snapshot).views.get(attempt.window.id)
    return view.frame.crop(box) if view and box else None
