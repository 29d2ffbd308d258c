"""Outlining the instrument in the frames that are most worth it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from ...calibration.solving.diagnosis import FEWEST_CONTOURS
from ...calibration.suggestions import suggest_frames
from ...core.errors import UserError
from ...core.words import counted
from ..actions import Command
from ..form_dialog import fill_choices
from ..outlining.instrument_panel import InstrumentPanel
from ..widgets import button, label
from ..workspace import Shared
from .checklist import Standing, Step
from .state import CalibrationState

_WANTED, _ENOUGH, _MORE = 20, 10, 5


class ContourStep(Step):
    title = "Contours"
    suggested = Signal()

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self._suggestions: dict[str, list[int]] = {}
        shared.actions.add(
            "Calibration", Command("suggest", "Outline the next suggested frame", self.go_to_next, ("Ctrl+Return",))
        )
        self._advice, self._which = label(role="hint", wrap=True), QComboBox()
        self._which.activated.connect(
            lambda: state.change_take(
                "Choose the tracked instrument", lambda take: take.but(contours=self._which.currentData())
            )
        )
        self.lay_out(
            self._advice,
            button("Next suggested frame (Ctrl+Enter)", self.go_to_next, "primary"),
            self._which,
            InstrumentPanel(shared.tools, shared.actions),
        )

    @property
    def suggestions(self) -> list[int]:
        """Those of the video on screen that have no contour yet."""
        video = self.state.take.video if self.state.take else ""
        return [frame for frame in self._suggestions.get(video, ()) if frame not in self.state.outlines.get(video, {})]

    def go_to_next(self) -> None:
        state, player = self.state, self.session.player
        self.shared.canvas.tool.leave()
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
        player.seek(next((frame for frame in self.suggestions if frame > player.frame), self.suggestions[0]))
        if instrument := state.stored.instrument(take):
            self.shared.tools.choose(instrument)
        self.shared.tools.use("outline")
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
        enough = f"About {_WANTED} are enough, and {FEWEST_CONTOURS} the least."
        self._advice.setText(f"Outline the instrument out to the picture's edge. {enough}")
        return self.standing(
            count >= _WANTED or (count >= _ENOUGH and not self.suggestions), counted(count, "frame") if count else ""
        )
