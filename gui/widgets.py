"""Small pieces that many views are made of. Users' text is always shown as plain text."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..core.colours import PALETTE

Box = TypeVar("Box", bound=QBoxLayout)
STRETCH = None


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def button(text: str, run: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(menu_text(text))
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: run())
    return widget


def check_box(text: str, is_checked: bool = True) -> QCheckBox:
    widget = QCheckBox(menu_text(text))
    widget.setChecked(is_checked)
    return widget


def tool_button(action: QAction, with_text: bool = False) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if with_text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def row(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 4) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 4) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def file_filter(title: str, suffixes: Iterable[str]) -> str:
    return f"{title} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def ask_text(
    parent: QWidget, title: str, prompt: str, text: str, then: Callable[[str], object], offered: Sequence[str] = ()
) -> None:
    dialog = QInputDialog(parent)
    if offered:
        dialog.setComboBoxEditable(True)
        dialog.setComboBoxItems([text, *offered])
        if box := dialog.findChild(QComboBox):
            box.setCompleter(None)  # type: ignore[arg-type]  # which would finish a new name into an old one
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.resize(480, dialog.sizeHint().height())
    if dialog.exec():
        then(dialog.textValue())


def ask_colour(parent: QWidget, colour: str, then: Callable[[str], object]) -> None:
    for place, safe in enumerate(PALETTE):
        QColorDialog.setCustomColor(place, QColor(safe))
    answer = QColorDialog.getColor(QColor(colour), parent, "Colour")
    if answer.isValid():
        then(answer.name())


def _filled(layout: Box, parts: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
