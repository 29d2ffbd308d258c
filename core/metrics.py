"""Open-set figures, in percent. Each is None where the frames that it needs are missing."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class OpenSetFigures:
    accuracy: float | None
    """Over known frames, with no rejection."""
    auroc: float | None
    """The chance that an unknown frame scores above a known one. Ties count half."""
    oscr: float | None
    """The chance that it does, and that the known frame is also classified rightly."""


def open_set_figures(is_known: np.ndarray, is_right: np.ndarray, scores: np.ndarray) -> OpenSetFigures:
    if not is_known.any():
        return OpenSetFigures(None, None, None)
    right, known, unknown = is_right[is_known], scores[is_known], np.sort(scores[~is_known])
    accuracy = 100 * float(right.mean())
    if not len(unknown):
        return OpenSetFigures(accuracy, None, None)
    beaten = 1 - (np.searchsorted(unknown, known, "left") + np.searchsorted(unknown, known, "right")) / (
        2 * len(unknown)
    )
    return OpenSetFigures(accuracy, 100 * float(beaten.mean()), 100 * float((beaten * right).mean()))
