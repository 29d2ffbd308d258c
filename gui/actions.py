"""Commands as data. One declaration gives the menu entry, the shortcut, the button and the line in the help."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from ..core.log import log_event
from . import theme

MENUS = (
    *("&File", "&Edit", "&Play", "&Activities", "&Review", "&Instruments"),
    *("&Model", "&Calibration", "P&ose", "&Study", "&View", "&Help"),
)
"""Alt and the marked letter opens one."""


class Needs(IntEnum):
    NOTHING = 0
    PROJECT = 1
    VIDEO = 2


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    needs: Needs = Needs.VIDEO
    repeats: bool = False
    """Whether holding the key runs it again."""
    is_toggle: bool = False


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.menus: dict[str, QMenu] = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        self._actions: dict[str, tuple[QAction, Needs, str]] = {}
        self._at_hand, self._hidden = Needs.NOTHING, set[str]()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name][0]

    def add(self, menu: str, *commands: Command, apart: bool = True) -> None:
        """As one group, set apart from the one before."""
        if apart:
            self.menus[menu].addSeparator()
        for command in commands:
            action = QAction(command.title, self._window, checkable=command.is_toggle, autoRepeat=command.repeats)
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            if command.icon:
                action.setIcon(theme.icon(command.icon))
                action.setIconVisibleInMenu(False)
            keys = keys_of(action)
            action.setToolTip(f"{command.title.removesuffix('…')} ({keys})" if keys else command.title)
            action.triggered.connect(lambda _=False, command=command: _run(command))
            self.menus[menu].addAction(action)
            self._actions[command.name] = action, command.needs, menu

    def enable(self, at_hand: Needs) -> None:
        self._at_hand = at_hand
        for action, needs, menu in self._actions.values():
            action.setEnabled(needs <= at_hand and menu not in self._hidden)

    def hide_menus(self, titles: set[str]) -> None:
        """Their keys go with them."""
        self._hidden = titles
        for title, menu in self.menus.items():
            menu.menuAction().setVisible(title not in titles)
        self.enable(self._at_hand)

    def listed(self) -> list[tuple[str, QAction, str]]:
        """Each one's name, action and menu, those of this workspace first."""
        places = {title: (title in self._hidden, place) for place, title in enumerate(self.menus)}
        found = [(name, action, menu) for name, (action, _, menu) in self._actions.items() if action.isVisible()]
        return sorted(found, key=lambda one: places[one[2]])

    def is_possible(self, name: str) -> bool:
        """Here, or in its own workspace."""
        action, needs, menu = self._actions[name]
        return needs <= self._at_hand if menu in self._hidden else action.isEnabled()


def _run(command: Command) -> None:
    if not command.repeats:
        log_event(command.name)
    command.run()


def keys_of(action: QAction) -> str:
    return " or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()[:2])
