"""The default model: temporal heads and a memory of the training samples, which vote together."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from ...core.jobs.progress import SILENT, Progress
from ..artefact import Tensors, prefixed, under
from ..team import ALONE
from ..training_loop import Batch, Objective, Run, optimise
from . import head, memory
from .classifier import Classifier, Task, Verdicts
from .head import Head
from .memory import Memory, contexts_of
from .projection import HEAD_INPUTS, Projection
from .sequences import LabelledSequence
from .timing import View
from .windows import Windows

_WEIGHT_OF_MEMORY_IN_VOTE = 40
_WEIGHT_OF_MEMORY_IN_SCORE = 4
_WEIGHT_OF_TOP_LOGIT_IN_SCORE = 0.15
_TEMPERATURE = 3
_VOTE_SMOOTHING_STEPS = 4
_SCORE_SMOOTHING_STEPS = 3
_REACH = max(head.REACH, memory.REACH) + 2 * _VOTE_SMOOTHING_STEPS


class TemporalClassifier(Classifier):
    def __init__(self, task: Task, projection: Projection, heads: list[Head], remembered: Memory) -> None:
        self._view, self._projection, self._heads, self._memory = _view_of(task), projection, heads, remembered

    @classmethod
    def fit(cls, sequences: list[LabelledSequence], task: Task, run: Run, progress: Progress = SILENT) -> Self:
        run.seed_torch()
        raw, view = [torch.from_numpy(sequence.features) for sequence in sequences], _view_of(task)
        projection = Projection.fit(raw, run.device)
        projected = [projection(own) for own in raw]
        labels = [torch.from_numpy(sequence.labels).long().to(run.device) for sequence in sequences]
        windows = Windows([inputs for inputs, _ in projected], labels, task.recipe.schedule.batch)
        # A head is too small to divide, so a team's processes train whole ones.
        own_heads = [
            _trained_head(windows, task, replace(run.part(number), team=ALONE), step).cpu()
            for number, step in progress.over(run.team.share(range(task.recipe.heads)))
        ]
        heads = [one.to(run.device) for one in run.team.in_order(own_heads)]
        samples = ((_embed(heads, own), contexts_of(parts, view)) for own, parts in projected)
        return cls(task, projection, heads, Memory.of(samples, labels, task.classes))

    @classmethod
    def from_tensors(cls, tensors: Tensors, task: Task, device: torch.device) -> Self:
        tensors = {name: tensor.to(device) for name, tensor in tensors.items()}
        heads = [Head(HEAD_INPUTS, task.classes, _view_of(task)) for _ in range(task.recipe.heads)]
        nn.ModuleList(heads).to(device).eval().load_state_dict(under("heads", tensors))
        remembered = Memory(**under("memory", tensors)).as_type(torch.float32)
        return cls(task, Projection(**under("projection", tensors)), heads, remembered)

    def tensors(self) -> Tensors:
        return (
            prefixed("heads", nn.ModuleList(self._heads).state_dict())
            | prefixed("projection", self._projection._asdict())
            | prefixed("memory", self._memory.as_type(torch.float16)._asdict())
        )

    def judge_stream(self, pieces: Iterable[np.ndarray]) -> Iterator[Verdicts]:
        back, ahead = self._view.reach(_REACH)
        held, judged = None, 0
        for piece in pieces:
            projected = torch.cat(self._projection(torch.from_numpy(piece)), 1)
            held = projected if held is None else torch.cat([held, projected])
            settled = len(held) - ahead
            if settled > judged:
                yield self._verdicts(held, slice(judged, settled))
                held, judged = held[max(settled - back, 0) :], min(settled, back)
        if held is not None and judged < len(held):
            yield self._verdicts(held, slice(judged, None))

    @torch.no_grad()
    def _verdicts(self, projected: Tensor, steps: slice) -> Verdicts:
        view, embeddings = self._view, _embed(self._heads, projected[:, :HEAD_INPUTS])
        contexts = contexts_of(projected[:, HEAD_INPUTS:], view)
        logits = torch.stack([one.logits(own) for one, own in zip(self._heads, embeddings, strict=True)]).mean(0)
        distances = self._memory.distance_to_each_class(contexts)
        votes = ((logits - _WEIGHT_OF_MEMORY_IN_VOTE * distances) / _TEMPERATURE).softmax(-1)
        votes = view.smoothed(view.smoothed(votes, _VOTE_SMOOTHING_STEPS), _VOTE_SMOOTHING_STEPS)
        scores = self._memory.distance_in_embedding(embeddings) + _WEIGHT_OF_MEMORY_IN_SCORE * distances.amin(-1)
        scores -= _WEIGHT_OF_TOP_LOGIT_IN_SCORE * logits.amax(-1)
        scores = view.smoothed(scores[:, None], _SCORE_SMOOTHING_STEPS)[:, 0]
        return Verdicts.of(
            votes[steps], scores[steps], nn.functional.normalize(embeddings, dim=-1).transpose(0, 1).flatten(1)[steps]
        )


def _view_of(task: Task) -> View:
    return View(looks_ahead=task.recipe.method != "look-back")


@torch.no_grad()
def _embed(heads: list[Head], inputs: Tensor) -> Tensor:
    return torch.cat([one(inputs[None]) for one in heads])


def _trained_head(windows: Windows, task: Task, run: Run, progress: Progress) -> Head:
    run.seed_torch()
    trained, schedule = Head(HEAD_INPUTS, task.classes, _view_of(task)).to(run.device), task.recipe.schedule

    def loss(batch: Batch) -> Tensor:
        return nn.functional.cross_entropy(trained.logits(trained(batch.inputs)).flatten(0, 1), batch.labels.flatten())

    steps = schedule.steps(windows.draws_per_epoch)
    optimiser = torch.optim.AdamW(trained.parameters(), weight_decay=0.01, fused=True)
    cycle = torch.optim.lr_scheduler.OneCycleLR(optimiser, schedule.learning_rate, total_steps=steps)
    objective = Objective(trained, loss, optimiser, cycle)
    optimise([objective], lambda step: windows.draw([*run.seed, step]), steps, run, progress)
    return trained
