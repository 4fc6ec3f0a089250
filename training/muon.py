"""Muon, which learns far more from each step than Adam does.

PyTorch's own computes in bfloat16, which is very slow on a processor that has to emulate it.
"""

import torch
from torch import Tensor

_MOMENTUM, _DECAY = 0.9, 0.03


class Muon(torch.optim.Optimizer):
    def __init__(self, kernels: list[Tensor]) -> None:
        super().__init__(kernels, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for kernel in group["params"]:
            mean = self.state[kernel].setdefault("mean", torch.zeros_like(kernel))
            ahead = kernel.grad.lerp(mean.lerp_(kernel.grad, 1 - _MOMENTUM), _MOMENTUM)
            change = _orthogonal(ahead.flatten(1)).view(kernel.shape)
            kernel.mul_(1 - group["lr"] * _DECAY).sub_(change, alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """With its singular values brought near 1 by Newton-Schulz steps."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix
