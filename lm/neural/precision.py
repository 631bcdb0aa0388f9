"""Linear layers in the number formats that a CPU is quick or thrifty with."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import gcd
from typing import Any

import torch
from scipy.linalg import hadamard

_ROTATED_TOGETHER = 64
_ROWS_AT_ONCE = 256


class Widened(torch.nn.Module):  # type: ignore[misc]
    """Computes in float32, but keeps the weights as the checkpoint has them, which is most often half the size."""

    def __init__(self, weight: Any, bias: Any) -> None:
        super().__init__()
        self.weight, self.bias = weight.detach(), None if bias is None else bias.detach().float()

    def forward(self, inputs: Any) -> Any:
        outputs = torch.cat([inputs @ rows.float().T for rows in self.weight.split(_ROWS_AT_ONCE)], dim=-1)
        return outputs if self.bias is None else outputs + self.bias


def plain(weight: Any, bias: Any) -> Any:
    layer = torch.nn.Linear(*weight.shape[::-1], bias=bias is not None, device="meta")
    layer.weight = torch.nn.Parameter(weight, requires_grad=False)
    layer.bias = None if bias is None else torch.nn.Parameter(bias, requires_grad=False)
    return layer


class EightBit(torch.nn.Module):  # type: ignore[misc]
    """8-bit weights and inputs, each row on a scale of its own.

    A few huge inputs would leave no precision for the rest, so both sides are first turned by one Hadamard rotation,
    which spreads those out and leaves the product as it was (Ashkboos et al. 2024, QuaRot).
    """

    def __init__(self, weight: Any, bias: Any) -> None:
        super().__init__()
        self._bias = None if bias is None else bias.detach().float()
        whole, scales = torch.empty(weight.shape, dtype=torch.int8), []
        for rows, target in zip(weight.detach().split(_ROWS_AT_ONCE), whole.split(_ROWS_AT_ONCE), strict=True):
            rotated, peaks = _rotated(rows.float())
            target.copy_(rotated.mul_(127).round_())
            scales.append(peaks[:, 0].double() / 127)
        zeros = torch.zeros(len(whole), dtype=torch.long)
        quantized = torch._make_per_channel_quantized_tensor(whole, torch.cat(scales), zeros, 0)
        self._packed = torch.ops.quantized.linear_prepack(quantized, None)

    def forward(self, inputs: Any) -> Any:
        rotated, peaks = _rotated(inputs)
        # The kernel takes its scale from the whole batch. Both extremes are put in, so that no row depends on others.
        rows = rotated.flatten(0, -2)
        rows = torch.cat([rows, torch.linspace(-1, 1, rows.shape[1])[None]])
        outputs = torch.ops.quantized.linear_dynamic(rows, self._packed, True)[:-1]
        outputs = outputs.unflatten(0, inputs.shape[:-1]).mul_(peaks)
        return outputs if self._bias is None else outputs + self._bias


def _rotated(rows: Any) -> tuple[Any, Any]:
    """Each row rotated and scaled to run from -1 to 1, and its scale."""
    size = gcd(rows.shape[-1], _ROTATED_TOGETHER)
    rotated = (rows.reshape(-1, size) @ _rotation(size)).view(rows.shape)
    peaks = rotated.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-20)
    return rotated.div_(peaks), peaks


@cache
def _rotation(size: int) -> Any:
    return torch.tensor(hadamard(size) / size**0.5, dtype=torch.float32)


class LinearLayers:
    """A network's linear layers, which can be swapped for any of the above."""

    def __init__(self, network: Any) -> None:
        self._network = network
        self.weights = {
            name: (layer.weight.detach(), layer.bias)
            for name, layer in network.named_modules()
            if type(layer) is torch.nn.Linear
        }

    def become(self, kind: Callable[[Any, Any], Any]) -> None:
        with warnings.catch_warnings(), ThreadPoolExecutor(torch.get_num_threads()) as threads:
            # Torch warns that its 8-bit tensors will go. The check on loading then falls back on float32.
            warnings.simplefilter("ignore")
            layers = threads.map(lambda weights: kind(*weights), self.weights.values())
            for name, layer in zip(self.weights, layers, strict=True):
                self._network.set_submodule(name, layer)
