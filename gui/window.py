"""The main window: the videos, the canvas, the timeline, and the workspace's panel."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from ..core.errors import UserError
from . import preferences
from .actions import Actions, Command, Needs
from .banner import Banner
from .canvas import Canvas
from .help import HelpCommands
from .history_commands import HistoryCommands
from .key_pointer import KeyPointer
from .modelling.commands import ModelCommands
from .outlining.outlined_row import OutlinedRow
from .outlining.outlines import Outlines
from .outlining.tool_box import ToolBox
from .project_commands import ProjectCommands
from .recovery import RecoveryOffer
from .session import Session
from .status_bar import StatusBar
from .study.commands import StudyCommands
from .tabbing import Tabbing
from .timeline.panel import TimelinePanel
from .tone import TonePopup
from .transport import Transport
from .video_list import VideoList
from .welcome import Welcome
from .widgets import column, holding
from .workspace import Shared
from .workspaces import Workspaces

_USUAL_SIZE = QSize(1600, 1000)
_TITLE_BAR = 60


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.commands = actions = Actions(self)
        self.canvas = Canvas(session)
        self.tone = TonePopup(self.canvas, actions)
        self.transport = Transport(session.player, actions, self.canvas)
        self.files = ProjectCommands(session, actions, self)
        self._history = HistoryCommands(session, actions, self.canvas, self)
        self.timeline = TimelinePanel(session, actions)
        self.outlines = Outlines(session, self.canvas)
        self.tools = tools = ToolBox(self.outlines, actions, self.timeline.view)
        models = ModelCommands(session, actions, self)
        self.workspaces = Workspaces(
            Shared(session, actions, self.canvas, self.timeline, tools, OutlinedRow(self.outlines, actions), models)
        )
        self.menuBar().setCornerWidget(self.workspaces.tabs)
        self.workspaces.tabs.hide()
        self.files.job_opened = lambda: self.workspaces.enter("Calibrate")
        self.files.exchange.predictions_imported = lambda: self.workspaces.enter("Review")
        self.study = StudyCommands(session, actions, self)
        self.canvas.chip_sources += [self.study.chip, session.waiting.chip]
        self.videos = VideoList(session, actions)
        actions.add(
            "View",
            Command(
                "picture_in",
                "Zoom the picture in",
                lambda: self.canvas.zoom(1.5, self.pointer.place),
                ("Ctrl++", "Ctrl+="),
                repeats=True,
            ),
            Command(
                "picture_out",
                "Zoom the picture out",
                lambda: self.canvas.zoom(1 / 1.5, self.pointer.place),
                ("Ctrl+-",),
                repeats=True,
            ),
            Command("picture_fit", "Fit the picture", self.canvas.fit, ("Ctrl+0",)),
        )
        self.pointer = KeyPointer(session, self.canvas, actions)
        self._help = HelpCommands(session, actions, self.workspaces, self.files.open_project, self)
        self.recovery = RecoveryOffer(session, self.files.open_project, self)
        self._lay_out()
        self._tabbing = Tabbing(self, self.canvas)
        self.banner = Banner(self._pages, self.canvas)
        session.told.connect(self.banner.say)
        session.went_on.connect(self.banner.hide_if_read)
        session.jobs.started.connect(self.banner.hide_if_read)
        session.dismissed.connect(self.banner.hide)
        for signal in (session.project_changed, session.recording_changed):
            signal.connect(self._show_state)
        session.edited.connect(lambda tables: self._show_state() if "recordings" in tables else None)
        self.setAcceptDrops(True)
        self._show_state()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager would delete the video
        event.accept()
        self.files.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        try:
            self.session.get_ready_to_close()
        except UserError as error:
            self.session.report(error)
            event.ignore()
            return
        preferences.remember("geometry", self.saveGeometry())
        self.hide()
        self.session.close(wait=True)
        self.workspaces.close_all()
        self.tools.close()
        if self.study.window:
            self.study.window.helper.close()

    def _lay_out(self) -> None:
        viewer = column(self.canvas, self.transport, spacing=0)
        viewer.setStretch(0, 1)
        across = QSplitter(handleWidth=1)
        for stretch, part in ((0, self.videos), (1, holding(viewer)), (0, self.workspaces)):
            across.addWidget(part)
            across.setStretchFactor(across.count() - 1, stretch)
        across.setSizes([215, 820, 330])
        across.setCollapsible(1, False)
        study = column(across, self.timeline, spacing=0)
        study.setStretch(0, 1)
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.commands))
        self._pages.addWidget(holding(study))
        self.setCentralWidget(self._pages)
        self.setStatusBar(StatusBar(self.session))
        room = self.screen().availableSize()
        self.resize(room.boundedTo(_USUAL_SIZE))
        if geometry := preferences.recall("geometry"):
            self.restoreGeometry(geometry)
        elif room.height() < _USUAL_SIZE.height() + _TITLE_BAR:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _show_state(self) -> None:
        session = self.session
        has_video = session.recording is not None
        self.commands.enable(Needs.VIDEO if has_video else Needs.PROJECT if session.has_project else Needs.NOTHING)
        if self._pages.currentIndex() != session.has_project:
            self._pages.setCurrentIndex(session.has_project)
            self.banner.hide()
            self.canvas.setFocus()
        self.transport.setVisible(has_video)
        self.timeline.setVisible(has_video)
        names = ([session.video.name] if has_video else []) + ([session.project.name] if session.has_project else [])
        self.setWindowTitle(" – ".join(dict.fromkeys([*names, "EndoLab"])))
