"""How far the raters agree, over the frames that they have both labelled."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np

from ..brushing import shape_of
from ..clock import Clock
from ..contour_edits import Pieces
from ..jobs.progress import SILENT, Progress
from ..labels import CONSENSUS, SET_ASIDE, Contour, Segment
from ..project import Project
from ..segment_edits import overlapping
from ..truth import runs_of, side_by_side

Ratings = Counter[tuple[str, ...]]
"""How many frames got each combination of labels."""


@dataclass(frozen=True, slots=True)
class PairAgreement:
    name: str
    frames: int
    percent: float | None
    cohen_kappa: float | None
    boundaries: int
    boundary_median_seconds: float | None
    boundary_mean_seconds: float | None
    unmatched_segments: int
    outlined_frames: int
    dice: float | None


@dataclass(frozen=True, slots=True)
class ClassAgreement:
    name: str
    frames: int
    """In which one of a pair chose it, added up over the pairs."""
    percent: float
    kappa: float | None


@dataclass(frozen=True, slots=True)
class Agreement:
    lane: str
    fleiss_kappa: float | None
    frames: int
    pairs: list[PairAgreement]
    classes: list[ClassAgreement]


@dataclass(slots=True)
class _Tally:
    ratings: Ratings = field(default_factory=Counter)
    gaps: list[float] = field(default_factory=list)
    unmatched: int = 0
    dices: list[float] = field(default_factory=list)


def agreement_of(
    folder: Path, lane: str | None = None, video: str | None = None, progress: Progress = SILENT
) -> Agreement:
    tallies, everyone = defaultdict[tuple[str, str], _Tally](_Tally), Ratings()
    with Project(folder) as project:
        chosen, names = project.lanes.choose(lane), {one.id: one.name for one in project.classes.all()}
        for recording, _ in progress.over([project.recordings.named(video)] if video else project.recordings.all()):
            own = (
                one for one in project.segments.tracks(recording.id) if one.lane == chosen.id and _is_a_rater(one.rater)
            )
            tracks = {one.rater: runs_of(project.segments.of(one)) for one in own}
            if len(tracks) > 1:
                everyone += _ratings(list(tracks.values()))
                clock = project.recordings.clock(recording)
                for one, other in combinations(sorted(tracks), 2):
                    _compare(tallies[one, other], tracks[one], tracks[other], clock)
            for pair, dice in _dices(project.contours.rated_twice(recording.id)):
                tallies[pair].dices.append(dice)
    pooled = sum((tally.ratings for tally in tallies.values()), Ratings())
    classes = [_for_class(name, key, pooled) for key, name in names.items() if any(key in labels for labels in pooled)]
    pairs = [_for_pair(" and ".join(pair), tally) for pair, tally in sorted(tallies.items())]
    return Agreement(chosen.name, fleiss_kappa(everyone), everyone.total(), pairs, classes)


def cohen_kappa(ratings: Ratings) -> float | None:
    first, second, frames = Counter[str](), Counter[str](), ratings.total()
    for (one, other), count in ratings.items():
        first[one], second[other] = first[one] + count, second[other] + count
    return _kappa(_same(ratings), sum(first[label] * second[label] for label in first) / frames**2) if frames else None


def fleiss_kappa(ratings: Ratings) -> float | None:
    """Each frame weighs the same, also where videos have different numbers of raters."""
    shares, observed, frames = defaultdict[str, float](float), 0.0, ratings.total()
    for labels, count in ratings.items():
        for label, votes in Counter(labels).items():
            shares[label] += count / frames * votes / len(labels)
            observed += count / frames * votes * (votes - 1) / (len(labels) * (len(labels) - 1))
    return _kappa(observed, sum(share**2 for share in shares.values())) if frames else None


def _is_a_rater(name: str) -> bool:
    return name != CONSENSUS and not name.endswith(SET_ASIDE)


def _kappa(observed: float, by_chance: float) -> float | None:
    """There is none where only one class is used."""
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 - 1e-12 else None


def _same(ratings: Ratings) -> float:
    return sum(count for (one, other), count in ratings.items() if one == other) / ratings.total()


def _ratings(tracks: Sequence[Sequence[Segment]]) -> Ratings:
    ratings = Ratings()
    for start, stop, labels in side_by_side(tracks):
        if all(labels):
            ratings[tuple(map(str, labels))] += stop - start
    return ratings


def _compare(tally: _Tally, first: Sequence[Segment], second: Sequence[Segment], clock: Clock) -> None:
    """Two segments of one class match if each is the other's largest overlap."""

    def best_for(one: Segment, others: Sequence[Segment]) -> Segment | None:
        alike = (other for other in overlapping(others, one.start, one.stop) if other.label == one.label)
        return max(alike, key=lambda other: min(one.stop, other.stop) - max(one.start, other.start), default=None)

    matches = [(one, other) for one in first if (other := best_for(one, second)) and best_for(other, first) is one]
    edges = {pair for one, other in matches for pair in ((one.start, other.start), (one.stop, other.stop))}
    tally.ratings += _ratings([first, second])
    tally.gaps += (
        abs(clock.time_of(one) - clock.time_of(other)) for one, other in edges - {(0, 0), (clock.frames,) * 2}
    )
    tally.unmatched += len(first) + len(second) - 2 * len(matches)


def _dices(contours: Sequence[Contour]) -> Iterator[tuple[tuple[str, str], float]]:
    """Of all that each rater outlined in a frame, since they may name and order the instruments differently."""
    frames: Mapping[int, dict[str, Pieces]] = defaultdict(dict)
    for one in (one for one in contours if _is_a_rater(one.rater)):
        frames[one.frame][one.rater] = frames[one.frame].get(one.rater, ()) + one.pieces
    for raters in frames.values():
        shapes = {rater: shape_of(pieces) for rater, pieces in sorted(raters.items())}
        for (rater, one), (second, other) in combinations(shapes.items(), 2):
            yield (rater, second), 2 * (one & other).area / max(one.area + other.area, 1e-9)


def _for_pair(name: str, tally: _Tally) -> PairAgreement:
    ratings, gaps, dices = tally.ratings, tally.gaps, tally.dices
    return PairAgreement(
        name,
        ratings.total(),
        100 * _same(ratings) if ratings else None,
        cohen_kappa(ratings),
        len(gaps),
        float(np.median(gaps)) if gaps else None,
        float(np.mean(gaps)) if gaps else None,
        tally.unmatched,
        len(dices),
        float(np.mean(dices)) if dices else None,
    )


def _for_class(name: str, key: str, pooled: Ratings) -> ClassAgreement:
    """It against all others. The percentage is how often, where one chose it, the other did too."""
    split = Ratings()
    for labels, count in pooled.items():
        split[tuple(key if label == key else "" for label in labels)] += count
    both, either = split[key, key], split.total() - split["", ""]
    return ClassAgreement(name, either, 200 * both / (both + either), cohen_kappa(split))
