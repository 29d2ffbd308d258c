"""Brightness and gamma, for seeing into dark corners. Models and exports get the picture as it is."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QSlider

from .actions import Actions, Command
from .canvas import Canvas
from .chips import Chip
from .widgets import button

_STEPS_PER_DOUBLING = 10


class TonePopup(QFrame):
    def __init__(self, canvas: Canvas, actions: Actions) -> None:
        super().__init__(canvas, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        self._canvas, form = canvas, QFormLayout(self)
        self.brightness, self.gamma = (QSlider(Qt.Orientation.Horizontal) for _ in range(2))
        for title, slider in (("Brightness", self.brightness), ("Gamma", self.gamma)):
            slider.setRange(-_STEPS_PER_DOUBLING, 2 * _STEPS_PER_DOUBLING)
            slider.setMinimumWidth(200)
            slider.valueChanged.connect(self._apply)
            form.addRow(title, slider)
        form.addRow(button("As recorded", self._reset))
        actions.add("View", Command("tone", "Brightness and gamma…", self._offer, ("Ctrl+B",), "brightness-6"))
        canvas.chip_sources.append(self._chip)

    @property
    def _factors(self) -> list[float]:
        return [2 ** (slider.value() / _STEPS_PER_DOUBLING) for slider in (self.brightness, self.gamma)]

    def _offer(self) -> None:
        self.adjustSize()
        self.move(self._canvas.mapToGlobal(self._canvas.rect().bottomRight() - self.rect().bottomRight()))
        self.show()
        self.gamma.setFocus()

    def _apply(self) -> None:
        gain, gamma = self._factors
        levels = (255 * gain * np.linspace(0, 1, 256) ** (1 / gamma)).round().clip(0, 255).astype(np.uint8)
        self._canvas.set_tone(None if gain == gamma == 1 else levels)

    def _reset(self) -> None:
        self.brightness.setValue(0)
        self.gamma.setValue(0)

    def _chip(self) -> Chip | None:
        gain, gamma = self._factors
        return None if gain == gamma == 1 else Chip(f"Viewing at brightness {gain:.1f}×, gamma {gamma:.1f}")
