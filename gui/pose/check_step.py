"""How good the poses are: the worst frames of this video, and the model's scores."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QListWidget, QListWidgetItem

from ...calibration.poses.comparing import Series
from ...calibration.poses.outlined import Outlined
from ...calibration.poses.scoring import summary_of
from ...core.clock import format_time
from ...core.errors import UserError
from ...core.words import counted
from ..actions import Command
from ..calibrate.checklist import Standing
from ..widgets import button, label, row
from ..workspace import Shared
from .model_step import ModelStep
from .pictures_step import PicturesStep
from .predict_step import PredictStep
from .state import PoseState
from .step import PoseStep

_WORST = 30


class CheckStep(PoseStep):
    title = "Check"

    def __init__(
        self, poses: PoseState, shared: Shared, pictures: PicturesStep, models: ModelStep, predicting: PredictStep
    ) -> None:
        super().__init__(poses, shared)
        self._pictures, self._models, self._predicting = pictures, models, predicting
        self._listed: Series | None = None
        scoring = {
            "Synthetic": Command("pose_score_unseen", "Score on unseen synthetic pictures", self._score_unseen),
            "Contours": Command("pose_score_contours", "Score on the contours", self._score_contours),
            "Tracker": Command("pose_score_tracker", "Score against the tracker", self._score_tracker),
        }
        shared.actions.add(
            "Pose",
            Command("pose_worse", "Next of the worst frames", partial(self._step_through, 1), ("F8",)),
            Command("pose_back", "Previous of the worst frames", partial(self._step_through, -1), ("Shift+F8",)),
            *scoring.values(),
            Command("pose_data_set", "Export the tracked recordings as a pose data set…", self._export_data_set),
        )
        self.summary, self.scores, self.worst = label(wrap=True), label(wrap=True), QListWidget()
        self.scores.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.scores.hide()
        self.worst.setFixedHeight(104)
        self.worst.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.worst.itemClicked.connect(self._go_to)
        self._heading = label("Worst frames (F8)", "heading")
        buttons = row(*(button(text, command.run) for text, command in scoring.items()))
        self.lay_out(
            self.summary, self._heading, self.worst, label("Score the model on", "heading"), buttons, self.scores
        )
        self.session.project_changed.connect(self.scores.hide)
        models.chooser.activated.connect(self.scores.hide)

    def refresh(self) -> Standing:
        series, remark = self.poses.series, ""
        if series is not self._listed:
            self._list_worst(series)
        text = "Find the poses in this video to see where they are worst."
        if series and series.are_errors:
            found = np.isfinite(series.millimetres)
            text = f"Found in {found.sum():,} of {counted(len(found), 'tracked frame')}."
            if found.any():
                remark = f"{np.median(series.millimetres[found]):.1f} mm, {np.median(series.degrees[found]):.1f}°"
                text += f" Median distance from the tracker: {remark}."
        elif series and self.poses.is_calibrated:
            text = "These poses cannot be held against the tracker: it follows another instrument, or none in view."
        elif series:
            text = "With no calibrated tracker, the worst frames are those where the model fits its mask least."
        self.summary.setText(text)
        for part in (self._heading, self.worst):
            part.setVisible(self.worst.count() > 0)
        return self.standing(series, remark)

    def _list_worst(self, series: Series | None) -> None:
        clock, place, self._listed = self.session.player.clock, self.worst.currentRow(), series
        self.worst.clear()
        for worst in series.worst(clock, _WORST) if series else ():
            assert series
            frame, badness = int(series.frames[worst]), series.badness[worst]
            if series.are_errors:
                text = "not found" if np.isinf(badness) else f"{badness:.1f} mm, {series.degrees[worst]:.1f}°"
            else:
                text = "not refined" if badness == 1 else f"IoU {1 - badness:.2f}"
            item = QListWidgetItem(
                f"{format_time(clock.time_of(frame), 1)} · frame {clock.number_of(frame)} · {text}", self.worst
            )
            item.setData(Qt.ItemDataRole.UserRole, frame)
        self.worst.setCurrentRow(place)

    def _step_through(self, direction: int) -> None:
        if not self.worst.count():
            raise UserError("This video has no poses to check. Find them first (Ctrl+P).")
        self.worst.setCurrentRow(min(max(self.worst.currentRow() + direction, 0), self.worst.count() - 1))
        self._go_to(self.worst.currentItem())

    def _go_to(self, item: QListWidgetItem) -> None:
        self.session.player.pause()
        self.session.player.seek(item.data(Qt.ItemDataRole.UserRole))

    def _score_unseen(self) -> None:
        self._score("unseen", "unseen synthetic pictures", folder=self._pictures.chosen)

    def _score_contours(self) -> None:
        """Of the video on screen if it has any, so that one that was kept out of fine-tuning can be scored alone."""
        project, video = self.session.project, self.session.video
        own = [video.name] if project.contours.annotated(video.id) else []
        self._score(
            "contours", f"the contours of {own[0]}" if own else "all contours", outlined=Outlined(project.folder, own)
        )

    def _score_tracker(self) -> None:
        self._check_calibrated()
        self._score("tracker", "the tracked recordings", source=self.session.project.folder, work=self.poses.work)

    def _score(self, kind: str, title: str, **arguments: Any) -> None:
        model = self._models.chosen
        heading = f"{self.poses.models[model].title}, on {title}:"

        def show(scores: dict[str, Any]) -> None:
            self.scores.setText("\n".join([heading, *summary_of(scores), *scores["warnings"]]))
            self.scores.show()
            news = [heading, summary_of(scores)[0], *scores["warnings"], "The Check step has the rest."]
            self.session.told.emit(" ".join(news), bool(scores["warnings"]))

        function = f"models.pose.evaluation:evaluate_on_{kind}"
        self.poses.start("Scoring", function, show, model=model, how=self._predicting.estimation, **arguments)

    def _export_data_set(self) -> None:
        self._check_calibrated()
        folder = self.session.project.folder
        if name := QFileDialog.getExistingDirectory(self, "An empty folder for the data set", str(folder.parent)):
            self.poses.start(
                "Exporting",
                "calibration.poses.tracked:export_data_set",
                lambda count: self.session.told.emit(f"Wrote {counted(count, 'picture')} to {name}.", False),
                source=folder,
                out=Path(name),
                work=self.poses.work,
            )

    def _check_calibrated(self) -> None:
        if not self.state.result_is_current:
            raise UserError("That needs a tracked recording. Solve its calibration in the Calibrate workspace first.")
