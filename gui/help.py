"""The Help menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ..core.files import write_whole
from ..core.jobs.job import Job
from ..core.log import bug_report
from ..core.outputs import check_output
from ..core.project import is_project
from ..models.demo_files import PICTURE, STUDY
from . import preferences
from .actions import Actions, Command, Needs
from .command_list import CommandList
from .session import Session
from .workspaces import Workspaces

_MAKING = "Making the demo"


class HelpCommands:
    def __init__(
        self,
        session: Session,
        actions: Actions,
        workspaces: Workspaces,
        open_project: Callable[[Path], None],
        window: QWidget,
    ) -> None:
        self._session, self._open_project, self._window = session, open_project, window
        command, show_list = partial(Command, needs=Needs.NOTHING), partial(CommandList, window, actions, workspaces)
        actions.add(
            "Help",
            command("keys", "Search commands and keys…", show_list, ("F1", "Ctrl+Shift+P")),
            command("demo", "Open the demo", self._open_demo),
            command("log", "Save a log for a bug report…", self._save_log),
            command("about", "About EndoLab", self._about),
        )

    def _open_demo(self) -> None:
        session, folder = self._session, preferences.documents() / "demo"

        def show(made: tuple[Path, list[str]]) -> None:
            if session.has_project:  # the next key would land in the demo
                session.told.emit("The demo is ready. Choose Help ▸ Open the demo again to go there.", False)
            else:
                self._open_project(made[0])
                session.told.emit(" ".join(made[1][:2]), False)

        if is_project(folder / STUDY) and (folder / PICTURE).exists():
            self._open_project(folder / STUDY)
        elif _MAKING not in session.jobs.unfinished:
            session.jobs.start(_MAKING, Job("endolab.models.demo:run_demo", {"folder": folder}), show)
            session.hinted.emit("The demo draws its videos and trains a model on them, which takes a minute or two.")

    def _save_log(self) -> None:
        offered = str(Path.home() / "endolab-log.txt")
        if name := QFileDialog.getSaveFileName(self._window, "Save a log", offered, "Text (*.txt)")[0]:
            check_output(Path(name))
            write_whole(Path(name), bug_report().encode())
            self._session.told.emit(f"Wrote {name}. It names no video, project, class or person.", False)

    def _about(self) -> None:
        from importlib.metadata import version

        about = f"EndoLab {version('endolab')}\n\nA research tool for endoscopic video. It is not a medical device."
        QMessageBox.about(self._window, "About EndoLab", about)
