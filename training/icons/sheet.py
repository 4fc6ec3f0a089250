"""A drawing made of parts, which can be shown in one ink or in the colours of a desktop theme.

Places are in pixels of a 48 by 48 icon. Each drawing gets a manner of its own by chance.
"""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from random import choice, gauss, random, uniform
from typing import NamedTuple, Self

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIDE = 48
FAMILIES = [
    *("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "Carlito", "Open Sans", "Inter"),
    *("Liberation Sans", "Liberation Serif", "Liberation Mono", "Noto Sans CJK SC"),
]
Spot = tuple[float, float]
Tone = np.ndarray
_FINE, _ROOM = 2, 8
"""Shapes are drawn this many times larger, to smooth them, and may reach this far over the edge."""
_WHOLE = _FINE * (SIDE + 2 * _ROOM)
_TONES = {
    "white": "ffffff f4f4f0 e8eef8 fdfbe8 e4e4e4",
    "grey": "d8d8d4 c0c0c0 a8acb0 b8c4d8 e8e8e8 888a85",
    "dark": "202020 404448 585858 283860",
    "blue": "3465a4 729fcf 3c8ce0 2040a0 58b8f0 8090c8",
    "glass": "d0e4f8 a8d0f0 ffffff 80b0e8 e0f4f4",
    "green": "4e9a06 73c216 30a050 98d070",
    "red": "cc1010 e84838 a02020",
    "yellow": "f8d860 fce994 f0b030 e8c888 f57900",
    "brown": "c17d11 a07040 d8b070 805020",
    "purple": "75507b 8868c8",
}
BRIGHT = "blue blue green green red yellow purple grey dark"


def tone(names: str = BRIGHT) -> Tone:
    rgb = bytes.fromhex(choice(_TONES[choice(names.split())].split()))
    return np.float32([level + uniform(-10, 10) for level in rgb]).clip(0, 255)


def maybe(odds: float = 0.5) -> bool:
    return random() < odds


def arc(x: float, y: float, across: float, down: float, start: float, end: float) -> list[Spot]:
    """Degrees run clockwise from the right."""
    turns = np.radians(np.linspace(start, end, 20))
    return list(zip(x + across * np.cos(turns), y + down * np.sin(turns), strict=True))


def curve(*guides: Spot) -> list[Spot]:
    """A Bézier curve."""
    points, share = np.array(guides, float)[:, None], np.linspace(0, 1, 16)[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - share) + points[1:] * share
    return list(map(tuple, points[0]))


class _Part(NamedTuple):
    mask: Image.Image
    tone: Tone
    is_mark: bool


@dataclass
class Sheet:
    parts: list[_Part] = field(default_factory=list)
    matrix: np.ndarray = field(default_factory=lambda: np.eye(3))
    level: int = 255

    def part(self, colour: Tone | str = BRIGHT, is_mark: bool = False) -> Self:
        """The shapes that follow are one piece with one outline, in front of the earlier ones."""
        colour = tone(colour) if isinstance(colour, str) else colour
        self.parts.append(_Part(Image.new("L", (_WHOLE, _WHOLE)), colour, is_mark))
        return self

    def mark(self, colour: Tone | str = "dark grey blue") -> Self:
        """The shapes that follow are printed on what is there."""
        return self.part(colour, is_mark=True)

    def at(self, x: float = 24, y: float = 24, zoom: float = 1, turn: float = 0) -> Self:
        """The same sheet, for an icon whose middle is to be here. `turn` is clockwise."""
        cos, sin = zoom * np.cos(np.radians(turn)), zoom * np.sin(np.radians(turn))
        moved = [[cos, -sin, x - 24 * (cos - sin)], [sin, cos, y - 24 * (sin + cos)], [0, 0, 1]]
        return replace(self, matrix=self.matrix @ moved)

    def stretched(self, by: float) -> Self:
        return replace(self, matrix=self.matrix @ [[by, 0, 24 - 24 * by], [0, 1, 0], [0, 0, 1]])

    def mirrored(self) -> Self:
        return self.stretched(-1)

    def upturned(self) -> Self:
        return self.mirrored().at(turn=180)

    def leaning(self, by: float) -> Self:
        return replace(self, matrix=self.matrix @ [[1, -by, 24 * by], [0, 1, 0], [0, 0, 1]])

    def without(self) -> Self:
        """The same sheet, on which shapes are holes in the current part."""
        return replace(self, level=0)

    def shape(self, *corners: Spot) -> Self:
        self._pen.polygon(self._placed(corners), self.level)
        return self

    def box(self, left: float, top: float, right: float, bottom: float, bend: float = 0) -> Self:
        bend = min(bend, (right - left) / 2, (bottom - top) / 2)
        near, far, high, low = left + bend, right - bend, top + bend, bottom - bend
        middles = enumerate([(far, low), (near, low), (near, high), (far, high)])
        bends = [arc(x, y, bend, bend, 90 * n, 90 * n + 90) for n, (x, y) in middles]
        return self.shape(*(spot for spots in bends for spot in spots))

    def oval(self, x: float, y: float, across: float, down: float = 0) -> Self:
        return self.shape(*arc(x, y, across, down or across, 0, 360))

    def line(self, points: list[Spot], width: float) -> Self:
        thick = max(round(width * self._zoom), 1)
        self._pen.line(self._placed(points), self.level, thick, "curve")
        return self

    def letter(self, text: str, foot: Spot, size: float, style: str = ":bold") -> Self:
        face = font(choice(FAMILIES) + style, round(size * _FINE))
        weight, upright = choice((0, 0, 1, 2)) * ("bold" in style), Image.new("L", (_WHOLE, _WHOLE))
        place = Sheet()._placed([foot])[0]
        ImageDraw.Draw(upright).text(place, text, 255, face, "ms", stroke_width=weight)
        corners = [(0, 0), (SIDE, 0), (0, SIDE)]
        matrix = cv2.getAffineTransform(*(np.float32(s._placed(corners)) for s in (Sheet(), self)))
        moved = cv2.warpAffine(np.asarray(upright), matrix, upright.size)
        self.parts[-1].mask.paste(self.level, mask=Image.fromarray(moved > 127))
        return self

    def arrow(self, path: list[Spot], shaft: float, wing: float, tail: float = 1) -> Self:
        """Its tip is the path's end, and `wing` is half the width of its head.

        Its shaft narrows to `tail` times its width. A thin one may get a head of two strokes.
        """
        spots = np.array(path, float)
        tip, reach = spots[-1], wing * uniform(0.9, 1.35)
        before = spots[np.linalg.norm(spots - tip, axis=1).argmax() :]
        far = np.linalg.norm(before - tip, axis=1) > reach
        kept = len(spots) - len(before) + max(far.argmin(), 1)
        along = (tip - spots[kept - 1]) / np.linalg.norm(tip - spots[kept - 1])
        neck, across = tip - along * reach, along[::-1] * (wing, -wing)
        if tail == 1 and shaft < 0.55 * wing and maybe(0.6):
            self.line([neck + across, tip, neck - across], shaft)
            return self.line([*spots[:kept], tip], shaft)
        spine = np.array([*spots[:kept], neck + along])
        sideways = np.gradient(spine, axis=0)[:, ::-1] * (1, -1)
        half = shaft / 2 * np.linspace(tail, 1, len(spine)) / np.linalg.norm(sideways, axis=1)
        sideways *= half[:, None]
        self.shape(*(spine + sideways), *(spine - sideways)[::-1])
        return self.shape(neck + across, tip, neck - across)

    def in_ink(self) -> np.ndarray:
        """RGBA, as outlines or as solid shapes with gaps between them."""
        ink, is_solid = np.zeros((_WHOLE, _WHOLE), np.uint8), maybe()
        stroke, gap = round(_FINE * uniform(2, 4.5)), round(_FINE * uniform(1.5, 3))
        for picture, colour, is_mark in self.parts:
            mask = np.asarray(picture)
            if is_mark:
                is_on_ink = 2 * np.count_nonzero(ink & mask) > np.count_nonzero(mask)
                ink = ink & ~mask if is_on_ink else ink | mask
                continue
            depth = _depth(mask)
            is_filled = (is_solid and colour.mean() < 220) or depth.max() < stroke + 2
            ink[_depth(~mask) <= gap * is_solid] = 0
            ink[(depth > 0) & (is_filled | (depth <= stroke))] = 255
        return _fitted(np.dstack([np.zeros_like(ink)] * 3 + [ink]).astype(np.float32))

    def in_colour(self) -> np.ndarray:
        """RGBA, flat or shaded, with or without outlines."""
        canvas = np.zeros((_WHOLE, _WHOLE, 4), np.float32)
        outline = _FINE * choice((0, 0.8, 1.2, 1.5, 2, 2.5))
        darker, is_shaded, rim = choice((0, 0.3, 0.5, 0.6, 0.75)), maybe(0.7), choice((0, 0, 0.5))
        for picture, colour, is_mark in self.parts:
            left, top, right, bottom = picture.getbbox() or (0, 0, 1, 1)
            area = np.s_[max(top - 6, 0) : bottom + 6, max(left - 6, 0) : right + 6]
            mask = np.asarray(picture)[area]
            face = np.full((*mask.shape, 3), colour, np.float32)
            if not is_mark:
                if is_shaded:
                    face = _lit(face)
                    face += (255 - face) * (rim * (_depth(mask) < 3))[..., None]
                # White on white would not be seen.
                width = outline or _FINE * (colour.mean() > 215 and maybe(0.85))
                edge = np.minimum(colour * (darker if outline else 0.75), 185)
                canvas[area][(_depth(~mask) <= width) & (mask == 0)] = (*edge, 255)
            canvas[area][mask > 0] = np.dstack((face, mask))[mask > 0]
        if is_shaded and maybe():
            shadow = cv2.blur(np.roll(canvas[..., 3], (4, choice((0, 3))), (0, 1)), (7, 7))
            canvas[..., 3] = np.maximum(canvas[..., 3], shadow * uniform(0.15, 0.45))
        return _fitted(canvas)

    @property
    def _pen(self) -> ImageDraw.ImageDraw:
        return ImageDraw.Draw(self.parts[-1].mask)

    @property
    def _zoom(self) -> float:
        return _FINE * abs(np.linalg.det(self.matrix)) ** 0.5

    def _placed(self, spots: Iterable[Spot]) -> list[Spot]:
        moved = np.array(list(spots)) @ self.matrix[:2, :2].T + self.matrix[:2, 2]
        return list(map(tuple, (_FINE * (moved + _ROOM)).tolist()))


def _depth(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(mask, cv2.DIST_L2, 3)


def _lit(face: np.ndarray) -> np.ndarray:
    """Lighter on one side, or round like a tin, and now and then with a gleam or in patches."""
    down, across = np.meshgrid(*(np.linspace(-1, 1, n) for n in face.shape[:2]), indexing="ij")
    light = choice((-down, -down, -down, down, -(down + across) / 2, 0.6 - 2 * across**2))
    light = light * uniform(0.1, 0.5)
    if maybe(0.25):
        light += 0.3 * (down < uniform(-0.2, 0.1) + uniform(-0.3, 0.3) * across)
    elif maybe(0.3):
        light += cv2.resize(
            np.float32([gauss(0, 0.2) for _ in range(9)]).reshape(3, 3), down.shape[::-1]
        )
    light = light.astype(np.float32)[..., None]
    return face + light * np.where(light > 0, 255 - face, 0.6 * face)


def _fitted(canvas: np.ndarray) -> np.ndarray:
    """What was drawn, as large as an icon can hold it. Its colours are multiplied by its alpha."""
    x, y, width, height = cv2.boundingRect((canvas[..., 3] > 0).view(np.uint8))
    side = round(1.08 * max(width, height, 1))
    gaps = [((side - length) // 2, (side - length + 1) // 2) for length in (height, width)]
    square = np.pad(canvas[y : y + height, x : x + width], (*gaps, (0, 0)))
    small = cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    small[..., :3] *= 255 / small[..., 3:].clip(1)
    return small.clip(0, 255).astype(np.uint8)


@cache
def font(pattern: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_font_file(pattern), size)


@cache
def _font_file(pattern: str) -> str:
    return subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True)
