"""Benchmarks. They call the same training, prediction and scoring as the commands, and so give the same figures."""

import hashlib
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import UserError
from ...core.files import files_in, write_if_possible
from ...core.importing import import_labels
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Recording
from ...core.project import Project, is_project
from ...core.project.adding import add_videos
from ...core.scoring import score
from ...core.video.file import VIDEO_SUFFIXES
from ..devices import device_named, memory_explained
from ..team import Team
from .protocol import JigsawsTask, published
from .settings import TrainingOptions
from .training import train_without_threshold

Row = dict[str, Any]
_TRIAL = re.compile(r"(.*_[A-Z]\d\d(\d))(?:_capture1)?")
_FIGURES = ("accuracy", "auroc", "oscr", "edit", "f1_10", "f1_25", "f1_50")


def benchmark_jigsaws(
    data: Path, task: JigsawsTask, work: Path, options: TrainingOptions, progress: Progress = SILENT
) -> Row:
    """Each fold leaves out one repetition of every surgeon. Folds that `work` already holds are not run again."""
    team = Team.joined(device_named(options.device))
    study = team.from_leader(lambda: _import_task(data, task, work, progress.part(0, 0.05)))
    with Project(study) as project:
        labelled = project.segments.frames_labelled()
        repetition_of = {
            one: int(trial[2])
            for one in project.recordings.all()
            if one.id in labelled and (trial := _TRIAL.fullmatch(one.name))
        }
        present = [label.name for label in project.classes.trainable()]
        options = replace(options, unknown=[name for name in present if name not in task.known])
        ignored = [name for name in options.unknown if name not in task.unknown]
    if len(set(repetition_of.values())) < 2:
        raise UserError(
            f"{data} has labelled videos of fewer than two repetitions of {task.name}, so there are no folds."
        )
    folds = []
    for repetition, step in progress.part(0.05, 1).over(sorted(set(repetition_of.values()))):
        tested = [one for one, own in repetition_of.items() if own == repetition]
        learned = [one.name for one in repetition_of if one not in tested]
        figures = _run_split(study, tested, replace(options, videos=learned), ignored, step)
        folds.append({"repetition": repetition, **figures})
    means = {name: _mean([fold[name] for fold in folds]) for name in _FIGURES}
    paper, is_same = published(task, options.recipe.method, options.recipe.terms)
    beside = dict(zip(_FIGURES, paper, strict=False)) | {"is_same": is_same}
    return {"task": task.name, **_named(options), **means, "folds": folds, "paper": beside}


def benchmark_project(study: Path, test: Sequence[str], options: TrainingOptions, progress: Progress = SILENT) -> Row:
    """One fixed split: it learns from every other labelled video. Only the project's cache is written to."""
    with Project(study) as project:
        tested, labelled = [project.recordings.named(name) for name in test], project.segments.frames_labelled()
        learned = [one.name for one in project.recordings.all() if one.id in labelled and one not in tested]
    if not tested or not learned or any(one.id not in labelled for one in tested):
        raise UserError("A benchmark needs labelled videos to test on, named with --test, and others to learn from.")
    figures = _run_split(study, tested, replace(options, videos=learned), (), progress)
    return {**_named(options), **figures, "folds": [figures]}


def _named(options: TrainingOptions) -> Row:
    return {"method": options.recipe.method, "preset": options.recipe.preset or None, "title": options.recipe.title}


@memory_explained()
def _run_split(
    study: Path, tested: Sequence[Recording], options: TrainingOptions, ignored: Sequence[str], progress: Progress
) -> Row:
    """The figures are kept in the project's cache, for as long as nothing in it is edited."""
    with Project(study) as project:
        recordings, team = project.recordings, Team.joined(device_named(options.device))
        last_edit = project.store.value("SELECT id FROM edits ORDER BY number DESC")
        inputs = repr((version("endolab"), last_edit, tested, options, ignored))
        kept = project.cache.root / f"split-{hashlib.sha256(inputs.encode()).hexdigest()[:16]}.json"
        if figures := team.from_leader(lambda: _kept_figures(kept)):
            return figures
        predictor = train_without_threshold(project, options, progress.part(0, 0.8))
        own = [
            predictor.whole(recordings.video(one), recordings.clock(one), one.region, step)
            for one, step in progress.part(0.8, 1, "Predicting").over(team.share(tested))
        ]
        predictions = dict(zip(tested, team.in_order(own), strict=True))
        scored = score(project, predictions, lane=options.lane, rater=options.rater, ignored=ignored)
    figures = asdict(scored.figures) | asdict(scored.segments) | {"videos": scored.videos}
    write_if_possible(kept, json.dumps(figures).encode())
    return figures


def _kept_figures(path: Path) -> Row | None:
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    return None


def _import_task(data: Path, task: JigsawsTask, work: Path, progress: Progress) -> Path:
    """`data` is the task's folder, or any folder above it."""
    files = [
        path
        for path in files_in(data, (".txt", *VIDEO_SUFFIXES))
        if path.stem.startswith(task.name) and _TRIAL.fullmatch(path.stem)
    ]
    videos = [path for path in files if path.suffix != ".txt"]
    filmed = {path.stem.removesuffix("_capture1") for path in videos}
    # The kinematics have the same names as the transcriptions.
    labels = [path for path in files if path.parent.name.lower() == "transcriptions" and path.stem in filmed]
    if not labels:
        raise UserError(
            f"{data} has no trials of {task.name}: videos such as {task.name}_B001_capture1.avi, "
            "with their transcriptions folder."
        )
    study = work / f"{task.name}.endolab"
    if not is_project(study):
        Project.create(study).close()
    if refused := add_videos(study, videos, progress).refused:
        raise UserError("\n".join(refused.values()))
    import_labels(study, labels)
    return study


def _mean(values: list[float | None]) -> float | None:
    """A fold with no unknown frames has no AUROC."""
    present = [value for value in values if value is not None]
    return float(np.mean(present)) if present else None
