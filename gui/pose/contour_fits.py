"""The model fitted to the contours of the frame on screen, with no network."""

from PySide6.QtCore import QObject, Signal

from ...calibration.camera import Camera
from ...calibration.fitting.ambiguity import EXPLANATIONS
from ...calibration.fitting.fitter import Fit
from ...calibration.instruments.linkage import Linkage
from ...core.jobs.job import Job
from ..helper import Helper
from ..session import Session

Fitted = tuple[Linkage, Camera, list[Fit]]


class ContourFits(QObject):
    """They last until a contour, the instrument or the camera changes."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._edits = session, 0
        self._fits: dict[tuple[str, int], Fitted] = {}
        self.helper = Helper(self)
        self.helper.answered.connect(self._receive)
        self.helper.failed.connect(self._fail)
        session.edited.connect(lambda tables: self._forget() if tables & {"contours", "calibrations"} else None)
        session.project_changed.connect(self._forget)

    def at(self, frame: int) -> Fitted | None:
        return self._fits.get((self._session.video.id, frame)) if self._session.recording else None

    def fit(self) -> None:
        session = self._session
        session.player.pause()
        arguments = {"folder": session.project.folder, "video": session.video.name, "frame": session.player.frame}
        ticket = self._edits, (session.video.id, session.player.frame)
        self.helper.ask(Job("endolab.calibration.fitting.in_project:fit_frame", arguments), ticket)
        session.hinted.emit("Fitting the model to the contour…")

    def _receive(self, ticket: tuple[int, tuple[str, int]], fitted: Fitted) -> None:
        if ticket[0] == self._edits:
            self._fits[ticket[1]] = fitted
            doubts = dict.fromkeys(EXPLANATIONS[name] for fit in fitted[2] for name in fit.ambiguities)
            self._session.hinted.emit(f"Fitted, but {'; '.join(doubts)}." if doubts else "Fitted.")
            self.changed.emit()

    def _fail(self, ticket: object, error: Exception) -> None:
        self._session.hinted.emit("Not fitted.")
        self._session.report(error)

    def _forget(self) -> None:
        self._fits, self._edits = {}, self._edits + 1
        self.changed.emit()
