"""The buttons for Train and Predict, and a word on the prediction on screen."""

import numpy as np
from PySide6.QtWidgets import QWidget

from ..actions import Actions
from ..session import Session
from ..widgets import STRETCH, button, column, label, row, tool_button
from .shown_prediction import ShownPrediction


class ModelPanel(QWidget):
    def __init__(self, session: Session, actions: Actions, shown: ShownPrediction) -> None:
        super().__init__()
        self._session, self._shown = session, shown
        self.status = label(role="hint", wrap=True)
        buttons = row(
            button("Train…", actions["train"].trigger), button("Predict…", actions["predict"].trigger), spacing=6
        )
        heading = row(label("Model", "heading"), STRETCH, tool_button(actions["region"], with_text=True))
        self.setLayout(column(heading, buttons, self.status, margin=6))
        shown.changed.connect(self._describe)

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
                else "No model yet. Train makes one from your labels."
            )
        elif session.project.recordings.taught(session.recording, prediction.card):
            text = "It learned from this video, so this ribbon flatters it."
        else:
            rejected = prediction.rejected[prediction.rows_at(np.arange(session.recording.frames))].mean()
            text = f"“{prediction.card.title}” calls {100 * rejected:.0f}% of this video unknown."
        self.status.setText(text)
