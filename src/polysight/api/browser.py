"""A browser as an app, and the three ways to get one."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from polysight.api.downloads import Download, ExpectedDownload
from polysight.api.scopes import App, Surface
from polysight.api.tabs import Dialog, Tab
from polysight.engine.core import Engine
from polysight.engine.launching import await_first_window
from polysight.engine.scopes import AppScope, Scope
from polysight.engine.waiting import until
from polysight.model.errors import (
    ActionFailedError,
    AmbiguousSelectorError,
    ElementNotFoundError,
    InvalidArgumentError,
    PolysightError,
)
from polysight.model.quoting import quote
from polysight.model.windows import WindowInfo
from polysight.selectors.names import fold
from polysight.selectors.words import has_words
from polysight.sources.dom import browsers, storage, transfers
from polysight.sources.dom.browsers import START_SECONDS, Link, Started
from polysight.sources.dom.tab_control import (
    LEAST_SECONDS,
    TabControl,
    TabInfo,
    list_tabs,
    open_tab,
)


class Browser(App):
    """A browser's windows, whose pages are read through the DOM as well."""

    def __init__(self, scope: Scope, link: Link, started: Started | None = None) -> None:
        Surface.__init__(self, scope)
        self._link, self._started = link, started

    @property
    def pid(self) -> int:
        """0 for a connected browser whose process is not known."""
        return super().pid if self._launched else min(self._link.pids, default=0)

    @property
    def running(self) -> bool:
        """For a connected browser, whether it is connected."""
        return super().running if self._launched else self._link.connected

    def tabs(self) -> list[Tab]:
        """The tabs of all its windows, oldest first."""
        return [self._tab(target.id) for target in list_tabs(self._link)]

    def tab(
        self, title: str | None = None, *, url: str | None = None, timeout: float | None = None
    ) -> Tab:
        """The one tab with these words in its title and this text in its URL, or that in front."""
        seconds = self._engine.seconds(timeout)
        found = until(lambda: self._matching(title, url), seconds) or []
        terms = (f"{k}={quote(v)}" for k, v in (("title", title), ("url", url)) if v is not None)
        asked = f"tab({', '.join(terms)})"
        if len(found) == 1:
            return self._tab(found[0].id)
        if found:
            raise AmbiguousSelectorError(f"{len(found)} tabs match {asked}", *_listing(found))
        raise ElementNotFoundError(
            f"nothing matched {asked} within {seconds:g} s",
            *_listing(list_tabs(self._link)),
        )

    def new_tab(self, url: str | os.PathLike[str] = "about:blank") -> Tab:
        """Open a tab in front, and wait until it has loaded."""
        address = browsers.as_url(url)
        with self._step("new_tab", url=address) as step:
            self._engine.about_to_send(step)
            tab = Tab(self._engine, open_tab(self._link, max(self._engine.timeout, LEAST_SECONDS)))
            _open_first_page(tab, address, None)
        return tab

    def goto(self, url: str | os.PathLike[str], *, timeout: float | None = None) -> Dialog | None:
        """`Tab.goto` on the tab in front."""
        return self.tab().goto(url, timeout=timeout)

    def evaluate(self, script: str, *arguments: object, timeout: float | None = None) -> Any:
        """`Tab.evaluate` on the tab in front."""
        return self.tab().evaluate(script, *arguments, timeout=timeout)

    def dialog(self, *, timeout: float = 0) -> Dialog | None:
        """The dialog that one of its pages has open, or opens within `timeout`."""

        def shown() -> Dialog | None:
            blocked = [page for page in self._link.pages.values() if page.dialog]
            if len(blocked) > 1:
                return self.tab().dialog()
            return self._tab(blocked[0].target).dialog() if blocked else None

        return until(shown, self._engine.seconds(timeout))

    @contextmanager
    def expect_download(self, *, timeout: float | None = None) -> Iterator[ExpectedDownload]:
        """Catch the download that the block starts, and wait at its end until that is whole.

        `timeout` is for it to begin, and for any pause in it.
        """
        seconds, expected = self._engine.seconds(timeout), ExpectedDownload()
        folder = Path(tempfile.mkdtemp(prefix="polysight-download-"))
        self._engine.cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        with transfers.catching_downloads(self._link, folder) as begun:
            yield expected
            if not until(lambda: begun, seconds):
                raise ActionFailedError(f"no download began within {seconds:g} s")
            first, received = begun[0], -1
            while not first.done:
                if first.failed or received == (received := first.received):
                    fate = "failed" if first.failed else f"made no progress for {seconds:g} s"
                    raise ActionFailedError(f"the download of {quote(first.name, 200)} {fate}")
                until(lambda: first.done or first.failed, seconds)
            if len(begun) > 1:
                names = ", ".join(quote(each.name, 200) for each in begun[:5])
                raise ActionFailedError(
                    f"{len(begun)} downloads began, where one was expected: {names}",
                    "start one in each block; a slow one from before the block counts too",
                )
        expected._download = Download(first.url, first.name, first.path)

    def storage_state(self, path: str | Path | None = None) -> dict[str, Any]:
        """Its cookies and local storage, also written to `path`, which only this user may read."""
        state = storage.read(self._link)
        if path is not None:
            _write_privately(Path(path), json.dumps(state, indent=2))
        return state

    def set_storage_state(self, state: str | Path | Mapping[str, Any]) -> None:
        """Add the cookies and local storage that `storage_state` gave or wrote, or Playwright."""
        if isinstance(state, str | Path):
            try:
                state = json.loads(Path(state).read_bytes())
            except (OSError, ValueError) as error:
                fault = error.strerror if isinstance(error, OSError) else "it is not JSON"
                raise InvalidArgumentError(f"cannot read the storage state: {fault}") from None
        storage.write(self._link, state)

    def close(self, force: bool = False) -> bool:
        """Ask a launched browser to quit, and remove its profile. False if a page objects.

        `force` ends it anyway. A connected browser is only let go of.
        """
        if self._started is None:
            self._link.close()
        elif force or self._started.headless or super().close():
            self._started.family.close()
            self._started.let_go()
        else:
            return False
        return True

    def __exit__(self, *error: object) -> None:
        if self._started is None or self._started.headless or self._engine.ending == "force":
            self.close(force=True)
        elif self._engine.ending == "ask":
            with suppress(PolysightError):  # Its windows cannot be reached, so it cannot be asked.
                self.close()

    @property
    def _launched(self) -> bool:
        return isinstance(self._scope, AppScope)

    def _tab(self, tab_id: str) -> Tab:
        return Tab(self._engine, TabControl(self._link, tab_id))

    def _matching(self, title: str | None, url: str | None) -> list[TabInfo]:
        targets = list_tabs(self._link)
        if title is None and url is None:
            if len(targets) < 2:
                return targets
            front = self._engine.readers.browsers.front_tab(self._link, self._engine.stack())
            return [target for target in targets if target.id == front]
        found = [
            target
            for target in targets
            if has_words(fold(target.title), fold(title or "")) and (url or "") in target.url
        ]
        return [t for t in found if t.title == title or t.url == url] or found


def _listing(targets: list[TabInfo]) -> list[str]:
    return [f"open: {quote(t.title, 80)} at {quote(t.url, 120)}" for t in targets[:10]]


def _open_first_page(tab: Tab, url: str, timeout: float | None) -> None:
    if url == "about:blank" or tab.goto(url, timeout=timeout) is None:
        with suppress(PolysightError):
            tab._control.take_over(tab._seconds())


class _ConnectedScope(Scope):
    is_desktop = False

    def __init__(self, engine: Engine, link: Link) -> None:
        super().__init__(engine)
        self._link = link

    def __str__(self) -> str:
        return self._link.description

    def _pick(self, stack: list[WindowInfo]) -> list[WindowInfo]:
        if self._link.connected and not any(window.pid in self._link.pids for window in stack):
            with suppress(PolysightError):
                # This learns whose windows they are.
                self.engine.readers.browsers.front_tab(self._link, stack)
        own = {window.id for window in stack if window.pid in self._link.pids}
        return [window for window in stack if window.id in own or window.owner in own]


def launch_browser(
    engine: Engine, url: str | os.PathLike[str], args: Sequence[str], protected: bool
) -> Browser:
    address, env = browsers.as_url(url), {**engine.env, **engine.platform.app_env}
    with ExitStack() as undo:
        started = browsers.start(args, env, protected, undo, engine.until, engine.ending != "force")
        scope, link = AppScope(engine, started.family, started.name), started.tab.link
        scope.asks = lambda: any(page.dialog for page in link.pages.values())
        engine.readers.browsers.attach(link)
        if not started.headless:
            await_first_window(scope, START_SECONDS)
            link.pids.update(window.pid for window in scope.select(engine.stack()))
        _open_first_page(Tab(engine, started.tab), address, max(engine.timeout, START_SECONDS))
        undo.pop_all()
    engine.cleanup.callback(started.let_go)
    return engine.cleanup.enter_context(Browser(scope, link, started))


def connect_browser(engine: Engine, url: str | os.PathLike[str] | None) -> Browser:
    return _connected(engine, browsers.connect(url, engine.env, max(engine.timeout, LEAST_SECONDS)))


def connect_extension(
    engine: Engine, folder: str | os.PathLike[str] | None, timeout: float | None
) -> Browser:
    # A worker that the browser has stopped is woken within half a minute.
    seconds = START_SECONDS if timeout is None else engine.seconds(timeout)
    chosen = folder or engine.env.get("POLYSIGHT_EXTENSION_DIR")
    link = browsers.await_extension(Path(chosen) if chosen else None, seconds, engine.until)
    return _connected(engine, link)


def _connected(engine: Engine, link: Link) -> Browser:
    engine.readers.browsers.attach(link)
    return Browser(_ConnectedScope(engine, link), link)


def _write_privately(path: Path, text: str) -> None:
    """A temporary file is private from the start, whatever stood at the path before."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
                file.write(text)
            Path(file.name).replace(path)
    except OSError as error:
        raise InvalidArgumentError(
            f"cannot write {quote(str(path), 300)}: {error.strerror}"
        ) from None
