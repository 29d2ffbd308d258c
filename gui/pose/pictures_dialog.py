"""How pictures are randomised, with a preview that follows every change."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QGridLayout, QLabel, QWidget

from ...calibration.equipment import Equipment
from ...calibration.rendering.settings import (
    CUT_AND_PASTE,
    HELPFUL,
    MOST_PICTURES,
    PATH_TRACED,
    SCALES,
    SWITCHES,
    Recipe,
    RenderSettings,
)
from ...core.errors import message_for
from ...core.jobs.job import Job
from ..canvas import as_image
from ..form_dialog import choices, number_field, show_number
from ..helper import Helper
from ..widgets import STRETCH, button, check_box, column, label, row
from .state import PoseState

_COLUMNS, _ROWS, _TILE = 4, 3, 176
_SIZES = {"small": "Small, for a CPU", "paper": "The paper's, for a GPU"}
_METHODS = {PATH_TRACED: "Path tracing", CUT_AND_PASTE: "Cut and paste (the baseline)"}
_INSTRUMENTS = {"1-2": "One or two", "1": "One", "2": "Two"}


class PicturesDialog(QDialog):
    def __init__(self, parent: QWidget, state: PoseState, render: Callable[[RenderSettings, int], None]) -> None:
        super().__init__(parent)
        self._state, self._render = state, render
        self.setWindowTitle("Synthetic pictures")
        self.helper = Helper(self)
        self.helper.answered.connect(self._show_pictures)
        self.helper.failed.connect(self._show_failure)
        self.scale, self.method, self.instruments = choices(_SIZES), choices(_METHODS), choices(_INSTRUMENTS)
        self.count = number_field(SCALES["small"].pictures, 1, MOST_PICTURES, " pictures", 1000, 0)
        self.distances = [number_field(0, 0, 5000, " mm", 10, 0) for _ in range(2)]
        self.seed = number_field(0, 0, 2**31, "", 1, 0)
        self.switches = {name: check_box(text, name in HELPFUL) for name, text in SWITCHES.items()}
        for box in self.switches.values():
            box.toggled.connect(self.preview)
        for field in self.distances:
            field.setSpecialValueText("automatic")
        for field in (*self.distances, self.seed):
            field.valueChanged.connect(self.preview)
        self.scale.currentIndexChanged.connect(lambda: self.count.setValue(SCALES[self.scale.currentData()].pictures))
        for chooser in (self.scale, self.method, self.instruments):
            chooser.currentIndexChanged.connect(self.preview)

        form, grid = QFormLayout(), QGridLayout()
        form.addRow("Size", row(self.scale, self.count))
        form.addRow("Method", self.method)
        form.addRow("Instruments", self.instruments)
        form.addRow("Tip's distance", row(self.distances[0], label("to"), self.distances[1], STRETCH))
        form.addRow("Seed", self.seed)
        self.tiles = [QLabel(alignment=Qt.AlignmentFlag.AlignCenter) for _ in range(_COLUMNS * _ROWS)]
        for place, tile in enumerate(self.tiles):
            tile.setFixedSize(_TILE, _TILE * 5 // 6)
            grid.addWidget(tile, *divmod(place, _COLUMNS))
        self.remark = label(role="hint", wrap=True)
        options = column(form, label("Randomise", "heading"), *self.switches.values(), STRETCH, spacing=6)
        buttons = row(self.remark, button("Close", self.reject), button("Render", self.accept, "primary"), spacing=8)
        buttons.setStretch(0, 1)
        for place in (1, 2):
            buttons.itemAt(place).widget().setAutoDefault(False)  # type: ignore[union-attr]  # Enter ends a number
        self.setLayout(column(row(options, grid, spacing=16), buttons, margin=14, spacing=10))

    @property
    def settings(self) -> RenderSettings:
        scale, distances = SCALES[self.scale.currentData()], [field.value() for field in self.distances]
        return RenderSettings(
            scale.side,
            scale.samples,
            [name for name, box in self.switches.items() if box.isChecked()],
            self.method.currentData(),
            self.instruments.currentData(),
            sorted(distances) if all(distances) else None,
            int(self.seed.value()),
        )

    def leave_project(self) -> None:
        """The distances suit one instrument and camera."""
        self.hide()
        for field in self.distances:
            show_number(field, 0)
        for tile in self.tiles:
            tile.clear()

    def preview(self) -> None:
        recipe = Recipe(Equipment(self._state.session.project.folder), self.settings)
        arguments = {"recipe": recipe, "count": len(self.tiles), "work": self._state.work}
        self.helper.ask(Job("endolab.calibration.rendering.synthesis:preview", arguments), self.settings)
        self.remark.setText("Rendering a preview…")

    def accept(self) -> None:
        self._render(self.settings, int(self.count.value()))
        super().accept()

    def _show_pictures(self, settings: RenderSettings, pictures: list[np.ndarray]) -> None:
        ratio = self.devicePixelRatio()
        for tile, picture in zip(self.tiles, pictures, strict=True):
            image = as_image(picture).rgbSwapped()
            image = image.scaled(
                tile.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(ratio)
            tile.setPixmap(QPixmap.fromImage(image))
        if settings == self.settings:
            self.remark.setText(
                "The instrument should look about as large as it does in your videos. If not, set the distance."
            )

    def _show_failure(self, settings: RenderSettings, error: Exception) -> None:
        self.remark.setText(message_for(error) or str(error))
