"""Icons and scraps of text as a screen would show them: small, tinted, blurred, compressed."""

import random
import string

import cv2
import numpy as np
from PIL import Image, ImageDraw
from training.icons import painting
from training.icons.labels import (
    BADGED,
    DRAWN,
    FRAMED,
    MIRRORED,
    OTHER,
    PRINTED,
    SHADED_SETS,
    SOLID,
    SPINNING,
    TURNED,
)
from training.icons.painting import colour
from training.icons.sets import Icon
from training.icons.sheet import FAMILIES, SIDE, font

from polysight.model.geometry import Rect
from polysight.sources.pixels.icons.thumbnail import thumbnail

_CYRILLIC = "абвгдежзийклмнопрстуфхцчшщыьэюяБГДЖЗИЛПФЦЧШЭЮЯ"
_MARGIN = 4


def icon_sample(icon: Icon, chance: random.Random) -> tuple[np.ndarray | None, str]:
    rgba, meaning = icon.rgba.astype(np.float32), icon.meaning
    if meaning in MIRRORED and chance.random() < (0.15 if MIRRORED[meaning] == meaning else 0.4):
        rgba, meaning = rgba[:, ::-1].copy(), MIRRORED[meaning]
    while meaning in TURNED and chance.random() < 0.5:
        rgba, meaning = np.rot90(rgba).copy(), TURNED[meaning]
    if meaning in SPINNING and chance.random() < 0.3:
        rgba = painting.spun(rgba, chance.choice((45, 90, 90, 135, 180, 270, 270, 315)))
    if meaning == "Save" and not icon.coloured and chance.random() < 0.3:
        rgba = rgba[::-1].copy()  # A floppy disk's shutter may be at either end.
    paper = _paper(chance, dark=chance.random() < 0.2)
    if icon.coloured:
        rgba = painting.recoloured(rgba, chance)
        if icon.set not in (*SHADED_SETS, DRAWN) and len(rgba) == SIDE and chance.random() < 0.5:
            rgba = painting.embossed(rgba, chance)
    else:
        rgba = _painted(rgba[..., 3] / 255, meaning, paper, chance)
    rgba, meaning = _dressed(rgba, meaning, icon.coloured, chance)
    side = chance.choice((16, 16, 16, 18, 20, 22, 24, 24, 28, 32))
    if len(rgba) > 32 and chance.random() < (0.15 if icon.set == DRAWN else 0.07):
        rgba = painting.pixelled(rgba, min(side, 24), chance)
        return _shown(_on(paper, rgba), paper, chance), meaning
    flat = _on(paper, rgba)
    if len(flat) > 32 or chance.random() < 0.6:
        flat = _warped(cv2.resize(flat, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC), paper, chance)
        size = round(side * chance.uniform(0.9, 1.1)), round(side * chance.uniform(0.9, 1.1))
        flat = cv2.resize(flat, size, interpolation=cv2.INTER_AREA)
    return _shown(flat, paper, chance), meaning


def _painted(
    alpha: np.ndarray, meaning: str, paper: np.ndarray, chance: random.Random
) -> np.ndarray:
    alpha, manner = painting.restroked(alpha, chance), chance.random()
    if manner < 0.45 and meaning != "Maximize":  # A square that is filled in is Stop.
        return painting.illustrated(alpha, chance)
    if manner > 0.87:
        return painting.plated(alpha, chance)
    return np.dstack((np.ones((SIDE, SIDE, 3), np.float32) * _ink(paper, chance), 255 * alpha))


def _dressed(
    rgba: np.ndarray, meaning: str, is_coloured: bool, chance: random.Random
) -> tuple[np.ndarray, str]:
    """With what themes add to a picture. Some of that changes its meaning."""
    if meaning in PRINTED and chance.random() < 0.2:
        rgba = painting.printed(rgba, chance)
    *_, width, height = cv2.boundingRect((rgba[..., 3] > 128).view(np.uint8))
    # With a badge, a folder that stands on end cannot be told from a page.
    if meaning in BADGED and (meaning != "Open" or width > height) and chance.random() < 0.2:
        return painting.badged(rgba, chance), BADGED[meaning]
    if meaning == "New" and chance.random() < (0.2 if is_coloured else 0.05):
        return painting.doubled(rgba, chance), "Copy"
    if meaning in ("Paste", "Open") and chance.random() < 0.2:
        return painting.with_page(rgba, meaning == "Paste", chance), meaning
    if meaning in FRAMED and chance.random() < (0.04 if meaning == OTHER else 0.16):
        return painting.framed(rgba, chance.choice(("page", "window", "monitor")), chance), meaning
    if meaning not in ("Maximize", "Restore", "OK") and chance.random() < 0.04:
        return painting.framed(rgba, "button", chance), meaning
    if meaning in SOLID and chance.random() < 0.2:
        return painting.slanted(rgba, chance), meaning
    return rgba, meaning


def _on(paper: np.ndarray, rgba: np.ndarray) -> np.ndarray:
    alpha = rgba[..., 3:] / 255
    return rgba[..., :3] * alpha + paper * (1 - alpha)


def text_sample(chance: random.Random) -> np.ndarray | None:
    """One to three characters, which is what could be taken for an icon."""
    family, kind = chance.choice(FAMILIES), chance.random()
    length = chance.choice((1, 1, 2, 2, 3))
    if kind < 0.2:
        family, length = FAMILIES[-1], chance.choice((1, 1, 2))
        text = "".join(_east_asian(chance) for _ in range(length))
    else:
        pools = (string.ascii_letters, string.ascii_uppercase, string.digits, string.printable[:94])
        pool = _CYRILLIC + "éüñßπ√±÷€£¥" if kind < 0.27 else chance.choice(pools)
        text = "".join(chance.choices(pool, k=length))
    style = chance.choice(("", "", "", ":bold", ":bold", ":italic"))
    face = font(family + style, chance.choice((10, 11, 12, 13, 13, 14, 15, 16, 18, 22, 28)))
    canvas = Image.new("L", (100, 56))
    draw = ImageDraw.Draw(canvas)
    draw.fontmode = "1" if chance.random() < 0.15 else "L"
    draw.text((6 + chance.random(), 4), text, 255, face)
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
