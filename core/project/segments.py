"""Stored activity labels. The edits themselves are in `segment_edits`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import UserError
from ..labels import Segment, Track
from ..segment_edits import watch
from .store import Store
from .track_cache import TrackCache


class Segments:
    def __init__(self, store: Store) -> None:
        self._store, self._cache = store, TrackCache(store)

    def of(self, track: Track) -> list[Segment]:
        return self._cache.segments_of(track)

    def tracks(self, recording: str) -> list[Track]:
        """Those that have labels."""
        query = "SELECT DISTINCT lane, rater FROM segments WHERE recording = ? ORDER BY rater"
        return [Track(recording, **row) for row in self._store.rows(query, recording)]

    def has_open_end(self, recording: str, lane: str) -> bool:
        query = "SELECT 1 FROM labelled WHERE recording = ? AND lane = ? AND confirmed_stop < stop"
        return bool(self._store.value(query, recording, lane))

    def counts(self, lane: str | None = None) -> dict[str, int]:
        """How many segments each class has, in that lane or in all."""
        query = "SELECT label, count(*) AS segments FROM labelled WHERE lane = ifnull(?, lane) GROUP BY label"
        return {row["label"]: row["segments"] for row in self._store.rows(query, lane)}

    def frames_labelled(self, recording: str | None = None) -> dict[str, int]:
        """For each recording, the confirmed frames of its fullest track that can be seen."""
        only = self._store.rater if self._store.recall("blind") else None
        query = f"""
            SELECT recording, max(frames) AS frames FROM (
                SELECT recording, sum(confirmed_stop - start) AS frames FROM labelled
                WHERE {"recording = ?" if recording else "? IS NULL"} AND rater = ifnull(?, rater)
                GROUP BY recording, lane, rater
            ) GROUP BY recording"""
        return {row["recording"]: row["frames"] for row in self._store.rows(query, recording, only)}

    def change(
        self, track: Track, description: str, edit: Callable[[list[Segment]], Sequence[Segment]], by_hand: bool = True
    ) -> None:
        """Apply an edit to the track as it is stored now."""
        with self._store.edit(description):
            frames = self._store.value("SELECT frames FROM recordings WHERE id = ?", track.recording)
            if frames is None:
                raise UserError("That video was removed from the project in another window.")
            old = {segment.id: segment for segment in self.of(track)}
            for segment in edit(list(old.values())):
                stored = old.pop(segment.id, None)
                if not 0 <= segment.start < segment.stop <= frames:
                    raise UserError(f"Frames {segment.start} up to {segment.stop} are not within the video's {frames}.")
                if stored is not segment and stored != segment:
                    # Once corrected, a label is a person's work: imports must not replace it, and scores may use it.
                    self._put(track, replace(segment, origin="person") if by_hand else segment)
            for segment_id in old:
                self._store.delete("segments", "id", segment_id)

    def watch(self, track: Track, start: int, stop: int) -> None:
        """Frames `start` up to `stop` were played. That is logged, but Undo passes over it."""
        with self._store.edit("Watch", "fixed"):
            segments = self.of(track)
            for before, after in zip(segments, watch(segments, start, stop), strict=True):
                if before is not after:
                    self._store.put("watched", after.id, recording=track.recording, until=after.confirmed_stop)

    def _put(self, track: Track, segment: Segment) -> None:
        place = {"recording": track.recording, "lane": track.lane, "rater": track.rater}
        span = {"start": segment.start, "stop": segment.stop, "open_from": segment.open_from}
        self._store.put(
            "segments", segment.id, **place, **span, label=segment.label, note=segment.note, origin=segment.origin
        )
