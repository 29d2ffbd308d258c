"""One video's poses, found in pieces that are cached, so that a stopped job loses little."""

from contextlib import suppress
from dataclasses import replace

from ...calibration.camera import Camera
from ...calibration.framing import Framing
from ...calibration.gathering import look_at
from ...calibration.poses.identities import Identities
from ...calibration.poses.track import PoseTrack
from ...core.clock import Clock
from ...core.errors import UserError
from ...core.jobs.progress import Progress
from ...core.video.file import VideoFile
from .estimating import Estimator

_FRAMES_IN_A_PIECE = 500
_VERSION = 1


def follow(estimator: Estimator, video: VideoFile, camera: Camera, progress: Progress) -> tuple[PoseTrack, Clock]:
    model, how = estimator.model, estimator.how
    clock, aperture = look_at(video, progress.part(0, 0.02))
    camera = camera.for_video(aperture.size)
    framing, frames = Framing(camera, aperture, model.side), clock.sample(how.rate).tolist()
    folder = video.cache_for(
        "poses", _VERSION, _FRAMES_IN_A_PIECE, model.card.id, camera.as_values(), how.rate, how.refines
    )
    pieces, identities = [], Identities()
    with video.open() as reader:
        for first, step in progress.part(0.02, 1).over(range(0, len(frames), _FRAMES_IN_A_PIECE)):
            path = folder / f"{first:07}.npz"
            try:
                piece = PoseTrack.read(path)
            except UserError:
                these = frames[first : first + _FRAMES_IN_A_PIECE]
                piece = PoseTrack.of(
                    model.linkage, camera, estimator.before_smoothing(reader, framing, these, identities, step)
                )
                with suppress(UserError):
                    piece.save(path)
            identities.go_on_from(piece)
            pieces.append(piece)
    video.trim_cache()
    return replace(PoseTrack.joined(pieces).smoothed(clock, how.smoothing), model=model.card.id), clock
