"""A tracked recording with planted errors, for the demo and the benchmarks.

It is drawn triangle by triangle through OpenCV's projection, and so shares nothing with the solver's silhouettes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import cv2
import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from ..core.files import check_writable, write_whole
from ..core.formats.table import write_table
from ..core.pictures import write_png
from ..core.synthetic import mucosa
from ..core.video.writer import video_writer
from .camera import Camera
from .camera_files import write_camera
from .instruments.shapes import surface_of
from .mounts import SHOWN_PER_UNIT, Mounts
from .setup import EndoscopeSetup, InstrumentSetup, Setup, Shape, Take, write_setup
from .transforms import Transform, assembled, inverse, lengths, moved, of_twist

_TRACKER_RATE = 60
_TRACKER_NOISE = np.repeat([0.035, np.radians(0.05)], 3)
_NOMINAL = Mounts(of_twist(np.array([55, -25, 190, 0, 0.3, 0])), of_twist(np.array([0, 65, 175, -0.25, 0, 0])))
FORCEPS = Shape(diameter=3.5, length=90, jaw_length=9, jaw_opening=28)


@dataclass(frozen=True, slots=True)
class Plan:
    seed: int = 0
    surface: trimesh.Trimesh = field(default_factory=lambda: surface_of(FORCEPS))
    size: tuple[int, int] = (640, 480)
    seconds: int = 20
    rate: int = 10
    contours: int = 20
    mount_error: float = 1.0
    """At most, in millimetres and degrees on each axis."""
    lag: float = 0.0
    wrong: Sequence[int] = ()
    """Which of the contours belong to other frames."""
    lost: tuple[float, float] = (0.0, 0.0)
    """When the instrument's marker is hidden."""
    liveliness: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Truth:
    job: Path
    mounts: Mounts
    camera_from_tip: Transform
    outlined: list[int]

    def tip_error(self, mounts: Mounts) -> float:
        markers = self.mounts.marker_from_camera @ self.camera_from_tip @ inverse(self.mounts.marker_from_tip)
        return float(lengths(mounts.camera_from_tip(markers)[:, :3, 3] - self.camera_from_tip[:, :3, 3]).mean())


def write_scene(folder: Path, plan: Plan) -> Truth:
    random, (width, height) = np.random.default_rng(plan.seed), plan.size
    check_writable(folder / "tracked.mp4")
    camera = Camera(
        np.array([[height, 0, width / 2 + 4], [0, height, height / 2 - 3], [0, 0, 1]]),
        np.array([-0.2, 0.04, 0.001, -0.0006, 0]),
        plan.size,
    )
    mounts = _NOMINAL.corrected(random.uniform(-1, 1, 12) * plan.mount_error / SHOWN_PER_UNIT)
    motion = _Motion(random, plan.liveliness)
    poses = motion.camera_from_tip(np.arange(plan.seconds * plan.rate) / plan.rate)
    outlined = ((np.arange(plan.contours) + 0.5) * len(poses) / plan.contours).astype(int).tolist()
    painter = _Painter(plan.surface, camera, random)
    with video_writer(folder / "tracked.mp4", plan.size, plan.rate) as write:
        for pose in poses:
            write(painter.picture(pose))
    for place, frame in enumerate(outlined):
        write_png(
            folder / "masks" / f"{frame:06}.png",
            painter.mask(poses[frame - len(poses) // 7 if place in plan.wrong else frame]),
        )
    _write_log(folder / "tracker.csv", motion, mounts, plan, random)
    write_camera(folder / "camera.yaml", camera, 0)
    write_whole(folder / "instrument.stl", plan.surface.export(file_type="stl"))
    setup = Setup(
        camera="camera.yaml",
        mount_error_mm=plan.mount_error,
        mount_error_deg=plan.mount_error,
        instrument=InstrumentSetup(
            tool="Forceps",
            mesh="instrument.stl",
            units="mm",
            marker_from_tip=_NOMINAL.marker_from_tip.round(9).tolist(),
        ),
        endoscope=EndoscopeSetup(tool="Endoscope", marker_from_camera=_NOMINAL.marker_from_camera.round(9).tolist()),
        recording=[
            Take(
                video="tracked.mp4", contours="masks", tracker=["tracker.csv"], time_offset="auto" if plan.lag else 0.0
            )
        ],
    )
    write_setup(folder / "calibration.toml", setup)
    return Truth(folder / "calibration.toml", mounts, poses, outlined)


class _Motion:
    def __init__(self, random: np.random.Generator, liveliness: float) -> None:
        self._paces, self._phases, self._liveliness = (
            random.uniform(0.3, 1.4, (2, 12)),
            random.uniform(0, 2 * np.pi, (2, 12)),
            liveliness,
        )

    def camera_from_tip(self, times: np.ndarray) -> Transform:
        waves = self._waves(times)
        angles = waves[:, 3:6] * (2.2, 0.3, 2) + (1, 1.05, 0)
        return assembled(Rotation.from_euler("ZYZ", angles).as_matrix(), waves[:, :3] * (7, 5, 11) + (0, 0, 34))

    def world_from_camera(self, times: np.ndarray) -> Transform:
        return of_twist(self._waves(times)[:, 6:] * (9, 9, 9, 0.12, 0.12, 0.25) + (40, -30, -1500, 1.2, 0.2, 0))

    def _waves(self, times: np.ndarray) -> np.ndarray:
        return self._liveliness * np.sin(times[:, None, None] * self._paces + self._phases).mean(axis=1)


class _Painter:
    def __init__(self, surface: trimesh.Trimesh, camera: Camera, random: np.random.Generator) -> None:
        self._vertices, self._faces = trimesh.remesh.subdivide_to_size(surface.vertices, surface.faces, max_edge=7)
        self._camera, self._random, (width, height) = camera, random, camera.frame
        self._aperture = cv2.circle(
            np.zeros((height, width), np.uint8), (width // 2, height // 2), int(0.6 * height), (1,), -1
        )
        self._tissue = cv2.resize(mucosa(random), camera.frame).astype(np.uint8)

    def picture(self, camera_from_tip: Transform) -> np.ndarray:
        picture = self._tissue.copy()
        for corners, light in zip(*self._triangles(camera_from_tip, 1), strict=True):
            cv2.fillConvexPoly(picture, corners, (light, light + 4, light + 12), shift=4)
        return cv2.bitwise_and(picture, picture, mask=self._aperture)

    def mask(self, camera_from_tip: Transform) -> np.ndarray:
        """Drawn large and shrunk, and then bent by about a pixel, as by a hand."""
        size = self._camera.frame
        large = np.zeros((3 * size[1], 3 * size[0]), np.uint8)
        for corners in self._triangles(camera_from_tip, 3)[0]:
            cv2.fillConvexPoly(large, corners, (255,), shift=4)
        wobble = cv2.resize(self._random.normal(0, size[1] / 480, (16, 20, 2)), size, interpolation=cv2.INTER_CUBIC)
        places = (np.mgrid[: size[0], : size[1]].T + wobble).astype(np.float32)
        bent = cv2.remap(
            cv2.resize(large, size, interpolation=cv2.INTER_AREA),
            places[..., 0],
            places[..., 1],
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return (bent > 127) * self._aperture * np.uint8(255)

    def _triangles(self, camera_from_tip: Transform, zoom: int) -> tuple[np.ndarray, list[float]]:
        """Those that face the camera, far ones first, in sixteenths of a pixel. Also how bright each is."""
        points = moved(camera_from_tip, self._vertices)
        corners = points[self._faces]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        facing = -(normals * corners[:, 0]).sum(axis=1) / (lengths(normals) * lengths(corners[:, 0]) + 1e-12)
        shown = np.flatnonzero((points[:, 2] > 0.5 * lengths(points))[self._faces].all(axis=1) & (facing > 0))
        shown = shown[np.argsort(-corners[shown, :, 2].mean(axis=1))]
        pixels = cv2.projectPoints(points, np.zeros(3), np.zeros(3), self._camera.matrix, self._camera.distortion)[0][
            :, 0
        ]
        return (16 * (zoom * (pixels[self._faces[shown]] + 0.5) - 0.5)).round().astype(np.int32), (
            50 + 170 * facing[shown]
        ).tolist()


def _write_log(path: Path, motion: _Motion, mounts: Mounts, plan: Plan, random: np.random.Generator) -> None:
    """As NDI's software exports it."""
    stamps = np.arange(int((plan.seconds + max(plan.lag, 0)) * _TRACKER_RATE)) / _TRACKER_RATE
    times = stamps - plan.lag
    lens = motion.world_from_camera(times)
    tools = {
        "Forceps": lens @ motion.camera_from_tip(times) @ inverse(mounts.marker_from_tip),
        "Endoscope": lens @ inverse(mounts.marker_from_camera),
    }
    header, rows = ["Tools"], [list[object]([len(tools)]) for _ in stamps]
    for port, (name, poses) in enumerate(tools.items(), 1):
        header += [
            f"Port 0x0{port}: {name}",
            "Frame",
            "Time [sec]",
            "Face",
            "State",
            "Q0",
            "Qx",
            "Qy",
            "Qz",
            "Tx",
            "Ty",
            "Tz",
            "Error",
            "Markers",
        ]
        poses = poses @ of_twist(random.normal(0, _TRACKER_NOISE, (len(poses), 6)))
        cells = np.hstack([Rotation.from_matrix(poses[:, :3, :3]).as_quat(scalar_first=True), poses[:, :3, 3]])
        for number, row in enumerate(rows):
            is_lost = port == 1 and plan.lost[0] <= times[number] < plan.lost[1]
            pose = (
                ["Too Few Markers", *[Decimal("-3.697314E28")] * 7]
                if is_lost
                else ["OK", *(round(float(cell), 7) for cell in cells[number])]
            )
            row += [f"Port 0x0{port}", str(number), f"{1.7e9 + stamps[number]:.6f}", "1", *pose, "0.1", "0"]
    write_table(path, header, rows)
