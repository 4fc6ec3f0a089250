"""One look: running the sources side by side, and merging what they saw into a snapshot."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from polysight import fusion
from polysight.engine.core import Engine
from polysight.engine.observe import passwords, placing
from polysight.engine.observe.jobs import Job, classify
from polysight.engine.observe.snapshot import Circumstances, Snapshot
from polysight.engine.observe.views import capture_views, restricted
from polysight.model.coverage import Coverage, Gap
from polysight.model.detections import Detection
from polysight.model.errors import SourceUnavailableError
from polysight.model.geometry import Rect
from polysight.model.reading import Scene, SourceStatus, View
from polysight.model.windows import WindowInfo
from polysight.sources.spec import PIXEL_SOURCES, STRUCTURED_SOURCES, Sees, Source

WHERE_BLIND = frozenset(source for source in Source if source.spec.runs == "where blind")


@dataclass(frozen=True, slots=True)
class Look:
    """What to read. `Scene` says what most of these mean."""

    sources: frozenset[Source] | None
    """None is `auto`."""
    seconds: float
    also: frozenset[Source] = frozenset()
    """Sources that a selector names. Under `auto` they read everything."""
    fresh: bool = False
    hidden: bool = False
    offscreen_only: bool = False
    keep: Callable[[Detection], bool] | None = None
    only_name: str = ""
    page_may_suffice: bool = False
    """A miss will be followed by a whole look, so the tree may leave a vast page to the DOM."""
    first_will_do: bool = False
    roles: frozenset[str] | None = None
    sought: Sequence[str] = ()
    css: Sequence[str] = ()
    descriptions: Sequence[str] = ()
    progress: dict[Hashable, Any] = field(default_factory=dict)
    hurried: bool = False
    """Keep to `seconds` even if a source cannot finish."""


def observe(
    engine: Engine, windows: Sequence[WindowInfo], stack: Sequence[WindowInfo], look: Look
) -> Snapshot:
    """One look at `windows`. Nothing in it has a ref until the ref table labels it."""
    snapshot = _Observation(engine, windows, stack, look).take()
    if look.hurried or all(window.placed for window in windows):
        return snapshot
    asked = look.sources is not None or bool(look.also)
    return placing.with_pixels(
        engine,
        snapshot,
        lambda now, all_now: _Observation(engine, now, all_now, look).take(),
        asked=asked,
    )


class _Observation:
    def __init__(
        self,
        engine: Engine,
        windows: Sequence[WindowInfo],
        stack: Sequence[WindowInfo],
        look: Look,
    ) -> None:
        self.engine, self.windows, self.stack, self.look = engine, windows, stack, look
        self.jobs: dict[Source, Job] = {}
        self.not_run: dict[Source, SourceStatus] = {}
        self.views: dict[int, View] | None = None
        self.named = (
            look.also | engine.readers.automatic() if look.sources is None else look.sources
        )
        if len(self.named) > 1:
            # What another source sees, merged with part of a tree, would pass for a control.
            self.look = replace(look, keep=None)
        is_free = look.page_may_suffice and look.sources is None and not look.also
        self.without_pages = is_free and self._pages_need_no_tree()

    def take(self) -> Snapshot:
        taken = self.engine.clock.now()
        everything = {window.id: [window.bounds] for window in self.windows}
        self.jobs = {s: self._job(s) for s in STRUCTURED_SOURCES if s in self.named}
        jobs = [*self.jobs.values(), *self._pixel_jobs(self.named, everything)]
        # The tree is read on this thread. Most looks need no other, which saves time and memory.
        here = [job for job in jobs if job.source.spec.sees is Sees.WIDGETS]
        _start(job for job in jobs if job not in here)
        for job in here:
            job.run()
        if self.without_pages and not self._pages_sufficed():
            self.without_pages = False
            self.jobs |= {job.source: self._job(job.source).run() for job in here}
        if self.look.sources is None:
            self._read_where_blind(WHERE_BLIND - self.named)
        return self._merge(taken)

    def _job(self, source: Source, views: Sequence[View] = ()) -> Job:
        engine, look = self.engine, self.look
        least = engine.readers.least_seconds(source)
        scene = Scene(
            self.windows,
            engine.deadline(look.seconds if look.hurried else max(look.seconds, least)),
            self.stack,
            views,
            fresh=look.fresh,
            hidden=look.hidden and not (source.spec.sees is Sees.WIDGETS and self._all_paged()),
            offscreen_only=look.offscreen_only,
            roles=look.roles,
            progress=look.progress,
            keep=look.keep,
            only_name=look.only_name,
            without_pages=self.without_pages,
            first_will_do=look.first_will_do,
            sought=look.sought,
            css=look.css,
            descriptions=look.descriptions,
            secret_areas=self._secret_areas,
        )
        return Job(engine, source, scene)

    def _all_paged(self) -> bool:
        """Whether the pages' own source lists all that is out of view, which a tree does slowly."""
        pages = self.engine.readers.pages
        asked = any(source.spec.sees is Sees.PAGES for source in self.named)
        return asked and pages is not None and all(map(pages.shows, self.windows))

    def _pages_need_no_tree(self) -> bool:
        pages = self.engine.readers.pages
        return (
            pages is not None and self._all_paged() and all(map(pages.needs_no_tree, self.windows))
        )

    def _pages_sufficed(self) -> bool:
        """The page may have changed since its last reading."""
        results = [job.result() for s, job in self.jobs.items() if s.spec.sees is Sees.PAGES]
        return self._pages_need_no_tree() and all(
            status.count and all(gap.cause == "unlisted" for gap in reading.coverage.gaps)
            for reading, status in results
        )

    def _pixel_jobs(self, sources: Iterable[Source], regions: dict[int, list[Rect]]) -> list[Job]:
        wanted = [source for source in PIXEL_SOURCES if source in sources]
        if not wanted:
            return []
        try:
            if self.views is None:
                self.views = capture_views(self.engine, self.windows, self.stack)
        except SourceUnavailableError as error:
            self.not_run |= dict.fromkeys(wanted, SourceStatus(*classify(error)))
            return []
        views = restricted(self.views, regions)
        if not views:
            unseen = SourceStatus("skipped", "the parts to read are covered or off screen")
            self.not_run |= dict.fromkeys(wanted, unseen)
            return []
        self.jobs |= {source: self._job(source, views) for source in wanted}
        return [self.jobs[source] for source in wanted]

    def _read_where_blind(self, sources: Iterable[Source]) -> None:
        readings = [job.result()[0] for source, job in self.jobs.items() if not source.drawn]
        frozen = {window_id for reading in readings for window_id in reading.coverage.frozen}
        narrowed = any(reading.coverage.narrowed for reading in readings)
        seen: dict[int, list[Detection]] = {window.id: [] for window in self.windows}
        for reading in readings:
            for detection in reading.detections:
                seen.setdefault(detection.window.id, []).append(detection)
        regions = {
            window.id: blind
            for window in self.windows
            if window.id not in frozen
            if (blind := fusion.blind_regions(seen[window.id], window, narrowed=narrowed))
        }
        if regions and narrowed:
            self.look = replace(self.look, keep=None)
            self.jobs = {source: self._job(source).run() for source in self.jobs}
            self._read_where_blind(sources)
        elif regions:
            _start(self._pixel_jobs(sources, regions))

    def _secret_areas(self) -> list[Rect]:
        # Asked even of sources that the caller left out, since pixels are about to leave.
        sources = self.engine.readers.automatic()
        results = [(self.jobs.get(s) or self._job(s).run()).result() for s in sources]
        areas = []
        for window in self.windows:
            areas += passwords.password_fields(self.engine, window, results)
            if reason := passwords.doubt(self.engine, window, results):
                raise SourceUnavailableError(
                    "the picture was withheld, since its password fields are not known", reason
                )
        return areas

    def _merge(self, taken: float) -> Snapshot:
        results = {source: self.jobs[source].result() for source in Source if source in self.jobs}
        status = {source: status for source, (_, status) in results.items()} | self.not_run
        elements = [result for source, result in results.items() if not source.drawn]
        for reading, _ in elements:
            self.engine.secrets.veil(reading.detections)
        secrets = {w.id: passwords.password_fields(self.engine, w, elements) for w in self.windows}
        detections = [found for reading, _ in results.values() for found in reading.detections]
        detections = fusion.admissible(detections, self.stack, secrets)
        controls = fusion.merge(detections, self.windows, self.stack)
        if any(found.veiled for found in detections):
            # The tree's twins of these have no control, and must get no ref to be pressed by.
            kept = {found for control in controls for found in control.detections}
            detections = [
                f for f in detections if f in kept or f.source.spec.sees is not Sees.WIDGETS
            ]
        coverage = Coverage(narrowed=any(reading.coverage.narrowed for reading, _ in elements))
        paged = {f.window for f in detections if f.source.spec.sees is Sees.PAGES and not f.parent}
        for source, (reading, _) in results.items():
            coverage.passed_over += reading.coverage.passed_over
            for gap in reading.coverage.gaps:
                # A browser whose page was just read is alive, and its tree is slow over that page.
                is_twin = source.spec.sees is Sees.WIDGETS and gap.window in paged
                cause = "unlisted" if is_twin else gap.cause
                coverage.extend([replace(gap, cause=cause, drawn=source.drawn)])
        coverage.extend(self._failures(status))
        coverage.extend(self._old_pixels(status))
        seen = Circumstances(
            self.look.sources,
            self.windows,
            self.stack,
            taken,
            self.views or {},
            coverage,
            self.engine.secrets,
        )
        return Snapshot(detections, controls, status, seen)

    def _failures(self, status: Mapping[Source, SourceStatus]) -> Iterator[Gap]:
        """The others stand in for a source that failed, as far as they can."""
        alone = not any(told.worked for told in status.values())
        for source, told in status.items():
            if told.worked:
                continue
            reason = f"{source.spec.title} {told.state}: {told.reason}"
            if alone or source in self.look.also:
                yield Gap(reason, "failed")
            elif source.spec.sees is Sees.WORDS:
                yield Gap(reason, "failed", drawn=True)
            elif not source.drawn and told.state != "unavailable":
                yield Gap(reason, "cut" if told.state == "timeout" else "unlisted")

    def _old_pixels(self, status: dict[Source, SourceStatus]) -> Iterator[Gap]:
        """The pixels of a stopped app read as well as ever."""
        read = [source for source in status if source.drawn and status[source].count]
        for window in self.windows if read else ():
            if _is_stopped(window.pid):
                reason = f"{self.engine.describe(window)} is stopped, so its pixels may be old"
                status |= {s: replace(status[s], state="partial", reason=reason) for s in read}
                yield Gap(reason, "frozen", window)


def _start(jobs: Iterable[Job]) -> None:
    for job in jobs:
        job.start()


def _is_stopped(pid: int) -> bool:
    import psutil

    try:
        return bool(pid) and psutil.Process(pid).status() == psutil.STATUS_STOPPED
    except psutil.Error:
        return False
