"""Every command with its keys, to search and to run."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from .actions import Actions, keys_of
from .widgets import column, label
from .workspaces import Workspaces

_MOUSE = {
    "Move the playhead": "Click or drag on the timeline",
    "Move a boundary, with the video following": "Drag it, or use I, O and a class's key",
    "Set the in and out points": "Double-click a segment, or Shift+drag",
    "All that can be done with a segment, class or video": "Right-click it",
    "Zoom the timeline or the picture": "Wheel",
    "Pan": "Middle drag, or Shift+wheel",
}
_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_NAME = Qt.ItemDataRole.UserRole


class CommandList(QDialog):
    def __init__(self, window: QWidget, actions: Actions, workspaces: Workspaces) -> None:
        super().__init__(window)
        self._actions, self._workspaces = actions, workspaces
        self.setWindowTitle("Commands and keys")
        self.search = QLineEdit(placeholderText="Search by name, menu or key", clearButtonEnabled=True)
        self.rows = QTreeWidget()
        self.rows.setRootIsDecorated(False)
        self.rows.setHeaderLabels(["Command", "Keys", "Menu"])
        self.rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows.header().setStretchLastSection(False)
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._hint = label(role="hint")
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._run)
        self.rows.itemDoubleClicked.connect(self._run)
        self.finished.connect(self.deleteLater)
        self.setLayout(column(self.search, self.rows, self._hint, margin=10, spacing=8))
        self.resize(820, 560)
        self._list()
        self.open()

    def changeEvent(self, event: QEvent) -> None:
        """The other workspaces take a moment to load, and what is typed meanwhile must come here."""
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self._workspaces.load_all():
            self._list()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVING_KEYS:
            self.rows.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _list(self) -> None:
        rows = [
            ([action.text().replace("&&", "&"), keys_of(action), menu], name)
            for name, action, menu in self._actions.listed()
        ] + [([meaning, gesture, "Mouse"], "") for meaning, gesture in _MOUSE.items()]
        wanted = self.search.text().casefold().strip()
        rows = [one for one in rows if all(word in _plain(" ".join(one[0])) for word in _plain(wanted).split())]
        if wanted:
            rows.sort(key=lambda one: (one[0][1].casefold() != wanted, not one[0][0].casefold().startswith(wanted)))
        self.rows.clear()
        for texts, name in rows:
            item = QTreeWidgetItem(self.rows, texts)
            item.setData(0, _NAME, name)
            item.setDisabled(bool(name) and not self._actions.is_possible(name))
            if not item.isDisabled() and not self.rows.currentItem():
                self.rows.setCurrentItem(item)
        self._hint.setText(
            "Enter runs the chosen command, in its own workspace." if rows else "No command has those words."
        )

    def _run(self) -> None:
        item = self.rows.currentItem()
        if item and (name := item.data(0, _NAME)):
            self.accept()
            self._workspaces.enter_one_with(item.text(2))
            self._actions[name].trigger()


def _plain(text: str) -> str:
    """One outlines, and gets a contour. People search for either."""
    return text.casefold().replace("contour", "outline")
