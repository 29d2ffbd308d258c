"""The job that trains a model on a project's labels."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import UNKNOWN, LabelClass, Lane, Recording, new_id
from ...core.model_card import ModelCard
from ...core.outputs import check_output
from ...core.project import Project
from ...core.truth import UNLABELLED, stored_truth
from ...core.words import counted, listed
from ..artefact import prefixed, save_artefact
from ..devices import device_named, memory_explained
from ..weights import pretrained
from .encoder import Encoder
from .features import BLOCK, VideoFeatures
from .fitting import fit
from .methods import method_named
from .results import Trained
from .sequences import CUT, LabelledSequence, labelled_sequence, stride_for
from .settings import PRETRAINED, Preprocessing, TrainingOptions

_FITTING_COSTS_BLOCKS = 40
_WITHHELD = UNLABELLED - 1


@dataclass(frozen=True, slots=True, eq=False)
class _Lesson:
    recording: Recording
    fingerprint: str
    features: VideoFeatures
    labels: np.ndarray
    """For each sample, its class's place in the project's classes, or CUT."""

    @property
    def blocks(self) -> list[int]:
        return np.unique(np.flatnonzero(self.labels != CUT) // BLOCK).tolist()


@memory_explained()
def train(
    folder: Path, out: Path | None = None, options: TrainingOptions | None = None, progress: Progress = SILENT
) -> Trained:
    """With no `out`, the model goes among the project's runs."""
    options = options or TrainingOptions()
    notes: list[str] = []
    method_named(options.recipe.method)
    device = device_named(options.device)
    with Project(folder) as project:
        out = out or project.runs.new_model_path()
        check_output(out)
        classes, lane = project.classes.all(), project.lanes.choose(options.lane)
        truths = _truths(project, classes, lane, options, notes)
        progress(0, "Loading the pretrained network")
        encoder = Encoder(pretrained(PRETRAINED, options.weights), Preprocessing(), device)
        lessons = _lessons(project, truths, encoder, options, notes)
    learned = sorted({int(label) for lesson in lessons for label in np.unique(lesson.labels)} - {CUT})
    _check_enough(learned, notes)
    stride = stride_for([lesson.labels for lesson in lessons])
    costs = [len(lesson.features.missing(lesson.blocks)) + 0.02 for lesson in lessons]
    share = sum(costs) / (sum(costs) + _FITTING_COSTS_BLOCKS)
    sequences = [
        _sequence(lesson, learned, stride, step) for lesson, step in progress.part(0, share).over(lessons, costs)
    ]
    fitted = fit(sequences, len(learned), options.recipe, device, options.seed, progress.part(share, 1))
    if not fitted.held_out_by_recording:
        notes.append(
            "No whole video could be held out, so the threshold comes from held-out blocks of time. "
            "Expect too much grey on new videos until more are labelled."
        )
    card = ModelCard(
        id=new_id(),
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        method=options.recipe.method,
        classes=[classes[place].name for place in learned],
        class_ids=[classes[place].id for place in learned],
        lane_id=lane.id,
        threshold=fitted.threshold,
        trained_on=[lesson.fingerprint for lesson in lessons],
        settings={
            "preprocessing": asdict(encoder.preprocessing),
            "stride": stride,
            "recipe": asdict(options.recipe),
            "seed": options.seed,
        },
    )
    save_artefact(out, card, prefixed("encoder", encoder.weights) | prefixed("classifier", fitted.classifier.tensors()))
    return Trained(out, card, [lesson.recording.name for lesson in lessons], fitted.held_out_accuracy, notes)


def _truths(
    project: Project, classes: Sequence[LabelClass], lane: Lane, options: TrainingOptions, notes: list[str]
) -> dict[Recording, np.ndarray]:
    """For each recording with something to learn: each frame's class, or UNLABELLED, or _WITHHELD."""
    rater = project.rater_named(options.rater)
    withheld = [classes.index(project.classes.named(name)) for name in (*options.unknown, UNKNOWN)]
    recordings = [project.recordings.named(name) for name in options.videos] or project.recordings.all()
    truths, open_ends = {}, []
    for recording in recordings:
        truth = stored_truth(project, recording, classes, lane.id, rater)
        truth[np.isin(truth, withheld)] = _WITHHELD
        if (truth >= 0).any():
            truths[recording] = truth
        elif options.videos:
            notes.append(f"Left out {recording.name}, which has no labels to learn from.")
        if project.segments.has_open_end(recording.id, lane.id):
            open_ends.append(recording.name)
    if open_ends:
        notes.append(f"Open ends that nobody has watched were left out, in {listed(open_ends, most=3)}.")
    _check_enough({int(label) for truth in truths.values() for label in np.unique(truth) if label >= 0}, notes)
    return truths


def _lessons(
    project: Project, truths: dict[Recording, np.ndarray], encoder: Encoder, options: TrainingOptions, notes: list[str]
) -> list[_Lesson]:
    lessons = []
    for recording, truth in truths.items():
        try:
            video = project.recordings.video(recording)
        except UserError as error:
            if options.videos:
                raise
            notes.append(f"{error} It was left out.")
            continue
        features = VideoFeatures(video, project.recordings.clock(recording), recording.region, encoder)
        labels = truth[features.frames]
        # A sample's motion is measured from the sample before, so that one must not be withheld either.
        follows_withheld = np.append(False, labels[:-1] == _WITHHELD)
        labels = np.where((labels < 0) | follows_withheld, CUT, labels)
        if (labels != CUT).any():
            lessons.append(_Lesson(recording, video.fingerprint, features, labels))
    return lessons


def _check_enough(learned: Collection[int], notes: list[str]) -> None:
    if len(learned) < 2:
        has = f"Training needs labels of at least two classes, and has {counted(len(learned), 'class')}."
        raise UserError(" ".join([has, *notes[:3], "Label a few seconds of each, or withhold fewer."]))


def _sequence(lesson: _Lesson, learned: list[int], stride: int, progress: Progress) -> LabelledSequence:
    features = np.concatenate(
        list(lesson.features.read(lesson.blocks, progress.named(f"Watching {lesson.recording.name}")))
    )
    labels = np.concatenate([lesson.labels[block * BLOCK : (block + 1) * BLOCK] for block in lesson.blocks])
    return labelled_sequence(features, np.where(labels == CUT, CUT, np.searchsorted(learned, labels)), stride)
