"""The playback controls under the video, and their commands."""

import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from ..core.clock import format_time, parse_time
from ..core.errors import UserError
from . import theme
from .actions import Actions, Command
from .field_keys import FieldKeys
from .player import SPEEDS, Player
from .widgets import STRETCH, label, row, tool_button


class Transport(QWidget):
    def __init__(self, player: Player, actions: Actions, home: QWidget) -> None:
        """`home` gets the keyboard back after a jump."""
        super().__init__()
        self._player, self._actions = player, actions
        self._position = label()
        self._position.setFixedWidth(self.fontMetrics().horizontalAdvance("0:00:00.00 / 0:00:00    frame 0000000") + 8)
        self._go_to = QLineEdit(placeholderText="Go to frame or m:ss")
        self._go_to.setFixedWidth(self.fontMetrics().horizontalAdvance(self._go_to.placeholderText()) + 24)
        FieldKeys(self._go_to, home)
        self._go_to.returnPressed.connect(self._jump)
        self._speed = QComboBox()
        self._speed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._speed.setToolTip("Speed (comma and full stop)")
        self._speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self._speed.activated.connect(lambda place: player.set_speed(SPEEDS[place]))
        self._add_commands()
        self._icons = theme.icon("play"), theme.icon("pause")
        buttons = (tool_button(actions[name]) for name in ("step_back", "play", "step_on"))
        tone = tool_button(actions["tone"])
        self.setLayout(row(*buttons, self._speed, self._position, STRETCH, tone, self._go_to, margin=4, spacing=6))
        player.moved.connect(self._show_position)
        player.state_changed.connect(self._show_state)
        self._show_state()

    def _add_commands(self) -> None:
        player, add = self._player, partial(self._actions.add, "Play")
        add(
            Command("play", "Play or pause", player.toggle, ("Space",), "play"),
            Command("backward", "Play backward, faster each time", lambda: player.shuttle(-1), ("J",)),
            Command("pause", "Pause", player.pause, ("K",)),
            Command("forward", "Play forward, faster each time", lambda: player.shuttle(1), ("L",)),
            Command("slower", "Slower", lambda: player.set_speed(player.speed / 2), (",",)),
            Command("faster", "Faster", lambda: player.set_speed(player.speed * 2), (".",)),
        )
        add(
            Command("step_back", "Previous frame", lambda: player.step(-1), ("Left",), "skip-previous", repeats=True),
            Command("step_on", "Next frame", lambda: player.step(1), ("Right",), "skip-next", repeats=True),
            Command("second_back", "Back one second", lambda: player.skip(-1), ("Shift+Left",), repeats=True),
            Command("second_on", "On one second", lambda: player.skip(1), ("Shift+Right",), repeats=True),
            Command("ten_back", "Back ten seconds", lambda: player.skip(-10), ("Ctrl+Left",), repeats=True),
            Command("ten_on", "On ten seconds", lambda: player.skip(10), ("Ctrl+Right",), repeats=True),
            Command("start", "Go to the start", lambda: player.seek(0), ("Home",)),
            Command("end", "Go to the end", lambda: player.seek(player.clock.frames), ("End",)),
            Command("go_to", "Go to a frame or time", self._start_typing, ("G", "Ctrl+G")),
        )

    def _jump(self) -> None:
        text, clock = self._go_to.text().strip(), self._player.clock
        self._go_to.clear()
        if re.fullmatch(r"[0-9]{1,12}", text):
            self._player.seek(clock.frame_numbered(int(text)))
        elif (seconds := parse_time(text)) is not None:
            self._player.seek(clock.nearest_boundary(seconds))
        elif text:
            raise UserError(f"Cannot go to “{text}”. Type a frame such as 1500, or a time such as 2:03 or 45s.")

    def _start_typing(self) -> None:
        self._go_to.clear()
        self._go_to.setFocus()

    def _show_position(self, frame: int) -> None:
        clock = self._player.clock
        self._position.setText(
            f"{format_time(clock.time_of(frame), 2)} / {format_time(clock.duration)}    frame {clock.number_of(frame)}"
        )

    def _show_state(self) -> None:
        self._speed.setCurrentIndex(SPEEDS.index(self._player.speed))
        self._actions["play"].setIcon(self._icons[bool(self._player.direction)])
