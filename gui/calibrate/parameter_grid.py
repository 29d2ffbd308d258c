"""The twelve corrections and the time offset, each of which can be nudged or locked."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QToolButton, QWidget

from ...calibration.mounts import PARAMETERS, SHOWN_PER_UNIT
from .. import theme
from ..field_keys import FieldKeys
from ..form_dialog import number_field, show_number
from ..widgets import label, row
from .state import CalibrationState

_ROWS = ("x", "y", "z", "about x", "about y", "about z")
OFFSET = "time_offset"


class ParameterGrid(QWidget):
    def __init__(self, state: CalibrationState, home: QWidget) -> None:
        super().__init__()
        self._state, self._home = state, home
        self.fields: dict[str, QDoubleSpinBox] = {}
        self.locks: dict[str, QToolButton] = {}
        self._icons = theme.icon("lock-open-variant-outline", theme.FAINT), theme.icon("lock", theme.WARNING)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        for place, title in enumerate(("Instrument", "Endoscope"), 1):
            self._grid.addWidget(label(title, "heading"), 0, place)
        for place, title in enumerate((*_ROWS, "time"), 1):
            self._grid.addWidget(label(title, "hint"), place, 0)
        for place, name in enumerate(PARAMETERS):
            is_turn = place % 6 >= 3
            self._add(
                name,
                number_field(0, -99, 99, "°" if is_turn else " mm", 0.02 if is_turn else 0.1),
                place % 6 + 1,
                place // 6 + 1,
            )
        self._add(OFFSET, number_field(0, -99_999, 99_999, " s", 0.005, 3), len(_ROWS) + 1, 1)
        state.values_changed.connect(self._show)

    def _add(self, name: str, field: QDoubleSpinBox, line: int, place: int) -> None:
        lock = QToolButton()
        lock.setCheckable(True)
        lock.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        lock.setToolTip("A locked value is left as it is by the solvers")
        lock.setStyleSheet("padding: 0")
        lock.clicked.connect(partial(self._lock, name))
        field.valueChanged.connect(partial(self._nudge, name))
        field.setMinimumWidth(80)
        FieldKeys(field, self._home)
        self.fields[name], self.locks[name] = field, lock
        self._grid.addLayout(row(field, lock, spacing=1), line, place)

    def _nudge(self, name: str, value: float) -> None:
        if name == OFFSET:
            self._state.change_take(
                "Nudge the time offset", lambda take: take.with_offset(value, take.time_offset != "auto")
            )
        else:
            self._state.change(f"Nudge {name}", lambda setup: setup.but(corrections=setup.corrections | {name: value}))

    def _lock(self, name: str, *unused: object) -> None:
        is_locked = self.locks[name].isChecked()
        verb = "Lock" if is_locked else "Unlock"
        if name == OFFSET:
            self._state.change_take(f"{verb} the time offset", lambda take: take.with_offset(take.offset, is_locked))
        else:
            self._state.change(
                f"{verb} {name}",
                lambda setup: setup.but(
                    locked=sorted({*setup.locked, name} if is_locked else {*setup.locked} - {name})
                ),
            )

    def _show(self) -> None:
        state, take = self._state, self._state.take
        values = [*(state.estimate.corrections * SHOWN_PER_UNIT), state.offset(take) if take else 0.0]
        locked = {*state.setup.locked, *([OFFSET] if take and take.time_offset != "auto" else [])}
        for name, value in zip(self.fields, values, strict=True):
            show_number(self.fields[name], value)
            self.locks[name].setChecked(name in locked)
            self.locks[name].setIcon(self._icons[name in locked])
