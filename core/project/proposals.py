"""Proposed outlines. Jobs write them past the log, so that Undo stays the user's own. Settling one is an edit."""

from collections.abc import Collection, Iterable

from ..labels import new_id
from ..proposals import Place, Proposal
from ..words import counted
from .contours import Contours, decoded, encoded
from .database import Row
from .store import Store

_ADD = """
    INSERT OR REPLACE INTO proposals
    SELECT ?, recording, id, ?, ?, ?, ?, ?, ? FROM instruments WHERE id = ?"""


class Proposals:
    """The current rater's. One is pending until it is settled, or its instrument gets a contour in that frame."""

    def __init__(self, store: Store, contours: Contours) -> None:
        self._store, self._contours = store, contours

    def add(self, proposals: Iterable[Proposal]) -> None:
        """Each takes the place of an earlier proposal, and never of a contour."""
        with self._store.transaction():
            for one in proposals:
                values = one.frame, self._store.rater, one.origin, one.doubt, one.until, encoded(one.pieces)
                self._store.run(_ADD, new_id(), *values, one.instrument)

    def withdraw(self, instruments: Iterable[str], frames: range) -> None:
        query = "DELETE FROM proposals WHERE instrument = ? AND rater = ? AND frame BETWEEN ? AND ?"
        for instrument in instruments if frames else ():
            self._store.run(query, instrument, self._store.rater, *sorted((frames[0], frames[-1])))

    def at(self, recording: str, frame: int) -> list[Proposal]:
        query = "SELECT * FROM pending WHERE recording = ? AND frame = ? AND rater = ?"
        return [_proposal(row) for row in self._store.rows(query, recording, frame, self._store.rater)]

    def places(self, recording: str) -> list[Place]:
        """Of all that are pending, in order of frame."""
        query = "SELECT instrument, frame, until, is_stop FROM pending WHERE recording = ? AND rater = ? ORDER BY frame"
        return [Place(**row) for row in self._store.rows(query, recording, self._store.rater)]

    def count(self, recording: str | None = None) -> int:
        query = "SELECT count(*) FROM pending WHERE NOT is_stop AND rater = ? AND recording = ifnull(?, recording)"
        return self._store.value(query, self._store.rater, recording)

    def latest(self, instrument: str, frame: int) -> Proposal | None:
        """Even if it is no longer pending."""
        return next(map(_proposal, self._rows("proposals", instrument, frame)), None)

    def accept(self, places: Collection[Place]) -> None:
        """They become contours that keep their origin. A stop is passed over."""
        with self._store.edit(f"Accept {counted(sum(not place.is_stop for place in places), 'proposal')}"):
            for row in self._pending(places):
                if not row["is_stop"]:
                    self._settle(row)
                    self._contours.add(row["instrument"], row["frame"], decoded(row["pieces"]), row["origin"])

    def dismiss(self, places: Collection[Place]) -> None:
        with self._store.edit(f"Dismiss {counted(len(places), 'proposal')}"):
            for row in self._pending(places):
                self._settle(row)

    def _settle(self, row: Row) -> None:
        self._store.put("settled", row["id"], recording=row["recording"], frame=row["frame"])

    def _pending(self, places: Iterable[Place]) -> Iterable[Row]:
        return (row for place in places for row in self._rows("pending", place.instrument, place.frame))

    def _rows(self, table: str, instrument: str, frame: int) -> list[Row]:
        query = f"SELECT * FROM {table} WHERE instrument = ? AND frame = ? AND rater = ?"
        return self._store.rows(query, instrument, frame, self._store.rater)


def _proposal(row: Row) -> Proposal:
    return Proposal(row["instrument"], row["frame"], decoded(row["pieces"]), row["origin"], row["doubt"], row["until"])
