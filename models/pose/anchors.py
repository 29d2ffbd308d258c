"""SSD's default boxes, and boxes and tips as offsets from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

_SIZES = (0.2, 0.4, 0.62, 0.85, 1.05)
"""At each scale, as a share of the picture's longer side."""
_ASPECTS = (1, 2, 1 / 2, 3, 1 / 3)
PER_CELL = len(_ASPECTS) + 1
_CENTRE_UNIT, _SIZE_UNIT, _TIP_UNIT = 0.1, 0.2, 0.2


@dataclass(frozen=True, slots=True, eq=False)
class Anchors:
    """In pixels, by scale, row, column and shape."""

    centres: torch.Tensor
    sizes: torch.Tensor
    reaches: torch.Tensor
    """The size that all of one scale share."""

    @classmethod
    def over(cls, maps: Sequence[torch.Tensor], height: int, width: int) -> "Anchors":
        rows = []
        for own, share, next_share in zip(maps, _SIZES, _SIZES[1:], strict=False):
            down, across = (
                (torch.arange(cells) + 0.5) * side / cells - 0.5
                for cells, side in zip(own.shape[2:], (height, width), strict=True)
            )
            shapes = [(share * aspect**0.5, share / aspect**0.5, share) for aspect in _ASPECTS]
            sizes = torch.tensor([*shapes, ((share * next_share) ** 0.5,) * 2 + (share,)]) * max(height, width)
            centres = torch.cartesian_prod(down, across).flip(1)
            rows.append(torch.cat([centres.repeat_interleave(PER_CELL, 0), sizes.repeat(len(centres), 1)], 1))
        return cls(*torch.cat(rows).to(maps[0].device).split([2, 2, 1], 1))

    @property
    def boxes(self) -> torch.Tensor:
        return torch.cat([self.centres - self.sizes / 2, self.centres + self.sizes / 2], -1)

    def offsets_of(self, boxes: torch.Tensor) -> torch.Tensor:
        centres, sizes = (boxes[..., :2] + boxes[..., 2:]) / 2, (boxes[..., 2:] - boxes[..., :2]).clamp(min=1)
        return torch.cat(
            [(centres - self.centres) / self.sizes / _CENTRE_UNIT, (sizes / self.sizes).log() / _SIZE_UNIT], -1
        )

    def boxes_at(self, offsets: torch.Tensor) -> torch.Tensor:
        centres = self.centres + offsets[..., :2] * _CENTRE_UNIT * self.sizes
        halves = self.sizes * (offsets[..., 2:] * _SIZE_UNIT).clamp(max=3).exp() / 2
        return torch.cat([centres - halves, centres + halves], -1)

    def relative(self, pixels: torch.Tensor) -> torch.Tensor:
        return (pixels - self.centres) / (self.reaches * _TIP_UNIT)

    def absolute(self, offsets: torch.Tensor) -> torch.Tensor:
        return self.centres + offsets * self.reaches * _TIP_UNIT
