"""The instrument's shape, from a CAD file or a few dimensions."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from ...calibration.file_kinds import MODEL_SUFFIXES
from ...calibration.setup import Shape
from ..form_dialog import FormDialog, choices, number_field
from ..widgets import button, column, file_filter, label, row
from ..workspace import Shared
from .checklist import Standing, Step
from .conventions import UNIT_TITLES
from .state import CalibrationState

_DIMENSIONS = {
    "diameter": ("Shaft's diameter", " mm"),
    "length": ("Length", " mm"),
    "taper_length": ("Pointed end (0 for none)", " mm"),
    "jaw_length": ("Jaws (0 for none)", " mm"),
    "jaw_opening": ("Jaws' opening", "°"),
}


class ShapeStep(Step):
    title = "Instrument"

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self._size, self.units, self._more = label(role="hint", wrap=True), choices(UNIT_TITLES), column(spacing=6)
        self.units.activated.connect(
            lambda: state.set_instrument("Choose the model's units", units=self.units.currentData())
        )
        choosing = row(button("CAD model…", self._choose_file), button("From dimensions…", self.ask_for_shape))
        self.lay_out(choosing, self._size, self.units, self._more)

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

    def refresh(self) -> Standing:
        setup, model = self.state.setup, self.state.rig.model
        self._size.setText(
            f"It measures {model.size_text}."
            if model
            else "STL, OBJ, PLY, glTF, Collada, STEP or URDF, with the tip at its origin."
        )
        self.units.setVisible(model is not None and setup.instrument.mesh is not None)
        self.units.setCurrentIndex(self.units.findData(model.units if model else "mm"))
        return self.standing(model, model.size_text if model else "")

    def _choose_file(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self,
            "The instrument's model",
            str(self.session.project.folder.parent),
            file_filter("Models", MODEL_SUFFIXES),
        )[0]:
            self.use(Path(name))
