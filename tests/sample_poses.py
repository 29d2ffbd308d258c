"""A jointed grasper, and an oracle for its silhouette that shares nothing with EndoLab's."""

import cv2
import numpy as np
import trimesh
import yourdfpy

from endolab.calibration.camera import Camera
from endolab.calibration.camera_files import write_camera
from endolab.calibration.equipment import Equipment
from endolab.calibration.poses.data_set import DataSet
from endolab.calibration.rendering.settings import Recipe, RenderSettings
from endolab.calibration.rendering.synthesis import synthesise

CAMERA = Camera(np.array([[560, 0, 330.0], [0, 560, 228], [0, 0, 1]]), np.array([-0.18, 0.04, 0, 0, 0]), (640, 480))
SETTINGS = RenderSettings(side=96, samples=4)
PICTURES = 16
# The shaft lies along x and off the origin, so that nothing can rely on its frame.
URDF = """<robot name="grasper">
  <link name="shaft"><visual><origin xyz="-0.1 0.002 0" rpy="0 1.5707963 0"/>
    <geometry><cylinder radius="0.004" length="0.2"/></geometry></visual></link>
  <link name="wrist"><visual><origin xyz="0.004 0 0"/>
    <geometry><box size="0.01 0.005 0.006"/></geometry></visual></link>
  <link name="hinge"/>
  <link name="upper"><visual><origin xyz="0.005 0.001 0"/>
    <geometry><box size="0.011 0.002 0.003"/></geometry></visual></link>
  <link name="lower"><visual><origin xyz="0.005 -0.001 0"/>
    <geometry><box size="0.011 0.002 0.003"/></geometry></visual></link>
  <joint name="pitch" type="revolute"><parent link="shaft"/><child link="wrist"/><origin xyz="0 0.002 0"/>
    <axis xyz="0 1 0"/><limit lower="-1.2" upper="1.2" effort="1" velocity="1"/></joint>
  <joint name="yaw" type="revolute"><parent link="wrist"/><child link="hinge"/><origin xyz="0.009 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.2" upper="1.2" effort="1" velocity="1"/></joint>
  <joint name="upper" type="revolute"><parent link="hinge"/><child link="upper"/>
    <axis xyz="0 0 1"/><limit lower="-1" upper="1" effort="1" velocity="1"/></joint>
  <joint name="lower" type="revolute"><parent link="hinge"/><child link="lower"/>
    <axis xyz="0 0 1"/><limit lower="-1" upper="1" effort="1" velocity="1"/></joint>
</robot>"""


def write_equipment(folder, urdf=URDF):
    (folder / "grasper.urdf").write_text(urdf)
    write_camera(folder / "camera.yaml", CAMERA, 0.0)
    return Equipment(folder / "grasper.urdf", folder / "camera.yaml")


def render_pictures(equipment, folder):
    synthesise(Recipe(equipment, SETTINGS), folder, PICTURES)
    return DataSet(folder)


def drawn(urdf, label, camera=CAMERA):
    """Every triangle at `camera_from_instrument` and `joints`, through OpenCV's lens."""
    robot = yourdfpy.URDF.load(str(urdf))
    robot.update_cfg(label["joints"])
    surface = robot.scene.to_mesh().apply_scale(1000).apply_transform(label["camera_from_instrument"])
    vertices, faces = trimesh.remesh.subdivide_to_size(surface.vertices, surface.faces, 6)
    faces = faces[camera.faces(vertices)[faces].all(axis=1)]
    finer = 640 * 3 // camera.frame[0] | 1
    pixels = cv2.projectPoints(vertices, np.zeros(3), np.zeros(3), camera.matrix, camera.distortion)[0][:, 0]
    mask = np.zeros(np.array(camera.frame[::-1]) * finer, np.uint8)
    for triangle in (pixels[faces] * finer + finer // 2).round().astype(np.int32):
        cv2.fillConvexPoly(mask, triangle, 1)
    return mask[finer // 2 :: finer, finer // 2 :: finer] > 0
