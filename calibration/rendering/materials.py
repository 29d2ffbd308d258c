"""One instrument's materials in Mitsuba, whose values change from picture to picture."""

from typing import Any

import mitsuba
import numpy as np

from .looks import MAP_SIDE, Surface

_GREY = {"type": "rgb", "value": 0.5}
_METAL = {"type": "roughconductor", "distribution": "ggx", "alpha": 0.2, "specular_reflectance": _GREY}
_COATING = {"type": "roughplastic", "distribution": "ggx", "alpha": 0.35, "diffuse_reflectance": _GREY}


class Materials:
    def __init__(self) -> None:
        self.metal = _mapped(_METAL)
        self.shaft = _mapped({"type": "blendbsdf", "weight": 0.5, "metal": _METAL, "coating": _COATING})
        self._values = mitsuba.traverse(self.metal), mitsuba.traverse(self.shaft)

    def set(self, surface: Surface) -> None:
        by_ending = {
            "specular_reflectance.value": surface.metal.tolist(),
            "alpha.value": surface.roughness,
            "weight.value": float(surface.coating is not None),
            "diffuse_reflectance.value": (surface.metal if surface.coating is None else surface.coating).tolist(),
            "normalmap.data": mitsuba.TensorXf(surface.normals),
        }
        for values in self._values:
            for key in list(values.keys()):
                if ending := next((one for one in by_ending if key.endswith(one)), None):
                    values[key] = by_ending[ending]
            values.update()


def blank_texture(side: int) -> dict[str, Any]:
    return {"type": "bitmap", "bitmap": mitsuba.Bitmap(np.full((side, side, 3), 0.5, np.float32)), "raw": True}


def _mapped(material: dict[str, Any]) -> Any:
    """On both sides, since CAD files wind their faces either way."""
    mapped = {"type": "normalmap", "normalmap": blank_texture(MAP_SIDE), "material": material}
    return mitsuba.load_dict({"type": "twosided", "material": mapped}, optimize=False)
