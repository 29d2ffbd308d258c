"""Works out from a file's chain what the shaft is, and what it carries."""

import numpy as np

from ..transforms import Transform, inverse, lengths, moved, scaled, unit
from .chain import Chain, Joint
from .freedoms import are_in_line, freedoms_of
from .linkage import ALONG, Linkage
from .mesh import Mesh
from .shaft import find_shaft
from .surfaces import welded
from .thinning import thinned

_SHORTEST_SHAFT_MM = 60.0
_FEWEST_FACES = 500
_THINNED_EVENLY_WITHIN_MM = 60.0


def linked(chain: Chain, scale: float, most_faces: int) -> Linkage:
    """`scale` gives millimetres. Of a whole arm, only the shaft and what it carries are kept."""
    meshes = {body: welded(surface, scale) for body, surface in enumerate(chain.bodies) if len(surface.faces)}
    shaft = _shaft_among(chain, {body: float(lengths(mesh.size)) for body, mesh in meshes.items()})
    carried = _carried_by(chain, shaft)
    near_the_jaws = chain.joints[carried[0] - 1].point * scale if carried else np.zeros(3)
    root_from_tip, radius = find_shaft(meshes[shaft], near_the_jaws)
    tip_from_root = inverse(root_from_tip)

    body_of: dict[int, int] = {shaft: 0}
    joints: list[Joint] = []
    screws = np.zeros((0, 6))
    for body in carried:
        joint = chain.joints[body - 1]
        screw = _screw(joint, tip_from_root, scale)
        if body_of[joint.parent] == 0 and are_in_line(screw, np.append(np.zeros(3), ALONG)):
            body_of[body] = 0  # a roll about the shaft cannot be told from the shaft's own spin
        else:
            joints, screws = [*joints, joint], np.vstack([screws, screw])
            body_of[body] = len(joints)
    kept = [body for body in body_of if body in meshes]
    share = most_faces / sum(len(meshes[body].faces) for body in kept)
    parts = tuple(
        thinned(
            Mesh(moved(tip_from_root, meshes[body].vertices), meshes[body].faces),
            max(round(share * len(meshes[body].faces)), _FEWEST_FACES),
            _THINNED_EVENLY_WITHIN_MM,
        )
        for body in kept
    )
    body_of_part = [body_of[body] for body in kept]
    parents = np.array([body_of[joint.parent] for joint in joints], int)
    freedoms = freedoms_of(joints, screws, parents, dict(zip(body_of_part, parts, strict=True)), scale)

    names = list(dict.fromkeys(joint.driver for joint in chain.joints))
    file_joints = np.array([[freedom.drives.get(name, 0.0) for freedom in freedoms] for name in names])
    file_joints = file_joints.reshape(len(names), len(freedoms))
    ratios = np.array([joint.ratio * (scale if joint.is_sliding else 1) for joint in joints])
    as_set = np.array([chain.set_joints.get(name, 0.0) for name in names])
    last_fixed = max(body for body, own in body_of.items() if own == 0)
    return Linkage(
        parts,
        np.array(body_of_part),
        parents,
        screws,
        ratios[:, None] * file_joints[[names.index(joint.driver) for joint in joints]],
        np.array([freedom.name for freedom in freedoms], str),
        np.reshape([freedom.limits for freedom in freedoms], (-1, 2)),
        np.array(names, str),
        file_joints,
        tip_from_root,
        scaled(chain.mounted_from_bodies.get(last_fixed, np.eye(4)), scale) @ root_from_tip,
        np.linalg.pinv(file_joints) @ as_set,
        radius,
    )


def _shaft_among(chain: Chain, sizes: dict[int, float]) -> int:
    """A long body that carries only short ones, and the most of them."""
    long = {body for body, size in sizes.items() if size >= min(_SHORTEST_SHAFT_MM, max(sizes.values()))}
    last = [body for body in long if long.isdisjoint(_carried_by(chain, body))]
    return max(last, key=lambda body: (len(_carried_by(chain, body)), sizes[body]))


def _carried_by(chain: Chain, shaft: int) -> list[int]:
    carried = [shaft]
    for body, joint in enumerate(chain.joints, 1):
        if joint.parent in carried:
            carried.append(body)
    return carried[1:]


def _screw(joint: Joint, tip_from_root: Transform, scale: float) -> np.ndarray:
    axis, point = unit(tip_from_root[:3, :3] @ joint.axis), moved(tip_from_root, joint.point * scale)
    return np.append(axis, np.zeros(3)) if joint.is_sliding else np.append(np.cross(point, axis), axis)
