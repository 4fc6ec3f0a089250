"""The role, name and value of a control that only pixels show, from what is drawn on it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from polysight.fusion.names import add_name, could_be_icon
from polysight.fusion.runs import Run, text_of
from polysight.fusion.spatial import in_lines
from polysight.model.controls import Control
from polysight.model.detections import MASK, WEAK, Detection, PixelRole, State
from polysight.model.geometry import Rect
from polysight.model.roles import BUTTON_LIKE, FIELDS, INTERACTIVE, ITEMS
from polysight.sources.spec import Sees

_BULLETS = frozenset("•●·*∙⚫ ")
_SHORTCUT = re.compile(
    r"(Ctrl|Alt|Shift|Meta|Super|Strg)\b.*|[⌘⌥⌃⇧].*|F\d+|Del(ete)?|Ins|Esc", re.I
)
_KEY = re.compile(r"[!-~×÷−±√π]+")
"""What a key may show that looks like an icon."""
_SURELY_READ = 0.9
_WORDED = ("TabItem", "MenuItem", "Hyperlink", "ListItem")
"""These are no more than their words."""


def is_word(found: Detection) -> bool:
    return found.source.spec.sees is Sees.WORDS


def bounds_of(control: Control) -> Rect:
    assert control.bounds is not None
    return control.bounds


def describe(box: Control, children: list[Control], runs: list[Run], doubted: bool) -> None:
    """Complete `box` from what lies directly in it. A `doubted` box is a weak guess over words."""
    shapes = list(box.detections)
    mark = next((shape for shape in shapes if shape.role == PixelRole.MARK), None)
    kind = next((shape.kind for shape in shapes if shape.kind), "")
    box.role, box.role_known = kind or _guess(box, mark, runs), bool(kind)
    icons = [child for child in children if _is_plain_icon(child)]
    if shapes[0].resembles and not kind and not _holds_up(box, children, icons, runs, doubted):
        box.role = "Group"
    else:
        box.states = box.states.union(*(shape.states for shape in shapes))
        box.framed = box.role in INTERACTIVE | {"List", "Table", "Menu"}
    if mark:
        box.states |= {State.CHECKABLE}
        box.bounds = mark.bounds
    is_picture = box.role == "Image" and shapes[0].role == PixelRole.FRAME
    if box.role in INTERACTIVE | {"Text", "Image", "ScrollBar"} and not is_picture:
        face = _icons_on_face(box, icons, runs)
        children = [child for child in children if child not in face]
        children += _take_face(box, face, runs)
        is_bare = len(face) == 1 and not (runs or children or kind or shapes[0].answers)
        if box.role == "Button" and is_bare and box.name and box.name == face[0].name:
            box.bounds = _round_its_icon(bounds_of(box), bounds_of(face[0]))
    else:
        scraps = [run for run in runs if is_picture and could_be_icon(run.text)]
        box.detections += [word for run in scraps for word in run.words]
        children = [*children, *(text_control(run) for run in runs if run not in scraps)]
    for shape in shapes:
        # The icon network may take a 7 for the sign of italics.
        for caption in () if shape.resembles and _is_number(runs) else (shape.name, *shape.labels):
            add_name(box, caption)
    if box.role == "Text":
        box.text = box.text or box.name
    box.children = in_reading_order(children, box)
    if box.role == "Window" and not kind:
        add_name(box, _title_of(box), drawn=True)


def _round_its_icon(frame: Rect, icon: Rect) -> Rect:
    """A flat button has no edge, so its frame may run on into the gap or the button beside it."""
    if icon.x <= frame.center.x < icon.right:
        return frame
    margin = max(min(icon.x - frame.x, frame.right - icon.right), 0)
    return frame._replace(x=icon.x - margin, width=icon.width + 2 * margin)


def _is_number(runs: Sequence[Run]) -> bool:
    words = [word for run in runs for word in run.words]
    return bool(words) and all(w.name.isdigit() and w.confidence >= _SURELY_READ for w in words)


def _guess(box: Control, mark: Detection | None, runs: Sequence[Run]) -> str:
    if likeliest := next((shape.resembles[0] for shape in box.detections if shape.resembles), ""):
        return likeliest
    roles = {shape.role for shape in box.detections}
    if mark:
        return "CheckBox"
    if PixelRole.FRAME in roles:
        # OmniParser gives no kinds. A button's words are in its middle, and a field's are not.
        frame = bounds_of(box)
        return "Edit" if runs and runs[0].bounds.right < frame.center.x else "Button"
    return "Image" if PixelRole.ICON in roles else "Text"


def _holds_up(
    box: Control,
    children: Sequence[Control],
    icons: Sequence[Control],
    runs: Sequence[Run],
    doubted: bool,
) -> bool:
    """Whether what is drawn in the box fits one control of its role, so that a click is safe."""
    if box.detections[0].role != PixelRole.FRAME:
        return True
    if doubted:
        return box.role in FIELDS
    if box.role in _WORDED and not (runs or children):
        return False
    if box.role not in BUTTON_LIKE or "column" in box.detections[0].attributes:
        return True
    lines = in_lines(_label_of(box, runs), lambda run: run.bounds)
    if box.role != "Button" and len(lines) > 1:
        return False
    return all(len(line) == 1 for line in lines) and (bool(lines) or len(icons) < 2)


def _is_plain_icon(control: Control) -> bool:
    first = control.detections[0]
    is_described = any(
        found.answers or (found.name and not is_word(found) and not found.resembles)
        for found in control.detections
    )
    is_icon = control.role == "Image" and first.role != PixelRole.FRAME
    return is_icon and not is_described and not control.children


def _icons_on_face(box: Control, icons: list[Control], runs: Sequence[Run]) -> list[Control]:
    """The cross on a tab and the icons in a cell do something else than the tab or the cell."""
    if box.role == "DataItem":
        return []
    if box.role in ("TabItem", "ListItem") and runs:
        return [icon for icon in icons if bounds_of(icon).x < runs[0].bounds.x]
    return icons


def _label_of(box: Control, runs: Sequence[Run]) -> list[Run]:
    """Without a menu's shortcuts, and the letters that OCR makes of arrows and ticks."""
    worded = [run for run in runs if not could_be_icon(run.text)] or list(runs)
    if box.role == "MenuItem":
        return worded[:1] + [run for run in worded[1:] if not _SHORTCUT.fullmatch(run.text)]
    return worded


def _take_face(box: Control, icons: Sequence[Control], runs: Sequence[Run]) -> list[Control]:
    """Fold what is drawn on a control into it. Returns the lines that stay controls themselves."""
    first = box.detections[0]
    is_text_area = box.role == "Edit" and len(in_lines(runs, lambda run: run.bounds)) > 1
    is_row = box.role == "ListItem" and len(_label_of(box, runs)) > 1
    lines = runs if is_text_area or is_row else []
    if not lines:
        box.detections += [word for run in runs for word in run.words]
    box.detections += [found for icon in icons for found in icon.detections]
    if box.role in FIELDS:
        text = text_of(runs, "\n")
        if len(text) > 2 and set(text) <= _BULLETS:
            box.states |= {State.PASSWORD}
            text = MASK
        box.value = box.text = text
    elif first.role == PixelRole.ICON and first.resembles:
        if _KEY.fullmatch(text := text_of(runs)) and (
            len(text) > 3 or not first.name or _is_number(runs)
        ):
            box.text = text
            add_name(box, text, drawn=True)
    elif box.role in ITEMS:
        box.text = text_of(runs)
        add_name(box, box.text, drawn=True)
    elif first.role != PixelRole.MARK and box.role != "ScrollBar":
        _name_by_face(box, icons, _label_of(box, runs))
    # A list box may look just like a text area, and its rows must stay within reach.
    return [text_control(run, role_known=is_text_area) for run in lines]


def _name_by_face(box: Control, icons: Sequence[Control], label: Sequence[Run]) -> None:
    text = text_of(label)
    if not could_be_icon(text) or not any(
        shape.name for shape in box.detections if not is_word(shape) and not shape.resembles
    ):
        box.text = text or " ".join(icon.text for icon in icons).strip()
        add_name(box, box.text, drawn=True)
    for icon in icons if not text else ():
        for name in icon.names if icon.confidence >= WEAK else ():
            add_name(box, name)


def _title_of(window: Control) -> str:
    """What its title bar says, or else its first line."""
    bar = next((child for child in window.children if child.role == "TitleBar"), None)
    texts = [c for c in (bar or window).children if c.role == "Text" and not could_be_icon(c.name)]
    if bar:
        return " ".join(text.name for text in texts)
    frame = bounds_of(window)
    return next((t.name for t in texts if bounds_of(t).y - frame.y < 3 * bounds_of(t).height), "")


def text_control(run: Run, *, role_known: bool = False) -> Control:
    return Control(
        "Text",
        run.text,
        run.bounds,
        run.words[0].window,
        list(run.words),
        drawn_names=(run.text,),
        text=run.text,
        role_known=role_known,
        confidence=min(word.confidence for word in run.words),
    )


def in_reading_order(controls: Sequence[Control], parent: Control) -> list[Control]:
    for control in controls:
        control.parent = parent
    return [control for line in in_lines(controls, bounds_of) for control in line]
