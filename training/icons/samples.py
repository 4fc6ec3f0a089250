"""Icons and scraps of text as a screen would show them: small, tinted, blurred, compressed."""

import random
import string
import subprocess
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from training.icons.labels import MIRRORED
from training.icons.sets import Icon

from polysight.model.geometry import Rect
from polysight.sources.pixels.icons.thumbnail import thumbnail

_FAMILIES = [
    *("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "Carlito", "Open Sans", "Inter"),
    *("Liberation Sans", "Liberation Serif", "Liberation Mono", "Noto Sans CJK SC"),
]
_CYRILLIC = "абвгдежзийклмнопрстуфхцчшщыьэюяБГДЖЗИЛПФЦЧШЭЮЯ"
_MARGIN = 4


def icon_sample(icon: Icon, chance: random.Random) -> tuple[np.ndarray | None, str]:
    rgba, meaning = icon.rgba.astype(np.float32), icon.meaning
    if meaning in MIRRORED and chance.random() < (0.15 if MIRRORED[meaning] == meaning else 0.4):
        rgba, meaning = rgba[:, ::-1].copy(), MIRRORED[meaning]
    paper = _paper(chance, dark=chance.random() < (0.2 if icon.coloured else 0.3))
    if icon.coloured:
        if chance.random() < 0.3:
            rgba[..., :3] = rgba[..., chance.sample(range(3), 3)]
        if chance.random() < 0.15:
            rgba[..., :3] = rgba[..., :3].mean(axis=2, keepdims=True)
        rgba[..., :3] = 255 * (rgba[..., :3] / 255) ** chance.uniform(0.7, 1.6)
    else:
        rgba[..., 3] = _restroked(rgba[..., 3], chance)
        if chance.random() < 0.35:
            rgba = _illustrated(rgba[..., 3] / 255, chance)
        else:
            rgba[..., :3] = _ink(paper, chance)
    alpha = rgba[..., 3:] / 255
    flat = rgba[..., :3] * alpha + paper * (1 - alpha)
    side = chance.choice((16, 16, 16, 18, 20, 22, 24, 24, 28, 32))
    if len(flat) > 32 or chance.random() < 0.4:
        flat = _warped(flat, paper, chance)
        size = round(side * chance.uniform(0.9, 1.1)), round(side * chance.uniform(0.9, 1.1))
        flat = cv2.resize(flat, size, interpolation=cv2.INTER_AREA)
    return _shown(flat, paper, chance), meaning


def text_sample(chance: random.Random) -> np.ndarray | None:
    """One to three characters, which is what could be taken for an icon."""
    family, kind = chance.choice(_FAMILIES), chance.random()
    length = chance.choice((1, 1, 2, 2, 3))
    if kind < 0.2:
        family, length = _FAMILIES[-1], chance.choice((1, 1, 2))
        text = "".join(_east_asian(chance) for _ in range(length))
    else:
        pools = (string.ascii_letters, string.ascii_uppercase, string.digits, string.printable[:94])
        pool = _CYRILLIC + "éüñßπ√±÷€£¥" if kind < 0.27 else chance.choice(pools)
        text = "".join(chance.choices(pool, k=length))
    style = chance.choice(("", "", "", ":bold", ":bold", ":italic"))
    font = _font(family + style, chance.choice((10, 11, 12, 13, 13, 14, 15, 16, 18, 22, 28)))
    canvas = Image.new("L", (100, 56))
    draw = ImageDraw.Draw(canvas)
    draw.fontmode = "1" if chance.random() < 0.15 else "L"
    draw.text((6 + chance.random(), 4), text, 255, font)
    if not canvas.getbbox():
        return None
    alpha = np.asarray(canvas.crop(canvas.getbbox()), np.float32)[..., None] / 255
    if chance.random() < 0.3:  # Subpixel smoothing gives strokes coloured fringes.
        wide = np.pad(alpha, ((0, 0), (1, 1), (0, 0)))
        alpha = np.dstack([0.67 * wide + 0.33 * np.roll(wide, by, 1) for by in (-1, 0, 1)])
    paper = _paper(chance, dark=chance.random() < 0.3)
    return _shown(_ink(paper, chance) * alpha + paper * (1 - alpha), paper, chance)


def _east_asian(chance: random.Random) -> str:
    """A common character, as the first rows of each national standard list them."""
    codec, rows = chance.choice(
        (
            ("gb2312", (176, 214)),
            ("gb2312", (176, 214)),
            ("euc_kr", (176, 200)),
            ("gb2312", (164, 165)),
        )
    )
    return bytes((chance.randint(*rows), chance.randint(161, 243))).decode(codec)


@cache
def _font(pattern: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_font_file(pattern), size)


@cache
def _font_file(pattern: str) -> str:
    return subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True)


def _colour(chance: random.Random, low: float, high: float, spread: float) -> np.ndarray:
    tone = chance.uniform(low, high)
    return np.clip([tone + chance.uniform(-spread, spread) for _ in range(3)], 0, 255).astype("f4")


def _paper(chance: random.Random, dark: bool) -> np.ndarray:
    spread = chance.choice((0, 0, 8, 30))
    return _colour(chance, 10, 90, spread) if dark else _colour(chance, 190, 265, spread)


def _ink(paper: np.ndarray, chance: random.Random) -> np.ndarray:
    spread = chance.choice((0, 0, 10, 80))
    return _colour(chance, *((170, 255) if paper.mean() < 128 else (0, 120)), spread)


def _restroked(alpha: np.ndarray, chance: random.Random) -> np.ndarray:
    kernel, choice = np.ones((2, 2), np.uint8), chance.random()
    if choice < 0.15:
        return cv2.dilate(alpha, kernel)
    thinner = cv2.erode(alpha, kernel)
    return thinner if choice < 0.45 and thinner.sum() > 0.45 * alpha.sum() else alpha


def _illustrated(alpha: np.ndarray, chance: random.Random) -> np.ndarray:
    """A one-colour glyph as the older themes would draw it: filled, shaded and outlined."""
    count, areas = cv2.connectedComponents(
        np.pad(alpha < 0.5, 1, constant_values=True).view("u1"), 4
    )
    outside, areas = areas[0, 0], areas[1:-1, 1:-1]
    fills = [_colour(chance, 120, 280, chance.choice((0, 20, 90))) for _ in range(2)]
    palette = np.array([chance.choice(fills) for _ in range(count)])
    stroke = _colour(chance, 30, 170, chance.choice((0, 40, 110)))
    palette[0] = palette[outside] = stroke
    colours = palette[areas] * (1 - alpha[..., None]) + stroke * alpha[..., None]
    solid = np.maximum(alpha, areas != outside).astype(np.float32)
    colours *= np.linspace(chance.uniform(0.95, 1.2), chance.uniform(0.75, 1), len(alpha))[
        :, None, None
    ]
    if chance.random() < 0.6:
        grown = cv2.dilate(solid, np.ones((chance.choice((3, 3, 4)),) * 2, np.uint8))
        if chance.random() < 0.5:
            colours += 70 * alpha[..., None]
        colours = colours * solid[..., None] + 0.6 * stroke * (1 - solid[..., None])
        solid = grown
    if chance.random() < 0.3:
        shadow = 0.35 * cv2.blur(np.roll(solid, (3, 1), (0, 1)), (5, 5))
        colours, solid = colours * solid[..., None], np.maximum(solid, shadow)
    return np.dstack((colours.clip(0, 255), 255 * solid)).astype(np.float32)


def _warped(flat: np.ndarray, paper: np.ndarray, chance: random.Random) -> np.ndarray:
    side = len(flat)
    corners = np.float32([(0, 0), (side, 0), (side, side), (0, side)])
    reach = side * chance.choice((0.01, 0.03, 0.07))
    moved = corners + np.float32([chance.uniform(-reach, reach) for _ in range(8)]).reshape(4, 2)
    matrix = cv2.getPerspectiveTransform(corners, moved)
    return cv2.warpPerspective(flat, matrix, flat.shape[1::-1], borderValue=paper.tolist())


def _shown(flat: np.ndarray, paper: np.ndarray, chance: random.Random) -> np.ndarray | None:
    screen = cv2.copyMakeBorder(flat, *[_MARGIN] * 4, cv2.BORDER_CONSTANT, value=paper.tolist())
    choice = chance.random()
    if choice < 0.3:  # Drawn for the pixel grid, and so crisper than a scaled picture.
        screen += chance.uniform(0.5, 1.5) * (screen - cv2.GaussianBlur(screen, (3, 3), 0.7))
        screen = screen.clip(
            np.minimum(flat.min((0, 1)), paper), np.maximum(flat.max((0, 1)), paper)
        )
    elif choice < 0.38:
        screen = cv2.GaussianBlur(screen, (3, 3), 0.55)
    screen = screen.clip(0, 255).astype(np.uint8)
    if chance.random() < 0.15:
        quality = [cv2.IMWRITE_JPEG_QUALITY, chance.randint(50, 92)]
        screen = cv2.imdecode(cv2.imencode(".jpg", screen, quality)[1], cv2.IMREAD_COLOR)
    height, width = flat.shape[:2]
    # A box may miss the icon's last row, or take in a piece of its neighbour.
    left, top, right, bottom = (chance.choice((0,) * 8 + (-1, 1, 2)) for _ in range(4))
    if chance.random() < 0.04:
        screen[_MARGIN + height + 1 :] = 0.6 * paper
    box = Rect(_MARGIN - left, _MARGIN - top, width + left + right, height + top + bottom)
    return thumbnail(screen, box)
