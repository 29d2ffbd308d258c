"""A loaded instrument. The window unpickles it, so nothing here may import trimesh."""

from dataclasses import dataclass, field

import numpy as np

from ...core.errors import UserError
from .mesh import Mesh


@dataclass(frozen=True, slots=True)
class Model:
    mesh: Mesh
    units: str
    """Those that its file was read in."""
    triangles: int
    """Before any were merged for speed."""
    joint_limits: dict[str, tuple[float, float]] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)

    @property
    def size_text(self) -> str:
        return _size_text(self.mesh.size)

    def check_size(self) -> None:
        check_size(self.mesh.size, self.units)


def check_size(size: np.ndarray, units: str) -> None:
    if not 3 <= size.max() <= 2500:
        raise UserError(
            f"The instrument's model measures {_size_text(size)}, so its units are probably not {units}. "
            "Check whether it is in metres or millimetres."
        )


def _size_text(size: np.ndarray) -> str:
    return f"{' × '.join(np.format_float_positional(side, 3, fractional=False, trim='-') for side in size)} mm"
