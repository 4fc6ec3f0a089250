"""Encoding pictures and snapshots on a thread of their own, so that no action waits for it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from blake3 import blake3

from polysight.engine.observe import pictures
from polysight.model.frames import Frame
from polysight.model.geometry import Rect

_MOST_WAITING = 8
"""A run that outpaces the encoder waits for it, rather than fill the memory."""


class Darkroom:
    def __init__(self, store: Callable[[str, bytes], None]) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "polysight-trace")
        self._room = threading.Semaphore(_MOST_WAITING)
        self._names: set[str] = set()

    def develop(self, frame: Frame, area: Rect, blanked: Sequence[Rect]) -> str:
        """The name under which it will be stored, filled out to `area`. It may draw on `frame`."""
        for box in blanked:
            if part := frame.crop(box):
                part.pixels[:] = 0
        digest = blake3(frame.pixels.reshape(-1).data).update(f"{frame.bounds}{area}".encode())
        name = f"pictures/{digest.hexdigest(10)}.png"
        if name not in self._names:
            self._names.add(name)
            self.store(name, lambda: _png(frame, area))
        return name

    def store(self, name: str, encode: Callable[[], bytes]) -> None:
        def work() -> None:
            try:
                self._store(name, encode())
            finally:
                self._room.release()

        self._room.acquire()
        self.then(work)

    def then(self, work: Callable[[], None]) -> None:
        """Do `work` once all so far is stored."""
        try:
            self._thread.submit(work)
        except RuntimeError:  # The interpreter is shutting down, and the thread with it.
            work()

    def close(self) -> None:
        self._thread.shutdown()


def _png(frame: Frame, area: Rect) -> bytes:
    return pictures.save(pictures.to_image(pictures.on_black(frame, area)), None)
