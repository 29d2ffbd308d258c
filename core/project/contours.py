"""Instruments and their contours. The edits themselves are in `contour_edits`."""

import json
from collections.abc import Callable
from itertools import count

from ..colours import checked_colour, least_used_colour
from ..contour_edits import Pieces
from ..errors import UserError
from ..labels import Contour, Instrument, Origin, Piece, new_id
from . import names
from .database import Row
from .store import Store


class Contours:
    def __init__(self, store: Store) -> None:
        self._store = store

    def instruments(self, recording: str) -> list[Instrument]:
        query = "SELECT id, recording, name, colour FROM instruments WHERE recording = ? ORDER BY position"
        return [Instrument(**row) for row in self._store.rows(query, recording)]

    def add_instrument(self, recording: str, name: str = "") -> Instrument:
        """Two instruments may share a name, as two graspers do."""
        with self._store.edit("Add instrument"):
            others = self.instruments(recording)
            numbered = (f"Instrument {number}" for number in count(1))
            name = name or next(candidate for candidate in numbered if not names.find(others, candidate))
            colour = least_used_colour(other.colour for other in others)
            instrument = Instrument(new_id(), recording, names.checked_name(name, "instrument"), colour)
            position = self._store.next_position("instruments")
            self._store.put(
                "instruments",
                instrument.id,
                recording=recording,
                name=instrument.name,
                colour=colour,
                position=position,
            )
        return instrument

    def rename_instrument(self, instrument: str, name: str) -> None:
        with self._store.edit(f"Rename instrument to {name}"):
            self._store.put("instruments", instrument, name=names.checked_name(name, "instrument"))

    def recolour_instrument(self, instrument: str, colour: str) -> None:
        with self._store.edit("Recolour instrument"):
            self._store.put("instruments", instrument, colour=checked_colour(colour))

    def delete_instrument(self, instrument: str) -> None:
        """Its contours go with it."""
        with self._store.edit("Delete instrument"):
            self._store.delete("contours", "instrument", instrument)
            self._store.delete("instruments", "id", instrument)

    def at(self, recording: str, frame: int) -> list[Contour]:
        query = "SELECT * FROM seen_contours WHERE recording = ? AND frame = ?"
        return list(map(_contour, self._store.rows(query, recording, frame)))

    def of_instrument(self, instrument: str) -> dict[int, Pieces]:
        """By frame. Where several raters drew it, the current one's counts."""
        query = "SELECT frame, pieces FROM seen_contours WHERE instrument = ? ORDER BY frame, rater = ?"
        return {row["frame"]: decoded(row["pieces"]) for row in self._store.rows(query, instrument, self._store.rater)}

    def of_recording(self, recording: str) -> list[Contour]:
        return list(map(_contour, self._store.rows("SELECT * FROM contours WHERE recording = ?", recording)))

    def rated_twice(self, recording: str) -> list[Contour]:
        """Those in frames that several raters have outlined."""
        query = """
            SELECT * FROM contours WHERE recording = ? AND frame IN (
                SELECT frame FROM contours WHERE recording = ? GROUP BY frame HAVING min(rater) != max(rater)
            )"""
        return list(map(_contour, self._store.rows(query, recording, recording)))

    def by_rater(self, instrument: str, rater: str) -> dict[int, tuple[Pieces, bool]]:
        """By frame, each with whether a person has worked on it."""
        rows = self._store.rows("SELECT * FROM contours WHERE instrument = ? AND rater = ?", instrument, rater)
        return {row["frame"]: (decoded(row["pieces"]), not row["as_imported"]) for row in rows}

    def origins(self, instrument: str) -> list[Origin]:
        """One for each of its contours."""
        return [
            row["origin"] for row in self._store.rows("SELECT origin FROM contours WHERE instrument = ?", instrument)
        ]

    def annotated(self, recording: str) -> dict[int, list[str]]:
        """The instruments outlined in each frame that has any, in order of frame."""
        frames: dict[int, list[str]] = {}
        query = "SELECT frame, instrument FROM seen_contours WHERE recording = ? ORDER BY frame"
        for row in self._store.rows(query, recording):
            frames.setdefault(row["frame"], []).append(row["instrument"])
        return frames

    def count(self) -> int:
        return self._store.value("SELECT count(*) FROM contours")

    def add(self, instrument: str, frame: int, pieces: Pieces, origin: Origin = "person") -> None:
        """Pieces that are there already stay."""
        self.change(instrument, frame, "Add contour", lambda old: (*old, *pieces), origin=origin)

    def replace(self, instrument: str, frame: int, pieces: Pieces, rater: str) -> None:
        """With an imported one."""
        self.change(instrument, frame, "Import contour", lambda _: pieces, rater, "import")

    def change(
        self,
        instrument: str,
        frame: int,
        description: str,
        edit: Callable[[Pieces], Pieces],
        rater: str = "",
        origin: Origin = "person",
    ) -> None:
        """Apply an edit to the contour as it is stored now. With no pieces left, the contour goes."""
        with self._store.edit(description):
            rater = rater or self._store.rater
            query = """
                SELECT recording FROM instruments JOIN recordings ON recordings.id = recording
                WHERE instruments.id = ? AND ? BETWEEN 0 AND frames - 1"""
            recording = self._store.value(query, instrument, frame)
            if recording is None:
                raise UserError(f"That instrument no longer exists, or its video has no frame {frame}.")
            query = "SELECT * FROM contours WHERE instrument = ? AND frame = ? AND rater = ?"
            row = next(
                iter(self._store.rows(query, instrument, frame, rater)),
                {"id": new_id(), "pieces": "[]", "origin": origin},
            )
            if pieces := edit(decoded(row["pieces"])):
                place = {"recording": recording, "instrument": instrument, "frame": frame, "rater": rater}
                source = {"origin": origin if origin == "import" else row["origin"], "as_imported": origin == "import"}
                self._store.put("contours", row["id"], **place, **source, pieces=encoded(pieces))
            else:
                self._store.delete("contours", "id", row["id"])


def _contour(row: Row) -> Contour:
    return Contour(row["instrument"], row["frame"], row["rater"], decoded(row["pieces"]), row["origin"])


def encoded(pieces: Pieces) -> str:
    rounded = [
        [[(round(x, 2), round(y, 2)) for x, y in ring] for ring in (piece.outline, *piece.holes)] for piece in pieces
    ]
    return json.dumps(rounded, separators=(",", ":"))


def decoded(text: str) -> Pieces:
    pieces = ([tuple((x, y) for x, y in ring) for ring in rings] for rings in json.loads(text))
    return tuple(Piece(outline, tuple(holes)) for outline, *holes in pieces)
