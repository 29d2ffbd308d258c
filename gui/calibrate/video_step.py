"""Which videos belong to the calibration."""

from PySide6.QtWidgets import QCheckBox

from ...core.words import counted
from ..widgets import button, label
from ..workspace import Shared
from .checklist import Standing, Step
from .state import CalibrationState


class VideoStep(Step):
    title = "Video"

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self.use, self.hold_out = (
            QCheckBox("Use the video on screen"),
            QCheckBox("Keep it aside, only to check the result"),
        )
        self.use.clicked.connect(
            lambda used: state.change_take("Choose the calibration's videos", lambda take: take if used else None)
        )
        self.hold_out.clicked.connect(
            lambda aside: state.change_take("Keep a video aside", lambda take: take.but(held_out=aside))
        )
        self._names = label(role="hint", wrap=True)
        self.lay_out(self._names, self.use, self.hold_out, button("Add videos…", shared.actions["add_videos"].trigger))

    def refresh(self) -> Standing:
        state, takes = self.state, self.state.setup.recording
        self.use.setChecked(state.take is not None)
        self.use.setEnabled(self.session.recording is not None)
        self.hold_out.setChecked(state.take is not None and state.take.held_out)
        self.hold_out.setEnabled(state.take is not None)
        names = [state.stored.recording(take).name + (" (kept aside)" if take.held_out else "") for take in takes]
        self._names.setText(
            "\n".join(names) or "Record the instrument near and far, from several sides, and rolled about its shaft."
        )
        return self.standing(
            any(not take.held_out for take in takes),
            names[0] if len(names) == 1 else counted(len(names), "video") if names else "",
        )
