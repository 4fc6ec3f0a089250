"""The corpus on disk: for each screen, a picture and a list of labels.

A label is `[words, left, top, right, bottom]`, in painting order. The first word is the kind and
the others are states. A `frame` hides what was listed before it, and `unknown` is not learned from.
Under `unknown icon`, only the layer of icons and marks is not.
"""

import json
from pathlib import Path

WORK = Path(__file__).resolve().parents[2] / ".cache" / "detector"
CORPUS = WORK / "corpus"

Label = tuple[str, float, float, float, float]


def picture_path(source: str, number: int) -> Path:
    (CORPUS / source).mkdir(parents=True, exist_ok=True)
    return CORPUS / source / f"{number:05}.png"


def missing(source: str, numbers: range) -> list[int]:
    return [n for n in numbers if not picture_path(source, n).with_suffix(".json").exists()]


def save_labels(picture: Path, labels: list[Label]) -> None:
    """Comes last, and all at once: a screen that has labels is whole."""
    draft = picture.with_suffix(".part")
    draft.write_text(json.dumps([[k, *(round(v, 1) for v in box)] for k, *box in labels]))
    draft.replace(picture.with_suffix(".json"))
