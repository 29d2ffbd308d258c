"""The camera's intrinsics, from a file or from a board."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog

from ...calibration.boards.intrinsics import Intrinsics
from ...calibration.file_kinds import CAMERA_SUFFIXES
from ...core.jobs.job import Job
from ..form_dialog import FormDialog, choices, fill_choices
from ..widgets import button, file_filter, label, row
from ..workspace import Shared
from .board_fields import BoardFields
from .checklist import Standing, Step
from .state import CalibrationState

_LENSES = {"radial": "Radial (most endoscopes)", "rational": "Rational", "fisheye": "Fisheye (over about 120°)"}


class CameraStep(Step):
    title = "Camera"

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self._facts, self.which = label(role="hint", wrap=True), QComboBox(placeholderText="Which camera?")
        self._board_summaries: dict[str, str] = {}
        self.which.activated.connect(lambda number: state.set("Choose the camera", camera_number=number))
        self.lay_out(
            row(button("From a file…", self._choose_file), button("From a board…", self.ask_for_board)),
            self.which,
            self._facts,
        )

    def use(self, path: Path) -> None:
        self.state.set("Choose the camera", camera=self.state.path_of(path), camera_number=None)
        self.state.load_files(again=True)

    def ask_for_board(self) -> None:
        board, lens, project = (
            BoardFields(self.session.project.folder.parent, self.state.last_answers),
            choices(_LENSES),
            self.session.project,
        )
        out = project.runs.calibrations / f"camera {datetime.now():%Y-%m-%d %H.%M.%S}.yaml"

        def start() -> None:
            arguments = {
                "path": board.pictures.path,
                "board": board.description,
                "out": out,
                "model": lens.currentData(),
            }
            self.session.jobs.start(
                "Calibrating the camera",
                Job("endolab.calibration.boards.intrinsics:calibrate_camera", arguments),
                finish,
            )

        def finish(found: Intrinsics) -> None:
            self._board_summaries[self.state.path_of(out)] = "\n".join(found.summary())
            self.session.told.emit(found.summary()[0], False)
            self.use(out)

        about = (
            "Record a flat printed board at many tilts, out to the picture's edges, with the same recorder, "
            "zoom and focus."
        )
        FormDialog(self, "Intrinsics from a board", about, board.fields | {"Lens": lens}, start)

    def refresh(self) -> Standing:
        setup, rig = self.state.setup, self.state.rig
        fill_choices(
            self.which,
            {str(number): f"Camera {number}" + " (left)" * (not number) for number in range(rig.cameras_in_file)},
            str(setup.camera_number),
        )
        self.which.setVisible(rig.cameras_in_file > 1)
        facts = "OpenCV's YAML or XML, ROS, or EndoVis."
        if camera := rig.camera:
            (fx, _, cx), (_, fy, cy) = camera.matrix[:2]
            facts = (
                f"{camera.frame[0]}×{camera.frame[1]}{', fisheye' * camera.is_fisheye}: fx {fx:.1f}, fy {fy:.1f}, "
                f"centre ({cx:.1f}, {cy:.1f})"
            )
        self._facts.setText(self._board_summaries.get(setup.camera or "", facts))
        return self.standing(rig.camera, Path(setup.camera or "").name)

    def _choose_file(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self,
            "The camera's intrinsics",
            str(self.session.project.folder.parent),
            file_filter("Cameras", CAMERA_SUFFIXES),
        )[0]:
            self.use(Path(name))
