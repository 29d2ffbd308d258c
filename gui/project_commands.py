"""The File menu: opening projects, and adding to them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from ..core.errors import UserError
from ..core.files import check_writable, files_in, folders_in, natural_order
from ..core.formats import LABEL_SUFFIXES
from ..core.jobs.job import Job
from ..core.numbered_pictures import pictures_in
from ..core.project import SUFFIX, Project, is_project
from ..core.video.file import VIDEO_SUFFIXES
from ..core.words import counted
from . import preferences
from .actions import Actions, Command, Needs
from .cache_dialog import CacheDialog
from .exchange import Exchange
from .form_dialog import FormDialog, number_field
from .session import Session
from .video_commands import VideoCommands
from .widgets import file_filter, menu_text

if TYPE_CHECKING:
    from ..core.project.adding import Added

_VIDEO_FILES = file_filter("Videos", VIDEO_SUFFIXES)
_ABOUT_RATE = (
    "Pictures have no times, so their numbers give them. Choose 1 if those count seconds, "
    "or the video's rate if they are its frames' numbers."
)


class ProjectCommands:
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        self._session, self._window = session, window
        self.job_opened: Callable[[], object] = lambda: None
        add, always, with_project = partial(actions.add, "File"), Needs.NOTHING, Needs.PROJECT
        add(
            Command("new_project", "New project…", self._new_project, ("Ctrl+N",), needs=always),
            Command("open_project", "Open a project…", self._choose_project, ("Ctrl+O",), needs=always),
            Command("open_job", "Open a calibration job…", self._choose_job, needs=always),
        )
        recent = actions.menus["File"].addMenu("Recent projects")
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
        add(
            Command("add_videos", "Add videos…", self._choose_videos, ("Ctrl+Shift+O",), "plus", always),
            Command("add_folder", "Add a folder of videos or pictures…", self._choose_folder, needs=always),
            Command("add_joined", "Add several files as one video…", partial(self._choose_videos, True), needs=always),
        )
        self._videos = VideoCommands(session, actions, window)
        self.exchange = Exchange(session, actions, window)
        add(
            Command("cache", "Cache…", partial(CacheDialog, window, session), needs=with_project),
            Command("close_project", "Close the project", session.close, ("Ctrl+W",), needs=with_project),
            Command("quit", "Quit", window.close, ("Ctrl+Q",), needs=always),
        )

    def open(self, paths: Sequence[Path]) -> None:
        """Whatever was dropped on the window or named on the command line."""
        for job in (path for path in paths if path.suffix.lower() == ".toml"):
            self._open_job(job)
            return
        projects = [path for path in paths if is_project(path)]
        labels = [
            path
            for path in paths
            if path not in projects and _holds_only_labels(path, self._session.recording is not None)
        ]
        videos = [path for path in paths if path not in projects and path not in labels]
        if projects:
            self.open_project(projects[0])
        if videos:
            self._add(videos, labels)
        elif labels:
            self.exchange.import_files(labels)

    def open_project(self, folder: Path) -> None:
        self._session.open(folder)
        preferences.note_opened(self._session.project.folder)

    def _choose_job(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self._window, "Open a calibration job", str(self._start_folder()), "Jobs (*.toml)"
        )[0]:
            self._open_job(Path(name))

    def _open_job(self, job: Path) -> None:
        """A job gets a project of its own, beside it."""
        from ..calibration.setup import read_setup

        read_setup(job)  # so that a file that is no job leaves no project behind
        session = self._session
        self.open_project(self._project_beside(job, job.stem))
        self.job_opened()
        arguments = {"folder": session.project.folder, "job": job.absolute()}
        session.jobs.start(
            "Opening the job",
            Job("endolab.calibration.in_project:open_job", arguments),
            lambda _: session.notice_outside_edits(),
        )

    def _add(
        self, videos: Sequence[Path], labels: Sequence[Path] = (), join: bool = False, rate: float | None = None
    ) -> None:
        from ..core.project.adding import video_paths

        session, files = self._session, video_paths(videos)
        if rate is None and any(map(Path.is_dir, files)):
            field = number_field(1, 0.001, 1000, " a second", 1, 3)
            FormDialog(
                self._window,
                "Add pictures",
                _ABOUT_RATE,
                {"Numbers": field},
                lambda: self._add(videos, labels, join, field.value()),
            )
            return
        if not session.has_project:
            if len(files) == 1 and not files[0].is_dir():
                from ..core.video.container import Container

                Container(files[0]).close()  # so that a file that is no video leaves no project behind
            first = videos[0].absolute()
            name = first.name if first.is_dir() else first.stem if len(videos) == 1 or join else first.parent.name
            self.open_project(self._project_beside(first, name))
        arguments = {"folder": session.project.folder, "paths": list(videos), "join": join, "rate": rate or 1}
        session.jobs.start(
            "Adding videos", Job("endolab.core.project.adding:add_videos", arguments), partial(self._on_added, labels)
        )

    def _project_beside(self, path: Path, name: str) -> Path:
        folder = path.absolute().with_name(name + SUFFIX)
        if is_project(folder):
            return folder
        try:
            check_writable(folder.with_suffix(".probe"))
        except UserError:  # a recorder's disc, or a read-only share
            folder = preferences.documents() / f"{folder.parent.name}_{folder.name}"
        if not is_project(folder):
            Project.create(folder).close()
        return folder

    def _on_added(self, labels: Sequence[Path], added: "Added") -> None:
        session = self._session
        session.notice_outside_edits()
        is_busy_elsewhere = session.player.direction or len(added.recordings) > 1
        if added.recordings and not is_busy_elsewhere and added.recordings[0] != session.recording:
            session.show(added.recordings[0])
        session.hinted.emit(
            f"{counted(len(added.recordings) - added.already_there, 'new video')} in {session.project.folder}"
        )
        lines = [*added.refused.values(), *added.notes]
        if lines:
            session.told.emit("\n".join(lines), bool(added.refused))
        if labels:
            self.exchange.import_files(labels)

    def _new_project(self) -> None:
        name = QFileDialog.getSaveFileName(self._window, "New project", str(self._start_folder() / f"study{SUFFIX}"))[0]
        if name:
            with Project.create(name if name.endswith(SUFFIX) else name + SUFFIX) as project:
                self.open_project(project.folder)

    def _choose_project(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, f"Open a project (a folder that ends in {SUFFIX})", str(self._start_folder())
        ):
            self.open_project(Path(name))

    def _choose_videos(self, join: bool = False) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._window, "Add videos", str(self._start_folder()), _VIDEO_FILES)
        if names:
            self._add([Path(name) for name in sorted(names, key=natural_order)], join=join)

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, "Add every video in a folder", str(self._start_folder())
        ):
            self._add([Path(name)])

    def _start_folder(self) -> Path:
        return self._session.project.folder.parent if self._session.has_project else Path.cwd()

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for folder in preferences.recent_projects():
            menu.addAction(menu_text(str(folder)), partial(self.open_project, folder))


def _holds_only_labels(path: Path, has_videos: bool) -> bool:
    if path.is_dir():
        from ..core.formats.mask_pictures import holds_masks

        pictured = [folder for folder in folders_in(path) if pictures_in(folder)]
        has_labels = bool(files_in(path, LABEL_SUFFIXES)) or any(map(holds_masks, pictured))
        # Pictures that come with labels, as in labelme's folders, are frames of a video that is here already.
        return has_labels and not files_in(path, VIDEO_SUFFIXES) and (has_videos or all(map(holds_masks, pictured)))
    return path.suffix.lower() in (*LABEL_SUFFIXES, ".png")
