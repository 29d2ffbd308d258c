"""Undo and Redo, which also go to where the change is."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ..core.project.store import Edit
from .actions import Actions, Command, Needs
from .canvas import Canvas
from .session import Session
from .widgets import ask_text, menu_text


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
        if self._canvas.tool.take_back():
            return
        store = self._session.project.store
        if dropped := self._session.waiting.take_back():
            self._session.hinted.emit(f"Undid: {dropped}")
        elif self._can("undo", store.undo_description):
            self._revert("Undid", store.undo)

    def _redo(self) -> None:
        store = self._session.project.store
        if self._can("redo", store.redo_description):
            self._revert("Redid", store.redo)

    def _can(self, verb: str, next_step: Callable[[], str | None]) -> bool:
        # After a wait, the last edit would be the job's own, and not the one that the user means.
        if not self._session.project.store.is_free():
            self._session.hinted.emit(f"A job or another window is writing. You can {verb} once it has finished.")
        elif next_step() is None:
            self._session.hinted.emit(f"There is nothing to {verb}.")
        else:
            return True
        return False

    def _revert(self, verb: str, revert: Callable[[], Edit]) -> None:
        session, edit = self._session, revert()
        session.hinted.emit(f"{verb}: {edit.description}")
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
