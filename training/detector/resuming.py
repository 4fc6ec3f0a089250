"""Training on from a packaged network, whose batch norms are folded into its convolutions."""

from collections.abc import Iterable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_KERNEL_LENGTH = 1.3
"""What training brings each filter to. Batch norm makes the length free, but steps go by it."""


@torch.no_grad()
def load_packaged(network: nn.Module, path: Path, batches: Iterable[Tensor]) -> None:
    """Make `network` compute what the file does, with norms that are measured on `batches`."""
    graph = onnx.load(path).graph
    stored = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            # Weights are stored round 0, with a scale for each filter.
            steps, scales = (stored[name] for name in node.input[:2])
            stored[node.output[0]] = steps * scales.view(-1, *[1] * (steps.ndim - 1))
    folded = [[stored[n] for n in node.input[1:]] for node in graph.node if node.op_type == "Conv"]
    # The first layer is stored for runs of four pixels.
    folded[0][0] = folded[0][0].unflatten(1, (4, -1))[..., 0].permute(0, 2, 3, 1)
    layers = [one for one in network.modules() if isinstance(one, nn.Conv2d)]
    norms = [one for one in network.modules() if isinstance(one, nn.BatchNorm2d)]
    *inner, last = zip(layers, folded, strict=True)
    last[0].weight.copy_(last[1][0])
    last[0].bias.copy_(last[1][1])
    seen: dict[nn.Module, list[Tensor]] = {norm: [] for norm in norms}

    def measure(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[norm].append(torch.stack([(inputs[0] ** power).mean((0, 2, 3)) for power in (1, 2)]))

    for (layer, (weight, bias)), norm in zip(inner, norms, strict=True):
        lengths = weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _KERNEL_LENGTH
        layer.weight.copy_(weight / lengths.view(-1, 1, 1, 1))
        norm.weight.copy_(lengths)
        norm.bias.copy_(bias)
    hooks = [norm.register_forward_pre_hook(measure) for norm in norms]
    network.eval()
    for batch in batches:
        network(batch)
    for norm, hook in zip(norms, hooks, strict=True):
        hook.remove()
        mean, square = torch.stack(seen[norm]).mean(0)
        norm.running_mean.copy_(mean)
        norm.running_var.copy_((square - mean**2).clamp(min=0))
        norm.bias += norm.weight * mean
        norm.weight *= (norm.running_var + norm.eps).sqrt()
    network.train()
