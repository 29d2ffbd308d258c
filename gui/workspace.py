"""What a workspace is, and the parts of the window that all of them share."""

from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from .actions import Actions
from .canvas import Canvas
from .modelling.commands import ModelCommands
from .outlining.outlined_row import OutlinedRow
from .outlining.tool_box import ToolBox
from .session import Session
from .timeline.panel import TimelinePanel


@dataclass(frozen=True, slots=True)
class Shared:
    session: Session
    actions: Actions
    canvas: Canvas
    timeline: TimelinePanel
    tools: ToolBox
    outlined_row: OutlinedRow
    models: ModelCommands


class Workspace(QObject):
    """It gets Esc, Enter and Delete when the tool in hand has no use for them."""

    panel: QWidget
    is_active = False

    def set_active(self, is_active: bool) -> None:
        self.is_active = is_active

    def cancel(self) -> bool:
        """Esc, for what is harmless. This and `end` say whether there was anything to do."""
        return False

    def end(self) -> bool:
        """Esc, for what is an edit."""
        return False

    def confirm(self) -> None:
        pass

    def delete(self) -> None:
        pass

    def close(self) -> None:
        pass
