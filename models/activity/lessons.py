"""What a project's labels give a model to learn from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.errors import UserError
from ...core.jobs.progress import Progress
from ...core.labels import UNKNOWN, LabelClass, Lane, Recording
from ...core.project import Project
from ...core.truth import UNLABELLED, stored_truth
from ...core.words import counted, listed
from ..team import Team
from .features import Reader
from .samples import BLOCK, VideoSamples
from .sequences import CUT, LabelledSequence, labelled_sequence
from .settings import TrainingOptions

_WITHHELD = UNLABELLED - 1


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    recording: Recording
    fingerprint: str
    samples: VideoSamples
    labels: np.ndarray
    """For each sample, its class's place in the project's classes, or CUT."""

    @property
    def blocks(self) -> list[int]:
        return np.unique(np.flatnonzero(self.labels != CUT) // BLOCK).tolist()

    def thinned(self, stride: int) -> "Lesson":
        labels, known = np.full_like(self.labels, CUT), self.labels != CUT
        for label in np.unique(self.labels[known]):
            labels[np.flatnonzero(self.labels == label)[::stride]] = label
        return Lesson(self.recording, self.fingerprint, self.samples, labels)

    def sequence(self, learned: list[int], stride: int, progress: Progress) -> LabelledSequence:
        """`learned` are the places of the model's classes."""
        known = self.labels != CUT
        read = self.samples.read(self.blocks, progress.named(f"Watching {self.recording.name}"))
        inputs = [rows[known[block * BLOCK :][:BLOCK]] for block, rows in zip(self.blocks, read, strict=True)]
        labels = np.searchsorted(learned, self.labels[known])
        return labelled_sequence(np.concatenate(inputs), labels, self.samples.frames[known], stride)


def truths_in(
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
    check_enough({int(label) for truth in truths.values() for label in np.unique(truth) if label >= 0}, notes)
    return truths


def lessons_of(
    project: Project, truths: dict[Recording, np.ndarray], reader: Reader, options: TrainingOptions, notes: list[str]
) -> list[Lesson]:
    lessons = []
    for recording, truth in truths.items():
        try:
            video = project.recordings.video(recording)
        except UserError as error:
            if options.videos:
                raise
            notes.append(f"{error} It was left out.")
            continue
        samples = reader.samples(video, project.recordings.clock(recording), recording.region)
        labels = truth[samples.frames]
        # A sample's motion is measured from the sample before, so that one must not be withheld either.
        follows_withheld = np.append(False, labels[:-1] == _WITHHELD)
        labels = np.where((labels < 0) | follows_withheld, CUT, labels)
        if (labels != CUT).any():
            lessons.append(Lesson(recording, video.fingerprint, samples, labels))
    return lessons


def watch_together(lessons: Sequence[Lesson], team: Team, progress: Progress) -> None:
    """Each process puts the features of a stretch of every video in the cache, where the others then find them."""
    for lesson, step in progress.named("Watching").over(lessons):
        own = np.array_split(lesson.blocks, team.count)[team.number].tolist()
        for _ in lesson.samples.read(lesson.samples.missing(own), step):
            pass
    team.wait()


def check_enough(learned: Collection[int], notes: list[str]) -> None:
    if len(learned) < 2:
        has = f"Training needs labels of at least two classes, and has {counted(len(learned), 'class')}."
        raise UserError(" ".join([has, *notes[:3], "Label a few seconds of each, or withhold fewer."]))
