"""What a frame looks like, from the third stage of a frozen ResNet.

It is pooled twice: to a grid, since where things are matters, and over what moves, which is mostly the instruments.
"""

import numpy as np
import torch
from torch import nn

from ..artefact import Tensors, digest_of
from ..inference import Batcher
from .settings import Preprocessing
from .trunk import Trunk

_GRID = (3, 4)
MOVING_FEATURES = 256
GRID_FEATURES = MOVING_FEATURES * _GRID[0] * _GRID[1]
_UNUSED = ("layer4.", "fc.")
_BATCH_ON_A_CPU = 4


class Encoder:
    def __init__(self, weights: Tensors, preprocessing: Preprocessing, device: torch.device, is_half: bool) -> None:
        self.weights = {name: tensor for name, tensor in weights.items() if not name.startswith(_UNUSED)}
        self.preprocessing = preprocessing
        self.identity = digest_of(self.weights).hex(), is_half
        self._batcher = Batcher(device, _BATCH_ON_A_CPU, is_mixed=False)
        self._trunk = Trunk(self.weights, device, torch.get_autocast_dtype(device.type) if is_half else torch.float32)
        self._mean, self._deviation = (
            255 * torch.tensor(values, device=device) for values in (preprocessing.mean, preprocessing.deviation)
        )

    def __call__(self, pictures: np.ndarray, speeds: np.ndarray) -> np.ndarray:
        """From RGB bytes, shaped (pictures, height, width, 3), and the speed in each cell of the network's map."""
        return torch.cat(self._batcher(self._pooled, pictures, speeds)).cpu().numpy()

    def _pooled(self, pictures: torch.Tensor, speeds: torch.Tensor) -> torch.Tensor:
        maps = self._trunk(((pictures - self._mean) / self._deviation).permute(0, 3, 1, 2))
        weights = speeds[:, None].square() + 1e-4
        moving = (maps * weights).sum((2, 3)) / weights.sum((2, 3))
        return torch.cat([nn.functional.adaptive_avg_pool2d(maps, _GRID).flatten(1), moving], 1).sqrt()
