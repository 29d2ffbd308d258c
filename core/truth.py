"""The one label of each frame that training, scoring and ribbons take as true."""

from collections.abc import Iterable, Sequence

import numpy as np

from .labels import LabelClass, Recording, Segment
from .predictions import Prediction
from .project import Project

UNLABELLED = -1
_DISPUTED = -2


def truth_of(tracks: Iterable[Sequence[Segment]], classes: Sequence[LabelClass], frames: int) -> np.ndarray:
    """Each frame's place in `classes`. Open ends, and frames on which the tracks disagree, count as unlabelled."""
    place_of = {label.id: place for place, label in enumerate(classes)}
    truth = np.full(frames, UNLABELLED, np.int16)
    for segments in tracks:
        for segment in segments:
            span, place = truth[segment.start : segment.confirmed_stop], place_of[segment.label]
            span[:] = np.where((span == UNLABELLED) | (span == place), place, _DISPUTED)
    return np.maximum(truth, UNLABELLED)


def stored_truth(
    project: Project, recording: Recording, classes: Sequence[LabelClass], lane: str, rater: str | None = None
) -> np.ndarray:
    tracks = (
        track for track in project.segments.tracks(recording.id) if track.lane == lane and rater in (None, track.rater)
    )
    return truth_of(map(project.segments.of, tracks), classes, recording.frames)


def places_of_predicted(project: Project, prediction: Prediction, classes: Sequence[LabelClass]) -> np.ndarray:
    """For each of the model's classes, its place in the project's `classes`, or UNLABELLED if it has none."""
    ids = dict(zip(prediction.card.classes, prediction.card.class_ids, strict=True)) if prediction.card else {}
    successors = (project.classes.successor(ids.get(name), name) for name in prediction.classes)
    return np.array([classes.index(label) if label in classes else UNLABELLED for label in successors])
