"""What a source is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from polysight.model.coverage import Coverage
from polysight.model.deadline import Deadline
from polysight.model.detections import Action, Detection
from polysight.model.frames import Frame
from polysight.model.geometry import Point, Rect
from polysight.model.windows import WindowInfo

SourceState = Literal["ok", "partial", "unavailable", "failed", "timeout", "skipped"]
Argument: TypeAlias = str | float | Point | None


@dataclass(frozen=True, slots=True)
class View:
    """One window's share of the capture."""

    window: WindowInfo
    frame: Frame
    """The on-screen part of the window's bounds."""
    regions: Sequence[Rect]
    """The parts to read; they may overlap."""
    covers: Sequence[Rect] = ()
    """Parts where the pixels belong to other windows. Nothing there is reported or sent out."""


@dataclass(frozen=True, slots=True)
class Scene:
    windows: Sequence[WindowInfo]
    """The windows to read, topmost first."""
    deadline: Deadline
    stack: Sequence[WindowInfo] = ()
    """Every window of the desktop, topmost first."""
    views: Sequence[View] = ()
    fresh: bool = False
    hidden: bool = False
    """Also list what is `hidden` or `offscreen`, as far as that is bounded."""
    offscreen_only: bool = False
    """With `hidden`, a hint for speed: what is not merely scrolled away may be left out."""
    roles: frozenset[str] | None = None
    """The roles that a match can have. Rows that can hold none of them need not be searched."""
    progress: dict[Hashable, Any] = field(default_factory=dict)
    """Lasts for one call. A reader notes here how far it has searched, and goes on from there."""
    keep: Callable[[Detection], bool] | None = None
    """A hint for speed, which looks only at `kind`, `name` and `states`.

    A reader may leave out an element that fails it, unless it is an ancestor or a descendant of
    one that passes. It then sets `Coverage.narrowed`.
    """
    only_name: str = ""
    """A hint for speed: every match is called this or shows it, whole or in part.

    A page may leave out what is out of view and lacks it. Drawn lines that are too long to be
    all of it may go in `Coverage.passed_over`.
    """
    without_pages: bool = False
    """A hint for speed: a tree may leave out what is inside a browser's page."""
    first_will_do: bool = False
    """With `only_name`: those lines are read too, but only until one holds it."""
    sought: Sequence[str] = ()
    """Names being looked for, so that a reader can fetch unlisted elements: a sheet's cell."""
    css: Sequence[str] = ()
    descriptions: Sequence[str] = ()
    secret_areas: Callable[[], Sequence[Rect]] = tuple
    """The password fields. Call it only to send pixels: it waits for the tree and the DOM, and
    raises SourceUnavailableError if they cannot tell."""


@dataclass(slots=True)
class Reading:
    detections: list[Detection] = field(default_factory=list)
    """Parents before their children, in the source's own order."""
    coverage: Coverage = field(default_factory=Coverage)
    """Whatever the scene asked for and is not listed must be among its gaps."""
    note: str = ""
    """What is worth knowing though nothing went wrong: the engine used, a window with no tree."""


@dataclass(frozen=True, slots=True)
class SourceStatus:
    state: SourceState
    reason: str = ""
    time: float = 0.0
    count: int = 0

    @property
    def worked(self) -> bool:
        """Whether the source ran without a fault, or was not needed."""
        return self.state in ("ok", "partial", "skipped")


class Reader(Protocol):
    """A source. It is safe across threads, and connects or loads its models on first use.

    It may have `warm_up()`, to load them early, and `least_seconds`, to outrank its spec's.
    """

    def read(self, scene: Scene) -> Reading:
        """Raises SourceUnavailableError where the source cannot work at all."""

    def close(self) -> None: ...


class Driver(Reader, Protocol):
    """A source whose elements have an identity and take actions: a tree, or the DOM.

    A tree lists one root per window, of kind `Window`. Every method raises AppNotRespondingError
    if the app misses the deadline.
    """

    def refresh(self, detection: Detection, deadline: Deadline) -> Detection | None:
        """The same element as it is now, with its whole value; None if it is gone."""

    def perform(
        self, detection: Detection, action: Action, argument: Argument, deadline: Deadline
    ) -> str | None:
        """Send one action, once, without waiting for a dialog that it opens to close.

        Returns the text of a page dialog that it opened. Raises NotSentError, ElementObscuredError,
        ElementDisabledError or StaleRefError only when certainly nothing was sent.
        """

    def cover_at(self, detection: Detection, point: Point, deadline: Deadline) -> str | None:
        """Describe what, inside the same window, would take a click at `point` instead."""

    def wait_for_change(self, timeout: float) -> bool:
        """Return true early when an event hints at a change. Toolkits miss events."""


Alignment: TypeAlias = Literal["nearest", "center", "end", "start"]


class PagePrompt(Protocol):
    """An `alert`, `confirm`, `prompt` or `beforeunload` dialog."""

    @property
    def kind(self) -> str: ...

    @property
    def message(self) -> str: ...

    @property
    def default(self) -> str: ...


class PromptWatch(Protocol):
    """Tells of a page's dialog while real keys are sent to its window."""

    @property
    def dialog(self) -> PagePrompt | None: ...

    def catch_up(self, briefly: bool = False) -> bool:
        """Wait until the keys so far are handled or have opened a dialog. False if it hangs."""

    def enter(self, character: str) -> bool:
        """After `catch_up`, give the page a space or a line break. False if it lacks the focus."""


class PageDriver(Driver, Protocol):
    """A driver of web pages, which scroll, cover and open dialogs inside their own window."""

    @property
    def connected(self) -> bool: ...

    def shows(self, window: WindowInfo) -> bool:
        """Whether `window` belongs to a browser that is connected right now."""

    def needs_no_tree(self, window: WindowInfo) -> bool:
        """Whether its page, as last read, was vast and showed nothing that only a tree sees."""

    def cover_at(
        self, detection: Detection, point: Point, deadline: Deadline, pressing: bool = False
    ) -> str | None:
        """For a press, another control inside the element is a cover too."""

    def align(
        self,
        detection: Detection,
        block: Alignment,
        must_free: bool,
        pressing: bool,
        deadline: Deadline,
    ) -> bool:
        """Scroll to the element. If that is true, whatever was resolved before is void."""

    def obstacle(self, detection: Detection, deadline: Deadline) -> str | None:
        """Why the page's pointer reaches no part of the element, if that is so."""

    def require_same_row(self, detection: Detection, deadline: Deadline) -> None:
        """Raises StaleRefError if the page was late to redraw its row after a scroll."""

    def dialog_after_input(self, window: WindowInfo) -> str | None:
        """The text of the page dialog in `window`, once input from another route has arrived."""

    def watch_dialogs(self, window: WindowInfo, stack: Sequence[WindowInfo]) -> PromptWatch | None:
        """None unless `window` shows one of its pages."""
