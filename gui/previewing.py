"""Makes the open video's previews in the background. They give way to any job that the user waits for."""

from PySide6.QtCore import QObject, Signal

from ..core.clock import Clock
from ..core.jobs.job import Job
from ..core.video.file import VideoFile
from .jobs import Jobs, RunningJob


class Previewing(QObject):
    finished = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._running: RunningJob | None = None
        self._video: VideoFile | None = None
        jobs.changed.connect(self._tend)

    def start(self, video: VideoFile, clock: Clock) -> None:
        from ..core.video.previews import previews_are_complete

        self._video = None if previews_are_complete(video, clock) else video
        self._tend()

    def stop(self) -> None:
        self._video = None
        self._tend()

    def _tend(self) -> None:
        is_their_turn = self._video is not None and not self._jobs.are_visible
        if self._running and not is_their_turn:
            if self._running in self._jobs.running:
                self._running.cancel()
            self._running = None
        elif is_their_turn and not self._running:
            job = Job("endolab.core.video.previews:build_previews", {"video": self._video})
            self._running = self._jobs.start("Previews", job, self._on_finish, unseen=True)

    def _on_finish(self, _: None) -> None:
        self._video = None
        self.finished.emit()
