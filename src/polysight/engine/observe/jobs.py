"""One source's reading, beside the others. Whatever goes wrong in it ends up in its status."""

from __future__ import annotations

import threading
import time

from polysight.engine.core import Engine
from polysight.engine.waiting import raise_if_cancelled
from polysight.model.deadline import Deadline
from polysight.model.errors import (
    AppNotRespondingError,
    InvalidSelectorError,
    PolysightError,
    SourceUnavailableError,
)
from polysight.model.quoting import escape
from polysight.model.reading import Reading, Scene, SourceState, SourceStatus
from polysight.sources.spec import Sees, Source

_GRACE_SECONDS = 1.0


class Job:
    def __init__(self, engine: Engine, source: Source, scene: Scene) -> None:
        self._engine, self.source, self._scene = engine, source, scene
        self._deadline = scene.deadline
        self._done = threading.Event()
        self._result: tuple[Reading, SourceStatus] | None = None
        self._callers_fault: PolysightError | None = None

    def start(self) -> None:
        # A thread that is cut off inside ONNX Runtime at exit aborts the process.
        daemon = self.source.spec.sees not in (Sees.WORDS, Sees.SHAPES)
        threading.Thread(target=self.run, name=f"polysight-{self.source}", daemon=daemon).start()

    def run(self) -> Job:
        began = time.monotonic()
        reading = Reading()
        state: SourceState
        try:
            reading = self._engine.readers[self.source].read(self._scene)
            state = "partial" if reading.coverage.gaps else "ok"
            reason = "; ".join(filter(None, [*reading.coverage.reasons, reading.note]))
        except InvalidSelectorError as error:
            self._callers_fault = error
            state, reason = "failed", error.summary
        except Exception as error:
            state, reason = classify(error)
        del self._scene  # It leads back here, and that cycle would keep its pictures.
        count = len(reading.detections)
        self._result = reading, SourceStatus(state, reason, time.monotonic() - began, count)
        self._done.set()
        return self

    def result(self) -> tuple[Reading, SourceStatus]:
        deadline = self._deadline
        patience = Deadline(deadline.remaining + _GRACE_SECONDS)
        while not self._done.wait(min(0.1, patience.remaining)) and not patience.expired:
            raise_if_cancelled()
        if self._callers_fault:
            raise self._callers_fault
        reason = f"no answer within {deadline.seconds:.3g} s"
        return self._result or (Reading(), SourceStatus("timeout", reason, deadline.seconds))


def classify(error: Exception) -> tuple[SourceState, str]:
    if isinstance(error, PolysightError):
        reason = "; ".join([error.summary, *error.details])
    else:
        reason = f"{type(error).__name__}: {escape(str(error)[:300])}"
    if isinstance(error, TimeoutError | AppNotRespondingError):
        return "timeout", reason
    return "unavailable" if isinstance(error, SourceUnavailableError) else "failed", reason
