"""The one label of each frame that training, scoring and ribbons take as true."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from .labels import CONSENSUS, LabelClass, Recording, Segment, Track
from .model_card import ModelCard
from .project import Project
from .segment_edits import paint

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


def settled(tracks: Mapping[Track, Sequence[Segment]]) -> list[Sequence[Segment]]:
    """One lane's tracks, with the consensus laid over each of them."""
    consensus = next((confirmed(own) for track, own in tracks.items() if track.rater == CONSENSUS), [])
    return [paint(own, consensus) for track, own in tracks.items() if track.rater != CONSENSUS] or [consensus]


def agreed(tracks: Sequence[Sequence[Segment]]) -> list[Segment]:
    """What nobody disputes. Of one track, that is its own segments."""
    if len(tracks) == 1:
        return confirmed(tracks[0])
    stretches = ((start, stop, set(filter(None, labels))) for start, stop, labels in side_by_side(tracks))
    return runs_of([Segment(start, stop, labels.pop()) for start, stop, labels in stretches if len(labels) == 1])


def runs_of(segments: Sequence[Segment]) -> list[Segment]:
    """Neighbours of one class as one, and without open ends."""
    runs: list[Segment] = []
    for one in confirmed(segments):
        goes_on = bool(runs) and (runs[-1].stop, runs[-1].label) == (one.start, one.label)
        runs.append(replace(runs.pop(), stop=one.stop) if goes_on else one)
    return runs


def side_by_side(tracks: Sequence[Sequence[Segment]]) -> Iterator[tuple[int, int, tuple[str | None, ...]]]:
    """Each stretch between any two boundaries, with every track's confirmed label for it."""
    edges = np.unique([edge for own in tracks for one in own for edge in (one.start, one.confirmed_stop)]).astype(int)
    columns = []
    for own in tracks:
        places = np.searchsorted([one.confirmed_stop for one in own], edges[:-1], "right")
        is_inside = np.array([*(one.start for one in own), np.inf])[places] <= edges[:-1]
        columns.append(
            [
                own[place].label if inside else None
                for place, inside in zip(places.tolist(), is_inside.tolist(), strict=True)
            ]
        )
    return zip(edges[:-1].tolist(), edges[1:].tolist(), zip(*columns, strict=True), strict=True)


def confirmed(segments: Sequence[Segment]) -> list[Segment]:
    return [replace(one, stop=one.open_from, open_from=None) if one.open_from else one for one in segments]


def stored_tracks(
    project: Project, recording: Recording, lane: str, rater: str | None = None
) -> list[Sequence[Segment]]:
    """One rater's, or else everybody's as the consensus has settled them."""
    tracks = {one: project.segments.of(one) for one in project.segments.tracks(recording.id) if one.lane == lane}
    return settled(tracks) if rater in (None, CONSENSUS) else [own for one, own in tracks.items() if one.rater == rater]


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
