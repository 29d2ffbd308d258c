"""Train and Predict, and how the prediction on screen compares with the labels."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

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
from ..widgets import STRETCH, button, column, label, row, tool_button
from .model_dialogs import PredictDialog, TrainDialog
from .shown_prediction import ShownPrediction


class ModelPanel(QWidget):
    def __init__(self, session: Session, actions: Actions, shown: ShownPrediction) -> None:
        super().__init__()
        self._session, self._shown = session, shown
        self._job: RunningJob | None = None
        actions.add(
            "Model",
            Command("train", "Train…", self._ask_to_train, ("Ctrl+T",)),
            Command("predict", "Predict…", self._ask_to_predict, ("Ctrl+P",)),
            Command("score", "Score the latest model", self._score),
            Command("save_model", "Save the latest model as…", self._save_model),
        )
        self.status = label(role="hint", wrap=True)
        buttons = row(
            button("Train…", actions["train"].trigger), button("Predict…", actions["predict"].trigger), spacing=6
        )
        heading = row(label("Model", "heading"), STRETCH, tool_button(actions["region"], with_text=True))
        self.setLayout(column(heading, buttons, self.status, margin=6))
        shown.changed.connect(self._describe)

    def _check_idle(self) -> None:
        if self._job in self._session.jobs.running:
            raise UserError("The model is still busy. Wait for it, or cancel it at the bottom of the window.")

    def _ask_to_train(self) -> None:
        self._check_idle()
        session = self._session
        session.player.pause()
        dialog = TrainDialog(
            self, session.project, session.track.lane if session.segments else session.project.lanes.choose().id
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
        self._predict(trained.path, [*current, *left_out], device)

    def _ask_to_predict(self) -> None:
        self._check_idle()
        dialog = PredictDialog(self, self._session.project, [self._session.video.id])
        dialog.accepted.connect(
            lambda: self._predict(dialog.model_path, dialog.videos.checked, dialog.device.currentData())
        )
        dialog.open()

    def _predict(self, model: Path, recordings: Sequence[str], device: str) -> None:
        session = self._session
        on_screen_first = sorted(recordings, key=lambda one: session.recording is None or one != session.recording.id)
        names = [recording.name for recording in map(session.project.recordings.get, on_screen_first) if recording]
        arguments = {"model": model, "folder": session.project.folder, "videos": names, "device": device}
        self._job = session.jobs.start(
            "Predicting", Job("endolab.models.activity.prediction:predict_in_project", arguments), self._on_predicted
        )
        self._shown.await_rows(recordings)
        self._job.partial.connect(self._shown.receive)
        self._job.ended.connect(lambda: self._shown.await_rows(()))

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
            self, "Save the model", str(project.folder.with_name(project.name + MODEL_SUFFIX))
        )[0]:
            check_output(Path(name))
            write_whole(Path(name), project.runs.models()[0].read_bytes())

    def _describe(self) -> None:
        session, prediction = self._session, self._shown.prediction
        if session.recording is None:
            text = ""
        elif self._shown.is_awaited:
            text = "Predicting this video…"
        elif prediction is None or prediction.card is None:
            text = (
                "This video has no prediction yet."
                if session.project.runs.models()
                else "No model yet. It needs two labelled activities."
            )
        elif session.project.recordings.fingerprint(session.recording) in prediction.card.trained_on:
            text = "It learned from this video, so this ribbon flatters it."
        else:
            text = f"It calls {100 * prediction.rejected.mean():.0f}% of this video unknown."
        self.status.setText(text)
