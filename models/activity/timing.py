"""Means and neighbours along time, for a model that sees both ways or only back."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True, slots=True)
class View:
    """Looking only back, every window is moved so that it ends at the present."""

    looks_ahead: bool

    def reach(self, steps: int) -> tuple[int, int]:
        """How far back and ahead a window goes that would be `steps` each way."""
        return (steps, steps) if self.looks_ahead else (2 * steps, 0)

    def mean(self, values: Tensor, steps: int) -> Tensor:
        """Along the first of two axes. At the ends, over the steps that there are."""
        back, ahead = self.reach(steps)
        padded = torch.nn.functional.pad(torch.cat([values, values.new_ones(len(values), 1)], 1), (0, 0, back, ahead))
        sums = padded.unfold(0, back + ahead + 1, 1).sum(-1)
        return sums[:, :-1] / sums[:, -1:]

    def smoothed(self, values: Tensor, steps: int) -> Tensor:
        """A mean against noise. Looking only back it would lag, so there it is over this step and the one before."""
        return self.mean(values, steps) if self.looks_ahead else (values + torch.cat([values[:1], values[:-1]])) / 2

    def around(self, values: Tensor, steps: int, count: int) -> Tensor:
        """`count` rows side by side, from `steps` back to as far ahead, or to the present."""
        back, ahead = steps, steps * self.looks_ahead
        offsets = torch.linspace(-back, ahead, count, device=values.device).round().long()
        places = torch.arange(len(values), device=values.device)[:, None] + offsets
        return values[places.clamp(0, len(values) - 1)].flatten(1)
