"""As much of a set-up as can be loaded so far, with what is wrong with the rest. The window shows it."""

from dataclasses import dataclass, field

from .camera import Camera
from .instruments.linkage import Linkage
from .instruments.model import Model
from .tracking import Tracking
from .transforms import Transform
from .views import Aperture


@dataclass(slots=True)
class TakeRig:
    aperture: Aperture | None = None
    tools: list[str] = field(default_factory=list)
    log_summary: str = ""
    tracking: Tracking | None = None


@dataclass(slots=True)
class Rig:
    camera: Camera | None = None
    cameras_in_file: int = 0
    model: Model | None = None
    linkage: Linkage | None = None
    """With few faces."""
    takes: dict[str, TakeRig] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    """By step: video, camera, tracker or instrument."""


@dataclass(frozen=True, slots=True, eq=False)
class LogPreview:
    format: str
    tools: list[str]
    unstated: frozenset[str]
    first_pose: Transform
    """As if in millimetres, with the scalar first, and world_from_marker."""
