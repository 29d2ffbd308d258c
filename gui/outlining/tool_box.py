"""The tools that work on the picture, which one is in hand, and the Instruments menu."""

from functools import partial

from PySide6.QtGui import QActionGroup

from ..actions import Actions, Command
from ..canvas import Tool
from .adjust_tool import AdjustTool
from .click_tool import ClickTool
from .draw_tool import DrawTool
from .outlines import Outlines
from .region_tool import RegionTool


class ToolBox:
    def __init__(self, outlines: Outlines, actions: Actions) -> None:
        self.outlines, self._actions, self._session = outlines, actions, outlines.session
        self._tools: dict[str, Tool] = {}
        self._group = QActionGroup(outlines)
        self.click = ClickTool(outlines, self.put_down)
        self.add("Instruments", self.click, "click", "Outline with a click", "Shift+A", "auto-fix")
        self.add(
            "Instruments",
            DrawTool(outlines, makes_holes=False),
            "outline",
            "Outline, as a polygon or freehand",
            "P",
            "vector-polygon",
        )
        self.add("Instruments", DrawTool(outlines, makes_holes=True), "hole", "Cut a hole", "H", "circle-double")
        self.add(
            "Instruments", AdjustTool(outlines), "adjust", "Adjust points and pieces", "V", "cursor-default-outline"
        )
        self.add(
            "Model",
            RegionTool(outlines.session, outlines.canvas),
            "region",
            "Correct the endoscope's region",
            "Ctrl+R",
            "crop",
        )
        actions.add(
            "Instruments",
            Command("add_instrument", "Add an instrument", self._add_instrument, ("Shift+P",), "plus"),
            Command("next_instrument", "Work on the next instrument", self._next_instrument, ("Shift+V",)),
            Command("previous_outlined", "Previous outlined frame", partial(self._jump, -1), ("Ctrl+Up",)),
            Command("next_outlined", "Next outlined frame", partial(self._jump, 1), ("Ctrl+Down",)),
        )
        outlines.session.recording_changed.connect(self.put_down)
        self.put_down()

    def add(self, menu: str, tool: Tool, name: str, title: str, key: str, icon: str) -> None:
        self._tools[name] = tool
        self._actions.add(
            menu, Command(name, title, partial(self.use, name), (key,), icon, is_toggle=True), apart=False
        )
        self._group.addAction(self._actions[name]).setIconText(name.capitalize())

    def use(self, name: str) -> None:
        self._actions[name].setChecked(True)
        if name != "adjust":
            self._session.player.pause()
        self.outlines.canvas.use(self._tools[name])

    def put_down(self) -> bool:
        """Back to adjusting. Says whether another tool was in hand."""
        had_other = self.outlines.canvas.tool is not self._tools["adjust"]
        self.use("adjust")
        return had_other

    def choose(self, instrument: str) -> None:
        self.outlines.canvas.tool.leave()
        self.outlines.choose(instrument)

    def _add_instrument(self) -> None:
        if self.outlines.canvas.tool is not self.click:
            self.use("outline")
        self.outlines.choose(self._session.project.contours.add_instrument(self._session.video.id).id)

    def _next_instrument(self) -> None:
        ids = list(self.outlines.instruments)
        if self.outlines.active:
            self.choose(ids[(ids.index(self.outlines.active) + 1) % len(ids)])

    def _jump(self, direction: int) -> None:
        self._session.jump_among(self.outlines.annotated, direction, "outlined frame")
