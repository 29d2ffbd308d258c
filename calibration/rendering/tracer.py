"""Path tracing with Mitsuba: GGX metal inside a diffuse cube that wears the background.

Rays are given, not made by a sensor, so they follow the real lens and only the instruments' pixels cost anything.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import drjit
import mitsuba
import numpy as np
import trimesh

from ..instruments.linkage import Linkage, Pose
from ..transforms import assembled, lengths
from .looks import LIGHT_KINDS, Light, Surface
from .materials import Materials, blank_texture
from .settings import MOST_INSTRUMENTS
from .variants import SCALAR

_WALL_SIDE = 64
_BOUNCES = 3
_CREASE = np.radians(35)
_MAP_RADII = 8.0
_BARE_RADII = 3.0
"""How much of an insulated shaft's end is metal."""
_CUBE_REACH = 2.0
_AREA_LIGHT = assembled(np.diag([0.15, 0.15, 1]), np.array([0, -0.2, -0.1]))
_GLOW = 0.25
"""Stands for the light that the walls would pass between them in further bounces."""
_ELSEWHERE = assembled(np.eye(3) * 1e-4, np.array([0.0, 0, -10]))
_TO_MAP = np.array([(0.7, 0.2), (0.7, -0.2), (0, 1)])


@dataclass(frozen=True, slots=True, eq=False)
class Stage:
    poses: Sequence[Pose]
    surfaces: Sequence[Surface]
    lights: Sequence[Light]
    walls: np.ndarray
    """In linear RGB."""


class Tracer:
    """The scene is built once and only its values change, so its kernels are compiled once.

    The cube never moves. Everything else is scaled to fit into it.
    """

    def __init__(self, linkage: Linkage, samples: int, variant: str, threads: int) -> None:
        mitsuba.set_variant(variant)
        drjit.set_thread_count(threads)
        mitsuba.set_log_level(mitsuba.LogLevel.Error)  # it would warn of every sliver, on standard output
        self._linkage, self._is_scalar = linkage, variant == SCALAR
        self._materials = [Materials() for _ in range(MOST_INSTRUMENTS)]
        self._pieces: dict[str, tuple[int, int]] = {}
        """The instrument and the part of each."""
        content = _room()
        for part, mesh, is_shaft in _pieces(linkage):
            for instrument, materials in enumerate(self._materials):
                name, material = f"piece{len(self._pieces)}", materials.shaft if is_shaft else materials.metal
                content[f"{name}_mesh"] = {"type": "shapegroup", "mesh": _shape(mesh, material, linkage.radius)}
                content[name] = {"type": "instance", "group": {"type": "ref", "id": f"{name}_mesh"}}
                self._pieces[name] = instrument, part
        self._scene = mitsuba.load_dict(content, optimize=False)
        self._values = mitsuba.traverse(self._scene)
        shapes = {shape.id(): shape for shape in self._scene.shapes()}
        self._instances = [(shapes[name], instrument + 1) for name, (instrument, _) in self._pieces.items()]
        self._integrator = mitsuba.load_dict({"type": "path", "max_depth": _BOUNCES})
        # Stratified, so that each light gets its share of every pixel's paths and the picture is not speckled.
        self._sampler = mitsuba.load_dict({"type": "multijitter", "sample_count": samples})

    def trace(self, stage: Stage, directions: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """For rays from the lens, by pixel and sample: the instrument met, from 1 or 0 for none, and its light."""
        self._set(stage)
        if self._is_scalar:
            met, light = map(np.array, zip(*self._one_by_one(directions, seed), strict=True))
        else:
            # In and out like this, the number of rays stays out of the kernels, which would be compiled for each.
            rays = drjit.unravel(mitsuba.Vector3f, mitsuba.Float(directions.astype(np.float32).ravel()))
            self._sampler.set_samples_per_wavefront(directions.shape[1])
            self._sampler.seed(drjit.opaque(mitsuba.UInt32, seed), directions.size // 3)
            met, light = self._follow(rays)
            drjit.eval(met, light)
            met, light = np.array(met), np.column_stack([np.array(channel) for channel in light])
        return met.reshape(directions.shape[:2]), light.reshape(directions.shape)

    def _one_by_one(self, directions: np.ndarray, seed: int) -> Iterator[tuple[int, list[float]]]:
        for pixel, samples in enumerate(directions.tolist()):
            self._sampler.seed(seed + pixel)
            for direction in samples:
                met, light = self._follow(mitsuba.Vector3f(direction))
                yield met, list(light)
                self._sampler.advance()

    def _follow(self, direction: Any) -> tuple[Any, Any]:
        ray = mitsuba.RayDifferential3f(mitsuba.Ray3f(mitsuba.Point3f(0), direction))
        instance, met = self._scene.ray_intersect_preliminary(ray, coherent=True).instance, mitsuba.UInt32(0)
        for shape, number in self._instances:
            met = drjit.select(instance == shape, number, met)
        return met, self._integrator.sample(self._scene, self._sampler, ray, active=met > 0)[0]

    def _set(self, stage: Stage) -> None:
        values, scale = self._values, 1 / (_CUBE_REACH * max(lengths(pose.tip) for pose in stage.poses))
        placed = [np.diag([scale] * 3 + [1]) @ self._linkage.camera_from_parts(pose) for pose in stage.poses]
        for name, (instrument, part) in self._pieces.items():
            values[f"{name}.to_world"] = _transform(
                placed[instrument][part] if instrument < len(placed) else _ELSEWHERE
            )
        walls = cv2.resize(stage.walls, (_WALL_SIDE,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32)
        values["room.bsdf.reflectance.data"] = mitsuba.TensorXf(walls)
        values["room.emitter.radiance.data"] = mitsuba.TensorXf(_GLOW * walls + 1e-4)
        tip = stage.poses[0].tip * scale
        for number, (kind, light) in enumerate(zip(LIGHT_KINDS, stage.lights, strict=True)):
            self._set_light(f"light{number}", kind, light.place * scale, light.brightness, tip)
        values.update()
        for materials, surface in zip(self._materials, stage.surfaces, strict=False):
            materials.set(surface)

    def _set_light(self, name: str, kind: str, place: np.ndarray, brightness: np.ndarray, tip: np.ndarray) -> None:
        if kind == "area":  # it stays where it is, since its place is part of the kernel
            place, brightness = _AREA_LIGHT[:3, 3], brightness / (2 * _AREA_LIGHT[0, 0]) ** 2
        elif kind == "spot":
            self._values[f"{name}.to_world"] = _transform(
                mitsuba.ScalarTransform4f().look_at(place, tip, (0, 1, 0)).matrix
            )
        else:
            self._values[f"{name}.position"] = place.tolist()
        key = f"{name}.emitter.radiance.value" if kind == "area" else f"{name}.intensity.value"
        self._values[key] = (np.pi * brightness * lengths(tip - place) ** 2).tolist()


def _transform(matrix: np.ndarray) -> Any:
    return mitsuba.Transform4f(mitsuba.ScalarTransform4f(matrix))


def _room() -> dict[str, Any]:
    white = {"type": "rgb", "value": 1.0}
    lights = {
        "spot": {"type": "spot", "intensity": white, "cutoff_angle": 75, "beam_width": 25},
        "point": {"type": "point", "intensity": white},
        "area": {
            "type": "rectangle",
            "to_world": mitsuba.ScalarTransform4f(_AREA_LIGHT),
            "emitter": {"type": "area", "radiance": white},
        },
    }
    room = {
        "type": "cube",
        "flip_normals": True,
        "bsdf": {"type": "diffuse", "reflectance": blank_texture(_WALL_SIDE)},
        "emitter": {"type": "area", "radiance": blank_texture(_WALL_SIDE), "sampling_weight": 1e-6},
    }
    return {"type": "scene", "room": room} | {f"light{number}": lights[kind] for number, kind in enumerate(LIGHT_KINDS)}


def _pieces(linkage: Linkage) -> Iterator[tuple[int, trimesh.Trimesh, bool]]:
    """Each part with sharp creases, and the shaft apart from its bare end."""
    for part, mesh in enumerate(linkage.parts):
        whole = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
        behind = mesh.vertices[:, 2].max() - whole.triangles_center[:, 2]
        is_shaft = (behind > _BARE_RADII * linkage.radius) & (part == 0)
        for kind in np.unique(is_shaft):
            piece = whole.submesh([is_shaft == kind], append=True)
            yield part, trimesh.graph.smooth_shade(piece, _CREASE, facet_minarea=None), bool(kind)


def _shape(mesh: trimesh.Trimesh, material: Any, radius: float) -> Any:
    properties = mitsuba.Properties()
    properties["bsdf"] = material
    shape = mitsuba.Mesh("mesh", len(mesh.vertices), len(mesh.faces), properties, True, True)
    values = mitsuba.traverse(shape)
    values["vertex_positions"] = np.asarray(mesh.vertices, np.float32).ravel()
    values["faces"] = np.asarray(mesh.faces, np.uint32).ravel()
    # A slanted projection has no seam, and stretches the map on few faces.
    values["vertex_texcoords"] = (mesh.vertices @ _TO_MAP / (_MAP_RADII * radius)).astype(np.float32).ravel()
    values.update()
    return shape
