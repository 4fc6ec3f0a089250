"""Words, icons and pictures to fill made-up screens with."""

import json
import random
import re
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from training.icons import sets

from detector.corpus import WORK

ASSETS = WORK / "assets.json"
_VERBS = """OK OK OK Cancel Cancel Cancel apply close save open yes no next back help add remove
delete edit browse search submit new finish reset print go find login continue run copy send"""
_COMMON = """name date type value number code item order customer account amount total status
address city country phone email password user file folder size format default options settings
general view show use enable all from to of the and in for on by with ID description company
material plant quantity price currency document text page font color data list group time"""
_DRAWN = {
    "fluent": ["fluent"],
    "bootstrap": ["bi"],
    "sap": ["sap"],
    "solid": ["mdi", "fa6-solid", "ic", "foundation"],
    "outline": ["tabler", "codicon", "carbon", "fluent-mdl2"],
    "colour": ["fluent-color", "flat-color-icons", "fxemoji"],
}
_MARKS = re.compile(
    r"check.?box|radio|toggle|record|check-(square|circle)|(square|circle)-check"
    r"|^(\w+-)?(check\w*-|dash-|x-|minus-|dot-)?(square|circle)"
)
"""An icon that is itself a check box or a radio button would teach the wrong kind."""
_PER_SET = 900


def _picture(rng: np.random.Generator) -> np.ndarray:
    """A chart, a logo or a stand-in for a photograph: shapes of all sizes, piled at random."""
    height, width = 300, 400
    palette = rng.integers(0, 256, (int(rng.integers(2, 7)), 3))

    def colour() -> list[int]:
        return np.clip(rng.choice(palette) + rng.normal(0, 25, 3), 0, 255).astype(int).tolist()

    style = rng.choice(["photo", "photo", "cloud", "shapes", "chart"])
    coarse = np.array([[colour() for _ in range(4)] for _ in range(3)], np.uint8)
    image = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    if style == "chart":
        image[:] = rng.integers(225, 256)
        step, ink = int(rng.integers(16, 50)), colour()
        tops = [(x, int(rng.integers(20, 280))) for x in range(10, width, step)]
        if rng.random() < 0.5:
            cv2.polylines(image, [np.array(tops)], False, ink, 2, cv2.LINE_AA)
        else:
            for x, y in tops:
                cv2.rectangle(image, (x, y), (x + step * 2 // 3, height), ink, -1)
        return image
    for _ in range({"photo": 900, "cloud": 0, "shapes": int(rng.integers(4, 80))}[style]):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        size = int(min(90, (3 if style == "photo" else 9) / (rng.random() + 0.01) ** 0.8))
        thickness = int(rng.choice([-1, -1, -1, 1, 2]))
        if rng.random() < 0.35:
            cv2.rectangle(
                image, (x, y), (x + size, y + int(rng.integers(size) + 4)), colour(), thickness
            )
        else:
            axes = (size, int(size * rng.uniform(0.2, 1)))
            cv2.ellipse(image, (x, y), axes, rng.uniform(0, 180), 0, 360, colour(), thickness)
    if style == "shapes":
        return image
    grain = sum(
        cv2.resize(
            rng.normal(0, 5 + 2 * octave, (height >> octave, width >> octave)), (width, height)
        )
        for octave in range(6)
    )
    blurred = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 2.5))
    return np.clip(blurred + grain[..., None] * rng.uniform(0.2, 1), 0, 255).astype(np.uint8)


def _icons() -> dict[str, list[str]]:
    """For each manner, SVG markup or the paths of bitmaps."""
    sets.download(sets.FOLDER)
    found = defaultdict(list)
    for manner, names in _DRAWN.items():
        for data in (sets.vector_set(sets.FOLDER, name) for name in names):
            found[manner] += [
                sets.markup(data | icon)
                for name, icon in data["icons"].items()
                if not _MARKS.search(name)
            ]
    (WORK / "icons").mkdir(exist_ok=True)
    for number, (manner, name, picture) in enumerate(sets.bitmaps(sets.FOLDER)):
        if max(picture.size) <= 32 and not _MARKS.search(name):
            picture.save(path := WORK / "icons" / f"{number}.png")
            found[manner].append(str(path))
    chance = random.Random(0)
    return {name: chance.sample(some, min(len(some), _PER_SET)) for name, some in found.items()}


def main() -> None:
    rng = np.random.default_rng(0)
    (WORK / "pictures").mkdir(exist_ok=True)
    pictures = [WORK / "pictures" / f"{number}.jpg" for number in range(160)]
    for path in pictures:
        cv2.imwrite(str(path), _picture(rng))
    words = [
        w for w in Path("/usr/share/dict/words").read_text().split() if w.isalpha() and len(w) < 10
    ]
    assets = {"verbs": _VERBS.split(), "common": _COMMON.split(), "words": words[::12]}
    assets |= {"icons": _icons(), "pictures": list(map(str, pictures))}
    ASSETS.write_text(json.dumps(assets))


if __name__ == "__main__":
    main()
