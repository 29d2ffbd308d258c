"""The one label of each frame that training, scoring and ribbons take as true."""

from collections.abc import Iterable, Sequence

import numpy as np

from .labels import LabelClass, Recording, Segment
from .model_card import ModelCard
from .project import Project

UNLABELLED = -1
_DISPUTED = -2


def truth_of(tracks: Iterable[Sequence[Segment]], classes: Sequence[LabelClass], frames: int) -> np.ndarray:
    """Each frame's place in `classes`. Open ends, and frames on which the tracks disagree, count as unlabelled.

    So does a class that was added after `classes` was read.
    """
    place_of = {label.id: place for place, label in enumerate(classes)}
    truth = np.full(frames, UNLABELLED, np.int16)
    for segments in tracks:
        for segment in segments:
            span, place = truth[segment.start : segment.confirmed_stop], place_of.get(segment.label, UNLABELLED)
            span[:] = np.where((span == UNLABELLED) | (span == place), place, _DISPUTED)
    return np.maximum(truth, UNLABELLED)


def stored_tracks(project: Project, recording: Recording, lane: str, rater: str | None = None) -> list[list[Segment]]:
    tracks = project.segments.tracks(recording.id)
    return [project.segments.of(track) for track in tracks if track.lane == lane and rater in (None, track.rater)]


def stored_truth(
    project: Project, recording: Recording, classes: Sequence[LabelClass], lane: str, rater: str | None = None
) -> np.ndarray:
    return truth_of(stored_tracks(project, recording, lane, rater), classes, recording.frames)


def places_of_predicted(
    project: Project, names: Sequence[str], card: ModelCard | None, classes: Sequence[LabelClass]
) -> np.ndarray:
    """For each of a model's classes, its place in the project's `classes`, or UNLABELLED if it has none."""
    ids = dict(zip(card.classes, card.class_ids, strict=True)) if card else {}
    successors = (project.classes.successor(ids.get(name), name) for name in names)
    return np.array([classes.index(label) if label in classes else UNLABELLED for label in successors])
