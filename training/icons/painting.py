"""One-colour glyphs, which are plenty, painted as the shaded themes draw theirs, which are few.

An `alpha` is a square of ink from 0 to 1, and a picture is RGBA from 0 to 255, all in floats.
"""

import random

import cv2
import numpy as np
from training.icons.sheet import SIDE

_SQUARE, _MIDDLE = (SIDE, SIDE), ((SIDE - 1) / 2,) * 2
_STAR = [(np.sin(a := n * np.pi / 5) * r, -np.cos(a) * r) for n, r in enumerate([1, 0.5] * 5)]


def colour(chance: random.Random, low: float, high: float, spread: float) -> np.ndarray:
    tone = chance.uniform(low, high)
    return np.clip([tone + chance.uniform(-spread, spread) for _ in range(3)], 0, 255).astype("f4")


def recoloured(rgba: np.ndarray, chance: random.Random) -> np.ndarray:
    if chance.random() < 0.4:
        rgba[..., :3] = rgba[..., chance.sample(range(3), 3)]
    if chance.random() < 0.3:
        gray = rgba[..., :3].mean(axis=2, keepdims=True)
        rgba[..., :3] = gray + chance.choice((0, 0, 0.5)) * (rgba[..., :3] - gray)
    rgba[..., :3] = 255 * (rgba[..., :3] / 255) ** 2 ** chance.uniform(-0.6, 1.3)
    return rgba


def restroked(alpha: np.ndarray, chance: random.Random) -> np.ndarray:
    choice = chance.random()
    if choice < 0.2:
        thicker = _grown(alpha, chance.choice((2, 2, 3, 4)))
        return thicker if thicker.sum() < 2.1 * alpha.sum() else alpha
    thinner = cv2.erode(alpha, np.ones((chance.choice((2, 2, 3)),) * 2, np.uint8))
    return thinner if choice < 0.5 and thinner.sum() > 0.35 * alpha.sum() else alpha


def illustrated(alpha: np.ndarray, chance: random.Random) -> np.ndarray:
    """Filled, shaded and outlined."""
    alpha = cv2.resize(np.pad(alpha, 2), alpha.shape, interpolation=cv2.INTER_AREA)
    count, areas = cv2.connectedComponents((alpha < 0.5).view("u1"), connectivity=4)
    pieces, parts = cv2.connectedComponents((_grown(alpha, 3) > 0.3).view("u1"))
    fills = [colour(chance, 130, 290, chance.choice((0, 20, 90))) for _ in range(3)]
    inks = [colour(chance, 30, 170, chance.choice((0, 40, 110))) for _ in range(2)]
    outline = chance.choice((0, 0, 3, 3, 4, 5))
    if outline and chance.random() < 0.6:  # A pale body, which only its outline sets off.
        inks = [np.minimum(ink + chance.uniform(50, 170), 255) for ink in inks]
    if chance.random() < 0.5:
        inks = inks[:1]
    stroke = np.array([chance.choice(inks) for _ in range(pieces)])[parts]
    filled = (areas != areas[0, 0]) * (chance.random() < 0.8)
    holes = np.array([chance.choice(fills) for _ in range(count)])[areas]
    share = np.where(filled & (areas > 0), alpha, 1)[..., None]
    solid = np.maximum(alpha, filled & (areas > 0)).astype(np.float32)
    colours = _shaded(holes * (1 - share) + stroke * share, solid, chance)
    if outline:
        edge = np.minimum(inks[0] * chance.uniform(0.3, 0.7), 150)
        colours = colours * solid[..., None] + edge * (1 - solid[..., None])
        solid = _grown(solid, outline)
    if chance.random() < 0.3:
        shadow = 0.35 * cv2.blur(np.roll(solid, (3, 1), (0, 1)), (5, 5))
        colours, solid = colours * solid[..., None], np.maximum(solid, shadow)
    return np.dstack((colours.clip(0, 255), 255 * solid)).astype(np.float32)


def plated(alpha: np.ndarray, chance: random.Random) -> np.ndarray:
    """On a disc, a square or a diamond."""
    side = len(alpha)
    power = chance.choice((1.15, 2, 2, 5, 12))
    x, y = np.abs(np.indices(alpha.shape) - side / 2 + 0.5)
    depth = side / 2 - (x**power + y**power) ** (1 / power)
    margin = chance.randint(10, 13) if power < 2 else chance.randint(4, 10)
    glyph = np.pad(cv2.resize(alpha, (side - 2 * margin,) * 2, interpolation=3), margin)[..., None]
    plate = colour(
        chance, *chance.choice(((40, 150), (40, 150), (215, 260))), chance.choice((0, 99))
    )
    ink = colour(chance, 20, 130, 60) if plate.mean() > 170 else colour(chance, 240, 260, 0)
    colours = _shaded(np.ones((side, side, 1)) * plate, np.ones_like(alpha), chance)
    if chance.random() < 0.3:  # A pale ring inside its rim.
        colours[depth < chance.choice((4, 5))] = 240
    colours[depth < chance.choice((0, 2, 3))] = 0.6 * plate
    return np.dstack((colours * (1 - glyph) + ink * glyph, 255 * depth.clip(0, 1))).astype("f4")


def badged(rgba: np.ndarray, chance: random.Random) -> np.ndarray:
    """With a plus or a star in a corner."""
    canvas = np.ascontiguousarray(cv2.resize(rgba, _SQUARE))
    reach = chance.randint(9, 13)
    far = SIDE - reach - 1
    x, y = chance.choice((reach, far, far, far)), chance.choice((reach, far))
    tone = chance.choice(([60, 170, 50], [250, 220, 60], colour(chance, 40, 200, 90).tolist()))
    ink, manner = (*tone, 255), chance.choice(("star", "plus", "disc"))
    if manner == "star":
        cv2.fillPoly(canvas, [(np.array(_STAR) * reach + (x, y)).astype(np.int32)], ink)
        return canvas
    if manner == "disc":
        cv2.circle(canvas, (x, y), reach, ink, -1)
        ink, reach = (255,) * 4, reach - 4
    half = chance.randint(1, max(reach // 3, 1))
    cv2.rectangle(canvas, (x - reach, y - half), (x + reach, y + half), ink, -1)
    cv2.rectangle(canvas, (x - half, y - reach), (x + half, y + reach), ink, -1)
    return canvas


def embossed(rgba: np.ndarray, chance: random.Random) -> np.ndarray:
    """A picture of flat colours, shaded and with its patches outlined."""
    solid = rgba[..., 3] / 255
    edges = cv2.morphologyEx(rgba, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    darker = 1 - chance.uniform(0, 0.6) * (edges / 60).clip(0, 1)[..., None]
    return np.dstack((_shaded(rgba[..., :3] * darker, solid, chance), rgba[..., 3])).astype("f4")


def spun(rgba: np.ndarray, degrees: int) -> np.ndarray:
    rgba = cv2.resize(rgba, _SQUARE)
    matrix = cv2.getRotationMatrix2D(_MIDDLE, degrees, 0.85 if degrees % 90 else 1)
    return cv2.warpAffine(rgba, matrix, _SQUARE).clip(0, 255)


def slanted(rgba: np.ndarray, chance: random.Random) -> np.ndarray:
    """Seen from a corner, and often with a side that shows its depth."""
    turn, shear = chance.uniform(-0.45, 0.45) * (chance.random() < 0.6), chance.uniform(-0.35, 0.35)
    linear = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    linear = linear @ chance.choice(([[1, shear], [0, 1]], [[1, 0], [shear, 1]]))
    linear[1] *= chance.uniform(0.75, 1)
    linear *= 0.9 / np.abs(linear).sum(axis=1).max() ** 0.75
    matrix = np.column_stack((linear, _MIDDLE - linear @ _MIDDLE))
    face = cv2.warpAffine(cv2.resize(rgba, _SQUARE), matrix, _SQUARE)
    if chance.random() < 0.4:
        return face
    x, y = chance.choice(((1, 1), (-1, 1), (0, 1), (1, 0), (1, -1), (-1, -1)))
    solid, side = face[..., 3], np.zeros_like(face)
    side[..., :3] = np.average(face[..., :3], (0, 1), np.dstack([solid + 1e-3] * 3))
    side[..., :3] *= chance.uniform(0.4, 0.85)
    steps = range(1, chance.randint(3, 6))
    side[..., 3] = np.max([np.roll(solid, (n * y, n * x), (0, 1)) for n in steps], axis=0)
    return over(face, side)


def framed(rgba: np.ndarray, manner: str, chance: random.Random) -> np.ndarray:
    """Smaller, on a page, in a window, on a monitor or on a button."""
    left, top, right, bottom = {
        "page": (6, 1, 41, 46),
        "window": (1, 4, 46, 43),
        "monitor": (1, 3, 46, 39),
        "button": (1, low := chance.randint(1, 5), 46, 47 - low),
    }[manner]
    solid = rgba[..., 3] / 255
    is_pale = (rgba[..., :3].mean(axis=2) * solid).sum() > 175 * solid.sum()
    face = colour(chance, 50, 130, 50) if is_pale else colour(chance, 215, 265, 15)
    edge = (*colour(chance, 30, 170, chance.choice((0, 60))).tolist(), 255)
    frame = np.zeros((*_SQUARE, 4), np.float32)
    cv2.rectangle(frame, (left, top), (right, bottom), (*face.tolist(), 255), -1)
    cv2.rectangle(frame, (left, top), (right, bottom), edge, chance.choice((1, 2, 2, 3)))
    if manner == "window":
        cv2.rectangle(frame, (left, top), (right, top := top + chance.randint(4, 7)), edge, -1)
    elif manner == "monitor":
        cv2.rectangle(frame, (19, bottom), (28, 45), edge, -1)
        cv2.rectangle(frame, (12, 44), (35, 46), edge, -1)
    side = min(right - left, bottom - top) - chance.randint(1, 14 if manner == "button" else 7)
    x, y = (left + right + 1 - side) // 2, (top + bottom + 1 - side) // 2
    return over(placed(rgba, x, y, side, side), frame)


def printed(rgba: np.ndarray, chance: random.Random) -> np.ndarray:
    """With lines, ribs or a small ring on its largest plain face."""
    rgba = cv2.resize(rgba, _SQUARE)
    edges = cv2.morphologyEx(rgba, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    *_, areas = cv2.connectedComponents((edges < 40).view("u1"), connectivity=4)
    sizes = np.bincount(areas.ravel())
    sizes[[0, areas[0, 0], areas[-1, -1]]] = 0
    if sizes.max() < 150:
        return rgba
    face = cv2.erode((areas == sizes.argmax()).view("u1"), np.ones((chance.randint(3, 7),) * 2))
    x, y, width, height = cv2.boundingRect(face)
    marks, step = np.zeros(_SQUARE, np.uint8), chance.randint(4, 7)
    manner = chance.choice(("lines", "lines", "ribs", "ring"))
    if manner == "lines":
        for row in range(y + 1, y + height, step):
            marks[row : row + step // 2, x : x + round(width * chance.uniform(0.6, 1))] = 1
    elif manner == "ribs":
        marks[:, np.arange(SIDE) % step < 2] = 1
    else:
        middle, radius = (x + width // 2, y + height // 2), min(width, height) // 3
        cv2.circle(marks, middle, radius, 1, chance.randint(2, 4))
    ink = np.zeros_like(rgba)
    ink[..., :3] = colour(chance, 40, 230, chance.choice((0, 90)))
    ink[..., 3] = marks * face * chance.uniform(110, 255)
    return over(ink, rgba)


def with_page(rgba: np.ndarray, is_in_front: bool, chance: random.Random) -> np.ndarray:
    """A page lies half over it, as on a clipboard, or stands in it, as in a folder."""
    page = np.zeros((*_SQUARE, 4), np.float32)
    edge = (*colour(chance, 20, 170, chance.choice((0, 60))).tolist(), 255)
    width, height = chance.randint(21, 28), chance.randint(25, 32)
    x, y = (46 - width, 46 - height) if is_in_front else (chance.randint(8, 42 - width), 1)
    corners = (x, y), (x + width, y + height)
    cv2.rectangle(page, *corners, (*colour(chance, 225, 265, 12).tolist(), 255), -1)
    cv2.rectangle(page, *corners, edge, chance.choice((1, 2, 2, 3)))
    if chance.random() < 0.5:
        page = printed(page, chance)
    if is_in_front:
        return over(page, placed(rgba, 0, 0, chance.randint(36, 44), chance.randint(40, 46)))
    top = chance.randint(6, 13)
    folder = placed(rgba, 0, top, SIDE, SIDE - top)
    flap = folder * (np.arange(SIDE) > chance.randint(21, 28))[:, None, None]
    return over(flap, over(page, folder))


def pixelled(rgba: np.ndarray, side: int, chance: random.Random) -> np.ndarray:
    """In hard pixels of a few colours, often with a black outline, as in the 1990s."""
    weighted = np.dstack((rgba[..., :3] * rgba[..., 3:] / 255, rgba[..., 3]))
    small = cv2.resize(weighted, (side, side), interpolation=cv2.INTER_AREA)
    solid = (small[..., 3] > chance.uniform(80, 130)).view("u1")
    step = chance.choice((127.5, 85, 64))
    colours = (255 * small[..., :3] / small[..., 3:].clip(1) / step).round() * step
    inside = cv2.erode(solid, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)), borderValue=0)
    if 2 * inside.sum() > solid.sum() and chance.random() < 0.7:
        colours[inside == 0] = chance.choice((0, 0, 70))
    return np.dstack((colours.clip(0, 255), 255 * solid)).astype(np.float32)


def placed(rgba: np.ndarray, x: int, y: int, width: int, height: int) -> np.ndarray:
    canvas = np.zeros((*_SQUARE, 4), np.float32)
    canvas[y : y + height, x : x + width] = cv2.resize(rgba, (width, height), interpolation=3)
    return canvas


def over(front: np.ndarray, behind: np.ndarray) -> np.ndarray:
    near = front[..., 3:] / 255
    far = behind[..., 3:] / 255 * (1 - near)
    colours = (front[..., :3] * near + behind[..., :3] * far) / (near + far).clip(1e-4)
    return np.dstack((colours, 255 * (near + far))).astype(np.float32)


def doubled(rgba: np.ndarray, chance: random.Random) -> np.ndarray:
    """Twice, one half behind the other."""
    x, y = chance.randint(8, 17), chance.randint(6, 14)
    small = cv2.resize(rgba, (SIDE - x, SIDE - y), interpolation=cv2.INTER_AREA)
    across, down = (chance.sample([(0, by), (by, 0)], 2) for by in (x, y))
    behind, front = (np.pad(small, (*gaps, (0, 0))) for gaps in zip(down, across, strict=True))
    return over(front, behind)


def _grown(alpha: np.ndarray, by: int) -> np.ndarray:
    return cv2.dilate(alpha, cv2.getStructuringElement(cv2.MORPH_ELLIPSE * (by > 3), (by, by)))


def _shaded(colours: np.ndarray, solid: np.ndarray, chance: random.Random) -> np.ndarray:
    """Lit from above, in patches, and with a bevel."""
    patches = np.float32([[chance.gauss(0, 1) for _ in range(4)] for _ in range(4)])
    light = np.linspace(chance.uniform(0.95, 1.3), chance.uniform(0.65, 1), len(solid))[:, None]
    light = light + chance.choice((0, 0.06, 0.15)) * cv2.resize(patches, solid.shape)
    bevel = cv2.Sobel(cv2.blur(solid, (5, 5)), -1, 0, 1) * chance.choice((0, 0, 25, 50))
    return (colours * light[..., None] + bevel[..., None]).clip(0, 255)
