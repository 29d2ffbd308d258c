"""The figures of a review by class and by video. Each entry also says which pieces it counts."""

from dataclasses import dataclass

import numpy as np

from ..comparison import Pieces
from ..labels import UNKNOWN
from ..metrics import OpenSetFigures
from . import Review


@dataclass(frozen=True, slots=True, eq=False)
class Confusion:
    """Rows are the labelled classes. Columns are the model's classes, and last what it rejects."""

    truths: list[int]
    guesses: list[str]
    frames: np.ndarray
    cells: np.ndarray
    """For each piece, its place in the flattened `frames`."""


@dataclass(frozen=True, slots=True)
class ClassFigures:
    place: int
    is_known: bool
    frames: int
    found: float
    """The share in percent that got this class, or was rejected if the model never learned it."""
    rejected: float
    precision: float | None
    """Of the frames that were accepted as this class, the share in percent that have it."""


@dataclass(frozen=True, slots=True)
class VideoFigures:
    number: int
    figures: OpenSetFigures
    rejected: float
    """In percent of the whole video."""


def confusion(review: Review, pieces: Pieces) -> Confusion:
    """The classes are in the project's order, with the known ones first, so that what is right lies on a diagonal."""
    truths = sorted(np.unique(pieces.truth).tolist(), key=lambda place: place not in review.places)
    order = np.argsort(np.where(review.places < 0, len(review.classes), review.places), kind="stable")
    row_of = np.zeros(len(review.classes), int)
    row_of[truths] = np.arange(len(truths))
    shape = len(truths), len(order) + 1
    cells = row_of[pieces.truth] * shape[1] + np.where(pieces.rejected, len(order), np.argsort(order)[pieces.guesses])
    frames = np.bincount(cells, pieces.lengths, shape[0] * shape[1]).reshape(shape)
    return Confusion(truths, [*map(review.name_of_guess, order), UNKNOWN], frames, cells)


def by_class(pieces: Pieces) -> list[ClassFigures]:
    agrees, lengths, rows = pieces.agrees, pieces.lengths, []
    for place in np.unique(pieces.truth).tolist():
        has, got = pieces.truth == place, ~pieces.rejected & (pieces.best == place)
        found, rejected = (_percent(kind[has], lengths[has]) for kind in (agrees, pieces.rejected))
        precision = _percent(has[got], lengths[got]) if got.any() else None
        rows.append(ClassFigures(place, pieces.is_known[has][0], int(lengths[has].sum()), found, rejected, precision))
    return rows


def by_video(review: Review, with_review_labels: bool = False) -> list[VideoFigures]:
    """Every video, also those that the model learned from."""
    pieces, rows = review.pieces, []
    numbers, firsts = np.unique(pieces.videos, return_index=True)
    for number, places in zip(numbers.tolist(), np.split(np.arange(len(pieces.videos)), firsts[1:]), strict=True):
        own = pieces[places]
        rows.append(
            VideoFigures(
                number,
                own[own.is_labelled if with_review_labels else own.is_scored].figures(),
                _percent(own.rejected, own.lengths),
            )
        )
    return rows


def _percent(is_so: np.ndarray, lengths: np.ndarray) -> float:
    return 100 * float(np.average(is_so, weights=lengths))
