"""All videos in one lane: their ribbons, the time for each activity, and what follows what."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..jobs.progress import SILENT, Progress
from ..labels import LabelClass, Recording
from ..project import Project
from ..truth import agreed, stored_tracks

Place = tuple[Recording, int]


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    """What happens in one video. Each row of the arrays is a stretch, with its start and stop."""

    recording: Recording
    frames: np.ndarray
    seconds: np.ndarray
    kinds: np.ndarray
    """Places in the overview's classes."""

    @property
    def percent_labelled(self) -> float:
        return 100 * float(np.diff(self.frames).sum()) / self.recording.frames


@dataclass(frozen=True, slots=True)
class Activity:
    name: str
    videos: int
    segments: int
    total_seconds: float
    mean_seconds_per_video: float
    sd_seconds_per_video: float | None
    median_segment_seconds: float


@dataclass(frozen=True, slots=True, eq=False)
class Overview:
    lane: str
    classes: Sequence[LabelClass]
    courses: Sequence[Course]

    def activities(self) -> list[Activity]:
        """Means are over the videos in which it occurs."""
        found = []
        for kind, label in enumerate(self.classes):
            own = [lengths for one in self.courses if len(lengths := np.diff(one.seconds[one.kinds == kind]).ravel())]
            if totals := [float(lengths.sum()) for lengths in own]:
                spread = float(np.std(totals, ddof=1)) if len(totals) > 1 else None
                median = float(np.median(np.concatenate(own)))
                found.append(
                    Activity(
                        label.name, len(own), sum(map(len, own)), sum(totals), float(np.mean(totals)), spread, median
                    )
                )
        return found

    def occurrences(self, kind: int) -> list[Place]:
        return [(one.recording, start) for one in self.courses for start in one.frames[one.kinds == kind, 0].tolist()]

    def transitions(self) -> dict[tuple[int, int], list[Place]]:
        """Where one class is followed by another, at once or after a gap."""
        found: dict[tuple[int, int], list[Place]] = {}
        for one in self.courses:
            for before, after, start in zip(
                one.kinds.tolist(), one.kinds[1:].tolist(), one.frames[1:, 0].tolist(), strict=False
            ):
                if before != after:
                    found.setdefault((before, after), []).append((one.recording, start))
        return found


def overview_of(
    folder: Path, lane: str | None = None, rater: str | None = None, progress: Progress = SILENT
) -> Overview:
    """Of one rater, or else of what is settled or undisputed."""
    with Project(folder) as project:
        chosen, classes, courses = project.lanes.choose(lane), project.classes.all(), []
        kinds = {label.id: place for place, label in enumerate(classes)}
        for recording, _ in progress.over(project.recordings.all()):
            segments = [
                one for one in agreed(stored_tracks(project, recording, chosen.id, rater)) if one.label in kinds
            ]
            frames = np.array([(one.start, one.stop) for one in segments], int).reshape(-1, 2)
            seconds = project.recordings.clock(recording).edges[frames]
            courses.append(Course(recording, frames, seconds, np.array([kinds[one.label] for one in segments], int)))
    return Overview(chosen.name, classes, courses)
