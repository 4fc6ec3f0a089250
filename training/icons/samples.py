"""Icons and scraps of text as a screen would show them: small, tinted, blurred, compressed."""

import random
import string
import subprocess
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from training.icons import painting
from training.icons.labels import BADGED, MIRRORED, OTHER, SPINNING, TURNED
from training.icons.painting import colour
from training.icons.sets import SIDE, Icon

from polysight.model.geometry import Rect
from polysight.sources.pixels.icons.thumbnail import thumbnail

_FAMILIES = [
    *("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "Carlito", "Open Sans", "Inter"),
    *("Liberation Sans", "Liberation Serif", "Liberation Mono", "Noto Sans CJK SC"),
]
_CYRILLIC = "абвгдежзийклмнопрстуфхцчшщыьэюяБГДЖЗИЛПФЦЧШЭЮЯ"
_MARGIN = 4
_LETTERS = {"Bold": ("Ba", ":bold"), "Italic": ("Iia", ":italic"), "Underline": ("Ua", "")}
"""Themes draw these with a letter of any typeface."""


def icon_sample(icon: Icon, chance: random.Random) -> tuple[np.ndarray | None, str]:
    rgba, meaning = icon.rgba.astype(np.float32), icon.meaning
    if meaning in MIRRORED and chance.random() < (0.15 if MIRRORED[meaning] == meaning else 0.4):
        rgba, meaning = rgba[:, ::-1].copy(), MIRRORED[meaning]
    while meaning in TURNED and chance.random() < 0.5:
        rgba, meaning = np.rot90(rgba).copy(), TURNED[meaning]
    if meaning in (*SPINNING, OTHER) and chance.random() < 0.25:
        rgba = painting.spun(rgba, chance.choice((45, 90, 90, 135, 180, 270, 270, 315)))
    paper = _paper(chance, dark=chance.random() < 0.2)
    if icon.coloured:
        rgba = painting.recoloured(rgba, chance)
        if len(rgba) == SIDE and chance.random() < 0.5:
            rgba = painting.embossed(rgba, chance)
    else:
        alpha = rgba[..., 3] / 255
        if meaning in _LETTERS and chance.random() < 0.4:
            alpha = _lettered(meaning, chance)
        alpha, manner = painting.restroked(alpha, chance), chance.random()
        if manner < 0.45:
            rgba = painting.illustrated(alpha, chance)
        elif manner < 0.58:
            rgba = painting.plated(alpha, chance)
        else:
            rgba = np.dstack((np.ones_like(rgba[..., :3]) * _ink(paper, chance), 255 * alpha))
    *_, width, height = cv2.boundingRect((rgba[..., 3] > 128).view(np.uint8))
    # With a badge, a folder that stands on end cannot be told from a page.
    if meaning in BADGED and (meaning != "Open" or width > height) and chance.random() < 0.2:
        rgba, meaning = painting.badged(rgba, chance), BADGED[meaning]
    elif meaning == "New" and icon.coloured and chance.random() < 0.2:
        rgba, meaning = painting.doubled(rgba, chance), "Copy"
    alpha = rgba[..., 3:] / 255
    flat = rgba[..., :3] * alpha + paper * (1 - alpha)
    side = chance.choice((16, 16, 16, 18, 20, 22, 24, 24, 28, 32))
    if len(flat) > 32 or chance.random() < 0.6:
        flat = _warped(cv2.resize(flat, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC), paper, chance)
        size = round(side * chance.uniform(0.9, 1.1)), round(side * chance.uniform(0.9, 1.1))
        flat = cv2.resize(flat, size, interpolation=cv2.INTER_AREA)
    return _shown(flat, paper, chance), meaning


def _lettered(meaning: str, chance: random.Random) -> np.ndarray:
    letters, style = _LETTERS[meaning]
    canvas = Image.new("L", (SIDE, SIDE))
    draw, letter = ImageDraw.Draw(canvas), chance.choice(letters)
    font = _font(chance.choice(_FAMILIES) + style, 46 if letter == "a" else 38)
    weight = chance.randint(0, 1) + (meaning == "Bold") * chance.randint(0, 1)
    draw.text((SIDE / 2, 36), letter, 255, font, "ms", stroke_width=weight)
    if meaning == "Underline":
        left, _, right, bottom = canvas.getbbox()
        top, wider = bottom + chance.randint(2, 4), chance.randint(0, 4)
        draw.rectangle((left - wider, top, right + wider, top + chance.randint(2, 4)), 255)
    return np.asarray(canvas, np.float32) / 255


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


def _paper(chance: random.Random, dark: bool) -> np.ndarray:
    spread = chance.choice((0, 0, 8, 30))
    return colour(chance, 10, 90, spread) if dark else colour(chance, 190, 265, spread)


def _ink(paper: np.ndarray, chance: random.Random) -> np.ndarray:
    spread = chance.choice((0, 0, 10, 80))
    return colour(chance, *((170, 255) if paper.mean() < 128 else (0, 120)), spread)


def _warped(flat: np.ndarray, paper: np.ndarray, chance: random.Random) -> np.ndarray:
    side = len(flat)
    corners = np.float32([(0, 0), (side, 0), (side, side), (0, side)])
    reach = side * chance.choice((0.01, 0.03, 0.07, 0.1))
    moved = corners + np.float32([chance.uniform(-reach, reach) for _ in range(8)]).reshape(4, 2)
    matrix = cv2.getPerspectiveTransform(corners, moved)
    flat = cv2.warpPerspective(flat, matrix, flat.shape[1::-1], borderValue=paper.tolist())
    if chance.random() < 0.5:
        return flat
    # Other proportions, as between a printer's paper and its body, with straight lines kept.
    across, down = (
        np.interp(range(side), np.linspace(0, side - 1, 5), steps * (side - 1) / steps[-1])
        for _ in range(2)
        for steps in [np.cumsum([0, *(chance.uniform(0.65, 1.35) for _ in range(4))])]
    )
    return cv2.remap(flat, *np.meshgrid(across.astype("f4"), down.astype("f4")), cv2.INTER_LINEAR)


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
