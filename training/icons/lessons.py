"""Which samples the icon network is shown, how often, and with what answers."""

import random
from collections import Counter
from dataclasses import dataclass

import numpy as np
from training.icons.labels import DRAWN, MEANINGS, OTHER, SHADED_SETS
from training.icons.samples import icon_sample, text_sample
from training.icons.sets import Icon

from polysight.sources.pixels.icons.naming import LETTER_LIKE

UNKNOWN = -100
"""The label that a loss leaves out."""
LEVELS = 85
"""Samples are stored in bytes, as this many steps to the unit."""
_TEXT_SHARE, _OTHER_SHARE, _DRAWN_SHARE = 0.09, 0.25, 0.35
_FEWEST_SETS = 14


def subjects_in(icons: list[Icon]) -> list[str]:
    """What many sets picture, though it has none of the meanings: a flag, a key, a calculator.

    Each is a class of its own. One class for them all would also take in any odd printer.
    """
    sets = Counter(subject for subject, _ in {(i.subject, i.set) for i in icons if _is_other(i)})
    return sorted(subject for subject, count in sets.items() if count >= _FEWEST_SETS)


@dataclass
class Lessons:
    icons: list[Icon]
    subjects: list[str]

    @property
    def classes(self) -> int:
        return len(MEANINGS) + len(self.subjects)

    def draw(self, number: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Thumbnails, the class of each, and whether it is text."""
        chance = random.Random(seed)
        places = {subject: place for place, subject in enumerate(self.subjects, len(MEANINGS))}
        pictures, classes, texts = np.zeros((number, 4, 32, 32), np.int8), [], []
        for icon in chance.choices(self.icons, self._weights(), k=number):
            if chance.random() < _TEXT_SHARE:
                picture, place, text = text_sample(chance), UNKNOWN, 1
            else:
                picture, meaning = icon_sample(icon, chance)
                may_be_text = meaning in LETTER_LIKE or icon.subject == "symbol"
                place, text = MEANINGS.index(meaning), UNKNOWN if may_be_text else 0
                if _is_other(icon):
                    place = places.get(icon.subject, place)
            if picture is not None:
                pictures[len(classes)] = (picture * LEVELS).round().clip(-127, 127)
                classes.append(place)
                texts.append(text)
        return pictures[: len(classes)], np.array(classes), np.array(texts)

    def _weights(self) -> list[float]:
        # Rare meanings and real illustrations are drawn more often than their numbers warrant. If
        # those of no meaning were too, whatever is shaded and unfamiliar would be taken for one.
        sizes = Counter(icon.meaning for icon in self.icons if icon.set != DRAWN)
        weights = np.array(
            [
                sizes[i.meaning] ** -0.65
                * (2 if i.familiar else 1)
                * (6 if i.set in (*SHADED_SETS, "colibre") and not _is_other(i) else 1 + i.coloured)
                for i in self.icons
            ]
        )
        others = np.array([_is_other(icon) for icon in self.icons])
        share = np.where(others, _OTHER_SHARE, 1 - _OTHER_SHARE)
        drawn = np.array([icon.set == DRAWN for icon in self.icons])
        weights[drawn] = 1
        share *= np.where(drawn, _DRAWN_SHARE, 1 - _DRAWN_SHARE)
        kinds = others + 2 * drawn
        return (share * weights / np.bincount(kinds, weights)[kinds]).tolist()


def _is_other(icon: Icon) -> bool:
    return icon.meaning == OTHER
