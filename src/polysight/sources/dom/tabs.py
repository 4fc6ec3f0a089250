"""Finding the tab that each browser window shows, and reading it."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from polysight.model.collector import building
from polysight.model.deadline import Deadline
from polysight.model.detections import Detection, State
from polysight.model.windows import WindowInfo
from polysight.sources.dom.accessibility import refine
from polysight.sources.dom.capture import Capture
from polysight.sources.dom.devtools.link import Link
from polysight.sources.dom.devtools.page import DialogOpenError, Page
from polysight.sources.dom.devtools.protocol import DevToolsError, ask
from polysight.sources.dom.listing import Handle, Listed, Listing
from polysight.sources.dom.modals import obscure_behind_modals
from polysight.sources.dom.nodes import Document, Node
from polysight.sources.dom.placement import (
    Metrics,
    PagePlacement,
    Seat,
    estimate_inset,
    is_titled,
    measure,
    probe_inset,
    seats_for,
)
from polysight.sources.dom.properties import is_secret

_ANSWER_TIME = 2.0
_MOST_FAILED_PROBES = 3
_BACKGROUND_ANSWER_TIME = 0.05
_LOADING_ANSWER_TIME = 0.7
_VAST = 5000
"""From so many nodes on, a question to the tree can hold the whole browser up."""


@dataclass(slots=True)
class Memory:
    """What the last reading of a tab found. It is all there is while a dialog blocks the tab."""

    shown: bool = True
    placement: PagePlacement | None = None
    failed_probes: int = 0
    """While it is not 0, the place of the page is an estimate."""
    detections: list[Detection] = field(default_factory=list)
    needs_no_tree: bool = False
    secrets: dict[Hashable, bool] = field(default_factory=dict)
    """True for each mark of a field that hid its text, and false for a plain field beside one."""
    probing: asyncio.Lock = field(default_factory=asyncio.Lock)

    def obscured(self, window: WindowInfo) -> list[Detection]:
        """The last reading, as it lies behind a dialog."""
        before = self.placement.seat.window.bounds if self.placement else window.bounds
        dx, dy = window.bounds.x - before.x, window.bounds.y - before.y
        copies: dict[Detection | None, Detection] = {}
        for found in self.detections:
            copies[found] = replace(
                found,
                bounds=found.bounds and found.bounds.moved(dx, dy),
                window=window,
                states=found.states | {State.OBSCURED},
                parent=copies.get(found.parent),
                ref="",
            )
        return list(copies.values())


_memories: WeakKeyDictionary[Page, Memory] = WeakKeyDictionary()


def memory_of(page: Page) -> Memory:
    return _memories.setdefault(page, Memory())


@dataclass(slots=True)
class TabSurvey:
    """Which tabs of one browser are in front."""

    shown: list[tuple[Page, Metrics, Seat]] = field(default_factory=list)
    silent: list[tuple[Page, WindowInfo]] = field(default_factory=list)
    """Blocked by a dialog, waiting for a server, crashed or frozen."""
    homeless: dict[Page, Metrics] = field(default_factory=dict)
    """Shown, but in no window that can be told."""
    shut: list[tuple[WindowInfo, str]] = field(default_factory=list)
    """Windows whose tab the browser keeps from the extension, and why."""


async def survey(link: Link, stack: Sequence[WindowInfo], deadline: Deadline) -> TabSurvey:
    targets = await _in_time(link, deadline)
    refused = {target["targetId"]: target for target in targets if "refusal" in target}
    pages = [page for page in link.pages.values() if page.target not in refused]
    titles = {target["targetId"]: target["title"] for target in targets}
    own = [window for window in stack if window.pid in link.pids] or stack

    def titled(page: Page) -> list[WindowInfo]:
        return [window for window in own if is_titled(window, titles.get(page.target, ""))]

    async def measured(page: Page) -> Metrics | None:
        patience = _LOADING_ANSWER_TIME if page.navigating else _ANSWER_TIME
        if not (memory_of(page).shown or page.active or titled(page)):
            patience = _BACKGROUND_ANSWER_TIME
        with contextlib.suppress(TimeoutError, DialogOpenError):
            async with asyncio.timeout(min(patience, deadline.remaining * 0.8)):
                while not page.crashed and page.target in link.pages:
                    # A navigation ends the script's world in the middle of the question.
                    with contextlib.suppress(DevToolsError):
                        return await measure(page)
                    await asyncio.sleep(0.02)
        return None

    result = TabSurvey()
    answers = list(zip(pages, await asyncio.gather(*map(measured, pages)), strict=True))
    for page, metrics in answers:
        if metrics is not None:
            memory_of(page).shown = metrics.shown
            if metrics.shown:
                _seat(result, link, page, metrics, stack)
    taken = {seat.window.id for _, _, seat in result.shown}
    for page, metrics in answers:
        if metrics is None and page.target in link.pages:
            memory = memory_of(page)
            last = memory.placement.seat.window.id if memory.placement and memory.shown else None
            windows = [window for window in stack if window.id == last] or titled(page)
            if not windows and memory.shown and own is not stack:
                windows = [window for window in own if window.kind == "normal"]
            if free := [window for window in windows if window.id not in taken]:
                taken.add(free[0].id)
                result.silent.append((page, free[0]))
    for target in refused.values():
        shut = [w for w in own if w.id not in taken and is_titled(w, target["title"])]
        result.shut += [(window, target["refusal"]) for window in shut]
    return result


async def _in_time(link: Link, deadline: Deadline) -> list[dict[str, str]]:
    return await asyncio.wait_for(link.targets(), min(_ANSWER_TIME, deadline.remaining * 0.8))


def _seat(
    result: TabSurvey, link: Link, page: Page, metrics: Metrics, stack: Sequence[WindowInfo]
) -> None:
    seats = seats_for(metrics, stack, link.pids)
    if len(seats) > 1 and (last := memory_of(page).placement):
        seats = [seat for seat in seats if seat.window.id == last.seat.window.id]
    if len(seats) != 1:
        result.homeless[page] = metrics
        return
    result.shown.append((page, metrics, seats[0]))
    if metrics.title and seats[0].window.pid and is_titled(seats[0].window, metrics.title):
        link.pids.add(seats[0].window.pid)


@dataclass(frozen=True, slots=True)
class TabRequest:
    hidden: bool = False
    css: Sequence[str] = ()
    fresh: bool = False
    only: Handle | None = None
    sought: Sequence[str] = ()
    only_name: str = ""
    roles: frozenset[str] | None = None


def read_tab(
    page: Page, metrics: Metrics, seat: Seat, request: TabRequest, deadline: Deadline
) -> Listing:
    capture = Capture(page, request.css)

    async def fetch() -> tuple[PagePlacement, Document]:
        return await _place(page, metrics, seat, request.fresh), await capture.take()

    placement, document = ask(fetch(), deadline.remaining)
    _recall_secrets(document, memory_of(page).secrets)
    # Listing is pure computation, and stays off the loop that all I/O shares.
    listing = Listing(page.target, seat.window, request.hidden, request.only, request.sought)
    listing.only_name, listing.silent_frames = request.only_name, capture.problems
    listing.tables_only = request.roles is not None and request.roles <= {"Table", "DataGrid"}
    with building(len(document.nodes)):
        listing.add_page(document, placement.transform, placement.viewport)
    ask(refine(page, listing.items), deadline.remaining)
    obscure_behind_modals(listing.items)
    if not placement.metrics.focused or page.focus_feigned:
        # Keys would go to the address bar, or to another window.
        for item in listing.items:
            if State.FOCUSED in item.detection.states:
                item.detection.states -= {State.FOCUSED}
    if request.only is None:
        memory = memory_of(page)
        memory.detections = [item.detection for item in listing.items]
        is_vast = len(document.nodes) > _VAST
        memory.needs_no_tree = is_vast and not any(map(_has_unlisted_parts, listing.items))
    return listing


def _has_unlisted_parts(item: Listed) -> bool:
    """Or a name that its markup does not lead to, as where a script has set its label."""
    node, role = item.node, item.detection.role
    if role == "iframe":
        return State.OPAQUE in item.detection.states
    if node.tag == "details":
        return all(child.tag != "summary" for child in node.children)
    is_scripted = node.attributes.get("aria-labelledby") == ""
    return role in ("video", "canvas") or "usemap" in node.attributes or is_scripted


def _recall_secrets(document: Document, known: dict[Hashable, bool]) -> None:
    """A button that shows a password makes its field a plain one, or puts one in its place."""
    fields = []
    for node in document.nodes:
        if node.content:
            _recall_secrets(node.content, known)
        elif node.tag in ("input", "textarea"):
            fields.append(node)

    def marks(node: Node) -> list[Hashable]:
        told = (node.attributes.get("id"), node.attributes.get("name"), node.text)
        return [(document.loader, n, hash(mark)) for n, mark in enumerate((node.id, *told)) if mark]

    hiding = [node for node in fields if is_secret(node)]
    known |= {mark: True for node in hiding for mark in marks(node)}
    is_on_show = any(node.box for node in hiding)
    for node in fields if known else ():
        own, *others = marks(node)
        if is_on_show and node.box:
            known.setdefault(own, False)  # A user's name may be the same as the password.
        if node.box and any(map(known.get, others)):
            known.setdefault(own, True)
        node.secret = known.get(own, any(map(known.get, others)))


async def _place(page: Page, metrics: Metrics, seat: Seat, fresh: bool) -> PagePlacement:
    memory = memory_of(page)
    async with memory.probing:
        last = memory.placement
        stale = fresh or 0 < memory.failed_probes < _MOST_FAILED_PROBES
        if last is None or stale or last.metrics.arrangement != metrics.arrangement:
            page.focus_feigned |= not metrics.focused
            inset = await probe_inset(page)
            now = await measure(page)
            if now.arrangement != metrics.arrangement:  # A bar was sliding in meanwhile.
                inset = await probe_inset(page)
            memory.failed_probes = 0 if inset else memory.failed_probes + 1
            metrics = now._replace(window_x=metrics.window_x, window_y=metrics.window_y)
        else:
            inset = last.inset
        memory.placement = PagePlacement(seat, metrics, inset or estimate_inset(metrics))
        return memory.placement
