"""Where a model places the moments of one video. Moments that look alike to it lie close together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_MOST_KEPT = 2000


@dataclass(frozen=True, slots=True, eq=False)
class Embeddings:
    frames: np.ndarray
    vectors: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Embeddings"]) -> "Embeddings":
        return cls(np.concatenate([part.frames for part in parts]), np.concatenate([part.vectors for part in parts]))

    def thinned(self) -> "Embeddings":
        """Few enough that a whole study's fit in memory."""
        every = -(-len(self.frames) // _MOST_KEPT)
        return Embeddings(self.frames[::every], self.vectors[::every].astype(np.float16))

    def of_span(self, start: int, stop: int) -> np.ndarray:
        """The mean direction of those frames, or of the nearest moment if none was kept."""
        first, last = np.searchsorted(self.frames, (start, stop))
        if first == last:
            first = np.abs(self.frames - start).argmin()
        return unit(self.vectors[first : max(last, first + 1)].mean(0, dtype=np.float32))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
