"""The instrument and the camera that the pose commands work with."""

from dataclasses import dataclass
from pathlib import Path

from ..core.errors import UserError
from ..core.project import Project, is_project
from .camera import Camera
from .camera_files import read_camera
from .instruments.linkage import Linkage
from .setup import InstrumentSetup, Setup, read_setup
from .stored import StoredCalibration


@dataclass(frozen=True, slots=True)
class Equipment:
    source: Path
    """A CAD file, or a calibration.toml or a project, which name a camera too."""
    camera_file: Path | None = None
    camera_number: int | None = None
    units: str | None = None

    def setup(self) -> tuple[Setup, Path]:
        """And the folder that its paths count from."""
        if is_project(self.source):
            with Project(self.source) as project:
                return StoredCalibration(project).setup, project.folder
        if is_job(self.source):
            return read_setup(self.source), self.source.parent
        return Setup(instrument=InstrumentSetup(mesh=self.source.name)), self.source.parent

    def linkage(self) -> Linkage:
        from .instruments.loading import load_linkage  # trimesh takes a while

        setup, folder = self.setup()
        if not setup.instrument.mesh and not setup.instrument.shape:
            raise UserError(f"{self.source} has no instrument yet. Choose its CAD model.")
        return load_linkage(setup.instrument.but(units=self.units or setup.instrument.units), folder)

    def camera(self) -> Camera:
        if self.camera_file:
            return read_camera(self.camera_file, self.camera_number)
        setup, folder = self.setup()
        if not setup.camera:
            where = "in the Camera step" if is_project(self.source) else "with --camera CAMERA.yaml"
            raise UserError(f"{self.source} names no camera. Choose its intrinsics {where}.")
        return read_camera(folder / setup.camera, setup.camera_number)


def camera_of(project: Path) -> Camera | None:
    return Equipment(project).camera() if Equipment(project).setup()[0].camera else None


def is_job(path: Path) -> bool:
    return path.suffix.lower() == ".toml"
