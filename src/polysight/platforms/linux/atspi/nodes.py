"""An accessible object, as far as it has been read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from polysight.model.geometry import Rect
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.app import BusApp
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.wire import Method, target

if TYPE_CHECKING:
    from polysight.platforms.linux.atspi.placement import Placement

# GTK 3 puts what is off screen at the smallest integer.
_NOWHERE = -(2**30)


class Node:
    """It is also a detection's handle: two nodes are equal when they are one element."""

    # Most nodes keep most of these defaults, which is why they are class attributes.
    role = -1
    kind = ""
    flags = 0
    name = ""
    own_name = ""
    """Its name as the app gives it, before any mending."""
    class_name = ""
    description: str | None = None
    interfaces: list[str] | None = None
    child_count: int | None = None
    box: Rect | None = None
    """Its extents, in the toolkit's own coordinates."""
    measured = False
    unshown = ""
    """Empty, or the state that says why it is not on screen."""
    floats = False
    """It is shown in a popup of its own."""
    guest = False
    """It lies in a root pane: the tree of another toolkit, which a GTK window hosts."""
    scrolls = False
    """Some of its children are out of view, so it cuts off those at its edge."""
    paints = False
    """It looks like a plain box, but draws content of its own."""
    hides_combo = False
    """LibreOffice hides GTK's combo box, beside a field and a button that stand in for it."""
    listed = True
    truncated = False
    is_password = False
    value: str | None = None
    shown: str | None = None
    length: int | None = None
    sections: tuple[str, ...] | None = None
    tick: Node | None = None
    """The check box that a cell draws: itself, or one of its parts."""
    cell_parts: Sequence[Node] = ()
    labels: tuple[str, ...] = ()
    native_id = ""
    cell: tuple[int, int] | None = None
    in_sheet = False
    sought = False
    """It was asked for by name, so it is listed even while it is out of view."""
    delegate: Node | None = None
    """The part inside it that takes its actions."""
    entry: Node | None = None
    """The field inside an editable combo box, which holds its value."""
    placement: Placement | None = None
    popup_depth = 0
    """The depth at which the popup that shows it begins; 0 outside popups."""

    def __init__(self, app: BusApp, path: str, parent: Node | None) -> None:
        self.app = app
        self.path = path
        self.address = target(app.peer, path)
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        if parent is not None and (parent.guest or parent.role == Role.ROOT_PANE):
            self.guest = not app.quirks.root_panes
        self.children: list[Node] = []
        self.attributes: dict[str, str] = {}

    def __repr__(self) -> str:
        # A sheet makes a new object each time that a cell is asked for.
        if self.in_sheet and self.parent is not None:
            return f"{self.parent!r}{self.cell}"
        return self.app.identity + self.path

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return False
        if self.in_sheet or other.in_sheet:
            return repr(self) == repr(other)
        return self.path == other.path and self.app.identity == other.app.identity

    def __hash__(self) -> int:
        return hash(self.cell if self.in_sheet else self.path)

    @property
    def is_expander(self) -> bool:
        """A title that shows or hides the widgets below it. One with a popup opens a menu."""
        if self.flags & (spec.Flag.EXPANDABLE | spec.Flag.HAS_POPUP) != spec.Flag.EXPANDABLE:
            return False
        return self.role == self.app.quirks.expander_role and self.delegate is None

    def offers(self, interface: str) -> bool:
        """Whether it has the interface; true where that has not been read."""
        return self.interfaces is None or f"org.a11y.atspi.{interface}" in self.interfaces

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def subtree(self) -> list[Node]:
        """Itself and its descendants, parents first, in the toolkit's order."""
        found, pending = [], [self]
        while pending:
            node = pending.pop()
            found.append(node)
            if node.children:
                pending += node.children[::-1]
        return found

    async def ask(self, *methods: Method) -> list[Any]:
        return await self.app.ask([(self.address, method) for method in methods])


def as_flags(words: list[int] | None) -> int:
    return words[0] | words[1] << 32 if words and len(words) > 1 else spec.Flag.DEFUNCT


def as_box(extents: tuple[int, int, int, int] | None) -> Rect | None:
    if not extents or extents[2] <= 0 or extents[3] <= 0 or min(extents) < _NOWHERE:
        return None
    return Rect(*extents)


def as_name(text: object) -> str:
    """Without the U+FFFC that stands for each object embedded in a text."""
    return text.replace("\ufffc", "").strip() if isinstance(text, str) else ""


def as_path(reference: tuple[str, str] | None) -> str | None:
    return reference[1] if reference and reference[1] != spec.NULL_PATH else None


async def measure_top_levels(app: BusApp, roots: Sequence[Node]) -> None:
    if not app.quirks.root_panes:
        await measure(app, roots)
        return
    firsts = await app.ask([(root.address, spec.child_at(0)) for root in roots])
    panes = [
        Node(app, as_path(first) or root.path, None)
        for root, first in zip(roots, firsts, strict=True)
    ]
    await measure(app, panes)
    for root, pane in zip(roots, panes, strict=True):
        root.box, root.measured = pane.box, True


async def measure(app: BusApp, nodes: Iterable[Node]) -> None:
    """Read the extents of those nodes that have none yet."""
    wanted = [node for node in nodes if not node.measured]
    extents = spec.EXTENTS[app.quirks.space]
    replies = await app.ask([(node.address, extents) for node in wanted])
    for node, reply in zip(wanted, replies, strict=True):
        node.box = as_box(reply)
        node.measured = True
