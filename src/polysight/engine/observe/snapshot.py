"""What the chosen sources saw in one scope at one time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from polysight import fusion, selectors
from polysight.model.controls import Control
from polysight.model.coverage import Coverage
from polysight.model.detections import Detection
from polysight.model.reading import SourceStatus, View
from polysight.model.secrets import Secrets
from polysight.model.windows import WindowInfo
from polysight.sources.spec import Source


@dataclass(frozen=True, slots=True)
class Circumstances:
    """How a snapshot came about. The engine needs this to act on it; users do not."""

    sources: frozenset[Source] | None
    """As they were asked for; None is `auto`."""
    windows: Sequence[WindowInfo]
    stack: Sequence[WindowInfo]
    taken: float
    """On the monotonic clock."""
    views: Mapping[int, View] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    secrets: Secrets = field(default_factory=Secrets)


class Snapshot:
    def __init__(
        self,
        detections: list[Detection],
        controls: list[Control],
        status: dict[Source, SourceStatus],
        circumstances: Circumstances,
    ) -> None:
        self.detections = detections
        self.controls = controls
        self.status = status
        self.coverage = circumstances.coverage
        self._circumstances = circumstances
        # No control leads back here. In a cycle, the pictures would wait for Python's collector.
        writer = cache(lambda: selectors.SelectorWriter(controls))

        def find_selector(control: Control) -> str:
            return writer().selector_for(control)

        for control in controls:
            control.find_selector = find_selector

    @property
    def complete(self) -> bool:
        """Whether every source that ran gave all that it could see."""
        return all(status.state in ("ok", "skipped") for status in self.status.values())

    @cached_property
    def clusters(self) -> list[fusion.Cluster]:
        return fusion.cluster(self.detections)

    def render(self, format: str = "fused", *, max_chars: int | None = None) -> str:
        """As text: `fused`, `clustered`, `tree` or `json`."""
        found = self.controls, self.detections, self.status
        return self._circumstances.secrets.masked(
            fusion.render(*found, format, max_chars=max_chars)
        )

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self.controls)} controls from {''.join(self.status)!r}>"


def circumstances(snapshot: Snapshot) -> Circumstances:
    return snapshot._circumstances
