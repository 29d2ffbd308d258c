"""ResNet-18's first three stages, frozen, with their batch norms folded in.

timm has the same network, but importing it takes as long as predicting twenty seconds of 1080p.
"""

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_weights

from ...core.errors import UserError
from ..artefact import Tensors

NOT_RESNET_18 = "These weights are not those of a ResNet-18. Check the weights folder."
_BLOCKS = [f"layer{stage}.{block}" for stage in (1, 2, 3) for block in (0, 1)]
_HALVING = ("layer2.0", "layer3.0")
_NORM_OF = {
    "conv1": "bn1",
    **{f"{block}.conv{number}": f"{block}.bn{number}" for block in _BLOCKS for number in (1, 2)},
    **{f"{block}.downsample.0": f"{block}.downsample.1" for block in _HALVING},
}
_EPSILON = 1e-5


class Trunk:
    def __init__(self, weights: Tensors, device: torch.device, precision: torch.dtype) -> None:
        if {name.removesuffix(".weight") for name, one in weights.items() if one.ndim == 4} != set(_NORM_OF):
            raise UserError(NOT_RESNET_18)
        self._layers, self._precision = {}, precision
        for name, norm in _NORM_OF.items():
            mean, variance, scale, shift = (
                weights[f"{norm}.{part}"].float() for part in ("running_mean", "running_var", "weight", "bias")
            )
            kernel, bias = fuse_conv_bn_weights(
                weights[f"{name}.weight"].float(), None, mean, variance, _EPSILON, scale, shift
            )
            self._layers[name] = (
                kernel.to(device, precision, memory_format=torch.channels_last),
                bias.to(device, precision),
            )

    def __call__(self, pictures: Tensor) -> Tensor:
        maps = functional.max_pool2d(self._convolved("conv1", pictures.to(self._precision), 2), 3, 2, 1).relu_()
        for block in _BLOCKS:
            stride = 2 if block in _HALVING else 1
            inner = self._convolved(f"{block}.conv2", self._convolved(f"{block}.conv1", maps, stride).relu_(), 1)
            maps = inner.add_(self._convolved(f"{block}.downsample.0", maps, 2) if stride == 2 else maps).relu_()
        return maps.float()

    def _convolved(self, name: str, maps: Tensor, stride: int) -> Tensor:
        kernel, bias = self._layers[name]
        return functional.conv2d(maps, kernel, bias, stride, kernel.shape[-1] // 2)
