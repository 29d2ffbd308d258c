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


@dataclass(frozen=True, slots=True, eq=False)
class OpenSetCurves:
    """At each threshold, the shares of frames that are accepted. The first accepts none."""

    thresholds: np.ndarray
    unknown: np.ndarray
    known: np.ndarray
    """Against `unknown`, this is the ROC curve."""
    right: np.ndarray
    """Known frames that are also classified rightly. Against `unknown`, this is the OSCR curve."""


def open_set_curves(
    is_known: np.ndarray, is_right: np.ndarray, scores: np.ndarray, counts: np.ndarray
) -> OpenSetCurves | None:
    """Each entry stands for `counts` frames."""
    if is_known.all() or not is_known.any():
        return None
    thresholds, places = np.unique(scores, return_inverse=True)
    unknown, known, right = (
        np.append(0, np.bincount(places, counts * kind).cumsum()) for kind in (~is_known, is_known, is_known & is_right)
    )
    return OpenSetCurves(
        np.append(-np.inf, thresholds.astype(float)), unknown / unknown[-1], known / known[-1], right / known[-1]
    )


def open_set_figures(
    is_known: np.ndarray, is_right: np.ndarray, scores: np.ndarray, counts: np.ndarray | None = None
) -> OpenSetFigures:
    if not is_known.any():
        return OpenSetFigures(None, None, None)
    counts = np.ones(len(scores)) if counts is None else counts
    accuracy = 100 * float(np.average(is_right[is_known], weights=counts[is_known]))
    curves = open_set_curves(is_known, is_right, scores, counts)
    if curves is None:
        return OpenSetFigures(accuracy, None, None)
    auroc, oscr = (100 * float(np.trapezoid(shares, curves.unknown)) for shares in (curves.known, curves.right))
    return OpenSetFigures(accuracy, auroc, oscr)
