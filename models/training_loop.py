"""The one training loop: mixed precision on a GPU, checkpoints, and resuming to the same result."""

import io
import pickle
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from ..core.files import write_if_possible
from ..core.jobs.progress import SILENT, Cancelled, Progress

_SECONDS_BETWEEN_CHECKPOINTS = 60


@dataclass(frozen=True, slots=True, eq=False)
class Batch:
    inputs: torch.Tensor
    labels: torch.Tensor
    elapsed: float = 0.0
    """The share of training that is over."""


@dataclass(frozen=True, slots=True, eq=False)
class Objective:
    """A module, and the loss that it alone learns from. Adversarial methods have several, which take turns."""

    module: nn.Module
    loss: Callable[[Batch], torch.Tensor]
    optimiser: Optimizer
    schedule: LRScheduler | None = None


@dataclass(frozen=True, slots=True)
class Run:
    device: torch.device
    seed: tuple[int, ...] = (0,)
    checkpoints: Path | None = None
    """A folder that belongs to one training, with its data and settings."""
    mixed_precision: bool | None = None
    """By default, on CUDA only."""

    def part(self, number: int) -> "Run":
        """For one of several networks. Its random numbers do not depend on which others are trained."""
        return replace(self, seed=(*self.seed, number))

    def seed_torch(self) -> None:
        torch.manual_seed(int(np.random.SeedSequence(self.seed).generate_state(1)[0]))


Draw = Callable[[int], tuple[torch.Tensor, torch.Tensor]]
"""The inputs and labels of a step. They must depend on its number alone, or a resumed run would differ."""


def optimise(objectives: Sequence[Objective], draw: Draw, steps: int, run: Run, progress: Progress = SILENT) -> None:
    kind = run.device.type
    is_mixed = kind == "cuda" if run.mixed_precision is None else run.mixed_precision
    scaler = torch.amp.GradScaler(kind, enabled=is_mixed and kind == "cuda")
    parts = [part for one in objectives for part in (one.module, one.optimiser, one.schedule) if part is not None]
    checkpoint = _Checkpoint([*parts, scaler], run)
    for objective in objectives:
        objective.module.train()
    for step in range(checkpoint.restore(), steps):
        try:
            progress(step / steps)
        except Cancelled:
            checkpoint.save(step)
            raise
        inputs, labels = draw(step)
        batch = Batch(inputs.to(run.device), labels.to(run.device), step / steps)
        for objective in objectives:
            objective.optimiser.zero_grad()
            with torch.autocast(kind, enabled=is_mixed):
                loss = objective.loss(batch)
            scaler.scale(loss).backward(inputs=list(objective.module.parameters()))
            scaler.step(objective.optimiser)
            if objective.schedule:
                objective.schedule.step()
        scaler.update()
        if step + 1 == steps or checkpoint.is_due:
            checkpoint.save(step + 1)
    for objective in objectives:
        objective.module.eval()


class _Checkpoint:
    def __init__(self, parts: list[Any], run: Run) -> None:
        self._parts, self._device = parts, run.device
        self._path = run.checkpoints and run.checkpoints / f"{'-'.join(map(str, run.seed))}.pt"
        self._saved_at = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS

    def save(self, steps_done: int) -> None:
        if self._path:
            content = io.BytesIO()
            torch.save((steps_done, [part.state_dict() for part in self._parts], self._random.get_rng_state()), content)
            write_if_possible(self._path, content.getvalue())
        self._saved_at = time.monotonic()

    def restore(self) -> int:
        """Returns how many steps were done. A damaged checkpoint costs only time."""
        if not self._path:
            return 0
        try:
            steps_done, states, random_state = torch.load(self._path, "cpu", weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return 0
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(state)
        self._random.set_rng_state(random_state)
        return steps_done

    @property
    def _random(self) -> Any:
        return torch if self._device.type == "cpu" else torch.get_device_module(self._device)
