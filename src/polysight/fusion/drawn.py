"""Controls that only pixels show: which shapes and words make up each, and what lies in what."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from polysight.fusion.faces import bounds_of, describe, in_reading_order, is_word, text_control
from polysight.fusion.names import squeezed
from polysight.fusion.runs import box_of, runs_of
from polysight.fusion.spatial import BoxIndex, overlap, share_inside, shared_area
from polysight.model.controls import Control
from polysight.model.detections import WEAK, Detection, PixelRole
from polysight.model.geometry import Rect

_TITLE_BAR_HEIGHT = 60
_SURELY_A_MARK = _SURELY_A_WORD = 0.9
_ON_TOP = ("Window", "Menu")
_UNBORDERED = ("TabItem", "MenuItem", "ListItem", "Button")
"""Where these end may be a guess, and must not cut a phrase in two."""


def drawn_controls(pixels: Sequence[Detection], host: Control) -> list[Control]:
    """The controls that `pixels` form inside `host`, with their own children linked."""
    controls: list[Control] = []
    for layer in _layers(pixels):
        controls += _controls_of(layer)
    for top in in_reading_order(controls, host):
        for control in (top, *top.descendants()):
            if _is_title(control, host):
                control.role_known = True
    return in_reading_order(controls, host)


def _role_of(shape: Detection) -> str:
    return shape.resembles[0] if shape.resembles else ""


def _layers(pixels: Sequence[Detection]) -> Iterator[list[Detection]]:
    """Each drawn window or menu with what shows in it, and then the rest. The front comes first."""
    rest = list(pixels)
    for frame in [found for found in pixels if _role_of(found) in _ON_TOP]:
        own = {
            found
            for found in rest
            if found is frame
            or (_role_of(found) not in _ON_TOP and share_inside(box_of(found), box_of(frame)) > 0.7)
        }
        yield [found for found in rest if found in own]
        rest = [found for found in rest if found not in own]
    yield rest


def _controls_of(pixels: Sequence[Detection]) -> list[Control]:
    words = list(filter(is_word, pixels))
    word_index = BoxIndex((box_of(word), word) for word in words)
    shapes: list[Detection] = []
    letters: dict[Detection, list[Detection]] = defaultdict(list)
    for shape in pixels:
        if not is_word(shape):
            word = _word_with_letter(shape, word_index)
            (letters[word] if word else shapes).append(shape)
    boxes, inside = _nest(shapes)
    words_in = _share_out(words, boxes)
    for box in reversed(boxes):
        doubted = box.confidence < WEAK and bool(word_index.touching(bounds_of(box).grown(-3)))
        describe(box, inside[box], runs_of(words_in[box]), doubted)
    texts = list(map(text_control, runs_of(words_in[None])))
    _unname_ornaments(inside[None], texts)
    controls = [*inside[None], *texts]
    for top in controls if letters else ():
        for control in (top, *top.descendants()):
            control.detections += [s for f in control.detections for s in letters.get(f, ())]
    return controls


def _unname_ornaments(shapes: Sequence[Control], texts: Sequence[Control]) -> None:
    """The blank page before a file's name is no "New" command, nor the tick before a note "OK"."""
    starts = BoxIndex((bounds_of(t)._replace(width=1), t) for t in texts if len(t.name) > 2)
    for icon in shapes:
        first, box = icon.detections[0], bounds_of(icon)
        is_guessed = first.role == PixelRole.ICON and first.resembles and len(icon.detections) == 1
        if is_guessed and starts.touching(Rect(box.right - 3, box.center.y, box.width // 2 + 5, 1)):
            icon.name, icon.names = "", ()


def _word_with_letter(shape: Detection, words: BoxIndex[Detection]) -> Detection | None:
    """The word in which this supposed icon or mark is just a letter."""
    if shape.kind or shape.answers or shape.role not in (PixelRole.ICON, PixelRole.MARK):
        return None
    own = box_of(shape)
    for box, word in words.holding(own, 0.6):
        # OCR may read a check box or an icon as the start of its label.
        is_sure = shape.role == PixelRole.MARK and shape.confidence >= _SURELY_A_MARK
        leads = own.x - box.x < box.height / 2 and (is_sure or not word.name[:1].isalnum())
        if _is_latin(word) and box.width > 1.5 * own.width and not leads:
            return word
    if shape.role == PixelRole.ICON and not shape.name:  # A short word is as large as an icon.
        for box, word in words.touching(own):
            is_clear = _is_latin(word) and word.confidence >= _SURELY_A_WORD
            if is_clear and share_inside(box, own) > 0.8 and box.width > 0.5 * own.width:
                return word
    return None


def _is_latin(word: Detection) -> bool:
    return sum(letter.isascii() and letter.isalnum() for letter in word.name) > 1


def _share_out(
    words: Sequence[Detection], boxes: Sequence[Control]
) -> dict[Control | None, list[Detection]]:
    """Each word goes to the smallest box round it. A weak guess gets none, and so hides none."""
    index = BoxIndex((bounds_of(box), box) for box in boxes if box.confidence >= WEAK)
    holder = {word: _holder(word, index) for word in words}
    for phrase in _phrases(words) if boxes else ():
        holders = [box for word in phrase if (box := holder[word])]
        cut = [box for box in holders if _role_of(box.detections[0]) in _UNBORDERED]
        if cut and len({holder[word] for word in phrase}) > 1:
            span = Rect.around(map(box_of, phrase))
            best = max(cut, key=lambda box: shared_area(span, bounds_of(box)))
            around = (box for _, box in index.holding(span) if box not in cut)
            whole = best if share_inside(span, bounds_of(best)) > 0.5 else next(around, None)
            holder.update(dict.fromkeys(phrase, whole))
    words_in: dict[Control | None, list[Detection]] = defaultdict(list)
    for word in words:
        words_in[holder[word]].append(word)
    return words_in


def _holder(word: Detection, index: BoxIndex[Control]) -> Control | None:
    box = box_of(word)
    glyphs = [
        (shared_area(box, place.grown(2)), control)
        for place, control in index.touching(box)
        if control.detections[0].role in (PixelRole.ICON, PixelRole.MARK)
    ]
    # OCR reads a row of icons as one word.
    if sum(shared for shared, _ in glyphs) > 0.6 * box.area:
        return max(glyphs, key=lambda glyph: glyph[0])[1]
    return next((control for _, control in index.holding(box)), None)


def _phrases(words: Sequence[Detection]) -> Iterator[list[Detection]]:
    """Words of two letters or more that only a narrow space parts."""
    for run in runs_of([word for word in words if len(word.name) > 1]):
        phrase = run.words[:1]
        for word in run.words[1:]:
            if box_of(word).x - box_of(phrase[-1]).right > 0.55 * run.bounds.height:
                yield phrase
                phrase = []
            phrase.append(word)
        yield phrase


def _nest(shapes: Sequence[Detection]) -> tuple[list[Control], dict[Control | None, list[Control]]]:
    """One control per distinct shape, largest first, and those that lie directly in each."""
    ordered = sorted(shapes, key=lambda shape: -box_of(shape).area)
    index = BoxIndex((box_of(shape), shape) for shape in ordered if shape.confidence >= WEAK)
    control_of: dict[Detection, Control] = {}
    boxes: list[Control] = []
    inside: dict[Control | None, list[Control]] = defaultdict(list)
    for shape in ordered:
        around = (other for _, other in index.holding(box_of(shape), 0.7) if other in control_of)
        outer = control_of[nearest] if (nearest := next(around, None)) else None
        if outer and _is_same_thing(shape, outer):
            outer.detections.append(shape)
            control_of[shape] = outer
            continue
        control = Control("Group", "", shape.bounds, shape.window, [shape], role_known=False)
        control.confidence = shape.confidence
        control_of[shape] = control
        boxes.append(control)
        inside[outer].append(control)
    return boxes, inside


def _is_same_thing(shape: Detection, outer: Control) -> bool:
    """A tick in its box, or two sources' boxes round one thing."""
    if any(found.role == PixelRole.MARK for found in outer.detections):
        return share_inside(box_of(shape), bounds_of(outer)) > 0.9 and not shape.name
    shared = overlap(box_of(shape), bounds_of(outer))
    if outer.seen_by(shape.source):
        return shared >= 0.7 and not shape.resembles
    toggle = outer.detections[0].kind in ("CheckBox", "RadioButton")
    return shared >= 0.4 or (toggle and shape.role == PixelRole.MARK)


def _is_title(control: Control, host: Control) -> bool:
    if control.role != "Text":
        return False
    window = control.window
    depth = bounds_of(control).center.y - window.bounds.y
    if depth < 0 or (control.parent or host).role == "TitleBar":
        return True
    draws_its_own_bar = window.frame.y == window.bounds.y
    return (
        draws_its_own_bar
        and depth < _TITLE_BAR_HEIGHT
        and squeezed(control.name) == squeezed(window.title)
    )
