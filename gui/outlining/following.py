"""Following instruments in the background, and again from each correction."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer

from ...core.errors import UserError
from ...core.jobs.job import Job, Worker
from ...core.labels import Recording
from ...core.proposal_stretches import after_correction
from ...core.proposals import Proposal
from ...core.routes import Route, route_of
from .. import preferences
from ..actions import Actions, Command
from ..jobs import RunningJob
from ..timeline.view import TimelineView
from .outlines import Outlines

_MILLISECONDS_TO_FINISH_CORRECTING = 1500
_SECONDS_TO_FINISH_A_FRAME = 8
_RUNS_WATCHED = 20


@dataclass(slots=True, eq=False)
class _Run:
    route: Route
    job: RunningJob
    reached: int
    corrects: Collection[str]
    """The instruments whose correction in its first frame started it."""

    def has_passed(self, frame: int) -> bool:
        return frame in self.route.frames and (self.reached - frame) * self.route.frames.step >= 0


class Following:
    def __init__(self, outlines: Outlines, actions: Actions, view: TimelineView) -> None:
        self._outlines, self._session, self._view = outlines, outlines.session, view
        self._worker = Worker(_SECONDS_TO_FINISH_A_FRAME)  # kept, since loading the model takes longer than a frame
        self._runs: list[_Run] = []
        self._watched: list[_Run] = []
        """Also those that have ended, since the outlines that they started from can still be undone."""
        self._corrections: dict[int, set[str]] = {}
        self._pause = QTimer(outlines, singleShot=True, interval=_MILLISECONDS_TO_FINISH_CORRECTING)
        self._pause.timeout.connect(self._follow_corrections)
        outlines.corrected.connect(self._note_correction)
        self._session.leaving_recording.connect(self._corrections.clear)
        self._session.project_changed.connect(self._watched.clear)
        self._session.edited.connect(self._check_starts)
        actions.add(
            "Instruments",
            Command("follow_back", "Follow backwards", partial(self.follow, -1), ("Shift+J",), "chevron-double-left"),
            Command("follow_stop", "Stop following", self.stop, ("Shift+K",)),
            Command("follow_on", "Follow forwards", partial(self.follow, 1), ("Shift+L",), "chevron-double-right"),
        )

    @property
    def is_busy(self) -> bool:
        return bool(self._runs or self._corrections)

    def follow(self, direction: int, instruments: Collection[str] | None = None) -> None:
        """Those that have an outline here, as far as the marked range goes, or else the video."""
        session = self._session
        session.player.pause()
        session.require_picture()
        self._outlines.canvas.tool.finish()
        here, span = session.player.frame, range(*self._view.marks or (session.video.frames,))
        first = here
        if self._view.marks and (span[-1] - here if direction > 0 else here - span[0]) <= 0:
            first = span[0] if direction > 0 else span[-1]  # marking a range leaves the playhead at its far end
        last = span[-1] if direction > 0 else span[0]
        if first == last:
            raise UserError(f"There is no {'later' if direction > 0 else 'earlier'} frame to follow into.")
        self._corrections.pop(first, None)
        self._start(session.video, first, last, instruments)
        if not self._view.marks:
            session.hinted.emit("Following as far as it can. Shift+K stops it, and I and O mark a range to follow.")
        self._view.set_marks(None)

    def stop(self) -> None:
        self._corrections.clear()
        for run in self._runs:
            run.job.cancel()

    def close(self) -> None:
        self._worker.close()

    def _start(
        self,
        recording: Recording,
        first: int,
        last: int,
        instruments: Collection[str] | None,
        corrects: Collection[str] = (),
    ) -> None:
        """A run that has gone past this frame with one of them is taken over, with all its instruments."""
        project = self._session.project
        route = route_of(project, recording, first, last, instruments)
        overtaken = [run for run in self._running(route.outlines, route.frames.step) if run.has_passed(first)]
        if overtaken:
            everyone = {*route.outlines, *(one for run in overtaken for one in run.route.outlines)}
            ends = [last, *(run.route.frames[-1] for run in overtaken)]
            route = route_of(project, recording, first, max(ends, key=lambda end: abs(end - first)), everyone)
        for run in overtaken:
            run.job.cancel()
        earlier = [run for run in self._watched if run.route.frames[0] == first and {*run.corrects} & {*corrects}]
        self._watched[:] = [run for run in self._watched if run not in earlier][-_RUNS_WATCHED:]
        job = Job("endolab.models.segmentation.following:follow", {"route": route, "weights": preferences.weights()})
        run = _Run(route, self._session.jobs.start("Following", job, worker=self._worker), first, corrects)
        self._runs.append(run)
        self._watched.append(run)
        run.job.partial.connect(partial(self._receive, run))
        run.job.ended.connect(lambda: self._runs.remove(run))
        run.job.succeeded.connect(lambda _: self._session.hinted.emit(f"Finished following in {recording.name}."))

    def _running(self, instruments: Collection[str], direction: int) -> list[_Run]:
        return [
            run
            for run in self._runs
            if not run.job.is_cancelled
            and run.route.frames.step == direction
            and run.route.outlines.keys() & instruments
        ]

    def _receive(self, run: _Run, proposals: list[Proposal]) -> None:
        self._outlines.propose(proposals)
        for one in proposals:
            run.reached = one.frame
            if one.doubt and (instrument := self._outlines.instruments.get(one.instrument)):
                self._session.hinted.emit(
                    f"{instrument.name} {one.doubt}, so following it stopped. Shift+T goes there."
                )

    def _check_starts(self, tables: frozenset[str]) -> None:
        """A run whose starting outline has been undone or deleted must not go on, nor leave what came of a mistake."""
        for run in list(self._watched) if tables & {"contours", "settled", "instruments"} else ():
            self._check_start(run)

    def _check_start(self, run: _Run) -> None:
        project, route = self._session.project, run.route
        first, recording = route.frames[0], project.recordings.get(route.recording.id)
        drawn = {one.instrument: one.pieces for one in project.contours.at(route.recording.id, first)}
        proposed = {one.instrument: one for one in project.proposals.at(route.recording.id, first)}
        starts, undone = route.starts_at(first), [one for one in run.corrects if one in proposed]
        if not undone and all(one in drawn or one in proposed for one in starts):
            for one in run.corrects:
                if drawn.get(one) != starts.get(one) and recording == self._session.recording:
                    self._note_correction(one, first)
            return
        self._watched.remove(run)
        was_running = run in self._runs and not run.job.is_cancelled
        if was_running:
            run.job.cancel()
        project.proposals.withdraw(undone, route.frames[1:])
        left = [one for one in starts if one in drawn or (one in proposed and proposed[one].pieces)]
        if recording and (again := left if was_running else [one for one in left if one in undone]):
            self._start(recording, first, route.frames[-1], again)
        self._outlines.read()

    def _note_correction(self, instrument: str, frame: int) -> None:
        self._corrections.setdefault(frame, set()).add(instrument)
        self._pause.start()

    def _follow_corrections(self) -> None:
        outlines, corrections = self._outlines, list(self._corrections.items())
        self._corrections.clear()
        for frame, instruments in corrections:
            for instrument in instruments & {*outlines.annotated.get(frame, ())}:
                if corrected := self._session.project.proposals.latest(instrument, frame):
                    self._follow_again(corrected)

    def _follow_again(self, corrected: Proposal) -> None:
        instrument, frame, outlines = corrected.instrument, corrected.frame, self._outlines
        outlined = {number for number, present in outlines.annotated.items() if instrument in present}
        frames = after_correction(corrected, outlines.all_places, outlined)
        passed = [run for run in self._running([instrument], corrected.place.direction) if run.has_passed(frame)]
        last = frames[-1] if len(frames) > 1 else passed[0].route.frames[-1] if passed else frame
        if last != frame and frame + corrected.place.direction not in outlined:
            self._start(self._session.video, frame, last, [instrument], [instrument])
            self._session.hinted.emit("Following again from your correction. Shift+K stops it.")
