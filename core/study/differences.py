"""Where raters have given the same frames different labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..labels import CONSENSUS, Segment, Track
from ..truth import side_by_side


@dataclass(frozen=True, slots=True)
class Difference:
    start: int
    stop: int
    labels: Mapping[str, str]
    """By rater."""
    settled_as: str | None


def differences_in(tracks: Mapping[Track, Sequence[Segment]]) -> list[Difference]:
    """Among one lane's tracks. A rater who left a frame unlabelled has said nothing about it."""
    found: list[Difference] = []
    for start, stop, labels in side_by_side(list(tracks.values())):
        said = {track.rater: label for track, label in zip(tracks, labels, strict=True) if label}
        settled_as = said.pop(CONSENSUS, None)
        if len(set(said.values())) > 1:
            one = Difference(start, stop, said, settled_as)
            goes_on = bool(found) and replace(found[-1], start=start, stop=stop) == one and found[-1].stop == start
            found.append(replace(found.pop(), stop=stop) if goes_on else one)
    return found
