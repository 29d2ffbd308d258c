"""The instrument's shape, and where both markers are meant to be."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFormLayout, QMenu, QPushButton, QWidget

from ...calibration.file_kinds import MODEL_SUFFIXES
from ...calibration.setup import Shape
from ..field_keys import FieldKeys
from ..form_dialog import FormDialog, choices, number_field, show_number
from ..widgets import button, file_filter, label, row
from ..workspace import Shared
from .checklist import Standing, Step
from .conventions import UNIT_TITLES
from .nominal_mounts import NominalMounts
from .state import CalibrationState

_DIMENSIONS = {
    "diameter": ("Shaft's diameter", " mm"),
    "length": ("Length", " mm"),
    "taper_length": ("Pointed end (0 for none)", " mm"),
    "jaw_length": ("Jaws (0 for none)", " mm"),
    "jaw_opening": ("Jaws' opening", "°"),
}


class InstrumentStep(Step):
    title = "Instrument"

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self.mounts = mounts = NominalMounts(state, self)
        self._size, self.units, self._joints = (
            label(role="hint", wrap=True),
            choices(UNIT_TITLES),
            button("Joints…", self.ask_for_joints),
        )
        self.units.activated.connect(
            lambda: state.set_instrument("Choose the model's units", units=self.units.currentData())
        )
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
        self.lay_out(
            row(button("CAD model…", self._choose_file), button("From dimensions…", self.ask_for_shape)),
            self._size,
            row(self.units, self._joints),
            form,
        )

    def use(self, path: Path) -> None:
        self.state.set_instrument(
            "Choose the instrument's model",
            mesh=self.state.path_of(path),
            shape=None,
            units=None,
            joints={},
            tip_link=None,
        )
        self.state.load_files(again=True)

    def ask_for_shape(self) -> None:
        shape = self.state.setup.instrument.shape or Shape()
        fields = {
            key: number_field(getattr(shape, key), 0, 1000, suffix, 0.5) for key, (_, suffix) in _DIMENSIONS.items()
        }

        def keep() -> None:
            self.state.set_instrument(
                "Make the instrument's model",
                mesh=None,
                shape=shape.but(**{key: field.value() for key, field in fields.items()}),
            )

        about = "The tip is the origin, the shaft runs back along −z, and the jaws open along x."
        FormDialog(
            self, "A shaft or forceps", about, {_DIMENSIONS[key][0]: field for key, field in fields.items()}, keep
        )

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
        setup, model = self.state.setup, self.state.rig.model
        self._size.setText(
            f"It measures {model.size_text}."
            if model
            else "STL, OBJ, PLY, glTF, Collada, STEP or URDF, with the tip at its origin."
        )
        self.units.setVisible(model is not None and setup.instrument.mesh is not None)
        self.units.setCurrentIndex(self.units.findData(model.units if model else "mm"))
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

    def _choose_file(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self,
            "The instrument's model",
            str(self.session.project.folder.parent),
            file_filter("Models", MODEL_SUFFIXES),
        )[0]:
            self.use(Path(name))


def _with_menu(entries: dict[str, Callable[[], None]]) -> QPushButton:
    chooser = QPushButton()
    chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    menu = QMenu(chooser)
    for text, run in entries.items():
        menu.addAction(text, run)
    chooser.setMenu(menu)
    return chooser
