"""The tracker's log for the video on screen, and which marker is which."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout

from ...calibration.file_kinds import LOG_SUFFIXES
from ...calibration.rig import LogPreview
from ...calibration.trackers.log import Conventions
from ...core.labels import name_key
from ..form_dialog import fill_choices
from ..widgets import button, file_filter, label, row
from ..workspace import Shared
from .checklist import Standing, Step
from .conventions import with_conventions
from .state import CalibrationState


def likely_endoscope(tools: Sequence[str]) -> str | None:
    return next((tool for tool in tools if re.search("scope|cam|device", tool, re.IGNORECASE)), None)


class TrackerStep(Step):
    title = "Tracker"

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self._facts = label(role="hint", wrap=True)
        self.instrument, self.endoscope = (
            QComboBox(placeholderText="Choose its marker", minimumContentsLength=8) for _ in range(2)
        )
        self.instrument.textActivated.connect(
            lambda tool: state.set_instrument("Choose the instrument's marker", tool=tool)
        )
        self.endoscope.textActivated.connect(
            lambda tool: state.set_endoscope("Choose the endoscope's marker", tool=tool)
        )
        self._reread = button("Read it otherwise…", self._ask_again)
        form = QFormLayout()
        for title, box in (("Instrument", self.instrument), ("Endoscope", self.endoscope)):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            form.addRow(title, box)
        self.lay_out(
            row(button("This video's log…", self._choose_files), self._reread),
            self._facts,
            form,
            button("Swap the two", self._swap),
        )

    def use(self, paths: Sequence[Path], again: bool = False) -> None:
        state, video = self.state, self.session.video.id

        def keep(preview: LogPreview, answers: Conventions) -> None:
            with self.session.project.store.edit("Choose the tracker's log"):
                state.change_take("", lambda take: take.but(tracker=list(map(state.path_of, paths))), video)
                state.set("", **{f"tracker_{name}": value for name, value in asdict(answers).items()})
                endoscope = likely_endoscope(preview.tools)
                if endoscope and not state.setup.endoscope.tool:
                    state.set_endoscope("", tool=endoscope)
                    if len(others := [tool for tool in preview.tools if tool != endoscope]) == 1:
                        state.set_instrument("", tool=others[0])
            state.load_files(again=True)

        with_conventions(state, self, paths, keep, again=again)

    def refresh(self) -> Standing:
        state, own = self.state, self.state.take_rig
        for box, chosen in (
            (self.instrument, state.setup.instrument.tool),
            (self.endoscope, state.setup.endoscope.tool),
        ):
            matches = sorted((tool for tool in own.tools if chosen and name_key(chosen) in name_key(tool)), key=len)
            fill_choices(box, {tool: tool for tool in own.tools}, next(iter(matches), None))
        self._facts.setText(
            own.log_summary
            or "NDI, PLUS, a table of poses or 4×4 matrices. If each marker has its own file, choose both."
        )
        self._reread.setVisible(state.take is not None and state.setup.conventions != Conventions())
        takes = state.setup.recording
        without = [
            take for take in takes if take.video not in state.rig.takes or state.rig.takes[take.video].tracking is None
        ]
        names = ", ".join(Path(path).name for path in state.take.tracker) if state.take else ""
        return self.standing(
            takes and not without,
            f"{len(without)} of {len(takes)} videos need a log" if without and len(takes) > 1 else names,
        )

    def _swap(self) -> None:
        instrument, endoscope = self.state.setup.instrument, self.state.setup.endoscope
        self.state.set(
            "Swap the markers",
            instrument=instrument.but(tool=endoscope.tool),
            endoscope=endoscope.but(tool=instrument.tool),
        )

    def _choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(
            self, "The tracker's log", str(self.session.project.folder.parent), file_filter("Logs", LOG_SUFFIXES)
        )[0]:
            self.use([Path(name) for name in names])

    def _ask_again(self) -> None:
        if take := self.state.take:
            self.use([self.session.project.folder / path for path in take.tracker], again=True)
