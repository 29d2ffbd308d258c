"""The questions before training and predicting. Enter accepts the defaults."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QWidget,
)

from ...core.errors import UserError
from ...core.model_card import MODEL_SUFFIX, ModelCard
from ...core.project import Project
from ...core.words import counted
from ...models.activity.settings import METHOD_TITLES, PRESET_TITLES, TEMPORAL_METHODS, Recipe, TrainingOptions
from .. import preferences
from ..check_list import CheckList
from ..form_dialog import choices
from ..widgets import button, column, label, row

_DEVICES = {"auto": "A GPU if there is one", "cpu": "The processor"}


class _JobDialog(QDialog):
    def __init__(self, parent: QWidget, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(verb)
        self.device = choices(_DEVICES)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._go = self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)

    def lay_out(self, parts: Sequence[QWidget | QLayout], videos: CheckList) -> None:
        self.setLayout(column(*parts, self._buttons, margin=14, spacing=10))
        self._go.setDefault(True)
        self._go.setFocus()
        self._go.setEnabled(bool(videos.checked))
        videos.changed.connect(lambda: self._go.setEnabled(bool(videos.checked)))


class TrainDialog(_JobDialog):
    """It starts from the last choices, and videos or classes that are new since then are ticked."""

    def __init__(self, parent: QWidget, project: Project, lane: str) -> None:
        super().__init__(parent, "Train")
        self._project = project
        last = project.store.recall("training") or {}
        labelled, counts = project.segments.frames_labelled(), project.segments.counts()
        videos = {
            one.id: f"{one.name}  ({100 * labelled[one.id] // one.frames}%)"
            for one in project.recordings.all()
            if one.id in labelled
        }
        if not videos:
            raise UserError("There is nothing to train on yet. Label at least two activities in one video.")
        classes = {
            one.id: f"{one.name}  ({counted(counts[one.id], 'segment')})"
            for one in project.classes.trainable()
            if one.id in counts
        }
        self.videos = CheckList("Learn from these videos", videos, videos.keys() - set(last.get("left_out", ())))
        self.classes = CheckList("Learn these classes", classes, classes.keys() - set(last.get("withheld", ())))
        self.method = choices(METHOD_TITLES, last.get("method"))
        self.preset = choices(PRESET_TITLES, last.get("preset"))
        self.lane = choices({one.id: one.name for one in project.lanes.all()}, lane)
        self.weights = QLineEdit(
            preferences.recall("weights") or "", placeholderText="Downloaded once from Hugging Face"
        )
        form = QFormLayout()
        form.addRow("Method", row(self.method, self.preset))
        self.method.currentIndexChanged.connect(self._offer_presets)
        self._offer_presets()
        if self.lane.count() > 1:
            form.addRow("Lane", self.lane)
        form.addRow("Run on", self.device)
        form.addRow("Weights folder", row(self.weights, button("Choose…", self._choose_weights)))
        advice = label(
            "Videos that you leave out are predicted and scored afterwards. Classes that you leave out stay unknown.",
            "hint",
            wrap=True,
        )
        self.lay_out([row(self.videos, self.classes, spacing=14), advice, form], self.videos)
        self.resize(780, 540)

    def options(self) -> TrainingOptions:
        project, method, weights = self._project, self.method.currentData(), self.weights.text().strip()
        preset = self.preset.currentData() if self.preset.isEnabled() else ""
        chosen = {"left_out": self.videos.unchecked, "withheld": self.classes.unchecked}
        project.store.remember("training", chosen | {"method": method, "preset": preset})
        preferences.remember("weights", weights)
        return TrainingOptions(
            Recipe.named(method, preset),
            unknown=[one.name for one in project.classes.all() if one.id in self.classes.unchecked],
            videos=[one.name for one in project.recordings.all() if one.id in self.videos.checked],
            lane=self.lane.currentText(),
            weights=Path(weights) if weights else None,
            device=self.device.currentData(),
        )

    def _offer_presets(self) -> None:
        self.preset.setEnabled(self.method.currentData() not in TEMPORAL_METHODS)

    def _choose_weights(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The folder with model.safetensors"):
            self.weights.setText(folder)


class PredictDialog(_JobDialog):
    def __init__(self, parent: QWidget, project: Project, ticked: Collection[str]) -> None:
        super().__init__(parent, "Predict")
        self.model = QComboBox()
        for path in project.runs.models():
            with suppress(UserError):  # a damaged model must not hide the others
                self._offer(path)
        self.videos = CheckList("Predict these videos", {one.id: one.name for one in project.recordings.all()}, ticked)
        form = QFormLayout()
        form.addRow("Model", row(self.model, button("From a file…", self._choose_model)))
        form.addRow("Run on", self.device)
        self.model.setPlaceholderText("Train one first, or choose a file")
        self.lay_out([form, self.videos], self.videos)
        self.resize(560, 480)

    @property
    def model_path(self) -> Path:
        if self.model.currentData() is None:
            raise UserError("There is no model yet. Choose Model ▸ Train first.")
        return Path(self.model.currentData())

    def _offer(self, path: Path) -> None:
        card = ModelCard.of_model(path)
        self.model.addItem(f"{card.title} · {counted(len(card.classes), 'class')}", str(path))

    def _choose_model(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self, "Choose a model", "", f"All files (*);;EndoLab models (*{MODEL_SUFFIX})"
        )[0]:
            self._offer(Path(name))
            self.model.setCurrentIndex(self.model.count() - 1)
