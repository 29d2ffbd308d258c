"""Labelled features as the classifier learns from them, and the part of them that is held out."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import runs_in

CUT = -1
_STEPS_IN_A_TYPICAL_SEGMENT = 40
_FEWEST_STEPS = 600
_LONGEST_STRIDE = 25
_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True, slots=True, eq=False)
class LabelledSequence:
    """The known steps of one recording. All else is cut out, since a temporal model would see a masked step."""

    features: np.ndarray
    labels: np.ndarray
    frames: np.ndarray

    def only(self, steps: np.ndarray) -> "LabelledSequence":
        return LabelledSequence(self.features[steps], self.labels[steps], self.frames[steps])


@dataclass(frozen=True, slots=True)
class Split:
    learned: list[LabelledSequence]
    held_out: list[LabelledSequence]
    by_recording: bool


def stride_for(labels: list[np.ndarray]) -> int:
    """How many samples make one step: 1 for gestures of seconds, and more, for a longer reach, for phases."""
    lengths = np.concatenate(
        [(stops - starts)[own[starts] != CUT] for own in labels for starts, stops in [runs_in(own)]]
    )
    return int(
        max(min(np.median(lengths) // _STEPS_IN_A_TYPICAL_SEGMENT, lengths.sum() // _FEWEST_STEPS, _LONGEST_STRIDE), 1)
    )


def pooled(features: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The mean from each start to the next."""
    if len(starts) == len(features):
        return features
    counts = np.diff(starts, append=len(features))
    return (np.add.reduceat(features, starts, dtype=np.float32) / counts[:, None]).astype(np.float16)


def labelled_sequence(features: np.ndarray, labels: np.ndarray, frames: np.ndarray, stride: int) -> LabelledSequence:
    """From samples to steps. No step mixes two labels."""
    starts = np.concatenate([np.arange(start, stop, stride) for start, stop in zip(*runs_in(labels), strict=True)])
    return LabelledSequence(pooled(features, starts), labels[starts], frames[starts])


def split_for_threshold(sequences: list[LabelledSequence], random: np.random.Generator) -> Split:
    """Hold out whole recordings whose classes the rest still have, or failing that the end of each class's time."""
    steps = sum(len(sequence.labels) for sequence in sequences)
    learned, held_out = list(sequences), []
    for place in random.permutation(len(sequences)):
        candidate = sequences[place]
        rest = [sequence for sequence in learned if sequence is not candidate]
        left = sum(len(sequence.labels) for sequence in rest)
        if (
            left >= steps / 3
            and np.isin(candidate.labels, np.concatenate([sequence.labels for sequence in rest])).all()
        ):
            learned = rest
            held_out.append(candidate)
            if left <= steps * (1 - _HELD_OUT_SHARE):
                break
    if sum(len(sequence.labels) for sequence in held_out) >= steps * _HELD_OUT_SHARE / 4:
        return Split(learned, held_out, by_recording=True)
    late = [_last_share_of_each_class(sequence.labels) for sequence in sequences]
    learned = [sequence.only(~mask) for sequence, mask in zip(sequences, late, strict=True)]
    held_out = [sequence.only(mask) for sequence, mask in zip(sequences, late, strict=True) if mask.any()]
    return Split(learned, held_out, by_recording=False)


def _last_share_of_each_class(labels: np.ndarray) -> np.ndarray:
    late = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        steps = np.flatnonzero(labels == label)
        late[steps[len(steps) - round(len(steps) * _HELD_OUT_SHARE) :]] = True
    return late
