"""The job that trains a model on a project's labels."""

import hashlib
import math
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np

from ...core.embeddings import Embeddings
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import new_id
from ...core.model_card import ModelCard
from ...core.outputs import check_output
from ...core.project import Project
from ...core.words import listed
from ..artefact import digest_of, prefixed, save_artefact
from ..devices import device_named, memory_explained
from ..team import Team
from ..training_loop import Run
from ..weights import pretrained
from .classifier import Classifier, Task
from .features import Reader
from .fitting import fit, try_out
from .lessons import Lesson, check_enough, lessons_of, truths_in, watch_together
from .predictor import Predictor
from .results import Trained
from .sequences import CUT, LabelledSequence, stride_for
from .settings import PRETRAINED, Preprocessing, TrainingOptions

_FITTING_COSTS_BLOCKS = {"": 40, "reduced": 20, "paper": 20_000}


@dataclass(frozen=True, slots=True, eq=False)
class _Course:
    """All that fitting needs."""

    lessons: list[Lesson]
    sequences: list[LabelledSequence]
    task: Task
    run: Run
    reader: Reader
    card: ModelCard
    """With a threshold that rejects nothing."""
    notes: list[str]
    progress: Progress
    """What is left of it."""

    def forget_checkpoints(self) -> None:
        self.run.team.wait()
        if self.run.checkpoints:
            shutil.rmtree(self.run.checkpoints, ignore_errors=True)


@memory_explained()
def train(
    folder: Path, out: Path | None = None, options: TrainingOptions | None = None, progress: Progress = SILENT
) -> Trained:
    """With no `out`, the model goes among the project's runs. Started again after a stop, it resumes."""
    with Project(folder) as project:
        out = out or project.runs.new_model_path()
        check_output(out)
        course = _prepare(project, options or TrainingOptions(), progress)
        sequences, task, notes = course.sequences, course.task, course.notes
        share = 1 / (task.recipe.heads + 1) if task.recipe.is_temporal else 0.45
        trial = try_out(sequences, task, course.run, course.progress.part(0, share, "Setting the threshold"))
        classifier = fit(sequences, task, course.run, course.progress.part(share, 0.95, "Training"))
        card = replace(course.card, threshold=trial.threshold, created=_now())
        if course.run.team.leads:
            _store(project, course, classifier, card, out)
        course.forget_checkpoints()
    if not trial.by_recording:
        notes.append(
            "No whole video could be held out, so the threshold comes from held-out blocks of time. "
            "Expect too much grey on new videos until more are labelled."
        )
    return Trained(out, card, [lesson.recording.name for lesson in course.lessons], trial.accuracy, notes)


def _store(project: Project, course: _Course, classifier: Classifier, card: ModelCard, out: Path) -> None:
    embedded = [
        Embeddings(sequence.frames, classifier.judge(sequence.features).embeddings)
        for sequence, _ in course.progress.part(0.95, 1, "Training").over(course.sequences)
    ]
    save_artefact(out, card, prefixed("encoder", course.reader.weights) | prefixed("classifier", classifier.tensors()))
    with suppress(UserError):  # a read-only project can still be learned from
        for lesson, embeddings in zip(course.lessons, embedded, strict=True):
            project.runs.save_embeddings(lesson.recording.id, card.id, embeddings)


def train_without_threshold(project: Project, options: TrainingOptions, progress: Progress = SILENT) -> Predictor:
    """The classifier that `train` makes, for benchmarks, none of whose figures depends on a threshold."""
    course = _prepare(project, options, progress)
    classifier = fit(course.sequences, course.task, course.run, course.progress.named("Training"))
    course.forget_checkpoints()
    return Predictor(course.card, course.reader, classifier)


def _prepare(project: Project, options: TrainingOptions, progress: Progress) -> _Course:
    recipe, device, notes = options.recipe, device_named(options.device), list[str]()
    classes, lane = project.classes.all(), project.lanes.choose(options.lane)
    truths = truths_in(project, classes, lane, options, notes)
    progress(0, "Loading the pretrained network")
    weights, preprocessing = pretrained(PRETRAINED, options.weights), Preprocessing()
    reader = Reader(recipe, preprocessing, weights, device)
    lessons = lessons_of(project, truths, reader, options, notes)
    learned = sorted({int(label) for lesson in lessons for label in np.unique(lesson.labels)} - {CUT})
    check_enough(learned, notes)
    _note_classes_not_learned(project, [classes[place].id for place in learned], options, notes)
    stride = stride_for([lesson.labels for lesson in lessons])
    if not recipe.is_temporal:  # single frames are thinned, not averaged
        lessons, stride = [lesson.thinned(stride) for lesson in lessons], 1
    costs = [len(lesson.samples.missing(lesson.blocks)) + 0.02 for lesson in lessons]
    share = sum(costs) / (sum(costs) + _FITTING_COSTS_BLOCKS[recipe.preset])
    team = Team.joined(device)
    if team.count > 1 and recipe.preset != "paper":
        watch_together(lessons, team, progress.part(0, share))
    sequences = [
        lesson.sequence(learned, stride, step) for lesson, step in progress.part(0, share).over(lessons, costs)
    ]
    card = ModelCard(
        id=new_id(),
        created=_now(),
        method=recipe.method,
        classes=[classes[place].name for place in learned],
        class_ids=[classes[place].id for place in learned],
        lane_id=lane.id,
        threshold=math.inf,
        trained_on=[lesson.fingerprint for lesson in lessons],
        settings={
            "preprocessing": asdict(preprocessing),
            "stride": stride,
            "recipe": asdict(recipe),
            "seed": options.seed,
        },
    )
    digest = hashlib.sha256(repr((version("endolab"), card.settings, card.trained_on, str(device))).encode())
    digest.update(digest_of(weights))
    for lesson in lessons:
        digest.update(repr(lesson.recording.region).encode() + lesson.labels.tobytes())
    run = Run(device, (options.seed,), project.cache.root / f"training-{digest.hexdigest()[:16]}", team=team)
    task = Task(recipe, len(learned), preprocessing, weights)
    return _Course(lessons, sequences, task, run, reader, card, notes, progress.part(share, 1))


def _note_classes_not_learned(project: Project, learned: list[str], options: TrainingOptions, notes: list[str]) -> None:
    in_use = project.segments.counts(project.lanes.choose(options.lane).id).keys() - set(learned)
    in_use -= {project.classes.named(name).id for name in options.unknown}
    if names := [label.name for label in project.classes.trainable() if label.id in in_use]:
        notes.append(f"Not learned, since the chosen videos have no labels of it: {listed(names)}.")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
