"""Capture."""

from __future__ import annotations

import queue
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress

import mss
import numpy as np

from polysight.model.frames import Frame, Pixels
from polysight.model.geometry import Rect
from polysight.platforms.linux.x11.connection import PATIENCE, Display, DisplayLink, xproto
from polysight.platforms.linux.x11.monitors import read_monitors, screen_bounds
from polysight.platforms.shared.checks import require_capturable

_EVERY_PLANE = 0xFFFFFFFF


class _Grabber:
    """mss, on a thread of its own, because it would wait for ever for a frozen server."""

    def __init__(self, display: str) -> None:
        self._jobs: queue.SimpleQueue[tuple[Rect, Future[Pixels | None]] | None]
        self._jobs = queue.SimpleQueue()
        self._thread = threading.Thread(
            target=self._serve, args=(display,), name="polysight-capture", daemon=True
        )
        self._thread.start()

    def _serve(self, display: str) -> None:
        # mss has many ways to fail, assertions among them, and each means the same here.
        with suppress(Exception), mss.MSS(display=display) as grabber:
            while job := self._jobs.get():
                box, pixels = job
                try:
                    # Were the raw bytes the last that this thread took, glibc would keep them.
                    edges = box.x, box.y, box.right, box.bottom
                    pixels.set_result(_as_rgb(grabber.grab(edges).raw, box))
                except Exception:
                    pixels.set_result(None)
                del job, pixels  # Or the last picture would be kept until the next.
            return
        while job := self._jobs.get():
            job[1].set_result(None)

    def grab(self, box: Rect) -> Pixels | None:
        pixels: Future[Pixels | None] = Future()
        self._jobs.put((box, pixels))
        with suppress(TimeoutError):
            return pixels.result(PATIENCE)
        return None

    def close(self) -> None:
        self._jobs.put(None)
        self._jobs.put(None)
        self._thread.join(0.5)


class X11Screen:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._display = Display(env)
        self._lock = threading.Lock()
        self._grabber: _Grabber | None = None
        self._made_for: tuple[DisplayLink, Rect] | None = None

    def capture(self, area: Rect) -> Frame:
        require_capturable(area)
        parts: list[tuple[Rect, Pixels]] = []
        with self._lock, self._display.use() as link:
            screen = screen_bounds(link)
            if self._grabber is None or self._made_for != (link, screen):
                self._drop_grabber()
                self._grabber = _Grabber(self._display.env["DISPLAY"])
                self._made_for = link, screen
            for monitor in read_monitors(link):
                shown = monitor.bounds.intersection(screen)
                if box := shown and shown.intersection(area):
                    if (part := self._grabber.grab(box)) is None:
                        part = _as_rgb(self._fetch(link, box), box)
                    if box == area:
                        return Frame(part, area)
                    parts.append((box.moved(-area.x, -area.y), part))
        pixels = np.zeros((area.height, area.width, 3), np.uint8)
        for at, part in parts:
            pixels[at.y : at.bottom, at.x : at.right] = part
        return Frame(pixels, area)

    def _fetch(self, link: DisplayLink, box: Rect) -> bytes:
        """The slow way, for a display whose cookie mss cannot find in our own environment."""
        if link.screen.root_depth not in (24, 32):
            raise self._display.failure(f"its depth is {link.screen.root_depth}; capture needs 24")
        cookie = link.core.GetImage(xproto.ImageFormat.ZPixmap, link.root, *box, _EVERY_PLANE)
        return link.raw_reply(cookie)[32:]

    def _drop_grabber(self) -> None:
        if self._grabber:
            self._grabber.close()
        self._grabber = None

    def close(self) -> None:
        with self._lock:
            self._drop_grabber()
            self._display.close()


def _as_rgb(data: bytes | bytearray, box: Rect) -> Pixels:
    source = np.frombuffer(data, np.uint8).reshape(box.height, box.width, 4)
    pixels = np.empty((box.height, box.width, 3), np.uint8)
    # Three plain copies are several times faster than one reversed slice.
    for channel in range(3):
        pixels[..., channel] = source[..., 2 - channel]
    return pixels
