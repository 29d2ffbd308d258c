"""One recording's tracks as last read, so that an edit reads again only the rows that it changed."""

from bisect import insort

from ..labels import Segment, Track
from .database import Row
from .store import Change, Store

_MOST_STALE = 50


class TrackCache:
    def __init__(self, store: Store) -> None:
        self._store, self._state = store, ("", -1, -1)
        self._tracks: dict[Track, list[Segment]] = {}
        self._stale: set[str] = set()
        store.on_change = self._note

    def segments_of(self, track: Track) -> list[Segment]:
        store = self._store
        with store.snapshot():
            state = track.recording, store.outside_version(), store.rollbacks
            if state != self._state or len(self._stale) > _MOST_STALE:
                self._state, self._tracks, self._stale = state, {}, set()
            if self._stale:
                self._mend()
            if track not in self._tracks:
                query = "SELECT * FROM labelled WHERE recording = ? AND lane = ? AND rater = ? ORDER BY start"
                self._tracks[track] = list(map(_segment, store.rows(query, track.recording, track.lane, track.rater)))
        return self._tracks[track].copy()

    def _note(self, change: Change) -> None:
        if change.table in ("segments", "watched") and len(self._stale) <= _MOST_STALE:
            self._stale.add(change.row_id)

    def _mend(self) -> None:
        stale = self._stale
        rows = self._store.rows(f"SELECT * FROM labelled WHERE id IN ({', '.join('?' * len(stale))})", *stale)
        self._tracks = {track: [one for one in own if one.id not in stale] for track, own in self._tracks.items()}
        for row in rows:
            if (own := self._tracks.get(Track(row["recording"], row["lane"], row["rater"]))) is not None:
                insort(own, _segment(row), key=lambda segment: segment.start)
        self._stale = set()


def _segment(row: Row) -> Segment:
    open_from = row["confirmed_stop"] if row["confirmed_stop"] < row["stop"] else None
    return Segment(row["start"], row["stop"], row["label"], row["note"], open_from, row["origin"], row["id"])
