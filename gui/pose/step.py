"""A step of the Pose workspace."""

from collections.abc import Mapping

from PySide6.QtWidgets import QComboBox, QSizePolicy

from ..calibrate.checklist import Step
from ..form_dialog import fill_choices
from ..workspace import Shared
from .state import PoseState


class PoseStep(Step):
    def __init__(self, poses: PoseState, shared: Shared) -> None:
        super().__init__(poses.calibration, shared)
        self.poses = poses


class Newest(QComboBox):
    """Keeps the user's choice until something new arrives."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def offer(self, titles: Mapping[str, str]) -> None:
        newest = next(iter(titles), None)
        keeps = self.findData(newest) >= 0 and self.currentData() in titles
        fill_choices(self, titles, self.currentData() if keeps else newest)
        self.setVisible(bool(titles))
