"""Turning nodes into detections. No I/O."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from polysight.model.detections import Action, Detection, State
from polysight.model.geometry import Rect
from polysight.model.limits import MAX_TEXT
from polysight.model.roles import BUTTON_LIKE, COLLECTIONS, ITEMS
from polysight.model.windows import WindowInfo
from polysight.platforms.linux.atspi import roles
from polysight.platforms.linux.atspi.nodes import Node
from polysight.platforms.linux.atspi.placement import Placement, fit, fit_page, fits, popup_showing
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import Flag
from polysight.sources.spec import Source

_PLAIN_STATES = (
    (Flag.FOCUSABLE, State.FOCUSABLE),
    (Flag.FOCUSED, State.FOCUSED),
    (Flag.CHECKED, State.CHECKED),
    (Flag.SELECTED, State.SELECTED),
    (Flag.EXPANDED, State.EXPANDED),
    (Flag.MODAL, State.MODAL),
)
_MARK_SIDE = 18
_SMALLEST_PICTURE = (48, 14)
"""Anything narrower or lower is an icon or a spacer, not content to read."""


class _Context(NamedTuple):
    """What a node inherits."""

    window: WindowInfo
    placement: Placement | None
    clip: Rect | None
    parent: Detection | None = None
    unshown: str = ""
    disabled: bool = False
    popup_depth: int = 0


def describe(
    root: Node, window: WindowInfo, popups: Sequence[WindowInfo], hidden: bool
) -> list[Detection]:
    """The detections of a top-level, and of those of its menus that are shown in `popups`."""
    placement = fit(root, window)
    if fits(placement):
        root.app.scale = placement.scale
    found = [_window(root, window, root)]
    start = _Context(window, placement, window.bounds, found[0])
    if root.kind not in ("Menu", "List", "ToolTip"):
        return _describe_below(root.children, start, list(popups), hidden, found)
    # A popup that is a top-level itself is listed as a window that holds a menu.
    found[0].handle = (root, window.id)
    return _describe_below([root], start, list(popups), hidden, found)


def describe_in_popup(top: Node, popup: WindowInfo, placement: Placement) -> list[Detection]:
    top.floats = False
    start = _Context(popup, placement, popup.bounds, popup_depth=top.depth)
    return _describe_below([top], start, [], True, [])


def _describe_below(
    tops: Sequence[Node],
    start: _Context,
    free: list[WindowInfo],
    hidden: bool,
    found: list[Detection],
) -> list[Detection]:
    pending = [(node, start) for node in reversed(tops)]
    while pending:
        node, context = pending.pop()
        quirks = node.app.quirks
        if node.floats:
            context = _enter_popup(node, node.box, context, free, found)
        if node.role == Role.DOCUMENT_WEB and context.placement is not None:
            context = context._replace(placement=fit_page(node, context.placement))
        if node.guest and node.kind == "MenuBar" and node.box is None:
            # The host shows a menu bar of its own in place of this one.
            continue
        bounds, unshown = _locate(node, context)
        disabled = context.disabled or not node.flags & (Flag.SENSITIVE | Flag.ENABLED)
        parent = context.parent
        if node.listed and (hidden or not unshown or node.sought):
            parent = _detection(node, context, bounds, unshown, disabled)
            found.append(parent)
        if not node.children or (unshown == State.HIDDEN and not hidden):
            continue
        # ATK's tab holds its page, which is listed beside it instead.
        holds_page = node.kind == "TabItem" and quirks.menus_are_items
        inner = _Context(
            context.window,
            context.placement,
            (None if unshown else bounds) if _clips(node) else context.clip,
            context.parent if holds_page else parent,
            "" if quirks.web and unshown == State.OFFSCREEN else unshown,
            disabled and quirks.inherits_disabled and node.offers("Component"),
            context.popup_depth,
        )
        if node.kind == "MenuItem" and node.role == Role.MENU:
            boxes = [child.box for child in node.children if child.box and not child.unshown]
            inner = _enter_popup(node, Rect.around(boxes) if boxes else None, inner, free, found)
        pending += [(child, inner) for child in reversed(node.children)]
    return found


def _clips(node: Node) -> bool:
    quirks = node.app.quirks
    if node.box is None or node.kind in ("MenuItem", "TabItem"):
        return False
    if node.role in roles.CLIPPING:
        return True
    return node.scrolls if quirks.web else quirks.parents_clip or node.kind in COLLECTIONS


def _enter_popup(
    node: Node, box: Rect | None, owner: _Context, free: list[WindowInfo], found: list[Detection]
) -> _Context:
    if box is None or owner.unshown == State.HIDDEN or (node.floats and node.unshown):
        return owner._replace(unshown=State.HIDDEN)
    placement, popup = owner.placement, None
    if node.app.quirks.loose_popups:
        options = [(fit(node, popup), popup) for popup in reversed(free)]
        options = [option for option in options if fits(option[0])]
        placement, popup = min(options, key=lambda each: each[0].misfit, default=(None, None))
    elif placement is not None:
        popup = popup_showing(box, placement, free)
    if popup is None and node.app.quirks.inner_popups:
        return owner._replace(clip=owner.window.bounds, popup_depth=node.depth + (not node.floats))
    if popup is None:
        # Either its window is not up yet, or this desktop never says where popups are.
        unshown = State.HIDDEN if node.app.popups_listed else ""
        return owner._replace(placement=None, unshown=unshown)
    free.remove(popup)
    found.append(_window(None, popup, (node, popup.id)))
    found[-1].attributes = {"toolkit": node.app.quirks.toolkit}
    return _Context(
        popup, placement, popup.bounds, found[-1], popup_depth=node.depth + (not node.floats)
    )


def _locate(node: Node, context: _Context) -> tuple[Rect | None, str]:
    """Its bounds, cut to what shows of it, and why it is not on screen if it is not."""
    unshown = node.unshown or context.unshown
    if State.HIDDEN in (unshown, context.unshown):
        return None, State.HIDDEN
    if node.box is None and node.cell is not None:
        # GTK 3 calls a cell showing until it has been drawn once and scrolled away.
        return None, State.OFFSCREEN
    if node.box is None or context.placement is None:
        # A widget that has never been given any room is not on screen, whatever it claims.
        collapsed = (
            node.measured
            and node.box is None
            and node.app.quirks.geometric_scrolling
            and node.offers("Component")
        )
        return None, unshown or (State.HIDDEN if collapsed else "")
    box, table = node.box, node.parent
    if node.kind == "TreeItem" and node.app.quirks.double_indents and table and table.box:
        box = Rect.from_edges(min(table.box.x, box.x), box.y, box.right, box.bottom)
    whole = context.placement.apply(box)
    clip = context.clip
    if unshown:
        return whole, State.OFFSCREEN
    if part := clip and (whole if clip.encloses(whole) else clip.intersection(whole)):
        return part, ""
    # A page may place an element outside the box that holds it, and knows best whether it shows.
    escapes = node.app.quirks.web and context.window.bounds.intersection(whole)
    return whole, "" if escapes else State.OFFSCREEN


def _window(root: Node | None, window: WindowInfo, handle: object) -> Detection:
    flags = root.flags if root else 0
    return Detection(
        Source.TREE,
        "Window",
        window.title or (root.name if root and root.kind == "Pane" else ""),
        window.bounds,
        window,
        kind="Window",
        states=frozenset({State.MODAL} if flags & Flag.MODAL else ()),
        native_id=root.native_id if root else "",
        attributes={"toolkit": root.app.quirks.toolkit} if root else {},
        handle=handle,
    )


def _detection(
    node: Node, context: _Context, bounds: Rect | None, unshown: str, disabled: bool
) -> Detection:
    kind, quirks = node.kind, node.app.quirks
    node.placement, node.popup_depth = context.placement, context.popup_depth
    states = states_of(node.flags, node.role, kind)
    rare = [
        state
        for state, holds in (
            (unshown, unshown),
            (State.DISABLED, disabled and node.offers("Component")),
            (State.PASSWORD, node.is_password),
            (State.TRUNCATED, node.truncated or len(node.name) > MAX_TEXT),
            (State.OPAQUE, bounds and _is_opaque(node, bounds)),
        )
        if holds
    ]
    attributes = node.attributes
    attributes["toolkit"] = quirks.toolkit
    if node.cell is not None:
        attributes["row"], attributes["column"] = map(str, node.cell)
    elif kind in ("Slider", "ScrollBar") and node.flags & (Flag.VERTICAL | Flag.HORIZONTAL):
        attributes["orientation"] = "vertical" if node.flags & Flag.VERTICAL else "horizontal"
    elif node.is_expander:
        attributes["expander"] = "true"
    labels: tuple[str, ...] = ()
    if node.labels or node.description or "placeholder" in attributes:
        # A GTK 3 slider's description is its value.
        about = "" if kind == "Slider" else (node.description or "").strip()
        offered = dict.fromkeys((*node.labels, attributes.get("placeholder", ""), about))
        labels = tuple(label for label in offered if label and label != node.name)
    return Detection(
        Source.TREE,
        kind,
        node.name[:MAX_TEXT],
        bounds,
        context.window,
        kind=kind,
        value=node.value,
        states=states.union(rare) if rare else states,
        labels=labels,
        native_id=node.native_id,
        class_name=node.class_name,
        attributes=attributes,
        actions=_actions_of(node),
        handle=node,
        parent=context.parent,
        shown=node.shown,
        length=node.length,
        sections=node.sections,
        mark=_mark(node, bounds, context.placement) if bounds and not unshown else None,
    )


def _mark(node: Node, bounds: Rect, placement: Placement | None) -> Rect | None:
    is_title = node.is_expander or (node.kind == "Group" and node.role == Role.CHECK_BOX)
    is_row = node.cell is not None and node.app.quirks.unmarked_ticks
    if placement is None or node.box is None or not (is_title or is_row):
        return None
    side, whole = round(_MARK_SIDE * placement.scale), placement.apply(node.box)
    return bounds.intersection(Rect(whole.x, whole.y, side, side if is_title else whole.height))


@lru_cache(maxsize=4096)
def states_of(flags: int, role: int, kind: str) -> frozenset[str]:
    states: set[str] = {state for flag, state in _PLAIN_STATES if flags & flag}
    if role in roles.CHECKABLE or flags & (Flag.CHECKABLE | Flag.CHECKED):
        states.add(State.CHECKABLE)
        if flags & Flag.INDETERMINATE:
            states.add(State.MIXED)
        if role == Role.TOGGLE_BUTTON and flags & Flag.PRESSED:
            states.add(State.CHECKED)
    if flags & (Flag.EXPANDABLE | Flag.COLLAPSED) and not flags & Flag.EXPANDED:
        states.add(State.COLLAPSED)
    if kind == "Spinner" or flags & Flag.EDITABLE:
        states.add(State.READONLY if flags & Flag.READ_ONLY else State.EDITABLE)
    elif kind == "Edit":
        states.add(State.READONLY)
    if flags & Flag.MULTI_LINE and kind in ("Edit", "Document"):
        states.add(State.MULTILINE)
    return frozenset(states)


def may_paint(node: Node) -> bool:
    """Whether, given room, it shows content that it does not describe."""
    if node.paints:
        return True
    if node.role in (Role.CANVAS, Role.DRAWING_AREA) or node.kind == "Image":
        return not node.children
    paints = node.kind == "Document" or node.role in node.app.quirks.painters
    return paints and not node.child_count and node.kind not in BUTTON_LIKE


def _is_opaque(node: Node, bounds: Rect) -> bool:
    if not may_paint(node):
        return False
    if bounds.width < _SMALLEST_PICTURE[0] or bounds.height < _SMALLEST_PICTURE[1]:
        return False
    if node.paints:
        return node.kind == "ComboBox" or bounds.height >= _SMALLEST_PICTURE[0]
    if node.kind == "Image":
        return bounds.height >= _SMALLEST_PICTURE[0] or bounds.width > 2 * bounds.height
    return True


def _can_be_pressed(node: Node) -> bool:
    kind, quirks = node.kind, node.app.quirks
    if kind == "TabItem" or (kind == "Group" and node.role == Role.CHECK_BOX):
        return True
    if kind not in BUTTON_LIKE or not node.offers("Action"):
        return False
    if kind == "MenuItem" and quirks.lingering_menus and not node.child_count:
        # A context menu cannot be closed, and its caller waits to be told which item was chosen.
        return any(above.kind == "MenuBar" for above in node.ancestors())
    return True


def _actions_of(node: Node) -> frozenset[Action]:
    """What is worth trying. Asking each node would double the cost of a reading."""
    kind, flags, quirks = node.kind, node.flags, node.app.quirks
    actions = {Action.SCROLL_INTO_VIEW}
    # Swing's spin box passes the focus on to its field a moment later, and keys meanwhile are lost.
    if flags & Flag.FOCUSABLE and quirks.focuses and not (quirks.root_panes and kind == "Spinner"):
        actions.add(Action.FOCUS)
    if _can_be_pressed(node):
        actions.add(Action.INVOKE)
        if node.role in roles.CHECKABLE or flags & Flag.CHECKABLE:
            actions.add(Action.TOGGLE)
    if kind == "TabItem":
        actions.add(Action.SELECT)
    if node.in_sheet:
        actions.add(Action.SET_NUMBER)
    if kind in ITEMS:
        if flags & Flag.SELECTABLE and quirks.selects_by != "nothing":
            actions.add(Action.SELECT)
            if node.cell and quirks.selects_by == "container":
                actions.add(Action.SELECT_UNFOCUSED)
        if node.tick is not None:
            actions.add(Action.TOGGLE)
        if quirks.web:
            actions.add(Action.INVOKE)
        if flags & Flag.EXPANDABLE and not quirks.parents_clip:
            actions |= {Action.EXPAND, Action.COLLAPSE}
    if node.is_expander:
        actions |= {Action.EXPAND, Action.COLLAPSE}
    if kind == "ComboBox":
        actions |= {Action.INVOKE, Action.EXPAND}
        if quirks.web or (node.interfaces is not None and node.offers("Selection")):
            actions.add(Action.SELECT_OPTION)
    if kind in ("Slider", "Spinner", "ScrollBar") and not flags & Flag.READ_ONLY:
        actions.add(Action.SET_NUMBER if node.sections is None else Action.SET_TEXT)
    field = node.entry or node
    writable = field.flags & Flag.EDITABLE and not field.flags & Flag.READ_ONLY
    if field.kind == "Edit" and writable and field.offers("EditableText"):
        actions.add(Action.SET_TEXT)
    if quirks.deaf_fields and kind != "Slider":
        actions -= {Action.SET_TEXT, Action.SET_NUMBER, Action.SELECT_OPTION}
    return frozenset(actions)
