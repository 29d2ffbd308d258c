"""The questions that describe a printed board."""

from pathlib import Path

import cv2
from PySide6.QtWidgets import QLayout, QWidget

from ...calibration.boards.board import Board
from ..form_dialog import PathField, choices, kept_between_tries, number_field
from ..widgets import STRETCH, label, row


class BoardFields:
    def __init__(self, start: Path, last_answers: dict[str, object]) -> None:
        self.pictures = PathField(start, "A video, or a folder of pictures")
        self.kind = choices(
            {"chessboard": "Chessboard, counting inner corners", "charuco": "ChArUco, counting squares"}
        )
        self.columns, self.rows = (number_field(count, 3, 200, "", 1, 0) for count in (9, 6))
        self.square, self.marker = number_field(5, 0.1, 500, " mm"), number_field(4, 0.1, 500, " mm")
        dictionaries = sorted(
            name.removeprefix("DICT_") for name in dir(cv2.aruco) if name.startswith("DICT_") and name.isupper()
        )
        self.dictionary = choices({name: name for name in dictionaries}, "4X4_250")
        names = "kind", "columns", "rows", "square", "marker", "dictionary"
        kept_between_tries(
            last_answers, {"pictures": self.pictures.line} | {name: getattr(self, name) for name in names}
        )
        self.kind.currentIndexChanged.connect(self._enable_markers)
        self._enable_markers()

    @property
    def fields(self) -> dict[str, QWidget | QLayout]:
        return {
            "Recording": self.pictures,
            "Board": self.kind,
            "Across and down": row(self.columns, label("×"), self.rows, STRETCH),
            "Square": self.square,
            "Marker": row(self.marker, self.dictionary),
        }

    @property
    def description(self) -> str:
        text = f"{self.kind.currentData()}:{self.columns.value():.0f}x{self.rows.value():.0f}:{self.square.value()}"
        text += f":{self.marker.value()}:{self.dictionary.currentData()}" if self.marker.isEnabled() else ""
        Board.described(text)
        return text

    def _enable_markers(self) -> None:
        for field in (self.marker, self.dictionary):
            field.setEnabled(self.kind.currentData() == "charuco")
