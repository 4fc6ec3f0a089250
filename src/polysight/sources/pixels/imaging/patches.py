"""The part of a view that gets read, and the way back from its pixels to the desktop."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
import numpy as np
from blake3 import blake3
from numpy.typing import NDArray

from polysight.model.frames import Frame
from polysight.model.geometry import Rect
from polysight.model.reading import View
from polysight.sources.pixels.imaging.squiggles import erase_squiggles

Image: TypeAlias = NDArray[Any]

# What lies just outside a region is looked at too, so that nothing on its edge is read by halves.
_CONTEXT = 64


def fingerprint(image: Image) -> Hashable:
    return image.shape, blake3(np.ascontiguousarray(image).reshape(-1).data).digest(16)


def part(image: Image, box: Rect) -> Image:
    """The pixels in `box`, without a copy; fewer where it sticks out."""
    x, y, width, height = box
    return image[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]


def ring(image: Image, box: Rect) -> Image:
    """The pixels just outside `box`, in one row."""
    around = part(image, box.grown(1))
    return np.concatenate((around[0], around[-1], around[:, 0], around[:, -1]))


@dataclass(frozen=True, slots=True, eq=False)
class Patch:
    """Every box here is in the pixels of `frame`."""

    frame: Frame
    gray: Image
    """Black under the covers."""
    regions: tuple[Rect, ...]
    covers: tuple[Rect, ...]
    key: Hashable
    """Equal for patches that read alike, wherever their windows are."""

    @classmethod
    def of(cls, view: View) -> Patch | None:
        """None where the view leaves nothing to read."""
        shown = [box for box in map(view.frame.bounds.intersection, view.regions) if box]
        if not any(box.without(view.covers) for box in shown):
            return None
        frame = view.frame.crop(Rect.around(shown).grown(_CONTEXT))
        if frame is None or not frame.pixels.size:
            return None
        gray = cv2.cvtColor(frame.pixels, cv2.COLOR_RGB2GRAY)
        erase_squiggles(frame.pixels, gray)
        covers = [frame.to_pixels(c) for c in map(frame.bounds.intersection, view.covers) if c]
        for cover in covers:
            part(gray, cover)[:] = 0
        regions = tuple(map(frame.to_pixels, shown))
        return cls(frame, gray, regions, tuple(covers), (fingerprint(gray), regions, tuple(covers)))

    def touches(self, box: Rect) -> bool:
        return any(region.intersection(box) for region in self.regions)

    def admit(self, box: Rect, sideways: int = 2) -> Rect | None:
        """`box` cut to the regions; None if it lies mostly outside them, or runs under a cover.

        What ends within `sideways` pixels of a cover may go on under it.
        """
        reach = Rect(box.x - sideways, box.y - 2, box.width + 2 * sideways, box.height + 4)
        if any(cover.intersection(reach) for cover in self.covers):
            return None
        if any(region.encloses(box) for region in self.regions):
            return box
        inside = [shared for shared in map(box.intersection, self.regions) if shared]
        if not inside or sum(rest.area for rest in box.without(inside)) > 0.4 * box.area:
            return None
        return Rect.around(inside)

    def to_desktop(self, box: Rect) -> Rect:
        x, y, width, height = self.frame.to_desktop(box.x, box.y, box.right, box.bottom)
        return Rect(x, y, max(width, 1), max(height, 1))
