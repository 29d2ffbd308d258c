"""The double encoder: a picture goes down and up again to 16 channels, which join it on a second way down."""

from collections.abc import Sequence
from itertools import pairwise

import timm
import torch
from timm.models.resnet import BasicBlock, downsample_conv
from torch import nn

from .settings import Architecture

DECODED_CHANNELS = 16
SCALES = 4


def convolution(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Module:
    layer = nn.Conv2d(before, after, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class DownAndUp(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        stages, widths = range(architecture.encoder_stages + 1), architecture.decoder_widths
        self.encoder = timm.create_model(architecture.encoder, features_only=True, out_indices=list(stages))
        channels = self.encoder.feature_info.channels()[::-1]
        self.skips = nn.ModuleList(nn.Conv2d(own, width, 1) for own, width in zip(channels, widths, strict=True))
        # The last step makes four pixels of each, which costs far less than a convolution at full size.
        self.steps = nn.ModuleList(convolution(*pair) for pair in pairwise([*widths, 4 * DECODED_CHANNELS]))

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        maps = None
        for skip, step, own in zip(self.skips, self.steps, self.encoder(pictures)[::-1], strict=True):
            own = skip(own)
            maps = step(own if maps is None else own + nn.functional.interpolate(maps, scale_factor=2, mode="bilinear"))
        assert maps is not None
        return nn.functional.pixel_shuffle(maps, 2)


class SecondEncoder(nn.Module):
    """A ResNet with two more stages, for instruments that fill the picture."""

    def __init__(self, architecture: Architecture, channels: int) -> None:
        super().__init__()
        widths = architecture.widths
        self.stem = (
            nn.Sequential(convolution(channels, widths[0], 7, 2), nn.MaxPool2d(3, 2, 1))
            if architecture.has_full_stem
            else convolution(channels, widths[0], 4, 4)
        )
        self.stages = nn.ModuleList(
            _stage(widths[max(place - 1, 0)], width, count, 2 if place else 1)
            for place, (width, count) in enumerate(zip(widths, architecture.blocks, strict=True))
        )

    def forward(self, inputs: torch.Tensor) -> Sequence[torch.Tensor]:
        maps = [self.stem(inputs)]
        for stage in self.stages:
            maps.append(stage(maps[-1]))
        return maps[-SCALES:]


def _stage(before: int, after: int, count: int, stride: int) -> nn.Module:
    shortcut = downsample_conv(before, after, 1, stride) if stride > 1 else None
    blocks = [BasicBlock(before, after, stride, shortcut), *(BasicBlock(after, after) for _ in range(count - 1))]
    for block in blocks:
        block.zero_init_last()
    return nn.Sequential(*blocks)
