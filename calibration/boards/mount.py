"""The endoscope's mount from a board that is tracked, or lies still."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ..camera import Camera
from ..camera_files import read_camera
from ..trackers import read_log
from ..trackers.log import Conventions, TrackerLog
from ..trackers.motion import Motion
from ..transforms import Transform, assembled, inverse, lengths, moved, of_twist, twist_of
from .board import Board, Sighting
from .intrinsics import camera_from_board, check_fits, fit_camera
from .recording import Shot, look_for

_FEWEST_VIEWS = 4
_LEAST_TURN_DEGREES = 1.5
_WORST_SHARE = 0.015


@dataclass(frozen=True, slots=True)
class BoardJob:
    pictures: Path
    board: str
    tracker: Sequence[Path]
    endoscope: str | None
    board_tool: str | None = None
    """With none, the board lay still."""
    camera: Path | None = None
    """With none, the intrinsics come from the same pictures."""
    camera_number: int | None = None
    conventions: Conventions = field(default_factory=Conventions)
    time_offset: float = 0.0


@dataclass(frozen=True, slots=True)
class BoardMount:
    marker_from_camera: list[list[float]]
    marker_from_board: list[list[float]]
    error: float
    """Root mean square in pixels, with each view placed by the tracker alone."""
    views: dict[str, float]


def calibrate_board(job: BoardJob, progress: Progress = SILENT) -> BoardMount:
    board, log = Board.described(job.board), read_log(job.tracker, job.conventions)
    shots = look_for(board, job.pictures, progress.named("Finding the board"))
    camera = (
        read_camera(job.camera, job.camera_number).for_video(shots[0].size) if job.camera else fit_camera(shots).camera
    )
    if job.camera:
        check_fits(camera, shots)
    markers = _poses(log, job.endoscope, shots, job.time_offset)
    if job.board_tool:
        markers = inverse(_poses(log, job.board_tool, shots, job.time_offset)) @ markers
    usable = [
        (shot.name, shot.sighting, pose)
        for shot, pose in zip(shots, markers, strict=True)
        if shot.sighting and np.isfinite(pose).all()
    ]
    if len(usable) < _FEWEST_VIEWS:
        raise UserError(
            f"Only {len(usable)} views have both the board and its tracking, and {_FEWEST_VIEWS} are needed. "
            "Does the log cover the video?"
        )
    names, sightings, poses = zip(*usable, strict=True)
    return fit_mount(camera, dict(zip(names, sightings, strict=True)), np.array(poses), board.has_a_top)


def fit_mount(
    camera: Camera, views: dict[str, Sighting], base_from_marker: Transform, has_a_top: bool = True
) -> BoardMount:
    """The base is the board's marker, or the world."""
    turns = np.degrees(twist_of(inverse(base_from_marker[0]) @ base_from_marker)[:, 3:])
    if np.linalg.svd(turns - turns.mean(axis=0))[1][1] / np.sqrt(len(turns)) < _LEAST_TURN_DEGREES:
        raise UserError(
            "The endoscope hardly moved, or turned about one axis only. View the board from several sides. "
            "If it was the board that moved, name its marker."
        )
    sightings = list(views.values()) if has_a_top else _same_way_up(camera, list(views.values()), base_from_marker)
    first_guess = _linear_fit(base_from_marker, np.array([camera_from_board(camera, one) for one in sightings]))

    def misses(change: np.ndarray) -> list[np.ndarray]:
        marker_from_camera, base_from_board = first_guess @ of_twist(change.reshape(2, 6))
        poses = inverse(base_from_marker @ marker_from_camera) @ base_from_board
        return [
            camera.project(moved(pose, one.on_board)) - one.pixels for pose, one in zip(poses, sightings, strict=True)
        ]

    change = least_squares(
        lambda change: np.concatenate(misses(change)).ravel(), np.zeros(12), x_scale="jac", max_nfev=60
    ).x
    squares = [lengths(own) ** 2 for own in misses(change)]
    error = float(np.sqrt(np.concatenate(squares).mean()))
    if error > _WORST_SHARE * camera.focal_length:
        raise UserError(
            f"The board misses by {error:.0f} px through the tracker, so there is no calibration. Likely causes: "
            "inverted transforms, "
            "metres for millimetres, swapped tools, the wrong square size, or a board that moved without a marker."
        )
    marker_from_camera, base_from_board = (first_guess @ of_twist(change.reshape(2, 6))).tolist()
    return BoardMount(
        marker_from_camera,
        base_from_board,
        error,
        {name: float(np.sqrt(own.mean())) for name, own in zip(views, squares, strict=True)},
    )


def _poses(log: TrackerLog, tool: str | None, shots: Sequence[Shot], offset: float) -> Transform:
    """For a video by time, and for pictures one each, in order."""
    samples = log.tool(tool)
    if shots[0].time is not None:
        motion, times = Motion(samples, log.first_time), np.array([shot.time for shot in shots]) + offset
        return np.where(motion.covers(times)[:, None, None], motion.at(times), np.nan)
    if len(samples.world_from_marker) != len(shots):
        raise UserError(
            f"There are {len(shots)} pictures but {len(samples.world_from_marker)} poses of “{tool}”. "
            "Each picture needs one."
        )
    return samples.world_from_marker


def _linear_fit(base_from_marker: Transform, camera_from_board: Transform) -> Transform:
    """marker_from_camera and base_from_board, from base_from_marker · X = Y · board_from_camera."""
    left, right = base_from_marker, inverse(camera_from_board)
    rows = [
        np.hstack([np.kron(a[:3, :3], np.eye(3)), -np.kron(np.eye(3), b[:3, :3].T)])
        for a, b in zip(left, right, strict=True)
    ]
    rough = np.linalg.svd(np.vstack(rows), full_matrices=False)[2][-1].reshape(2, 3, 3)
    u, _, vt = np.linalg.svd(rough)
    rotations = u @ vt * np.sign(np.linalg.det(u @ vt))[:, None, None]
    slopes = np.concatenate([left[:, :3, :3], -np.broadcast_to(np.eye(3), (len(left), 3, 3))], axis=2).reshape(-1, 6)
    return assembled(
        rotations, np.linalg.lstsq(slopes, (right[:, :3, 3] @ rotations[1].T - left[:, :3, 3]).ravel())[0].reshape(2, 3)
    )


def _same_way_up(camera: Camera, sightings: list[Sighting], base_from_marker: Transform) -> list[Sighting]:
    """The camera turns by the same angle as its marker, which shows when a board was found upside down."""

    def angles(poses: Transform, pose: Transform) -> np.ndarray:
        return Rotation.from_matrix((inverse(poses) @ pose)[:, :3, :3]).magnitude()

    chosen, poses = [sightings[0]], [inverse(camera_from_board(camera, sightings[0]))]
    for place, sighting in enumerate(sightings[1:], 1):
        ways = [
            (one, inverse(camera_from_board(camera, one)))
            for one in (sighting, Sighting(sighting.on_board, sighting.pixels[::-1]))
        ]
        expected = angles(base_from_marker[:place], base_from_marker[place])
        best, pose = ways[int(np.argmin([np.abs(angles(np.array(poses), pose) - expected).sum() for _, pose in ways]))]
        chosen.append(best)
        poses.append(pose)
    return chosen
