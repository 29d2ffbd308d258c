"""What a frame looks like, from the third stage of a frozen ResNet.

It is pooled twice: to a grid, since where things are matters, and over what moves, which is mostly the instruments.
"""

from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from ...core.errors import UserError
from ..artefact import Tensors, digest_of
from ..inference import Batcher
from .settings import Preprocessing

_GRID = (3, 4)
MOVING_FEATURES = 256
GRID_FEATURES = MOVING_FEATURES * _GRID[0] * _GRID[1]
_UNUSED = ("layer4.", "fc.")
_BATCH_ON_A_CPU = 4


class Encoder:
    def __init__(self, weights: Tensors, preprocessing: Preprocessing, device: torch.device, is_mixed: bool) -> None:
        self.weights = {name: tensor for name, tensor in weights.items() if not name.startswith(_UNUSED)}
        self.preprocessing = preprocessing
        self.identity = digest_of(self.weights).hex(), is_mixed
        self._device, self._batcher = device, Batcher(device, _BATCH_ON_A_CPU, is_mixed)
        self._mean, self._deviation = (
            255 * torch.tensor(values, device=device) for values in (preprocessing.mean, preprocessing.deviation)
        )

    def __call__(self, pictures: np.ndarray, speeds: np.ndarray) -> np.ndarray:
        """From RGB bytes, shaped (pictures, height, width, 3), and the speed in each cell of the network's map."""
        return torch.cat(self._batcher(partial(self._pooled, self._network), pictures, speeds)).cpu().numpy()

    def _pooled(self, network: nn.Module, pictures: torch.Tensor, speeds: torch.Tensor) -> torch.Tensor:
        maps = network(((pictures - self._mean) / self._deviation).permute(0, 3, 1, 2))[0].float()
        weights = speeds[:, None].square() + 1e-4
        moving = (maps * weights).sum((2, 3)) / weights.sum((2, 3))
        return torch.cat([nn.functional.adaptive_avg_pool2d(maps, _GRID).flatten(1), moving], 1).sqrt()

    @cached_property
    def _network(self) -> nn.Module:
        import timm  # which takes seconds, and is not needed when every feature is cached

        network = timm.create_model(self.preprocessing.encoder, features_only=True, out_indices=[3]).eval()
        load_weights(network, self.weights)
        for module in network.modules():
            _fold_batch_norms(module)
        return network.to(self._device, memory_format=torch.channels_last)


def load_weights(network: nn.Module, weights: Tensors) -> None:
    """Those of a classifier on top are passed over."""
    try:
        network.load_state_dict({name: tensor for name, tensor in weights.items() if not name.startswith("fc.")})
    except RuntimeError:
        raise UserError("These weights are not those of a ResNet-18. Check the weights folder.") from None


def _fold_batch_norms(module: nn.Module) -> None:
    for (name, layer), (next_name, next_layer) in pairwise(list(module.named_children())):
        if isinstance(layer, nn.Conv2d) and isinstance(next_layer, nn.BatchNorm2d):
            setattr(module, name, nn.utils.fuse_conv_bn_eval(layer, next_layer))
            setattr(module, next_name, nn.Identity())
