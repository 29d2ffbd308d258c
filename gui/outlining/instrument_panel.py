"""The video's instruments, with buttons for the tools that outline them."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ...core.words import counted
from ..actions import Actions
from ..item_list import Item, ItemList
from ..widgets import STRETCH, ask_colour, ask_text, column, holding, label, row, tool_button
from .settling import COMMANDS
from .tool_box import ToolBox


class InstrumentPanel(QWidget):
    def __init__(self, tools: ToolBox, actions: Actions) -> None:
        super().__init__()
        self._tools, self._outlines, self._session = tools, tools.outlines, tools.outlines.session
        self.list = ItemList(tools.choose, self._fill_menu)
        actions["follow_on"].setIconText("Follow")
        heading = row(
            label("Instruments", "heading"),
            STRETCH,
            tool_button(actions["follow_back"]),
            tool_button(actions["follow_on"], with_text=True),
            tool_button(actions["add_instrument"]),
            margin=6,
        )
        by_hand = (tool_button(actions[name]) for name in ("outline", "lasso", "brush", "eraser", "hole", "adjust"))
        buttons = row(tool_button(actions["click"], with_text=True), *by_hand, STRETCH)
        self._count = label(role="hint")
        settling = row(
            self._count, STRETCH, *(tool_button(actions[name], with_text=name == "accept_range") for name in COMMANDS)
        )
        for layout in (buttons, settling):
            layout.setContentsMargins(6, 0, 6, 4)
        self._settling = holding(settling)
        self.setLayout(column(heading, buttons, self.list, self._settling, spacing=0))
        self._outlines.places_changed.connect(self._refresh)
        self._outlines.changed.connect(lambda: self.list.highlight(self._outlines.active))
        self._refresh()

    def _refresh(self) -> None:
        instruments, places = self._outlines.instruments.values(), self._outlines.all_places
        self.list.show_items([Item(one.id, one.name, one.colour) for one in instruments])
        self.list.highlight(self._outlines.active)
        self.list.setFixedHeight(min(len(instruments), 3) * max(self.list.sizeHintForRow(0), 0) + 2)
        count = sum(not place.is_stop for place in places)
        self._count.setText(counted(count, "proposal"))
        self._settling.setVisible(count > 0)

    def _fill_menu(self, menu: QMenu, instrument: str) -> None:
        contours, chosen = self._session.project.contours, self._outlines.instruments[instrument]
        rename, recolour = (
            partial(contours.rename_instrument, instrument),
            partial(contours.recolour_instrument, instrument),
        )
        menu.addAction("Rename…", lambda: ask_text(self, "Rename instrument", "Name:", chosen.name, rename))
        menu.addAction("Colour…", lambda: ask_colour(self, chosen.colour, recolour))
        menu.addSeparator()
        following, settling = self._tools.following, self._tools.settling
        menu.addAction("Follow only this one forwards", lambda: following.follow(1, [instrument]))
        menu.addAction("Follow only this one backwards", lambda: following.follow(-1, [instrument]))
        if any(place.instrument == instrument for place in self._outlines.all_places):
            menu.addAction("Accept its proposals up to here", lambda: settling.accept(settling.watched, instrument))
            menu.addAction("Dismiss its proposals from here on", lambda: settling.dismiss(settling.coming, instrument))
            menu.addAction("Accept all its proposals", lambda: settling.accept(self._outlines.all_places, instrument))
            menu.addAction("Dismiss all its proposals", lambda: settling.dismiss(self._outlines.all_places, instrument))
        menu.addSeparator()
        menu.addAction(
            "Delete its contour in this frame",
            lambda: contours.change(instrument, self._session.player.frame, "Delete contour", lambda _: ()),
        )
        menu.addAction("Delete it, with all its contours", partial(contours.delete_instrument, instrument))
