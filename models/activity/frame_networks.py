"""The networks that the paper's methods train on single frames: all of ResNet-18, or a last stage that a CPU can."""

from abc import ABC, abstractmethod
from copy import deepcopy
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn

from ...core.errors import UserError
from ..artefact import Tensors
from ..team import ALONE
from .encoder import GRID_FEATURES
from .projection import mean_and_deviation
from .settings import Preprocessing
from .trunk import NOT_RESNET_18

NOISE = 100
_GAN_CHANNELS = (256, 128, 64, 32, 16, 3)
_GAN_SHRINKS_BY = 2 ** (len(_GAN_CHANNELS) - 1)
_WIDTH = 256


class FrameNetwork(nn.Module, ABC):
    stages: nn.Sequential
    """Three, the last of which gives the embedding."""
    width: int
    mean: Tensor
    deviation: Tensor
    team = ALONE
    """While it trains."""

    def forward(self, inputs: Tensor) -> Tensor:
        return self.team.divided(self.stages, self.prepared(inputs))

    def at_each_depth(self, inputs: Tensor) -> list[Tensor]:
        divided = self.team.divided
        _, *outputs = accumulate(self.stages, lambda values, one: divided(one, values), initial=self.prepared(inputs))
        return outputs

    @property
    def device(self) -> torch.device:
        return self.mean.device

    @abstractmethod
    def start_from(self, weights: Tensors, samples: Tensor) -> None:
        """Before training, with the pretrained weights and some training inputs."""

    @abstractmethod
    def prepared(self, inputs: Tensor) -> Tensor: ...

    @abstractmethod
    def sibling(self) -> "FrameNetwork":
        """Another of the kind, as it is before training."""

    @abstractmethod
    def adversaries(self) -> tuple[nn.Module, nn.Module]:
        """A generator of prepared inputs from noise, and a discriminator of them."""


class WholeResNet(FrameNetwork):
    """From RGB bytes, shaped (pictures, height, width, 3)."""

    def __init__(self, preprocessing: Preprocessing) -> None:
        import timm  # which takes seconds

        super().__init__()
        whole = timm.create_model(preprocessing.encoder, num_classes=0)
        self._whole = [whole]  # in a list, so that its weights are not stored twice
        self.stages = nn.Sequential(
            nn.Sequential(whole.conv1, whole.bn1, whole.act1, whole.maxpool, whole.layer1, whole.layer2),
            whole.layer3,
            nn.Sequential(whole.layer4, whole.global_pool),
        )
        self.width = whole.num_features
        self.mean = nn.Buffer(255 * torch.tensor(preprocessing.mean))
        self.deviation = nn.Buffer(255 * torch.tensor(preprocessing.deviation))
        self._coarsest = preprocessing.height // _GAN_SHRINKS_BY, preprocessing.width // _GAN_SHRINKS_BY

    def start_from(self, weights: Tensors, samples: Tensor) -> None:
        try:
            self._whole[0].load_state_dict({name: one for name, one in weights.items() if not name.startswith("fc.")})
        except RuntimeError:
            raise UserError(NOT_RESNET_18) from None

    def prepared(self, inputs: Tensor) -> Tensor:
        return ((inputs - self.mean) / self.deviation).permute(0, 3, 1, 2)

    def sibling(self) -> FrameNetwork:
        return deepcopy(self)

    def adversaries(self) -> tuple[nn.Module, nn.Module]:
        generator = nn.Sequential(
            nn.Unflatten(1, (NOISE, 1, 1)), nn.ConvTranspose2d(NOISE, _GAN_CHANNELS[0], self._coarsest)
        )
        for coarse, fine in pairwise(_GAN_CHANNELS):
            generator.extend([nn.BatchNorm2d(coarse), nn.ReLU(), nn.ConvTranspose2d(coarse, fine, 4, 2, 1)])
        discriminator = nn.Sequential()
        for fine, coarse in pairwise(reversed(_GAN_CHANNELS)):
            discriminator.extend([nn.Conv2d(fine, coarse, 4, 2, 1), nn.BatchNorm2d(coarse), nn.LeakyReLU(0.2)])
        return generator, discriminator.append(nn.Conv2d(_GAN_CHANNELS[0], 1, self._coarsest))


class LastStage(FrameNetwork):
    """Three small layers in place of ResNet's last stage, on the cached grid of its third."""

    def __init__(self, preprocessing: Preprocessing) -> None:
        super().__init__()
        self._preprocessing, self.width = preprocessing, _WIDTH
        self.stages = nn.Sequential(*(_layer(inputs) for inputs in (GRID_FEATURES, _WIDTH, _WIDTH)))
        self.mean = nn.Buffer(torch.zeros(GRID_FEATURES))
        self.deviation = nn.Buffer(torch.ones(GRID_FEATURES))

    def start_from(self, weights: Tensors, samples: Tensor) -> None:
        self.mean, self.deviation = mean_and_deviation(samples[:, :GRID_FEATURES])

    def prepared(self, inputs: Tensor) -> Tensor:
        return (inputs[:, :GRID_FEATURES] - self.mean) / self.deviation

    def sibling(self) -> FrameNetwork:
        sibling = LastStage(self._preprocessing).to(self.device)
        sibling.mean, sibling.deviation, sibling.team = self.mean, self.deviation, self.team
        return sibling

    def adversaries(self) -> tuple[nn.Module, nn.Module]:
        generator = nn.Sequential(_layer(NOISE), _layer(_WIDTH), nn.Linear(_WIDTH, GRID_FEATURES))
        return generator, nn.Sequential(nn.Linear(GRID_FEATURES, _WIDTH), nn.LeakyReLU(0.2), nn.Linear(_WIDTH, 1))


NETWORKS: dict[str, type[WholeResNet | LastStage]] = {"paper": WholeResNet, "reduced": LastStage}


def _layer(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _WIDTH, bias=False), nn.BatchNorm1d(_WIDTH), nn.ReLU())
