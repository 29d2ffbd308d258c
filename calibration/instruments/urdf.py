"""Jointed instruments. yourdfpy gives the kinematics, and the meshes are read like any other."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import trimesh
import yourdfpy

from ...core.errors import UserError
from ...core.words import listed
from ..transforms import Transform, inverse
from .chain import Chain, Joint
from .surfaces import read_surface

_MOVING = ("revolute", "continuous", "prismatic")
logging.getLogger("yourdfpy").setLevel(logging.CRITICAL)


class Jointed:
    """In the file's metres and radians."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            try:
                self._robot = yourdfpy.URDF.load(file, load_meshes=False, mesh_dir=str(path.parent))
                at_rest = [self._robot.get_transform(link) for link in self.links]
            except Exception as error:  # it passes on whatever the XML parser or a missing field raises
                raise UserError(f"Cannot read {path} as URDF ({error!r}). If it uses xacro, expand it first.") from None
        if not np.isfinite(at_rest).all():
            raise UserError(f"{path} has a joint whose origin or axis is not a number.")
        self._parts = [
            (link.name, self._surface(visual)) for link in self._robot.robot.links for visual in link.visuals
        ]
        if not self._parts:
            raise UserError(f"{path} has no visual geometry.")

    @property
    def links(self) -> list[str]:
        return list(self._robot.link_map)

    @property
    def limits(self) -> dict[str, tuple[float, float]]:
        """Of each joint that can be set. One that mimics another follows it."""
        return {
            joint.name: (joint.limit.lower, joint.limit.upper)
            if joint.limit and joint.limit.lower is not None
            else (-np.pi, np.pi)
            for joint in self._robot.actuated_joints
        }

    def posed(self, joints: Mapping[str, float], tip_link: str | None = None) -> trimesh.Trimesh:
        """In the frame of `tip_link`, or of the root. Joints that are not given stand at zero."""
        self._set(joints, tip_link)
        return trimesh.util.concatenate(
            [part.copy().apply_transform(self._robot.get_transform(link, tip_link)) for link, part in self._parts]
        )

    def chain(self, joints: Mapping[str, float], tip_link: str | None = None) -> Chain:
        """At rest, every joint stands at zero."""
        self._set({}, None)
        at_rest = {link: self._robot.get_transform(link) for link in self.links}
        body_of, moving, links = {self._robot.base_link: 0}, [], [self._robot.base_link]
        for link in links:
            for joint in (one for one in self._robot.robot.joints if one.parent == link and one.child not in body_of):
                if is_moving := joint.type in _MOVING:
                    moving.append(self._joint(joint, body_of[link], at_rest[joint.child]))
                body_of[joint.child] = len(moving) if is_moving else body_of[link]
                links.append(joint.child)
        bodies = [trimesh.Trimesh() for _ in range(len(moving) + 1)]
        for link, part in self._parts:
            bodies[body_of[link]] += part.copy().apply_transform(at_rest[link])
        self._set(joints, tip_link)
        as_set = {body_of[link]: self._robot.get_transform(link, tip_link) @ inverse(at_rest[link]) for link in links}
        return Chain(bodies, moving, dict(joints), as_set)

    def _joint(self, joint: yourdfpy.Joint, parent: int, root_from_child: Transform) -> Joint:
        driver, ratio = joint.name, 1.0
        if joint.mimic and joint.mimic.joint in self.limits:
            driver, ratio = joint.mimic.joint, 1.0 if joint.mimic.multiplier is None else joint.mimic.multiplier
        point, axis = root_from_child[:3, 3], root_from_child[:3, :3] @ joint.axis
        return Joint(driver, parent, point, axis, self.limits.get(driver, (0, 0)), ratio, joint.type == "prismatic")

    def _set(self, joints: Mapping[str, float], tip_link: str | None) -> None:
        for kind, names, known in (("joint", joints, self.limits), ("link", filter(None, [tip_link]), self.links)):
            for name in set(names) - set(known):
                raise UserError(f"{self._path} has no {kind} “{name}”. It has: {listed(list(known), most=20)}.")
        self._robot.update_cfg(dict.fromkeys(self.limits, 0.0) | dict(joints))

    def _surface(self, visual: yourdfpy.Visual) -> trimesh.Trimesh:
        shape = visual.geometry
        if shape.mesh:
            surface = read_surface(self._find(shape.mesh.filename)).apply_scale(
                1 if shape.mesh.scale is None else shape.mesh.scale
            )
        elif shape.cylinder:
            surface = trimesh.creation.cylinder(shape.cylinder.radius, shape.cylinder.length, sections=40)
        else:
            surface = (
                trimesh.creation.box(shape.box.size)
                if shape.box
                else trimesh.creation.icosphere(3, shape.sphere.radius)
            )
        return surface if visual.origin is None else surface.apply_transform(visual.origin)

    def _find(self, name: str) -> Path:
        """A ROS package's root is some folder above the file."""
        parts, folder = Path(name.replace("\\", "/").split("://")[-1]).parts, self._path.absolute().parent
        places = [folder.joinpath(*parts)]
        if name.startswith("package://"):
            places = [root.joinpath(*parts[skipped:]) for skipped in (0, 1) for root in (folder, *folder.parents)]
        for place in places:
            if place.is_file():
                return place
        raise UserError(f"{self._path} names the mesh {name}, which is not beside it.")
