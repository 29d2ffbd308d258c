"""Predictions as the paper's colour ribbon: a class's colour, grey where rejected, red where an unknown was missed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import runs_in
from .colours import MISSED_RED, UNKNOWN_GREY, least_used_colour
from .labels import UNKNOWN, LabelClass
from .predictions import NO_OPINION, Prediction
from .truth import UNLABELLED


@dataclass(frozen=True, slots=True)
class Shade:
    name: str
    colour: str
    stripe: str = ""


REJECTED = Shade(UNKNOWN, UNKNOWN_GREY)
MISSED = Shade("missed unknown", MISSED_RED)


@dataclass(frozen=True, slots=True, eq=False)
class Ribbon:
    """Stretch n covers frames `starts[n]` up to `stops[n]` in `shades[kinds[n]]`."""

    starts: np.ndarray
    stops: np.ndarray
    kinds: np.ndarray
    shades: Sequence[Shade]

    @classmethod
    def of_frames(cls, kinds: np.ndarray, shades: Sequence[Shade]) -> "Ribbon":
        starts, stops = runs_in(kinds)
        labelled = kinds[starts] != UNLABELLED
        return cls(starts[labelled], stops[labelled], kinds[starts[labelled]], shades)

    def shade_at(self, frame: int) -> Shade | None:
        place = int(np.searchsorted(self.stops, frame, "right"))
        return self.shades[self.kinds[place]] if place < len(self.starts) and self.starts[place] <= frame else None


def predicted_ribbon(
    prediction: Prediction, places: np.ndarray, classes: Sequence[LabelClass], truth: np.ndarray
) -> Ribbon:
    """`places` gives each of the model's classes in `classes`, which `truth` also counts in."""
    shades: list[Shade] = []
    for name, place in zip(prediction.classes, places, strict=True):
        in_use = [label.colour for label in classes] + [shade.colour for shade in shades]
        shades.append(
            Shade(name, least_used_colour(in_use))
            if place == UNLABELLED
            else Shade(classes[place].name, classes[place].colour)
        )
    truth = truth[: prediction.until]
    rows = prediction.rows_at(np.arange(len(truth)))
    is_unknown = (truth != UNLABELLED) & ~np.isin(truth, places)
    kinds = np.select([prediction.rejected[rows], is_unknown], [len(shades), len(shades) + 1], prediction.best[rows])
    kinds[prediction.best[rows] == NO_OPINION] = UNLABELLED
    return Ribbon.of_frames(kinds, [*shades, REJECTED, MISSED])


def true_ribbon(truth: np.ndarray, places: np.ndarray, classes: Sequence[LabelClass]) -> Ribbon:
    """The truth as the model should see it: grey for every class that it never learned."""
    shades = [
        Shade(label.name, label.colour if place in places else UNKNOWN_GREY, label.colour)
        for place, label in enumerate(classes)
    ]
    return Ribbon.of_frames(truth, shades)
