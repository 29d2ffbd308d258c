"""Fits a classifier and its threshold to labelled features. It needs torch, but no video and no project."""

from dataclasses import dataclass, replace

import numpy as np
import torch

from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from .head import Head
from .memory import Memory
from .methods import Method, method_named
from .model import Classifier
from .projection import Projection
from .sequences import LabelledSequence, split_for_threshold
from .settings import Recipe
from .windows import Windows


@dataclass(frozen=True, slots=True)
class Fitted:
    classifier: Classifier
    threshold: float
    held_out_accuracy: float
    held_out_by_recording: bool


def fit(
    sequences: list[LabelledSequence],
    classes: int,
    recipe: Recipe,
    device: torch.device,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Fitted:
    """A trial classifier sets the threshold on frames that it has not seen. The final one then learns from all."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    split = split_for_threshold(sequences, random)
    if not split.held_out:
        raise UserError("There is too little to learn from. Label at least a few seconds of each class.")
    share = 1 / (recipe.heads + 1)
    trial = fit_classifier(
        split.learned,
        classes,
        replace(recipe, heads=1),
        device,
        random,
        progress.part(0, share, "Setting the threshold"),
    )
    best, scores = map(
        np.concatenate, zip(*(trial.judge(sequence.features) for sequence in split.held_out), strict=True)
    )
    accuracy = 100 * float(np.mean(best == np.concatenate([sequence.labels for sequence in split.held_out])))
    final = fit_classifier(sequences, classes, recipe, device, random, progress.part(share, 1, "Training"))
    return Fitted(final, float(np.quantile(scores, recipe.accepted_share)), accuracy, split.by_recording)


def fit_classifier(
    sequences: list[LabelledSequence],
    classes: int,
    recipe: Recipe,
    device: torch.device,
    random: np.random.Generator,
    progress: Progress = SILENT,
) -> Classifier:
    method = method_named(recipe.method)
    raw = [torch.from_numpy(sequence.features) for sequence in sequences]
    projection = Projection.fit(raw, device)
    features = [projection(own) for own in raw]
    labels = [torch.from_numpy(sequence.labels).long().to(device) for sequence in sequences]
    windows = Windows(features, labels, recipe, random)
    heads = [Head(projection.size, classes).to(device) for _ in range(recipe.heads)]
    for head, step in progress.over(heads):
        _train(head, method, windows, recipe, step)
    classifier = Classifier(method, projection, heads)
    if not method.needs_memory:
        return classifier
    return replace(classifier, memory=Memory.of(features, [classifier.embed(own) for own in features], labels))


def _train(head: Head, method: Method, windows: Windows, recipe: Recipe, progress: Progress) -> None:
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, recipe.learning_rate, total_steps=recipe.steps)
    head.train()
    for step in range(recipe.steps):
        progress(step / recipe.steps)
        features, labels = windows.draw()
        optimiser.zero_grad()
        method.loss(head, head(features).flatten(0, 1), labels.flatten()).backward()
        optimiser.step()
        schedule.step()
    head.eval()
