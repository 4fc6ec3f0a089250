"""Fit each kind's confidence to how often it is right, on screens that were not trained on."""

import random
from collections import defaultdict

import cv2
import numpy as np
import torch

from detector.corpus import CORPUS
from detector.network import Network
from detector.samples import is_set_aside, load, worn
from polysight.fusion.spatial import overlap
from polysight.model.geometry import Rect
from polysight.sources.pixels.detector.inputs import planes_of
from polysight.sources.pixels.detector.outputs import ALIGNMENT, BOXES, GLYPHS
from polysight.sources.pixels.detector.shapes import evidence_for, kin_of
from polysight.sources.pixels.detector.things import Thing, things_in

_PRIOR = (0.6, 0.3, 3.0, 0.0, 0.0, -3.0)
"""What a kind with few examples falls back on."""


def _is_right(thing: Thing, truth: list[tuple[str, Rect]]) -> bool:
    return any(
        kind in kin_of(thing.kind) and box.holds(thing.box.center) and overlap(box, thing.box) > 0.4
        for kind, box in truth
    )


def _fit(evidence: np.ndarray, right: np.ndarray) -> list[float]:
    """Logistic regression, drawn towards the prior."""
    inputs, wanted = (
        torch.tensor(evidence).float().reshape(-1, len(_PRIOR)),
        torch.tensor(right).float(),
    )
    prior = torch.tensor(_PRIOR)
    weights = prior.clone().requires_grad_()
    solver = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        solver.zero_grad()
        wrong = torch.nn.functional.binary_cross_entropy_with_logits(
            inputs @ weights, wanted, reduction="sum"
        )
        (total := wrong + (weights - prior).square().sum()).backward()
        return total

    solver.step(loss)
    return [round(weight, 3) for weight in weights.tolist()]


def calibrate(network: Network, most: int) -> dict[str, list[float]]:
    random.seed(0)
    paths = sorted(filter(is_set_aside, CORPUS.glob("*/*.json")))
    evidence, right = defaultdict(list), defaultdict(list)
    for path in random.sample(paths, min(most, len(paths))):
        image, words, boxes = load(path)
        below, beside = (-side % ALIGNMENT for side in image.shape[:2])
        image = cv2.copyMakeBorder(worn(image), 0, below, 0, beside, cv2.BORDER_REPLICATE)
        with torch.no_grad():
            outputs = network(torch.from_numpy(planes_of(image)).permute(2, 0, 1)[None] / 128 - 1)
        truth = [
            (w[0], Rect.from_edges(*box)) for w, box in zip(words, boxes.tolist(), strict=True)
        ]
        gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        for layer in (BOXES, GLYPHS):
            for thing in things_in(outputs[0].float().contiguous().numpy(), layer, gray):
                near = [entry for entry in truth if entry[1].holds(thing.box.center)]
                if all(kind != "unknown" for kind, _ in near):
                    evidence[thing.kind].append(evidence_for(thing))
                    right[thing.kind].append(_is_right(thing, near))
    kinds = (*BOXES.kinds[1:], *GLYPHS.kinds[1:])
    for kind in kinds:
        print(f"{kind}: {sum(right[kind])} right of {len(right[kind])}")
    return {kind: _fit(np.array(evidence[kind]), np.array(right[kind])) for kind in kinds}
