"""Asks what a tracker's log does not state, showing what each answer would mean."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from ...calibration.rig import LogPreview
from ...calibration.trackers.log import Conventions
from ...calibration.transforms import of_twist, reordered, twist_of
from ...core.jobs.job import Job
from ..form_dialog import FormDialog, choices, number_field
from ..widgets import label
from .state import CalibrationState

UNIT_TITLES = {"mm": "Millimetres", "cm": "Centimetres", "m": "Metres", "in": "Inches"}
_QUESTIONS = {
    "units": ("Lengths", UNIT_TITLES),
    "quaternion": ("Quaternions", {"wxyz": "w, x, y, z (NDI)", "xyzw": "x, y, z, w (ROS, SciPy)"}),
    "direction": (
        "Each pose is",
        {
            "world_from_marker": "The marker in the tracker's frame",
            "marker_from_world": "The tracker in the marker's frame",
        },
    ),
}


def with_conventions(
    state: CalibrationState,
    parent: QWidget,
    paths: Sequence[Path],
    then: Callable[[LogPreview, Conventions], object],
    needs_times: bool = True,
    again: bool = False,
) -> None:
    """Reads the log in the background. Answers that the calibration already holds are not asked for again."""

    def on_preview(preview: LogPreview) -> None:
        known = state.setup.conventions
        unstated = preview.unstated if needs_times else preview.unstated - {"rate"}
        if any(again or getattr(known, name) is None for name in unstated):
            _ask(parent, preview, unstated, known, lambda answers: then(preview, answers))
        else:
            then(preview, known)

    state.session.jobs.start(
        "Reading the log", Job("endolab.calibration.rig_loading:preview_log", {"paths": list(paths)}), on_preview
    )


def _ask(
    parent: QWidget,
    preview: LogPreview,
    unstated: frozenset[str],
    known: Conventions,
    then: Callable[[Conventions], object],
) -> None:
    is_like_ros = np.abs(preview.first_pose[:3, 3]).max() < 10
    likely = {"units": "m", "quaternion": "xyzw"} if is_like_ros else {"units": "mm", "quaternion": "wxyz"}
    boxes = {
        name: choices(titles, getattr(known, name) or likely.get(name))
        for name, (_, titles) in _QUESTIONS.items()
        if name in unstated
    }
    rate, meaning = number_field(known.rate or 60, 0.01, 10_000, " a second", 1), label(wrap=True)

    def answers() -> Conventions:
        return replace(
            known,
            **{name: box.currentData() for name, box in boxes.items()},
            rate=rate.value() if "rate" in unstated else known.rate,
        )

    def show_meaning() -> None:
        given = answers()
        pose = (
            reordered(preview.first_pose, 1)
            if "quaternion" in boxes and given.quaternion == "xyzw"
            else preview.first_pose
        )
        twist = twist_of(given.applied(pose, None if "units" in boxes else "mm") if boxes else pose)
        place, turn = ", ".join(f"{value:.1f}" for value in twist[:3]), np.degrees(np.linalg.norm(twist[3:]))
        axis = ", ".join(f"{value:.2f}" for value in of_twist(twist)[:3, 2])
        meaning.setText(
            f"The marker is at ({place}) mm, {np.linalg.norm(twist[:3]) / 1000:.3g} m from the tracker, "
            f"and turned by {turn:.0f}°, "
            f"so that its z axis points along ({axis})."
        )

    for box in boxes.values():
        box.currentIndexChanged.connect(show_meaning)
    show_meaning()
    fields: dict[str, QWidget] = {_QUESTIONS[name][0]: box for name, box in boxes.items()}
    fields |= {"Samples": rate} if "rate" in unstated else {}
    about = f"This file ({preview.format}) does not state the following. If an answer is wrong, solving will say so."
    FormDialog(parent, "How to read the log", about, fields | {"First sample": meaning}, lambda: then(answers()))
