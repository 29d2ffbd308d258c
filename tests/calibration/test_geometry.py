import cv2
import numpy as np
import pytest
import trimesh
from scipy.ndimage import binary_erosion, distance_transform_edt

from endolab.calibration.camera import Camera
from endolab.calibration.instruments.mesh import Mesh
from endolab.calibration.instruments.thinning import thinned
from endolab.calibration.mounts import Mounts, sensitivity
from endolab.calibration.objective import Target
from endolab.calibration.silhouette import Silhouette
from endolab.calibration.transforms import inverse, moved, of_twist, twist_of, unit
from endolab.calibration.views import Aperture, View
from endolab.core.raster import mask_of, pieces_of

MATRIX = np.array([[150.0, 0, 82], [0, 152, 58], [0, 0, 1]])
CAMERAS = {
    "radial": Camera(MATRIX, np.array([-0.25, 0.06, 0.002, -0.001, 0.01]), (160, 120)),
    "rational": Camera(MATRIX, np.array([0.4, 0.1, 0.001, 0.002, 0, 0.7, 0.2, 0.01, 0.001, 0, -0.002, 0]), (160, 120)),
    "fisheye": Camera(
        MATRIX * [[0.6, 1, 1], [1, 0.6, 1], [1, 1, 1]], np.array([-0.04, 0.004, 0.003, -0.001]), (160, 120), True
    ),
}
PIXELS = np.mgrid[:160, :120].T.astype(float)


def iou(one, other):
    return (one & other).sum() / (one | other).sum()


def traced(surface, camera, camera_from_tip):
    """One ray for each pixel, against each triangle."""
    rays, hit = camera.rays(PIXELS), np.zeros((120, 160), bool)
    for corners in moved(camera_from_tip, surface.vertices)[surface.faces]:
        if abs(np.linalg.det(corners)) > 1e-9:
            hit |= (rays @ np.linalg.inv(corners) >= 0).all(axis=-1)
    return hit


@pytest.mark.parametrize("name", CAMERAS)
def test_projection_agrees_with_opencv_and_rays_undo_it(name):
    camera, points = CAMERAS[name], np.random.default_rng(0).uniform((-20, -15, 40), (20, 15, 60), (50, 3))
    project = cv2.fisheye.projectPoints if camera.is_fisheye else cv2.projectPoints
    expected = project(points[None], np.zeros(3), np.zeros(3), camera.matrix, camera.distortion)[0].reshape(-1, 2)
    assert camera.project(points) == pytest.approx(expected, abs=1e-6)
    assert camera.rays(expected) == pytest.approx(unit(points), abs=1e-6)


@pytest.mark.parametrize("name", CAMERAS)
@pytest.mark.parametrize("is_torn", [False, True])
def test_silhouettes_agree_with_ray_tracing(name, is_torn):
    """The shaft runs out of the picture and behind the camera, and the ring has a hole."""
    surface = trimesh.creation.cylinder(2, segment=[(0, 0, -200), (0, 0, -4)], sections=12) + trimesh.creation.torus(
        5, 1.2, 12, 6
    )
    faces = surface.faces.copy()
    if is_torn:
        faces[::3] = faces[::3, ::-1]
        faces = faces[np.arange(len(faces)) % 11 > 0]
    mesh, pose = Mesh(np.array(surface.vertices), faces), of_twist(np.array([2, -1, 30, 0.7, 0.4, 0]))
    assert iou(Silhouette(mesh, CAMERAS[name], pose).mask(), traced(mesh, CAMERAS[name], pose)) > 0.995


def test_an_outline_has_no_hidden_edges_and_its_normals_point_out():
    surface = trimesh.creation.icosphere(3, 6) + trimesh.creation.icosphere(3, 2).apply_translation((0, 0, -9))
    camera = Camera(MATRIX, np.zeros(5), (160, 120))
    outline = Silhouette(
        Mesh(np.array(surface.vertices), surface.faces), camera, of_twist(np.array([0, 0, 40.0, 0, 0, 0]))
    ).outline()
    outward = outline.middles - MATRIX[:2, 2]
    assert np.linalg.norm(outward, axis=1) == pytest.approx(151 * 6 / np.sqrt(40**2 - 6**2), abs=0.4)
    assert (unit(outward) * outline.normals).sum(axis=1).min() > 0.95


def test_thinning_keeps_the_silhouette_of_long_slivers():
    surface = (
        trimesh.creation.cylinder(2, segment=[(0, 0, -90), (0, 0, -4)]) + trimesh.creation.box((1, 3, 8))
    ).subdivide(iterations=5)
    mesh, pose = Mesh(np.array(surface.vertices), np.array(surface.faces)), of_twist(np.array([0, 0, 25, 1.1, 0.3, 0]))
    thin, camera = thinned(mesh, 12_000), CAMERAS["radial"].resized(4, (640, 480))
    assert len(thin.faces) <= 12_000 < len(mesh.faces)
    assert iou(*(Silhouette(one, camera, pose).mask() for one in (mesh, thin))) > 0.99


def test_sensitivity_is_the_chains_derivative():
    random = np.random.default_rng(0)
    tip, lens, markers = of_twist(random.normal(size=(3, 6)) * (99, 99, 99, 1, 1, 1))
    nominal, corrections = Mounts(tip, lens), np.tile([3, -2, 1, 0, 0, 0.0], 2)
    poses = [
        nominal.corrected(corrections + nudge).camera_from_tip(markers) for nudge in (np.zeros(12), 1e-6 * np.eye(12))
    ]
    assert sensitivity(nominal, corrections, markers) == pytest.approx(
        twist_of(inverse(poses[0]) @ poses[1]).T / 1e-6, abs=1e-3
    )


def blobs():
    mask = cv2.circle(np.zeros((120, 160), np.uint8), (60, 60), 40, 1, -1)
    mask[50:65, 50:70], mask[:20, 130:] = 0, 1
    return mask.astype(bool)


def test_a_mask_survives_being_traced():
    pieces = pieces_of(blobs())
    assert sorted(len(piece.holes) for piece in pieces) == [0, 1]
    assert iou(mask_of(pieces, (160, 120)), blobs()) > 0.995


def test_the_papers_objective_by_its_formula():
    def nearness(mask):
        return (
            10
            - np.minimum(distance_transform_edt(~(mask & ~binary_erosion(mask, np.ones((3, 3)), border_value=1))), 10)
        ) ** 2

    whole = Aperture(np.array([(0, 0), (159, 0), (159, 119), (0, 119)], np.int32), (160, 120))
    drawn, projected = nearness(blobs()), nearness(np.roll(blobs(), -3, axis=1))
    expected = 0.8 * iou(blobs(), np.roll(blobs(), -3, axis=1)) + 0.2 * (drawn * projected).sum() / (drawn**2).sum()
    assert Target(View(0, 0, 0, pieces_of(blobs()), whole)).overlap(
        np.roll(blobs(), -3, axis=1)
    ).objective == pytest.approx(expected, abs=0.01)
