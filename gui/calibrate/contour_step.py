"""Outlining the instrument in the frames that are most worth it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from ...calibration.gathering import check_complete
from ...calibration.setup import Take
from ...calibration.solving.diagnosis import FEWEST_CONTOURS
from ...calibration.suggestions import suggest_frames
from ...core.errors import UserError
from ...core.jobs.job import Job
from ...core.words import counted
from .. import preferences
from ..actions import Command
from ..form_dialog import fill_choices
from ..jobs import RunningJob
from ..outlining.instrument_panel import InstrumentPanel
from ..widgets import button, label
from ..workspace import Shared
from .checklist import Standing, Step
from .sheet import Sheet
from .state import CalibrationState

_WANTED, _ENOUGH, _MORE = 20, 10, 5


class ContourStep(Step):
    title = "Contours"
    suggested = Signal()

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self._suggestions: dict[str, list[int]] = {}
        self._job: RunningJob | None = None
        self._on_sheet: tuple[str, list[int]] = "", []
        self.sheet = Sheet(shared.tools.outlines)
        self.sheet.fix_wanted.connect(self._go_and_fix)
        self.sheet.retry_wanted.connect(self._stop_or_retry)
        self._waits_for_files = False
        state.changed.connect(lambda: self.outline_all() if self._waits_for_files else None)
        shared.actions.add(
            "Calibration",
            Command("outline_all", "Outline the suggested frames for me", self.outline_all, ("F4",)),
            Command("suggest", "Outline the next suggested frame", self.go_to_next, ("Ctrl+Return",)),
        )
        self._automatic = button("", self.outline_all, "primary")
        shared.tools.outlines.places_changed.connect(self._name_button)
        self._advice, self._which = label(role="hint", wrap=True), QComboBox()
        self._which.activated.connect(
            lambda: state.change_take(
                "Choose the tracked instrument", lambda take: take.but(contours=self._which.currentData())
            )
        )
        self.lay_out(
            self._advice,
            self._automatic,
            button("Next suggested frame (Ctrl+Enter)", self.go_to_next),
            self._which,
            InstrumentPanel(shared.tools, shared.actions),
        )

    @property
    def suggestions(self) -> list[int]:
        """Those of the video on screen that have no contour yet."""
        video = self.state.take.video if self.state.take else ""
        return [frame for frame in self._suggestions.get(video, ()) if frame not in self.state.outlines.get(video, {})]

    def outline_all(self) -> None:
        """Or, while its proposals are coming or waiting, show them again."""
        state, session, outlines = self.state, self.session, self.shared.tools.outlines
        self.shared.canvas.tool.finish()
        self._waits_for_files = state.is_loading or (state.take is None and session.jobs.are_visible)
        if self._waits_for_files:
            session.hinted.emit("Outlining starts as soon as the files are read.")
            return
        if self._job in session.jobs.running:
            if self._on_sheet[0] not in outlines.instruments:
                raise UserError(
                    "Another video is still being outlined. Wait, or cancel it at the bottom of the window."
                )
        elif waiting := self._waiting():
            self._on_sheet = waiting
        else:
            take, frames = self._suggest(), self.suggestions
            check_complete(state.setup)
            name = state.setup.instrument.tool or ""
            instrument = state.stored.instrument(take) or session.project.contours.add_instrument(take.video, name).id
            self._start(instrument, frames)
        self.sheet.show_frames(*self._on_sheet)

    def go_to_next(self) -> None:
        player = self.session.player
        self.shared.canvas.tool.finish()
        take = self._suggest()
        player.seek(next((frame for frame in self.suggestions if frame > player.frame), self.suggestions[0]))
        if instrument := self.state.stored.instrument(take):
            self.shared.tools.choose(instrument)
        self.shared.tools.take_up_drawing()
        self.session.hinted.emit(
            f"{counted(len(self.suggestions), 'suggested frame')} to go. Outline all of the instrument that shows, "
            "then press Ctrl+Enter."
        )

    def refresh(self) -> Standing:
        state, instruments = self.state, self.shared.tools.outlines.instruments
        count = sum(len(state.outlines[take.video]) for take in state.setup.recording if not take.held_out)
        fill_choices(
            self._which,
            {one.id: f"The tracked one is {one.name}" for one in instruments.values()},
            state.take and state.stored.instrument(state.take),
        )
        self._which.setVisible(len(instruments) > 1)
        self._name_button()
        enough = f"About {_WANTED} are enough, and {FEWEST_CONTOURS} the least."
        self._advice.setText(f"Outline the instrument out to the picture's edge. {enough}")
        return self.standing(
            count >= _WANTED or (count >= _ENOUGH and (state.result_is_current or not self.suggestions)),
            counted(count, "frame") if count else "",
        )

    def _stop_or_retry(self) -> None:
        instrument, frames = self._on_sheet
        if self._job in self.session.jobs.running:
            self._job.cancel()
            return
        if len(frames) + len(self.state.outlines[self.session.video.id]) < _WANTED:  # it was stopped part of the way
            self._suggest()
            frames = sorted({*frames, *self.suggestions})
        self._start(instrument, frames)
        self.sheet.show_frames(instrument, frames)

    def _start(self, instrument: str, frames: list[int]) -> None:
        session, outlines = self.session, self.shared.tools.outlines
        arguments = {
            "folder": session.project.folder,
            "video": session.video.id,
            "instrument": instrument,
            "frames": [frame for frame in frames if instrument not in outlines.annotated.get(frame, ())],
            "weights": preferences.weights(),
        }
        job = Job("endolab.models.segmentation.for_calibration:outline_for_calibration", arguments)
        self._job, self._on_sheet = session.jobs.start("Outlining", job), (instrument, frames)
        self._job.partial.connect(outlines.propose)
        self._job.failed.connect(self.sheet.hide)
        self._job.ended.connect(lambda: self.sheet.set_awaiting(False))
        self.sheet.set_awaiting(True)

    def _waiting(self) -> tuple[str, list[int]] | None:
        """The tracked instrument and the frames that were outlined for it, if any are not yet settled."""
        instrument = self.state.take and self.state.stored.instrument(self.state.take)
        places = self.shared.tools.outlines.all_places
        frames = sorted(one.frame for one in places if one.instrument == instrument and not one.direction)
        return (str(instrument), frames) if frames else None

    def _name_button(self) -> None:
        self._automatic.setText("Show the proposed contours  F4" if self._waiting() else "Outline them for me  F4")

    def _go_and_fix(self, frame: int) -> None:
        self.session.player.seek(frame)
        self.shared.tools.choose(self._on_sheet[0])
        self.shared.tools.use("click")
        self.session.hinted.emit("Click to outline it afresh, or mend it with the brush. F4 goes back to the sheet.")

    def _suggest(self) -> Take:
        state, player = self.state, self.session.player
        take, own = state.take, state.take_rig
        if not (take and own.tracking and own.aperture and state.mounts and state.rig.camera):
            raise UserError(
                "Frames are suggested from the instrument's poses. First give this video its camera, "
                "its log and both mounts."
            )
        if not self.suggestions:
            outlined = state.outlines[take.video]
            wanted = max(
                _WANTED // max(sum(not one.held_out for one in state.setup.recording), 1) - len(outlined), _MORE
            )
            self._suggestions[take.video] = suggest_frames(
                wanted,
                outlined,
                player.clock,
                own.tracking,
                state.offset(take),
                state.mounts,
                state.rig.camera,
                own.aperture,
            )
            self.suggested.emit()
        if not self.suggestions:
            raise UserError("No other frame of this video has both markers tracked. Check the log and the time offset.")
        return take
