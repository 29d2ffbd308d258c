"""Fits a classifier and its threshold to labelled inputs. It needs torch, but no video and no project."""

from dataclasses import dataclass, replace

import numpy as np

from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ..training_loop import Run
from .classifier import Classifier, Task, Verdicts
from .frame_classifier import FrameClassifier
from .sequences import LabelledSequence, split_for_threshold
from .settings import Recipe
from .temporal_classifier import TemporalClassifier


@dataclass(frozen=True, slots=True)
class Trial:
    threshold: float
    accuracy: float
    by_recording: bool


def kind_of(recipe: Recipe) -> type[Classifier]:
    return TemporalClassifier if recipe.is_temporal else FrameClassifier


def fit(sequences: list[LabelledSequence], task: Task, run: Run, progress: Progress = SILENT) -> Classifier:
    return kind_of(task.recipe).fit(sequences, task, run.part(1), progress)


def try_out(sequences: list[LabelledSequence], task: Task, run: Run, progress: Progress = SILENT) -> Trial:
    """A trial classifier sets the threshold, on frames that it has not seen."""
    split = split_for_threshold(sequences, np.random.default_rng(run.seed))
    if not split.held_out:
        raise UserError("There is too little to learn from. Label at least a few seconds of each class.")
    one_head = replace(task, recipe=replace(task.recipe, heads=1))
    trial = kind_of(task.recipe).fit(split.learned, one_head, run.part(2), progress)
    verdicts = Verdicts.joined(trial.judge(sequence.features) for sequence in split.held_out)
    accuracy = 100 * float(np.mean(verdicts.best == np.concatenate([sequence.labels for sequence in split.held_out])))
    return Trial(float(np.quantile(verdicts.scores, task.recipe.accepted_share)), accuracy, split.by_recording)
