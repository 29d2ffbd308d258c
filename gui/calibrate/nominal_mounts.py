"""The three ways to a nominal mount: a matrix, a pivoting motion, and a tracked board."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget
from scipy.spatial.transform import Rotation

from ...calibration.boards.mount import BoardJob, BoardMount
from ...calibration.mounts import PARAMETERS
from ...calibration.pivot import Pivot
from ...calibration.rig import LogPreview
from ...calibration.trackers.log import MILLIMETRES_IN, Conventions
from ...calibration.trackers.matrices import parse_matrices
from ...calibration.transforms import Transform, assembled, inverse, is_rigid
from ...core.errors import UserError
from ...core.jobs.job import Job
from ..form_dialog import FormDialog, PathField, choices, kept_between_tries
from .board_fields import BoardFields
from .conventions import UNIT_TITLES, with_conventions
from .state import CalibrationState
from .tracker_step import likely_endoscope

Part = Literal["tip", "camera"]


class NominalMounts:
    def __init__(self, state: CalibrationState, parent: QWidget) -> None:
        self._state, self._parent = state, parent

    def ask_for_matrix(self, part: Part) -> None:
        known = self._matrix(part)
        text = QPlainTextEdit(
            "\n".join(" ".join(f"{value:12.7f}" for value in line) for line in known or ()),
            placeholderText="Four lines of four numbers",
        )
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        text.setTabChangesFocus(True)
        text.setMinimumWidth(460)
        text.setFixedHeight(110)
        units, is_inverse = choices(UNIT_TITLES), QCheckBox(f"This is the other way round: {part}_from_marker")

        def keep() -> None:
            parsed = parse_matrices(text.toPlainText())
            if parsed is None or len(parsed[1]) != 1:
                raise UserError("That is not one 4×4 matrix. Write four lines of four numbers.")
            matrix = parsed[1][0]
            matrix[:3, 3] *= MILLIMETRES_IN[units.currentData()]
            self._keep(part, inverse(matrix) if is_inverse.isChecked() and is_rigid(matrix) else matrix)

        axes = "OpenCV's: x right, y down, z out of the lens" if part == "camera" else "the CAD model's"
        about = f"marker_from_{part}: the {part}'s pose in its marker's frame, as designed. Its axes are {axes}."
        FormDialog(self._parent, "The nominal mount", about, {"Matrix": text, "Lengths": units, "": is_inverse}, keep)

    def ask_for_pivot(self) -> None:
        log = PathField(self._state.session.project.folder.parent, "A log, or a folder of matrices")

        def start() -> None:
            paths = [log.path]

            def run(tools: list[str | None], answers: Conventions) -> None:
                job = Job(
                    "endolab.calibration.pivot:pivot_in", {"paths": paths, "tool": tools[0], "conventions": answers}
                )
                self._state.session.jobs.start("Finding the tip", job, self._keep_pivot)

            self._choose_tools(paths[0], False, run)

        FormDialog(
            self._parent,
            "The tip from a pivoting motion",
            "Hold the tip in a dimple, and swing the instrument in a wide cone.",
            {"Poses": log},
            start,
        )

    def ask_for_board(self) -> None:
        state, folder = self._state, self._state.session.project.folder
        board = BoardFields(folder.parent, state.last_answers)
        log = PathField(folder.parent, "A log, or a folder with matrices for each picture")
        kept_between_tries(state.last_answers, {"poses": log.line})

        def start() -> None:
            pictures, description, tracker = board.pictures.path, board.description, log.path
            camera = folder / state.setup.camera if state.setup.camera else None

            def run(tools: list[str | None], answers: Conventions) -> None:
                job = BoardJob(
                    pictures, description, [tracker], tools[0], tools[1], camera, state.setup.camera_number, answers
                )
                state.session.jobs.start(
                    "Finding the lens",
                    Job("endolab.calibration.boards.mount:calibrate_board", {"job": job}),
                    self._keep_board,
                )

            self._choose_tools(tracker, True, run, needs_times=not pictures.is_dir())

        about = (
            "View a board from several sides, while the tracker sees the endoscope. The board has a marker too, "
            "or lies still."
        )
        FormDialog(self._parent, "The lens from a tracked board", about, board.fields | {"Poses": log}, start)

    def _choose_tools(
        self,
        log: Path,
        is_for_board: bool,
        then: Callable[[list[str | None], Conventions], None],
        needs_times: bool = False,
    ) -> None:
        def ask(preview: LogPreview, answers: Conventions) -> None:
            titles = {tool: tool for tool in preview.tools}
            if len(titles) == 1:
                then([preview.tools[0], None], answers)
                return
            boxes = {"Instrument": choices(titles, self._state.setup.instrument.tool)}
            if is_for_board:
                endoscope = likely_endoscope(preview.tools)
                plate = next((tool for tool in preview.tools if tool != endoscope), None)
                boxes = {
                    "Endoscope": choices(titles, endoscope),
                    "Board": choices({"": "None: it lay still"} | titles, plate),
                }
            FormDialog(
                self._parent,
                "Which marker",
                "The log has several.",
                boxes,
                lambda: then([box.currentData() or None for box in boxes.values()], answers),
            )

        with_conventions(self._state, self._parent, [log], ask, needs_times, again=True)

    def _keep_pivot(self, pivot: Pivot) -> None:
        known = self._matrix("tip")
        rotation = np.array(known)[:3, :3] if known else Rotation.align_vectors([pivot.tip], [(0, 0, 1)])[0].as_matrix()
        self._keep("tip", assembled(rotation, np.array(pivot.tip)))
        guess = (
            ""
            if known
            else " Pivoting shows no direction, so the shaft is taken to point from the marker to the tip. "
            "Allow for that in degrees."
        )
        place = ", ".join(f"{value:.2f}" for value in pivot.tip)
        self._state.session.told.emit(
            f"The tip is at ({place}) mm, with a residual of {pivot.residual:.2f} mm over {pivot.samples} "
            f"poses.{guess}",
            False,
        )

    def _keep_board(self, found: BoardMount) -> None:
        self._keep("camera", np.array(found.marker_from_camera))
        self._state.session.told.emit(
            f"Through the tracker, the board is within {found.error:.1f} px over {len(found.views)} views.", False
        )

    def _matrix(self, part: Part) -> list[list[float]] | None:
        setup = self._state.setup
        return setup.instrument.marker_from_tip if part == "tip" else setup.endoscope.marker_from_camera

    def _keep(self, part: Part, matrix: Transform) -> None:
        """Corrections to the old mount say nothing about the new one."""
        state, own = self._state, PARAMETERS[:6] if part == "tip" else PARAMETERS[6:]
        with state.session.project.store.edit("Set a nominal mount"):
            (state.set_instrument if part == "tip" else state.set_endoscope)(
                "", **{f"marker_from_{part}": matrix.tolist()}
            )
            state.set(
                "",
                corrections={name: value for name, value in state.stored.setup.corrections.items() if name not in own},
            )
