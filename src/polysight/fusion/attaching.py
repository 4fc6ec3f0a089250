"""Giving what pixels show to the tree's and the DOM's controls."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from polysight.fusion.drawn import drawn_controls
from polysight.fusion.faces import is_word
from polysight.fusion.names import add_name, contradicts, could_be_icon, squeezed
from polysight.fusion.runs import box_of, runs_of, text_of
from polysight.fusion.spatial import BoxIndex, overlap, share_inside
from polysight.fusion.structure import PLAIN_CONTAINERS, actionable
from polysight.model.controls import Control
from polysight.model.detections import Detection, PixelRole, State
from polysight.model.geometry import Rect
from polysight.model.roles import BUTTON_LIKE, COLLECTIONS, FIELDS, INTERACTIVE, ITEMS
from polysight.sources.spec import Sees, Source

_TEXT_FIELDS = frozenset({"Edit", "ComboBox", "Spinner", "Document"})
_SMALL_PARTS = frozenset({"Text", "ProgressBar", "ScrollBar", "Separator", "Thumb"})
_LARGEST_ICON = 64


def is_empty_document(control: Control) -> bool:
    """A browser whose page is not in its tree still lists the document."""
    return (
        control.role == "Document"
        and not control.children
        and not control.value
        and State.EDITABLE not in control.states
        and control.in_page is None
    )


def attach_pixels(controls: Sequence[Control], pixels: Sequence[Detection]) -> None:
    """Add `pixels` to one window's linked `controls`, or as new children where none fits."""
    root = controls[0]
    index = BoxIndex((c.bounds, c) for c in controls[1:] if c.bounds and c.visible)
    words: dict[Control, list[Detection]] = defaultdict(list)
    loose: dict[Control, list[Detection]] = defaultdict(list)
    shapes = [found for found in pixels if not is_word(found)]
    _drop_written_synonyms(shapes, pixels)
    outlines = _match_outlines(shapes, index)
    captions = list(outlines.items())
    for shape in shapes:
        if shape in outlines:
            continue
        box = box_of(shape)
        host = next(iter(_holders(box, index, share=0.8)), root)
        if _owns_its_pixels(host) and _may_be_part(shape, host):
            captions.append((shape, host))
        elif not shape.name and not shape.answers and _is_border(shape, host, index):
            host.detections.append(shape)
        else:
            loose[host].append(shape)
    icons = BoxIndex((box_of(s), s) for s, _ in captions if s.role == PixelRole.ICON)
    for word in filter(is_word, pixels):
        host, owned = _host_of_word(word, root, index)
        if owned and _is_ideograph(word.name) and icons.holding(box_of(word), 0.5):
            host.detections.append(word)  # OCR's reading of the control's icon.
        else:
            (words if owned else loose)[host].append(word)
    for control, its_words in words.items():
        _take_words(control, its_words)
    for shape, control in captions:
        control.detections.append(shape)
        control.framed = control.framed or (shape in outlines and shape.role == PixelRole.FRAME)
        if shape in outlines or not control.name or shape.source.spec.sees is Sees.MEANINGS:
            _take_caption(control, shape)
    for host, found in loose.items():
        if is_empty_document(host):
            host.value = host.text = text_of(runs_of(list(filter(is_word, found))), "\n")
        host.children += drawn_controls(found, host)


def _drop_written_synonyms(shapes: Sequence[Detection], pixels: Sequence[Detection]) -> None:
    """Where a window says "Cancel", that word does not mean the cross in its corner."""
    written = {found.name.casefold().rstrip(".…:") for found in pixels if is_word(found)}
    for shape in shapes:
        if shape.resembles and shape.labels:
            shape.labels = tuple(name for name in shape.labels if name.casefold() not in written)


def _holders(box: Rect, index: BoxIndex[Control], share: float) -> list[Control]:
    """The controls round `box`, smallest first. A modal hides what lies behind it."""
    holders = [control for _, control in index.holding(box, share)]
    if any(State.MODAL in control.states for control in holders):
        return [control for control in holders if State.OBSCURED not in control.states] or holders
    return holders


def _is_canvas(control: Control) -> bool:
    if control.role in BUTTON_LIKE or control.role == "ComboBox" or control.bounds is None:
        return False
    if control.role == "Image":
        return max(control.bounds.width, control.bounds.height) > _LARGEST_ICON
    return State.OPAQUE in control.states or is_empty_document(control)


def _owns_its_pixels(control: Control) -> bool:
    """Whether all that is drawn on it is its own face, not further controls."""
    if _is_canvas(control):
        return False
    if control.role in BUTTON_LIKE or control.role in FIELDS or control.role in _SMALL_PARTS:
        return True
    if control.children:
        return False
    if control.role == "Document":
        return control.in_page is None
    return control.role in ITEMS or control.role == "Image" or actionable(control)


def _match_outlines(
    shapes: Sequence[Detection], index: BoxIndex[Control]
) -> dict[Detection, Control]:
    """The shapes that outline a whole control: one per control and source, the best fits first."""
    candidates = []
    for shape in shapes:
        outline = box_of(shape)
        for box, control in index.touching(Rect(*outline.center, 0, 0)):
            shared = overlap(outline, box)
            if shared < 0.5 or _roles_clash(shape, control):
                continue
            if _is_canvas(control) and (shape.role == PixelRole.FRAME or shared < 0.8):
                continue
            preference = 0.3 * (control.role in INTERACTIVE) + 0.1 * _owns_its_pixels(control)
            candidates.append((shared + preference, shape, control))
    candidates.sort(key=lambda candidate: -candidate[0])
    matched: dict[Detection, Control] = {}
    taken: set[tuple[Control, Source]] = set()
    for _, shape, control in candidates:
        if shape not in matched and (control, shape.source) not in taken:
            matched[shape] = control
            taken.add((control, shape.source))
    return matched


def _roles_clash(shape: Detection, control: Control) -> bool:
    if "Table" in shape.resembles[:1] and control.role not in COLLECTIONS:
        return True  # A table that fills its canvas is not the pane round that.
    roles = {shape.kind, control.role}
    return "Edit" in roles and not roles.isdisjoint(BUTTON_LIKE)


def _may_be_part(shape: Detection, host: Control) -> bool:
    """A described button inside a field, such as its clear icon, is a control of its own."""
    return not (shape.answers and host.role in FIELDS) and not _roles_clash(shape, host)


def _is_border(shape: Detection, host: Control, index: BoxIndex[Control]) -> bool:
    """Whether it only decorates controls that are known already."""
    if _is_canvas(host):
        return False
    outline = box_of(shape)
    return any(
        control is not host and (share_inside(box, outline) > 0.5 or overlap(box, outline) > 0.2)
        for box, control in index.touching(outline)
        if control.role not in PLAIN_CONTAINERS and not control.children
    )


def _host_of_word(word: Detection, root: Control, index: BoxIndex[Control]) -> tuple[Control, bool]:
    """The control that the word lies in, and whether the word is that control's own text."""
    holders = _holders(box_of(word), index, share=0.5)
    if not holders:
        return root, False
    smallest = holders[0]
    if _is_canvas(smallest):
        return smallest, False
    # Controls overlap under popovers and sticky headers: there the text tells them apart.
    drawn = squeezed(word.name)
    owners = [control for control in holders if _owns_its_pixels(control)]
    if len(owners) > 1:
        for control in owners:
            if drawn in squeezed(control.text):
                return control, True
    if owners:
        owner = owners[0]
        if _states_its_text(owner) and contradicts(word.name, owner.text):
            return owner.parent or root, False
        return owner, True
    # What lies behind a modal shows through its backdrop.
    for _, behind in index.holding(box_of(word), 0.5):
        is_behind = State.OBSCURED in behind.states and _owns_its_pixels(behind)
        if is_behind and drawn in squeezed(behind.text or behind.name):
            return behind, True
    titled = smallest.role != "Document" and len(drawn) > 1 and drawn in squeezed(smallest.name)
    return smallest, titled


def _states_its_text(control: Control) -> bool:
    """Whether a source gave the very text that is drawn, not just a name for the control."""
    return bool(control.text) and (
        control.role == "Text"
        or (control.role in BUTTON_LIKE and any(part.kind == "Text" for part in control.detections))
    )


def _take_words(control: Control, words: Sequence[Detection]) -> None:
    if (control.role in _TEXT_FIELDS and control.value) or (
        control.role == "Text" and control.name
    ):
        control.detections += words
        return
    stray = [word for word in words if _is_stray(word, control)]
    runs = runs_of([word for word in words if word not in stray])
    control.detections += [word for run in runs for word in run.words] + stray
    if not runs:
        return
    if control.role in _TEXT_FIELDS:
        if control.value is None:
            control.value = control.text = text_of(runs, "\n")
        elif not control.value and control.role == "Edit" and not could_be_icon(text_of(runs)):
            add_name(control, text_of(runs), drawn=True)
    elif control.role in ("Text", "Image") or actionable(control):
        if control.role == "Slider":
            return
        # An icon beside a label is read as a stray letter.
        worded = [run for run in runs if not could_be_icon(run.text)]
        label = text_of(worded or runs)
        add_name(control, label, drawn=True)
        control.text = control.text or label


def _is_ideograph(text: str) -> bool:
    return len(text) == 1 and unicodedata.east_asian_width(text) == "W"


def _is_stray(word: Detection, control: Control) -> bool:
    """Whether OCR read the control's icon, or its very outline, as a letter."""
    if not could_be_icon(word.name):
        return False
    box = box_of(word)
    if control.bounds and not word.name.isalnum() and overlap(box, control.bounds) > 0.85:
        return True
    icons = (part.bounds for part in control.detections if part.kind == "Image" and part.bounds)
    return any(share_inside(box, icon) > 0.5 for icon in icons)


def _take_caption(control: Control, shape: Detection) -> None:
    # A caption is a model's guess, so it must not make a label or a panel pass for something else.
    if shape.resembles and control.name:
        return  # The cross on a Delete button does not make it a Close button.
    if control.role == "Image" or actionable(control):
        for caption in (shape.name, *shape.labels):
            add_name(control, caption)
