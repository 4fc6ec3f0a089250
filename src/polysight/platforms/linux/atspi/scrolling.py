"""Bringing an element into view without the pointer.

Only browsers implement ScrollTo. Elsewhere the scroll bars of the panes around it are set.
"""

from __future__ import annotations

import asyncio

from polysight.model.deadline import Deadline
from polysight.model.errors import NotSentError
from polysight.model.geometry import Rect
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.nodes import Node, as_box, measure
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import Flag
from polysight.platforms.linux.atspi.walk import Budget, Walker

_FRAME_SECONDS = 0.04
_MAX_PAGES = 200
_MAX_PANE_CHILDREN = 6


async def reveal(node: Node, deadline: Deadline) -> None:
    if node.app.quirks.web:
        moved = (await node.ask(spec.SCROLL_TO))[0]
    elif node.in_sheet:
        moved = (await node.ask(spec.method("Component", "GrabFocus")))[0]
    else:
        moved = False
        for pane in node.ancestors():
            for bar in await _scroll_bars(pane, deadline):
                moved |= await _scroll(node, pane, bar, deadline)
            if pane.floats:
                break
    if not moved:
        raise NotSentError("the accessibility tree has no way to scroll to it")


async def _scroll_bars(pane: Node, deadline: Deadline) -> list[Node]:
    app = pane.app
    walker = Walker(app, Budget(deadline))

    async def children(parents: list[Node]) -> list[Node]:
        listings = await app.ask([(parent.address, spec.CHILDREN) for parent in parents])
        pairs = zip(parents, listings, strict=True)
        nodes = [Node(app, path, parent) for parent, paths in pairs for _, path in paths or ()]
        return await walker.identify(nodes)

    if pane.role == Role.SCROLL_PANE:
        found = await children([pane])
    elif app.quirks.parents_clip and 1 < (pane.child_count or 0) <= _MAX_PANE_CHILDREN:
        # Qt's scroll area holds the viewport, and then each bar in a box of its own.
        found = await children(
            [box for box in (await children([pane]))[1:] if box.role == Role.FILLER]
        )
    else:
        return []
    bars = [node for node in found if node.role == Role.SCROLL_BAR]
    await measure(app, bars)
    for bar in bars if app.quirks.class_names else ():
        bar.delegate = next(iter(await children([bar])), None)
    return bars


async def _scroll(node: Node, pane: Node, bar: Node, deadline: Deadline) -> bool:
    holder = bar.delegate or bar
    extents = spec.EXTENTS[node.app.quirks.space]
    value, low, high = await holder.ask(spec.NUMBER, spec.MINIMUM, spec.MAXIMUM)
    frame = as_box((await pane.ask(extents))[0])
    if frame is None or None in (value, low, high) or high <= low:
        return False
    vertical = bar.box.height > bar.box.width if bar.box else bool(bar.flags & Flag.VERTICAL)
    if bar.box is None and not bar.flags & (Flag.VERTICAL | Flag.HORIZONTAL):
        return False

    async def move(to: float) -> None:
        await holder.ask(spec.set_number(float(min(max(to, low), high))))
        await asyncio.sleep(_FRAME_SECONDS)

    async def box_now() -> Rect | None:
        return as_box((await node.ask(extents))[0])

    if (place := await _place_of_row(node, pane)) is not None:
        await move(value + _excess(place, frame, vertical))
        return True
    start, moved = value, False
    if await box_now() is None and vertical:
        # GTK 3 does not say where a thing is until it shows, so guess, and then turn the pages.
        for stop in _stops(node, low, high, frame.height):
            if deadline.expired or await box_now() is not None:
                break
            await move(stop)
            value, moved = stop, True
        if await box_now() is None:
            await move(start)
            return False
    box = await box_now()
    if box is not None and (excess := _excess(box, frame, vertical)):
        await move(value + excess)
        moved = True
    return moved


async def _place_of_row(node: Node, pane: Node) -> Rect | None:
    """Where a row of a GTK 4 list would be. Those out of view keep whatever place they last had."""
    app = node.app
    rows = (
        each for each in (node, *node.ancestors()) if each.parent and each.parent.role == Role.LIST
    )
    row = next(rows, None)
    if not app.quirks.stale_pages or row is None or row.parent is None or row.depth < pane.depth:
        return None
    if row.flags & Flag.SHOWING:
        return None
    (listing,) = await row.parent.ask(spec.CHILDREN)
    siblings = [Node(app, path, row.parent) for _, path in listing or ()]
    await measure(app, siblings)
    placed = [(index, each.box) for index, each in enumerate(siblings) if each.box]
    mapped = await app.ask(
        [(siblings[index].address, spec.contains(box.center)) for index, box in placed]
    )
    shown = [entry for entry, is_mapped in zip(placed, mapped, strict=True) if is_mapped]
    if row not in siblings or len(shown) < 2:
        return None
    (first, top), (last, bottom) = shown[0], shown[-1]
    return top.moved(0, round((siblings.index(row) - first) * (bottom.y - top.y) / (last - first)))


def _stops(node: Node, low: float, high: float, page: int) -> list[float]:
    stops = [low + page * 0.9 * count for count in range(int((high - low) / page / 0.9) + 2)]
    guess = low
    if node.cell is not None and node.parent is not None:
        guess += (
            (high - low) * node.cell[0] / max(1, int(node.parent.attributes.get("rows", 1)) - 1)
        )
    return [guess, *sorted(stops, key=lambda stop: abs(stop - guess))[:_MAX_PAGES]]


def _excess(box: Rect, frame: Rect, vertical: bool) -> float:
    """How far to scroll to centre a box that does not lie within the frame; else 0."""
    axis = 1 if vertical else 0
    start, size, frame_start, frame_size = box[axis], box[axis + 2], frame[axis], frame[axis + 2]
    inside = frame_start <= start and start + size <= frame_start + frame_size
    spans = start <= frame_start and frame_start + frame_size <= start + size
    return 0 if inside or spans else start - frame_start - max(0, frame_size - size) / 2
