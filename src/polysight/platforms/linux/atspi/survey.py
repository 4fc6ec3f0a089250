"""Reading a scene: which app shows which window, and then each app's nodes."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from polysight.model.coverage import Coverage, Gap
from polysight.model.detections import Detection, State
from polysight.model.quoting import quote
from polysight.model.reading import Reading, Scene
from polysight.model.windows import WindowInfo
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.app import PATIENCE, BusApp
from polysight.platforms.linux.atspi.describe import describe
from polysight.platforms.linux.atspi.details import Details
from polysight.platforms.linux.atspi.narrowing import Narrower
from polysight.platforms.linux.atspi.nodes import Node, as_path, measure_top_levels
from polysight.platforms.linux.atspi.placement import POPUPS, guessed, pair
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import Flag
from polysight.platforms.linux.atspi.tidy import tidy
from polysight.platforms.linux.atspi.walk import OUT_OF_TIME, Budget, Walker
from polysight.platforms.linux.atspi.wire import NoAnswerError, PeerGoneError, target

_STRANGER_PATIENCE = 0.5
"""For an app that probably has nothing to do with the scene."""
_MAX_TOP_LEVELS = 500
_TREE_SWITCH = "Chromium and Electron need --force-renderer-accessibility"
_TWIN = "a window with the title and size of another gets its tree once it has had the focus"
_TREE_SWITCHES = {
    "java": "Swing needs Java's ATK wrapper: install libatk-wrapper-java, and start it with "
    'JAVA_TOOL_OPTIONS="-Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar '
    '-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper"',
    "firefox": "Firefox needs GNOME_ACCESSIBILITY=1, and accessibility.force_disabled not set to 1",
    "soffice": "LibreOffice needs libreoffice-gtk3 and SAL_USE_VCLPLUGIN=gtk3",
}
_ANY_TREE_SWITCH = f"{_TREE_SWITCH}; GTK and wx need NO_AT_BRIDGE and GTK_A11Y unset"


class Survey:
    def __init__(self, scene: Scene, apps: Sequence[BusApp]) -> None:
        self._scene = scene
        self._apps = apps
        # Part of the time is kept for the details of what has been found by then.
        self._budget = Budget(scene.deadline.at_most(scene.deadline.remaining * 0.5))
        self._details_deadline = scene.deadline.at_most(scene.deadline.remaining * 0.8)
        self._wanted = {window.id for window in scene.windows}
        self._stack = [*scene.windows, *(w for w in scene.stack if w.id not in self._wanted)]
        self._narrower = (
            Narrower(scene.keep, scene.windows[0]) if scene.keep and scene.windows else None
        )
        self._twins: set[int] = set()
        self._found: dict[int, list[Detection]] = {}
        self._reading = Reading()
        self._coverage = self._reading.coverage

    async def read(self) -> Reading:
        pids = {window.pid for window in self._scene.windows}
        owners = [app for app in self._apps if app.pid in pids]
        visits = [
            self._visit(app, [w for w in self._stack if w.pid == app.pid], strict=False)
            for app in owners
        ]
        # A sandboxed app reaches the bus through a proxy, which has a pid but no window.
        with_tree = {app.pid for app in self._apps}
        if pids - with_tree:
            with_window = {window.pid for window in self._stack}
            orphans = [window for window in self._stack if window.pid not in with_tree]
            strangers = [app for app in self._apps if app.pid not in with_window]
            visits += [self._visit(app, orphans, strict=True) for app in strangers]
        await asyncio.gather(*visits)
        reading, notes = self._reading, []
        self._coverage.narrowed = self._narrower is not None and self._narrower.narrowed
        for window in self._scene.windows:
            reading.detections += self._found.get(window.id, ())
            if window.id not in self._found and window.id not in self._coverage.frozen:
                is_twin = window.id in self._twins
                notes.append(
                    _TWIN if is_twin else _explain_missing(window, window.pid in with_tree)
                )
        notes += [
            _explain_missing(found[0].window, app_has_tree=False)
            for found in self._found.values()
            if len(found) == 1
            and found[0].window.id in self._wanted
            and not self._coverage.narrowed
            if found[0].attributes.get("toolkit") == "chromium"
        ]
        notes += [
            f"the page in {quote(found.window.title, 60)} has no tree, or not yet ({_TREE_SWITCH})"
            for found in reading.detections
            if found.kind == "Document" and State.OPAQUE in found.states
            if found.attributes.get("toolkit") == "chromium" and not self._scene.without_pages
        ]
        reading.note = "; ".join(dict.fromkeys(filter(None, notes)))
        return reading

    async def _visit(self, app: BusApp, windows: list[WindowInfo], *, strict: bool) -> None:
        try:
            async with asyncio.timeout(max(self._scene.deadline.remaining, _STRANGER_PATIENCE)):
                gaps = (await self._read_app(app, windows, strict)).gaps
        except (NoAnswerError, TimeoutError) as error:
            if isinstance(error, TimeoutError):
                gaps = [Gap("{program} was not read in the time given")]
            else:
                state = "is stopped" if app.stopped else "is not responding"
                gaps = [Gap(f"{{program}} {state}", "frozen")]
        except PeerGoneError:
            gaps = [Gap("{program} exited while it was being read", roles=frozenset())]
        for window in windows:
            if window.id in self._wanted and (not strict or window.id in app.paired):
                program = f"{quote(window.process)} (pid {window.pid})"
                self._coverage.extend(
                    replace(gap, reason=gap.reason.replace("{program}", program), window=window)
                    for gap in gaps
                )

    async def _read_app(self, app: BusApp, windows: list[WindowInfo], strict: bool) -> Coverage:
        scene = self._scene
        paths = await app.greet(_STRANGER_PATIENCE if strict and not app.paired else PATIENCE)
        if scene.fresh:
            app.forget()
        walker = Walker(
            app, self._budget, hidden=scene.hidden, narrower=self._narrower, scene=scene
        )
        if not strict or app.paired:
            await walker.load_bulk()
        popups = [window for window in windows if window.kind in POPUPS]
        roots = await walker.identify([Node(app, path, None) for path in paths[:_MAX_TOP_LEVELS]])
        if popups and app.quirks.stray_popups:
            roots += await _stray_menus(app, walker)
        await measure_top_levels(app, roots)
        paired = pair(roots, windows, strict=strict)
        # On Wayland the windows may be known only from the tree, and have no pixels to go by.
        twins = guessed(paired, windows, strict) if app.popups_listed else set()
        self._twins |= twins
        paired = {number: root for number, root in paired.items() if number not in twins}
        app.paired = {number: root.path for number, root in paired.items()}
        popups = [popup for popup in popups if popup.id not in paired]
        # A menu hangs from the window that opened it, which may be outside the scene.
        seeks_menu = any(popup.id in self._wanted for popup in popups)
        tops = [
            (paired[window.id], window)
            for window in windows
            if window.id in paired and (seeks_menu or window.id in self._wanted)
        ]
        await walker.descend([root for root, _ in tops])
        walker.judge_bulk()
        for root, window in tops:
            tidy(root)
            if self._narrower is not None:
                self._narrower.prune(root, window)
        nodes = [node for root, _ in tops for node in root.subtree()]
        if not await Details(app).read(nodes, self._details_deadline):
            walker.coverage.add(OUT_OF_TIME)
        for root, window in tops:
            shown: dict[int, list[Detection]] = {}
            for detection in describe(root, window, popups, scene.hidden):
                shown.setdefault(detection.window.id, []).append(detection)
            self._found = shown | self._found
        for node in nodes:
            # A ref keeps its node, which must not keep the whole tree.
            node.children = []
        return walker.coverage


async def _stray_menus(app: BusApp, walker: Walker) -> list[Node]:
    """The open menus that are known only from events: their own, or those of their items."""
    strays = [Node(app, path, None) for path in reversed(app.strays)]
    parents = await app.ask([(stray.address, spec.PARENT) for stray in strays])
    paths = dict.fromkeys([*(stray.path for stray in strays), *map(as_path, parents)])
    nodes = await walker.identify([Node(app, path, None) for path in paths if path])
    menus = [node for node in nodes if node.kind == "Menu" and node.flags & Flag.SHOWING]
    # One that hangs from an item is reached through that item.
    owners = await app.ask([(menu.address, spec.PARENT) for menu in menus])
    paths_above = [as_path(owner) or app.root_path for owner in owners]
    above = await app.ask([(target(app.peer, path), spec.ROLE) for path in paths_above])
    return [menu for menu, role in zip(menus, above, strict=True) if role != Role.MENU_ITEM]


def _explain_missing(window: WindowInfo, app_has_tree: bool) -> str:
    if window.kind in POPUPS or window.kind == "shell":
        return ""
    title = quote(window.title or window.process, 60)
    if app_has_tree:
        return f"{title} is not in its app's tree, or not yet"
    known = (hint for name, hint in _TREE_SWITCHES.items() if window.process.startswith(name))
    return (
        f"{title} has no tree: its app has only just started, has none, or has it turned off "
        f"({next(known, _ANY_TREE_SWITCH)})"
    )
