"""Matches a model's outline with a contour, both ways and by position and normal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..camera import Camera
from ..instruments.mesh import Mesh
from ..silhouette import Silhouette
from ..transforms import Transform, inverse, lengths, moved, unit
from ..views import View

INDEPENDENT_POINTS = 24
"""A hand's error is much the same along a stretch of contour, so its points count as about this many."""
_MOST_SEGMENTS = 500
_NUDGE_MM = 1e-3
_FACET_RADIANS = 0.2


@dataclass(frozen=True, slots=True, eq=False)
class Matches:
    gaps: np.ndarray
    """How far outside the model the contour lies, in pixels along the model's normal."""
    points: np.ndarray
    """On the model, in the camera's frame."""
    pushes: np.ndarray
    """How a shift of each point moves it along that normal."""
    parts: np.ndarray
    distances: np.ndarray
    """Like the gaps, but also counting a match that lies far along the edge or faces another way."""
    shares: np.ndarray
    """They add up to one."""
    is_from_contour: np.ndarray

    def slopes(self, camera_from_tip: Transform, shaft: np.ndarray) -> np.ndarray:
        """How a twist of the tip moves the model along its normals. `shaft` is a direction in the tip's frame."""
        points, pushes = moved(inverse(camera_from_tip), self.points), self.pushes @ camera_from_tip[:3, :3]
        turns = np.cross(points, pushes)
        rolls = turns @ shaft
        # The facets of a round shaft's mesh seem to show its roll, which the real shaft does not.
        is_round = np.abs(rolls) < _FACET_RADIANS * lengths(np.cross(points, shaft)) * lengths(pushes)
        return np.hstack([pushes, turns - np.outer(rolls * is_round, shaft)])

    def weights(self, reach: float) -> np.ndarray:
        """The shares, less for matches so far apart that they are probably wrong."""
        return self.shares / (1 + (self.distances / reach) ** 2 / 4) ** 2


def match(
    meshes: Mesh | Sequence[Mesh], camera: Camera, camera_from_mesh: Transform, view: View, reach: float
) -> Matches | None:
    """`reach` is about how far apart the two still are, in pixels. None if either has nothing in view."""
    outline = Silhouette(meshes, camera, camera_from_mesh).outline()
    spans = lengths(outline.stops - outline.starts) * view.aperture.holds(outline.middles)
    if not spans.any() or not len(view.points):
        return None
    travelled = spans.cumsum()
    chosen, repeats = np.unique(
        np.searchsorted(travelled, (np.arange(_MOST_SEGMENTS) + 0.5) * travelled[-1] / _MOST_SEGMENTS),
        return_counts=True,
    )
    middles, normals, points = outline.middles[chosen], outline.normals[chosen], outline.points[chosen]

    # Without the normals, one side of a thin shaft would settle on the other.
    ours, theirs = (
        np.hstack([places, 2 * reach * facing]).astype(np.float32)
        for places, facing in ((middles, normals), (view.points, view.normals))
    )
    ours, theirs = ours - theirs[0], theirs - theirs[0]
    apart = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    model, contour = (
        np.append(apart.argmin(axis=0), np.arange(len(ours))),
        np.append(np.arange(len(theirs)), apart.argmin(axis=1)),
    )

    across = unit(np.cross(points, outline.directions[chosen]))
    pixels = camera.project(np.stack([points, points + _NUDGE_MM * across]))
    pushes = across * ((pixels[1] - pixels[0]) * normals).sum(axis=1, keepdims=True) / _NUDGE_MM

    between = view.points[contour] - middles[model]
    gaps = (between * normals[model]).sum(axis=1)
    spacing = max(travelled[-1] / len(theirs), spans.max())
    beside = np.maximum(np.sqrt(np.maximum((between**2).sum(axis=1) - gaps**2, 0)) - spacing, 0)
    turned = np.maximum(0.7 - (normals[model] * view.normals[contour]).sum(axis=1), 0) * 3 * reach
    shares = np.append(np.full(len(theirs), 0.5 / len(theirs)), 0.5 * repeats / _MOST_SEGMENTS)
    distances, is_from_contour = np.sqrt(gaps**2 + beside**2 + turned**2), np.arange(len(gaps)) < len(theirs)
    return Matches(gaps, points[model], pushes[model], outline.parts[chosen][model], distances, shares, is_from_contour)
