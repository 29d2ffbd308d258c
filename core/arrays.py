"""Small operations on arrays that several parts need."""

import numpy as np


def runs_in(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and stops of stretches of equal values."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return (np.append(0, changes), np.append(changes, len(values))) if len(values) else (changes, changes)
