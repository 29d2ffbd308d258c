"""The Help menu."""

import html
from importlib.metadata import version

from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from . import theme
from .actions import Actions, Command, Needs, keys_of
from .widgets import column

_MOUSE = {
    "Click or drag on the timeline": "Move the playhead",
    "Drag a boundary": "Move it, with the video following",
    "Double-click a segment, or Shift+drag": "Set the in and out points",
    "Right-click a segment, class or video": "All that can be done with it",
    "Wheel": "Zoom the timeline or the picture",
    "Middle drag, or Shift+wheel": "Pan",
}


def add_help(actions: Actions, window: QWidget) -> None:
    about = f"EndoLab {version('endolab')}\n\nA research tool for endoscopic video. It is not a medical device."
    actions.add(
        "Help",
        Command("keys", "Keys and mouse", lambda: _show_keys(actions, window), ("F1",), needs=Needs.NOTHING),
        Command(
            "about", "About EndoLab", lambda: QMessageBox.about(window, "About EndoLab", about), needs=Needs.NOTHING
        ),
    )


def _show_keys(actions: Actions, window: QWidget) -> None:
    groups = {"Mouse": _MOUSE} | {
        menu: {keys_of(action): action.text() for action in listed} for menu, listed in actions.with_keys()
    }
    rows = []
    for title, lines in groups.items():
        rows.append(f"<tr><td colspan=2 style='color: {theme.ACCENT}; padding-top: 10px'><b>{title}</b></td></tr>")
        rows += (
            f"<tr><td>{html.escape(keys)}</td><td>{html.escape(meaning)}</td></tr>" for keys, meaning in lines.items()
        )
    text = QTextBrowser()
    text.setHtml(f"<table cellpadding=3>{''.join(rows)}</table>")
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys and mouse")
    dialog.setLayout(column(text))
    dialog.resize(640, 600)
    dialog.show()
