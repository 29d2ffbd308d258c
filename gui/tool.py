"""What the canvas asks of the tool in hand."""

from PySide6.QtGui import QMouseEvent, QPainter

from ..core.labels import Point


class Tool:
    """Gets the mouse first, in the video's pixels. A left drag that it declines pans the picture."""

    @property
    def hint(self) -> str:
        return ""

    def enter(self) -> None:
        """It is taken in hand."""

    def leave(self) -> None:
        """Another tool takes over."""

    def finish(self) -> None:
        """Its unfinished work is needed now."""
        self.leave()

    def resize(self, steps: int) -> bool:
        """Says whether it has a size."""
        return False

    def press(self, point: Point, event: QMouseEvent) -> bool:
        return False

    def move(self, point: Point, is_dragging: bool) -> None:
        pass

    def release(self, point: Point) -> None:
        pass

    def double_click(self, point: Point, event: QMouseEvent) -> bool:
        return self.press(point, event)

    def paint(self, painter: QPainter) -> None:
        pass

    def confirm(self) -> bool:
        """Enter. Each of these four says whether the tool had a use for the key."""
        return False

    def cancel(self) -> bool:
        return False

    def delete(self) -> bool:
        return False

    def take_back(self) -> bool:
        """Undo, for work that is not stored yet."""
        return False
