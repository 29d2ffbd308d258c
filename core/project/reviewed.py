"""The frames that a person has decided on in review, which the queue does not offer again."""

import numpy as np

from ..labels import Recording, Track, new_id
from .store import Store


class Reviewed:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, track: Track, start: int, stop: int) -> None:
        with self._store.edit("Review"):
            place = {"recording": track.recording, "lane": track.lane, "rater": track.rater}
            self._store.put("reviewed", new_id(), **place, start=start, stop=stop)

    def frames(self, recording: Recording, lane: str) -> np.ndarray:
        """True for each frame that anybody has reviewed."""
        mask = np.zeros(recording.frames, bool)
        for row in self._store.rows("SELECT * FROM reviewed WHERE recording = ? AND lane = ?", recording.id, lane):
            mask[row["start"] : row["stop"]] = True
        return mask
