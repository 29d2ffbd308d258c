"""Switching between workspaces. A new one is one folder and one line in `WORKSPACES`."""

import pkgutil
import time
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from .actions import Command, Needs
from .workspace import Shared, Workspace

_SECONDS_OF_A_SPARE_PRESS = 1.2


@dataclass(frozen=True, slots=True)
class Entry:
    path: str
    """It is imported when first shown, so that it costs the window's start nothing."""
    menus: tuple[str, ...]
    shows_others: bool = False
    """Whether it is closed to somebody who works blind."""


WORKSPACES = {
    "Label": Entry("endolab.gui.label.workspace:LabelWorkspace", ("Activities", "Model")),
    "Review": Entry("endolab.gui.review.workspace:ReviewWorkspace", ("Review", "Model"), shows_others=True),
    "Calibrate": Entry("endolab.gui.calibrate.workspace:CalibrateWorkspace", ("Calibration",)),
    "Pose": Entry("endolab.gui.pose.workspace:PoseWorkspace", ("Pose",)),
}


class Workspaces(QStackedWidget):
    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self._shared, self._escaped_at = shared, 0.0
        self._title = ""
        self._made: dict[str, Workspace] = {}
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for title in WORKSPACES:
            self.tabs.addTab(title)
        self.tabs.tabBarClicked.connect(self._on_tab, Qt.ConnectionType.QueuedConnection)
        shared.actions.add(
            "Edit",
            Command("escape", "Cancel, or end the activity at the playhead", self._escape, ("Esc",)),
            Command(
                "confirm", "Close the contour, confirm the open end, or accept", self._confirm, ("Return", "Enter")
            ),
            Command("delete", "Delete", self._delete, ("Del", "Backspace")),
        )
        shared.actions.add(
            "View",
            *(
                Command(
                    title, f"{title} workspace", partial(self.enter, title), (f"Ctrl+{number}",), needs=Needs.PROJECT
                )
                for number, title in enumerate(WORKSPACES, 1)
            ),
        )
        shared.session.project_changed.connect(self._resume)
        shared.session.edited.connect(lambda: self._is_closed(self._title) and self.enter("Label"))
        self.enter("Label")

    def enter(self, title: str) -> Workspace:
        shared = self._shared
        if WORKSPACES[title].shows_others:
            shared.session.require_sight()
        shared.tools.put_down()
        self._load(title)
        self.current, self._title = self._made[title], title
        self.setCurrentWidget(self.current.panel)
        self.tabs.setCurrentIndex(list(WORKSPACES).index(title))
        self._activate_current()
        shared.canvas.setFocus()
        shared.canvas.update()
        shared.session.remember_workspace(title)
        return self.current

    def enter_one_with(self, menu: str) -> None:
        titles = [title for title, entry in WORKSPACES.items() if menu in entry.menus]
        if titles and self._title not in titles:
            self.enter(titles[0])

    def load_all(self) -> bool:
        """So that all their commands exist. Returns whether any was missing."""
        if not self._shared.session.has_project or len(self._made) == len(WORKSPACES):
            return False
        for title in WORKSPACES:
            self._load(title)
        self._activate_current()
        return True

    def close_all(self) -> None:
        for workspace in self._made.values():
            workspace.close()

    def _load(self, title: str) -> None:
        if title not in self._made:
            self._made[title] = pkgutil.resolve_name(WORKSPACES[title].path)(self._shared)
            self.addWidget(self._made[title].panel)

    def _activate_current(self) -> None:
        for workspace in self._made.values():
            workspace.set_active(False)
        self._shared.actions.hide_menus(
            {menu for entry in WORKSPACES.values() for menu in entry.menus} - set(WORKSPACES[self._title].menus)
        )
        self.current.set_active(True)

    def _on_tab(self, place: int) -> None:
        """The tab goes back if the workspace is refused."""
        self.tabs.setCurrentIndex(list(WORKSPACES).index(self._title))
        self.enter(list(WORKSPACES)[place])

    def _resume(self) -> None:
        session = self._shared.session
        self.tabs.setVisible(session.has_project)
        if session.has_project:
            title = session.project.store.recall("workspace")
            self.enter(title if title in WORKSPACES and not self._is_closed(title) else "Label")

    def _is_closed(self, title: str) -> bool:
        return WORKSPACES[title].shows_others and self._shared.session.project.is_blind

    def _escape(self) -> None:
        """People press Esc twice to be sure of leaving a tool, so the second press must not end an activity."""
        shared = self._shared
        if shared.canvas.tool.cancel() or shared.tools.put_down() or self.current.cancel():
            self._escaped_at = time.monotonic()
        elif time.monotonic() - self._escaped_at < _SECONDS_OF_A_SPARE_PRESS or not self.current.end():
            shared.session.dismissed.emit()
        shared.canvas.update()

    def _confirm(self) -> None:
        if not (self._shared.canvas.tool.confirm() or self._shared.tools.put_down()):
            self.current.confirm()

    def _delete(self) -> None:
        if not self._shared.canvas.tool.delete():
            self.current.delete()
