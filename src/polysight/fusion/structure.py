"""Controls from the nodes of one tree or DOM."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from polysight.fusion.names import add_name, squeezed, usable
from polysight.fusion.spatial import share_inside
from polysight.model.controls import Control
from polysight.model.detections import MASK, Action, Detection, State
from polysight.model.roles import BUTTON_LIKE, FIELDS, INTERACTIVE, ITEMS

PLAIN_CONTAINERS = frozenset({"Group", "Pane", "Custom"})
_DECORATION = frozenset({"Text", "Image"})
_FOLDABLE = _DECORATION | PLAIN_CONTAINERS
_HOSTS = BUTTON_LIKE | FIELDS | {"Text"}
_SHOW_THEIR_NAME = BUTTON_LIKE | ITEMS | {"Text", "ToolTip"}
_MAX_ITEM_NAME = 1000
_SHORTCUT = re.compile(r"\s(?:(?:(?:Ctrl|Alt|Shift|Meta|Super|Strg)\+)+\S+|F1?\d)$")
"""Chromium's and Electron's menus make it a part of an item's name."""


def actionable(control: Control) -> bool:
    return control.role in INTERACTIVE or (
        control.role not in _DECORATION
        and any(Action.INVOKE in found.actions for found in control.detections)
    )


def folds_into(node: Detection, host: Detection) -> bool:
    """Whether `node` is a mere part of its ancestor `host`: a button's label, a field's text."""
    if host.kind not in _HOSTS or node.kind not in _FOLDABLE:
        return False
    if "expander" in host.attributes:
        return False  # What it holds is the section that it opens, not its label.
    if host.kind == "Text":
        repeated = squeezed(node.name or node.value or "")
        whole = squeezed(host.name or host.value or "")
        return node.kind == "Text" and repeated == whole
    if node.kind not in _DECORATION and Action.INVOKE in node.actions:
        return False
    # GTK 3 lists a notebook's page under its tab, and a popover under its button.
    if node.bounds is None or host.bounds is None or not node.bounds.area:
        return node.kind in _DECORATION and host.kind != "TabItem"
    return share_inside(node.bounds, host.bounds) >= 0.5


def controls_of(nodes: Iterable[Detection]) -> list[Control]:
    """Parents before their children. Only `parent` is linked: `children` stays empty."""
    controls: list[Control] = []
    control_of: dict[Detection | None, Control] = {}
    hosts: dict[Control, None] = {}
    for node in nodes:
        parent = control_of.get(node.parent)
        if parent and parent.role in _HOSTS and folds_into(node, parent.detections[0]):
            parent.detections.append(node)
            control_of[node] = parent
            hosts[parent] = None
        else:
            control = control_of[node] = _control_for(node, parent)
            controls.append(control)
    for host in hosts:
        _take_from_parts(host)
    return controls


def _control_for(node: Detection, parent: Control | None) -> Control:
    role, name, value = node.kind or "Custom", node.name, node.value
    if value and State.PASSWORD in node.states:
        value = MASK
    elif role == "Text" and not name:
        name = value or ""
    if name and (name == node.class_name or not usable(name)) and role != "Text":
        name = ""
    text = name if role in _SHOW_THEIR_NAME and name else value or ""
    control = Control(
        role, name, node.bounds, node.window, [node], value, node.states, (name,) if name else ()
    )
    control.text = text
    control.parent = parent
    for label in node.labels:
        add_name(control, label)
    if role == "MenuItem" and (shortcut := _SHORTCUT.search(name)):
        add_name(control, name[: shortcut.start()])
    return control


def _take_from_parts(host: Control) -> None:
    own, *parts = host.detections
    if host.role not in BUTTON_LIKE:
        return
    texts = [part.name or part.value or "" for part in parts if part.kind == "Text"]
    label = " ".join(dict.fromkeys(filter(usable, texts)))
    if label:
        host.text = label
        if host.name != own.name:
            host.name = label
        add_name(host, label)
    if not host.name:
        for part in parts:
            for name in (part.name, *part.labels):
                if name != part.class_name:
                    add_name(host, name)


def name_items(controls: Sequence[Control]) -> None:
    """Call each nameless row or cell by the text in it. `controls` are linked, in pre-order."""
    for item in reversed(controls):
        if item.role not in ITEMS:
            continue
        # With or without a browser's tree, a page's row answers to the same text.
        element = item.in_page if item.children else None
        if item.name and (element is None or element.name):
            continue
        exact = True
        texts = [item.value] if item.value else []
        pending = [] if texts else item.children[::-1]
        while pending:
            part = pending.pop()
            if part.role in ("Text", "DataItem", "Hyperlink") and part.name:
                texts.append(part.name)
                exact = exact and part.name in part.names
            elif part.role in PLAIN_CONTAINERS:
                pending.extend(reversed(part.children))
        text = " ".join(texts)[:_MAX_ITEM_NAME]
        item.text = text or item.text
        add_name(item, text, drawn=not exact)
