"""The dark theme, since endoscopy is read in dim rooms."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from string import Template

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from .. import resources
from ..core.colours import ink_for

BACKDROP = "#0c0d10"
WINDOW = "#17191e"
PANEL = "#20232a"
RAISED = "#2b2f38"
LINE = "#343944"
TEXT = "#e4e7ec"
MUTED = "#a0a7b4"
FAINT = "#646b78"
ACCENT = "#5aa9f0"
SELECTION = "#27435f"
WARNING = "#f0b44c"
_ICON_SIDE = 48


def apply_theme(app: QApplication) -> None:
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    palette, role = QPalette(QColor(RAISED), QColor(WINDOW)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText), TEXT),
        ((role.Base, role.AlternateBase, role.ToolTipBase), PANEL),
        ((role.Highlight,), SELECTION),
        ((role.PlaceholderText,), MUTED),
        ((role.Link, role.Accent), ACCENT),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(FAINT))
    app.setPalette(palette)
    colours = {name.lower(): value for name, value in globals().items() if name.isupper()}
    colours["folder"] = resources.FOLDER.as_posix()
    app.setStyleSheet(Template((resources.FOLDER / "theme.qss").read_text(encoding="utf-8")).safe_substitute(colours))
    app.setWindowIcon(QIcon(str(resources.FOLDER / "icon.svg")))


def icon(name: str, colour: str = TEXT) -> QIcon:
    """By its name among the Material Design icons."""
    (family, codes), result = _icon_font(), QIcon()
    font = QFont(family)
    font.setPixelSize(_ICON_SIDE)
    for mode, own_colour in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, FAINT)):
        pixmap = QPixmap(_ICON_SIDE, _ICON_SIDE)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            painter.setPen(QColor(own_colour))
            painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        result.addPixmap(pixmap, mode)
    return result


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """From QtAwesome's files. Importing it loads twelve fonts, which was a quarter of the window's start."""
    package = find_spec("qtawesome")
    assert package and package.origin
    font, codes = (
        next(Path(package.origin).parent.glob(f"fonts/materialdesignicons6*.{kind}")) for kind in ("ttf", "json")
    )
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return families[0], json.loads(codes.read_bytes())


def swatch(colour: str, letter: str = "") -> QIcon:
    pixmap = QPixmap(60, 60)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(pixmap.rect()), 12, 12)
        font = painter.font()
        font.setPixelSize(40)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(ink_for(colour)))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, letter)
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)  # which Qt would otherwise tint
    return result


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
