"""The predictions that a person has decided on in review, which the queue does not offer again."""

from ..labels import Track, new_id
from .store import Store


class Reviewed:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, track: Track, start: int, stop: int, predicted: str) -> None:
        with self._store.edit("Review"):
            place = {"recording": track.recording, "lane": track.lane, "rater": track.rater}
            self._store.put("reviewed", new_id(), **place, start=start, stop=stop, predicted=predicted)

    def spans(self, recording: str, lane: str) -> list[tuple[int, int, str]]:
        """By anybody: the start, the stop, and the name of the class that was predicted."""
        rows = self._store.rows("SELECT * FROM reviewed WHERE recording = ? AND lane = ?", recording, lane)
        return [(row["start"], row["stop"], row["predicted"]) for row in rows]
