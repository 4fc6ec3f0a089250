"""Rebuilds the icon networks: `python -m training.icons.train`.

The icons and each round's result are kept in `.cache/icons`, and a later run goes on from there.
"""

import multiprocessing
import pickle
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from training.halving import halved
from training.icons import drawn, sets
from training.icons.labels import MEANINGS
from training.icons.lessons import LEVELS, UNKNOWN, Lessons, subjects_in
from training.muon import Muon

from polysight.sources.pixels.icons.naming import MODEL, SIEVE

STEPS, BATCH = 700, 256
"""Each round draws new samples for its steps, so none is seen twice."""
_NAMED = len(MEANINGS) - 1
_PARTS = 2
_inherited: list[Lessons] = []


class Plan(NamedTuple):
    file: Path
    widths: tuple[int, int, int, int]
    middle_layers: int
    rounds: int


PLANS = [Plan(MODEL, (48, 96, 160, 256), 2, 34), Plan(SIEVE, (32, 64, 128, 192), 1, 20)]


class Beside(nn.Sequential):
    def forward(self, planes: Tensor) -> Tensor:
        return planes + super().forward(planes)


def network(plan: Plan, classes: int) -> nn.Sequential:
    """A score for each class, and then two for an icon against text."""

    def block(before: int, after: int, size: int = 3, stride: int = 1) -> list[nn.Module]:
        convolution = nn.Conv2d(before, after, size, stride, int(size == 3), bias=False)
        return [convolution, nn.BatchNorm2d(after), nn.ReLU()]

    fine, middle, coarse, whole = plan.widths
    return nn.Sequential(
        *(*block(4, fine, stride=2), *block(fine, fine), *block(fine, middle, stride=2)),
        *(Beside(*block(middle, middle)) for _ in range(plan.middle_layers)),
        *(*block(middle, coarse, stride=2), Beside(*block(coarse, coarse))),
        *(*block(coarse, whole, size=4), nn.Flatten(), nn.Dropout(0.2)),
        nn.Linear(whole, classes + 2),
    ).to(memory_format=torch.channels_last)


def samples(lessons: Lessons, seed: int) -> list[Tensor]:
    # Forked workers inherit the icons, which would take longer to send than to sample.
    with multiprocessing.get_context("fork").Pool(_PARTS, _inherited.append, [lessons]) as pool:
        parts = pool.map(_part, range(_PARTS * seed, _PARTS * (seed + 1)))
    return [torch.from_numpy(np.concatenate(part)) for part in zip(*parts, strict=True)]


def _part(seed: int) -> tuple[np.ndarray, ...]:
    # A few samples come out blank.
    return _inherited[0].draw(int(1.02 * STEPS * BATCH / _PARTS), seed)


def fit(plan: Plan, lessons: Lessons, progress: Path) -> nn.Sequential:
    model = network(plan, lessons.classes)
    muon = Muon([p for p in model.parameters() if p.ndim == 4])
    adam = torch.optim.AdamW([p for p in model.parameters() if p.ndim != 4], fused=True)
    done, learners = 0, (model, muon, adam)
    if progress.exists():
        done, *states = torch.load(progress)
        for learner, state in zip(learners, states, strict=True):
            learner.load_state_dict(state)
    halves = torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()
    for number in range(done, plan.rounds):
        batches = zip(
            *(whole.split(BATCH)[:STEPS] for whole in samples(lessons, number)), strict=True
        )
        for step, (pictures, classes, texts) in enumerate(batches, number * STEPS + 1):
            moved = pictures.roll(torch.randint(-1, 2, (2,)).tolist(), (2, 3))
            batch = moved.contiguous(memory_format=torch.channels_last) / LEVELS
            with torch.autocast("cpu", torch.bfloat16, enabled=halves):
                scores = model(batch).float()
            loss = functional.cross_entropy(scores[:, :-2], classes, label_smoothing=0.03)
            loss += functional.cross_entropy(scores[:, -2:], texts)
            pace = min(step / 60, 1 - step / (plan.rounds * STEPS))
            muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = 0.02 * pace, 0.004 * pace
            model.zero_grad()
            loss.backward()
            muon.step()
            adam.step()
        partly = progress.with_suffix(".part")
        torch.save([number + 1, *(learner.state_dict() for learner in learners)], partly)
        partly.replace(progress)
        print(
            f"{plan.file.stem}, round {number + 1} of {plan.rounds}: loss {loss.item():.2f}",
            flush=True,
        )
    return model.eval()


def _odds(scores: Tensor) -> Tensor:
    """Of each meaning, and of all the subjects together as "other"."""
    odds = scores.softmax(1)
    return torch.cat((odds[:, :_NAMED], odds[:, _NAMED:].sum(1, keepdim=True)), 1)


class Calibrated(nn.Module):
    """Gives the odds of each meaning, and the odds that the picture is text."""

    def __init__(self, model: nn.Module, lessons: Lessons) -> None:
        super().__init__()
        self.model = model
        pictures, classes, _ = map(torch.from_numpy, lessons.draw(8000, seed=0))
        pictures, meanings = pictures[classes != UNKNOWN], classes[classes != UNKNOWN]
        meanings = meanings.clamp(max=_NAMED)
        scores = torch.cat([model(some / LEVELS) for some in pictures.split(BATCH)])[:, :-2]
        self.temperature = min(
            np.arange(0.5, 2, 0.02).tolist(),
            key=lambda heat: functional.nll_loss(_odds(scores / heat).log(), meanings),
        )
        right = (_odds(scores / self.temperature).argmax(1) == meanings).float().mean()
        print(f"calibration sets: {right:.1%} right, temperature {self.temperature:.2f}")

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.model(batch)
        return _odds(scores[:, :-2] / self.temperature), scores[:, -2:].softmax(1)[:, 1]


def export(model: nn.Module, file: Path) -> None:
    torch.onnx.export(
        model.eval(),
        (torch.zeros(2, 4, 32, 32),),
        file,
        input_names=["thumbnails"],
        output_names=["meanings", "text"],
        dynamic_axes={name: {0: "count"} for name in ("thumbnails", "meanings", "text")},
        opset_version=17,
        dynamo=False,
    )
    saved = halved(onnx.load(file))
    onnx.helper.set_model_props(saved, {"meanings": "\n".join(MEANINGS)})
    onnx.save(saved, file)


def main(folder: Path) -> None:
    torch.set_flush_denormal(True)
    cv2.setNumThreads(0)
    torch.manual_seed(0)
    sets.download(folder)
    if not (listed := folder / "icons.pickle").exists():
        listed.write_bytes(pickle.dumps([*sets.icons(folder), *drawn.icons()]))
    icons = pickle.loads(listed.read_bytes())
    apart = [icon for icon in icons if icon.set in sets.CALIBRATION]
    taught = [icon for icon in icons if icon.set not in sets.CALIBRATION]
    subjects = subjects_in(taught)
    for plan in PLANS:
        model = fit(plan, Lessons(taught, subjects), folder / f"{plan.file.stem}.pt")
        with torch.no_grad():
            export(Calibrated(model, Lessons(apart, subjects)), plan.file)


if __name__ == "__main__":
    main(sets.FOLDER)
