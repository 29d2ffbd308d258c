"""The one module that touches OpenGL: a shaded picture of a mesh, through pyrender. Only a helper process loads it."""

import ctypes
import os
import sys
from typing import Any

import numpy as np

from .instruments.mesh import Mesh
from .transforms import Transform, inverse, unit

_GL_FROM_OPENCV = np.diag([1.0, -1, -1, 1])
_NEAR_MM, _FAR_MM = 1.0, 2000.0


class ShadedMesh:
    """Seen by a pinhole camera, and lit from the lens as in an endoscope."""

    def __init__(self, mesh: Mesh, matrix: np.ndarray, size: tuple[int, int]) -> None:
        self._pyrender = pyrender = _import_pyrender()
        corners = mesh.vertices[mesh.faces].reshape(-1, 3)
        normals = np.repeat(unit(mesh.planes[:, :3]), 3, axis=0)
        material = pyrender.MetallicRoughnessMaterial(
            baseColorFactor=(0.2, 0.85, 0.55, 1.0), metallicFactor=0.1, roughnessFactor=0.6, doubleSided=True
        )
        self._scene = pyrender.Scene(bg_color=(0.0, 0.0, 0.0, 0.0), ambient_light=(0.06, 0.06, 0.06))
        self._scene.add(pyrender.Mesh([pyrender.Primitive(corners, normals, material=material)]))
        # OpenGL's pixel centres lie at halves.
        camera = pyrender.IntrinsicsCamera(
            matrix[0, 0], matrix[1, 1], matrix[0, 2] + 0.5, matrix[1, 2] + 0.5, _NEAR_MM, _FAR_MM
        )
        self._lens = pyrender.Node(camera=camera, light=pyrender.DirectionalLight(intensity=3.0))
        self._scene.add_node(self._lens)
        self._renderer = pyrender.OffscreenRenderer(*size)

    def render(self, camera_from_tip: Transform) -> tuple[np.ndarray, np.ndarray]:
        """RGB, and where the mesh is."""
        self._scene.set_pose(self._lens, inverse(camera_from_tip) @ _GL_FROM_OPENCV)
        colour, depth = self._renderer.render(self._scene, self._pyrender.RenderFlags.SKIP_CULL_FACES)
        return colour, depth > 0


def _import_pyrender() -> Any:
    """pyrender was last released for older numpy and Python, and pins a PyOpenGL that lacks what it calls."""
    if "pyrender" not in sys.modules:
        vars(np).setdefault("infty", np.inf)
        if sys.platform == "linux":
            os.environ["PYOPENGL_PLATFORM"] = "osmesa"  # which needs no display, and no driver
            _mend_osmesa()
        from OpenGL.arrays import ctypesparameters, formathandler

        formathandler.FormatHandler.TYPE_REGISTRY[type(ctypes.byref(ctypes.c_int()))] = (
            ctypesparameters.CtypesParameterHandler()
        )
    import pyrender

    return pyrender


def _mend_osmesa() -> None:
    from OpenGL import osmesa, platform

    current = platform.PLATFORM.OSMesa["OSMesaGetCurrentContext"]
    current.restype = ctypes.c_void_p  # PyOpenGL's own pointer type cannot be a key, which it uses it as
    platform.PLATFORM.GetCurrentContext = platform.GetCurrentContext = platform.PLATFORM.CurrentContextIsValid = current
    create = platform.PLATFORM.OSMesa.OSMesaCreateContextAttribs
    create.restype = osmesa.OSMesaContext
    vars(osmesa).update(
        OSMESA_DEPTH_BITS=0x30,
        OSMESA_PROFILE=0x33,
        OSMESA_CORE_PROFILE=0x34,
        OSMESA_CONTEXT_MAJOR_VERSION=0x36,
        OSMESA_CONTEXT_MINOR_VERSION=0x37,
        OSMesaCreateContextAttribs=lambda attributes, shared: create(
            (ctypes.c_int * len(attributes))(*map(int, attributes)), shared
        ),
    )
