"""How well predicted segments match, in percent. Unlike accuracy, these punish flicker."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from .arrays import runs_in

_OVERLAPS = (0.10, 0.25, 0.50)


@dataclass(frozen=True, slots=True)
class SegmentFigures:
    edit: float | None = None
    f1_10: float | None = None
    f1_25: float | None = None
    f1_50: float | None = None


def segment_figures(videos: Iterable[tuple[np.ndarray, np.ndarray]]) -> SegmentFigures:
    """The mean over videos, each given as its true and its predicted class for every frame."""
    rows = [
        (edit_score(*video), *(segment_f1(*video, overlap) for overlap in _OVERLAPS))
        for video in videos
        if len(video[0])
    ]
    return SegmentFigures(*np.mean(rows, axis=0).tolist()) if rows else SegmentFigures()


def edit_score(truth: np.ndarray, predicted: np.ndarray) -> float:
    """One minus the edit distance between the two orders of classes, as a share of the longer."""
    return 100 * Levenshtein.normalized_similarity(
        *(labels[runs_in(labels)[0]].tolist() for labels in (truth, predicted))
    )


def segment_f1(truth: np.ndarray, predicted: np.ndarray, overlap: float) -> float:
    """A predicted segment is right if its best match of the same class has that IoU, and no other has claimed it."""
    (starts, stops), guesses = runs_in(truth), runs_in(predicted)
    found = set()
    for start, stop in zip(*guesses, strict=True):
        near = np.arange(np.searchsorted(stops, start, "right"), np.searchsorted(starts, stop))
        shared = np.minimum(stops[near], stop) - np.maximum(starts[near], start)
        ious = shared / (stops[near] - starts[near] + stop - start - shared) * (truth[starts[near]] == predicted[start])
        if ious.max() >= overlap:
            found.add(near[ious.argmax()])
    return 200 * len(found) / (len(starts) + len(guesses[0]))
