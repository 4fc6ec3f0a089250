"""Rebuilds the icon network: `python -m training.icons.train`.

Each step keeps its result in `.cache/icons`, and is left out where that is there already.
"""

import pickle
import random
from collections import Counter
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional
from training.halving import halved
from training.icons import sets
from training.icons.labels import MEANINGS, OTHER
from training.icons.samples import icon_sample, text_sample
from training.muon import Muon

from polysight.sources.pixels.icons.naming import LETTER_LIKE, MODEL

SAMPLES, EPOCHS, BATCH = 600_000, 3, 192
TEXT_SHARE, OTHER_SHARE = 0.1, 0.18
UNKNOWN = -100
"""The label that a loss leaves out."""
LEVELS = 85
"""Samples are stored in bytes, as this many steps to the unit."""


def draw(icons: list[sets.Icon], number: int, seed: int) -> tuple[torch.Tensor, ...]:
    """Thumbnails, the meaning of each, and whether it is text."""
    chance, sizes = random.Random(seed), Counter(icon.meaning for icon in icons)
    # Rare meanings and real illustrations are drawn more often than their numbers warrant. If
    # those of no meaning were too, whatever is shaded and unfamiliar would be taken for one.
    weights = np.array(
        [
            sizes[i.meaning] ** -0.65
            * (2 if i.familiar else 1)
            * (8 if len(i.rgba) != sets.SIDE and i.meaning != OTHER else 1 + i.coloured)
            for i in icons
        ]
    )
    others = np.array([icon.meaning == OTHER for icon in icons])
    weights[others] *= (
        OTHER_SHARE / (1 - OTHER_SHARE) * weights[~others].sum() / weights[others].sum()
    )
    pictures, labels = np.zeros((number, 4, 32, 32), np.int8), []
    for icon in chance.choices(icons, weights, k=number):
        if chance.random() < TEXT_SHARE:
            picture, label = text_sample(chance), (UNKNOWN, 1)
        else:
            picture, meaning = icon_sample(icon, chance)
            label = MEANINGS.index(meaning), UNKNOWN if meaning in LETTER_LIKE else 0
        if picture is not None:
            pictures[len(labels)] = (picture * LEVELS).round().clip(-127, 127)
            labels.append(label)
    return torch.from_numpy(pictures[: len(labels)]), *torch.tensor(labels).T


def network() -> nn.Sequential:
    def block(before: int, after: int, stride: int) -> list[nn.Module]:
        return [
            nn.Conv2d(before, after, 3, stride, 1, bias=False),
            nn.BatchNorm2d(after),
            nn.ReLU(),
        ]

    shapes = [(4, 32, 2), (32, 32, 1), (32, 64, 2), (64, 64, 1), (64, 128, 2), (128, 128, 1)]
    return nn.Sequential(
        *(layer for shape in shapes for layer in block(*shape)),
        *(nn.Conv2d(128, 192, 4, bias=False), nn.BatchNorm2d(192), nn.ReLU(), nn.Flatten()),
        nn.Dropout(0.2),
        nn.Linear(192, len(MEANINGS) + 2),
    )


def fit(pictures: torch.Tensor, meanings: torch.Tensor, texts: torch.Tensor) -> nn.Sequential:
    model = network().to(memory_format=torch.channels_last)
    steps = len(pictures) // BATCH
    kernels = [p for p in model.parameters() if p.ndim == 4]
    muon = Muon(kernels)
    adam = torch.optim.AdamW([p for p in model.parameters() if p.ndim != 4], fused=True)
    paces = (min(step / 60, 1.4 * (1 - step / (EPOCHS * steps)), 1) for step in count(1))
    halves = torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()
    for epoch in range(EPOCHS):
        for chosen in torch.randperm(len(pictures))[: steps * BATCH].view(steps, BATCH):
            moved = pictures[chosen].roll(torch.randint(-1, 2, (2,)).tolist(), (2, 3))
            batch = moved.contiguous(memory_format=torch.channels_last) / LEVELS
            with torch.autocast("cpu", torch.bfloat16, enabled=halves):
                scores = model(batch).float()
            loss = functional.cross_entropy(scores[:, :-2], meanings[chosen], label_smoothing=0.05)
            loss += functional.cross_entropy(scores[:, -2:], texts[chosen])
            pace = next(paces)
            muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = 0.02 * pace, 0.004 * pace
            model.zero_grad()
            loss.backward()
            muon.step()
            adam.step()
        print(f"epoch {epoch + 1}: loss {loss.item():.2f}", flush=True)
    return model.eval()


class Calibrated(nn.Module):
    """Gives the odds of each meaning, and the odds that the picture is text."""

    def __init__(self, model: nn.Module, pictures: torch.Tensor, meanings: torch.Tensor) -> None:
        super().__init__()
        self.model = model
        scores = torch.cat([model(some / LEVELS) for some in pictures.split(BATCH)])[:, :-2]
        self.temperature = min(
            np.arange(0.5, 2, 0.02).tolist(),
            key=lambda heat: functional.cross_entropy(scores / heat, meanings),
        )
        right = (scores.argmax(1) == meanings)[meanings != UNKNOWN].float().mean()
        print(f"calibration sets: {right:.1%} right, temperature {self.temperature:.2f}")

    def forward(self, batch: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        scores = self.model(batch)
        return (scores[:, :-2] / self.temperature).softmax(1), scores[:, -2:].softmax(1)[:, 1]


def export(model: nn.Module) -> None:
    torch.onnx.export(
        model.eval(),
        (torch.zeros(2, 4, 32, 32),),
        MODEL,
        input_names=["thumbnails"],
        output_names=["meanings", "text"],
        dynamic_axes={name: {0: "count"} for name in ("thumbnails", "meanings", "text")},
        opset_version=17,
        dynamo=False,
    )
    saved = halved(onnx.load(MODEL))
    onnx.helper.set_model_props(saved, {"meanings": "\n".join(MEANINGS)})
    onnx.save(saved, MODEL)


def kept(path: Path, make):
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
        print(f"made {path.name}", flush=True)
    return pickle.loads(path.read_bytes())


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    sets.download(folder)
    icons = kept(folder / "icons.pickle", lambda: list(sets.icons(folder)))
    apart = [icon for icon in icons if icon.set in sets.CALIBRATION]
    taught = [icon for icon in icons if icon.set not in sets.CALIBRATION]
    model = kept(
        folder / "network.pickle",
        lambda: fit(*kept(folder / "samples.pickle", lambda: draw(taught, SAMPLES, seed=1))),
    )
    with torch.no_grad():
        export(Calibrated(model, *draw(apart, 8000, seed=2)[:2]))


if __name__ == "__main__":
    main(sets.FOLDER)
