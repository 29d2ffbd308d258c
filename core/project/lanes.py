"""Lanes let one moment carry several labels, such as a phase and a gesture."""

from ..errors import UserError
from ..labels import Lane, new_id
from ..model_card import ModelCard
from . import names
from .store import Store


class Lanes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Lane]:
        return [Lane(**row) for row in self._store.rows("SELECT id, name FROM lanes ORDER BY position")]

    def find(self, name: str) -> Lane | None:
        return names.find(self.all(), name)

    def choose(self, name: str | None = None) -> Lane:
        """The lane of that name, or else the first that has labels."""
        lanes = self.all()
        if name:
            return names.require(lanes, name, "lane")
        return next(
            (lane for lane in lanes if self._store.value("SELECT 1 FROM labelled WHERE lane = ?", lane.id)), lanes[0]
        )

    def judged_by(self, card: ModelCard | None) -> Lane:
        """The lane that a model's predictions are compared with: the one that it learned, if this project has it."""
        return next((lane for lane in self.all() if card and lane.id == card.lane_id), None) or self.choose()

    def add(self, name: str) -> Lane:
        with self._store.edit(f"Add lane {name}"):
            lane = Lane(new_id(), names.checked_name(name, "lane", (lane.name for lane in self.all())))
            self._store.put("lanes", lane.id, name=lane.name, position=self._store.next_position("lanes"))
        return lane

    def rename(self, lane_id: str, name: str) -> None:
        with self._store.edit(f"Rename lane to {name}"):
            taken = (lane.name for lane in self.all() if lane.id != lane_id)
            self._store.put("lanes", lane_id, name=names.checked_name(name, "lane", taken))

    def delete(self, lane_id: str) -> None:
        """Its segments go with it, in every video."""
        with self._store.edit("Delete lane"):
            if len(self.all()) == 1:
                raise UserError("A project keeps at least one lane.")
            for table in ("segments", "reviewed"):
                self._store.delete(table, "lane", lane_id)
            self._store.delete("lanes", "id", lane_id)
