"""Reading what a listed node needs beyond its role, name and states."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any

from polysight.model.deadline import Deadline
from polysight.model.detections import MASK, State
from polysight.model.limits import MAX_TEXT
from polysight.model.roles import BUTTON_LIKE, FIELDS, INTERACTIVE
from polysight.platforms.linux.atspi import roles, sections, spec
from polysight.platforms.linux.atspi.app import BusApp
from polysight.platforms.linux.atspi.nodes import Node, as_box, as_name, as_path
from polysight.platforms.linux.atspi.quirks import BULLETS, split_class_name
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import Flag
from polysight.platforms.linux.atspi.wire import Call, Method, target

_CHUNK = 1000
_WHOLE_TEXT = spec.text_until(-1)
_FIRST_DRAWN_CHARACTER = spec.method("Text", "GetStringAtOffset", "iu", 0, 0)
_FIRST_ACTION = spec.method("Action", "GetName", "i", 0)
_LIMITS = {"min": "MinimumValue", "max": "MaximumValue", "step": "MinimumIncrement"}
_WEB_ATTRIBUTES = ("tag", "xml-roles", "level", "rowcount")

Handler = Callable[[Node, Any], None]


class Details:
    """Questions about many nodes, asked together. An answer may raise further questions."""

    def __init__(self, app: BusApp) -> None:
        self._app = app
        self._quirks = app.quirks
        self._calls: list[Call] = []
        self._handlers: list[tuple[Handler, Node]] = []

    async def read(
        self, nodes: Sequence[Node], deadline: Deadline, frames_only: Sequence[Node] = ()
    ) -> bool:
        """Complete `nodes`; those for which there is no time are unlisted, and the result false.

        Of `frames_only`, just what it takes to place the others is read.
        """
        for node in frames_only:
            self._plan_box(node)
        late: Sequence[Node] = ()
        for start in range(0, len(nodes), _CHUNK):
            if start and deadline.expired:
                late = nodes[start:]
                break
            for node in nodes[start : start + _CHUNK]:
                self._plan_box(node)
                # Most scroll bars turn out to have no room, so they are looked at once measured.
                if node.listed and (node.kind != "ScrollBar" or node.box):
                    self._plan(node)
            await self._settle()
        for node in nodes[: len(nodes) - len(late)] if self._quirks.web else ():
            if node.role == Role.DATE_EDITOR and node.listed:
                await sections.read(node)
        for node in late:
            node.listed = False
        for node in (*frames_only, *nodes):
            if _hosts_guest(node) and not node.guest:
                _realign(node)
            if self._is_misplaced(node) and node.box and (menu := node.parent):
                at = menu.box if menu.kind == "Menu" else None
                node.box = at and node.box.moved(at.x, at.y)
        return not late

    def _is_misplaced(self, node: Node) -> bool:
        """Swing counts an item's place from the title that opens its menu, not from the menu."""
        is_item = self._quirks.inner_popups and node.kind == "MenuItem"
        return is_item and node.parent is not None and node.parent.kind != "MenuBar"

    async def _settle(self) -> None:
        while self._calls:
            calls, handlers = self._calls, self._handlers
            self._calls, self._handlers = [], []
            for (handler, node), reply in zip(handlers, await self._app.ask(calls), strict=True):
                if reply is not None:
                    handler(node, reply)

    def _plan_box(self, node: Node) -> None:
        if node.unshown == State.HIDDEN:
            return
        if node.measured:
            self._check_mapped(node)
            return
        frames = self._quirks.parents_clip or node.guest or _hosts_guest(node)
        frames = frames or (self._quirks.web and any(c.kind == "Document" for c in node.children))
        if self._is_misplaced(node):
            self._ask(node, spec.EXTENTS[spec.IN_PARENT], self._take_box)
        elif node.listed or frames:
            self._ask(node, spec.EXTENTS[self._quirks.space], self._take_box)

    def _ask(self, node: Node, method: Method, handler: Handler, path: str | None = None) -> None:
        self._calls.append((target(self._app.peer, path) if path else node.address, method))
        self._handlers.append((handler, node))

    def _plan(self, node: Node) -> None:
        kind, quirks = node.kind, self._quirks
        if quirks.web:
            if node.role != Role.STATIC:
                self._ask(node, spec.ATTRIBUTES, self._take_attributes)
        elif node.role == Role.HEADING:
            self._ask(node, spec.ATTRIBUTES, self._take_attributes)
        elif self._may_have_id(node):
            self._ask(node, spec.NATIVE_ID, self._take_native_id)
        if node.description is None and (kind in BUTTON_LIKE or kind in FIELDS or kind == "Image"):
            self._ask(node, spec.DESCRIPTION, self._take_description)
        if not node.name and kind in INTERACTIVE and node.cell is None:
            self._ask(node, spec.RELATIONS, self._take_relations)
        if kind == "Edit" or node.in_sheet or node.role == Role.TERMINAL:
            self._plan_text(node)
        elif kind in roles.RANGES:
            # A page's number is live, and Chromium leaves its text as it first was.
            if kind == "Spinner" and not quirks.web:
                self._ask(node, spec.CHARACTER_COUNT, self._take_shown_length)
            holder = node.delegate.path if node.delegate else None
            if quirks.gets_all and kind != "ProgressBar":
                self._ask(node, spec.RANGE, self._take_range, holder)
            else:
                self._ask(node, spec.NUMBER, self._take_number, holder)
                for key, name in _LIMITS.items() if kind != "ProgressBar" else ():
                    self._ask(node, spec.getter("Value", name), self._limit_taker(key), holder)
        elif kind == "ComboBox":
            self._plan_combo(node)
        elif kind == "Text" and not node.name and not node.children and node.offers("Text"):
            self._ask(node, _WHOLE_TEXT, self._take_name)
        if node.cell is not None and quirks.drawn_ticks and not node.in_sheet:
            for part in node.cell_parts or [node]:
                if not part.name:
                    self._ask(node, _FIRST_ACTION, self._tick_taker(part), part.path)
        if kind in ("Edit", "Spinner", "ComboBox") and node.interfaces is None:
            self._ask(node, spec.INTERFACES, self._take_interfaces)

    def _may_have_id(self, node: Node) -> bool:
        if not self._app.has_native_ids or node.path in self._app.without_id:
            return False
        return node.cell is None and node.kind not in ("Separator", "ScrollBar")

    def _plan_text(self, node: Node) -> None:
        node.value = ""
        node.is_password = node.role == Role.PASSWORD_TEXT
        if node.in_sheet:
            node.attributes["sheet"] = "true"
        if node.in_sheet and node.sought:
            self._ask(node, spec.NUMBER, self._limit_taker("number"))
        if node.sought or not (self._quirks.web or node.in_sheet or node.flags & Flag.MULTI_LINE):
            self._ask(node, spec.ATTRIBUTES, self._take_attributes)
        # GTK 4 does not take -1 for the end of the text.
        self._ask(node, spec.CHARACTER_COUNT, self._take_length)

    def _plan_combo(self, node: Node) -> None:
        if node.entry is not None:
            node.value = ""
            self._ask(node, spec.CHARACTER_COUNT, self._take_length, _text_path(node))
        elif node.flags & Flag.EDITABLE and node.offers("Text"):
            self._ask(node, _WHOLE_TEXT, self._take_text)
        elif self._quirks.web:
            self._ask(node, spec.child_at(0), self._take_options)
        elif node.delegate is not None:
            for part in node.delegate.subtree():
                if part.kind == "Text":
                    # A drop-down stacks a placeholder and then the chosen item.
                    node.value = part.name
        elif not self._quirks.combo_named_by_value and node.offers("Selection"):
            self._ask(node, spec.SELECTED_CHILD, self._take_chosen)
        elif self._quirks.menus_are_items and node.offers("Selection"):
            self._ask(node, spec.SELECTED_CHILD, self._take_chosen_item)

    def _take_box(self, node: Node, extents: Any) -> None:
        node.box, node.measured = as_box(extents), True
        if node.box is not None and node.kind == "ScrollBar" and node.listed:
            self._plan(node)
        self._check_mapped(node)

    def _check_mapped(self, node: Node) -> None:
        # Later versions of GTK 4 mark what shows, leave out the rest, and contain no point at all.
        if not self._quirks.stale_pages or node.flags & Flag.SHOWING or node.floats:
            return
        if node.box is not None:
            self._ask(node, spec.contains(node.box.center), self._take_is_mapped)
        elif _is_row(node):
            node.unshown = node.unshown or State.OFFSCREEN

    def _take_is_mapped(self, node: Node, mapped: bool) -> None:
        if not mapped:
            away = _is_row(node) or any(
                each.unshown == State.OFFSCREEN for each in node.ancestors()
            )
            node.unshown, node.box = State.OFFSCREEN if away else State.HIDDEN, None

    def _take_attributes(self, node: Node, attributes: dict[str, str]) -> None:
        placeholder = attributes.get("placeholder-text") or attributes.get("placeholder")
        if placeholder:
            node.attributes["placeholder"] = as_name(placeholder)
        if node.role == Role.HEADING:
            node.attributes["level"] = attributes.get("heading-level", attributes.get("level", "1"))
        if attributes.get("Formula"):
            node.attributes["formula"] = attributes["Formula"]
        if self._quirks.web:
            node.native_id = attributes.get("id", "")
            node.class_name = attributes.get("class", "")
            node.attributes.update({k: attributes[k] for k in _WEB_ATTRIBUTES if k in attributes})

    def _take_native_id(self, node: Node, native_id: str) -> None:
        node.native_id = native_id
        if not native_id:
            self._app.without_id.add(node.path)

    def _take_description(self, node: Node, description: str) -> None:
        node.description = description

    def _take_interfaces(self, node: Node, interfaces: list[str]) -> None:
        node.interfaces = interfaces

    def _take_name(self, node: Node, name: str) -> None:
        node.name = as_name(name)

    def _take_relations(self, node: Node, relations: Any) -> None:
        for relation, targets in relations:
            for reference in targets if relation == spec.LABELLED_BY else ():
                if path := as_path(reference):
                    self._ask(node, spec.NAME, self._take_label, path)

    def _take_label(self, node: Node, label: str) -> None:
        label = as_name(label)
        node.labels += (split_class_name(label, -1)[0] if self._quirks.class_names else label,)

    def _tick_taker(self, part: Node) -> Handler:
        def take(node: Node, action: str) -> None:
            if action == "toggle":
                node.tick, node.flags = part, node.flags | Flag.CHECKABLE

        return take

    def _take_shown_length(self, node: Node, length: int) -> None:
        self._ask(node, spec.text_until(min(length, MAX_TEXT)), self._take_shown)

    def _take_shown(self, node: Node, text: str) -> None:
        node.shown = as_name(text) or None

    def _take_length(self, node: Node, length: int) -> None:
        node.length = length
        if node.is_password:
            node.value = MASK if length else ""
        elif length:
            node.truncated = length > MAX_TEXT
            self._ask(
                node, spec.text_until(min(length, MAX_TEXT)), self._take_text, _text_path(node)
            )

    def _take_text(self, node: Node, text: str) -> None:
        node.truncated = node.truncated or len(text) > MAX_TEXT
        node.value = text[:MAX_TEXT].replace("\ufffc", "")
        if text and self._quirks.bare_passwords and not node.flags & Flag.MULTI_LINE:
            self._ask(node, _FIRST_DRAWN_CHARACTER, self._take_drawn, _text_path(node))

    def _take_drawn(self, node: Node, reply: list[Any]) -> None:
        drawn = reply[0][:1]
        if drawn in BULLETS and node.value and node.value[0] != drawn:
            node.is_password, node.value = True, MASK

    def _take_number(self, node: Node, number: float) -> None:
        node.value = as_number(number)

    def _take_range(self, node: Node, properties: dict[str, Any]) -> None:
        if "CurrentValue" in properties:
            self._take_number(node, properties["CurrentValue"].value)
        for key, name in _LIMITS.items():
            if name in properties:
                node.attributes[key] = as_number(properties[name].value)

    def _limit_taker(self, key: str) -> Handler:
        def take(node: Node, number: float) -> None:
            node.attributes[key] = as_number(number)
            if key == "max" and self._quirks.numberless_spinners:
                self._check_numberless(node)

        return take

    def _check_numberless(self, node: Node) -> None:
        limits = node.attributes
        if node.kind == "Spinner" and node.value == limits.get("min") == limits.get("max") == "0":
            node.value, node.sections = None, ()
            self._ask(node, _WHOLE_TEXT, self._take_sections)

    def _take_sections(self, node: Node, text: str) -> None:
        self._take_text(node, text)
        for key in _LIMITS:
            node.attributes.pop(key, None)

    def _take_options(self, node: Node, reference: Any) -> None:
        if path := as_path(reference):
            self._ask(node, spec.SELECTED_CHILD, self._take_chosen, path)

    def _take_chosen(self, node: Node, reference: Any) -> None:
        if path := as_path(reference):
            self._ask(node, spec.NAME, self._take_text, path)

    def _take_chosen_item(self, node: Node, reference: Any) -> None:
        """GTK 3 names a combo box by its model's first string, which may be a key or an icon.

        Its item has what is drawn. Of a choice in a submenu it gives only the submenu.
        """

        def take_name(node: Node, name: str) -> None:
            node.value = as_name(name) or node.value

        def take_role(node: Node, role: int) -> None:
            if role == Role.MENU_ITEM:
                self._ask(node, spec.NAME, take_name, path)

        if path := as_path(reference):
            self._ask(node, spec.ROLE, take_role, path)


def _text_path(node: Node) -> str | None:
    return node.entry.path if node.entry else None


def _is_row(node: Node) -> bool:
    return node.parent is not None and node.parent.role == Role.LIST


def _hosts_guest(node: Node) -> bool:
    if node.child_count != 1 or not node.children or node.app.quirks.root_panes:
        return False
    return node.children[0].role == Role.ROOT_PANE


def _realign(host: Node) -> None:
    """LibreOffice's own widgets are placed as if the window had no menu bar; its GTK ones are not.

    Where one kind holds the other, an only child fills its parent, and so shows the offset.
    """
    pending = [(host, 0, 0)]
    while pending:
        parent, dx, dy = pending.pop()
        for child in parent.children:
            outer, inner, shift = parent.box, child.box, (dx, dy)
            if outer and inner and parent.child_count == 1:
                fills = abs(outer.width - inner.width) + abs(outer.height - inner.height) <= 2
                shift = (outer.x - inner.x, outer.y - inner.y) if fills else shift
                shift = (0, 0) if inner[:2] == outer[:2] else shift
            child.box = inner and inner.moved(*shift)
            pending.append((child, *shift))


def as_number(number: float) -> str:
    if float(number).is_integer():
        return str(int(number))
    # Some toolkits keep single precision, whose noise starts at the eighth digit.
    is_single = abs(number) < 1e6 and struct.unpack("f", struct.pack("f", number))[0] == number
    short = f"{number:.7g}"
    return short if is_single and len(repr(number)) > 12 else f"{number:.15g}"
