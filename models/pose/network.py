"""The double encoder with the Box-Aware Head."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch
from torch import nn

from .anchors import PER_CELL, Anchors
from .encoders import DECODED_CHANNELS, SCALES, DownAndUp, SecondEncoder
from .settings import Architecture

_MEAN, _DEVIATION = (123.7, 116.3, 103.5), (58.4, 57.1, 57.4)
"""ImageNet's, which the first encoder has learned with."""
_MULTIPLE = 32
_RARE = -4.0
"""The logit that classes and the mask start at."""


@dataclass(frozen=True, slots=True, eq=False)
class Outputs:
    """By picture and anchor."""

    anchors: Anchors
    logits: torch.Tensor
    boxes: torch.Tensor
    poses: torch.Tensor
    mask: torch.Tensor | None
    """Logits, by picture, row and column."""


class PoseNetwork(nn.Module):
    def __init__(self, architecture: Architecture, pose_channels: int, without: Collection[str] = ()) -> None:
        super().__init__()
        self.first = None if "double-encoder" in without else DownAndUp(architecture)
        self.mask = None if self.first is None or "mask-guidance" in without else nn.Conv2d(DECODED_CHANNELS, 1, 1)
        self.second = SecondEncoder(architecture, 3 + (DECODED_CHANNELS if self.first else 0))
        self.head = BoxAwareHead(architecture, pose_channels, "box-aware" not in without)
        if self.mask is not None and self.mask.bias is not None:
            nn.init.constant_(self.mask.bias, _RARE / 2)

    def forward(self, pictures: torch.Tensor) -> Outputs:
        """From RGB bytes, shaped (pictures, height, width, 3)."""
        height, width = pictures.shape[1:3]
        padded = nn.functional.pad(pictures.float(), (0, 0, 0, -width % _MULTIPLE, 0, -height % _MULTIPLE))
        inputs, mask = ((padded - padded.new_tensor(_MEAN)) / padded.new_tensor(_DEVIATION)).permute(0, 3, 1, 2), None
        if self.first:
            decoded = self.first(inputs)
            mask = self.mask(decoded)[:, 0, :height, :width].float() if self.mask else None
            inputs = torch.cat([decoded, inputs.to(decoded.dtype)], 1)
        maps = self.second(inputs)
        anchors = Anchors.over(maps, *inputs.shape[2:])
        logits, boxes, poses = self.head(maps, anchors)
        return Outputs(anchors, logits, boxes, poses, mask)


class BoxAwareHead(nn.Module):
    """Class and box on each scale, as in SSD. One pose branch serves all anchors, and is told each one's answers."""

    def __init__(self, architecture: Architecture, pose_channels: int, is_box_aware: bool) -> None:
        super().__init__()
        widths, hidden = architecture.widths[-SCALES:], architecture.head_width
        self.detecting = nn.ModuleList(nn.Conv2d(width, 5 * PER_CELL, 3, padding=1) for width in widths)
        self.describing = nn.ModuleList(nn.Conv2d(width, hidden, 3, padding=1) for width in widths)
        self.telling = nn.Linear(5, hidden) if is_box_aware else None
        self.posing = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, pose_channels))

    def forward(
        self, maps: Sequence[torch.Tensor], anchors: Anchors
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        def by_cell(layers: nn.ModuleList) -> torch.Tensor:
            return torch.cat([layer(own).flatten(2).mT for layer, own in zip(layers, maps, strict=True)], 1)

        found = by_cell(self.detecting).reshape(len(maps[0]), -1, 5).float()
        logits, boxes = found[..., 0] + _RARE, found[..., 1:]
        hidden = by_cell(self.describing).repeat_interleave(PER_CELL, 1)
        if self.telling:
            corners = map(anchors.relative, anchors.boxes_at(boxes).chunk(2, -1))
            hidden = hidden + self.telling(torch.cat([logits.sigmoid()[..., None], *corners], -1))
        return logits, boxes, self.posing(hidden).float()
