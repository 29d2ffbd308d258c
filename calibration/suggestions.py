"""The frames most worth outlining: varied poses, little motion and good tracking."""

from collections.abc import Collection

import numpy as np

from ..core.clock import Clock
from .camera import Camera
from .mounts import Mounts
from .tracking import Tracking
from .transforms import lengths
from .views import Aperture

_MOST_CANDIDATES = 1500
_SECONDS_CLEAR_OF_GAPS = 0.2


def suggest_frames(
    count: int,
    outlined: Collection[int],
    clock: Clock,
    tracking: Tracking,
    offset: float,
    mounts: Mounts,
    camera: Camera,
    aperture: Aperture,
) -> list[int]:
    """Each next one is the frame least like those so far, with fast frames at a disadvantage."""
    frames = np.union1d(np.arange(0, clock.frames, -(-clock.frames // _MOST_CANDIDATES)), np.array(list(outlined), int))
    times = clock.edges[frames] + offset
    is_steady = tracking.covers(times + np.linspace(-1, 1, 9)[:, None] * _SECONDS_CLEAR_OF_GAPS).all(axis=0)
    frames, times = frames[is_steady], times[is_steady]
    if not len(frames):
        return []
    poses = mounts.camera_from_tip(tracking.endoscope_from_instrument(times))
    tips = poses[:, :3, 3]
    is_in_view = camera.faces(tips) & aperture.holds(camera.project(tips))
    speeds = lengths(mounts.at_tip(tracking.velocity(times))[:, :3])
    # With rough mounts the tip may seem out of view everywhere, and then that says nothing.
    merit = (is_in_view if is_in_view.sum() >= 3 * count else 1) / (1 + speeds / (np.median(speeds) + 1e-9))
    looks = np.hstack([tips / (tips.std(axis=0).sum() + 1), poses[:, :3, :3].reshape(-1, 9) / 2])
    novelty = lengths(looks[:, None] - looks[np.isin(frames, list(outlined))]).min(axis=1, initial=10)
    chosen: list[int] = []
    while len(chosen) < count and (novelty * merit).max() > 0:
        best = (novelty * merit).argmax()
        chosen.append(int(frames[best]))
        novelty = np.minimum(novelty, lengths(looks - looks[best]))
    return sorted(chosen)
