"""The project's activity classes. Segments name a class by its id, so they follow every change to it."""

from collections.abc import Iterable

from ..colours import UNKNOWN_GREY, checked_colour, least_used_colour
from ..errors import UserError
from ..labels import UNKNOWN, LabelClass, name_key, new_id
from ..templates import Template
from . import names
from .store import Store

MOST_CLASSES = 500
CLASS_KEYS = "1234567890QWETYADZXCB"
"""The window's own commands have the other letters."""
_UNKNOWN_KEY = "U"
_WORDS_FOR_UNKNOWN = (UNKNOWN, name_key("unknown activity"))


class Classes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[LabelClass]:
        """In the user's order, with the built-in unknown class last."""
        query = (
            "SELECT id, name, colour, key, description FROM classes WHERE merged_into IS NULL ORDER BY id = ?, position"
        )
        return [LabelClass(**row) for row in self._store.rows(query, UNKNOWN)]

    def trainable(self) -> list[LabelClass]:
        return self.all()[:-1]

    def find(self, name: str) -> LabelClass | None:
        return names.find(self.all(), UNKNOWN if name_key(name) in _WORDS_FOR_UNKNOWN else name)

    def named(self, name: str) -> LabelClass:
        return self.find(name) or names.require(self.all(), name, "class")

    def find_or_add(self, name: str) -> LabelClass:
        return self.find(name) or self.add(name)

    def successor(self, class_id: str | None, name: str) -> LabelClass | None:
        """The class that a model means, through renames and merges, or by name if it is from another project."""
        while merged_into := self._store.value("SELECT merged_into FROM classes WHERE id = ?", class_id):
            class_id = merged_into
        return next((label for label in self.all() if label.id == class_id), None) or self.find(name)

    def add(self, name: str, description: str = "") -> LabelClass:
        with self._store.edit(f"Add class {name}"):
            others = self.all()
            if len(others) > MOST_CLASSES:
                raise UserError(f"A project holds at most {MOST_CLASSES} classes.")
            key = next((key for key in CLASS_KEYS if all(other.key != key for other in others)), "")
            colour = least_used_colour(other.colour for other in others)
            label = LabelClass(new_id(), _checked(name, others), colour, key, description)
            self._insert(label)
        return label

    def add_unknown(self) -> None:
        self._insert(LabelClass(UNKNOWN, UNKNOWN, UNKNOWN_GREY, _UNKNOWN_KEY, "none of these; never trained"))

    def add_template(self, template: Template) -> None:
        with self._store.edit(f"Use template {template.title}"):
            for name, description in template.classes.items():
                if not self.find(name):
                    self.add(name, description)

    def rename(self, class_id: str, name: str) -> None:
        with self._store.edit(f"Rename class to {name}"):
            self._store.put("classes", class_id, name=_checked(name, self._others(class_id)))

    def recolour(self, class_id: str, colour: str) -> None:
        with self._store.edit("Recolour class"):
            self._others(class_id)
            self._store.put("classes", class_id, colour=checked_colour(colour))

    def set_key(self, class_id: str, key: str) -> None:
        """A class that already has that key gets this one's old key."""
        key = key.strip().upper()
        if key and (len(key) > 1 or key not in CLASS_KEYS):
            raise UserError(f"“{key}” is not free for a class. Use one of {' '.join(CLASS_KEYS)}.")
        with self._store.edit("Set class key"):
            old_key = self._store.value("SELECT key FROM classes WHERE id = ?", class_id)
            for other in self._others(class_id):
                if key and other.key == key:
                    self._store.put("classes", other.id, key=old_key)
            self._store.put("classes", class_id, key=key)

    def merge(self, class_id: str, into: str) -> None:
        with self._store.edit("Merge classes"):
            if into not in (other.id for other in self._others(class_id)):
                raise UserError("Choose another of the project's classes to merge into.")
            for row in self._store.rows("SELECT id FROM segments WHERE label = ?", class_id):
                self._store.put("segments", row["id"], label=into)
            self._store.put("classes", class_id, merged_into=into, key="")

    def delete(self, class_id: str) -> None:
        """Its segments go with it."""
        with self._store.edit("Delete class"):
            self._others(class_id)
            doomed = [class_id]
            for doomed_id in doomed:
                doomed += (
                    row["id"] for row in self._store.rows("SELECT id FROM classes WHERE merged_into = ?", doomed_id)
                )
                self._store.delete("segments", "label", doomed_id)
                self._store.delete("classes", "id", doomed_id)

    def _insert(self, label: LabelClass) -> None:
        values = {"name": label.name, "colour": label.colour, "key": label.key, "description": label.description}
        self._store.put("classes", label.id, **values, position=self._store.next_position("classes"))

    def _others(self, class_id: str) -> list[LabelClass]:
        """All classes but this one, which must be one that can be changed."""
        classes = self.all()
        if class_id == UNKNOWN:
            raise UserError("The unknown class is built in and cannot be changed.")
        if all(label.id != class_id for label in classes):
            raise UserError("That class no longer exists.")
        return [label for label in classes if label.id != class_id]


def _checked(name: str, others: Iterable[LabelClass]) -> str:
    return names.checked_name(name, "class", [*(other.name for other in others), *_WORDS_FOR_UNKNOWN])
