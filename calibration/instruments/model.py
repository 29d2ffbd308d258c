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
        sides = (np.format_float_positional(side, 3, fractional=False, trim="-") for side in self.mesh.size)
        return f"{' × '.join(sides)} mm"

    def check_size(self) -> None:
        if not 3 <= self.mesh.size.max() <= 2500:
            raise UserError(
                f"The instrument's model measures {self.size_text}, so its units are probably not {self.units}. "
                "Check whether it is in metres or millimetres."
            )
