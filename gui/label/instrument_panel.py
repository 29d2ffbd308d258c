"""The video's instruments, and the tools that outline them."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from ..actions import Actions, Command
from ..canvas import Tool
from ..widgets import STRETCH, ask_colour, ask_text, column, label, row, tool_button
from .adjust_tool import AdjustTool
from .draw_tool import DrawTool
from .item_list import Item, ItemList
from .outlines import Outlines
from .region_tool import RegionTool


class InstrumentPanel(QWidget):
    def __init__(self, outlines: Outlines, actions: Actions) -> None:
        super().__init__()
        self._outlines, self._actions, self._session = outlines, actions, outlines.session
        self._tools: dict[str, Tool] = {
            "adjust": AdjustTool(outlines),
            "outline": DrawTool(outlines, makes_holes=False),
            "hole": DrawTool(outlines, makes_holes=True),
            "region": RegionTool(outlines.session, outlines.canvas),
        }
        self._add_commands()
        self.list = ItemList(self._choose, self._fill_menu)
        heading = row(label("Instruments", "heading"), STRETCH, tool_button(actions["add_instrument"]), margin=6)
        tools = row(*(tool_button(actions[name], with_text=True) for name in ("outline", "hole", "adjust")), STRETCH)
        tools.setContentsMargins(6, 0, 6, 4)
        self.setLayout(column(heading, tools, self.list, spacing=0))
        outlines.changed.connect(self._refresh)
        outlines.session.recording_changed.connect(self.put_tool_down)
        self.put_tool_down()

    def use(self, name: str) -> None:
        self._actions[name].setChecked(True)
        if name != "adjust":
            self._session.player.pause()
        self._outlines.canvas.use(self._tools[name])

    def put_tool_down(self) -> bool:
        """Back to adjusting. Says whether another tool was in hand."""
        had_other = self._outlines.canvas.tool is not self._tools["adjust"]
        self.use("adjust")
        return had_other

    def _add_commands(self) -> None:
        actions, jump = self._actions, self._session.jump_among
        actions.add(
            "Instruments",
            Command(
                "outline",
                "Outline, as a polygon or freehand",
                partial(self.use, "outline"),
                ("P",),
                "vector-polygon",
                is_toggle=True,
            ),
            Command("hole", "Cut a hole", partial(self.use, "hole"), ("H",), "circle-double", is_toggle=True),
            Command(
                "adjust",
                "Adjust points and pieces",
                partial(self.use, "adjust"),
                ("V",),
                "cursor-default-outline",
                is_toggle=True,
            ),
        )
        actions.add(
            "Instruments",
            Command("add_instrument", "Add an instrument", self._add, ("Shift+P",), "plus"),
            Command("next_instrument", "Work on the next instrument", self._next, ("Shift+V",)),
        )
        actions.add(
            "Instruments",
            Command(
                "previous_outlined",
                "Previous outlined frame",
                lambda: jump(self._outlines.annotated, -1, "outlined frame"),
                ("Ctrl+Up",),
            ),
            Command(
                "next_outlined",
                "Next outlined frame",
                lambda: jump(self._outlines.annotated, 1, "outlined frame"),
                ("Ctrl+Down",),
            ),
        )
        actions.add(
            "Model",
            Command(
                "region",
                "Correct the endoscope's region",
                partial(self.use, "region"),
                ("Ctrl+R",),
                "crop",
                is_toggle=True,
            ),
        )
        group = QActionGroup(self)
        for name in self._tools:
            group.addAction(actions[name]).setIconText(name.capitalize())

    def _refresh(self) -> None:
        instruments = self._outlines.instruments.values()
        self.list.show_items([Item(one.id, one.name, one.colour) for one in instruments])
        self.list.highlight(self._outlines.active)
        self.list.setFixedHeight(min(len(instruments), 3) * max(self.list.sizeHintForRow(0), 0) + 2)

    def _choose(self, instrument: str) -> None:
        self._outlines.canvas.tool.leave()
        self._outlines.choose(instrument)

    def _add(self) -> None:
        self.use("outline")
        self._outlines.choose(self._session.project.contours.add_instrument(self._session.video.id).id)

    def _next(self) -> None:
        ids = list(self._outlines.instruments)
        if self._outlines.active:
            self._choose(ids[(ids.index(self._outlines.active) + 1) % len(ids)])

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
