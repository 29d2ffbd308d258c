"""A camera's intrinsics from a board, by Zhang's method."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.outputs import check_output
from ...core.words import listed
from ..camera import Camera
from ..camera_files import write_camera
from ..transforms import Transform, lengths, moved, of_twist, unit
from .board import Board, Sighting
from .recording import Shot, look_for

LensModel = Literal["radial", "rational", "fisheye"]
_LEAST_TILT_DEGREES = 4.0
_LOW_COVERAGE = 0.35
_FLAGS = cv2 if hasattr(cv2, "CALIB_FIX_SKEW") else cv2.fisheye  # OpenCV 5 moved them
_FISHEYE_FLAGS = _FLAGS.CALIB_RECOMPUTE_EXTRINSIC | _FLAGS.CALIB_FIX_SKEW


@dataclass(frozen=True, slots=True)
class BoardView:
    name: str
    error: float
    """Root mean square, in pixels."""
    coverage: float
    """The share of the picture that the board takes up."""
    is_used: bool


@dataclass(frozen=True, slots=True)
class Intrinsics:
    camera: Camera
    error: float
    coverage: float
    views: list[BoardView]
    not_found: list[str]

    def summary(self) -> list[str]:
        (fx, _, cx), (_, fy, cy) = self.camera.matrix[:2]
        used = sum(view.is_used for view in self.views)
        lines = [
            f"fx {fx:.1f}, fy {fy:.1f}, centre ({cx:.1f}, {cy:.1f}): {self.error:.2f} px over {used} views, "
            f"which cover {self.coverage:.0%} of the picture."
        ]
        lines += (
            ["The distortion is a guess outside that. Record the board near the edges too."]
            if self.coverage < _LOW_COVERAGE
            else []
        )
        lines += [
            f"{view.name}: {view.error:.2f} px, covers {view.coverage:.0%}{'' if view.is_used else ', left out'}"
            for view in self.views
        ]
        return lines + ([f"No board in {listed(self.not_found)}."] if self.not_found else [])


def calibrate_camera(
    path: Path, board: str, out: Path, model: LensModel = "radial", progress: Progress = SILENT
) -> Intrinsics:
    check_output(out)
    intrinsics = fit_camera(look_for(Board.described(board), path, progress.named("Finding the board")), model)
    write_camera(out, intrinsics.camera, intrinsics.error)
    return intrinsics


def fit_camera(shots: Sequence[Shot], model: LensModel = "radial") -> Intrinsics:
    sightings, size = {shot.name: shot.sighting for shot in shots if shot.sighting}, shots[0].size
    errors = _errors(_zhang(list(sightings.values()), size, model), sightings)
    used = {name: one for name, one in sightings.items() if errors[name] < max(3 * np.median(list(errors.values())), 1)}
    camera = _zhang(list(used.values()), size, model)
    errors = _errors(camera, sightings)
    facings = np.array([camera_from_board(camera, one)[:3, 2] for one in used.values()])
    if np.degrees(lengths(facings - unit(facings.mean(axis=0))).max()) < _LEAST_TILT_DEGREES:
        raise UserError(
            "The board has the same tilt in every view, which does not fix the focal length. Tilt it several ways."
        )
    overall = np.sqrt(
        np.average([errors[name] ** 2 for name in used], weights=[len(one.pixels) for one in used.values()])
    )
    views = [BoardView(name, errors[name], _coverage([one], size), name in used) for name, one in sightings.items()]
    return Intrinsics(
        camera,
        float(overall),
        _coverage(list(used.values()), size),
        views,
        [shot.name for shot in shots if not shot.sighting],
    )


def check_fits(camera: Camera, shots: Sequence[Shot]) -> None:
    """A wrong focal length looks like another distance, and would move the lens without a large error to show it."""
    try:
        own = fit_camera(shots)
    except UserError:
        return
    errors = _errors(camera, {shot.name: shot.sighting for shot in shots if shot.sighting})
    is_worse = np.median(list(errors.values())) > 1.5 * np.median([view.error for view in own.views])
    if is_worse and abs(np.log(camera.focal_length / own.camera.focal_length)) > 0.04:
        raise UserError(
            f"The intrinsics do not fit these pictures: their focal length is {camera.focal_length:.0f}, and the board "
            f"shows {own.camera.focal_length:.0f}. Calibrate the camera at the same zoom, or on these pictures."
        )


def camera_from_board(camera: Camera, sighting: Sighting) -> Transform:
    rays = camera.rays(sighting.pixels)
    _, turn, shift = cv2.solvePnP(sighting.on_board.astype(float), rays[:, :2] / rays[:, 2:], np.eye(3), np.zeros(4))
    return of_twist(np.append(shift, turn))


def _zhang(sightings: list[Sighting], size: tuple[int, int], model: LensModel) -> Camera:
    places, pixels = [one.on_board[None] for one in sightings], [one.pixels[None] for one in sightings]
    try:
        if model == "fisheye":
            matrix, distortion = cv2.fisheye.calibrate(
                places, pixels, size, np.eye(3), np.zeros(4), flags=_FISHEYE_FLAGS
            )[1:3]
        else:
            flags = cv2.CALIB_RATIONAL_MODEL if model == "rational" else 0
            matrix, distortion = cv2.calibrateCamera(
                places, pixels, size, np.eye(3), np.zeros(8 if flags else 5), flags=flags
            )[1:3]
    except cv2.error:
        raise UserError(
            f"These views do not fix a {model} lens. Record the board at more tilts and places, "
            "or choose another model."
        ) from None
    return Camera(matrix, distortion.ravel()[:8], size, model == "fisheye")


def _errors(camera: Camera, sightings: dict[str, Sighting]) -> dict[str, float]:
    misses = {
        name: camera.project(moved(camera_from_board(camera, one), one.on_board)) - one.pixels
        for name, one in sightings.items()
    }
    return {name: float(np.sqrt(np.mean(lengths(own) ** 2))) for name, own in misses.items()}


def _coverage(sightings: list[Sighting], size: tuple[int, int]) -> float:
    covered = np.zeros(size[::-1], np.uint8)
    for one in sightings:
        cv2.fillConvexPoly(covered, cv2.convexHull(one.pixels.astype(np.int32)), (1,))
    return float(covered.mean())
