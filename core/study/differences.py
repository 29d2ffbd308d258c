"""Where raters have given the same frames different labels."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from operator import is_not

from ..labels import CONSENSUS, Segment, Track
from ..segment_edits import overlapping
from ..truth import side_by_side

Tracks = Mapping[Track, Sequence[Segment]]


@dataclass(frozen=True, slots=True)
class Difference:
    start: int
    stop: int
    labels: Mapping[str, str]
    """By rater."""
    settled_as: str | None


def differences_in(tracks: Tracks) -> list[Difference]:
    """Among one lane's tracks. A rater who left a frame unlabelled has said nothing about it."""
    found: list[Difference] = []
    for start, stop, labels in side_by_side(list(tracks.values())):
        said = {track.rater: label for track, label in zip(tracks, labels, strict=True) if label}
        settled_as = said.pop(CONSENSUS, None)
        if len(set(said.values())) > 1:
            goes_on = bool(found) and (found[-1].stop, found[-1].labels, found[-1].settled_as) == (
                start,
                said,
                settled_as,
            )
            found.append(Difference(found.pop().start if goes_on else start, stop, said, settled_as))
    return found


def updated(known: list[Difference], before: Tracks, tracks: Tracks) -> list[Difference]:
    """The same from those that were found before an edit, by comparing again only where it fell."""
    if before.keys() != tracks.keys():
        return differences_in(tracks)
    changed = [one for track, own in tracks.items() for one in _unshared(before[track], own)]
    if not changed:
        return known
    start, stop = min(one.start for one in changed), max(one.stop for one in changed)
    first, last = (
        bisect_left(known, start, key=lambda one: one.stop),
        bisect_right(known, stop, key=lambda one: one.start),
    )
    start, stop = (
        min([start, *(one.start for one in known[first:last])]),
        max([stop, *(one.stop for one in known[first:last])]),
    )
    fresh = differences_in({track: overlapping(own, start, stop) for track, own in tracks.items()})
    cut = (replace(one, start=max(one.start, start), stop=min(one.stop, stop)) for one in fresh)
    return [*known[:first], *(one for one in cut if one.start < one.stop), *known[last:]]


def _unshared(old: Sequence[Segment], new: Sequence[Segment]) -> list[Segment]:
    """Those of both, between the very segments with which both start and end."""
    shortest = min(len(old), len(new))
    head = next(compress(count(), map(is_not, old, new)), shortest)
    tail = min(next(compress(count(), map(is_not, reversed(old), reversed(new))), shortest), shortest - head)
    return [*old[head : len(old) - tail], *new[head : len(new) - tail]]
