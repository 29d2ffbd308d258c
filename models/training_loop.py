"""The one training loop: mixed precision on a GPU, several processes, checkpoints, and resuming to the same result."""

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
from .devices import sent
from .team import ALONE, Team

_SECONDS_BETWEEN_CHECKPOINTS = 60


@dataclass(frozen=True, slots=True, eq=False)
class Batch:
    inputs: torch.Tensor
    labels: torch.Tensor
    elapsed: float = 0.0
    """The share of training that is over."""

    def in_pieces(self, count: int) -> list["Batch"]:
        pieces = zip(self.inputs.tensor_split(count), self.labels.tensor_split(count), strict=True)
        return [Batch(*piece, self.elapsed) for piece in pieces]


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
    team: Team = ALONE
    """Each of its processes learns from a share of every batch."""

    def part(self, number: int) -> "Run":
        """For one of several networks. Its random numbers do not depend on which others are trained."""
        return replace(self, seed=(*self.seed, number))

    def seed_torch(self) -> None:
        torch.manual_seed(int(np.random.SeedSequence(self.seed).generate_state(1)[0]))


Draw = Callable[[int], tuple[torch.Tensor, torch.Tensor]]
"""The inputs and labels of a step. They must depend on its number alone, or a resumed run would differ."""


def optimise(objectives: Sequence[Objective], draw: Draw, steps: int, run: Run, progress: Progress = SILENT) -> None:
    gradients = _Gradients(run)
    scaler = gradients.scaler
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
        batch = Batch(sent(inputs, run.device), sent(labels, run.device), step / steps)
        for objective in objectives:
            gradients.of(objective, batch)
            scaler.step(objective.optimiser)
            if objective.schedule:
                objective.schedule.step()
        scaler.update()
        if step + 1 == steps or checkpoint.is_due:
            checkpoint.save(step + 1)
    for objective in objectives:
        objective.module.eval()


class _Gradients:
    """When the GPU's memory runs out, a batch is taken in ever more pieces, whose gradients add up."""

    def __init__(self, run: Run) -> None:
        self._kind, self._team, self._pieces = run.device.type, run.team, 1
        self._is_mixed = self._kind == "cuda" if run.mixed_precision is None else run.mixed_precision
        self.scaler = torch.amp.GradScaler(self._kind, enabled=self._is_mixed and self._kind == "cuda")

    def of(self, objective: Objective, batch: Batch) -> None:
        while True:
            try:
                return self._add_up(objective, batch)
            except torch.OutOfMemoryError:
                # A batch norm needs two rows, and the others of a team are already waiting for this step.
                if len(batch.labels) < 4 * self._pieces or self._team.count > 1:
                    raise
                self._pieces *= 2

    def _add_up(self, objective: Objective, batch: Batch) -> None:
        parameters = list(objective.module.parameters())
        objective.optimiser.zero_grad()
        for piece in batch.in_pieces(self._pieces):
            with torch.autocast(self._kind, enabled=self._is_mixed):
                loss = objective.loss(piece) * (len(piece.labels) / len(batch.labels))
            self.scaler.scale(loss).backward(inputs=parameters)
        self._team.average_gradients(parameters)


class _Checkpoint:
    def __init__(self, parts: list[Any], run: Run) -> None:
        self._parts, self._device, self._team = parts, run.device, run.team
        self._path = run.checkpoints and run.checkpoints / f"{'-'.join(map(str, run.seed))}.pt"
        self._saved_at = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS

    def save(self, steps_done: int) -> None:
        if self._path and self._team.leads:
            content = io.BytesIO()
            torch.save((steps_done, [part.state_dict() for part in self._parts], self._random.get_rng_state()), content)
            write_if_possible(self._path, content.getvalue())
        self._saved_at = time.monotonic()

    def restore(self) -> int:
        """Returns how many steps were done. A damaged checkpoint costs only time."""
        stored = self._team.from_leader(self._read)
        if stored is None:
            return 0
        steps_done, states, random_state = stored
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(state)
        self._random.set_rng_state(random_state)
        return steps_done

    def _read(self) -> Any:
        try:
            return self._path and torch.load(self._path, "cpu", weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return None

    @property
    def _random(self) -> Any:
        return torch if self._device.type == "cpu" else torch.get_device_module(self._device)
