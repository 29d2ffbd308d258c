"""What can be done with the videos that a project has."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ..core.jobs.job import Job
from ..core.project.relocating import Located
from .actions import Actions, Command
from .session import Session
from .widgets import ask_text


class VideoCommands:
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        self._session, self._window = session, window
        actions.add(
            "File",
            Command("rename_video", "Rename this video…", self._rename_video),
            Command("locate_video", "Find moved videos…", self._locate_videos),
            Command("remove_video", "Remove this video from the project", self._remove_video),
        )
        actions.add(
            "Play",
            Command("previous_video", "Previous video", partial(self._turn, -1), ("PgUp",)),
            Command("next_video", "Next video", partial(self._turn, 1), ("PgDown",)),
        )

    def _rename_video(self) -> None:
        recording = self._session.video
        ask_text(
            self._window,
            "Rename video",
            "Name:",
            recording.name,
            partial(self._session.project.recordings.rename, recording),
        )

    def _locate_videos(self) -> None:
        session = self._session

        def done(located: Located) -> None:
            session.notice_outside_edits()
            session.told.emit(located.summary(), bool(located.missing))

        if name := QFileDialog.getExistingDirectory(
            self._window, "The folder that they are in now", str(session.project.folder.parent)
        ):
            job = Job(
                "endolab.core.project.relocating:locate_videos", {"folder": session.project.folder, "place": Path(name)}
            )
            session.jobs.start("Looking for videos", job, done)

    def _remove_video(self) -> None:
        recording = self._session.video
        self._session.project.recordings.remove(recording)
        self._session.told.emit(
            f"Removed {recording.name} and its labels. The file is untouched, and Undo brings it all back.", False
        )

    def _turn(self, by: int) -> None:
        recordings = self._session.project.recordings.all()
        place = [recording.id for recording in recordings].index(self._session.video.id) + by
        if 0 <= place < len(recordings):
            self._session.show(recordings[place])
