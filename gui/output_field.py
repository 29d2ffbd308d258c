"""Where to write. It suggests a name that is free, and replaces a file only if the user has said so in the picker."""

from itertools import chain, count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from ..core.errors import UserError
from .widgets import button, row


class OutputField(QWidget):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.line, self._folder, self._confirmed = QLineEdit(), folder, Path()
        picker = button("Browse…", self._browse)
        picker.setAutoDefault(False)
        self.setLayout(row(self.line, picker))

    @property
    def path(self) -> Path:
        if not (text := self.line.text().strip().strip('"')):
            raise UserError("Say where to write it.")
        path = self._folder / Path(text).expanduser()
        if path.is_file() and path != self._confirmed:
            raise UserError(f"{path.name} exists. Type another name, or choose it with Browse to replace it.")
        return path

    def suggest(self, stem: str, suffix: str) -> None:
        """With no suffix, it is a folder."""
        folder = Path(self.line.text()).parent if self.line.text() else self._folder
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        self.line.setText(str(next(path for name in names if not (path := folder / f"{name}{suffix}").exists())))

    def _browse(self) -> None:
        if name := QFileDialog.getSaveFileName(self, "Write to", self.line.text())[0]:
            self._confirmed = Path(name)
            self.line.setText(name)
