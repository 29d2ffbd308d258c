"""Adding, renaming and choosing lanes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from ...core.labels import SET_ASIDE, Track, new_id
from ..actions import Actions, Command
from ..session import Session
from ..widgets import ask_text, menu_text


class LaneCommands:
    def __init__(self, session: Session, actions: Actions, parent: QWidget) -> None:
        self._session, self._actions, self._parent = session, actions, parent
        actions.add(
            "Activities",
            Command("next_lane", "Work in the next lane", self._next, ("Ctrl+L",)),
            Command("add_lane", "Add a lane…", self._add),
            Command("rename_lane", "Rename this lane…", self._rename),
            Command("delete_lane", "Delete this lane, for every rater and video", self._delete),
        )

    def offer_menu(self, where: QPoint, track: Track) -> None:
        menu, segments = QMenu(self._parent), self._session.project.segments
        if track.rater.endswith(SET_ASIDE):
            owner = menu_text(track.rater.removesuffix(SET_ASIDE))
            menu.addAction(f"Keep this version in place of {owner}'s", partial(self._keep, track))
        menu.addAction(
            "Delete this row's labels, in this video",
            lambda: segments.change(track, f"Delete {track.rater}'s labels", lambda _: []),
        )
        menu.addSeparator()
        menu.addActions([self._actions[name] for name in ("add_lane", "rename_lane", "delete_lane")])
        menu.popup(where)

    def _keep(self, track: Track) -> None:
        project = self._session.project
        kept = [replace(one, id=new_id()) for one in project.segments.of(track)]
        with project.store.edit("Keep the copy's version"):
            project.segments.change(track, "", lambda _: [])
            project.segments.change(
                replace(track, rater=track.rater.removesuffix(SET_ASIDE)), "", lambda _: kept, by_hand=False
            )

    def _next(self) -> None:
        tracks = [track for track in self._session.tracks if self._session.may_edit(track.rater)]
        self._session.activate(tracks[(tracks.index(self._session.track) + 1) % len(tracks)])

    def _add(self) -> None:
        ask_text(self._parent, "Add a lane", "Name of the lane, such as steps or events:", "", self._add_named)

    def _add_named(self, name: str) -> None:
        project = self._session.project
        self._session.activate(project.own_track(self._session.video.id, project.lanes.add(name).id))

    def _rename(self) -> None:
        lanes = self._session.project.lanes
        lane = next(lane for lane in lanes.all() if lane.id == self._session.track.lane)
        ask_text(self._parent, "Rename lane", "Name:", lane.name, lambda name: lanes.rename(lane.id, name))

    def _delete(self) -> None:
        self._session.project.lanes.delete(self._session.track.lane)
        self._session.told.emit(
            "Deleted the lane, with every rater's labels in every video. Undo brings them back.", False
        )
