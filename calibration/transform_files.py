"""The calibrated mounts, as 3D Slicer and PLUS read them."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from ..core.files import write_whole
from .mounts import Mounts
from .transforms import inverse

_LPS_FROM_RAS = np.diag([-1.0, -1, 1, 1])


def write_transforms(folder: Path, mounts: Mounts) -> None:
    root = ElementTree.Element("PlusConfiguration", version="2.1")
    definitions = ElementTree.SubElement(root, "CoordinateDefinitions")
    for source, target, matrix in (
        ("Tip", "Instrument", mounts.marker_from_tip),
        ("Camera", "Endoscope", mounts.marker_from_camera),
    ):
        ElementTree.SubElement(definitions, "Transform", From=source, To=target, Matrix=_spelled(matrix))
        # ITK stores the inverse, in LPS. Slicer undoes both, and shows the matrix as it is here.
        stored = _LPS_FROM_RAS @ inverse(matrix) @ _LPS_FROM_RAS
        parameters = f"Parameters: {_spelled(stored[:3, :3])} {_spelled(stored[:3, 3])}"
        lines = (
            "#Insight Transform File V1.0",
            "#Transform 0",
            "Transform: AffineTransform_double_3_3",
            parameters,
            "FixedParameters: 0 0 0",
            "",
        )
        write_whole(folder / f"{source}To{target}.tfm", "\n".join(lines).encode())
    ElementTree.indent(root)
    write_whole(folder / "PlusTransforms.xml", ElementTree.tostring(root))


def _spelled(numbers: np.ndarray) -> str:
    return " ".join(f"{number:.12g}" for number in numbers.ravel())
