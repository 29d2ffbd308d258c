"""Draws a new piece whose sides cling to the edges in the picture."""

from ...core.edge_paths import path_along_edges, snapped
from ...core.labels import Point
from .draw_tool import DrawTool
from .outlines import Outlines

_SNAP_PIXELS = 7
_TOLERANCE_PIXELS = 1.5
_DRAGGED_LEG_PIXELS = 45


class LassoTool(DrawTool):
    _advice = "Click along the instrument's edge, or trace it roughly · Esc to adjust"

    def __init__(self, outlines: Outlines) -> None:
        super().__init__(outlines, makes_holes=False)

    def _leg(self, start: Point | None, stop: Point) -> list[Point]:
        canvas = self._outlines.canvas
        stop = snapped(canvas.pixels, stop, _SNAP_PIXELS / canvas.scale)
        return [stop] if start is None else self._path(start, stop)[1:]

    def _closing(self, last: Point, first: Point) -> list[Point]:
        return self._path(last, first)[1:-1]

    def _traced(self, stroke: list[Point]) -> list[Point]:
        stops = stroke[:1]
        for point in stroke:
            if self._pixels(point, stops[-1]) > _DRAGGED_LEG_PIXELS:
                stops.append(point)
        points = self._points
        for stop in (*stops, stroke[-1]):
            points += self._leg(points[-1] if points else None, stop)
        return points[len(self._points) :]

    def _path(self, start: Point, stop: Point) -> list[Point]:
        canvas = self._outlines.canvas
        return path_along_edges(canvas.pixels, start, stop, _TOLERANCE_PIXELS / canvas.scale)
