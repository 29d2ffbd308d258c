"""The result's ways out, and writing the job itself."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from ...calibration.transform_files import write_transforms
from ...core.jobs.job import Job
from ...core.outputs import check_output
from ..actions import Command
from ..widgets import button
from ..workspace import Shared
from .checklist import Standing, Step
from .state import CalibrationState


class ExportStep(Step):
    title = "Export"

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        commands = (
            Command("export_result", "Export the result as JSON…", self._export_result),
            Command("export_transforms", "Export transforms for 3D Slicer and PLUS…", self._export_transforms),
            Command("export_report", "Export a report with pictures…", self._export_report),
            Command("export_job", "Export this job as calibration.toml…", partial(self._run, "write_job", "job.toml")),
        )
        shared.actions.add("Calibration", *commands)
        self._buttons = [button(command.title, command.run) for command in commands]
        self._exported: object = None
        self.lay_out(*self._buttons)

    def refresh(self) -> Standing:
        for one in self._buttons[:-1]:
            one.setEnabled(self.state.result_is_current)
        return self.standing(self.state.result_is_current and self._exported == self.state.result)

    def _export_result(self) -> None:
        result = self.state.stored.current_result()
        if path := self._ask_where("result.json"):
            check_output(path)
            result.write(path)
            self._say_done(path)

    def _export_transforms(self) -> None:
        result = self.state.stored.current_result()
        if name := QFileDialog.getExistingDirectory(
            self, "A folder for the transforms", str(self.session.project.folder.parent)
        ):
            write_transforms(Path(name), result.mounts)
            self._say_done(f"TipToInstrument.tfm, CameraToEndoscope.tfm and PlusTransforms.xml in {name}")

    def _export_report(self) -> None:
        self.state.stored.current_result()
        self._run("report_on_project", "report.html")

    def _run(self, function: str, ending: str) -> None:
        if path := self._ask_where(ending):
            job = Job(
                f"endolab.calibration.in_project:{function}", {"folder": self.session.project.folder, "out": path}
            )
            self.session.jobs.start("Exporting", job, lambda _: self._say_done(path))

    def _ask_where(self, ending: str) -> Path | None:
        project = self.session.project
        name = QFileDialog.getSaveFileName(self, "Export", str(project.folder.with_name(f"{project.name}-{ending}")))[0]
        return Path(name if Path(name).suffix else name + Path(ending).suffix) if name else None

    def _say_done(self, what: object) -> None:
        self._exported = self.state.result
        self.session.told.emit(f"Wrote {what}.", False)
        self.state.changed.emit()
