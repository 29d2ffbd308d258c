"""The tools that work on the picture, which one is in hand, and the Instruments menu."""

from functools import partial

from PySide6.QtGui import QActionGroup

from ..actions import Actions, Command
from ..timeline.view import TimelineView
from ..tool import Tool
from .adjust_tool import AdjustTool
from .brush_tool import BrushTool
from .click_tool import ClickTool
from .contour_overlay import ContourOverlay
from .draw_tool import DrawTool
from .following import Following
from .lasso_tool import LassoTool
from .outlines import Outlines
from .region_tool import RegionTool
from .settling import Settling


class ToolBox:
    def __init__(self, outlines: Outlines, actions: Actions, view: TimelineView) -> None:
        self.outlines, self._actions, self._session = outlines, actions, outlines.session
        self._tools: dict[str, Tool] = {}
        self._group = QActionGroup(outlines)
        self.overlay = ContourOverlay(outlines, actions)
        self.click = ClickTool(outlines, self.put_down)
        add, canvas = partial(self.add, "Instruments"), outlines.canvas
        add(self.click, "click", "Outline with a click", "Shift+A", "auto-fix")
        add(
            DrawTool(outlines, makes_holes=False), "outline", "Outline, as a polygon or freehand", "P", "vector-polygon"
        )
        add(LassoTool(outlines), "lasso", "Outline with a lasso that snaps to edges", "Shift+S", "magnet")
        add(BrushTool(outlines, erases=False), "brush", "Brush", "Shift+B", "brush")
        add(BrushTool(outlines, erases=True), "eraser", "Eraser", "Shift+E", "eraser")
        add(DrawTool(outlines, makes_holes=True), "hole", "Cut a hole", "H", "circle-double")
        add(AdjustTool(outlines), "adjust", "Adjust points and pieces", "V", "cursor-default-outline")
        self.add(
            "Model", RegionTool(self._session, canvas), "region", "Correct the endoscope's region", "Ctrl+R", "crop"
        )
        actions.add(
            "Instruments",
            Command("brush_down", "Smaller brush", lambda: canvas.tool.resize(-1), ("{",), repeats=True),
            Command("brush_up", "Larger brush", lambda: canvas.tool.resize(1), ("}",), repeats=True),
            Command("copy_outlines", "Copy from the previous outlined frame", self._copy_previous, ("Shift+C",)),
        )
        self.following, self.settling = Following(outlines, actions, view), Settling(outlines, actions, view)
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

    def take_up_drawing(self) -> None:
        """The polygon, unless another tool that makes outlines is in hand."""
        if self.outlines.canvas.tool not in (self._tools[name] for name in ("click", "lasso", "brush")):
            self.use("outline")

    def put_down(self) -> bool:
        """Back to adjusting. Says whether another tool was in hand."""
        had_other = self.outlines.canvas.tool is not self._tools["adjust"]
        self.use("adjust")
        return had_other

    def choose(self, instrument: str) -> None:
        self.outlines.canvas.tool.leave()
        self.outlines.choose(instrument)

    def close(self) -> None:
        self.click.helper.close()
        self.following.close()

    def _copy_previous(self) -> None:
        """For the instruments that have no contour here."""
        outlines, session = self.outlines, self._session
        if not outlines.can_edit:
            return
        here, contours = session.player.frame, session.project.contours
        earlier = max((frame for frame in outlines.annotated if frame < here), default=-1)
        present = outlines.annotated.get(here, ())
        copies = {one.instrument: one.pieces for one in contours.at(session.video.id, earlier)}
        with session.project.store.edit(f"Copy the contours of frame {session.player.clock.number_of(earlier)}"):
            for instrument in copies.keys() - present:
                contours.add(instrument, here, copies[instrument], "copied")
        if not copies.keys() - present:
            session.hinted.emit("Those instruments are outlined here." if copies else "No earlier frame is outlined.")

    def _add_instrument(self) -> None:
        self.outlines.canvas.tool.finish()
        self.take_up_drawing()
        self.outlines.choose(self._session.project.contours.add_instrument(self._session.video.id).id)

    def _next_instrument(self) -> None:
        ids = list(self.outlines.instruments)
        if self.outlines.active:
            self.choose(ids[(ids.index(self.outlines.active) + 1) % len(ids)])

    def _jump(self, direction: int) -> None:
        self._session.jump_among(self.outlines.annotated, direction, "outlined frame")
