"""What the window has open. Views read from here, edit through here, and repaint when it says so."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ..core import segment_edits
from ..core.errors import UserError, message_for
from ..core.jobs.job import Job
from ..core.labels import CONSENSUS, LabelClass, Recording, Segment, Track
from ..core.log import log_error
from ..core.project import Project
from ..core.project.database import DamagedDatabase
from ..core.project.store import TABLES, Change, Edit
from ..core.words import counted
from . import preferences
from .jobs import Jobs
from .player import Player
from .previewing import Previewing
from .waiting_edits import TrackEdit, WaitingEdits

EVERYTHING = frozenset({*TABLES, "runs"})
_OF_CONTOURS = frozenset({"contours", "instruments", "settled"})


class Session(QObject):
    project_changed = Signal()
    recording_changed = Signal()
    leaving_recording = Signal()
    edited = Signal(object)
    """With the set of tables that changed."""
    tracks_changed = Signal()
    """The active track, or what a track shows."""
    told = Signal(str, bool)
    """News for the banner, and whether it is a problem."""
    damage_found = Signal(object)
    dismissed = Signal()
    went_on = Signal()
    """The user has made an edit, so an old message has had its time."""
    hinted = Signal(str)
    """A passing remark for the status bar."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._project: Project | None = None
        self.recording: Recording | None = None
        self.video_problem = ""
        self.classes: dict[str, LabelClass] = {}
        self.lane_names: dict[str, str] = {}
        self.tracks: dict[Track, Sequence[Segment]] = {}
        self._stored: dict[Track, Sequence[Segment]] = {}
        """As last read. Reading again would wait, while a long job commits."""
        self.track = Track("", "", "")
        self.changes: Sequence[Change] = ()
        """Those of this window's edit, while it is being announced."""
        self.player = Player(self)
        self.jobs = Jobs(self)
        self.player.failed.connect(self.report)
        self.jobs.failed.connect(self.report)
        self.previewing = Previewing(self.jobs)
        self.waiting = WaitingEdits(self)
        self.waiting.failed.connect(self.report)
        self.waiting.changed.connect(self._show_stored)
        self._outside_state: object = None
        self._poll = QTimer(self, interval=700)
        self._poll.timeout.connect(self.notice_outside_edits)
        self._bookmark = QTimer(self, interval=3000, singleShot=True)
        self._bookmark.timeout.connect(self._remember_place)
        self.player.moved.connect(lambda: self._bookmark.isActive() or self._bookmark.start())

    @property
    def has_project(self) -> bool:
        return self._project is not None

    @property
    def project(self) -> Project:
        if self._project is None:
            raise UserError("Open a project or a video first.")
        return self._project

    @property
    def video(self) -> Recording:
        if self.recording is None:
            raise UserError("Add a video first.")
        return self.recording

    @property
    def segments(self) -> Sequence[Segment]:
        return self.tracks.get(self.track, ())

    def open(self, folder: Path) -> None:
        project = Project(folder)
        try:
            self.close()
        except UserError:
            project.close()
            raise
        self._project, project.store.on_edit = project, self._on_edit
        self.waiting.serve(project.store)
        try:
            self._outside_state = self._look_outside()
            self._read(EVERYTHING)
            self.project_changed.emit()
            self.show(self._bookmarked())
        except DamagedDatabase:
            self.close()
            raise
        self._poll.start()
        if stopped := preferences.take_stopped(project.folder):
            self.told.emit(f"Closing this project stopped what was still running: {stopped}. Start it again.", True)
        try:
            project.store.check_writable()
        except UserError as error:
            self.told.emit(f"You can look, but edits cannot be stored. {error}", True)

    def get_ready_to_close(self) -> None:
        """It fails while edits wait for another program. A job of its own is stopped, as closing would anyway."""
        self.player.pause()
        if self._project and (unfinished := self.jobs.unfinished):
            preferences.note_stopped(self._project.folder, ", ".join(unfinished))
        if self.waiting.count:
            self.jobs.cancel_all()
            self.waiting.store_now()

    def close(self, wait: bool = False) -> None:
        self.get_ready_to_close()
        self.show(None)
        self.player.close(wait)
        self.jobs.cancel_all(wait)
        self._poll.stop()
        self.waiting.store_now()  # what was watched last
        if self._project:
            self._project.close()
            self._project, self.classes = None, {}
            self.project_changed.emit()

    def show(self, recording: Recording | None) -> None:
        """Open that video where it was left."""
        if self.recording:
            self.player.pause()
            self.leaving_recording.emit()
            self._remember_place()
        self.previewing.stop()
        self.recording, self.video_problem, self.tracks = recording, "", {}
        if recording:
            self._read(frozenset({"segments"}))
            self._open_video(recording)
        else:
            self.player.close()
        self.recording_changed.emit()

    def may_edit(self, rater: str) -> bool:
        return rater in (self.project.rater, CONSENSUS)

    def activate(self, track: Track) -> None:
        """For another rater's, it is the user's own in that lane."""
        track = track if self.may_edit(track.rater) else self.project.own_track(track.recording, track.lane)
        if track != self.track:
            self.player.pause()
            self.track = track
            self.tracks_changed.emit()

    def jump_among(self, frames: Iterable[int], direction: int, kind: str) -> None:
        """To the nearest of those frames that way."""
        here = self.player.frame
        nearest = min(
            (frame for frame in frames if (frame - here) * direction > 0),
            key=lambda frame: abs(frame - here),
            default=None,
        )
        if nearest is None:
            self.hinted.emit(f"There is no {'later' if direction > 0 else 'earlier'} {kind}.")
        else:
            self.player.pause()
            self.player.seek(nearest)

    def require_picture(self) -> None:
        if self.player.feed is None:
            raise UserError("Labels cannot be added without the picture. Choose File ▸ Find moved videos.")

    def require_sight(self) -> None:
        if self.project.is_blind:
            raise UserError("That would show other raters' labels or predictions. First turn off Study ▸ Work blind.")

    def set_blind(self, is_blind: bool) -> None:
        self.project.store.remember("blind", is_blind)
        self.refresh()

    def edit_track(self, description: str, edit: segment_edits.Edit, by_place: bool = False) -> None:
        """One `by_place` means certain frames, whatever is there. Any other means the segments on screen."""
        try:
            if not by_place and not self.waiting.is_free:
                edit = segment_edits.as_meant(edit, self._segments_of(self.track))
            store = partial(self.project.segments.change, self.track, description, edit)
            self.waiting.make(TrackEdit(description, self.track, edit, store, self.video.name))
        finally:
            self.preview(self._segments_of(self.track))  # a drag that failed or changed nothing leaves no trace

    def edit_by_job(
        self,
        title: str,
        job: Job,
        then: Callable[[Any], object],
        otherwise: Callable[[Exception], object] | None = None,
    ) -> None:
        def done(result: Any) -> None:
            self.notice_outside_edits()
            then(result)

        self.waiting.come_after(self.jobs.start(title, job, done, otherwise))

    @property
    def how_to_undo(self) -> str:
        """The edit of a job that has just ended."""
        count = self.waiting.count
        return f"Ctrl+Z undoes your {counted(count, 'edit')} since, and then this." if count else "Ctrl+Z undoes it."

    def note_watched(self, track: Track, start: int, stop: int) -> None:
        store = partial(self.project.segments.watch, track, start, stop)
        self.waiting.make(TrackEdit("", track, lambda segments: segment_edits.watch(segments, start, stop), store))

    def preview(self, segments: Sequence[Segment]) -> None:
        """Show the active track like this until the next edit, without storing it."""
        if segments != self.tracks.get(self.track):
            self.tracks[self.track] = segments
            self.tracks_changed.emit()

    def remember_workspace(self, title: str) -> None:
        if self._project and self._project.store.recall("workspace") != title:
            with suppress(UserError):
                self._project.store.remember("workspace", title)

    def report(self, error: BaseException) -> None:
        log_error(error)
        if isinstance(error, DamagedDatabase):
            self.damage_found.emit(error)
            return
        fault = (
            f"Something went wrong inside EndoLab ({type(error).__name__}: {error}). Your finished edits are stored. "
            "Help ▸ Save a log gives what a bug report needs."
        )
        self.told.emit(message_for(error) or fault, True)

    def notice_outside_edits(self) -> None:
        """From jobs, commands and other windows."""
        with suppress(UserError), self.project.store.impatient():  # a writer has the file, and the next look will do
            state = self._look_outside()
            if state != self._outside_state:
                self.refresh()
                self._outside_state = state

    def refresh(self) -> None:
        self._announce(EVERYTHING)

    def _bookmarked(self) -> Recording | None:
        recordings = self.project.recordings
        return recordings.get(self.project.bookmarks.recording) or next(iter(recordings.all()), None)

    def _look_outside(self) -> object:
        return self.project.store.outside_version(), self.project.runs.stamp()

    def _on_edit(self, edit: Edit) -> None:
        if edit.kind != "fixed" and not self.waiting.is_storing:
            self.waiting.forget_taken_back()
        if edit.kind == "do" and not self.waiting.is_storing:
            self.hinted.emit(f"Stored: {edit.description}. Ctrl+Z undoes it.")
            self.went_on.emit()
        elif edit.kind == "undo":
            self.dismissed.emit()  # a message may be about what was undone
        is_elsewhere = edit.recordings - {self.recording.id if self.recording else ""}
        self.changes = edit.changes
        try:
            self._announce(EVERYTHING if is_elsewhere else frozenset(edit.tables))
        finally:
            self.changes = ()

    def _announce(self, tables: frozenset[str]) -> None:
        self._read(tables)
        if tables & {"recordings", "sources"}:
            current = self.project.recordings.get(self.recording.id if self.recording else None)
            if current is None or (self.video_problem and not self._problem_with(current)):
                self.show(current or self._bookmarked())
            else:
                self.recording = current
        self.edited.emit(tables)
        if not tables <= _OF_CONTOURS:
            self.tracks_changed.emit()

    def _read(self, tables: frozenset[str]) -> None:
        project = self.project
        with project.store.snapshot():
            self.classes = {label.id: label for label in project.classes.all()}
            if self.recording and tables & {"segments", "watched", "lanes"}:
                self.lane_names = {lane.id: lane.name for lane in project.lanes.all()}
                lanes = list(self.lane_names)
                used = [] if project.is_blind else project.segments.tracks(self.recording.id)
                own = [project.own_track(self.recording.id, lane) for lane in lanes]
                tracks = sorted(dict.fromkeys(own + used), key=lambda track: lanes.index(track.lane))
                self._stored = {track: project.segments.of(track) for track in tracks}
                self.tracks = {track: self._segments_of(track) for track in tracks}
                if self.track not in tracks or not self.may_edit(self.track.rater):
                    self.track = next((track for track in own if track.lane == self.track.lane), own[0])

    def _segments_of(self, track: Track) -> Sequence[Segment]:
        return self.waiting.applied(track, self._stored.get(track, ()))

    def _show_stored(self) -> None:
        self.tracks = {track: self._segments_of(track) for track in self.tracks}
        self.tracks_changed.emit()

    def _problem_with(self, recording: Recording) -> str:
        try:
            self.project.recordings.video(recording)
        except (UserError, OSError) as error:
            return message_for(error) or ""
        return ""

    def _open_video(self, recording: Recording) -> None:
        project = self.project
        self.video_problem = self._problem_with(recording)
        video = None if self.video_problem else project.recordings.video(recording)
        clock = project.recordings.clock(recording)
        self.player.open(video, clock, project.bookmarks.frame_in(recording.id))
        if video:
            self.previewing.start(video, clock)
        if recording.damage:
            self.told.emit(f"{recording.name}: {recording.damage}", False)

    def _remember_place(self) -> None:
        if self.recording:
            with suppress(UserError), self.project.store.impatient():  # not worth a wait, or a message of its own
                self.project.bookmarks.set(self.recording.id, self.player.frame)
