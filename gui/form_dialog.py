"""A few questions in a dialog. If the answers are refused, it says why and stays open."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QWidget,
)

from ..core.errors import UserError, message_for
from .widgets import button, column, label, row


class FormDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        about: str,
        fields: Mapping[str, QWidget | QLayout],
        use: Callable[[], object],
        verb: str = "OK",
    ) -> None:
        super().__init__(parent)
        self.fields, self._use = fields, use
        self.setWindowTitle(title)
        form = QFormLayout()
        for name, field in fields.items():
            form.addRow(name, field)
        self.problem = label(role="warning", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self.setLayout(column(label(about, "hint", wrap=True), form, self.problem, buttons, margin=14, spacing=10))
        buttons.button(QDialogButtonBox.StandardButton.Ok).setDefault(True)
        buttons.button(QDialogButtonBox.StandardButton.Ok).setText(verb)
        self.setMinimumWidth(540)
        self.open()
        if isinstance(first := next(iter(fields.values()), None), QWidget):
            first.setFocus()

    def accept(self) -> None:
        try:
            self._use()
        except (UserError, OSError) as error:
            self.problem.setText(message_for(error) or "")
        else:
            super().accept()


class PathField(QWidget):
    """A file, or a folder."""

    def __init__(self, start: Path, what: str) -> None:
        super().__init__()
        self.line, self._what = QLineEdit(placeholderText=what), what
        pickers = (
            button("File…", lambda: self._take(QFileDialog.getOpenFileName(self, what, str(start))[0])),
            button("Folder…", lambda: self._take(QFileDialog.getExistingDirectory(self, what, str(start)))),
        )
        for picker in pickers:
            picker.setAutoDefault(False)
        self.setLayout(row(self.line, *pickers))

    @property
    def path(self) -> Path:
        text = self.line.text().strip().strip('"')
        if not text or not Path(text).exists():
            raise UserError(f"{text} does not exist." if text else f"Choose this first: {self._what}.")
        return Path(text).absolute()

    def _take(self, name: str) -> None:
        if name:
            self.line.setText(name)


def kept_between_tries(
    answers: dict[str, object], fields: Mapping[str, QLineEdit | QComboBox | QDoubleSpinBox]
) -> None:
    """Fills the fields from `answers`, and notes every change there."""
    for name, field in fields.items():
        key = "text" if isinstance(field, QLineEdit) else "currentText" if isinstance(field, QComboBox) else "value"
        if name in answers:
            field.setProperty(key, answers[name])
        getattr(field, f"{key}Changed").connect(lambda value, name=name: answers.update({name: value}))


def choices(titles: Mapping[str, str], chosen: object = None) -> QComboBox:
    box = QComboBox()
    fill_choices(box, titles, chosen)
    box.setCurrentIndex(max(box.currentIndex(), 0))
    return box


def open_choices(names: Sequence[str], placeholder: str) -> QComboBox:
    """One of those, or a new one."""
    box = QComboBox(editable=True)
    box.addItems(["", *names])
    box.setCompleter(None)  # type: ignore[arg-type]  # which would finish a new name into an old one
    if line := box.lineEdit():
        line.setPlaceholderText(placeholder)
    return box


def fill_choices(box: QComboBox, titles: Mapping[str, str], chosen: object) -> None:
    box.clear()
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(box.findData(chosen))


def number_field(
    value: float, low: float, high: float, suffix: str, step: float = 0.1, decimals: int = 2
) -> QDoubleSpinBox:
    field = QDoubleSpinBox(decimals=decimals, minimum=low, maximum=high, singleStep=step, suffix=suffix)
    field.setValue(value)
    field.setKeyboardTracking(False)
    return field


def show_number(field: QDoubleSpinBox, value: float) -> None:
    """Without telling anyone that it changed."""
    with QSignalBlocker(field):
        field.setValue(value)
