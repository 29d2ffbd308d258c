"""Runs a network over many inputs, in the batches and the precision that suit the device."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch

from .devices import sent

Result = TypeVar("Result")
_BATCH_ON_A_GPU = 64


class Batcher:
    def __init__(self, device: torch.device, batch_on_a_cpu: int, is_mixed: bool) -> None:
        self.device, self.is_mixed = device, is_mixed
        self.batch = batch_on_a_cpu if device.type == "cpu" else _BATCH_ON_A_GPU
        """It halves, for good, whenever the GPU's memory runs out."""

    @torch.inference_mode()
    def __call__(self, network: Callable[..., Result], *inputs: np.ndarray) -> list[Result]:
        """A result for each batch. They stay on the device, so the next batch is copied while this one runs."""
        results: list[Result] = []
        done = 0
        with torch.autocast(self.device.type, enabled=self.is_mixed):
            while done < len(inputs[0]):
                try:
                    batch = (sent(torch.from_numpy(one[done : done + self.batch]), self.device) for one in inputs)
                    results.append(network(*batch))
                    done += self.batch
                except torch.OutOfMemoryError:
                    if self.batch == 1:
                        raise
                    self.batch //= 2
        return results
