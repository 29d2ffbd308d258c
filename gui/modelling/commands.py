"""Train, Predict and Score."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from ...core.errors import UserError
from ...core.files import write_whole
from ...core.jobs.job import Job
from ...core.model_card import MODEL_SUFFIX
from ...core.outputs import check_output
from ...core.words import counted
from ...models.activity.results import Predicted, Trained
from ..actions import Actions, Command
from ..jobs import RunningJob
from ..session import Session
from .dialogs import PredictDialog, TrainDialog


class ModelCommands(QObject):
    awaiting = Signal(object)
    """The recordings that a job has begun to predict, or none when it ends."""
    arrived = Signal(object)
    """The next rows of one of them."""

    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._job: RunningJob | None = None
        actions.add(
            "Model",
            Command("train", "Train…", self._ask_to_train, ("Ctrl+T",)),
            Command("predict", "Predict…", lambda: self._ask_to_predict([session.video.id]), ("Ctrl+P",)),
            Command("predict_all", "Predict all videos…", self._ask_to_predict_all),
            Command("score", "Score the latest model", self._score),
            Command("save_model", "Save the latest model as…", self._save_model),
        )

    def _check_idle(self) -> None:
        if self._job in self._session.jobs.running:
            raise UserError("The model is still busy. Wait for it, or cancel it at the bottom of the window.")

    def _ask_to_train(self) -> None:
        self._check_idle()
        session = self._session
        session.player.pause()
        dialog = TrainDialog(
            self._window, session.project, session.track.lane if session.segments else session.project.lanes.choose().id
        )
        dialog.accepted.connect(lambda: self._train(dialog))
        dialog.open()

    def _train(self, dialog: TrainDialog) -> None:
        job = Job(
            "endolab.models.activity.training:train",
            {"folder": self._session.project.folder, "options": dialog.options()},
        )
        self._job = self._session.jobs.start(
            "Training", job, partial(self._on_trained, dialog.videos.unchecked, dialog.device.currentData())
        )

    def _on_trained(self, left_out: Sequence[str], device: str, trained: Trained) -> None:
        self._session.told.emit("\n".join(trained.summary()), False)
        current = [self._session.recording.id] if self._session.recording else []
        # What an earlier model predicted is under review, and the new one should answer for it too.
        self._predict(trained.path, [*current, *left_out, *sorted(self._session.project.runs.predicted())], device)

    def _ask_to_predict(self, ticked: Sequence[str]) -> None:
        self._check_idle()
        dialog = PredictDialog(self._window, self._session.project, ticked)
        dialog.accepted.connect(
            lambda: self._predict(dialog.model_path, dialog.videos.checked, dialog.device.currentData())
        )
        dialog.open()

    def _ask_to_predict_all(self) -> None:
        self._ask_to_predict([recording.id for recording in self._session.project.recordings.all()])

    def _predict(self, model: Path, recordings: Sequence[str], device: str) -> None:
        session = self._session
        on_screen_first = sorted(recordings, key=lambda one: session.recording is None or one != session.recording.id)
        names = [recording.name for recording in map(session.project.recordings.get, on_screen_first) if recording]
        arguments = {"model": model, "folder": session.project.folder, "videos": names, "device": device}
        self._job = session.jobs.start(
            "Predicting", Job("endolab.models.activity.prediction:predict_in_project", arguments), self._on_predicted
        )
        self.awaiting.emit(recordings)
        self._job.partial.connect(self.arrived)
        self._job.ended.connect(lambda: self.awaiting.emit(()))

    def _on_predicted(self, result: Predicted) -> None:
        session = self._session
        session.notice_outside_edits()
        if result.failures:
            session.told.emit("\n".join(result.failures), True)
        if result.videos:
            job = Job("endolab.core.scoring:score_stored", {"folder": session.project.folder})
            done = f"Predicted {counted(len(result.videos), 'video')}."
            session.jobs.start(
                "Scoring",
                job,
                lambda score: session.told.emit(f"{done} {score.summary()}", False),
                lambda _: session.hinted.emit(done),
            )

    def _score(self) -> None:
        session = self._session
        job = Job("endolab.core.scoring:score_stored", {"folder": session.project.folder})
        session.jobs.start("Scoring", job, lambda score: session.told.emit(score.summary(), False))

    def _save_model(self) -> None:
        project = self._session.project
        if not project.runs.models():
            raise UserError("There is no model yet. Choose Model ▸ Train first.")
        if name := QFileDialog.getSaveFileName(
            self._window, "Save the model", str(project.folder.with_name(project.name + MODEL_SUFFIX))
        )[0]:
            check_output(Path(name))
            write_whole(Path(name), project.runs.models()[0].read_bytes())
