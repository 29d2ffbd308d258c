"""Rejected stretches that resemble each other. Naming a group makes it a class."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSlider, QTreeWidget, QTreeWidgetItem, QWidget

from ...core.clock import format_time
from ...core.colours import UNKNOWN_GREY
from ...core.review import decisions
from ...core.review.likeness import GROUP_DISTANCE
from ...core.review.stretches import Listing, Stretch
from ...core.words import counted
from ..actions import Command
from ..widgets import ask_text, button, column, label, row
from ..workspace import Shared
from .cursor import Cursor
from .state import ReviewState
from .stills import Still, StillStrip


class GroupsPanel(QWidget):
    def __init__(self, shared: Shared, state: ReviewState, cursor: Cursor) -> None:
        super().__init__()
        self._session, self._state, self._cursor = shared.session, state, cursor
        self.groups: list[list[Stretch]] = []
        self._unticked: set[Stretch] = set()
        self.strip = StillStrip(shared.session, lambda place: self._play(self._chosen()[place]))
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tree.currentItemChanged.connect(self._show_chosen)
        self.tree.itemClicked.connect(lambda item: self._play(self._stretch_of(item)))
        cursor.moved.connect(self._highlight)
        self.tree.itemChanged.connect(self._note_tick)
        shared.actions.add("Review", Command("name_group", "Name the chosen group…", self._ask_name, ("N",)))
        self._name = button("Name this group…", self._ask_name, "primary")
        buttons = row(self._name, button("Train again…", shared.actions["train"].trigger))
        hint = label("Open a group to untick what does not belong.", "hint", wrap=True)
        self.looseness = QSlider(Qt.Orientation.Horizontal)
        self.looseness.setRange(5, 95)
        self.looseness.setValue(round(100 * GROUP_DISTANCE))
        self.looseness.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.looseness.valueChanged.connect(self._refresh)
        grouping = row(label("Finer", "hint"), self.looseness, label("Coarser", "hint"))
        self.setLayout(column(self.strip, grouping, self.tree, hint, buttons, margin=6))
        state.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        groups = self._state.likeness.groups(self.looseness.value() / 100) if self._state.likeness else []
        if groups == self.groups and groups:
            return
        place, self.groups = max(self._place(), 0), groups
        self.tree.clear()
        for group in groups:
            videos = counted(len({stretch.recording for stretch in group}), "video")
            length = format_time(sum(stretch.seconds for stretch in group))
            entry = QTreeWidgetItem([f"{counted(len(group), 'stretch')} in {videos} · {length}"])
            for stretch in group:
                member = QTreeWidgetItem(entry, [f"{stretch.seconds:.1f} s · {stretch.recording.name}"])
                member.setCheckState(0, Qt.CheckState.Unchecked if stretch in self._unticked else Qt.CheckState.Checked)
            self.tree.addTopLevelItem(entry)
        if chosen := self.tree.topLevelItem(min(place, len(groups) - 1)):
            self.tree.setCurrentItem(chosen)
        self._show_chosen()

    def _place(self) -> int:
        item = self.tree.currentItem()
        return self.tree.indexOfTopLevelItem(item.parent() or item) if item else -1

    def _chosen(self) -> list[Stretch]:
        group = self.groups[self._place()] if 0 <= self._place() < len(self.groups) else []
        return [stretch for stretch in group if stretch not in self._unticked]

    def _stretch_of(self, item: QTreeWidgetItem) -> Stretch:
        """A group's own entry stands for its most typical stretch."""
        entry = item.parent() or item
        return self.groups[self.tree.indexOfTopLevelItem(entry)][max(entry.indexOfChild(item), 0)]

    def _play(self, stretch: Stretch) -> None:
        """The arrow keys then go through its group."""
        group = self.groups[self._place()]
        self._cursor.select("a group", Listing(group, len(group)), group.index(stretch))

    def _highlight(self) -> None:
        entry, current = self.tree.topLevelItem(self._place()), self._cursor.current
        if entry and entry.isExpanded() and current and current in self.groups[self._place()]:
            self.tree.setCurrentItem(entry.child(self.groups[self._place()].index(current)) or entry)

    def _note_tick(self, item: QTreeWidgetItem) -> None:
        is_ticked = item.checkState(0) == Qt.CheckState.Checked
        (self._unticked.discard if is_ticked else self._unticked.add)(self._stretch_of(item))
        self._show_chosen()

    def _show_chosen(self) -> None:
        stills = [
            Still(one.recording, (one.start + one.stop) // 2, f"{one.seconds:.1f} s", UNKNOWN_GREY)
            for one in self._chosen()
        ]
        has_embeddings = self._state.likeness and self._state.likeness.model
        advice = (
            "Nothing unlabelled is rejected." if has_embeddings else "Groups need a prediction by an EndoLab model."
        )
        self.strip.show_stills(stills, "" if self.groups else advice)
        self._name.setEnabled(bool(stills))

    def _ask_name(self) -> None:
        if self.isVisible() and (chosen := self._chosen()):
            prompt = f"The activity in {counted(len(chosen), 'stretch')}. A new name makes a new class:"
            names = [one.name for one in self._session.classes.values()]
            ask_text(self, "Name this group", prompt, "", partial(self._name_group, chosen), names)
        else:
            self._session.hinted.emit("Choose a group under Groups first.")

    def _name_group(self, stretches: list[Stretch], name: str) -> None:
        if review := self._state.settled():
            named = decisions.name_group(review, stretches, name)
            self._cursor.drop_selection()
            done = f"Labelled {counted(len(stretches), 'stretch')} as “{named.name}”."
            self._session.told.emit(f"{done} Train again (Ctrl+T), and the model will know it.", False)
