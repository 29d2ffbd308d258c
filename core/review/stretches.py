"""The stretches that a reviewer decides on, and the queue that puts the most doubtful first."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit

from ..comparison import Pieces
from ..labels import Recording
from ..truth import UNLABELLED
from . import Review

MOST_LISTED = 1000
_NEARLY_REJECTED = 0.3
_DOUBT_AT_THE_THRESHOLD = 0.8
_WEIGHT_OF_A_MISSED_UNKNOWN = 0.2
"""The label is seldom the one at fault there."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """Frames on which the model says one thing, and the labels say one thing or nothing."""

    recording: Recording
    start: int
    stop: int
    guess: int = field(compare=False)
    """The likeliest known class in its middle, as a place in the model's list."""
    is_rejected: bool = field(compare=False)
    truth: int = field(compare=False)
    """A place in the project's classes, or UNLABELLED."""

    @property
    def seconds(self) -> float:
        """Near enough for a list."""
        return (self.stop - self.start) * self.recording.duration / self.recording.frames


@dataclass(frozen=True, slots=True)
class Listing:
    stretches: list[Stretch]
    """At most MOST_LISTED."""
    total: int


def queue(review: Review, only: Callable[[Pieces], np.ndarray] | None = None) -> Listing:
    """All that still needs a person: what is unlabelled, and where the model disagrees with the labels.

    A stretch comes early if much of its time is likely to be wrong, since then one key mends much.
    """
    each, totals = zip(*review.for_each_video(_open_stretches), strict=True)
    joined = Pieces.joined(each)
    chosen = only(joined) if only else np.ones(len(joined.starts), bool)
    return _listing(review, joined[chosen], np.concatenate(totals)[chosen])


def stretches_of(review: Review, pieces: Pieces) -> Listing:
    """The longest first."""
    return _listing(review, *_joined(pieces, np.ones(len(pieces.starts))))


def stretch_at(review: Review, recording: Recording, frame: int) -> Stretch | None:
    return next(iter(_overlapping(review, recording, frame, frame + 1)), None)


def parts_of(review: Review, stretch: Stretch) -> list[Stretch]:
    """A stretch whose ends a person has moved may span several, or parts of them."""
    return [
        replace(part, start=max(part.start, stretch.start), stop=min(part.stop, stretch.stop))
        for part in _overlapping(review, stretch.recording, stretch.start, stretch.stop)
    ]


def _overlapping(review: Review, recording: Recording, start: int, stop: int) -> list[Stretch]:
    pieces = review.pieces_of(recording)
    if pieces is None:
        return []
    joined = _joined(pieces, np.ones(len(pieces.starts)))[0]
    return _stretches(review, joined[(joined.starts < stop) & (start < joined.stops)])


def _open_stretches(review: Review, pieces: Pieces) -> tuple[Pieces, np.ndarray]:
    # One half at the threshold.
    unfamiliarity = expit((pieces.scores - review.threshold) / max(float(pieces.scores.std()), 1e-6))
    seems_known = 1 - _DOUBT_AT_THE_THRESHOLD * (2 * unfamiliarity).clip(max=1) ** 2
    sureness = np.where(pieces.rejected, unfamiliarity, pieces.confidence * seems_known)
    against_label = sureness * np.where(pieces.is_known, 1, _WEIGHT_OF_A_MISSED_UNKNOWN)
    doubt = np.where(pieces.is_labelled, against_label, np.where(pieces.rejected, 1, 1 - sureness))
    is_open = ~pieces.is_reviewed & ~pieces.agrees
    # What is nearly rejected stands apart, since a missed unknown activity often hides inside a long stretch.
    is_near = ~pieces.is_labelled & (pieces.rejected | (unfamiliarity > _NEARLY_REJECTED))
    return _joined(pieces[is_open], doubt[is_open], is_near[is_open])


def _joined(pieces: Pieces, weights: np.ndarray, *kinds: np.ndarray) -> tuple[Pieces, np.ndarray]:
    """Joins the pieces that follow one another and say the same, and sums the weights of their frames."""
    if not len(pieces.starts):
        return pieces, weights
    said = np.where(pieces.rejected, UNLABELLED, pieces.guesses)
    differs = [column[1:] != column[:-1] for column in (pieces.videos, said, pieces.truth, *kinds)]
    firsts = np.flatnonzero(np.append(True, np.any([*differs, pieces.starts[1:] != pieces.stops[:-1]], axis=0)))
    lasts = np.append(firsts[1:], len(said)) - 1
    joined = replace(pieces[(firsts + lasts) // 2], starts=pieces.starts[firsts], stops=pieces.stops[lasts])
    return joined, np.add.reduceat(weights * pieces.lengths, firsts)


def _listing(review: Review, joined: Pieces, totals: np.ndarray) -> Listing:
    frame_seconds = np.array([recording.duration / recording.frames for recording in review.recordings])
    top = joined[np.argsort(-totals * frame_seconds[joined.videos], kind="stable")[:MOST_LISTED]]
    return Listing(_stretches(review, top), len(totals))


def _stretches(review: Review, joined: Pieces) -> list[Stretch]:
    columns = joined.videos, joined.starts, joined.stops, joined.guesses, joined.rejected, joined.truth
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [Stretch(review.recordings[video], *rest) for video, *rest in rows]


def verdicts(review: Review, stretch: Stretch) -> tuple[str, str]:
    """The model's, and people's."""
    guess = review.name_of_guess(stretch.guess)
    return (
        f"Rejected (nearest: {guess})" if stretch.is_rejected else f"Predicted {guess}",
        "Unlabelled" if stretch.truth == UNLABELLED else f"Labelled {review.classes[stretch.truth].name}",
    )


def describe(review: Review, stretch: Stretch) -> str:
    predicted, labelled = verdicts(review, stretch)
    return predicted if stretch.truth == UNLABELLED else f"{labelled}, {predicted[0].lower()}{predicted[1:]}"
