"""How far to trust the result, and how each contour fared."""

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QTableWidget, QTableWidgetItem

from ...calibration.result import FrameCheck, Result
from .. import theme
from ..widgets import label
from ..workspace import Shared
from .checklist import Standing, Step
from .state import CalibrationState

_COLUMNS = ("Video", "Frame", "Status", "IoU", "mm")
_PLACE = Qt.ItemDataRole.UserRole


class _TwoDecimals(QStyledItemDelegate):
    """The cells stay numbers, so that they sort as such."""

    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return f"{value:.2f}" if isinstance(value, float) else str(value)


class CheckStep(Step):
    title = "Check"

    def __init__(self, state: CalibrationState, shared: Shared) -> None:
        super().__init__(state, shared)
        self._shown: Result | None = None
        self.summary, self.table = label(wrap=True), QTableWidget(0, len(_COLUMNS))
        self.table.setHorizontalHeaderLabels(_COLUMNS)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setItemDelegate(_TwoDecimals(self.table))
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.setFixedHeight(190)
        self.table.sortByColumn(len(_COLUMNS) - 1, Qt.SortOrder.DescendingOrder)
        self.table.itemClicked.connect(self._go_to)
        self.table.setToolTip("Click a row to go to its frame. Delete then removes its contour.")
        self.lay_out(self.summary, self.table, problem_first=True)

    def refresh(self) -> Standing:
        result, is_current = self.state.result, self.state.result_is_current
        self.summary.setText("\n".join(result.summary()) if result else "Solve first.")
        self.table.setVisible(result is not None)
        if result and result != self._shown:
            self._fill(result)
        warnings = (
            []
            if result is None
            else result.warnings
            if is_current
            else ["This is from before your last changes. Solve again."]
        )
        self.problem.setText("\n".join(warnings))
        self.problem.setVisible(bool(warnings))
        if result is None or not is_current:
            return Standing("to do")
        return Standing("problem" if warnings else "done", f"± {result.tip_uncertainty_mm:.2f} mm at the tip")

    def _fill(self, result: Result) -> None:
        self._shown = result
        self.table.clearSelection()
        self.table.setSortingEnabled(False)
        self.table.setRowCount(len(result.frames))
        self.table.setColumnHidden(0, len(result.recordings) == 1)
        for line, check in enumerate(result.frames):
            name = result.recordings[check.recording].name
            for place, value in enumerate((name, check.frame, *_findings(check))):
                item = QTableWidgetItem()
                item.setData(Qt.ItemDataRole.DisplayRole, value)
                item.setData(_PLACE, (name, check.frame))
                item.setForeground(
                    QColor({"rejected": theme.WARNING, "untracked": theme.MUTED}.get(check.status, theme.TEXT))
                )
                self.table.setItem(line, place, item)
        self.table.setSortingEnabled(True)

    def _go_to(self, item: QTableWidgetItem) -> None:
        name, frame = item.data(_PLACE)
        recording = self.session.project.recordings.named(name)
        if recording != self.session.recording:
            self.session.show(recording)
        self.session.player.pause()
        self.session.player.seek(frame)
        self.session.hinted.emit("Delete removes this frame's contour, and P draws it again.")


def _findings(check: FrameCheck) -> tuple[object, ...]:
    status = "wrong" if check.status == "rejected" else check.status
    return status, *(None if value is None else round(value, 2) for value in (check.iou_after, check.error_mm))
