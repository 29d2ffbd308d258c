"""Labelling activities at the playhead: the class keys, and every command on segments."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from ...core import segment_edits as edits
from ...core.errors import UserError
from ...core.labels import LabelClass, Segment
from ...core.out_of_body import mark_out_of_body
from ..actions import Actions, Command
from ..class_menus import ClassPopup, ClassShortcuts
from ..session import Session
from ..timeline.view import TimelineView
from ..widgets import ask_text
from .watching import Watching

EditAt = Callable[[Sequence[Segment], int], list[Segment]]


class Activities:
    def __init__(
        self, session: Session, actions: Actions, view: TimelineView, intercept: Callable[[LabelClass], bool]
    ) -> None:
        """`intercept` may have another use for a class's key."""
        self._intercept = intercept
        self._session, self._actions, self._view = session, actions, view
        self._watching = Watching(session)
        self._running: str | None = None
        """The segment that a key last started, which Esc ends."""
        self._out_is_set = False
        menu = actions.menus["Activities"].addMenu("Start at the playhead")
        self._class_keys = ClassShortcuts(session, menu, self.label)
        session.player.moved.connect(self._stretch_marks)
        view.marks_changed.connect(self._on_marks)

    def set_active(self, is_active: bool) -> None:
        """In another workspace the class keys rest, and watching confirms nothing."""
        self._watching.is_on = is_active
        self._class_keys.set_on(is_active)

    def add_commands(self) -> None:
        add = partial(self._actions.add, "Activities")
        add(
            Command("mark_in", "Set the in point", self._mark_in, ("I",)),
            Command("mark_out", "Set the out point", self._mark_out, ("O",)),
            Command("out_of_body", "Mark that range as out of body", self._mark_out_of_body, ("Shift+O",)),
        )
        add(
            Command("split", "Split at the playhead", lambda: self._edit("Split segment", edits.split), ("S",)),
            Command(
                "merge",
                "Merge with the next segment",
                self._merge,
                ("M",),
            ),
            Command("relabel", "Relabel…", lambda: self._relabel_menu().popup(QCursor.pos()), ("R",)),
            Command("note", "Note…", self._ask_note, ("N",)),
        )
        add(
            Command(
                "previous_boundary", "Previous boundary", lambda: self._jump(-1, "boundary"), ("Up",), repeats=True
            ),
            Command("next_boundary", "Next boundary", lambda: self._jump(1, "boundary"), ("Down",), repeats=True),
            Command("previous_gap", "Previous gap or open end", lambda: self._jump(-1, "gap"), ("Shift+Up",)),
            Command("next_gap", "Next gap or open end", lambda: self._jump(1, "gap"), ("Shift+Down",)),
        )

    @property
    def current(self) -> Segment | None:
        return edits.segment_at(self._session.segments, self._session.player.frame)

    def label(self, label: LabelClass) -> None:
        """What a class's key does: label from the in point to the out point if there are any, and else start here."""
        session = self._session
        session.require_picture()
        if self._intercept(label):
            return
        frame, frames = session.player.frame, session.video.frames
        if marks := self._view.marks:
            whole = next((segment for segment in session.segments if (segment.start, segment.stop) == marks), None)
            new = Segment(*marks, label.id, whole.note if whole else "")
            self._apply(f"Label {label.name}", lambda segments: edits.paint(segments, [new]), by_place=True)
            self._view.set_marks(None)
        else:
            self._apply(
                f"Start {label.name}", lambda segments: edits.begin(segments, frame, label.id, frames), by_place=True
            )
            self._running = self.current.id if self.current else None
            session.hinted.emit(
                f"Started {label.name}. Press the next activity's key where it begins, or Esc to end it."
            )

    def drop_marks(self) -> bool:
        had_marks = self._view.marks is not None
        self._view.set_marks(None)
        return had_marks

    def end(self) -> bool:
        current = self.current
        if current is None or (current.id != self._running and current.open_from is None):
            return False
        self._edit(
            f"End {self._session.classes[current.label].name}", partial(edits.end, frames=self._session.video.frames)
        )
        self._running = None
        return True

    def confirm_end(self) -> None:
        self._edit("Confirm open end", edits.confirm_end)

    def delete(self) -> None:
        if marks := self._view.marks:
            self._apply("Delete labels", lambda segments: edits.erase(segments, *marks), by_place=True)
            self._view.set_marks(None)
        else:
            self._edit("Delete segment", edits.delete)

    def offer_menu(self, where: QPoint) -> None:
        menu = QMenu(self._view)
        if current := self.current:
            menu.addMenu(self._relabel_menu())
            names = ("split", "merge", "note", *(["confirm"] if current.open_from else []), "delete")
            menu.addActions([self._actions[name] for name in names])
        else:
            menu.addMenu(self._class_keys.menu)
        menu.popup(where)

    def _apply(self, description: str, edit: edits.Edit, by_place: bool = False) -> None:
        self._watching.store()
        self._session.edit_track(description, edit, by_place)

    def _edit(self, description: str, edit: EditAt, frame: int | None = None) -> None:
        at = self._session.player.frame if frame is None else frame
        try:
            edit(self._session.segments, at)
        except UserError as error:  # a key in the wrong place deserves a remark, not a banner
            self._session.hinted.emit(str(error))
        else:
            self._apply(description, lambda segments: edit(segments, at))

    def _merge(self) -> None:
        later = (segment for segment in self._session.segments if segment.start > self._session.player.frame)
        names = [self._session.classes[segment.label].name for segment in (next(later, None), self.current) if segment]
        self._edit(f"Merge {' into '.join(names)}", edits.merge_with_next)

    def _relabel_menu(self) -> QMenu:
        frame = self._session.player.frame

        def relabel(label: LabelClass) -> None:
            self._edit(f"Relabel as {label.name}", partial(edits.relabel, label=label.id), frame)

        return ClassPopup("Relabel", self._view, self._session.classes.values(), relabel)

    def _ask_note(self) -> None:
        self._session.player.pause()
        current, frame = self.current, self._session.player.frame

        def store(note: str) -> None:
            self._edit("Edit note", partial(edits.annotate, note=note), frame)

        ask_text(self._view, "Note", "A note on this segment:", current.note, store) if current else store("")

    def _mark_in(self) -> None:
        frame, marks = self._session.player.frame, self._view.marks
        keeps_out = marks is not None and self._out_is_set and frame < marks[1]
        self._view.set_marks((frame, marks[1] if marks and keeps_out else frame + 1))
        self._out_is_set = keeps_out

    def _mark_out(self) -> None:
        frame, marks = self._session.player.frame, self._view.marks
        previous = max((edge for edge in edits.boundaries(self._session.segments) if edge <= frame), default=0)
        self._view.set_marks((marks[0] if marks and marks[0] <= frame else previous, frame + 1))

    def _mark_out_of_body(self) -> None:
        if self._view.marks is None:
            raise UserError("First mark the stretch, with I and O. It will then never be exported as pictures.")
        mark_out_of_body(self._session.project, self._session.video, *self._view.marks)
        self._view.set_marks(None)

    def _on_marks(self) -> None:
        self._out_is_set = True
        if self._view.marks and self._watching.is_on:
            self._session.hinted.emit(
                "A class's key labels the marked stretch. Delete clears its labels, and Esc drops the marks."
            )

    def _stretch_marks(self, frame: int) -> None:
        """Until the out point is set, it follows the playhead."""
        if self._view.marks and not self._out_is_set and self._watching.is_on:
            self._view.set_marks((self._view.marks[0], max(frame, self._view.marks[0]) + 1))
            self._out_is_set = False

    def _jump(self, direction: int, kind: str) -> None:
        session = self._session
        segments, frames = session.segments, session.video.frames
        places = edits.boundaries(segments) if kind == "boundary" else edits.gaps(segments, frames)
        session.jump_among([min(place, frames - 1) for place in places], direction, kind)
