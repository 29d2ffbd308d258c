"""Labels are made in time with the video. So while a job writes to the project, they wait and the window does not."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from ..core.errors import UserError
from ..core.labels import Segment, Track
from ..core.project.database import DamagedDatabase
from ..core.project.store import Store
from ..core.segment_edits import Edit
from ..core.words import counted, listed
from .chips import Chip
from .jobs import RunningJob

_MILLISECONDS_BETWEEN_TRIES = 100


@dataclass(frozen=True, slots=True)
class TrackEdit:
    description: str
    """Nothing, for one that Undo passes over."""
    track: Track
    show: Edit
    store: Callable[[], object]
    video: str = ""


class WaitingEdits(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._edits: list[TrackEdit] = []
        self._taken_back: list[TrackEdit] = []
        self._writers: list[RunningJob] = []
        self._store: Store | None = None
        self.is_storing = False
        self._retry = QTimer(self, interval=_MILLISECONDS_BETWEEN_TRIES)
        self._retry.timeout.connect(self._store_if_free)

    @property
    def count(self) -> int:
        return sum(bool(edit.description) for edit in self._edits)

    @property
    def is_free(self) -> bool:
        return self._store is not None and not self._writers and self._store.is_free()

    def serve(self, store: Store) -> None:
        self._store, store.before_edit = store, self._clear_the_way
        self._taken_back, self._writers = [], []

    def come_after(self, writer: RunningJob) -> None:
        """Also while it only reads, since it could overwrite a label that was stored meanwhile."""
        writers = self._writers
        writers.append(writer)
        writer.ended.connect(lambda: writers.remove(writer))

    def make(self, edit: TrackEdit) -> None:
        if edit.description:
            self.forget_taken_back()
        self._make(edit)

    def applied(self, track: Track, segments: Sequence[Segment]) -> Sequence[Segment]:
        for edit in self._edits:
            with suppress(UserError):  # reported when it is stored
                segments = edit.show(list(segments)) if edit.track == track else segments
        return segments

    def take_back(self) -> str:
        """Drops the last, and says what it was."""
        while self.count:
            if (edit := self._edits.pop()).description:
                self._taken_back.append(edit)
                self.changed.emit()
                return edit.description
        return ""

    def make_again(self) -> str:
        """The last that was taken back."""
        if not self._taken_back:
            return ""
        *rest, edit = self._taken_back
        self._make(edit)
        self._taken_back = rest
        return edit.description

    def forget_taken_back(self) -> None:
        self._taken_back = []

    def store_now(self) -> None:
        """Waits for the project if it must."""
        if not self._edits or self.is_storing:
            return
        assert self._store
        if not self._store.is_free(patiently=True):
            if self.count:
                raise UserError(
                    f"{counted(self.count, 'edit')} cannot be stored yet, since another program is writing to "
                    f"{self._store.path}. Try again when it has finished. Ctrl+Z drops the last."
                )
            self._edits.clear()  # they only say what was watched
        self.is_storing = True
        try:
            self._store_all()
        finally:
            self.is_storing = False
            self.changed.emit()

    def chip(self) -> Chip | None:
        return Chip(f"{counted(self.count, 'edit')} to store once the project is free") if self.count else None

    def _make(self, edit: TrackEdit) -> None:
        if self.is_free:
            edit.store()
        else:
            self._edits.append(edit)
            self._retry.start()
            self.changed.emit()

    def _clear_the_way(self) -> None:
        """Other edits cannot wait, and must not overtake."""
        if self._writers and not self.is_storing:
            raise UserError(
                f"{self._writers[0].title} is not finished, so that was not stored. Do it again afterwards."
            )
        self.store_now()

    def _store_all(self) -> None:
        refused: dict[str, list[str]] = {}
        while self._edits:
            edit = self._edits.pop(0)
            try:
                edit.store()
            except DamagedDatabase as damage:
                self.failed.emit(damage)
            except UserError as error:
                if edit.description:
                    refused.setdefault(str(error), []).append(f"“{edit.description}” in {edit.video}")
        if refused:
            lines = (f"Not stored: {listed(edits)}. {why}" for why, edits in refused.items())
            self.failed.emit(UserError("\n".join(lines)))

    def _store_if_free(self) -> None:
        if not self._edits:
            self._retry.stop()
        elif self.is_free:
            self.store_now()
