"""Undo and Redo, which also go to where the change is."""

from PySide6.QtWidgets import QWidget

from ..core.jobs.job import Job
from ..core.project.store import Edit, Reversal
from .actions import Actions, Command, Needs
from .canvas import Canvas
from .session import Session
from .widgets import ask_text, menu_text

_MOST_ROWS_AT_ONCE = 5000
"""About a quarter of a second. A larger edit is reverted in the background."""


class HistoryCommands:
    def __init__(self, session: Session, actions: Actions, canvas: Canvas, window: QWidget) -> None:
        self._session, self._actions, self._canvas, self._window = session, actions, canvas, window
        actions.add(
            "Edit",
            Command("undo", "Undo", self._undo, ("Ctrl+Z",), needs=Needs.PROJECT),
            Command("redo", "Redo", self._redo, ("Ctrl+Shift+Z", "Ctrl+Y"), needs=Needs.PROJECT),
        )
        actions.add("Edit", Command("rater", "Who is labelling…", self._ask_rater, needs=Needs.PROJECT))
        actions.menus["Edit"].aboutToShow.connect(self._name_steps)

    def _undo(self) -> None:
        if not self._canvas.tool.take_back():
            self._step("undo", self._session.waiting.take_back())

    def _redo(self) -> None:
        self._step("redo", self._session.waiting.make_again())

    def _step(self, kind: Reversal, of_waiting: str) -> None:
        session, store = self._session, self._session.project.store

        def say(description: str) -> None:
            session.hinted.emit(f"{'Undid' if kind == 'undo' else 'Redid'}: {description}")

        if of_waiting:
            say(of_waiting)
        elif not session.waiting.is_free:  # after a wait, the last edit would be another than the user means
            session.hinted.emit(f"There is no {kind} of stored edits while a job or another window is writing.")
        elif (number := store.next_step(kind)) is None:
            session.hinted.emit(f"There is nothing to {kind}.")
        elif store.size_of(number) > _MOST_ROWS_AT_ONCE:
            arguments = {"folder": session.project.folder, "kind": kind, "number": number}
            session.edit_by_job(f"{kind.title()}ing", Job("endolab.core.project.undoing:revert", arguments), say)
        else:
            edit = store.revert(kind)
            say(edit.description)
            self._go_to(edit)

    def _go_to(self, edit: Edit) -> None:
        session = self._session
        if len(edit.recordings) == 1 and (recording := session.project.recordings.get(edit.recordings.pop())):
            if recording != session.recording:
                session.show(recording)
            frames = {change.row["frame"] for change in edit.changes if change.table in ("contours", "settled")}
            if len(frames) == 1:
                session.player.seek(frames.pop())

    def _name_steps(self) -> None:
        store = self._session.project.store if self._session.has_project else None
        self._actions["undo"].setText(menu_text(f"Undo {(store and store.undo_description()) or ''}".strip()))
        self._actions["redo"].setText(menu_text(f"Redo {(store and store.redo_description()) or ''}".strip()))

    def _ask_rater(self) -> None:
        prompt = "New labels belong to (name or initials):"
        ask_text(self._window, "Who is labelling", prompt, self._session.project.rater, self._set_rater)

    def _set_rater(self, name: str) -> None:
        session = self._session
        session.project.set_rater(name)
        session.refresh()
        if session.recording:
            session.activate(session.project.own_track(session.recording.id, session.track.lane))
