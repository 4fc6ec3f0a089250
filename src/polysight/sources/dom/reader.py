"""The driver for all the browsers that one desktop is connected to."""

from __future__ import annotations

import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from polysight.model.content import Grid, Place, TableRequest, WholeText
from polysight.model.coverage import UNMADE_ROWS, Cause, Coverage, Gap
from polysight.model.deadline import Deadline
from polysight.model.detections import Action, Detection, State
from polysight.model.errors import (
    AppNotRespondingError,
    ElementObscuredError,
    IncompleteReadingError,
    NotSentError,
    PolysightError,
    SourceUnavailableError,
    StaleRefError,
)
from polysight.model.geometry import Point
from polysight.model.quoting import quote
from polysight.model.reading import Alignment, Argument, Reading, Scene
from polysight.model.roles import CELLS
from polysight.model.windows import WindowInfo
from polysight.sources.dom import acting, content, pointing, transfers
from polysight.sources.dom.devtools.link import Link
from polysight.sources.dom.devtools.page import DialogOpenError, Page, PageDialog
from polysight.sources.dom.devtools.protocol import DevToolsError, ask
from polysight.sources.dom.element import Element, gone, resolved
from polysight.sources.dom.listing import Handle
from polysight.sources.dom.placement import is_titled, measure
from polysight.sources.dom.revealing import require_same_row, reveal
from polysight.sources.dom.tabs import TabRequest, TabSurvey, memory_of, read_tab, survey
from polysight.sources.dom.watching import DialogWatch
from polysight.sources.spec import Source

T = TypeVar("T")

_READ_ATTEMPTS = 3
# An action that is cut off in the middle cannot tell what it did.
_LEAST_ACTION_TIME = 3.0


class DomReader:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._links: list[Link] = []
        self._changed = threading.Event()

    def attach(self, link: Link) -> None:
        link.on_change = self._changed.set
        self._links = [*(other for other in self._links if other.lasting), link]

    @property
    def connected(self) -> bool:
        """True also for an extension that is expected back, so that its absence is reported."""
        return any(link.lasting for link in self._links)

    def shows(self, window: WindowInfo) -> bool:
        return any(link.connected and window.pid in link.pids for link in self._links)

    def needs_no_tree(self, window: WindowInfo) -> bool:
        memories = (memory_of(page) for link in self._links for page in list(link.pages.values()))
        return any(
            memory.needs_no_tree and memory.placement.seat.window.id == window.id
            for memory in memories
            if memory.shown and memory.placement
        )

    def read(self, scene: Scene) -> Reading:
        links = [link for link in self._links if link.connected]
        if not links:
            if self._links:
                raise SourceUnavailableError(f"{self._links[-1].description} is not connected")
            raise SourceUnavailableError(
                "no browser is connected",
                "use launch_browser(), connect_browser() or connect_extension()",
            )
        reading = Reading()
        for link in links:
            part = self._read_browser(link, scene)
            reading.detections += part.detections
            reading.coverage.extend(part.coverage.gaps)
            reading.note = "; ".join(filter(None, (reading.note, part.note)))
        return reading

    def _read_browser(self, link: Link, scene: Scene) -> Reading:
        stack = scene.stack or scene.windows
        own = [window for window in scene.windows if window.pid in link.pids]
        if not own and any(window.pid in link.pids for window in stack):
            return Reading()

        def unread(reason: str, cause: Cause) -> Reading:
            gaps = [Gap(reason, cause, window) for window in own] or [Gap(reason, cause)]
            return Reading(coverage=Coverage(gaps))

        refusal = ""
        for _ in range(_READ_ATTEMPTS):
            try:
                found = ask(survey(link, stack, scene.deadline), scene.deadline.remaining)
                return _read_tabs(found, scene)
            except (DevToolsError, DialogOpenError) as error:
                refusal = error.summary
            except SourceUnavailableError as error:
                return unread(error.summary, "failed")
            except AppNotRespondingError:
                return unread(f"{link.description} is not responding", "frozen")
        return unread(f"the page could not be read: {refusal}", "failed")

    def refresh(self, detection: Detection, deadline: Deadline) -> Detection | None:
        handle, page = self._page_of(detection)
        if page is None or (placement := memory_of(page).placement) is None:
            return None
        try:
            metrics = ask(measure(page), deadline.remaining)
            request = TabRequest(hidden=True, only=handle)
            seat = placement.seat_after_move(metrics)
            try:
                listing = read_tab(page, metrics, seat, request, deadline)
            except AppNotRespondingError:  # It has just answered, so it is large and not frozen.
                raise IncompleteReadingError("the page was not read in time") from None
        except DialogOpenError:
            blocked = memory_of(page).obscured(detection.window)
            return next((found for found in blocked if found.handle == handle), None)
        except DevToolsError:
            return None
        found = next((i.detection for i in listing.items if i.detection.handle == handle), None)
        if found is not None and not metrics.shown:
            found.states |= {State.HIDDEN}
        return found

    def perform(
        self, detection: Detection, action: Action, argument: Argument, deadline: Deadline
    ) -> str | None:
        handle, page = self._page_of(detection)
        if page is None:
            if not any(link.connected for link in self._links):
                raise NotSentError("the browser is no longer connected")
            raise gone()
        work = acting.perform(page, handle, detection, action, argument)
        return ask(work, max(deadline.remaining, _LEAST_ACTION_TIME), "finish the action")

    def cover_at(
        self, detection: Detection, point: Point, deadline: Deadline, pressing: bool = False
    ) -> str | None:
        handle, page = self._page_of(detection)
        if page is None or (placement := memory_of(page).placement) is None:
            return None

        async def look() -> str | None:
            if page.focus_feigned and detection.window.active:
                # The click that follows will give it the keyboard, and that could not be told.
                await page.take_keyboard()
            async with resolved(page, handle) as element:
                return await pointing.cover_at(element, placement.to_page(point), pressing)

        try:
            return ask(look(), max(deadline.remaining, _LEAST_ACTION_TIME))
        except DialogOpenError as error:
            return str(error.dialog)
        except (DevToolsError, StaleRefError):
            return "whatever has replaced it in the page"

    def align(
        self,
        detection: Detection,
        block: Alignment,
        must_free: bool,
        pressing: bool,
        deadline: Deadline,
    ) -> bool:
        work = partial(reveal, block=block, must_free=must_free, pressing=pressing)
        return bool(self._with(detection, work, deadline))

    def obstacle(self, detection: Detection, deadline: Deadline) -> str | None:
        try:
            self._with(detection, pointing.free_point, deadline)
        except (ElementObscuredError, NotSentError) as error:
            return error.summary
        return None

    def require_same_row(self, detection: Detection, deadline: Deadline) -> None:
        self._with(detection, require_same_row, deadline)

    def dialog_after_input(self, window: WindowInfo) -> str | None:
        for page in [page for link in self._links for page in link.pages.values()]:
            memory = memory_of(page)
            if memory.shown and memory.placement and memory.placement.seat.window.id == window.id:
                with suppress(PolysightError):
                    ask(page.painted(), _LEAST_ACTION_TIME)
                if dialog := page.dialog:
                    return dialog.message
        return None

    def watch_dialogs(self, window: WindowInfo, stack: Sequence[WindowInfo]) -> DialogWatch | None:
        for link in self._links:
            if not link.connected or (link.pids and window.pid and window.pid not in link.pids):
                continue
            deadline = Deadline(_LEAST_ACTION_TIME)
            with suppress(PolysightError):
                found = ask(survey(link, stack, deadline), deadline.remaining)
                seated = [*found.silent, *((page, seat.window) for page, _, seat in found.shown)]
                for page, its_window in seated:
                    if its_window.id == window.id:
                        return DialogWatch(page, list(link.pages.values()))
        return None

    def front_tab(self, link: Link, stack: Sequence[WindowInfo]) -> str | None:
        """The target id of the tab that the browser's topmost window shows."""
        deadline = Deadline(_LEAST_ACTION_TIME)
        found = ask(survey(link, stack, deadline), deadline.remaining)
        pages = {window.id: page for page, window in found.silent}
        pages |= {seat.window.id: page for page, _, seat in found.shown}
        seated = [pages[window.id] for window in stack if window.id in pages]
        return next((page.target for page in (*seated, *found.homeless)), None)

    def read_table(
        self, detection: Detection, request: TableRequest, deadline: Deadline
    ) -> Grid | None:
        work = partial(content.read_table, request=request, deadline=deadline)
        return self._with(detection, work, Deadline(deadline.remaining + content.GRACE))

    def find_cell(self, detection: Detection, key: Place, deadline: Deadline) -> Detection | None:
        patience = Deadline(deadline.remaining + content.GRACE)
        if (node := self._with(detection, partial(content.find_cell, key=key), patience)) is None:
            return None
        handle = self._page_of(detection)[0]._replace(node=node)
        return self.refresh(replace(detection, handle=handle), patience)

    def read_text(self, detection: Detection, deadline: Deadline) -> WholeText | None:
        work = partial(content.read_text, deadline=deadline)
        return self._with(detection, work, Deadline(deadline.remaining + content.GRACE))

    def set_files(self, detection: Detection, paths: Sequence[str], deadline: Deadline) -> bool:
        handle, page = self._page_of(detection)
        if page is None:
            return False
        press = partial(acting.perform, page, handle, detection, Action.INVOKE, None)
        work = partial(transfers.set_files, paths=paths, press=press)
        return bool(self._with(detection, work, deadline))

    def wait_for_change(self, timeout: float) -> bool:
        changed = self._changed.wait(timeout)
        self._changed.clear()
        return changed

    def close(self) -> None:
        links, self._links = self._links, []
        for link in links:
            link.close()

    def _with(
        self, detection: Detection, work: Callable[[Element], Awaitable[T]], deadline: Deadline
    ) -> T | None:
        """None if its tab is out of reach, which leaves the other routes open."""
        handle, page = self._page_of(detection)
        if page is None:
            return None

        async def run() -> T:
            async with resolved(page, handle) as element:
                return await work(element)

        try:
            return ask(run(), max(deadline.remaining, _LEAST_ACTION_TIME))
        except DevToolsError:
            raise gone() from None

    def _page_of(self, detection: Detection) -> tuple[Handle, Page | None]:
        handle = detection.handle
        assert isinstance(handle, Handle)
        pages = (link.pages.get(handle.target) for link in self._links)
        return handle, next(filter(None, pages), None)


def _behind_dialog(page: Page, dialog: PageDialog, window: WindowInfo) -> list[Detection]:
    behind = memory_of(page).obscured(window)
    if not behind:
        return []
    # The browser draws it, so the DOM knows its text and not its place.
    shown = Detection(
        Source.DOM,
        "alertdialog",
        dialog.message,
        None,
        window,
        "Window",
        states=frozenset({State.MODAL}),
        attributes={"dialog": dialog.kind},
        handle=Handle(page.target, "", "", id(dialog)),
        parent=behind[0],
    )
    return [*behind, shown]


def _shut_out(refusal: str) -> str:
    if "different extension" not in refusal:
        return f"the browser keeps the extension out of this tab: {quote(refusal, 120)}"
    return (
        "another extension, such as a password manager, has a frame in this page, so the browser"
        " keeps ours out; close its menu, or turn it off for this site"
    )


def _read_tabs(found: TabSurvey, scene: Scene) -> Reading:
    reading = Reading()
    wanted = {window.id for window in scene.windows}
    request = TabRequest(
        scene.hidden, scene.css, scene.fresh, None, scene.sought, scene.only_name, scene.roles
    )
    gap = reading.coverage.add
    for page, metrics, seat in found.shown:
        if seat.window.id in wanted and not seat.window.minimized:
            try:
                listing = read_tab(page, metrics, seat, request, scene.deadline)
            except AppNotRespondingError:  # It has just answered, so it is large and not frozen.
                gap("the page was not read in time", "cut", seat.window)
                continue
            reading.detections += [item.detection for item in listing.items]
            for problem in listing.problems:
                gap(problem, "cut", seat.window)
            for problem in listing.silent_frames:
                gap(problem, "covered", seat.window)
            if listing.spared:
                gap("rows out of view were read by name only", "unlisted", seat.window, CELLS)
            if listing.is_virtual:
                gap(UNMADE_ROWS, "unlisted", seat.window)
            if memory_of(page).failed_probes:
                reading.note = "the page's place in its window is an estimate"
    for page, window in found.silent:
        if window.id not in wanted:
            continue
        if dialog := page.dialog:
            behind = _behind_dialog(page, dialog, window)
            reading.detections += [found for found in behind if scene.hidden or found.visible]
            gap(f"{dialog} is open, so the page is listed as it was last read", "covered", window)
        elif page.crashed:
            gap("the tab has crashed", "failed", window, roles=frozenset())
        elif page.navigating:
            gap("the tab is waiting for its next page", "covered", window)
        else:
            gap("the page is not responding", "frozen", window)
    for window, refusal in found.shut:
        if window.id in wanted:
            gap(_shut_out(refusal), "failed", window)
    for metrics in found.homeless.values():
        if any(is_titled(window, metrics.title) for window in scene.windows):
            gap(f"cannot tell which window shows {quote(metrics.title, 80)}", "failed")
    return reading
