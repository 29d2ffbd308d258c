"""Training batches, which depend on their step's number alone."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future

import numpy as np
import torch

from ...calibration.poses.data_set import DataSet
from ...calibration.poses.examples import Example
from ...core.errors import UserError
from ..training_loop import Run
from .augmenting import AUGMENTATIONS
from .channels import channel_weights, channels_of
from .settings import Preset

IS_THERE, HAS_POSE, BOX, CHANNELS = 0, 1, slice(2, 6), slice(6, None)
"""The columns of an instrument's label."""
_FEWEST_PIXELS = 12
Prepared = tuple[np.ndarray, np.ndarray]


class Batches:
    """The inputs have the coverage as a fourth channel. The next step's are made while this one is learned."""

    def __init__(self, data: DataSet, real: Sequence[Example], preset: Preset, run: Run, threads: Executor) -> None:
        self._data, self._numbers, self._real, self._seed, self._threads = data, data.numbers(), real, run.seed, threads
        if not self._numbers:
            raise UserError(f"{data.folder} has no pictures yet. Render some with pose synth.")
        if run.team.count > preset.batch:
            raise UserError(f"A batch has {preset.batch} pictures, so at most that many processes can share it.")
        self._places = run.team.share(range(preset.batch))
        self._real_count = preset.real_in_a_batch if real else 0
        self._synthetic_count = preset.batch - self._real_count
        self._augmentations = [one for name, one in AUGMENTATIONS.items() if name not in preset.without]
        self._coming: dict[int, list[Future[Prepared]]] = {}

    def __call__(self, step: int) -> tuple[torch.Tensor, torch.Tensor]:
        these = self._coming.get(step) or self._begun(step)
        self._coming = {step + 1: self._begun(step + 1)}
        pictures, labels = zip(*(one.result() for one in these), strict=True)
        return _stacked(pictures), _stacked(labels)

    def _begun(self, step: int) -> list[Future[Prepared]]:
        return [self._threads.submit(self._prepared, step, place) for place in self._places]

    def _prepared(self, step: int, place: int) -> Prepared:
        if place < self._synthetic_count:
            example = self._data.read(
                self._numbers[self._turn(step * self._synthetic_count + place, len(self._numbers))]
            )
        else:
            example = self._real[self._turn(step * self._real_count + place - self._synthetic_count, len(self._real))]
        random = np.random.default_rng([*self._seed, step, place])
        for augmentation in self._augmentations:
            example = augmentation(example, random)
        linkage = self._data.linkage
        labels = np.zeros((max(len(example.poses), 1), CHANNELS.start + len(channel_weights(linkage))), np.float32)
        for instrument, (row, pose) in enumerate(zip(labels, example.poses, strict=False)):
            row[IS_THERE] = np.count_nonzero(example.mask == instrument + 1) >= _FEWEST_PIXELS
            row[BOX] = example.box(instrument)
            if pose:
                row[HAS_POSE], row[CHANNELS] = 1, channels_of(pose, linkage, example.camera)
        return np.dstack([example.picture * example.aperture.mask[..., None], example.coverage]), labels

    def _turn(self, position: int, count: int) -> int:
        """Each comes once in an epoch."""
        return np.random.default_rng([*self._seed, position // count]).permutation(count)[position % count]


def _stacked(arrays: Sequence[np.ndarray]) -> torch.Tensor:
    """Smaller ones are filled up with zeros."""
    stack = np.zeros((len(arrays), *np.max([one.shape for one in arrays], axis=0)), arrays[0].dtype)
    for place, one in zip(stack, arrays, strict=True):
        place[tuple(map(slice, one.shape))] = one
    return torch.from_numpy(stack)
