"""Train for a number of steps, going on from the last checkpoint, or else from a given model."""

import sys
import time
from itertools import islice
from pathlib import Path

import cv2
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from training.muon import Muon

from detector.corpus import WORK
from detector.network import Network
from detector.resuming import load_packaged
from detector.samples import IGNORED, batches
from polysight.sources.pixels.detector.outputs import (
    BOXES,
    CELL,
    FRAME_CHANNELS,
    GLYPHS,
    SIDE_OFFSET,
    Layer,
)

CHECKPOINT = WORK / "checkpoint.pt"
_BATCH, _WARMING, _COOLING_SHARE = 8, 100, 0.7
_PACE_OF_A_SECOND_RUN = 0.6


def _layer_loss(layer: Layer, outputs: Tensor, targets: Tensor) -> Tensor:
    kinds, weights = targets[:, 0].long(), targets[:, 1]
    wrong = functional.cross_entropy(
        outputs[:, layer.kind_channels], kinds, ignore_index=IGNORED, reduction="none"
    )
    inside = kinds > 0
    own, wanted = outputs[inside], targets[inside]
    states = functional.binary_cross_entropy_with_logits(
        own[:, layer.state_channels], wanted[:, 2:4], reduction="none"
    )
    sides = (own[:, layer.side_channels] + SIDE_OFFSET - torch.log1p(wanted[:, 4:] / CELL)).abs()
    details = (
        states[:, 0] * (1.5 if layer is GLYPHS else 0.5) + states[:, 1] * 0.3 + sides.sum(1) * 0.8
    )
    return ((wrong * weights).sum() + (details * wanted[:, 1]).sum()) / len(kinds)


def _losses(outputs: Tensor, boxes: Tensor, glyphs: Tensor, frames: Tensor) -> Tensor:
    cells = outputs.permute(0, 2, 3, 1).flatten(0, 2).float()
    edges = functional.binary_cross_entropy_with_logits(
        cells[:, FRAME_CHANNELS], frames.flatten(0, 2)
    )
    return torch.stack(
        [
            _layer_loss(BOXES, cells, boxes.flatten(0, 2)),
            _layer_loss(GLYPHS, cells, glyphs.flatten(0, 2)) * 1.5,
            edges * 9,
        ]
    )


def _scaled(images: Tensor) -> Tensor:
    return images.permute(0, 3, 1, 2).float().sub_(128).div_(128)


def main(steps: int, start: Path | None = None) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    network = Network()
    if start and not CHECKPOINT.exists():
        some = (_scaled(torch.from_numpy(batch[0])) for batch in islice(batches(16), 8))
        load_packaged(network, start, some)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.97), use_buffers=True)
    kernels = [p for p in network.parameters() if p.ndim == 4][:-1]
    others = [p for p in network.parameters() if all(p is not kernel for kernel in kernels)]
    muon = Muon(kernels)
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True)
    parts = {"network": network, "average": average, "muon": muon, "adam": adam}
    done, has_bfloat16 = 0, torch.cpu._is_avx512_bf16_supported()
    if CHECKPOINT.exists():
        saved = torch.load(CHECKPOINT)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    total, started = torch.zeros(3), time.process_time()
    for step, batch in zip(range(done + 1, steps + 1), batches(_BATCH), strict=False):
        pace = min(1, step / _WARMING, (1.005 - step / steps) / _COOLING_SHARE)
        pace *= _PACE_OF_A_SECOND_RUN if start else 1
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = 0.008 * pace, 0.003 * pace
        images, *targets = map(torch.from_numpy, batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            outputs = network(_scaled(images))
        losses = _losses(outputs, *targets)
        network.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3)
        muon.step()
        adam.step()
        total += losses.detach()
        if step % 10 == 0:
            average.update_parameters(network)
        if step % 100 == 0 or step == steps:
            draft = CHECKPOINT.with_suffix(".part")
            torch.save({"step": step} | {name: p.state_dict() for name, p in parts.items()}, draft)
            draft.replace(CHECKPOINT)
            shown = " ".join(f"{loss:.3f}" for loss in total / 100)
            print(f"step {step}: loss {shown}, {time.process_time() - started:.0f} s", flush=True)
            total.zero_()


if __name__ == "__main__":
    main(int(sys.argv[1]), *map(Path, sys.argv[2:]))
