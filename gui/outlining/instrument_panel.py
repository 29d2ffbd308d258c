"""The video's instruments, with buttons for the tools that outline them."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ..actions import Actions
from ..item_list import Item, ItemList
from ..widgets import STRETCH, ask_colour, ask_text, column, label, row, tool_button
from .tool_box import ToolBox


class InstrumentPanel(QWidget):
    def __init__(self, tools: ToolBox, actions: Actions) -> None:
        super().__init__()
        self._outlines, self._session = tools.outlines, tools.outlines.session
        self.list = ItemList(tools.choose, self._fill_menu)
        heading = row(label("Instruments", "heading"), STRETCH, tool_button(actions["add_instrument"]), margin=6)
        buttons = row(
            *(tool_button(actions[name], with_text=True) for name in ("click", "outline", "hole", "adjust")), STRETCH
        )
        buttons.setContentsMargins(6, 0, 6, 4)
        self.setLayout(column(heading, buttons, self.list, spacing=0))
        self._outlines.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        instruments = self._outlines.instruments.values()
        self.list.show_items([Item(one.id, one.name, one.colour) for one in instruments])
        self.list.highlight(self._outlines.active)
        self.list.setFixedHeight(min(len(instruments), 3) * max(self.list.sizeHintForRow(0), 0) + 2)

    def _fill_menu(self, menu: QMenu, instrument: str) -> None:
        contours, chosen = self._session.project.contours, self._outlines.instruments[instrument]
        rename, recolour = (
            partial(contours.rename_instrument, instrument),
            partial(contours.recolour_instrument, instrument),
        )
        menu.addAction("Rename…", lambda: ask_text(self, "Rename instrument", "Name:", chosen.name, rename))
        menu.addAction("Colour…", lambda: ask_colour(self, chosen.colour, recolour))
        menu.addAction(
            "Delete its contour in this frame",
            lambda: contours.change(instrument, self._session.player.frame, "Delete contour", lambda _: ()),
        )
        menu.addAction("Delete it, with all its contours", partial(contours.delete_instrument, instrument))
