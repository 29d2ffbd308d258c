"""Training a pose model, fine-tuning it, and bringing one in."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ...calibration.poses.outlined import Outlined
from ...core.errors import UserError
from ...core.files import write_whole
from ...core.model_card import MODEL_SUFFIX, ModelCard
from ...core.outputs import check_output
from ...models.pose.settings import PARTS, PRESETS, TASK, Preset
from .. import preferences
from ..actions import Command
from ..calibrate.checklist import Standing
from ..form_dialog import FormDialog, choices, number_field
from ..widgets import button, check_box, column, file_filter, holding, label, row
from ..workspace import Shared
from .pictures_step import PicturesStep
from .state import PoseState
from .step import Newest, PoseStep

_PRESETS = {"small": "Small: an hour or less on two cores", "paper": "The paper's: hours on a GPU"}
_FILTER = file_filter("Models", [MODEL_SUFFIX])


class ModelStep(PoseStep):
    title = "Model"

    def __init__(self, poses: PoseState, shared: Shared, pictures: PicturesStep) -> None:
        super().__init__(poses, shared)
        self._pictures, self.chooser = pictures, Newest()
        commands = (
            Command("pose_train", "Train…", self.ask_to_train, ("Ctrl+T",)),
            Command("pose_tune", "Fine-tune on contours…", self.ask_to_tune),
            Command("pose_open", "Open a model…", self._open),
            Command("pose_save", "Save the model as…", self._save),
        )
        shared.actions.add("Pose", *commands, apart=False)
        self.chooser.activated.connect(lambda: poses.changed.emit())
        self._needing_one = button("Fine-tune…", self.ask_to_tune), button("Save as…", self._save)
        self.lay_out(
            label("Train on the pictures. Then fine-tune on real frames that you have outlined.", "hint", wrap=True),
            row(button("Train…", self.ask_to_train, "primary"), self._needing_one[0]),
            self.chooser,
            row(button("Open…", self._open), self._needing_one[1]),
        )

    @property
    def chosen(self) -> Path:
        if not self.chooser.currentData():
            raise UserError("There is no pose model yet. Train or open one in the Model step.")
        return Path(self.chooser.currentData())

    @property
    def chosen_card(self) -> ModelCard | None:
        return self.poses.models.get(Path(self.chooser.currentData() or ""))

    def ask_to_train(self) -> None:
        self.poses.check_idle()
        data, preset = self._pictures.chosen, choices(_PRESETS)
        steps = number_field(PRESETS["small"].training.steps, 1, 10**7, "", 500, 0)
        preset.currentIndexChanged.connect(lambda: steps.setValue(PRESETS[preset.currentData()].training.steps))
        parts = {name: check_box(text) for name, text in PARTS.items()}

        def start() -> None:
            without = tuple(name for name, box in parts.items() if not box.isChecked())
            self._start("Training", data, preset=Preset.named(preset.currentData(), without, int(steps.value())))

        fields: dict[str, QWidget] = {"Preset": preset, "Steps": steps, "Parts": holding(column(*parts.values()))}
        about = (
            "You can go on working. If you stop it, the same choices resume where it was. "
            "Keep all parts, unless you want to measure what one of them adds."
        )
        FormDialog(self, "Train a pose model", about, fields, start, "Train")

    def ask_to_tune(self) -> None:
        self.poses.check_idle()
        project, model, data = self.session.project, self.chosen, self._pictures.chosen
        videos = [one for one in project.recordings.all() if project.contours.annotated(one.id)]
        if not videos:
            raise UserError("Fine-tuning needs contours. Outline the instrument in ten frames or more first.")
        names = sorted({one.name for video in videos for one in project.contours.instruments(video.id)})
        which = choices({"": "All that are outlined"} | {name: name for name in names})
        where = choices(
            {"": "All that have contours"} | {one.name: f"All but {one.name}" for one in videos if len(videos) > 1}
        )
        preset = PRESETS[self.poses.models[model].settings["preset"]]
        steps = number_field(preset.tuning.steps, 1, 10**7, "", 100, 0)

        def start() -> None:
            kept = [one.name for one in videos if one.name != where.currentData()] if where.currentData() else []
            outlined = Outlined(project.folder, kept, [which.currentData()] if which.currentData() else [])
            self._start(
                "Fine-tuning",
                data,
                preset=Preset.named(preset.name, tuning_steps=int(steps.value())),
                outlined=outlined,
                start=model,
            )

        about = (
            "In each outlined frame, every instrument of the model's kind must have its contour. The old model is kept."
        )
        FormDialog(
            self,
            "Fine-tune the pose model",
            about,
            {"Instruments": which, "Videos": where, "Steps": steps},
            start,
            "Fine-tune",
        )

    def refresh(self) -> Standing:
        self.chooser.offer({str(path): card.title for path, card in self.poses.models.items()})
        for one in self._needing_one:
            one.setEnabled(bool(self.poses.models))
        card = self.chosen_card
        return self.standing(card or self.poses.track, card.title if card else "")

    def use(self, path: Path) -> None:
        ModelCard.of_model(path, TASK)
        write_whole(self.session.project.runs.new_pose_model_path(), path.read_bytes())
        self.session.dismissed.emit()
        self.poses.read()

    def _start(self, title: str, data: Path, **arguments: object) -> None:
        told = partial(self.session.told.emit, "The pose model is ready. Next, find the poses in a video.", False)
        out = self.session.project.runs.new_pose_model_path()
        arguments |= {"data_set": data, "out": out, "work": self.poses.work, "weights": preferences.weights()}
        self.poses.start(title, "models.pose.training:train", lambda _: told(), **arguments)

    def _open(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "A pose model", str(self.session.project.folder.parent), _FILTER)[
            0
        ]:
            self.use(Path(name))

    def _save(self) -> None:
        model, project = self.chosen, self.session.project
        offered = project.folder.with_name(f"{project.name}-pose{MODEL_SUFFIX}")
        if name := QFileDialog.getSaveFileName(self, "Save the model", str(offered), _FILTER)[0]:
            check_output(Path(name))
            write_whole(Path(name), model.read_bytes())
            self.session.told.emit(f"Wrote {name}.", False)
