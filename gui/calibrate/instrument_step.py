"""The instrument's shape, and where both markers are meant to be."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QMenu, QPushButton, QWidget

from ..field_keys import FieldKeys
from ..form_dialog import FormDialog, choices, number_field, show_number
from ..widgets import button, row
from ..workspace import Shared
from .checklist import Standing
from .nominal_mounts import NominalMounts
from .shape_step import ShapeStep
from .state import CalibrationState


class InstrumentStep(ShapeStep):
    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self.mounts = mounts = NominalMounts(state, self)
        self._joints = button("Joints…", self.ask_for_joints)
        self._tip = _with_menu(
            {
                "Type or paste the matrix…": partial(mounts.ask_for_matrix, "tip"),
                "From a pivoting motion…": mounts.ask_for_pivot,
            }
        )
        self._lens = _with_menu(
            {
                "Type or paste the matrix…": partial(mounts.ask_for_matrix, "camera"),
                "From a tracked board…": mounts.ask_for_board,
            }
        )
        self._errors = {
            "mount_error_mm": number_field(1, 0.01, 50, " mm", 0.5),
            "mount_error_deg": number_field(1, 0.01, 45, "°", 0.5),
        }
        for key, field in self._errors.items():
            FieldKeys(field, shared.canvas)
            field.valueChanged.connect(
                lambda value, key=key: state.set("Set how far the mounts may be off", **{key: value})
            )
        form = QFormLayout()
        form.addRow("Tip on its marker", self._tip)
        form.addRow("Lens on its marker", self._lens)
        form.addRow("Each may be off by", row(*self._errors.values()))
        self._more.addWidget(self._joints)
        self._more.addLayout(form)

    def ask_for_joints(self) -> None:
        model, instrument = self.state.rig.model, self.state.setup.instrument
        assert model is not None
        link = choices({"": "The root link"} | {name: name for name in model.links}, instrument.tip_link)
        joints = {
            name: number_field(instrument.joints.get(name, 0), min(low, 0), max(high, 0), "", 0.05, 4)
            for name, (low, high) in model.joint_limits.items()
        }

        def keep() -> None:
            self.state.set_instrument(
                "Set the joints",
                tip_link=link.currentData() or None,
                joints={name: field.value() for name, field in joints.items()},
            )

        fields: dict[str, QWidget] = {"The tip's frame": link, **joints}
        FormDialog(
            self,
            "Joints",
            "As they stood throughout the recording, in radians, or metres for a sliding joint.",
            fields,
            keep,
        )

    def refresh(self) -> Standing:
        super().refresh()
        setup, model = self.state.setup, self.state.rig.model
        self._joints.setVisible(bool(model and model.links))
        for chooser, matrix in (
            (self._tip, setup.instrument.marker_from_tip),
            (self._lens, setup.endoscope.marker_from_camera),
        ):
            chooser.setText(
                ", ".join(f"{value:.0f}" for value in np.array(matrix)[:3, 3]) + " mm" if matrix else "Set…"
            )
        for key, field in self._errors.items():
            show_number(field, getattr(setup, key))
        return self.standing(
            model and self.state.nominal,
            "" if not model else model.size_text if self.state.nominal else "needs both mounts",
        )


def _with_menu(entries: dict[str, Callable[[], None]]) -> QPushButton:
    chooser = QPushButton()
    chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    menu = QMenu(chooser)
    for text, run in entries.items():
        menu.addAction(text, run)
    chooser.setMenu(menu)
    return chooser
