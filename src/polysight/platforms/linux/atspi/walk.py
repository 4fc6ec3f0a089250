"""Finding an app's nodes, a whole level of the tree at a time."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from polysight.model.coverage import Coverage
from polysight.model.deadline import Deadline
from polysight.model.detections import State
from polysight.model.geometry import Rect
from polysight.model.limits import MAX_DEPTH, MAX_NODES
from polysight.model.reading import Scene
from polysight.model.roles import BUTTON_LIKE, INTERACTIVE
from polysight.platforms.linux.atspi import crowds, roles, spec, tables
from polysight.platforms.linux.atspi.app import BULK_PATIENCE, BusApp
from polysight.platforms.linux.atspi.narrowing import Narrower
from polysight.platforms.linux.atspi.nodes import Node, as_flags, as_name, as_path, measure
from polysight.platforms.linux.atspi.quirks import is_popover, split_class_name
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import Flag
from polysight.platforms.linux.atspi.wire import Call, target

OUT_OF_TIME = "the tree was cut when the time ran out"
_CROWD = 24
"""With more siblings than this, it pays to find out early which are scrolled away."""
_MAX_CHILDREN = 20_000
_LARGE_LEVEL = 300
_NO_ROOM = Rect(0, 0, 0, 0)
_BULK_WASTE = 12
"""A node read in bulk costs about this many times less than one read by itself."""
_LEAVES = frozenset({"Slider", "Spinner", "ProgressBar", "Separator", "Edit", "ScrollBar"})
_SIMPLE_KINDS = {
    role: roles.KINDS[role] for role in (Role.PUSH_BUTTON, Role.RADIO_BUTTON, Role.LABEL)
}
_NEVER_SCROLLED = frozenset({"ScrollBar", "Menu", "MenuItem"})


@dataclass(slots=True)
class Budget:
    """What one reading may still spend, over all its apps."""

    deadline: Deadline
    nodes: int = MAX_NODES


class Walker:
    def __init__(
        self,
        app: BusApp,
        budget: Budget,
        *,
        hidden: bool = False,
        narrower: Narrower | None = None,
        scene: Scene | None = None,
    ) -> None:
        self.coverage = Coverage()
        self._app = app
        self._quirks = app.quirks
        self._budget = budget
        self._hidden = hidden
        self._narrower = narrower
        self._scene = scene or Scene((), budget.deadline, hidden=hidden)
        self._items: dict[str, Any] = {}
        self._families: dict[str, dict[int, str]] = defaultdict(dict)
        self._seen: set[str] = set()
        self._admitted = 0
        self._began, self._walked = time.monotonic(), 0

    async def load_bulk(self) -> None:
        if not (self._quirks.bulk and self._app.bulk_pays):
            return
        call = (target(self._app.peer, spec.CACHE_PATH), spec.ITEMS)
        (items,) = await self._app.ask([call], BULK_PATIENCE)
        # Before AT-SPI 2.18 an item had nine fields.
        if not items or len(items[0]) != 10:
            return
        for item in items:
            path = item[0][1]
            self._items[path] = item
            family = self._families[item[2][1]]
            # Two children that claim one place leave the family to be asked for.
            family[item[3] if item[3] not in family else -len(family) - 2] = path

    def judge_bulk(self) -> None:
        """Stop asking for everything where nearly all of it is out of view."""
        if self._items and not (self._hidden and not self._scene.offscreen_only):
            self._app.bulk_pays = len(self._items) < _BULK_WASTE * max(self._admitted, 100)

    async def identify(self, nodes: Sequence[Node]) -> list[Node]:
        """Read the nodes' roles, states and names, and give those that exist."""
        alive = await self._read_states(nodes)
        await self._read_names(alive, with_children=False)
        return alive

    async def descend(self, roots: Sequence[Node]) -> None:
        """Fill in the descendants of nodes that have been identified."""
        self._seen.update(root.path for root in roots)
        level = await self._children_of(roots, await self._read_names(roots, with_children=True))
        while level:
            level = [node for node in await self._read_states(level) if self.admit(node)]
            if self._quirks.geometric_scrolling and not (self._hidden or self._narrower):
                level = await self._without_scrolled_away(level)
            self._admitted += len(level)
            for node in level:
                if node.parent is not None:
                    node.parent.children.append(node)
            listings = await self._read_names(level, with_children=True)
            level = await self._children_of(level, listings)

    async def _read_states(self, nodes: Sequence[Node]) -> list[Node]:
        app, items = self._app, self._items
        calls: list[Call] = []
        unread = []
        for node in nodes:
            if item := items.get(node.path):
                _, _, _, _, node.child_count, node.interfaces, name, node.role, about, words = item
                node.flags = words[0] | words[1] << 32
                node.description = about
                self._name(node, name)
                continue
            unread.append(node)
            node.role = Role.TABLE_CELL if node.in_sheet else app.roles.get(node.path, -1)
            calls.append((node.address, spec.STATE))
            if node.role < 0:
                calls.append((node.address, spec.ROLE))
        replies = iter(await app.ask(calls) if calls else ())
        for node in unread:
            node.flags = as_flags(next(replies))
            if node.role < 0:
                node.role = next(replies) or 0
                # A field changes its role when it starts or stops hiding its text.
                if self._quirks.fixed_roles and roles.KINDS.get(node.role) != "Edit":
                    app.roles[node.path] = node.role
        alive = [node for node in nodes if not node.flags & Flag.DEFUNCT]
        for node in alive:
            node.kind = self._kind_of(node)
        return alive

    async def _read_names(self, nodes: Sequence[Node], *, with_children: bool) -> dict[str, Any]:
        """Name the nodes that bulk did not. Gives the children of those asked at the same time."""
        calls: list[Call] = []
        plan = []
        for node in nodes:
            # Bulk gives -1 for the children of menus and tables.
            if node.path in self._items and (node.child_count or 0) >= 0:
                continue
            calls.append((node.address, spec.NAME))
            follow_up = None
            if with_children and not self._is_leaf(node):
                vast = node.role in roles.MAYBE_VAST or node.flags & Flag.MANAGES_DESCENDANTS
                follow_up = spec.CHILD_COUNT if vast else spec.CHILDREN
                calls.append((node.address, follow_up))
            plan.append((node, follow_up))
        replies = iter(await self._app.ask(calls) if calls else ())
        listings = {}
        for node, follow_up in plan:
            self._name(node, next(replies))
            if follow_up is spec.CHILD_COUNT:
                node.child_count = next(replies) or 0
            elif follow_up is spec.CHILDREN:
                listings[node.path] = next(replies) or ()
                node.child_count = len(listings[node.path])
        return listings

    def _name(self, node: Node, name: object) -> None:
        node.own_name = node.name = as_name(name) if name else ""
        if self._quirks.class_names and node.name:
            node.name, node.class_name = split_class_name(node.name, node.role)
            node.floats = node.floats or is_popover(node.class_name)

    def _kind_of(self, node: Node) -> str:
        kind = roles.KINDS.get(node.role, "Pane")
        parent = node.parent
        if parent is None:
            return kind
        if kind == "Menu":
            if self._quirks.menus_are_items and parent.kind in ("MenuBar", "Menu", "MenuItem"):
                return "MenuItem"
            has_own_top_level = parent.role == Role.WINDOW
            node.floats = parent.kind == "ComboBox" or not (self._quirks.web or has_own_top_level)
        elif kind in ("List", "Table", "Tree") and parent.kind == "ComboBox":
            node.floats = True
        elif kind == "Text" and parent.kind == "List" and self._quirks.items_are_labels:
            return "ListItem"
        elif kind == "DataItem" and parent.kind == "Tree" and node.cell and node.cell[1] == 0:
            return "TreeItem"
        elif node.role == Role.TOGGLE_BUTTON and self._quirks.switches and not node.offers("Image"):
            # LibreOffice's toolbar buttons lack it too, in those readings that list interfaces.
            return kind if parent.kind == "ToolBar" else "CheckBox"
        elif kind == "Text" and node.role == Role.PARAGRAPH and node.flags & Flag.EDITABLE:
            return "Edit" if not self._quirks.web else kind
        return kind

    def _is_leaf(self, node: Node) -> bool:
        if node.in_sheet or (self._quirks.costly_cells and _is_table_or_header(node)):
            return True
        if node.kind in _LEAVES:
            # GTK 4 keeps a scroll bar's value in a child.
            return node.kind != "ScrollBar" or not self._quirks.class_names
        if self._quirks.web:
            is_page = node.role == Role.DOCUMENT_WEB
            return node.role == Role.STATIC or (is_page and self._scene.without_pages)
        if self._quirks.parents_clip:
            return node.kind in ("Text", "RadioButton") or node.cell is not None
        return False

    def admit(self, node: Node) -> bool:
        """Note why a node is not on screen, and say whether to list it all the same."""
        parent = node.parent
        if parent is not None and parent.unshown == State.HIDDEN:
            node.unshown = State.HIDDEN
        elif node.role == Role.VIEWPORT and self._quirks.shy_viewports and parent is not None:
            node.listed, node.unshown = False, parent.unshown
        elif not node.flags & self._quirks.shown:
            node.unshown = self._reason_unshown(node)
            if parent is not None and node.role == Role.COMBO_BOX and parent.child_count == 3:
                parent.hides_combo = parent.role == Role.FILLER
            if parent is not None and node.unshown == State.OFFSCREEN:
                parent.scrolls = True
            # A web page may position a child in view although its parent is not.
            wanted = node.unshown == State.OFFSCREEN or not self._scene.offscreen_only
            if not ((self._hidden and wanted) or node.sought):
                return node.unshown == State.OFFSCREEN and self._may_overflow(node)
        return True

    def _may_overflow(self, node: Node) -> bool:
        parent = node.parent
        return self._quirks.web and node.role in roles.LAYOUT and parent is not None and (
            (parent.child_count or 0) <= _CROWD and not parent.unshown
        )  # fmt: skip

    def _reason_unshown(self, node: Node) -> str:
        parent = node.parent
        if node.cell is not None:
            return State.OFFSCREEN
        if parent is None or not node.flags & Flag.VISIBLE or node.floats:
            return State.HIDDEN
        if self._quirks.web or parent.unshown == State.OFFSCREEN:
            return State.OFFSCREEN
        if parent.kind == "TabItem" or node.kind in _NEVER_SCROLLED:
            return State.HIDDEN
        scrolls = any(above.role in roles.CLIPPING for above in node.ancestors())
        return State.OFFSCREEN if scrolls else State.HIDDEN

    async def _without_scrolled_away(self, level: list[Node]) -> list[Node]:
        frames: dict[int, list[Node]] = {}
        crowd = []
        for node in level:
            parent = node.parent
            if parent is not None and (parent.child_count or 0) > _CROWD and not node.floats:
                if id(parent) not in frames:
                    frames[id(parent)] = self._clippers_of(node)
                crowd.append(node)
        if not crowd:
            return level
        await measure(self._app, [*crowd, *(frame for each in frames.values() for frame in each)])
        away = {
            id(node)
            for node in crowd
            for frame in frames[id(node.parent)]
            if frame.box
            and not frame.box.intersection(node.box or _NO_ROOM)
            and node.offers("Component")
        }
        return [node for node in level if id(node) not in away]

    def _clippers_of(self, node: Node) -> list[Node]:
        found = []
        for above in node.ancestors():
            if self._quirks.parents_clip or above.role in roles.CLIPPING:
                found.append(above)
            if above.floats:
                break
        return found

    async def _children_of(self, level: Sequence[Node], listings: dict[str, Any]) -> list[Node]:
        found: list[Node] = []
        unlisted = []
        for node in level:
            if self._is_leaf(node):
                continue
            special = node.role in roles.MAYBE_VAST or (node.child_count or 0) > crowds.THRONG
            if special and (some := await self._some_children(node)) is not None:
                found += some
            elif node.path in listings:
                references = listings[node.path]
                if self._narrower and len(references) > _CROWD and self._is_plain_box(node):
                    references = await self._worth_reading(self._narrower, references)
                found += self._nodes(node, references)
            elif count := node.child_count:
                if paths := self._family_of(node, count):
                    if self._narrower and count > _CROWD and self._is_plain_box(node):
                        paths = self._worth_keeping(self._narrower, paths)
                    found += [Node(self._app, path, node) for path in paths]
                else:
                    unlisted.append(node)
        if unlisted:
            found += await self._ask_for_children(unlisted)
        return self._within_limits(found)

    def _family_of(self, node: Node, count: int) -> list[str]:
        """Its children according to the bulk reply, where that can be believed."""
        family = self._families.get(node.path, {})
        if len(family) != count or not all(index in family for index in range(count)):
            return []
        if self._quirks.hidden_in_bulk:
            believable = node.kind in BUTTON_LIKE or node.role == Role.LIST_ITEM
        else:
            # A stack has one child at a time, and bulk may know only the one that it had before.
            shows = self._items[family[0]][9][0] & Flag.SHOWING
            believable = count > 1 or bool(shows or node.unshown)
        return [family[index] for index in range(count)] if believable else []

    def _is_plain_box(self, node: Node) -> bool:
        """Neither it nor anything around it is a control, which would want all that is inside."""
        around = (node, *node.ancestors())
        return not self._quirks.class_names and all(each.kind not in INTERACTIVE for each in around)

    def _worth_keeping(self, narrower: Narrower, paths: list[str]) -> list[str]:
        kept = []
        for path in paths:
            _, _, _, _, count, _, name, role, about, _ = self._items[path]
            kind = _SIMPLE_KINDS.get(role)
            if count or kind is None or not narrower.rules_out(kind, as_name(name), about):
                kept.append(path)
        self._admitted += len(paths) - len(kept)
        return kept

    async def _worth_reading(self, narrower: Narrower, references: Sequence[Any]) -> list[Any]:
        """Where the role is remembered, one call for the name settles it."""
        app = self._app
        known = [
            (path, kind)
            for _, path in references
            if (kind := _SIMPLE_KINDS.get(app.roles.get(path, -1)))
        ]
        names = await app.ask([(target(app.peer, path), spec.NAME) for path, _ in known])
        unwanted = {
            path
            for (path, kind), name in zip(known, names, strict=True)
            if narrower.rules_out(kind, as_name(name))
        }
        return [reference for reference in references if reference[1] not in unwanted]

    async def _some_children(self, node: Node) -> list[Node] | None:
        """Those worth reading, where there may be too many to read them all."""
        quirks = self._quirks
        found = None
        if quirks.virtual_tables and node.role in roles.MAYBE_VAST and node.offers("Table"):
            found = await tables.cells_of(node, self._scene, self.coverage)
            if found and quirks.stateless_tables:
                found += await tables.open_editor(node)
        if found is None and quirks.places_unshown and (node.child_count or 0) > crowds.THRONG:
            found = await crowds.thin_out(node, self._scene, self.coverage)
        return found

    async def _ask_for_children(self, parents: list[Node]) -> list[Node]:
        found: list[Node] = []
        modest = [node for node in parents if (node.child_count or 0) <= _MAX_CHILDREN]
        listings = await self._app.ask([(node.address, spec.CHILDREN) for node in modest])
        for node, listing in zip(modest, listings, strict=True):
            found += self._nodes(node, listing or ())
        for node in parents:
            if (node.child_count or 0) > _MAX_CHILDREN:
                node.truncated = True
                self.coverage.add(f"an element with {node.child_count:,} children was cut")
                found += self._nodes(node, await node.ask(*map(spec.child_at, range(1000))))
        return found

    def _nodes(self, parent: Node, references: Sequence[Any]) -> list[Node]:
        app = self._app
        return [
            Node(app, path, parent)
            for reference in references
            # Another process's objects, as of an embedded web view, are left to the pixels.
            if (path := as_path(reference)) and reference[0] in (app.name, "")
        ]

    def _within_limits(self, found: list[Node]) -> list[Node]:
        budget, seen = self._budget, self._seen
        fresh = []
        for node in found:
            if node.path not in seen:
                seen.add(node.path)
                fresh.append(node)
            elif any(above.path == node.path for above in node.ancestors()):
                self.coverage.add(
                    "the tree contains itself; the repeat was left out", roles=frozenset()
                )
        problem, room = "", 0
        if fresh and fresh[0].depth > MAX_DEPTH:
            problem = f"the tree was cut at a depth of {MAX_DEPTH}"
        elif fresh and budget.deadline.expired:
            problem = OUT_OF_TIME
        elif len(fresh) > budget.nodes:
            problem, room = f"the tree was cut at {MAX_NODES:,} elements", budget.nodes
        elif len(fresh) > _LARGE_LEVEL and not self._items:
            # A level is read in one go, so it is cut to what the pace so far says will fit.
            pace = self._walked / max(time.monotonic() - self._began, 0.001)
            room = max(_LARGE_LEVEL, int(pace * budget.deadline.remaining))
            problem = OUT_OF_TIME if room < len(fresh) and self._walked > _LARGE_LEVEL else ""
        if problem:
            self.coverage.add(problem)
            for node in fresh[room:]:
                if node.parent is not None:
                    node.parent.truncated = True
            del fresh[room:]
        budget.nodes -= len(fresh)
        self._walked += len(fresh)
        return fresh


def _is_table_or_header(node: Node) -> bool:
    """Swing gives a table's header a viewport of its own, in the table's scroll pane."""
    viewport = node.parent
    if viewport is None or viewport.role != Role.VIEWPORT or viewport.parent is None:
        return node.role == Role.TABLE
    return any(p.role == Role.TABLE for each in viewport.parent.children for p in each.children)
